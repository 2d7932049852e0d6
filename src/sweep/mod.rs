//! Classifies one tile, with no I/O. docs/algorithm.md explains the method.
//!
//! One bit for each position says "known to be N". The *shadow* of a row is the set of tails that
//! win by a bite in that row. Slice v of a block inherits the shadow of the slices before it, and
//! the first position left unmarked is P. Between slices the shadow takes in the new P-positions
//! and is *widened*, which only copies its own ends. For a shadow over Block(2, 2):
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
mod kernel;
mod line;
mod pairs;
mod portable;
mod tables;
mod widen;

pub(crate) use bits::{or_bits, set_bit};
pub(crate) use kernel::Kernel;
pub(crate) use tables::Tables;

use crate::rank::Strip;
use bits::Bits;
use line::LINE;

/// Slices `first..=last` of a block of `rows` rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    pub(crate) rows: usize,
    pub(crate) first: u32,
    pub(crate) last: u32,
    /// Later slices will need the shadow.
    pub(crate) keeps_shadow: bool,
}

/// One thread's working memory.
pub(crate) struct Sweeper<'a> {
    tables: &'a Tables,
    kernel: Kernel,
    wins: Bits,
    shadow: Bits,
    scratch: Bits,
}

impl<'a> Sweeper<'a> {
    pub(crate) fn new(tables: &'a Tables, kernel: Kernel) -> Self {
        Self { tables, kernel, wins: Bits::default(), shadow: Bits::default(), scratch: Bits::default() }
    }

    /// Lists the offsets of the band's P-positions in `found`, and returns the shadow over the
    /// last slice, unwidened, if the band keeps it.
    ///
    /// `inherit` is given two cleared sets of bits to fill: the positions of the band that win by
    /// a bite in a row above it, and the shadow over its first slice.
    pub(crate) fn sweep<E>(
        &mut self,
        band: Band,
        found: &mut Vec<u32>,
        inherit: impl FnOnce(&mut [u64], &mut [u64]) -> Result<(), E>,
    ) -> Result<&[u64], E> {
        let Band { rows, first, last, .. } = band;
        assert!(rows >= 1 && first <= last && (rows > 1 || first == 0));
        let before = first.checked_sub(1).map_or(0, |slice| self.tables.checked_block(rows, slice));
        let positions = self.tables.checked_block(rows, last) - before;
        assert!(u32::try_from(positions).is_ok());
        // Loads and stores go by whole lines, so every buffer has spare ones past its end.
        let padded = |rows: usize| self.tables.checked_block(rows, last) + 4 * LINE;
        let scratch = self.scratch.uncleared(2 * (0..rows).map(padded).sum::<usize>());
        let shadow = self.shadow.cleared(padded(rows - 1));
        let wins = self.wins.cleared(positions + 4 * LINE);
        inherit(wins, shadow)?;
        found.clear();
        found.reserve(positions + 1);
        let start = found.as_mut_ptr();
        let place = block::Place { wins: wins.as_ptr(), base: 0, scratch: scratch.as_mut_ptr(), found: start };
        // SAFETY: the tables cover the band, and each buffer has the size that `Place` asks for.
        // The kernel lists each position at most once, so `found` is initialised up to `end`.
        unsafe {
            let end = self.kernel.band(self.tables, band, shadow.as_mut_ptr(), place);
            found.set_len(end.offset_from_unsigned(start));
        }
        Ok(shadow)
    }
}

/// The ranks of all P-positions of a strip of fewer than 2^32 positions, on one thread.
/// It takes about half a byte of memory for each position.
pub(crate) fn solve_strip(strip: &Strip, kernel: Kernel) -> Vec<u32> {
    let band = Band { rows: strip.height(), first: 0, last: strip.width(), keeps_shadow: false };
    let (tables, mut found) = (Tables::new(strip), Vec::new());
    let Ok(_) = Sweeper::new(&tables, kernel).sweep(band, &mut found, |wins, _| {
        // The empty position counts as N: the other player has just eaten the poison.
        set_bit(wins, 0);
        Ok::<(), std::convert::Infallible>(())
    });
    found.shrink_to_fit();
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;
    use crate::reference::p_ranks;

    #[test]
    fn every_kernel_equals_the_definition() {
        for (height, width) in [(1, 1), (1, 700), (2, 100), (3, 70), (4, 30), (9, 9), (14, 4), (40, 2), (5, 1)] {
            let expected = p_ranks(Board::of(height, width));
            for kernel in Kernel::available() {
                let found = solve_strip(&Strip::new(height, width), kernel);
                assert!(
                    found.iter().map(|&rank| u64::from(rank)).eq(expected.iter().copied()),
                    "{kernel} {height}x{width}"
                );
            }
        }
    }

    #[test]
    fn every_kernel_equals_the_portable_one_whatever_it_inherits() {
        let mut rng = fastrand::Rng::with_seed(5);
        for (rows, width) in [(2, 1500), (3, 120), (4, 35), (6, 13), (11, 7)] {
            let strip = Strip::new(rows as u32, width);
            let tables = Tables::new(&strip);
            for _ in 0..20 {
                let (first, seed) = (rng.u32(..=width) * rng.u32(..2), rng.u64(..));
                let band = Band { rows, first, last: rng.u32(first..=width), keeps_shadow: true };
                let sweep = |kernel| {
                    let (mut rng, mut found) = (fastrand::Rng::with_seed(seed), Vec::new());
                    let mut sweeper = Sweeper::new(&tables, kernel);
                    let shadow = sweeper.sweep(band, &mut found, |wins, _| {
                        wins.fill_with(|| (0..4).fold(0, |word, _| word | rng.u64(..)));
                        Ok::<(), ()>(())
                    });
                    let bits = strip.block(rows - 1, band.last) as usize;
                    let mut exact = vec![0; bits.div_ceil(64)];
                    or_bits(&mut exact, 0, shadow.unwrap(), 0, bits);
                    (found, exact)
                };
                let expected = sweep(Kernel::PORTABLE);
                assert!(Kernel::available().all(|kernel| sweep(kernel) == expected), "{band:?}");
            }
        }
    }
}
