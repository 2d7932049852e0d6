//! The kernel for AVX2: a line is two registers.
//!
//! Every unsafe block here rests on the contract of `Line`: the CPU has these instructions, and
//! the cursors have room.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::*;

use super::cursor::Words;
use super::line::Line;

#[derive(Clone, Copy)]
pub(super) struct Avx2(__m256i, __m256i);

impl Avx2 {
    #[inline(always)]
    unsafe fn splat(word: i64) -> Self {
        unsafe { Self(_mm256_set1_epi64x(word), _mm256_set1_epi64x(word)) }
    }

    #[inline(always)]
    unsafe fn first_bits() -> Self {
        unsafe { Self(_mm256_setr_epi64x(0, 64, 128, 192), _mm256_setr_epi64x(256, 320, 384, 448)) }
    }

    /// Shifts each word by its own count. A count of 64 or more leaves zero.
    #[inline(always)]
    unsafe fn shifted_up(self, counts: Self) -> Self {
        unsafe { Self(_mm256_sllv_epi64(self.0, counts.0), _mm256_sllv_epi64(self.1, counts.1)) }
    }
}

impl Line for Avx2 {
    #[inline(always)]
    unsafe fn zero() -> Self {
        unsafe { Self::splat(0) }
    }

    #[inline(always)]
    unsafe fn load(from: Words) -> Self {
        unsafe { Self(_mm256_loadu_si256(from.span(4).cast()), _mm256_loadu_si256(from.add(4).span(4).cast())) }
    }

    #[inline(always)]
    unsafe fn load_shifted(from: Words, shift: usize) -> Self {
        unsafe {
            let (low, counts) = (Self::load(from), _mm256_set1_epi64x(shift as i64));
            let low = Self(_mm256_srlv_epi64(low.0, counts), _mm256_srlv_epi64(low.1, counts));
            low.or(Self::load(from.add(1)).shifted_up(Self::splat(64 - shift as i64)))
        }
    }

    #[inline(always)]
    unsafe fn store(self, to: Words) {
        unsafe {
            _mm256_storeu_si256(to.span(4).cast(), self.0);
            _mm256_storeu_si256(to.add(4).span(4).cast(), self.1);
        }
    }

    #[inline(always)]
    unsafe fn ones_from(bit: usize) -> Self {
        unsafe {
            let (bit, first) = (_mm256_set1_epi64x(bit as i64), Self::first_bits());
            Self::splat(-1).shifted_up(Self(_mm256_subs_epu16(bit, first.0), _mm256_subs_epu16(bit, first.1)))
        }
    }

    #[inline(always)]
    unsafe fn or(self, other: Self) -> Self {
        unsafe { Self(_mm256_or_si256(self.0, other.0), _mm256_or_si256(self.1, other.1)) }
    }

    #[inline(always)]
    unsafe fn and(self, other: Self) -> Self {
        unsafe { Self(_mm256_and_si256(self.0, other.0), _mm256_and_si256(self.1, other.1)) }
    }

    #[inline(always)]
    unsafe fn is_full(self) -> bool {
        unsafe { _mm256_testc_si256(_mm256_and_si256(self.0, self.1), _mm256_set1_epi64x(-1)) == 1 }
    }

    #[inline(always)]
    unsafe fn first_zero_or_end(self, stored: Words) -> usize {
        unsafe {
            let ones = _mm256_set1_epi8(-1);
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, ones)) as u32;
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.1, ones)) as u32;
            let byte = (u64::from(high) << 32 | u64::from(low)).trailing_ones() as usize;
            8 * byte + u32::from(*stored.cast::<u8>().add(byte).get()).trailing_ones() as usize
        }
    }

    #[inline(always)]
    unsafe fn select(condition: bool, if_so: Self, if_not: Self) -> Self {
        unsafe {
            let choice = _mm256_set1_epi64x(-i64::from(condition));
            Self(_mm256_blendv_epi8(if_not.0, if_so.0, choice), _mm256_blendv_epi8(if_not.1, if_so.1, choice))
        }
    }
}
