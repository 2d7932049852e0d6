//! The outcome of every position of some limits, kept in the database.

use super::strips::{StripPlan, layout_of_height, strip_of_height};
use super::{Job, Next, repair};
use crate::cost::strips_for;
use crate::cost::{Means, Need};
use crate::fault::Result;
use crate::game::maximal;
use crate::rank::{Intervals, Layout, Strip};
use crate::run::context::Run;
use crate::run::report::Estimate;
use crate::run::{Census, JobKind, keep};
use crate::store::{self, Store, Writer};
use crate::{Board, Position, Region};

pub(in crate::run) struct Outcomes<'a> {
    pub(super) census: &'a Census,
    /// How many boards the region has.
    boards: u64,
    /// The cheapest first.
    strips: Vec<StripPlan>,
    /// The side of a square to derive, by the square lemma, once the board one row lower is finished.
    square: Option<u32>,
    /// Each shape to record once its strip is finished.
    shapes: Vec<(Position, Strip)>,
}

impl<'a> Outcomes<'a> {
    pub(in crate::run) fn new(census: &'a Census) -> Self {
        let boards = census.region.as_ref().map_or(0, |region| region.scope().count_boards());
        Self { census, boards, strips: Vec::new(), square: None, shapes: Vec::new() }
    }

    fn add_region(&mut self, region: &Region, store: Option<&Store>) -> Result<()> {
        let census = self.census;
        let corners = if census.repair { Store::sound_corners } else { Store::finished_corners };
        let known = store.map(corners).transpose()?.unwrap_or_default();
        let is_in = |boards: &[Board], board: Board| boards.iter().any(|&outer| board.fits_in(outer));
        let boards = match census.strip_height {
            Some(height) => vec![strip_of_height(region, height)?],
            None => {
                let stored = store.filter(|_| census.with_positions).map(Store::packed_boards).transpose()?;
                let needed = region.corners().iter().map(|corner| corner.rests_on());
                maximal(needed.filter(|&board| !is_in(stored.as_ref().unwrap_or(&known), board)))
            }
        };
        for board in boards {
            self.strips.push(StripPlan::read(Strip::new(board.height(), board.width()), store)?);
        }
        let has_work = self.strips.iter().any(|strip| strip.missing() > 0);
        let square = region.corners().iter().find(|&&corner| corner.rests_on() != corner);
        let square = square.filter(|&&square| census.with_positions && has_work || !is_in(&known, square));
        self.square = square.map(|square| square.height());
        Ok(())
    }

    pub(super) fn add_shape(&mut self, shape: &Position, store: Option<&Store>) -> Result<()> {
        let mut strips = strips_for(shape)?;
        if let Some(rows) = self.census.strip_height.filter(|_| self.census.shapes.contains(shape)) {
            strips = vec![Strip::of(layout_of_height(shape, rows)?, shape.width())];
        }
        let plan = StripPlan::fastest(strips, store, &self.census.settings)?;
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
            None if plan.missing() > 0 => self.strips.push(plan),
            _ => {}
        }
    }

    /// Adds finished ranks of a strip that have lost their chunks.
    pub(super) fn add_holes(&mut self, store: &Store, layout: Layout, holes: &Intervals) -> Result<()> {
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

    fn need<'s>(&self, plan: &'s StripPlan) -> Need<'s> {
        Need { boards: self.boards, ..Need::of(&plan.strip) }
    }
}

impl Job for Outcomes<'_> {
    fn kind(&self) -> JobKind {
        JobKind::Outcomes
    }

    fn plan(&mut self, store: Option<&Store>) -> Result<()> {
        let census = self.census;
        *self = Self::new(census);
        store.filter(|_| !census.repair).map(Store::check_for_writing).transpose()?;
        census.region.iter().try_for_each(|region| self.add_region(region, store))?;
        census.shapes.iter().try_for_each(|shape| self.add_shape(shape, store))?;
        self.strips.retain(|strip| strip.missing() > 0);
        self.strips.sort_by(|a, b| a.left(0).seconds.total_cmp(&b.left(0).seconds));
        Ok(())
    }

    fn plan_under_lock(&mut self, run: &Run, writer: &mut Writer) -> Result<bool> {
        if self.census.repair { repair::mend(self, run, writer) } else { self.plan(Some(writer.store())) }
            .map(|()| true)
    }

    fn has_work(&self) -> bool {
        !self.strips.is_empty() || self.square.is_some() || !self.shapes.is_empty()
    }

    fn must_write(&self) -> bool {
        self.has_work() || self.census.repair
    }

    fn needs(&self) -> Vec<Need<'_>> {
        self.strips.iter().map(|plan| self.need(plan)).collect()
    }

    fn estimates(&self, means: &Means) -> Result<Vec<Estimate>> {
        self.strips.iter().map(|plan| plan.estimate(&means.budget(&self.need(plan))?)).collect()
    }

    fn step(&mut self, index: usize, run: &Run, writer: &mut Writer) -> Result<Next> {
        let plan = &self.strips[index];
        let is_done = keep::database::solve(run, writer, plan, run.means.budget(&self.need(plan))?)?;
        Ok(if is_done { Next::Step } else { Next::Stop })
    }

    fn finish(&mut self, run: &Run, writer: &mut Writer) -> Result<bool> {
        let mut is_whole = true;
        if let Some(side) = self.square {
            is_whole &= run.change(writer, |store| store::derive_square(store, side, run.id()))? == Some(true);
        }
        for (shape, strip) in &self.shapes {
            if writer.store().strip_width(strip.id())? >= strip.width() {
                let record = |store: &Store| store::record_shape(store, &store.tallied_shape(shape, strip, run.id())?);
                is_whole &= run.change(writer, record)?.is_some();
            }
        }
        Ok(is_whole)
    }
}
