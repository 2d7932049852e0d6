//! What a strip will cost. The constants are fitted to the runs in docs/performance.md.

use std::sync::OnceLock;
use std::time::Instant;

use crate::Board;
use crate::rank::{Strip, pulls};
use crate::sweep::{Kernel, solve_strip};

/// Seconds of one thread on the reference machine, database included.
const SECONDS_PER_POSITION: f64 = 0.9e-11;
const SECONDS_PER_P_POSITION: f64 = 3.7e-8;
const SECONDS_PER_BOARD: f64 = 1.5e-5;
const SECONDS_TO_START: f64 = 0.02;
/// For each P-position: to pull it once, and to pass it through one rolling shadow.
const SECONDS_PER_PULL: f64 = 1.8e-9;
const SECONDS_PER_ROLL: f64 = 3.0e-9;
/// To find one source of one tile, and unpack the ends of its chunks.
const SECONDS_PER_SEEK: f64 = 1.2e-5;
const SECONDS_PER_FRESH_BYTE: f64 = 3.0e-9;
const SAMPLES: usize = 128;
/// A trial strip, and its seconds on the reference machine.
const TRIAL: (Board, f64) = (Board::of(10, 15), 1.0e-3);
pub(super) const EMPTY_DATABASE_BYTES: f64 = 260e3;
/// The rows of one board in the plain tables, with their indexes.
pub(super) const BYTES_PER_BOARD: u64 = 180;

fn positions(board: Board) -> f64 {
    board.position_count().map_or(f64::INFINITY, |count| count as f64)
}

/// The share of the positions that are P.
fn density(board: Board) -> f64 {
    let (short, long) = (f64::from(board.landscape().height()), f64::from(board.landscape().width()));
    if short == 1.0 { 1.0 / long } else { 2.9 / short.powf(1.92) * short / (short + long) }
}

/// Roughly how many P-positions fit in the board.
pub(crate) fn p_positions(board: Board) -> f64 {
    positions(board) * density(board)
}

fn boards(strip: Board) -> f64 {
    f64::from(strip.height()) * f64::from(strip.width())
}

/// The bytes that the strip of this height and width adds to a database.
pub(crate) fn disk_bytes(strip: Board) -> f64 {
    p_positions(strip) * (1.3 - density(strip).log2()) / 8.0 + boards(strip) * BYTES_PER_BOARD as f64
}

/// The seconds that the strip takes one thread of the reference machine.
pub(crate) fn work(strip: Board) -> f64 {
    // A strip that is taller than wide has smaller leaves, and more levels above them.
    let tallness = (f64::from(strip.height()) / f64::from(strip.width())).max(1.0).sqrt();
    positions(strip) * SECONDS_PER_POSITION
        + p_positions(strip) * SECONDS_PER_P_POSITION * tallness
        + boards(strip) * SECONDS_PER_BOARD
}

/// The bits of all the shadows above the strip's last position, if every row rolls.
pub(super) fn all_shadow_bits(strip: Board) -> u64 {
    let rows_below = (strip.height() - 1).max(1);
    Board::of(rows_below, strip.width() + 1).position_count().map_or(u64::MAX, |count| count + 1)
}

/// What pulling adds to `work`, in equal parts of a strip's ranks. Most of it comes late: the shadows
/// of the narrow boards fit in memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pulling([f64; SAMPLES]);

impl Pulling {
    /// A part in which pulling is cheaper than rolling lightens the others, so that progress never runs backwards.
    fn new(parts: [f64; SAMPLES]) -> Self {
        let (total, costs) = (parts.iter().sum::<f64>(), parts.map(|part| part.max(0.0)));
        let scale = if total > 0.0 { total / costs.iter().sum::<f64>() } else { 0.0 };
        Self(costs.map(|cost| cost * scale))
    }

    /// What is left once this share of the ranks, from 0 to 1, is done.
    pub(super) fn left(&self, done: f64) -> f64 {
        let share_left = |index: usize| ((index + 1) as f64 - done * SAMPLES as f64).clamp(0.0, 1.0);
        self.0.iter().enumerate().map(|(index, part)| part * share_left(index)).sum()
    }
}

/// The fastest size of the rolling shadows up to a limit, and the pulling that it leaves.
/// A larger shadow spares pulling, but fresh memory has its own cost.
pub(super) fn best_shadow_bits(board: Board, tile_positions: u64, most: u64) -> (u64, Pulling) {
    let strip = Strip::new(board.height(), board.width());
    let evenly_spaced = |index| {
        let mut rows = vec![0; strip.height()];
        strip.unrank((strip.end() as f64 * (index as f64 + 0.5) / SAMPLES as f64) as u64, &mut rows);
        rows
    };
    let samples: [Vec<u32>; SAMPLES] = std::array::from_fn(evenly_spaced);
    let per_source =
        p_positions(board) * SECONDS_PER_PULL + positions(board) / tile_positions as f64 * SECONDS_PER_SEEK;
    let per_row = p_positions(board) * SECONDS_PER_ROLL;
    let parts = |bits| {
        let each = samples.each_ref().map(|position| pulls(&strip, position, bits));
        each.map(|(rows, sources)| (f64::from(sources) * per_source - rows as f64 * per_row) / SAMPLES as f64)
    };
    let sizes =
        std::iter::successors(Some(most.min(all_shadow_bits(board))), |&bits| (bits > 1 << 26).then_some(bits / 4 * 3));
    let cost = |bits: u64| parts(bits).iter().sum::<f64>() + bits as f64 / 8.0 * SECONDS_PER_FRESH_BYTE;
    let best = sizes.map(|bits| (bits, cost(bits))).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(most, |(bits, _)| bits);
    (best, Pulling::new(parts(best)))
}

/// The part of a cost that lies in the first `ranks` ranks of a strip.
pub(super) fn share(cost: fn(Board) -> f64, strip: &Strip, ranks: u64) -> f64 {
    let (height, width) = (strip.height(), strip.width_below(ranks));
    let up_to = |width| if width == 0 { 0.0 } else { cost(Board::of(height as u32, width)) };
    if width == strip.width() {
        return up_to(width);
    }
    let (start, end) = (strip.block(height, width), strip.block(height, width + 1));
    up_to(width) + (up_to(width + 1) - up_to(width)) * ranks.saturating_sub(start) as f64 / (end - start) as f64
}

/// The seconds that this machine would take for some work. The first call times a small trial.
pub(crate) fn seconds_here(work: f64, threads: usize, kernel: Kernel) -> f64 {
    static SLOWNESS: OnceLock<f64> = OnceLock::new();
    let slowness = SLOWNESS.get_or_init(|| {
        let strip = Strip::new(TRIAL.0.height(), TRIAL.0.width());
        let time = |_| {
            let started = Instant::now();
            std::hint::black_box(solve_strip(&strip, kernel));
            started.elapsed().as_secs_f64()
        };
        (0..5).map(time).fold(f64::INFINITY, f64::min) / TRIAL.1
    });
    SECONDS_TO_START + work * slowness / threads as f64
}
