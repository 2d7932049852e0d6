//! Ranks to chunks.

use std::ops::Range;

use super::header::{self, Header};
use super::{Chunk, MAX_BYTES, MAX_SPAN, Vectors};

/// Leaves room for one more gap of 64 bits, and for padding both streams.
const BITS_TO_FILL: usize = 8 * (MAX_BYTES - header::BYTES - 8 - 1 - 8);
const SAMPLES: usize = 96;

/// Chunks that cover the ranks exactly, and list `origin + offset` for each ascending offset.
#[inline(always)]
pub(crate) fn pack(strip: u64, ranks: Range<u64>, origin: u64, mut offsets: &[u32]) -> Vec<Chunk<'static>> {
    assert!(origin <= ranks.start && ranks.end - origin <= MAX_SPAN);
    let mut chunks = Vec::new();
    let mut start = ranks.start;
    while start < ranks.end {
        let (data, count) = pack_some((start - origin) as u32, offsets, Vectors::chosen());
        offsets = &offsets[count..];
        let end = offsets.first().map_or(ranks.end, |&offset| origin + u64::from(offset));
        let mut chunk = Chunk { strip, ranks: start..end, checksum: 0, data: data.into() };
        chunk.checksum = chunk.true_checksum();
        chunks.push(chunk);
        start = end;
    }
    chunks
}

/// The order that codes a sample of the coming gaps in the fewest bits.
#[inline(always)]
fn best_order(next: u32, offsets: &[u32]) -> u32 {
    let coming = &offsets[..offsets.len().min(MAX_BYTES)];
    let mut gaps = [0; SAMPLES];
    let mut count = 0;
    for (gap, at) in gaps.iter_mut().zip((0..coming.len()).step_by(coming.len() / SAMPLES + 1)) {
        *gap = coming[at] - at.checked_sub(1).map_or(next, |before| coming[before] + 1);
        count += 1;
    }
    let gaps = &gaps[..count];
    let typical = gaps.iter().map(|gap| (gap | 1).ilog2()).sum::<u32>() / count.max(1) as u32;
    let mut best = (u32::MAX, 0);
    for order in typical.saturating_sub(1)..=(typical + 1).min(30) {
        best = best.min((gaps.iter().map(|gap| 2 * (gap + (1 << order)).ilog2() - order).sum(), order));
    }
    best.1
}

/// The end of a stream: its length in bits, and the bits of its last, unfinished byte.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    bits: usize,
    tail: u64,
}

/// The mantissa stream and the unary stream of a chunk in the making.
pub(super) struct Streams {
    pub(super) order: u32,
    pub(super) cursors: [Cursor; 2],
    bytes: [[u8; 4096 + 8]; 2],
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
    fn encode(&mut self, mut next: u32, offsets: &[u32]) -> usize {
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

/// Packs as many offsets as fit in a chunk, counting from `first`.
#[inline(always)]
pub(super) fn pack_some(first: u32, offsets: &[u32], vectors: Option<Vectors>) -> (Vec<u8>, usize) {
    let order = best_order(first, offsets);
    let mut streams = Streams { order, cursors: Default::default(), bytes: [[0; 4096 + 8]; 2] };
    let mut count = 0;
    while count < offsets.len() && Streams::has_room(streams.cursors, 0) {
        let next = count.checked_sub(1).map_or(first, |last| offsets[last] + 1);
        let singly = vectors.map_or(offsets.len(), |_| offsets.len().min(count + 4));
        count += streams.encode(next, &offsets[count..singly]);
        count += vectors.map_or(0, |vectors| vectors.encode(&offsets[count - 1..], &mut streams));
    }
    let mantissas = &streams.bytes[0][..streams.cursors[0].bits.div_ceil(8)];
    let unary = &streams.bytes[1][..streams.cursors[1].bits.div_ceil(64) * 8];
    let header = Header { count: count as u16, order: order as u8, mantissa_bytes: mantissas.len() as u16 };
    ([&header.to_bytes(), mantissas, unary].concat(), count)
}
