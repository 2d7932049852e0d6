//! What solving a strip in waves keeps on disk and costs in time, and which waves are best.

use std::ops::Range;

use super::estimate::{Cost, first_rows};
use crate::rank::{Intervals, Strip, Waves};

/// While a wave starts and ends, on one node and on many, the threads wait about so long.
const SECONDS_PER_WAVE: f64 = 0.01;
pub(crate) const SECONDS_PER_SHARED_WAVE: f64 = 0.1;
/// About one in so many positions may be in the pieces that have a short row.
const SHORT_ONE_IN: usize = 32;
/// More would take long to plan.
const MOST_PIECES: f64 = 400_000.0;
const MOST_WAVES: u32 = 1000;
/// Smaller pieces would spend their time finding each other.
const LEAST_MEAN_POSITIONS: f64 = 3e7;
/// For tasks, so many more rows count, in their last so many squares.
const FINER: (u32, u32) = (2, 3);
/// What one reading of each P-position adds to the sweep, and what a piece costs by itself.
const SHARE_PER_READ: f64 = 0.09;
const POSITIONS_PER_PIECE: f64 = 3e6;
/// What is written in this time is on the disk before the pieces that it outlives are deleted.
const SECONDS_TO_DELETE: f64 = 0.5;

/// How a strip runs in some waves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tide {
    pub(crate) waves: Waves,
    pub(crate) pieces: u64,
    /// The most of the positions that is kept at once, and the most that is on the disk.
    pub(crate) share: f64,
    pub(crate) bytes: u64,
    /// How many tasks are busy, on average.
    pub(crate) busy: f64,
    /// What the waves themselves add, whatever the threads.
    pub(crate) idle_seconds: f64,
}

/// In proportion to the time that a piece takes. It has more P-positions if they have few squares, and reads each of
/// them once for each bite that keeps the next row.
fn weight(strip: &Strip, waves: Waves, piece: &Range<u64>) -> f64 {
    let rows = &mut [0; Strip::MAX_HEIGHT as usize][..waves.rows as usize + 1];
    strip.unrank_in(strip.height(), piece.end - 1, rows);
    let long = waves.long_rows(rows.iter().copied());
    let (fixed, others) = (f64::from(rows[..long].iter().sum::<u32>()), (strip.height() - long) as f64);
    let next_row = f64::from(rows[long]) * others / (others + 1.0);
    let positions = (piece.end - piece.start) as f64 + POSITIONS_PER_PIECE;
    positions * (1.0 + SHARE_PER_READ * (fixed - long as f64 * next_row))
        / (1.0 + fixed + next_row * (others + 1.0) / 2.0)
}

/// The ranks of a wave that each task takes: the heaviest piece goes to the task that has least.
pub(crate) fn shares(strip: &Strip, waves: Waves, wave: u32, tasks: usize) -> Vec<Intervals> {
    let mut pieces = Vec::from_iter(waves.pieces(strip, wave).into_iter().map(|it| (weight(strip, waves, &it), it)));
    pieces.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut shares = vec![(0.0_f64, Intervals::default()); tasks];
    for (weight, piece) in pieces {
        if let Some((load, share)) = shares.iter_mut().min_by(|a, b| a.0.total_cmp(&b.0)) {
            *load += weight;
            share.insert(piece);
        }
    }
    shares.into_iter().map(|(_, share)| share).collect()
}

impl Tide {
    pub(crate) fn of(strip: &Strip, waves: Waves, threads: usize, tasks: usize) -> Self {
        let (cost, count) = (Cost::of(strip), waves.count(strip));
        let mut freed = vec![0; count as usize];
        let (mut pieces, mut alive, mut most, mut all_shares, mut longest_shares) = (0, 0, 0, 0.0, 0.0);
        for wave in 0..count {
            let (mut all, mut heaviest) = (0.0, 0.0_f64);
            for piece @ Range { start, end } in waves.pieces(strip, wave) {
                freed[waves.last_kept(strip, (wave, start), tasks).min(count - 1) as usize] += end - start;
                let weight = if tasks > 1 { weight(strip, waves, &piece) } else { 1.0 };
                (pieces, alive, all, heaviest) =
                    (pieces + 1, alive + (end - start), all + weight, heaviest.max(weight));
            }
            (all_shares, longest_shares) = (all_shares + all, longest_shares + heaviest.max(all / tasks as f64));
            most = most.max(alive);
            alive -= freed[wave as usize];
        }
        let busy = all_shares / longest_shares;
        let late = SECONDS_TO_DELETE * threads as f64 * busy / cost.seconds;
        let share = most as f64 / strip.end() as f64;
        let bytes = ((share + late).min(1.0) * cost.disk_bytes) as u64;
        let per_wave = if tasks > 1 { SECONDS_PER_SHARED_WAVE } else { SECONDS_PER_WAVE };
        Self { waves, pieces, share, bytes, busy, idle_seconds: f64::from(count - 1) * per_wave }
    }

    /// With so many rows, as far as the strip has them.
    pub(crate) fn waves_of(strip: &Strip, rows: u32) -> Waves {
        let Some(last) = rows.min(Waves::most_rows(strip)).checked_sub(1) else { return Waves::NONE };
        let mut lengths: Vec<u32> = first_rows(strip).iter().map(|sample| sample[last as usize]).collect();
        lengths.sort_unstable();
        Waves::new(last + 1, lengths[lengths.len() / SHORT_ONE_IN].saturating_sub(1))
    }

    /// Those that are worth comparing, from the fewest rows up.
    pub(crate) fn candidates(strip: &Strip, tasks: usize) -> Vec<Waves> {
        let most_pieces = MOST_PIECES.min(strip.end() as f64 / LEAST_MEAN_POSITIONS);
        let most_rows = if most_pieces > 1.0 { Waves::most_rows(strip) } else { 0 };
        let with_rows = |rows| Self::waves_of(strip, rows);
        let is_small = |waves: &Waves| {
            let past_short = f64::from(strip.width() - waves.short);
            let pieces: f64 = (1..=waves.rows).map(|row| 1.0 + past_short / f64::from(row)).product();
            pieces <= most_pieces && waves.count(strip) <= MOST_WAVES
        };
        // With one row, every piece is read to the end.
        let plain = (2..=most_rows).map(with_rows).take_while(is_small);
        // The last waves have the largest pieces and the fewest, and would leave most tasks idle.
        let finer = |waves: Waves| match (most_rows - waves.rows).min(FINER.0) {
            rows if tasks > 1 => waves.cut_finer(rows, strip.width().saturating_sub(FINER.1)),
            _ => waves,
        };
        std::iter::once(Waves::NONE).chain(plain.map(finer)).collect()
    }
}
