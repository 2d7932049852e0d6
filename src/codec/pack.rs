//! Ranks to chunks.

use std::ops::Range;

use super::header::Header;
use super::streams::Streams;
use super::{Chunk, MAX_BYTES, MAX_SPAN, Vectors};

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
