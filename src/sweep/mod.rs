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
mod whole;
mod widen;

pub(crate) use bits::{or_bits, set_bit};
pub(crate) use kernel::Kernel;
pub(crate) use sweeper::Sweeper;
pub(crate) use tables::Tables;
pub(crate) use whole::{Bands, solve_strip};

/// Slices `first..=last` of a block of `rows` rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    pub(crate) rows: usize,
    pub(crate) first: u32,
    pub(crate) last: u32,
    /// Later slices will need the shadow.
    pub(crate) keeps_shadow: bool,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::Strip;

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
