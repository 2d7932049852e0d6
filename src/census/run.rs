//! One run, from the checks before anything is written to its last commit.

use std::fmt::Display;
use std::path::Path;
use std::sync::OnceLock;

use bytesize::ByteSize;

use super::budget::Budget;
use super::committer::Disk;
use super::control::{Control, Ending, Event, Progress};
use super::{Census, Plan, estimate, machine, repair, strip_run};
use crate::store::{self, RunSettings, Store, Writer};
use crate::sweep::Kernel;
use crate::{Board, Error, Result};

const MAX_THREADS: usize = 1024;

/// A run that has been planned, and has written nothing yet.
pub(crate) struct Prepared<'a> {
    census: &'a Census,
    database: &'a Path,
    pub(crate) plan: Plan,
    pub(crate) threads: usize,
    pub(crate) memory: u64,
    pub(crate) kernel: Kernel,
}

/// What a run did.
pub(crate) struct Outturn {
    pub(crate) ending: Ending,
    pub(crate) positions: u64,
    pub(crate) seconds: f64,
}

/// What every strip of a run uses.
pub(super) struct Run<'a> {
    pub(super) id: i64,
    pub(super) database: &'a Path,
    pub(super) kernel: Kernel,
    pub(super) threads: rayon::ThreadPool,
    pub(super) disk: &'a Disk<'a>,
    pub(super) control: &'a Control<'a>,
}

pub(super) fn no_threads(error: impl Display) -> Error {
    Error::Input(format!("cannot start the threads ({error}); ask for fewer with --threads"))
}

impl Census {
    /// Plans the run, and refuses it if the settings or the memory cannot work.
    pub(crate) fn prepare<'a>(&'a self, database: &'a Path) -> Result<Prepared<'a>> {
        if self.threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
            return Err(Error::Input(format!("--threads must be from 1 to {MAX_THREADS}")));
        }
        let kernel = self.kernel.map_or_else(Kernel::chosen, Ok)?;
        let store =
            if self.region.is_some() { Store::open_if_present(database)? } else { Some(Store::open(database)?) };
        let plan = match &store {
            Some(store) => store.at_one_moment(|| Plan::new(self, Some(store)))?,
            None => Plan::new(self, None)?,
        };
        let memory = self.memory.unwrap_or_else(|| machine::usable_memory() / 2);
        let threads = self.threads.unwrap_or_else(|| machine::cores().min(MAX_THREADS));
        let mut prepared = Prepared { census: self, database, plan, threads, memory, kernel };
        while self.threads.is_none() && prepared.threads > 1 && prepared.peak_memory().is_err() {
            prepared.threads -= 1;
        }
        prepared.peak_memory()?;
        Ok(prepared)
    }
}

