//! Stands in for the vector kernels on other architectures.

use super::streams::Streams;

#[derive(Clone, Copy, Debug)]
pub(super) enum Vectors {}

impl Vectors {
    pub(super) fn chosen() -> Option<Self> {
        None
    }

    #[cfg(test)]
    pub(super) fn available() -> Vec<Self> {
        Vec::new()
    }

    pub(super) fn encode(self, _: &[u32], _: &mut Streams) -> usize {
        match self {}
    }

    pub(super) fn decode(self, _: u32, _: &[u8], _: &[[u8; 8]], _: &mut Vec<u32>) -> Option<usize> {
        match self {}
    }
}
