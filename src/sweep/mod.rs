//! Classifies one tile, with no I/O. docs/algorithm.md explains the method.
//!
//! One bit for each position says "known to be N". The *shadow* of a row is the set of tails that
//! win by a bite in that row. Slice v of a block inherits the shadow of the slices before it, and
//! the first position left unmarked is P. Between slices the shadow takes in the new P-positions
//! and is *widened*, which only copies its own ends. For a shadow over two rows of at most 2:
//!
//! ```text
//! tail      00 10 11 20 21 22 | 30 31 32 | 33
//! shadow     a  b  c  d  e  f |  d  e  f |  f
//! ```
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bits;
mod block;
mod cursor;
mod kernel;
mod line;
#[cfg(target_arch = "aarch64")]
mod neon;
mod open_words;
mod pairs;
mod portable;
mod sieve;
mod sweeper;
mod tables;
#[cfg(test)]
mod tests;
mod thin;
mod widen;

pub(crate) use bits::{fill_bits, or_bits, or_far_bits, set_bit, set_bits};
pub(crate) use kernel::Kernel;
pub(crate) use open_words::OpenWords;
pub(crate) use sweeper::Sweeper;
pub(crate) use tables::Tables;
pub(crate) use thin::Shadows;

use crate::rank::{Block, Strip};

/// Slices `first..=last` of a block of this level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    pub(crate) level: usize,
    pub(crate) first: u32,
    pub(crate) last: u32,
    /// Later slices will need the shadow.
    pub(crate) keeps_shadow: bool,
}

impl Band {
    /// If it is part of a block of two parts, or each of its slices is such a block: the largest.
    pub(crate) fn pairs(self, strip: &Strip) -> Option<Block> {
        let is_pairs = |block: &Block| strip.parts(block.level) == Some(2);
        let inner = |slice| Some(strip.inner(self.level, slice)).filter(is_pairs);
        Some(Block { level: self.level, cap: self.last })
            .filter(is_pairs)
            .or_else(|| inner(self.first).and(inner(self.last)))
    }
}
