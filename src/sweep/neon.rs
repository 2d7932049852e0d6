//! The kernel for NEON, on aarch64: a line is four registers.
//!
//! Every unsafe block here rests on the contract of `Line`: the CPU has these instructions, and
//! the cursors have room.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::arch::aarch64::*;
use std::array::from_fn;

use super::cursor::Words;
use super::line::{Line, WORDS};

#[derive(Clone, Copy)]
pub(super) struct Neon([uint64x2_t; 4]);

/// The place in the line of each word's first bit.
static FIRST_BITS: [u64; WORDS] = [0, 64, 128, 192, 256, 320, 384, 448];

impl Line for Neon {
    #[inline(always)]
    unsafe fn zero() -> Self {
        unsafe { Self([vdupq_n_u64(0); 4]) }
    }

    #[inline(always)]
    unsafe fn load(from: Words) -> Self {
        let from = from.span(WORDS);
        unsafe { Self(from_fn(|part| vld1q_u64(from.add(2 * part)))) }
    }

    #[inline(always)]
    unsafe fn load_shifted(from: Words, shift: usize) -> Self {
        unsafe {
            // A negative count shifts down, and a count of 64 leaves zero.
            let (down, up) = (vdupq_n_s64(-(shift as i64)), vdupq_n_s64(64 - shift as i64));
            let (low, high) = (Self::load(from).0, Self::load(from.add(1)).0);
            Self(from_fn(|part| vorrq_u64(vshlq_u64(low[part], down), vshlq_u64(high[part], up))))
        }
    }

    #[inline(always)]
    unsafe fn store(self, to: Words) {
        let to = to.span(WORDS);
        for (part, words) in self.0.into_iter().enumerate() {
            unsafe { vst1q_u64(to.add(2 * part), words) }
        }
    }

    #[inline(always)]
    unsafe fn ones_from(bit: usize) -> Self {
        unsafe {
            let (bit, first) = (vdupq_n_u64(bit as u64), Self::load(Words::reading(&FIRST_BITS)).0);
            Self(from_fn(|part| {
                // A shift reads only the low byte of its count, as signed, so the count must stop at 64.
                let zeros = vminq_u32(vreinterpretq_u32_u64(vqsubq_u64(bit, first[part])), vdupq_n_u32(64));
                vshlq_u64(vdupq_n_u64(!0), vreinterpretq_s64_u32(zeros))
            }))
        }
    }

    #[inline(always)]
    unsafe fn or(self, other: Self) -> Self {
        unsafe { Self(from_fn(|part| vorrq_u64(self.0[part], other.0[part]))) }
    }

    #[inline(always)]
    unsafe fn and(self, other: Self) -> Self {
        unsafe { Self(from_fn(|part| vandq_u64(self.0[part], other.0[part]))) }
    }

    #[inline(always)]
    unsafe fn is_full(self) -> bool {
        let [a, b, c, d] = self.0;
        unsafe { vminvq_u32(vreinterpretq_u32_u64(vandq_u64(vandq_u64(a, b), vandq_u64(c, d)))) == !0 }
    }

    #[inline(always)]
    unsafe fn first_zero_or_end(self, stored: Words) -> usize {
        unsafe {
            // NEON gathers no mask of bits. Pairwise minima leave a byte for each word, all ones if the word is.
            let [a, b, c, d] = self.0.map(|words| vreinterpretq_u8_u64(words));
            let halves = vpminq_u8(vpminq_u8(a, b), vpminq_u8(c, d));
            let words = vget_low_u8(vpminq_u8(halves, halves));
            let word = vget_lane_u64::<0>(vreinterpret_u64_u8(words)).trailing_ones() as usize / 8;
            64 * word + stored.add(word).get().trailing_ones() as usize
        }
    }

    #[inline(always)]
    unsafe fn select(condition: bool, if_so: Self, if_not: Self) -> Self {
        unsafe {
            let choice = vdupq_n_u64(u64::from(condition).wrapping_neg());
            Self(from_fn(|part| vbslq_u64(choice, if_so.0[part], if_not.0[part])))
        }
    }
}
