//! What pulling costs, and how much memory is worth spending to avoid it.

use super::estimate::{Cost, SAMPLES, first_rows};
use crate::engine::Shadowing;
use crate::rank::Strip;

/// For each P-position: to pull it once, and to pass it through one rolling shadow.
const SECONDS_PER_PULL: f64 = 2.5e-9;
const SECONDS_PER_ROLL: f64 = 4.0e-9;
/// To find one range that a tile pulls, and unpack the ends of its chunks.
const SECONDS_PER_SEEK: f64 = 2.0e-5;
const SECONDS_PER_FRESH_BYTE: f64 = 2.0e-9;

/// What pulling adds to the seconds, in equal parts of a strip's ranks. Most of it comes late: the
/// shadows of the narrow boards fit in memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pulling {
    parts: [f64; SAMPLES],
    /// How many times it reads a stored P-position, on average.
    pub(crate) reads: f64,
}

impl Pulling {
    pub(crate) const NONE: Self = Self { parts: [0.0; SAMPLES], reads: 0.0 };

    /// A part in which pulling is cheaper than rolling lightens the others, so that progress never runs backwards.
    fn new(parts: [f64; SAMPLES], reads: f64) -> Self {
        let (total, costs) = (parts.iter().sum::<f64>(), parts.map(|part| part.max(0.0)));
        let scale = if total > 0.0 { total / costs.iter().sum::<f64>() } else { 0.0 };
        Self { parts: costs.map(|cost| cost * scale), reads }
    }

    /// What is left once this share of the ranks, from 0 to 1, is done.
    pub(crate) fn left(&self, done: f64) -> f64 {
        let share_left = |index: usize| ((index + 1) as f64 - done * SAMPLES as f64).clamp(0.0, 1.0);
        self.parts.iter().enumerate().map(|(index, part)| part * share_left(index)).sum()
    }
}

/// The fastest size of the rolling shadows up to a limit, and the pulling that it leaves.
/// A larger shadow spares pulling, but fresh memory has its own cost.
pub(super) fn best_shadow_bits(
    (strip, shadowing): (&Strip, Shadowing),
    cost: Cost,
    tile_positions: u64,
    most: u64,
) -> (u64, Pulling) {
    let samples = first_rows(strip);
    let per_pull = cost.p_positions * SECONDS_PER_PULL + strip.end() as f64 / tile_positions as f64 * SECONDS_PER_SEEK;
    let per_row = cost.p_positions * SECONDS_PER_ROLL;
    let parts = |bits| -> [f64; SAMPLES] {
        let rolling = shadowing.rows_within(bits);
        std::array::from_fn(|sample| {
            let (rows, pulls) = rolling.pulls(&samples[sample]);
            (f64::from(pulls) * per_pull - rows as f64 * per_row) / SAMPLES as f64
        })
    };
    let sizes = std::iter::successors(Some(most), |&bits| (bits > 1 << 26).then_some(bits / 4 * 3));
    let seconds = |bits: u64| parts(bits).iter().sum::<f64>() + bits as f64 / 8.0 * SECONDS_PER_FRESH_BYTE;
    let best =
        sizes.map(|bits| (bits, seconds(bits))).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(most, |(bits, _)| bits);
    let rolling = shadowing.rows_within(best);
    let reads = samples.iter().map(|sample| f64::from(rolling.pulls(sample).1)).sum::<f64>() / SAMPLES as f64;
    (best, Pulling::new(parts(best), reads))
}
