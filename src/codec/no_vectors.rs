//! Stands in for the AVX-512 kernel on other architectures.

use super::pack::Streams;

#[derive(Clone, Copy)]
pub(super) enum Avx512 {}

impl Avx512 {
    pub(super) fn chosen() -> Option<Self> {
        None
    }

    pub(super) fn encode(self, _: &[u32], _: &mut Streams) -> usize {
        match self {}
    }

    pub(super) fn decode(self, _: u32, _: &[u8], _: &[[u8; 8]], _: &mut [u32]) -> Option<usize> {
        match self {}
    }
}
