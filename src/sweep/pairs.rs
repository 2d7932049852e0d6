//! Blocks of two rows, where thin strips spend their time, and of one.
//!
//! Each slice has at most one P-position, its first zero. The shadow is the set of bottom rows
//! used so far, and is never copied: a P-position with two equal rows *closes* it, by shadowing
//! every longer bottom row too.

use super::line::{LINE, Line, word_at};

/// The last slice whose shadow fits in one word.
const LAST_SHORT: usize = 62;

/// Solves slices `first..=last`, and leaves their shadow.
///
/// # Safety
/// The buffers are as for `Walk::begin`. The shadow need be cleared and inherited only if `first` is above zero.
#[inline(always)]
pub(super) unsafe fn solve<L: Line>(
    mut first: usize,
    last: usize,
    wins: *const u64,
    shadow: *mut u64,
    base: u32,
    mut found: *mut u32,
) -> *mut u32 {
    let mut start = 0;
    // SAFETY: reads end within a line of a slice's end; `found` has one spare entry.
    unsafe {
        if first == 0 {
            let (mut used, mut equal) = (0_u64, 1_u64);
            first = last.min(LAST_SHORT) + 1;
            for length in 1..=first {
                let open = !word_at(wins, start) & (2 * equal - 1) & !used;
                *found = base.wrapping_add(start as u32 + open.trailing_zeros());
                found = found.add(usize::from(open != 0));
                let lowest = open & open.wrapping_neg();
                used |= lowest | (lowest & equal).wrapping_neg();
                (start, equal) = (start + length, equal << 1);
            }
            *shadow = used;
            if first > last {
                return found;
            }
            for line in 0..=last / LINE + 1 {
                L::zero().store(shadow.add(1 + line * LINE / 64));
            }
        }
        let mut limit = usize::MAX;
        if *shadow.add(first / 64) >> (first % 64) & 1 == 1 {
            limit = close(shadow, first, last);
        }
        let mut full_words = 0;
        for slice in first..=last {
            let length = limit.min(slice + 1);
            while 64 * full_words < length && *shadow.add(full_words) == !0 {
                full_words += 1;
            }
            let mut at = 64 * full_words;
            if at >= limit {
                break;
            }
            while at < length {
                if let Some(zero) = L::load_bits(wins, start + at).or(L::load(shadow.add(at / 64))).first_zero() {
                    let bottom = at + zero;
                    let is_p = bottom < length;
                    *found = base.wrapping_add((start + bottom) as u32);
                    found = found.add(usize::from(is_p));
                    *shadow.add(bottom / 64) |= u64::from(is_p) << (bottom % 64);
                    if is_p && bottom == slice {
                        limit = close(shadow, slice, last);
                    }
                    break;
                }
                at += LINE;
            }
            start += slice + 1;
        }
    }
    found
}

/// Solves Block(1, cap).
///
/// # Safety
/// The buffers are as for `Walk::begin`.
#[inline(always)]
pub(super) unsafe fn single_row<L: Line>(cap: usize, wins: *const u64, found: *mut u32) -> *mut u32 {
    // SAFETY: each load starts inside the block.
    unsafe {
        for at in (0..=cap).step_by(LINE) {
            if let Some(zero) = L::load_bits(wins, at).first_zero() {
                *found = (at + zero) as u32;
                return found.add(usize::from(at + zero <= cap));
            }
        }
    }
    found
}

/// Shadows every bottom row from `from` to `last`, and returns a bound on those still open.
#[inline(always)]
unsafe fn close(shadow: *mut u64, from: usize, last: usize) -> usize {
    // SAFETY: the shadow holds `last + 1` bits.
    let words = unsafe { std::slice::from_raw_parts_mut(shadow, last / 64 + 1) };
    words[from / 64] |= !0 << (from % 64);
    words[from / 64 + 1..].fill(!0);
    from.min(words[..=from / 64].iter().rposition(|&word| word != !0).map_or(0, |word| 64 * word + 64))
}
