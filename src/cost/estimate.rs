//! The time and the disk that a strip takes. The constants are fitted to runs on one reference machine.

use std::ops::Sub;

use crate::Board;
use crate::game::Hook;
use crate::rank::Strip;

/// Pairs are swept where they lie from this length on.
pub(super) const THIN_CAP: u32 = 320;
/// Seconds of one thread on the reference machine, database included.
const SECONDS_PER_POSITION: f64 = 0.9e-11;
const SECONDS_PER_P_POSITION: f64 = 3.7e-8;
/// A thin strip of three rows skips most of its positions, and pays at least this share for them. With more rows,
/// the reading of the shadows costs all that the skipping saves.
const LEAST_SHARE_SWEPT: f64 = 0.07;
const SECONDS_PER_BOARD: f64 = 1.5e-5;
/// For a shape: each P-position passes through the shadow of each of its parts.
const SECONDS_PER_SHAPE_P_POSITION: (f64, f64) = (2.0e-8, 2.0e-9);
const SECONDS_PER_LEG: f64 = 6.0e-8;
const SECONDS_PER_STRETCHED_BIT: f64 = 1.0e-9;
/// The full check takes about as long as so many sweeps.
pub(crate) const SWEEPS_PER_CHECK: f64 = 1.8;
/// One process writes, verifies or merges a database about so fast, as a merge does in docs/performance.md.
pub(crate) const WRITER_BYTES_PER_SECOND: f64 = 200e6;
/// What the disk gives each node. It is assumed, not measured.
pub(crate) const READ_BYTES_PER_SECOND: f64 = 2e9;
/// No larger strip has been solved, but for those of three or four rows, which skip most positions.
pub(crate) const MOST_POSITIONS_MEASURED: u64 = 100_000_000_000_000;
pub(super) const SAMPLES: usize = 128;
pub(crate) const EMPTY_DATABASE_BYTES: u64 = 590_000;
/// To start a hook and to record it.
pub(crate) const SECONDS_PER_HOOK: f64 = 0.02;
/// The rows of one board in the plain tables, with their indexes.
pub(crate) const BYTES_PER_BOARD: u64 = 180;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub(crate) p_positions: f64,
    /// What it adds to a database.
    pub(crate) disk_bytes: f64,
    /// On one thread of the reference machine, with nothing pulled.
    pub(crate) seconds: f64,
}

impl Cost {
    pub(crate) fn of(strip: &Strip) -> Self {
        strip.board().map_or_else(|| Self::of_shape(strip), Self::of_board)
    }

    /// As the strip of its height, never turned.
    pub(crate) fn of_board(board: Board) -> Self {
        let positions = board.position_count().map_or(f64::INFINITY, |count| count as f64);
        let (height, width) = (f64::from(board.height()), f64::from(board.width()));
        let (short, long) = (height.min(width), height.max(width));
        // A least-squares fit to the widest finished board of each height.
        let density = if short == 1.0 { 1.0 / long } else { 3.2 / short.powf(1.97) * short / (short + long) };
        // A strip that is taller than wide has smaller leaves, and more levels above them.
        let per_p_position = SECONDS_PER_P_POSITION * (height / width).max(1.0).sqrt();
        let cost = Self::at_density(positions, density, per_p_position);
        let thin = if height <= 3.0 { (1.0 - f64::from(THIN_CAP) / width).max(0.0) } else { 0.0 };
        let swept = 1.0 - (1.0 - LEAST_SHARE_SWEPT) * thin;
        Self {
            disk_bytes: cost.disk_bytes + height * width * BYTES_PER_BOARD as f64,
            seconds: swept * positions * SECONDS_PER_POSITION
                + cost.p_positions * per_p_position
                + height * width * SECONDS_PER_BOARD,
            ..cost
        }
    }

