//! How a strip goes through a work folder: in which waves, and in how much memory.

use super::folder::BYTES_PER_TILE;
use super::plan::{Keep, StripPlan};
use crate::cost::estimate::{READ_BYTES_PER_SECOND, SWEEPS_PER_CHECK};
use crate::cost::{self, Budget, Cost, Means, Need, Tide};
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Strip, Waves};
use crate::run::Settings;
use crate::verify::{Checker, Round};

/// Waves are worth having if they keep at most this share of the positions, in at most so many times the time of
/// the fastest. That is about a fifth more than a full run takes, which has a database to write.
const WORTHWHILE: (f64, f64) = (0.41, 1.55);
/// Waves that need still less disk may be so many times as slow again.
const SLOWER_FOR_DISK: f64 = 1.04;
/// Tiles are this many times as many as if each were full.
const TILES_PER_FULL_TILE: u64 = 2;

pub(in crate::run) struct Course {
    pub(super) budget: Budget,
    pub(super) tide: Tide,
    /// What the check may use, on all threads together.
    pub(super) check_bytes: u64,
    /// In seconds of one thread on the reference machine, for the whole strip.
    pub(super) check_work: f64,
    work: f64,
    pub(super) threads: usize,
}

impl Course {
    /// The folder will never hold more than `room`.
    pub(super) fn new(
        (strip, waves): (&Strip, Waves),
        checks: bool,
        (means, settings): (&Means, &Settings),
        boards: u64,
        room: u64,
    ) -> Result<Self> {
        let (threads, cost, need) =
            (means.allowance.threads, Cost::of(strip), Need { waves, boards, ..Need::of(strip) });
        let (tide, sizes) = (Tide::of(strip, waves, threads, settings.tasks()), means.budget(&need)?.sizes.tiles);
        let per_tile = if strip.height() <= 4 && waves.rows == 0 { sizes.thin_positions } else { sizes.positions };
        let tiles = strip.end() / per_tile * TILES_PER_FULL_TILE + tide.pieces * u64::from(waves.short + 2);
        let held = tide.bytes.min(room) as f64 / cost.disk_bytes;
        let own_bytes = (tiles as f64 * held) as u64 * BYTES_PER_TILE;
        let mut budget = means.budget(&Need { own_bytes, ..need })?;
        // The system's cache holds what the queue of a database would.
        budget.expected_bytes -= std::mem::take(&mut budget.buffering.kept_bytes).min(budget.expected_bytes / 2);
        let fixed = Budget::floor(strip, threads, boards) + own_bytes + Checker::table_bytes(strip);
        let check_bytes =
            (means.allowance.bytes.saturating_sub(fixed) / 3 * 2).max(threads as u64 * Round::LEAST_BYTES);
        let in_hand = threads as u64 * Round::most_positions(strip.end() / u64::from(waves.count(strip)), threads) / 2;
        if checks {
            budget.expected_bytes = budget.expected_bytes.max(fixed / 2 + check_bytes.min(in_hand));
        }
        let work = cost.seconds + budget.pulling.left(0.0);
        let check_work = if checks { SWEEPS_PER_CHECK * work } else { 0.0 };
        Ok(Self { budget, tide, check_bytes, check_work, work, threads })
    }

    /// The fastest waves that fit on the disk, unless some that are not much slower need far less of it.
    pub(super) fn best(
        plan: &StripPlan,
        (means, settings): (&Means, &Settings),
        boards: u64,
        room: u64,
    ) -> Result<Self> {
        let forced = cost::setting("CHOMP_WAVE_ROWS").map(|rows| Tide::waves_of(&plan.strip, rows as u32));
        let candidates = match plan.begun.as_ref().map(|begun| begun.waves).or(settings.waves).or(forced) {
            _ if plan.keep == Keep::Positions => vec![Waves::NONE],
            Some(waves) => vec![waves],
            None => Tide::candidates(&plan.strip, settings.tasks()),
        };
        let route = |waves| Self::new((&plan.strip, waves), plan.checks, (means, settings), boards, room);
        let (routes, refusals): (Vec<_>, Vec<_>) = candidates.into_iter().map(route).partition(Result::is_ok);
        let mut routes: Vec<Self> = routes.into_iter().flatten().collect();
        let seconds = |it: &Self| it.cpu_seconds().max(it.reading(plan, means).1);
        let narrow = |routes: &mut Vec<Self>, is_good: &dyn Fn(&Self) -> bool| {
            let has_good = routes.iter().any(is_good);
            routes.retain(|route| !has_good || is_good(route));
            has_good
        };
        narrow(&mut routes, &|it| !it.budget.crawls);
        if narrow(&mut routes, &|it| it.tide.bytes <= room) {
            let fastest = |routes: &[Self]| routes.iter().map(seconds).fold(f64::INFINITY, f64::min);
            let most_seconds = WORTHWHILE.1 * fastest(&routes);
            narrow(&mut routes, &|it| it.tide.share <= WORTHWHILE.0 && seconds(it) <= most_seconds);
            let most_seconds = SLOWER_FOR_DISK * fastest(&routes);
            narrow(&mut routes, &|it| seconds(it) <= most_seconds);
        }
        let best = routes.into_iter().min_by_key(|it| it.tide.bytes);
        best.map(Ok).or(refusals.into_iter().next()).unwrap_or_else(|| Err(Fault::internal("a strip has no waves")))
    }

    fn cpu_seconds(&self) -> f64 {
        (self.work + self.check_work) / self.threads as f64 / self.tide.busy + self.tide.idle_seconds
    }

    /// The bytes that it reads, and the seconds that the disk takes for them.
    pub(super) fn reading(&self, plan: &StripPlan, means: &Means) -> (f64, f64) {
        let reads = if plan.checks { 2.0 * self.budget.pulling.reads + 1.0 } else { self.budget.pulling.reads };
        let (bytes, seconds) = reading(reads, plan, self.tide.bytes as f64, (&self.budget, means));
        (bytes, seconds / self.tide.busy)
    }

    /// Starting tasks takes a moment, which a small wave does not repay.
    pub(super) fn is_worth_sharing(&self, strip: &Strip, wave: &Intervals) -> bool {
        let seconds =
            (self.work + self.check_work) * (wave.positions() as f64 / strip.end() as f64) / self.threads as f64;
        let is_forced = cost::setting("CHOMP_WAVE_ROWS").is_some();
        self.tide.waves.rows > 0
            && wave.iter().nth(1).is_some()
            && (is_forced || seconds > 1.5 * cost::SECONDS_PER_SHARED_WAVE)
    }
}

/// The memory that the budget leaves is a cache, and the rest of what is held comes from the disk.
pub(super) fn reading(reads: f64, plan: &StripPlan, held_bytes: f64, (budget, means): (&Budget, &Means)) -> (f64, f64) {
    // In waves, only the last few pieces have the largest shadows.
    let in_use = budget.expected_bytes / if budget.sizes.tiles.waves.rows > 0 { 4 } else { 1 };
    let cache = means.allowance.bytes.saturating_sub(in_use) + budget.buffering.kept_bytes;
    let bytes = reads * plan.left(0).disk_bytes;
    (bytes, bytes * (1.0 - cache as f64 / held_bytes).max(0.0) / READ_BYTES_PER_SECOND)
}
