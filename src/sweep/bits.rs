//! Arrays of bits: bit i is bit i % 64 of word i / 64.

use std::ops::Range;

use super::cursor::{Cursor, Words, byte_of};
use super::line::{LINE, WORDS, prefetch_far};

/// One line of bits, in one line of the cache.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Mask(pub(super) [u64; WORDS]);

// SAFETY: it is 64 bytes of integers, with no padding.
unsafe impl bytemuck::Zeroable for Mask {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Mask {}

impl Mask {
    #[inline(always)]
    pub(super) fn words(&self) -> Words {
        Words::reading(&self.0)
    }

    #[inline(always)]
    pub(super) fn words_mut(&mut self) -> Words {
        Words::writing(&mut self.0)
    }
}

/// A reusable buffer that starts on a cache line.
#[derive(Default)]
pub(super) struct Bits(Vec<Mask>);

impl Bits {
    pub(super) fn uncleared(&mut self, words: usize) -> &mut [u64] {
        let lines = words.div_ceil(WORDS);
        // Tests get no line to spare, so that a sanitizer sees an overrun.
        if self.0.len() < lines || cfg!(test) {
            self.0 = Vec::new();
            // Not zeros, which would be faulted in once to be read and again to be written.
            self.0 = vec![Mask([1; WORDS]); lines + if cfg!(test) { 0 } else { lines / 8 }];
        }
        &mut bytemuck::cast_slice_mut(&mut self.0)[..words]
    }

    pub(super) fn words(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }

    pub(super) fn cleared(&mut self, words: usize) -> &mut [u64] {
        let words = self.uncleared(words);
        words.fill(0);
        words
    }
}

#[inline(always)]
pub(crate) fn fill_bits(words: &mut [u64], bits: Range<usize>) {
    if bits.is_empty() {
        return;
    }
    let (first, last) = (bits.start / 64, (bits.end - 1) / 64);
    let (head, tail) = (u64::MAX << (bits.start % 64), u64::MAX >> (bits.end.wrapping_neg() % 64));
    if first == last {
        words[first] |= head & tail;
    } else {
        words[first] |= head;
        words[first + 1..last].fill(!0);
        words[last] |= tail;
    }
}

#[inline(always)]
pub(crate) fn set_bit(words: &mut [u64], bit: usize) {
    bytemuck::cast_slice_mut::<u64, u8>(words)[byte_of(bit)] |= 1 << (bit % 8);
}

/// Sets the bit `origin + offset`, in wrapping arithmetic, for each offset. Each must be in the words.
#[inline(always)]
pub(crate) fn set_bits(words: &mut [u64], origin: u32, offsets: &[u32]) {
    let mut last = 0;
    for offset in offsets {
        last = origin.wrapping_add(*offset).max(last);
    }
    assert!((last as usize) < 64 * words.len());
    let halves = Words::writing(words).cast::<u32>();
    let set = |offset: &u32| {
        let bit = origin.wrapping_add(*offset);
        // SAFETY: no bit is past the last.
        unsafe {
            *halves.add((bit as usize / 32) ^ usize::from(cfg!(target_endian = "big"))).get_mut() |= 1 << (bit % 32)
        }
    };
    // Neighbours may share a word, and would wait for each other. So the list is read in eight places by turns.
    let (stride, list) = (offsets.len() / 8, Cursor::reading(offsets));
    for at in 0..stride {
        for part in 0..8 {
            // SAFETY: it is below eight strides.
            set(unsafe { list.add(part * stride + at).get() });
        }
    }
    offsets[8 * stride..].iter().for_each(set);
}

/// From 1 to 63 bits, which may straddle two words.
#[inline(always)]
fn few_bits(words: &[u64], at: usize, count: usize) -> u64 {
    let (word, shift) = (at / 64, at % 64);
    let high = if shift + count > 64 { words[word + 1] << (64 - shift) } else { 0 };
    (words[word] >> shift | high) & ((1 << count) - 1)
}

/// ORs exactly `count` bits of the source into the target. The compiler vectorises it.
#[inline(always)]
pub(crate) fn or_bits(target: &mut [u64], mut to: usize, source: &[u64], mut from: usize, mut count: usize) {
    let head = count.min(to.wrapping_neg() % 64);
    if head > 0 {
        target[to / 64] |= few_bits(source, from, head) << (to % 64);
        (to, from, count) = (to + head, from + head, count - head);
    }
    let (whole, shift) = (count / 64, from % 64);
    if whole > 0 {
        let pairs = target[to / 64..][..whole].iter_mut().zip(&source[from / 64..][..whole]);
        if shift == 0 {
            pairs.for_each(|(word, low)| *word |= low);
        } else {
            for ((word, low), high) in pairs.zip(&source[from / 64 + 1..][..whole]) {
                *word |= low >> shift | high << (64 - shift);
            }
        }
    }
    if !count.is_multiple_of(64) {
        target[to / 64 + whole] |= few_bits(source, from + 64 * whole, count % 64);
    }
}

/// The same for a long source that is seldom in the cache. It asks for each line well before it is read.
#[inline(always)]
pub(crate) fn or_far_bits(target: &mut [u64], to: usize, source: &[u64], from: usize, count: usize) {
    const STEP: usize = 8 * LINE;
    const BYTES_AHEAD: usize = 6144;
    let mut done = count.min(to.wrapping_neg() % 64);
    or_bits(target, to, source, from, done);
    let (words, shift) = (target[(to + done) / 64..].as_chunks_mut::<{ STEP / 64 }>().0, (from + done) % 64);
    // A step reads one word past its own.
    for words in words.iter_mut().take((count - done).saturating_sub(64) / STEP) {
        let source = &source[(from + done) / 64..][..=STEP / 64];
        (0..STEP / 8).step_by(LINE / 8).for_each(|byte| prefetch_far(source.as_ptr().addr() + BYTES_AHEAD + byte));
        for ((word, low), high) in words.iter_mut().zip(source).zip(&source[1..]) {
            *word |= low >> shift | high << 1 << (63 - shift);
        }
        done += STEP;
    }
    or_bits(target, to + done, source, from + done, count - done);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn or_bits_touches_exactly_its_range() {
        let mut rng = fastrand::Rng::with_seed(6);
        for _ in 0..5000 {
            let words = if rng.u8(..8) == 0 { 200 } else { 6 };
            let source: Vec<u64> = (0..words).map(|_| rng.u64(..)).collect();
            let mut target: Vec<u64> = (0..words).map(|_| rng.u64(..) & rng.u64(..)).collect();
            let count = rng.usize(..=64 * words);
            let (to, from) = (rng.usize(..=64 * words - count), rng.usize(..=64 * words - count));
            let mut expected = target.clone();
            for bit in (0..count).filter(|bit| source[(from + bit) / 64] >> ((from + bit) % 64) & 1 == 1) {
                set_bit(&mut expected, to + bit);
            }
            let mut far = target.clone();
            or_bits(&mut target, to, &source, from, count);
            or_far_bits(&mut far, to, &source, from, count);
            assert_eq!([&target, &far], [&expected; 2]);
        }
    }
}
