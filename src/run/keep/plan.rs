//! One strip to finish: its layout, what is stored of it, and what the rest costs.

use super::folder::{Begun, Brief};
use crate::cost::{Budget, Cost, Pulling};
use crate::fault::{Fault, Result, Setting};
use crate::rank::{Intervals, Layout, Strip};
use crate::run::Settings;
use crate::run::report::Estimate;
use crate::store::Store;
use crate::{Board, Position, Region, machine};

/// A layout that fits in the memory may be so many times as slow as one that does not.
const SLOWER_TO_FIT: f64 = 4.0;
/// The work that is left is known at so many points of a strip.
const POINTS: u64 = 64;

/// What is wanted of a strip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::run) enum Keep {
    Positions,
    /// Its boards and shapes.
    Results,
    /// The same for a hook, which a stop may lose.
    Tally,
}

#[derive(Clone)]
pub(in crate::run) struct StripPlan {
    pub(in crate::run) strip: Strip,
    /// Of the whole strip.
    cost: Cost,
    /// The ranks that have been tallied.
    pub(in crate::run) finished: Intervals,
    /// The ranks that have chunks: the same, but for what a repair has removed.
    pub(in crate::run) stored: Intervals,
    pub(in crate::run) keep: Keep,
    pub(in crate::run) checks: bool,
    /// Its work in the folder.
    pub(in crate::run) begun: Option<Begun>,
}

impl StripPlan {
    pub(in crate::run) fn read(strip: Strip, store: Option<&Store>) -> Result<Self> {
        let finished = store.map(|store| store.finished(strip.id())).transpose()?.unwrap_or_default();
        Ok(Self {
            cost: Cost::of(&strip),
            strip,
            stored: finished.clone(),
            finished,
            keep: Keep::Positions,
            checks: false,
            begun: None,
        })
    }

    /// Unless it keeps them, no stored positions count. Work in a folder does, if it is for just this.
    pub(in crate::run) fn wanting(mut self, keep: Keep, checks: bool, begun: Option<&Begun>) -> Self {
        (self.keep, self.checks) = (keep, checks);
        self.begun = begun.filter(|begun| begun.brief == self.brief()).cloned();
        if keep != Keep::Positions {
            // The estimates ask only how many.
            self.stored = self.begun.as_ref().map_or(0..0, |begun| 0..begun.positions).into();
            self.finished = self.stored.clone();
        }
        self
    }

    pub(super) fn brief(&self) -> Brief {
        let (layout, width) = (self.strip.layout().clone(), self.strip.width());
        Brief { layout, width, keeps: self.keep == Keep::Positions, checks: self.checks }
    }

    /// The same for its first widths.
    pub(in crate::run) fn narrowed(&self, width: u32) -> Self {
        let strip = Strip::of(self.strip.layout().clone(), width);
        Self { cost: Cost::of(&strip), strip, begun: None, ..self.clone() }
    }

    pub(in crate::run) fn has_work(&self) -> bool {
        self.missing() > 0 || self.checks || self.keep != Keep::Positions
    }

    /// The fastest layout that fits in the memory, or else the one that comes nearest to fitting. One that has been
    /// started is carried on, unless a fresh start in another is quicker.
    pub(in crate::run) fn fastest(
        mut strips: Vec<Strip>,
        store: Option<&Store>,
        settings: &Settings,
        begun: Option<&Begun>,
    ) -> Result<Self> {
        let is_begun = |strip: &Strip| {
            begun.is_some_and(|it| (&it.brief.layout, it.brief.width) == (strip.layout(), strip.width()))
        };
        if strips.iter().any(is_begun) {
            strips.retain(is_begun);
        }
        let mut plans = strips.into_iter().map(|strip| Self::read(strip, store)).collect::<Result<Vec<_>>>()?;
        plans.sort_by(|a, b| a.left(0).seconds.total_cmp(&b.left(0).seconds));
        let slowest = plans.first().map_or(0.0, |plan| SLOWER_TO_FIT * plan.left(0).seconds.max(0.0));
        let memory = settings.memory.unwrap_or_else(machine::default_memory);
        let lacking = |plan: &Self| {
            let is_started = plan.finished.iter().next().is_some();
            if is_started { 0 } else { Budget::floor(&plan.strip, 1, 0).saturating_sub(memory) }
        };
        let best = plans.into_iter().filter(|plan| plan.left(0).seconds <= slowest).min_by_key(lacking);
        best.ok_or_else(|| Fault::internal("a shape has no layout"))
    }

    /// How many positions are not stored.
    pub(in crate::run) fn missing(&self) -> u64 {
        self.stored.missing(1..self.strip.end())
    }

    /// What is left of the cost once `more` of the missing positions are done.
    pub(in crate::run) fn left(&self, more: u64) -> Cost {
        self.cost - self.cost.of_first(&self.strip, self.done_after(more))
    }

    /// The same for its seconds and the pulling together.
    fn work_left(&self, pulling: &Pulling, more: u64) -> f64 {
        self.left(more).seconds + pulling.left(self.done_after(more) as f64 / self.strip.end() as f64)
    }

    fn done_after(&self, more: u64) -> u64 {
        self.strip.end() - self.missing() + more
    }

    /// If its positions go to the database.
    pub(super) fn estimate(&self, budget: &Budget) -> Result<Estimate> {
        let positions = self.missing();
        let work = (0..POINTS).map(|point| self.work_left(&budget.pulling, positions / POINTS * point)).collect();
        Ok(Estimate {
            lasting_bytes: self.left(0).disk_bytes as u64,
            ..Estimate::new(&self.strip, budget, positions, work)?
        })
    }
}

/// The narrowest strip of this height that holds the whole region, each board turned as suits it.
pub(in crate::run) fn strip_of_height(region: &Region, height: u32) -> Result<Board> {
    if !(region.max_height()..=Layout::MAX_ROWS).contains(&height) {
        return Err(heights_from(region.max_height(), Layout::MAX_ROWS, region.arguments()));
    }
    let needed = |corner: &Board| if corner.width() <= height { corner.height() } else { corner.width() };
    let strip = Board::of(height, region.corners().iter().map(needed).max().unwrap_or(1));
    strip.position_count().map(|_| strip).ok_or(Fault::StripTooTall(strip))
}

/// The shape as it stands, with so many rows above its leg.
pub(in crate::run) fn layout_of_height(shape: &Position, rows: u32) -> Result<Layout> {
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
