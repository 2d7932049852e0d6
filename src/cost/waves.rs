//! What solving a strip in waves keeps on disk and costs in time, and which waves are best.

use std::ops::Range;

use super::estimate::{Cost, first_rows};
use crate::rank::{Strip, Waves};

/// While a wave starts and ends, on one node and on many, the threads wait about so long.
const SECONDS_PER_WAVE: f64 = 0.01;
pub(crate) const SECONDS_PER_SHARED_WAVE: f64 = 0.15;
/// About one in so many positions may be in the pieces that have a short row.
const SHORT_ONE_IN: usize = 32;
/// More would take long to plan.
const MOST_PIECES: f64 = 400_000.0;
const MOST_WAVES: u32 = 1000;
/// Smaller pieces would spend their time finding each other.
const LEAST_MEAN_POSITIONS: f64 = 3e7;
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

/// The ranks that each task takes: the largest piece goes to the task that has least.
pub(crate) fn shares(mut pieces: Vec<Range<u64>>, tasks: usize) -> Vec<Vec<Range<u64>>> {
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.end - piece.start));
    let mut shares = vec![(0, Vec::new()); tasks];
    for piece in pieces {
        if let Some((positions, share)) = shares.iter_mut().min_by_key(|(positions, _)| *positions) {
            *positions += piece.end - piece.start;
            share.push(piece);
        }
    }
    shares.into_iter().map(|(_, share)| share).collect()
}

impl Tide {
    /// A piece weighs its number of positions.
    pub(crate) fn of(strip: &Strip, waves: Waves, threads: usize, tasks: usize) -> Self {
        let (cost, count) = (Cost::of(strip), waves.count(strip));
        let mut freed = vec![0; count as usize];
        let (mut pieces, mut alive, mut most, mut longest_shares) = (0, 0, 0, 0.0);
        for wave in 0..count {
            let (mut all, mut largest) = (0, 0);
            for Range { start, end } in waves.pieces(strip, wave) {
                freed[waves.last_kept(strip, (wave, start), tasks).min(count - 1) as usize] += end - start;
                (pieces, all, largest) = (pieces + 1, all + (end - start), largest.max(end - start));
            }
            longest_shares += (all as f64 / tasks as f64).max(largest as f64);
            most = most.max(alive + all);
            alive = alive + all - freed[wave as usize];
        }
        let busy = strip.end() as f64 / longest_shares;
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
        Waves { rows: last + 1, short: lengths[lengths.len() / SHORT_ONE_IN].saturating_sub(1) }
    }

    /// Those that are worth comparing, from the fewest rows up.
    pub(crate) fn candidates(strip: &Strip) -> Vec<Waves> {
        let most_pieces = MOST_PIECES.min(strip.end() as f64 / LEAST_MEAN_POSITIONS);
        let most_rows = if most_pieces > 1.0 { Waves::most_rows(strip) } else { 0 };
        let with_rows = |rows| Self::waves_of(strip, rows);
        let is_small = |waves: &Waves| {
            let past_short = f64::from(strip.width() - waves.short);
            let pieces: f64 = (1..=waves.rows).map(|row| 1.0 + past_short / f64::from(row)).product();
            pieces <= most_pieces && waves.count(strip) <= MOST_WAVES
        };
        // With one row, every piece is read to the end.
        std::iter::once(Waves::NONE).chain((2..=most_rows).map(with_rows).take_while(is_small)).collect()
    }
}
