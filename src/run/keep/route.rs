//! Chooses where the positions of a strip go, says what that costs, and takes them there.

use super::course::{Course, reading};
use super::folder::Place;
use super::plan::{Keep, StripPlan};
use super::{database, nowhere, waves};
use crate::Position;
use crate::cost::estimate::{BYTES_PER_BOARD, WRITER_BYTES_PER_SECOND};
use crate::cost::{Budget, Cost, Means, Need};
use crate::fault::Result;
use crate::rank::{Strip, Tally};
use crate::run::Settings;
use crate::run::context::Run;
use crate::run::report::Estimate;
use crate::store::Writer;

pub(in crate::run) enum Route {
    Database(Budget),
    Folder(Course),
    Nowhere(Budget),
}

pub(in crate::run) enum Solution {
    /// The run is stopping.
    Unfinished,
    /// The database has the strip's positions, or else its results.
    Committed,
    Tally(Tally),
}

impl Route {
    /// `boards` are tabulated at the end.
    pub(in crate::run) fn of(
        plan: &StripPlan,
        (means, settings): (&Means, &Settings),
        place: &Place,
        boards: u64,
    ) -> Result<Self> {
        if plan.keep == Keep::Positions && !plan.checks {
            return means.budget(&Need { boards, ..Need::of(&plan.strip) }).map(Self::Database);
        } else if plan.keep == Keep::Tally
            && !plan.checks
            && plan.begun.is_none()
            && let Some(budget) = nowhere::budget(means, &plan.strip)?
        {
            return Ok(Self::Nowhere(budget));
        }
        let held = plan.begun.as_ref().map_or(0, |begun| begun.bytes);
        let free = if settings.runs_elsewhere {
            u64::MAX
        } else {
            crate::machine::free_disk(&place.path).saturating_add(held)
        };
        Course::best(plan, (means, settings), boards, free.min(settings.max_disk.unwrap_or(u64::MAX))).map(Self::Folder)
    }

    pub(in crate::run) fn has_waves(&self) -> bool {
        matches!(self, Self::Folder(route) if route.tide.waves.rows > 0)
    }

    pub(in crate::run) fn estimate(&self, plan: &StripPlan, means: &Means) -> Result<Estimate> {
        let (Self::Database(budget) | Self::Nowhere(budget) | Self::Folder(Course { budget, .. })) = self;
        let mut step = plan.estimate(budget)?;
        let (reads, all_bytes) = (budget.pulling.reads, Cost::of(&plan.strip).disk_bytes);
        let (mut read_bytes, mut seconds) = reading(reads, plan, all_bytes, (budget, means));
        if plan.keep != Keep::Positions {
            let boards = plan.strip.board().map_or(0, |it| u64::from(it.height()) * u64::from(it.width()));
            step.lasting_bytes = boards * BYTES_PER_BOARD;
        }
        if let Self::Folder(it) = self {
            let (done, held) = plan.begun.as_ref().map_or((0, 0), |begun| (begun.positions, begun.bytes));
            let left = 1.0 - done as f64 / plan.strip.end() as f64;
            let more = left * (it.check_work / it.tide.busy + it.tide.idle_seconds * it.threads as f64);
            let points = step.work.len() as f64;
            for (work, point) in step.work.iter_mut().zip(0..) {
                *work = *work / it.tide.busy + more * (1.0 - f64::from(point) / points);
            }
            // Positions that are kept pass through the folder in steps, of which the last is three quarters.
            let most = if plan.keep == Keep::Positions {
                step.lasting_bytes.min(it.tide.bytes / 4 * 3)
            } else {
                it.tide.bytes
            };
            (step.work_bytes, step.uses_folder) = (most.saturating_sub(held), true);
            step.tasks_busy = it.tide.busy;
            (read_bytes, seconds) = it.reading(plan, means);
        }
        let disk_seconds = seconds + step.lasting_bytes as f64 / WRITER_BYTES_PER_SECOND;
        Ok(Estimate { read_bytes: read_bytes as u64, disk_seconds, ..step })
    }

    /// A work folder records the shapes too, each of which is the first widths of the strip. `keep_up` is called a few
    /// times a second, if nothing else needs the writer.
    pub(in crate::run) fn solve(
        &self,
        (run, writer): (&Run, &mut Writer),
        (plan, place): (&StripPlan, &Place),
        shapes: &[(Position, Strip)],
        mut keep_up: impl FnMut(&mut Writer) -> Result<()>,
    ) -> Result<Solution> {
        let committed = |is_done| if is_done { Solution::Committed } else { Solution::Unfinished };
        match self {
            Self::Database(budget) => database::solve(run, writer, plan, *budget).map(committed),
            Self::Folder(route) => waves::solve(run, writer, (plan, route), place, shapes).map(committed),
            Self::Nowhere(budget) => Ok(nowhere::solve(run, &plan.strip, *budget, || keep_up(writer))?
                .map_or(Solution::Unfinished, Solution::Tally)),
        }
    }
}
