//! The kernel for every CPU.

use std::array::from_fn;

use super::cursor::Words;
use super::line::{Line, WORDS};

#[derive(Clone, Copy)]
pub(super) struct Portable([u64; WORDS]);

/// A window on this is a line of zeros and then ones, or the other way round.
static RAMP: [[u64; 2 * WORDS + 1]; 64] = {
    let mut ramps = [[0; 2 * WORDS + 1]; 64];
    let mut cell = 0;
    while cell < 64 * (WORDS + 1) {
        let (shift, word) = (cell % 64, WORDS + cell / 64);
        ramps[shift][word] = if word == WORDS { !0 << shift } else { !0 };
        cell += 1;
    }
    ramps
};

impl Line for Portable {
    const IS_VECTOR: bool = false;

    #[inline(always)]
    unsafe fn zero() -> Self {
        Self([0; WORDS])
    }

    #[inline(always)]
    unsafe fn load(from: Words) -> Self {
        // SAFETY: the caller vouches for the cursor.
        Self(unsafe { from.span(WORDS).cast::<[u64; WORDS]>().read() })
    }

    #[inline(always)]
    unsafe fn load_shifted(from: Words, shift: usize) -> Self {
        // SAFETY: the caller vouches for the cursor.
        let (low, high) = unsafe { (Self::load(from).0, Self::load(from.add(1)).0) };
        Self(from_fn(|word| low[word] >> shift | (high[word] << 1) << (63 - shift)))
    }

    #[inline(always)]
    unsafe fn store(self, to: Words) {
        // SAFETY: the caller vouches for the cursor.
        unsafe { to.span(WORDS).cast::<[u64; WORDS]>().write(self.0) }
    }

    #[inline(always)]
    unsafe fn ones_from(bit: usize) -> Self {
        let window = &RAMP[bit % 64][WORDS - bit / 64..][..WORDS];
        Self(from_fn(|word| window[word]))
    }

    #[inline(always)]
    unsafe fn or(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(always)]
    unsafe fn and(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    unsafe fn is_full(self) -> bool {
        self.0.iter().fold(!0, |all, word| all & word) == !0
    }

    #[inline(always)]
    unsafe fn first_zero_or_end(self, stored: Words) -> usize {
        let open = (0..WORDS).fold(0_u8, |open, word| open | u8::from(self.0[word] != !0) << word);
        let word = open.trailing_zeros() as usize;
        // SAFETY: the caller vouches for the line and the word after it.
        64 * word + unsafe { *stored.add(word).get() }.trailing_ones() as usize
    }

    #[inline(always)]
    unsafe fn select(condition: bool, if_so: Self, if_not: Self) -> Self {
        let choice = u64::from(condition).wrapping_neg();
        Self(from_fn(|word| if_so.0[word] & choice | if_not.0[word] & !choice))
    }
}
