//! What the sweep needs from an instruction set.

use super::Tables;
use super::block::Place;

/// The bits in a line.
pub(super) const LINE: usize = 512;
/// The words in a line.
pub(super) const WORDS: usize = LINE / 64;

/// 512 bits in registers.
///
/// # Safety
/// Every method needs a CPU with the implementing kernel's instructions. A pointer must be valid
/// for `WORDS` words, and one more for `load_shifted`; it need not be aligned to a line.
pub(super) trait Line: Copy {
    unsafe fn zero() -> Self;
    unsafe fn load(from: *const u64) -> Self;
    /// The bits from bit `shift` on, for a shift below 64.
    unsafe fn load_shifted(from: *const u64, shift: usize) -> Self;
    unsafe fn store(self, to: *mut u64);
    /// Every bit at or past `bit`, which is at most `LINE`.
    unsafe fn ones_from(bit: usize) -> Self;
    /// One bit alone.
    unsafe fn only(bit: usize) -> Self;
    unsafe fn or(self, other: Self) -> Self;
    unsafe fn and(self, other: Self) -> Self;
    unsafe fn is_full(self) -> bool;
    unsafe fn first_zero(self) -> Option<usize>;
    /// `block::solve` compiled for this instruction set: the one call that is not inlined.
    unsafe fn solve(tables: &Tables, rows: usize, cap: usize, place: &Place) -> *mut u32;

    /// The bits from bit `at` of an array on.
    #[inline(always)]
    unsafe fn load_bits(words: *const u64, at: usize) -> Self {
        // SAFETY: passed on to the caller.
        unsafe { Self::load_shifted(words.add(at / 64), at % 64) }
    }
}

/// The 64 bits from bit `at` of an array on.
///
/// # Safety
/// The word that holds that bit, and the next, must be readable.
#[inline(always)]
pub(super) unsafe fn word_at(words: *const u64, at: usize) -> u64 {
    // SAFETY: passed on to the caller.
    let (low, high) = unsafe { (*words.add(at / 64), *words.add(at / 64 + 1)) };
    ((u128::from(high) << 64 | u128::from(low)) >> (at % 64)) as u64
}
