//! Chooses the codec's kernel.
#![allow(unsafe_code)]

use super::streams::Streams;
use super::{avx2, avx512};
use crate::cpu::InstructionSet;

/// A kernel whose instructions this CPU has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vectors {
    has_avx512: bool,
}

impl Vectors {
    fn of(available: InstructionSet) -> Option<Self> {
        (available != InstructionSet::Portable).then_some(Self { has_avx512: available == InstructionSet::Avx512 })
    }

    pub(super) fn chosen() -> Option<Self> {
        InstructionSet::chosen().ok().and_then(Self::of)
    }

    #[cfg(test)]
    pub(super) fn available() -> Vec<Self> {
        InstructionSet::available().filter_map(Self::of).collect()
    }

    /// Codes the offsets after the first, in groups, while they are short and fit. Returns how many.
    pub(super) fn encode(self, offsets: &[u32], streams: &mut Streams) -> usize {
        // SAFETY: this value is only made from a set that the CPU has.
        unsafe { if self.has_avx512 { avx512::encode(offsets, streams) } else { avx2::encode(offsets, streams) } }
    }

    /// Fills in the offsets, one for each one bit. Returns the mantissa bits that they took.
    pub(super) fn decode(self, order: u32, streams: &[u8], unary: &[[u8; 8]], offsets: &mut Vec<u32>) -> Option<usize> {
        // SAFETY: as above.
        unsafe {
            if self.has_avx512 {
                avx512::decode(order, streams, unary, offsets)
            } else {
                avx2::decode(order, streams, unary, offsets)
            }
        }
    }
}
