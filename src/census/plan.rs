//! Which strips a region needs, given what is stored.

use super::Census;
use super::estimate::{self, Pulling};
use crate::fault::{Fault, Result, Setting};
use crate::game::maximal;
use crate::rank::{Intervals, Strip};
use crate::store::Store;
use crate::{Board, Region};

/// One strip to finish.
pub(crate) struct StripPlan {
    /// Its height and width. It is not turned, so it may be taller than wide.
    pub(crate) board: Board,
    pub(super) strip: Strip,
    /// The ranks that have been tallied.
    pub(super) finished: Intervals,
    /// The ranks that have chunks: the same, but for what a repair has removed.
    pub(super) stored: Intervals,
}

impl StripPlan {
    fn read(board: Board, store: Option<&Store>) -> Result<Self> {
        let finished = store.map(|store| store.finished(board.height())).transpose()?.unwrap_or_default();
        Ok(Self { board, strip: Strip::new(board.height(), board.width()), stored: finished.clone(), finished })
    }

    /// How many positions are not stored.
    pub(crate) fn missing(&self) -> u64 {
        self.stored.missing(1..self.strip.end())
    }

    /// What is left of a cost once `more` of the missing positions are done.
    pub(crate) fn left(&self, cost: fn(Board) -> f64, more: u64) -> f64 {
        cost(self.board) - estimate::share(cost, &self.strip, self.done_after(more))
    }

    /// The same for `estimate::work` and the pulling together.
    pub(super) fn work_left(&self, pulling: &Pulling, more: u64) -> f64 {
        self.left(estimate::work, more) + pulling.left(self.done_after(more) as f64 / self.strip.end() as f64)
    }

    fn done_after(&self, more: u64) -> u64 {
        self.strip.end() - self.missing() + more
    }
}

/// The work that is missing.
pub(crate) struct Plan {
    /// The cheapest first.
    pub(crate) strips: Vec<StripPlan>,
    /// The side of a square to derive once the board one row lower is finished.
    pub(crate) square: Option<u32>,
}

impl Plan {
    pub(crate) fn new(census: &Census, store: Option<&Store>) -> Result<Self> {
        let Some(region) = &census.region else { return Ok(Self { strips: Vec::new(), square: None }) };
        let known = store.map(Store::finished_corners).transpose()?.unwrap_or_default();
        let is_in = |boards: &[Board], board: Board| boards.iter().any(|&outer| board.fits_in(outer));
        let boards = match (census.strip_height, store) {
            (Some(height), _) => vec![strip_of_height(region, height)?],
            (None, store) => {
                let packed = store.filter(|_| census.with_positions).map(Store::packed_boards).transpose()?;
                let needed = region.corners().iter().map(|&corner| corner.rests_on());
                maximal(needed.filter(|&board| !is_in(packed.as_ref().unwrap_or(&known), board)))
            }
        };
        let mut strips = boards.into_iter().map(|board| StripPlan::read(board, store)).collect::<Result<Vec<_>>>()?;
        if let Some(strip) = strips.iter().find(|strip| strip.missing() == 0 && !is_in(&known, strip.board)) {
            return Err(Fault::Damaged(format!(
                "the database is damaged: {} is classified, but the table boards lacks it; \
                 restore a backup, or enumerate into a new file",
                strip.board
            )));
        }
        strips.retain(|strip| strip.missing() > 0);
        strips.sort_by(|a, b| a.left(estimate::work, 0).total_cmp(&b.left(estimate::work, 0)));
        let square = region.corners().iter().find(|&&corner| corner.rests_on() != corner);
        let square = square.filter(|&&square| census.with_positions && !strips.is_empty() || !is_in(&known, square));
        Ok(Self { strips, square: square.map(|square| square.height()) })
    }

    /// Adds finished ranks of a strip that have lost their chunks.
    pub(super) fn add_holes(&mut self, store: &Store, height: u32, holes: &Intervals) -> Result<()> {
        if holes.iter().next().is_none() {
            return Ok(());
        }
        let width = store.strip_around(height, holes)?.width();
        let planned = self.strips.iter().position(|plan| plan.board.height() == height);
        let width = planned.map_or(width, |at| self.strips.remove(at).board.width().max(width));
        let mut plan = StripPlan::read(Board::of(height, width), Some(store))?;
        plan.stored = plan.finished.without(holes);
        self.strips.insert(0, plan);
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.strips.is_empty() && self.square.is_none()
    }

    /// The positions to classify.
    pub(crate) fn positions(&self) -> u64 {
        self.strips.iter().fold(0, |sum, strip| sum.saturating_add(strip.missing()))
    }

    /// What is left of a cost, such as `estimate::disk_bytes`.
    pub(crate) fn left(&self, cost: fn(Board) -> f64) -> f64 {
        self.strips.iter().fold(0.0, |sum, strip| sum + strip.left(cost, 0))
    }
}

/// The narrowest strip of this height that holds the whole region, each board turned as suits it.
fn strip_of_height(region: &Region, height: u32) -> Result<Board> {
    let least = region.max_height();
    if !(least..=Strip::MAX_HEIGHT).contains(&height) {
        return Err(Fault::OutOfRange {
            setting: Setting::StripHeight,
            allowed: least.into()..=Strip::MAX_HEIGHT.into(),
            context: format!(" for {region}"),
        });
    }
    let needed = |corner: &Board| if corner.width() <= height { corner.height() } else { corner.width() };
    let strip = Board::of(height, region.corners().iter().map(needed).max().unwrap_or(1));
    if strip.position_count().is_none() {
        return Err(Fault::StripTooTall(strip));
    }
    Ok(strip)
}
