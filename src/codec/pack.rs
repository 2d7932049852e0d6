//! Ranks to chunks.

use std::ops::Range;

use super::header::{self, Header};
use super::{Chunk, MAX_BYTES, MAX_SPAN};

/// Leaves room for one more gap of 64 bits, and for padding both streams.
const BITS_TO_FILL: usize = 8 * (MAX_BYTES - header::BYTES - 8 - 1 - 8);
const SAMPLES: usize = 96;

/// Chunks that cover the ranks exactly, and list `origin + offset` for each ascending offset.
#[inline(always)]
pub(crate) fn pack(strip: u32, ranks: Range<u64>, origin: u64, mut offsets: &[u32]) -> Vec<Chunk<'static>> {
    assert!(origin <= ranks.start && ranks.end - origin <= MAX_SPAN);
    let mut chunks = Vec::new();
    let mut start = ranks.start;
    while start < ranks.end {
        let (data, count) = pack_some((start - origin) as u32, offsets);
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

/// Packs as many offsets as fit in a chunk, counting from `next`.
#[inline(always)]
fn pack_some(mut next: u32, offsets: &[u32]) -> (Vec<u8>, usize) {
    let order = best_order(next, offsets);
    let (mut mantissas, mut unary) = ([0_u8; 4096 + 8], [0_u64; 512]);
    let (mut mantissa_bits, mut unary_bits, mut count) = (0, 0, 0);
    let (mut mantissa_word, mut unary_word) = (0_u64, 0_u64);
    for &offset in offsets {
        if mantissa_bits + unary_bits > BITS_TO_FILL {
            break;
        }
        let value = u64::from(offset - next) + (1 << order);
        let length = 63 - value.leading_zeros() as usize;
        mantissa_word |= (value ^ 1 << length) << (mantissa_bits % 8);
        mantissas[mantissa_bits / 8 % 4096..][..8].copy_from_slice(&mantissa_word.to_le_bytes());
        mantissa_word >>= (mantissa_bits % 8 + length) & !7;
        mantissa_bits += length;
        let one = unary_bits + length - order as usize;
        let same_word = (one ^ unary_bits.wrapping_sub(1)) < 64;
        unary_word = std::hint::select_unpredictable(same_word, unary_word, 0) | 1 << (one % 64);
        unary[one / 64 % 512] = unary_word;
        (unary_bits, next, count) = (one + 1, offset + 1, count + 1);
    }
    let (mantissas, unary) = (&mantissas[..mantissa_bits.div_ceil(8)], &unary[..unary_bits.div_ceil(64)]);
    let header = Header { count: count as u16, order: order as u8, mantissa_bytes: mantissas.len() as u16 };
    let mut data = Vec::with_capacity(header::BYTES + mantissas.len() + 8 * unary.len());
    data.extend_from_slice(&header.to_bytes());
    data.extend_from_slice(mantissas);
    unary.iter().for_each(|word| data.extend_from_slice(&word.to_le_bytes()));
    (data, count)
}