impl Prepared<'_> {
    fn boards(&self) -> u64 {
        self.census.region.as_ref().map_or(0, |region| region.boards().count() as u64)
    }

    fn budget(&self, strip: Board) -> Result<Budget> {
        let budget = Budget::new(strip, self.threads, self.memory, self.boards())?;
        Ok(Budget { tiles: self.census.tile_sizes.unwrap_or(budget.tiles), ..budget })
    }

    /// The bytes that the run is expected to use.
    pub(crate) fn peak_memory(&self) -> Result<u64> {
        let mut strips: Vec<Board> = self.plan.strips.iter().map(|strip| strip.board).collect();
        // The hungriest first, so that a refusal names a budget that does for all.
        strips.sort_by_key(|&strip| std::cmp::Reverse(Budget::least(strip, self.threads, 0)));
        strips.into_iter().try_fold(0, |peak, strip| Ok(self.budget(strip)?.expected_bytes.max(peak)))
    }

    pub(crate) fn free_disk(&self) -> u64 {
        Disk::new(self.database, None).free()
    }

    /// The seconds that the run is expected to take.
    pub(crate) fn seconds(&self) -> f64 {
        let pulling = self.plan.strips.iter().filter_map(|plan| {
            let shadow_bits = self.budget(plan.board).ok()?.tiles.shadow_bits;
            Some(estimate::pulling(plan.board, shadow_bits) * plan.missing() as f64 / plan.strip.end() as f64)
        });
        let work = self.plan.left(estimate::work) + pulling.sum::<f64>();
        estimate::seconds_here(work, self.threads.min(machine::cores()), self.kernel)
    }

    /// A run with a limit of its own goes as far as it can; any other must fit.
    fn is_open_ended(&self) -> bool {
        self.census.time_limit.is_some() || self.census.max_disk.is_some()
    }

    pub(crate) fn check_disk(&self) -> Result<()> {
        let (needed, free) = (self.plan.left(estimate::disk_bytes) as u64, self.free_disk());
        if needed <= free || self.is_open_ended() {
            return Ok(());
        }
        Err(Error::Input(format!(
            "this needs about {} of disk, and {} is free for {}; choose a smaller limit or another disk with --db, \
             or add --max-disk or --time-limit to go as far as it can",
            ByteSize(needed).display().si(),
            ByteSize(free).display().si(),
            self.database.display()
        )))
    }

    pub(crate) fn execute(mut self, report: &(dyn Fn(Event) + Sync)) -> Result<Outturn> {
        self.check_disk()?;
        let census = self.census;
        let control = Control::new(&census.interrupted, census.time_limit, report);
        let outturn = |is_done: bool, positions| {
            let ending = control.why_stopped().filter(|_| !is_done).unwrap_or(Ending::Done);
            Outturn { ending, positions, seconds: control.tick() }
        };
        if self.plan.is_empty() && !census.repair && census.journal.is_none() {
            return Ok(outturn(true, 0));
        }
        let patience = |obstacle| control.keeps_waiting(obstacle);
        let mut writer = Writer::open(self.database)?;
        // Another run may have added to the database before this one had the lock.
        self.plan = Plan::new(census, Some(writer.store()))?;
        if writer.set_journal(census.journal, &patience)? && census.repair {
            repair::plan_repairs(&mut writer, &mut self.plan, &control)?;
        }
        if self.plan.is_empty() || control.is_stopping() {
            return Ok(outturn(!control.is_stopping(), 0));
        }
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(no_threads)?;
        let Some(id) = writer.commit(&patience, |store| store::begin_run(store, &self.settings()))? else {
            return Ok(outturn(false, 0));
        };
        let disk = Disk::new(self.database, census.max_disk);
        let run = Run { id, database: self.database, kernel: self.kernel, threads, disk: &disk, control: &control };
        let result = self.solve(&run, &mut writer).and_then(|(is_done, positions)| {
            let outturn = outturn(is_done, positions);
            if outturn.ending == Ending::DiskLimit && !self.is_open_ended() {
                return Err(Error::Database(format!(
                    "the disk that holds {} is full; free some space and run the same command again: earlier work is kept",
                    self.database.display()
                )));
            }
            Ok(outturn)
        });
        let ending = result.as_ref().map_or("failed", |outturn| outturn.ending.name());
        let patience = |obstacle| result.is_ok() && patience(obstacle);
        let ended = writer.commit(&patience, |store| store::end_run(store, id, ending, control.tick()));
        result.and_then(|outturn| ended.map(|_| outturn))
    }

    fn settings(&self) -> RunSettings {
        RunSettings {
            command: self.census.command.clone(),
            region: self.census.region.as_ref().map(ToString::to_string).unwrap_or_default(),
            cpu: machine::cpu_name(),
            kernel: self.kernel.to_string(),
            threads: self.threads,
            memory_bytes: self.memory,
            positions_planned: self.plan.positions(),
        }
    }

    /// Says whether all is done, and how many positions it added.
    fn solve(&self, run: &Run, writer: &mut Writer) -> Result<(bool, u64)> {
        let (control, all_work) = (run.control, self.plan.left(estimate::work));
        let (mut positions, mut work_done) = (0, 0.0);
        // The first sight of new work, as (seconds, positions, work): rates leave out the resuming.
        let start = OnceLock::new();
        for plan in &self.plan.strips {
            let strip_work = plan.left(estimate::work, 0);
            let progress = |added: u64| {
                let now =
                    (control.tick(), positions + added, work_done + strip_work - plan.left(estimate::work, added));
                let start = if now.1 == 0 { now } else { *start.get_or_init(|| now) };
                let (seconds, work) = (now.0 - start.0, now.2 - start.2);
                Progress {
                    strip: plan.board,
                    width: 0,
                    fraction: (now.2 / all_work).clamp(0.0, 1.0),
                    positions_per_second: now.1.saturating_sub(start.1) as f64 / seconds.max(1e-3),
                    seconds_left: (seconds > 0.25 && work > 0.0).then(|| (all_work - now.2).max(0.0) * seconds / work),
                    resuming: None,
                }
            };
            let added = strip_run::solve(run, writer, plan, self.budget(plan.board)?, &progress)?;
            (positions, work_done) = (positions + added, work_done + strip_work);
            if added < plan.missing() {
                break;
            }
            (control.report)(Event::StripFinished(plan.board));
        }
        let mut is_done = positions == self.plan.positions();
        if let Some(side) = self.plan.square {
            let derive = |store: &Store| store::derive_square(store, side, run.id);
            is_done &= writer.commit(&|obstacle| control.keeps_waiting(obstacle), derive)? == Some(true);
        }
        if !is_done && control.why_stopped().is_none() {
            return Err(Error::Internal("the run ended with boards unfinished".into()));
        }
        Ok((is_done, positions))
    }
}
