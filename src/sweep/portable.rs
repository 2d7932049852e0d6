//! The kernel for every CPU.

use std::array::from_fn;

use super::Tables;
use super::block::{self, Place};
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
    #[inline(always)]
    unsafe fn zero() -> Self {
        Self([0; WORDS])
    }

    #[inline(always)]
    unsafe fn load(from: *const u64) -> Self {
        // SAFETY: the caller vouches for the pointer.
        Self(unsafe { from.cast::<[u64; WORDS]>().read() })
    }

    #[inline(always)]
    unsafe fn load_shifted(from: *const u64, shift: usize) -> Self {
        // SAFETY: the caller vouches for the pointer.
        let (low, high) = unsafe { (Self::load(from).0, Self::load(from.add(1)).0) };
        Self(from_fn(|word| low[word] >> shift | (high[word] << 1) << (63 - shift)))
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u64) {
        // SAFETY: the caller vouches for the pointer.
        unsafe { to.cast::<[u64; WORDS]>().write(self.0) }
    }

    #[inline(always)]
    unsafe fn ones_from(bit: usize) -> Self {
        let window = &RAMP[bit % 64][WORDS - bit / 64..][..WORDS];
        Self(from_fn(|word| window[word]))
    }

    #[inline(always)]
    unsafe fn only(bit: usize) -> Self {
        // SAFETY: this kernel needs no special instructions.
        let (from, past) = unsafe { (Self::ones_from(bit).0, Self::ones_from(bit + 1).0) };
        Self(from_fn(|word| from[word] ^ past[word]))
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
    unsafe fn first_zero(self) -> Option<usize> {
        let open = (0..WORDS).fold(0_u32, |open, word| open | u32::from(self.0[word] != !0) << word);
        let word = open.trailing_zeros() as usize;
        Some(64 * word + self.0.get(word)?.trailing_ones() as usize)
    }

    #[inline(never)]
    unsafe fn solve(tables: &Tables, rows: usize, cap: usize, place: &Place) -> *mut u32 {
        // SAFETY: passed on to the caller.
        unsafe { block::solve::<Self>(tables, rows, cap, *place) }
    }
}
