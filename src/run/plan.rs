//! Which strips a run needs, given what is stored.

use super::Census;
use crate::cost::{Budget, Cost, Pulling, strips_for};
use crate::fault::{Fault, Result, Setting};
use crate::game::maximal;
use crate::rank::{Intervals, Layout, Strip};
use crate::store::Store;
use crate::{Board, Position, Region, machine};

/// A layout that fits in the memory may be so many times as slow as one that does not.
const SLOWER_TO_FIT: f64 = 4.0;

/// One strip to finish.
pub(crate) struct StripPlan {
    pub(crate) strip: Strip,
    /// Of the whole strip.
    cost: Cost,
    /// The ranks that have been tallied.
    pub(super) finished: Intervals,
    /// The ranks that have chunks: the same, but for what a repair has removed.
    pub(super) stored: Intervals,
}

impl StripPlan {
    pub(super) fn read(strip: Strip, store: Option<&Store>) -> Result<Self> {
        let finished = store.map(|store| store.finished(strip.id())).transpose()?.unwrap_or_default();
        Ok(Self { cost: Cost::of(&strip), strip, stored: finished.clone(), finished })
    }

    /// The fastest layout that fits in the memory, or else the one that comes nearest to fitting. One that has been
    /// started is carried on, unless a fresh start in another is quicker.
    pub(super) fn fastest(strips: Vec<Strip>, store: Option<&Store>, census: &Census) -> Result<Self> {
        let mut plans = strips.into_iter().map(|strip| Self::read(strip, store)).collect::<Result<Vec<_>>>()?;
        plans.sort_by(|a, b| a.left(0).seconds.total_cmp(&b.left(0).seconds));
        let slowest = plans.first().map_or(0.0, |plan| SLOWER_TO_FIT * plan.left(0).seconds.max(0.0));
        let memory = census.memory.unwrap_or_else(|| machine::usable_memory() / 2);
        let lacking = |plan: &Self| {
            let is_started = plan.finished.iter().next().is_some();
            if is_started { 0 } else { Budget::floor(&plan.strip, 1, 0).saturating_sub(memory) }
        };
        let best = plans.into_iter().filter(|plan| plan.left(0).seconds <= slowest).min_by_key(lacking);
        best.ok_or_else(|| Fault::internal("a shape has no layout"))
    }

    /// How many positions are not stored.
    pub(crate) fn missing(&self) -> u64 {
        self.stored.missing(1..self.strip.end())
    }

    /// What is left of the cost once `more` of the missing positions are done.
    pub(crate) fn left(&self, more: u64) -> Cost {
        self.cost - self.cost.of_first(&self.strip, self.done_after(more))
    }

    /// The same for its seconds and the pulling together.
    pub(super) fn work_left(&self, pulling: &Pulling, more: u64) -> f64 {
        self.left(more).seconds + pulling.left(self.done_after(more) as f64 / self.strip.end() as f64)
    }

    fn done_after(&self, more: u64) -> u64 {
        self.strip.end() - self.missing() + more
    }
}

/// The work that is missing.
#[derive(Default)]
pub(crate) struct Plan {
    /// The cheapest first.
    pub(crate) strips: Vec<StripPlan>,
    /// The side of a square to derive, by the square lemma, once the board one row lower is finished.
    pub(crate) square: Option<u32>,
    /// Each shape to record once its strip is finished.
    pub(super) shapes: Vec<(Position, Strip)>,
}

impl Plan {
    pub(crate) fn new(census: &Census, store: Option<&Store>) -> Result<Self> {
        let mut plan = Self::default();
        store.filter(|_| !census.repair).map(Store::check_for_writing).transpose()?;
        census.region.iter().try_for_each(|region| plan.add_region(census, region, store))?;
        census.shapes.iter().try_for_each(|shape| plan.add_shape(census, shape, store))?;
        plan.strips.retain(|strip| strip.missing() > 0);
        plan.strips.sort_by(|a, b| a.left(0).seconds.total_cmp(&b.left(0).seconds));
        Ok(plan)
    }

    fn add_region(&mut self, census: &Census, region: &Region, store: Option<&Store>) -> Result<()> {
        let corners = if census.repair { Store::sound_corners } else { Store::finished_corners };
        let known = store.map(corners).transpose()?.unwrap_or_default();
        let is_in = |boards: &[Board], board: Board| boards.iter().any(|&outer| board.fits_in(outer));
        let to_sweep = |corner: Board| if census.derives_squares { corner.rests_on() } else { corner };
        let boards = match (census.strip_height, store) {
            (Some(height), _) => vec![strip_of_height(region, height)?],
            (None, store) => {
                let packed = store.filter(|_| census.with_positions).map(Store::packed_boards).transpose()?;
                let needed = region.corners().iter().copied().map(to_sweep);
                maximal(needed.filter(|&board| !is_in(packed.as_ref().unwrap_or(&known), board)))
            }
        };
        for board in boards {
            self.strips.push(StripPlan::read(Strip::new(board.height(), board.width()), store)?);
        }
        let has_work = self.strips.iter().any(|strip| strip.missing() > 0);
        let square = region.corners().iter().find(|&&corner| to_sweep(corner) != corner);
        let square = square.filter(|&&square| census.with_positions && has_work || !is_in(&known, square));
        self.square = square.map(|square| square.height());
        Ok(())
    }

