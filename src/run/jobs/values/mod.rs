//! The nim-values of some limits, which follow their outcomes.
//!
//! ```text
//! a value's sweep --> the limits that have that value --> the database
//!      ^    |    '--> its class, if all are kept -------'
//!      |    v
//!    the marks <----> the checkpoint, if no class is kept
//! ```

mod plan;
mod sweeping;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::plan::{Known, ValuePlan};
use super::{Job, Next};
use crate::cost::ValueCost;
use crate::cost::{Means, Need};
use crate::fault::Result;
use crate::run::context::Run;
use crate::run::report::Estimate;
use crate::run::{Census, JobKind};
use crate::store::{Store, Writer};
use crate::values::{Checkpoint, CheckpointFile, Valued};

/// A row of `nim_values`.
const BYTES_PER_BOARD: u64 = 30;

pub(in crate::run) struct Values<'a> {
    census: &'a Census,
    database: &'a Path,
    /// The cheapest first.
    plans: Vec<ValuePlan>,
}

impl<'a> Values<'a> {
    pub(in crate::run) fn new(census: &'a Census, database: &'a Path) -> Self {
        Self { census, database, plans: Vec::new() }
    }

    /// Removes the checkpoints that have nothing more to give.
    fn tidy(&self, store: &Store) -> Result<()> {
        let known = Known::read(Some(store))?;
        Checkpoint::all(self.database).iter().filter(|it| known.has_all_in(&it.limit)).for_each(Checkpoint::remove);
        Ok(())
    }
}

impl Job for Values<'_> {
    fn kind(&self) -> JobKind {
        JobKind::NimValues
    }

    fn plan(&mut self, store: Option<&Store>) -> Result<()> {
        self.plans = plan::plan(self.census, self.database, store)?;
        Ok(())
    }

    fn plan_under_lock(&mut self, _: &Run, writer: &mut Writer) -> Result<bool> {
        self.plan(Some(writer.store()))?;
        if self.plans.is_empty() { self.tidy(writer.store()) } else { Ok(()) }.map(|()| true)
    }

    fn has_work(&self) -> bool {
        !self.plans.is_empty()
    }

    fn must_write(&self) -> bool {
        self.has_work() || !Checkpoint::all(self.database).is_empty()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        self.plans.iter().map(|plan| plan.need(&plan.widest)).collect()
    }

    fn estimates(&self, means: &Means) -> Result<Vec<Estimate>> {
        let estimate = |plan: &ValuePlan| {
            let (budget, (strip, value, valued)) = (means.budget(&plan.need(&plan.widest))?, &plan.start);
            let positions = (strip.end() - 1).saturating_sub(*valued);
            let classes = plan.kept.as_ref().map_or(0, |_| ValueCost::of(&plan.strip).packed_bytes(positions));
            // The old checkpoint stays until the new one is whole.
            let saved = CheckpointFile::of(self.database, &plan.strip).path().metadata().map_or(0, |file| file.len());
            let checkpoints =
                if plan.kept.is_some() { 0 } else { (2 * Valued::bytes(plan.widest.end())).saturating_sub(saved) };
            let step = Estimate::new(&plan.strip, &budget, positions, vec![plan.work_left(strip, *value, *valued)])?;
            let lasting_bytes = classes + BYTES_PER_BOARD * plan.targets.len() as u64;
            Ok(Estimate { lasting_bytes, passing_bytes: checkpoints, least_bytes: checkpoints, ..step })
        };
        self.plans.iter().map(estimate).collect()
    }

    fn step(&mut self, index: usize, run: &Run, writer: &mut Writer) -> Result<Next> {
        Ok(if sweeping::solve(&self.plans[index], run, writer)? { Next::Step } else { Next::Stop })
    }

    fn finish(&mut self, run: &Run, writer: &mut Writer) -> Result<bool> {
        if run.control.is_stopping() { Ok(()) } else { self.tidy(writer.store()) }.map(|()| true)
    }
}
