//! Runs of bits in words, lowest bit first.
//!
//! The bits past the end of a run mean nothing, and a spare word follows it.

/// The words that a run of so many bits takes.
pub(super) fn words_for(bits: usize) -> usize {
    bits / 64 + 2
}

/// The words of the run that starts at this bit.
#[inline(always)]
pub(super) fn words_from(bits: &[u64], from: usize) -> impl Iterator<Item = u64> {
    let (words, shift) = (&bits[from / 64..], from % 64);
    words.iter().zip(&words[1..]).map(move |(low, high)| low >> shift | high << 1 << (63 - shift))
}

#[inline(always)]
pub(super) fn word_at(bits: &[u64], from: usize) -> u64 {
    ((u128::from(bits[from / 64 + 1]) << 64 | u128::from(bits[from / 64])) >> (from % 64)) as u64
}

#[inline(always)]
pub(super) fn set(bits: &mut [u64], at: usize) {
    bits[at / 64] |= 1 << (at % 64);
}

/// Sets the bit `origin + offset`, in wrapping arithmetic, for each offset. Neighbours may share a word and wait for
/// each other, so the list is read in four places by turns.
#[inline(always)]
pub(super) fn set_all(bits: &mut [u64], origin: usize, offsets: &[u32]) {
    let quarter = |index: usize| &offsets[offsets.len() / 4 * index..][..offsets.len() / 4];
    let mut set_one = |offset: &u32| set(bits, origin.wrapping_add(*offset as usize));
    for ((a, b), (c, d)) in quarter(0).iter().zip(quarter(1)).zip(quarter(2).iter().zip(quarter(3))) {
        for offset in [a, b, c, d] {
            set_one(offset);
        }
    }
    offsets[offsets.len() / 4 * 4..].iter().for_each(set_one);
}

/// Replaces this bit and the rest of its word.
#[inline(always)]
fn overwrite(bits: &mut [u64], at: usize, word: u64) {
    bits[at / 64] = bits[at / 64] & !(!0 << (at % 64)) | word << (at % 64);
}

/// Appends, to a run that ends at `end`, a copy of some of its own bits.
#[inline(always)]
pub(super) fn append_copy(bits: &mut [u64], end: usize, from: usize, count: usize) {
    overwrite(bits, end, word_at(bits, from));
    let (first, last, from) = (end / 64 + 1, (end + count - 1) / 64, from + 64 - end % 64);
    if first < last {
        let (old, new) = bits.split_at_mut(first);
        new[..last - first].iter_mut().zip(words_from(old, from)).for_each(|(word, copy)| *word = copy);
    }
    if first <= last {
        bits[last] = word_at(bits, from + 64 * (last - first));
    }
}

/// Appends so many ones, or zeros, to a run that ends at `end`.
#[inline(always)]
pub(super) fn append_all(bits: &mut [u64], end: usize, is_one: bool, count: usize) {
    let word = if is_one { !0 } else { 0 };
    overwrite(bits, end, word);
    if end % 64 + count >= 64 {
        bits[end / 64 + 1..=(end + count) / 64].fill(word);
    }
}

/// The first zero among the first `count` bits.
#[inline(always)]
pub(super) fn first_zero(words: impl Iterator<Item = u64>, count: usize) -> Option<usize> {
    let (index, word) = words.take(count.div_ceil(64)).enumerate().find(|&(_, word)| word != !0)?;
    Some(64 * index + word.trailing_ones() as usize).filter(|&at| at < count)
}