    fn add_shape(&mut self, census: &Census, shape: &Position, store: Option<&Store>) -> Result<()> {
        let mut strips = strips_for(shape)?;
        if let Some(rows) = census.strip_height {
            strips = vec![Strip::of(layout_of_height(shape, rows)?, shape.width())];
        }
        let plan = StripPlan::fastest(strips, store, census)?;
        let recorded = store.map(|store| store.finished_shape(shape)).transpose()?.flatten();
        if plan.missing() > 0 || !recorded.is_some_and(|recorded| recorded.has_positions) {
            self.shapes.push((shape.clone(), plan.strip.clone()));
        }
        self.add_strip(plan);
        Ok(())
    }

    /// Of two strips in one layout, the wider holds the other.
    fn add_strip(&mut self, plan: StripPlan) {
        match self.strips.iter_mut().find(|other| other.strip.id() == plan.strip.id()) {
            Some(other) if other.strip.width() < plan.strip.width() => *other = plan,
            Some(_) => {}
            None => self.strips.push(plan),
        }
    }

    /// Adds finished ranks of a strip that have lost their chunks.
    pub(super) fn add_holes(&mut self, store: &Store, layout: Layout, holes: &Intervals) -> Result<()> {
        if holes.iter().next().is_none() {
            return Ok(());
        }
        let around = store.strip_around(layout, holes)?;
        let planned = self.strips.iter().position(|plan| plan.strip.id() == around.id());
        let planned = planned.map(|at| self.strips.remove(at).strip).filter(|strip| strip.width() > around.width());
        let mut plan = StripPlan::read(planned.unwrap_or(around), Some(store))?;
        plan.stored = plan.finished.without(holes);
        self.strips.insert(0, plan);
        Ok(())
    }

    /// Adds a strip that a repair has found to be unfinished.
    pub(super) fn add_lost(&mut self, store: &Store, strip: Strip) -> Result<()> {
        let plan = StripPlan::read(strip, Some(store))?;
        if plan.missing() > 0 {
            self.shapes.extend(store.shapes_in(&plan.strip)?);
            self.add_strip(plan);
        }
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.strips.is_empty() && self.square.is_none() && self.shapes.is_empty()
    }

    /// The positions to classify.
    pub(crate) fn positions(&self) -> u64 {
        self.strips.iter().fold(0, |sum, strip| sum.saturating_add(strip.missing()))
    }

    /// The bytes that are left to write.
    pub(crate) fn disk_bytes(&self) -> f64 {
        self.strips.iter().fold(0.0, |sum, strip| sum + strip.left(0).disk_bytes)
    }
}

/// The narrowest strip of this height that holds the whole region, each board turned as suits it.
pub(super) fn strip_of_height(region: &Region, height: u32) -> Result<Board> {
    if !(region.max_height()..=Layout::MAX_ROWS).contains(&height) {
        return Err(heights_from(region.max_height(), Layout::MAX_ROWS, region));
    }
    let needed = |corner: &Board| if corner.width() <= height { corner.height() } else { corner.width() };
    let strip = Board::of(height, region.corners().iter().map(needed).max().unwrap_or(1));
    strip.position_count().map(|_| strip).ok_or(Fault::StripTooTall(strip))
}

/// The shape as it stands, with so many rows above its leg.
pub(super) fn layout_of_height(shape: &Position, rows: u32) -> Result<Layout> {
    let least = shape.column(shape.width().min(Layout::MAX_COLUMNS + 1));
    if least > Layout::MAX_ROWS {
        return Err(Fault::input(format!(
            "{} has too many long rows as it stands; write its transpose",
            shape.short_name()
        )));
    }
    Layout::of_shape(shape, rows)
        .ok_or_else(|| heights_from(least, shape.height().min(Layout::MAX_ROWS), shape.short_name()))
}

fn heights_from(least: u32, most: u32, limit: impl std::fmt::Display) -> Fault {
    Fault::OutOfRange {
        setting: Setting::StripHeight,
        allowed: least.into()..=most.into(),
        context: format!(" for {limit}"),
    }
}
