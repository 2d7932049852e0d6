//! The two streams of bits that a chunk is made of.

use super::{MAX_BYTES, header};

/// Leaves room for one more gap of 64 bits, and for padding both streams.
const BITS_TO_FILL: usize = 8 * (MAX_BYTES - header::BYTES - 8 - 1 - 8);

/// The end of a stream: its length in bits, and the bits of its last, unfinished byte.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub(super) bits: usize,
    tail: u64,
}

/// The mantissa stream and the unary stream of a chunk in the making.
pub(super) struct Streams {
    pub(super) order: u32,
    pub(super) cursors: [Cursor; 2],
    pub(super) bytes: [[u8; 4096 + 8]; 2],
}

impl Streams {
    #[inline(always)]
    pub(super) fn has_room(cursors: [Cursor; 2], bits: usize) -> bool {
        cursors[0].bits + cursors[1].bits + bits <= BITS_TO_FILL
    }

    /// Appends up to 56 bits to each stream, given as [bits, length].
    #[inline(always)]
    pub(super) fn push(&mut self, cursors: [Cursor; 2], codes: [[u64; 2]; 2]) -> [Cursor; 2] {
        let push = |bytes: &mut [u8; 4096 + 8], Cursor { bits, tail }, [code, length]: [u64; 2]| {
            let word = tail | code << (bits % 8);
            bytes[bits / 8 % 4096..][..8].copy_from_slice(&word.to_le_bytes());
            Cursor { bits: bits + length as usize, tail: word >> ((bits % 8 + length as usize) & 56) }
        };
        [push(&mut self.bytes[0], cursors[0], codes[0]), push(&mut self.bytes[1], cursors[1], codes[1])]
    }

    /// Codes offsets, counting from `next`, while there is room. Returns how many.
    #[inline(always)]
    pub(super) fn encode(&mut self, mut next: u32, offsets: &[u32]) -> usize {
        let (mut cursors, mut count) = (self.cursors, 0);
        while count < offsets.len() && Self::has_room(cursors, 0) {
            let value = u64::from(offsets[count] - next) + (1 << self.order);
            let length = u64::from(63 - value.leading_zeros());
            let zeros = length - u64::from(self.order);
            cursors = self.push(cursors, [[value ^ 1 << length, length], [1 << zeros, zeros + 1]]);
            (next, count) = (offsets[count] + 1, count + 1);
        }
        self.cursors = cursors;
        count
    }
}
