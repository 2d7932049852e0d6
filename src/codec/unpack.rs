//! Chunks to ranks. Whatever the bytes, it takes at most 256 KB and never panics.

use super::header::Header;
use super::{Chunk, Flaw, MAX_BYTES, MAX_SPAN, Vectors};

impl Chunk<'_> {
    /// Checks the chunk, and replaces `offsets` with its P-positions, as offsets from its first rank.
    #[inline(always)]
    pub(crate) fn unpack(&self, offsets: &mut Vec<u32>) -> Result<(), Flaw> {
        if self.checksum != self.true_checksum() {
            return Err(Flaw::Checksum);
        }
        let span = self.ranks.end.saturating_sub(self.ranks.start);
        let sized = (1..=MAX_SPAN).contains(&span) && self.data.len() <= MAX_BYTES;
        if sized && decode(&self.data, offsets, Vectors::chosen()).is_some_and(|end| end <= span) {
            Ok(())
        } else {
            Err(Flaw::Malformed)
        }
    }
}

/// Returns one more than the last offset.
#[inline(always)]
pub(super) fn decode(data: &[u8], offsets: &mut Vec<u32>, vectors: Option<Vectors>) -> Option<u64> {
    let (header, streams) = Header::split(data)?;
    let (unary, ragged) = streams.get(header.mantissa_bytes.into()..)?.as_chunks::<8>();
    if header.order > 30 || !ragged.is_empty() || unary.last() == Some(&[0; 8]) {
        return None;
    }
    offsets.resize(header.count.into(), 0);
    let mantissa_bits = match vectors {
        Some(vectors) => vectors.decode(header.order.into(), streams, unary, offsets)?,
        None => decode_singly(header.order.into(), streams, unary, offsets)?,
    };
    let end = offsets.last().map_or(0, |&last| u64::from(last) + 1);
    (mantissa_bits.div_ceil(8) == usize::from(header.mantissa_bytes)).then_some(end)
}

/// Fills in the offsets, one for each one bit. Returns the mantissa bits that they took.
#[inline(always)]
fn decode_singly(order: u64, streams: &[u8], unary: &[[u8; 8]], offsets: &mut [u32]) -> Option<usize> {
    let mut unfilled = offsets;
    // A length is the distance between two ones, so `from` trails the last one by the order.
    let (mut from, mut mantissa_bits, mut lengths) = (order.wrapping_neg(), 0, 0);
    let (mut last, bias) = (u64::MAX, 1_u64.wrapping_sub(1 << order));
    for word in unary {
        let mut ones = u64::from_le_bytes(*word);
        for offset in unfilled.split_off_mut(..ones.count_ones() as usize)? {
            let one = u64::from(ones.trailing_zeros());
            ones &= ones - 1;
            let length = one.wrapping_sub(from);
            from = (one + 1).wrapping_sub(order);
            let window = u64::from_le_bytes(*streams.get(mantissa_bits / 8..)?.first_chunk()?) >> (mantissa_bits % 8);
            let top = 1 << (length % 64);
            last = last.wrapping_add((window & (top - 1) | top).wrapping_add(bias));
            *offset = last as u32;
            mantissa_bits += length as usize;
            lengths |= length;
        }
        from = from.wrapping_sub(64);
    }
    (unfilled.is_empty() && lengths < 32 && last.wrapping_add(1) <= MAX_SPAN).then_some(mantissa_bits)
}
