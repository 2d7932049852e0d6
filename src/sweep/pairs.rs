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

/// One slice of pairs, and what is left of it to search.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub(super) index: usize,
    /// Where it starts in the wins, and its size.
    pub(super) start: usize,
    pub(super) size: usize,
    /// The shadow has all the words before this one, and all the bits from this one on.
    pub(super) first_word: usize,
    pub(super) end_bit: usize,
}

/// The positions that win by a bite in a part above.
pub(super) trait Wins {
    /// Whether all of the slice is known to win.
    #[inline(always)]
    fn is_full(&self, _slice: usize) -> bool {
        false
    }

    /// The first last part that is neither here nor in the shadow. One from `end_bit` on means nothing.
    ///
    /// # Safety
    /// The CPU has the kernel's instructions, the slice is in the band, and the shadow has a bit for each of its positions.
    unsafe fn first_zero<L: Line>(&mut self, slice: Slice, shadow: Words) -> Option<usize>;
}

impl Wins for Words {
    #[inline(always)]
    unsafe fn first_zero<L: Line>(&mut self, slice: Slice, shadow: Words) -> Option<usize> {
        let mut at = 64 * slice.first_word;
        while at < slice.end_bit {
            // SAFETY: each load starts inside the slice.
            let zero = unsafe { L::load_bits(*self, slice.start + at).or(L::load(shadow.add(at / 64))).first_zero() };
            if let Some(zero) = zero {
                return Some(at + zero);
            }
            at += LINE;
        }
        None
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
            if wins.is_full(slice) {
                continue;
            }
            let length = limit.min(slice + 1);
            while 64 * full_words < length && *shadow.add(full_words).get() == !0 {
                full_words += 1;
            }
            if 64 * full_words >= limit {
                break;
            }
            let left = Slice { index: slice, start, size: end - start, first_word: full_words, end_bit: length };
            let Some(low) = wins.first_zero::<L>(left, shadow) else { continue };
            let is_p = low < length;
            found.write(base.wrapping_add((start + low) as u32));
            found = found.add(usize::from(is_p));
            *shadow.add(low / 64).get_mut() |= u64::from(is_p) << (low % 64);
            if is_p && low == slice {
                limit = close(shadow, slice, longest);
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
