//! One run, from the checks before anything is written to its last commit.

use std::path::Path;
use std::sync::OnceLock;

use super::commit::Disk;
use super::control::{Control, Ending, Event, Progress};
use super::{Plan, Prepared, repair, strip};
use crate::engine::Threads;
use crate::fault::{Fault, Result};
use crate::machine;
use crate::store::{self, RunSettings, Store, Writer};
use crate::sweep::Kernel;

/// What a run did.
pub(crate) struct Report {
    pub(crate) ending: Ending,
    pub(crate) positions: u64,
    pub(crate) seconds: f64,
}

/// What every strip of a run uses.
pub(super) struct Run<'a> {
    pub(super) id: i64,
    pub(super) database: &'a Path,
    pub(super) kernel: Kernel,
    pub(super) threads: Threads,
    pub(super) disk: &'a Disk<'a>,
    pub(super) control: &'a Control<'a>,
}

impl Run<'_> {
    /// Records how the run ended. A full disk is an error, unless the run was to go as far as it could.
    pub(super) fn end<T>(&self, writer: &mut Writer, is_open_ended: bool, result: Result<(Ending, T)>) -> Result<T> {
        let result = match result {
            Ok((Ending::DiskLimit, _)) if !is_open_ended => Err(disk_is_full(self.database)),
            other => other,
        };
        record_ending(writer, self.id, self.control, result)
    }
}

/// Records how any kind of run ended, and passes its result on.
pub(super) fn record_ending<T>(
    writer: &mut Writer,
    id: i64,
    control: &Control,
    result: Result<(Ending, T)>,
) -> Result<T> {
    let ending = result.as_ref().map_or("failed", |(ending, _)| ending.name());
    let patience = |obstacle| result.is_ok() && control.keeps_waiting(obstacle);
    let ended = writer.commit(&patience, |store| store::end_run(store, id, ending, control.tick()));
    result.and_then(|(_, ran)| ended.map(|_| ran))
}

pub(super) fn disk_is_full(database: &Path) -> Fault {
    Fault::database(format!(
        "the disk that holds {} is full; free some space and run the same command again: earlier work is kept",
        database.display()
    ))
}

impl Prepared<'_> {
    pub(crate) fn execute(mut self, report: &(dyn Fn(Event) + Sync)) -> Result<Report> {
        self.check_room()?;
        let census = self.census;
        let control = Control::new(&census.interrupted, census.time_limit, report);
        let ran = |is_done: bool, positions| {
            let ending = control.why_stopped().filter(|_| !is_done).unwrap_or(Ending::Done);
            Report { ending, positions, seconds: control.tick() }
        };
        if self.plan.is_empty() && !census.repair && census.journal.is_none() {
            return Ok(ran(true, 0));
        }
        let patience = |obstacle| control.keeps_waiting(obstacle);
        let mut writer = Writer::open(self.database)?;
        if census.repair {
            for what in writer.store().restore_schema()? {
                report(Event::Repair(&format!("{what}, so it is made again")));
            }
        }
        // Another run may have added to the database before this one had the lock.
        self.plan = if census.repair { Plan::default() } else { Plan::new(census, Some(writer.store()))? };
        if writer.set_journal(census.journal, &patience)? && census.repair {
            self.plan = repair::plan_with_repairs(&mut writer, census, &self.settings(), &control)?;
            self.check_room()?;
        } else if census.repair {
            return Ok(ran(false, 0));
        }
        if self.plan.is_empty() || control.is_stopping() {
            return Ok(ran(!control.is_stopping(), 0));
        }
        let threads = Threads::new(self.threads)?;
        let Some(id) = writer.commit(&patience, |store| store::begin_run(store, &self.settings()))? else {
            return Ok(ran(false, 0));
        };
        let disk = Disk::new(self.database, census.max_disk);
        let run = Run { id, database: self.database, kernel: self.kernel, threads, disk: &disk, control: &control };
        let result = self.solve(&run, &mut writer).map(|(is_done, positions)| ran(is_done, positions));
        run.end(&mut writer, self.is_open_ended(), result.map(|ran| (ran.ending, ran)))
    }

    pub(super) fn settings(&self) -> RunSettings {
        RunSettings {
            command: self.census.command.clone(),
            region: self.census.limits(),
            cpu: machine::cpu_name(),
            kernel: self.kernel.to_string(),
            threads: self.threads,
            memory_bytes: self.memory,
            positions_planned: self.plan.positions(),
        }
    }

    /// Says whether all is done, and how many positions it added.
    fn solve(&self, run: &Run, writer: &mut Writer) -> Result<(bool, u64)> {
        let control = run.control;
        let strips = self.plan.strips.iter().map(|plan| Ok((plan, self.budget(&plan.strip)?)));
        let strips = strips.collect::<Result<Vec<_>>>()?;
        let all_work: f64 = strips.iter().map(|(plan, budget)| plan.work_left(&budget.pulling, 0)).sum();
        let (mut positions, mut work_done) = (0, 0.0);
        // The first sight of new work, as (seconds, positions, work): rates leave out the resuming.
        let start = OnceLock::new();
        for (plan, budget) in strips {
            let work_left = |added| plan.work_left(&budget.pulling, added);
            let (name, strip_work) = (plan.strip.to_string(), work_left(0));
            let progress = |added: u64| {
                let now = (control.tick(), positions + added, work_done + strip_work - work_left(added));
                let start = if now.1 == 0 { now } else { *start.get_or_init(|| now) };
                let (seconds, work) = (now.0 - start.0, now.2 - start.2);
                Progress {
                    strip: name.clone(),
                    width: 0,
                    fraction: (now.2 / all_work).clamp(0.0, 1.0),
                    positions_per_second: now.1.saturating_sub(start.1) as f64 / seconds.max(1e-3),
                    seconds_left: (seconds > 0.25 && work > 0.0).then(|| (all_work - now.2).max(0.0) * seconds / work),
                    resuming: None,
                }
            };
            let added = strip::solve(run, writer, plan, budget, &progress)?;
            (positions, work_done) = (positions + added, work_done + strip_work);
            if added < plan.missing() {
                break;
            }
            (control.report)(Event::StripFinished(&name));
        }
        let mut is_done = positions == self.plan.positions();
        if let Some(side) = self.plan.square {
            let derive = |store: &Store| store::derive_square(store, side, run.id);
            is_done &= writer.commit(&|obstacle| control.keeps_waiting(obstacle), derive)? == Some(true);
        }
        for (shape, strip) in &self.plan.shapes {
            if writer.store().strip_width(strip.id())? >= strip.width() {
                let record = |store: &Store| store::record_shape(store, &store.tallied_shape(shape, strip, run.id)?);
                is_done &= writer.commit(&|obstacle| control.keeps_waiting(obstacle), record)?.is_some();
            }
        }
        if !is_done && control.why_stopped().is_none() {
            return Err(Fault::internal("the run ended with boards unfinished"));
        }
        Ok((is_done, positions))
    }
}
