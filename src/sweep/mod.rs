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
mod sieve;
mod sweeper;
mod tables;
mod widen;

pub(crate) use bits::{or_bits, set_bit};
pub(crate) use kernel::Kernel;
pub(crate) use sweeper::Sweeper;
pub(crate) use tables::Tables;

use crate::rank::Strip;

/// Slices `first..=last` of a block of `rows` rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    pub(crate) rows: usize,
    pub(crate) first: u32,
    pub(crate) last: u32,
    /// Later slices will need the shadow.
    pub(crate) keeps_shadow: bool,
}

/// The ranks of all P-positions of a strip of fewer than 2^32 positions, on one thread.
/// It takes about half a byte of memory for each position.
pub(crate) fn solve_strip(strip: &Strip, kernel: Kernel) -> Vec<u32> {
    let band = Band { rows: strip.height(), first: 0, last: strip.width(), keeps_shadow: false };
    let tables = Tables::new(strip);
    let mut sweeper = Sweeper::new(&tables, kernel, 1);
    let Ok(_) = sweeper.begin(0, band, |wins, _| {
        // The empty position counts as N: the other player has just eaten the poison.
        set_bit(wins, 0);
        Ok::<(), std::convert::Infallible>(())
    });
    sweeper.finish_one();
    sweeper.swept(0).found.to_vec()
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
    fn every_kernel_in_many_lanes_equals_the_portable_one_alone() {
        let mut rng = fastrand::Rng::with_seed(5);
        for (rows, width) in [(2, 1500), (3, 120), (4, 35), (6, 13), (11, 7)] {
            let strip = Strip::new(rows as u32, width);
            let tables = Tables::new(&strip);
            let mut random_band = |_| {
                let first = rng.u32(..=width) * rng.u32(..2);
                Band { rows, first, last: rng.u32(first..=width), keeps_shadow: true }
            };
            let bands: Vec<Band> = (0..20).map(&mut random_band).collect();
            let sweep = |kernel, lanes| {
                let (mut rng, mut results) = (fastrand::Rng::with_seed(6), Vec::new());
                let mut sweeper = Sweeper::new(&tables, kernel, lanes);
                for together in bands.chunks(lanes) {
                    for (lane, &band) in together.iter().enumerate() {
                        let begun = sweeper.begin(lane, band, |wins, _| {
                            wins.fill_with(|| (0..4).fold(0, |word, _| word | rng.u64(..)));
                            Ok::<(), ()>(())
                        });
                        begun.unwrap();
                    }
                    while sweeper.finish_one().is_some() {}
                    for (lane, band) in together.iter().enumerate() {
                        let (swept, bits) = (sweeper.swept(lane), strip.block(rows - 1, band.last) as usize);
                        let mut shadow = vec![0; bits.div_ceil(64)];
                        or_bits(&mut shadow, 0, swept.shadow, 0, bits);
                        results.push((swept.found.to_vec(), shadow));
                    }
                }
                results
            };
            let expected = sweep(Kernel::PORTABLE, 1);
            assert!(Kernel::available().all(|kernel| sweep(kernel, 5) == expected), "{rows}x{width}");
        }
    }
}
