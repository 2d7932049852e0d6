//! What the sweep needs from an instruction set.

use super::cursor::Words;
pub(super) use super::cursor::{LINE, WORDS};

/// 512 bits in registers.
///
/// # Safety
/// Every method needs a CPU with the implementing kernel's instructions. A cursor must have
/// `WORDS` words left in its buffer, and one more for `load_shifted`. It need not be aligned to a line.
pub(super) trait Line: Copy {
    /// Whether a line is cheap enough to load just in case it is needed.
    const IS_VECTOR: bool = true;

    unsafe fn zero() -> Self;
    unsafe fn load(from: Words) -> Self;
    /// The bits from bit `shift` on, for a shift below 64.
    unsafe fn load_shifted(from: Words, shift: usize) -> Self;
    unsafe fn store(self, to: Words);
    /// Every bit at or past `bit`, which is at most `LINE`.
    unsafe fn ones_from(bit: usize) -> Self;
    unsafe fn or(self, other: Self) -> Self;
    unsafe fn and(self, other: Self) -> Self;
    unsafe fn is_full(self) -> bool;
    /// The first zero, or `LINE` if there is none. It does not branch. `stored` is a copy of the
    /// line, followed by a word of zeros.
    unsafe fn first_zero_or_end(self, stored: Words) -> usize;
    /// It does not branch.
    unsafe fn select(condition: bool, if_so: Self, if_not: Self) -> Self;

    /// Asks for the memory at any address to be fetched. It reads nothing.
    #[inline(always)]
    fn prefetch(_address: usize) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has it, and it never faults.
        unsafe {
            std::arch::x86_64::_mm_prefetch(std::ptr::without_provenance(_address), std::arch::x86_64::_MM_HINT_T0);
        }
    }

    #[inline(always)]
    unsafe fn first_zero(self) -> Option<usize> {
        let mut stored = [0; WORDS + 1];
        // SAFETY: passed on to the caller.
        unsafe {
            if self.is_full() {
                return None;
            }
            let stored = Words::writing(&mut stored);
            self.store(stored);
            Some(self.first_zero_or_end(stored))
        }
    }

    /// The bits from bit `at` of an array on.
    #[inline(always)]
    unsafe fn load_bits(words: Words, at: usize) -> Self {
        // SAFETY: passed on to the caller.
        unsafe { Self::load_shifted(words.add(at / 64), at % 64) }
    }
}

/// As `Line::prefetch`, but it leaves the first cache alone.
#[inline(always)]
pub(super) fn prefetch_far(_address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has it, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::without_provenance(_address), std::arch::x86_64::_MM_HINT_T2);
    }
}
