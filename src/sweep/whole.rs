//! Sweeps a whole strip in memory, on one thread.

use std::convert::Infallible;

use super::{Band, Kernel, Sweeper, Tables, or_bits, set_bit};
use crate::rank::Strip;

/// Slices are swept together up to this many positions.
const BAND: u64 = if cfg!(test) { 300 } else { 1 << 24 };

/// The P-positions of a strip: for each band its first rank, and their offsets from that.
pub(crate) type Bands = Vec<(u64, Vec<u32>)>;

/// It takes about a byte of memory for each position of the last slice, which must have fewer than 2^32.
pub(crate) fn solve_strip(strip: &Strip, kernel: Kernel) -> Bands {
    solve_in_bands(strip, kernel, BAND)
}

/// A few top rows at a time, handing their shadow on, so that a long thin strip takes little memory.
fn solve_in_bands(strip: &Strip, kernel: Kernel, band_positions: u64) -> Bands {
    let (rows, tables) = (strip.height(), Tables::new(strip));
    let mut sweeper = Sweeper::new(&tables, kernel, 1);
    let (mut bands, mut carried, mut first) = (Bands::new(), Vec::new(), 0);
    while first <= strip.width() {
        let start = strip.slice_start(rows, first);
        let last = if rows == 1 { strip.width() } else { strip.width_below(start + band_positions).max(first) };
        let band = Band { rows, first, last, keeps_shadow: last < strip.width() };
        let Ok(_) = sweeper.begin(0, band, |wins, shadow| {
            match first.checked_sub(1) {
                // The empty position counts as N: the other player has just eaten the poison.
                None => set_bit(wins, 0),
                Some(cap) => widen(strip, cap, &carried, shadow),
            }
            Ok::<(), Infallible>(())
        });
        sweeper.finish_one();
        let swept = sweeper.swept(0);
        bands.push((start, swept.found.to_vec()));
        if band.keeps_shadow {
            swept.shadow.clone_into(&mut carried);
        }
        first = last + 1;
    }
    bands
}

/// Turns the shadow over the top row `cap` into that over the next.
fn widen(strip: &Strip, cap: u32, narrow: &[u64], wide: &mut [u64]) {
    let tail = strip.height() - 1;
    for (from, to) in std::iter::once((0..strip.block(tail, cap), 0)).chain(strip.widening(tail, cap)) {
        or_bits(wide, to as usize, narrow, from.start as usize, (from.end - from.start) as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;
    use crate::reference::p_ranks;

    #[test]
    fn every_kernel_equals_the_definition_in_one_band_and_in_many() {
        for (height, width) in [(1, 1), (1, 700), (2, 100), (3, 70), (4, 30), (9, 9), (14, 4), (40, 2), (5, 1)] {
            let expected = p_ranks(Board::of(height, width));
            for (kernel, band) in Kernel::available().flat_map(|kernel| [(kernel, 1 << 24), (kernel, BAND)]) {
                let bands = solve_in_bands(&Strip::new(height, width), kernel, band);
                let found =
                    bands.iter().flat_map(|(start, offsets)| offsets.iter().map(move |&at| start + u64::from(at)));
                assert!(found.eq(expected.iter().copied()), "{kernel} {height}x{width} in bands of {band}");
            }
        }
    }
}
