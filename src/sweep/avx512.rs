//! The kernel for AVX-512: a line is one register. It needs VBMI2: Ice Lake, Zen 4 or later.
//!
//! Every unsafe block here rests on the contract of `Line`: the CPU has these instructions, and
//! the cursors have room.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::*;

use super::cursor::Words;
use super::line::Line;

#[derive(Clone, Copy)]
pub(super) struct Avx512(__m512i);

#[inline(always)]
unsafe fn first_bits() -> __m512i {
    unsafe { _mm512_setr_epi64(0, 64, 128, 192, 256, 320, 384, 448) }
}

impl Line for Avx512 {
    #[inline(always)]
    unsafe fn zero() -> Self {
        unsafe { Self(_mm512_setzero_si512()) }
    }

    #[inline(always)]
    unsafe fn load(from: Words) -> Self {
        unsafe { Self(_mm512_loadu_si512(from.span(8).cast())) }
    }

    #[inline(always)]
    unsafe fn load_shifted(from: Words, shift: usize) -> Self {
        unsafe {
            Self(_mm512_shrdv_epi64(Self::load(from).0, Self::load(from.add(1)).0, _mm512_set1_epi64(shift as i64)))
        }
    }

    #[inline(always)]
    unsafe fn store(self, to: Words) {
        unsafe { _mm512_storeu_si512(to.span(8).cast(), self.0) }
    }

    #[inline(always)]
    unsafe fn ones_from(bit: usize) -> Self {
        unsafe {
            let shifts = _mm512_subs_epu16(_mm512_set1_epi64(bit as i64), first_bits());
            Self(_mm512_sllv_epi64(_mm512_set1_epi64(-1), shifts))
        }
    }

    #[inline(always)]
    unsafe fn or(self, other: Self) -> Self {
        unsafe { Self(_mm512_or_si512(self.0, other.0)) }
    }

    #[inline(always)]
    unsafe fn and(self, other: Self) -> Self {
        unsafe { Self(_mm512_and_si512(self.0, other.0)) }
    }

    #[inline(always)]
    unsafe fn is_full(self) -> bool {
        unsafe { _mm512_cmpneq_epi64_mask(self.0, _mm512_set1_epi64(-1)) == 0 }
    }

    #[inline(always)]
    unsafe fn first_zero_or_end(self, stored: Words) -> usize {
        unsafe {
            let byte = _mm512_cmpneq_epi8_mask(self.0, _mm512_set1_epi8(-1)).trailing_zeros() as usize;
            8 * byte + u32::from(*stored.cast::<u8>().add(byte).get()).trailing_ones() as usize
        }
    }

    /// It stays in registers, since a load from a line just stored would wait for the store.
    #[inline(always)]
    unsafe fn first_zero(self) -> Option<usize> {
        unsafe {
            let open = _mm512_cmpneq_epi64_mask(self.0, _mm512_set1_epi64(-1));
            let word = _mm_cvtsi128_si64(_mm512_castsi512_si128(_mm512_mask_compress_epi64(self.0, open, self.0)));
            (open != 0).then(|| (64 * open.trailing_zeros() + word.trailing_ones()) as usize)
        }
    }

    #[inline(always)]
    unsafe fn select(condition: bool, if_so: Self, if_not: Self) -> Self {
        unsafe { Self(_mm512_mask_blend_epi64(u8::from(condition).wrapping_neg(), if_not.0, if_so.0)) }
    }
}
