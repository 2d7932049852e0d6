//! A run that solves the hooks of a search, one after another, and commits their verdicts.
//!
//! ```text
//! goal --plan--> tasks --> engine --> tally --> verdicts --> the file
//!   ^                                              |
//!   '------- a new move that changes the plan -----'
//! ```

mod execute;
mod recorder;
mod spill;
mod tally_only;

use std::path::Path;

pub(crate) use execute::SearchReport;

use super::plan::StripPlan;
use super::{Census, Plan, Prepared};
use crate::cost;
use crate::engine::Shadowing;
use crate::fault::{DiskUse, Fault, Result};
use crate::rank::Strip;
use crate::search::{Goal, Solved, Task};
use crate::store::Store;
use crate::{Position, machine};

/// To start a hook and to record it.
const SECONDS_PER_HOOK: f64 = 0.01;
const RECORD_BYTES_PER_SQUARE: u64 = 16;

/// A search. It resumes whatever the database holds, and creates it if need be.
pub(crate) struct Search {
    pub(crate) goal: Goal,
    pub(crate) keeps_positions: bool,
    /// The threads, the memory and the limits of the run. Its region and shapes are not used.
    pub(crate) settings: Census,
}

/// A task, with the strip that will solve it.
pub(crate) struct Step {
    pub(crate) shape: Position,
    strip: Strip,
    pub(crate) positions: u64,
    /// On one thread of the reference machine.
    pub(crate) work: f64,
    /// What its P-positions take on the disk, if they go there.
    position_bytes: f64,
}

/// A search that has been planned, and has written nothing yet.
pub(crate) struct PreparedSearch<'a> {
    search: &'a Search,
    pub(crate) steps: Vec<Step>,
    solved_size: usize,
    /// For the steps that need the most memory.
    pub(crate) hardest: Prepared<'a>,
}

impl Search {
    /// Plans the search, and refuses it if the settings or the memory cannot work.
    pub(crate) fn prepare<'a>(&'a self, solved: &Solved, database: &'a Path) -> Result<PreparedSearch<'a>> {
        // Stored positions are carried on from, if it keeps its own.
        let store = if self.keeps_positions { Store::open_if_present(database)? } else { None };
        let tasks = self.goal.plan(solved)?;
        let fastest = |task: &Task| StripPlan::fastest(task.strips()?, store.as_ref(), &self.settings);
        let plans = tasks.iter().map(fastest).collect::<Result<Vec<_>>>()?;
        let needs: [fn(&Strip) -> u64; 3] = [
            |strip| Shadowing::new(strip, u32::MAX).least_bits(),
            |strip| Shadowing::new(strip, u32::MAX).all_bits(),
            |strip| strip.levels().len() as u64,
        ];
        let hardest = needs.iter().filter_map(|need| plans.iter().map(|plan| &plan.strip).max_by_key(|it| need(it)));
        let strips = hardest.map(|strip| StripPlan::read(strip.clone(), None)).collect::<Result<_>>()?;
        let hardest = self.settings.prepare_plan(database, Plan { strips, ..Plan::default() })?;
        let steps = tasks.into_iter().zip(plans).map(|(task, plan)| self.step(task, plan, &hardest));
        Ok(PreparedSearch { search: self, steps: steps.collect::<Result<_>>()?, solved_size: solved.size(), hardest })
    }

    fn step(&self, task: Task, plan: StripPlan, hardest: &Prepared) -> Result<Step> {
        let pulling = if self.keeps_positions {
            Some(hardest.budget(&plan.strip)?.pulling)
        } else {
            tally_only::Needs::of(hardest, &plan.strip)?.spilling
        };
        let (seconds, position_bytes) = match pulling {
            Some(pulling) => (plan.work_left(&pulling, 0), plan.left(0).disk_bytes),
            None => (plan.left(0).seconds, 0.0),
        };
        let work = seconds + SECONDS_PER_HOOK;
        Ok(Step { shape: task.shape, positions: plan.missing(), strip: plan.strip, work, position_bytes })
    }
}

impl Step {
    /// What its verdicts, and the moves that they prove, add to a database.
    pub(crate) fn record_bytes(&self) -> u64 {
        RECORD_BYTES_PER_SQUARE * self.shape.squares()
    }
}

impl PreparedSearch<'_> {
    pub(crate) fn positions(&self) -> u64 {
        self.steps.iter().fold(0, |sum, step| sum.saturating_add(step.positions))
    }

    /// The bytes that the search is expected to use.
    pub(crate) fn peak_memory(&self) -> Result<u64> {
        if self.search.keeps_positions {
            return self.hardest.peak_memory();
        }
        let mut strips = self.hardest.plan.strips.iter().map(|plan| &plan.strip);
        strips.try_fold(0, |peak, strip| Ok(tally_only::Needs::of(&self.hardest, strip)?.memory.max(peak)))
    }

    /// The bytes that it is expected to add to the disk, at its peak.
    pub(crate) fn disk_bytes(&self) -> u64 {
        let sizes = self.steps.iter().map(|step| step.position_bytes);
        let positions = if self.search.keeps_positions { sizes.sum() } else { sizes.fold(0.0, f64::max) };
        let schema = if self.hardest.database.exists() { 0.0 } else { cost::estimate::EMPTY_DATABASE_BYTES };
        (schema + positions) as u64 + self.steps.iter().map(Step::record_bytes).sum::<u64>()
    }

    /// The seconds that it is expected to take.
    pub(crate) fn seconds(&self) -> f64 {
        let threads = self.hardest.threads.min(machine::cores());
        cost::seconds_here(self.steps.iter().map(|step| step.work).sum(), threads, self.hardest.kernel)
    }

    /// Refuses a search that would fill the disk, or crawl for want of memory.
    pub(crate) fn check_room(&self) -> Result<()> {
        if self.hardest.is_open_ended() {
            return Ok(());
        }
        let (needed, free) = (self.disk_bytes(), self.hardest.free_disk());
        if needed > free {
            return Err(Fault::NoRoom { by: DiskUse::Run, path: self.hardest.database.to_owned(), needed, free });
        }
        self.hardest.check_memory()
    }
}
