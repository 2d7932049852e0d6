//! Blocks of two parts, where thin strips spend their time, and of one.
//!
//! Each slice has at most one P-position, its first zero. The shadow is the set of last parts
//! used so far, and is never copied: a P-position with two equal parts *closes* it, by shadowing
//! every longer last part too.

use super::cursor::{Cursor, Words};
use super::line::{LINE, Line, WORDS};

/// The longest last part whose shadow fits in one word.
const LAST_SHORT: usize = 62;

/// The first slice, the last slice, and the cap of the last part.
pub(super) type Slices = [usize; 3];

/// The positions that win by a bite in a part above.
///
/// # Safety
/// The CPU has the kernel's instructions, and each bit that is named is in the band.
pub(super) trait Wins {
    unsafe fn line<L: Line>(&mut self, at: usize) -> L;

    /// A word of the slice at this bit before which all are ones, or `None` if the whole slice is.
    #[inline(always)]
    unsafe fn first_open_word<L: Line>(&mut self, _slice: usize, _start: usize, _length: usize) -> Option<usize> {
        Some(0)
    }
}

impl Wins for Words {
    #[inline(always)]
    unsafe fn line<L: Line>(&mut self, at: usize) -> L {
        // SAFETY: passed on to the caller.
        unsafe { L::load_bits(*self, at) }
    }
}

/// Solves the slices, and leaves their shadow.
///
/// # Safety
/// The buffers are as for `Walk::begin`. The shadow need be cleared and inherited only if the first slice is above zero.
#[inline(always)]
pub(super) unsafe fn solve<L: Line>(
    [first, last, low_cap]: Slices,
    mut wins: Words,
    shadow: Words,
    base: u32,
    mut found: Cursor<u32>,
) -> Cursor<u32> {
    let (mut next, mut start) = (first, 0);
    // SAFETY: every read starts inside a slice, and `found` has an entry to spare.
    unsafe {
        if first == 0 {
            next = 1 + if low_cap <= LAST_SHORT { last } else { last.min(LAST_SHORT) };
            let (mut used, mut equal) = (0_u64, 1_u64);
            let mut take = |start: usize, open: u64| {
                found.write(base.wrapping_add(start as u32 + open.trailing_zeros()));
                found = found.add(usize::from(open != 0));
                open & open.wrapping_neg()
            };
            for length in 1..=next.min(low_cap + 1) {
                let lowest = take(start, !wins.word_at(start) & (2 * equal - 1) & !used);
                used |= lowest | (lowest & equal).wrapping_neg();
                (start, equal) = (start + length, equal << 1);
            }
            for _ in low_cap + 1..next {
                used |= take(start, !wins.word_at(start) & (equal - 1) & !used);
                start += low_cap + 1;
            }
            shadow.write(used);
            if next > last {
                return found;
            }
            for word in (1..=last.min(low_cap) / 64).step_by(WORDS) {
                L::zero().store(shadow.add(word));
            }
        }
        solve_by_lines::<L>([next, last, low_cap], start, &mut wins, shadow, base, found)
    }
}

/// The same for slices of any length, of which the first starts at this bit of the wins.
///
/// # Safety
/// As for `solve`, and the shadow is that over the first slice, and clear past it.
#[inline(always)]
pub(super) unsafe fn solve_by_lines<L: Line>(
    [first, last, low_cap]: Slices,
    mut end: usize,
    wins: &mut impl Wins,
    shadow: Words,
    base: u32,
    mut found: Cursor<u32>,
) -> Cursor<u32> {
    let longest = last.min(low_cap);
    // SAFETY: every read starts inside a slice, and `found` has an entry to spare.
    unsafe {
        let is_closed = first <= low_cap && shadow.add(first / 64).get() >> (first % 64) & 1 == 1;
        let mut limit = if is_closed { close(shadow, first, longest) } else { longest + 1 };
        let mut full_words = 0;
        for slice in first..=last {
            let start = end;
            end += slice.min(low_cap) + 1;
            let Some(open_word) = wins.first_open_word::<L>(slice, start, end - start) else { continue };
            let length = limit.min(slice + 1);
            while 64 * full_words < length && *shadow.add(full_words).get() == !0 {
                full_words += 1;
            }
            if 64 * full_words >= limit {
                break;
            }
            let mut at = 64 * full_words.max(open_word);
            while at < length {
                if let Some(zero) = wins.line::<L>(start + at).or(L::load(shadow.add(at / 64))).first_zero() {
                    let low = at + zero;
                    let is_p = low < length;
                    found.write(base.wrapping_add((start + low) as u32));
                    found = found.add(usize::from(is_p));
                    *shadow.add(low / 64).get_mut() |= u64::from(is_p) << (low % 64);
                    if is_p && low == slice {
                        limit = close(shadow, slice, longest);
                    }
                    break;
                }
                at += LINE;
            }
        }
    }
    found
}

/// Solves a block of one part.
///
/// # Safety
/// The buffers are as for `Walk::begin`.
#[inline(always)]
pub(super) unsafe fn single<L: Line>(cap: usize, wins: Words, base: u32, found: Cursor<u32>) -> Cursor<u32> {
    // SAFETY: each load starts inside the block.
    unsafe {
        for at in (0..=cap).step_by(LINE) {
            if let Some(zero) = L::load_bits(wins, at).first_zero() {
                found.write(base + (at + zero) as u32);
                return found.add(usize::from(at + zero <= cap));
            }
        }
    }
    found
}

/// Shadows every last part from `from` to `longest`, and returns a bound on those still open.
#[inline(always)]
unsafe fn close(shadow: Words, from: usize, longest: usize) -> usize {
    // SAFETY: the shadow holds `longest + 1` bits.
    let words = unsafe { shadow.slice(longest / 64 + 1) };
    words[from / 64] |= !0 << (from % 64);
    words[from / 64 + 1..].fill(!0);
    from.min(words[..=from / 64].iter().rposition(|&word| word != !0).map_or(0, |word| 64 * word + 64))
}