    /// Each N-position has one or two winning bites on average, so one position in about as many as
    /// a position has squares is P.
    fn of_shape(strip: &Strip) -> Self {
        let (positions, leg_width) = (strip.end() as f64, strip.layout().leg_width());
        let (mut squares, mut parts, mut corners, mut legs, mut stretched) = (0.0, 0.0, 0.0, 0.0, 0.0);
        let (mut rows, mut columns) = (vec![0; strip.height()], vec![0; leg_width as usize]);
        for rank in evenly_spaced(strip) {
            let in_leg = strip.unrank_in(strip.height(), rank, &mut rows);
            let last_row = rows[strip.height() - 1];
            strip.unrank_leg(last_row, in_leg, &mut columns);
            for list in [&rows, &columns] {
                squares += list.iter().map(|&part| f64::from(part)).sum::<f64>();
                parts += list.iter().filter(|&&part| part > 0).count() as f64;
                corners += list.chunk_by(|a, b| a == b).filter(|run| run[0] > 0).count() as f64;
            }
            legs += if leg_width > 0 { 1.0 / strip.block(0, last_row) as f64 } else { 0.0 };
            stretched += f64::from(last_row < leg_width);
        }
        let [squares, parts, corners, legs, stretched] =
            [squares, parts, corners, legs, stretched].map(|sum| sum / SAMPLES as f64);
        let cost = Self::of_positions_like(positions, squares, parts, corners);
        Self {
            seconds: cost.seconds + positions * (legs * SECONDS_PER_LEG + stretched * SECONDS_PER_STRETCHED_BIT),
            ..cost
        }
    }

    /// For positions with so many squares, parts and corners on average.
    fn of_positions_like(positions: f64, squares: f64, parts: f64, corners: f64) -> Self {
        let density = ((12.0 / corners).min(1.5) / squares).min(0.5);
        Self::at_density(positions, density, SECONDS_PER_SHAPE_P_POSITION.0 + SECONDS_PER_SHAPE_P_POSITION.1 * parts)
    }

    /// The seconds of a hook, with a typical position in place of samples: a planner compares a million of them.
    pub(crate) fn seconds_of_hook(hook: Hook, positions: f64) -> f64 {
        let area = |rows: u32, width: u32| f64::from(rows) * f64::from(width);
        let squares = area(hook.top_rows, hook.top_width) + area(hook.low_rows, hook.low_width);
        SECONDS_PER_HOOK + Self::of_positions_like(positions, 0.6 * squares, 10.0, 8.0).seconds
    }

    fn at_density(positions: f64, density: f64, seconds_per_p_position: f64) -> Self {
        let p_positions = positions * density;
        Self {
            p_positions,
            disk_bytes: p_positions * (1.3 - density.log2()) / 8.0,
            seconds: positions * SECONDS_PER_POSITION + p_positions * seconds_per_p_position,
        }
    }

    /// The part of the strip's cost, which this is, that lies in its first so many ranks.
    pub(crate) fn of_first(self, strip: &Strip, ranks: u64) -> Self {
        let (height, width) = (strip.height(), strip.width_below(ranks));
        if strip.board().is_none() || width == strip.width() {
            return Self::default().towards(self, ranks as f64 / strip.end() as f64);
        }
        let up_to = |width| Board::new(height as u32, width).map_or(Self::default(), Self::of_board);
        let (start, end) = (strip.block(height, width), strip.block(height, width + 1));
        up_to(width).towards(up_to(width + 1), ranks.saturating_sub(start) as f64 / (end - start) as f64)
    }

    fn towards(self, other: Self, share: f64) -> Self {
        self.with(other, |from, to| from + (to - from) * share)
    }

    fn with(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            p_positions: combine(self.p_positions, other.p_positions),
            disk_bytes: combine(self.disk_bytes, other.disk_bytes),
            seconds: combine(self.seconds, other.seconds),
        }
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.with(other, |all, part| all - part)
    }
}

/// The middle ranks of equal parts of the strip.
fn evenly_spaced(strip: &Strip) -> impl Iterator<Item = u64> {
    (0..SAMPLES).map(|index| (strip.end() as f64 * (index as f64 + 0.5) / SAMPLES as f64) as u64)
}

/// The rows that are parts, of the positions of those ranks.
pub(super) fn first_rows(strip: &Strip) -> Vec<Vec<u32>> {
    let rows_of = |rank| {
        let mut rows = vec![0; strip.height()];
        strip.unrank_in(strip.height(), rank, &mut rows);
        rows
    };
    evenly_spaced(strip).map(rows_of).collect()
}
