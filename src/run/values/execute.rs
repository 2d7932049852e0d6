//! One run of nim-values, from taking the lock to its last commit.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::PreparedValues;
use super::jobs::{Job, Known};
use super::sweeping::{Pace, Sweeping};
use crate::engine::{Threads, locked};
use crate::fault::{Fault, Result};
use crate::machine;
use crate::run::control::Control;
use crate::run::execute::record_ending;
use crate::run::{Ending, Event, Report};
use crate::store::values::Checkpoint;
use crate::store::{self, RunSettings, Writer};

const TICK: Duration = Duration::from_millis(100);

impl PreparedValues<'_> {
    /// The run of outcomes before it has used up so many seconds of the time limit.
    pub(crate) fn execute(mut self, seconds_used: f64, report: &(dyn Fn(Event) + Sync)) -> Result<Report> {
        let census = self.census;
        let time_limit = census.time_limit.map(|limit| limit.saturating_sub(Duration::from_secs_f64(seconds_used)));
        let control = Control::new(&census.interrupted, time_limit, report);
        let ran = |is_done: bool, positions| {
            let ending = control.why_stopped().filter(|_| !is_done).unwrap_or(Ending::Done);
            Report { ending, positions, seconds: control.tick() }
        };
        if self.jobs.is_empty() && !census.repair && Checkpoint::all(self.database).is_empty() {
            return Ok(ran(true, 0));
        }
        let patience = |obstacle| control.keeps_waiting(obstacle);
        let mut writer = Writer::open(self.database)?;
        // Another run may have added to the database before this one had the lock.
        self.plan(Some(writer.store()))?;
        let mut report = ran(true, 0);
        if !self.jobs.is_empty() {
            self.check_room(0)?;
            let Some(id) = writer.commit(&patience, |store| store::begin_run(store, &self.settings()))? else {
                return Ok(ran(false, 0));
            };
            let result = self.solve(id, &mut writer, &control).map(|(is_done, positions)| ran(is_done, positions));
            report = record_ending(&mut writer, id, &control, result.map(|ran| (ran.ending, ran)))?;
        }
        if report.ending == Ending::Done {
            let known = Known::read(Some(writer.store()))?;
            Checkpoint::all(self.database).iter().filter(|it| known.has_all_in(&it.limit)).for_each(Checkpoint::remove);
        }
        Ok(report)
    }

    fn settings(&self) -> RunSettings {
        RunSettings {
            command: self.census.command.clone(),
            region: self.census.limits(),
            cpu: machine::cpu_name(),
            kernel: self.kernel.to_string(),
            threads: self.threads,
            memory_bytes: self.memory,
            positions_planned: self.positions(),
        }
    }

    /// Says whether all is done, and how many positions it valued. The calling thread only watches.
    fn solve(&self, run_id: i64, writer: &mut Writer, control: &Control) -> Result<(bool, u64)> {
        let (threads, pace) =
            (Threads::new(self.threads)?, Mutex::new(Pace::new(self.jobs.iter().map(Job::work).sum())));
        let (working, ended) = mpsc::channel::<()>();
        let work = || {
            let _working = working;
            control.guard(|| {
                for (index, job) in self.jobs.iter().enumerate() {
                    let later_work = self.jobs[index + 1..].iter().map(Job::work).sum();
                    let sweeping =
                        Sweeping { run: self, run_id, job, threads: &threads, control, pace: &pace, later_work };
                    if !sweeping.run(writer)? {
                        return Ok(false);
                    }
                    (control.report)(Event::StripFinished(&job.strip.to_string()));
                }
                Ok(true)
            })
        };
        let is_done = std::thread::scope(|scope| -> Result<_> {
            let worker = std::thread::Builder::new().spawn_scoped(scope, work).map_err(Fault::no_threads)?;
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let progress = locked(&pace).progress(control.tick());
                (control.report)(Event::Progress(progress));
            }
            Ok(worker.join().ok().flatten())
        })?;
        control.take_failure()?;
        Ok((is_done == Some(true), locked(&pace).valued))
    }
}
