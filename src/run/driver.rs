//! Takes the jobs of any run from the forecast to the last commit.

use std::path::Path;
use std::time::{Duration, Instant};

use super::context::{Disk, Row, Run};
use super::control::{Control, Event, Listener};
use super::jobs::{Job, Next};
use super::keep::Place;
use super::report::Room;
use super::{Amount, Ending, JobKind, JobReport, Reach, Report, Settings};
use crate::cost::estimate::EMPTY_DATABASE_BYTES;
use crate::cost::{Means, Need};
use crate::engine::{Threads, locked};
use crate::fault::{DiskUse, Fault, FileFault, Result};
use crate::store::{self, Writer};
use crate::sweep::Kernel;

type Jobs<'a> = Vec<Box<dyn Job + 'a>>;

/// A run that has been planned, and has written nothing yet.
pub(crate) struct Driver<'a> {
    settings: &'a Settings,
    database: &'a Path,
    /// For the table of runs.
    limits: String,
    means: Means,
    planning: Duration,
    agenda: Agenda<'a>,
}

/// The jobs, and the report on each.
struct Agenda<'a> {
    jobs: Jobs<'a>,
    report: Report,
}

fn needs_of<'a>(jobs: &'a Jobs) -> Vec<Need<'a>> {
    jobs.iter().flat_map(|job| job.needs()).collect()
}

impl<'a> Driver<'a> {
    /// Refuses the run if the settings or the memory cannot work.
    pub(super) fn plan(
        settings: &'a Settings,
        database: &'a Path,
        limits: String,
        planned_jobs: impl FnOnce() -> Result<Jobs<'a>>,
    ) -> Result<Self> {
        let began = Instant::now();
        let jobs = planned_jobs()?;
        let means = settings.means_for(&needs_of(&jobs))?;
        let report = Report {
            jobs: jobs.iter().map(|job| JobReport { kind: job.kind(), steps: Vec::new(), done: None }).collect(),
            threads: means.allowance.threads,
            cores: means.allowance.threads.min(if settings.runs_elsewhere {
                usize::MAX
            } else {
                crate::machine::cores()
            }),
            kernel: Kernel::chosen()?,
            memory_budget: means.allowance.bytes,
            free_disk: Disk::new(database, settings).free(),
            schema_bytes: if database.exists() { 0 } else { EMPTY_DATABASE_BYTES },
            ending: Ending::Done,
            seconds: 0.0,
        };
        let mut agenda = Agenda { jobs, report };
        (0..agenda.jobs.len()).try_for_each(|at| agenda.forecast(at, &means))?;
        Ok(Self { settings, database, limits, means, planning: began.elapsed(), agenda })
    }

    pub(crate) fn forecast(&self) -> &Report {
        &self.agenda.report
    }

    /// For a run with a limit of its own.
    pub(crate) fn reach(&self) -> Result<Option<Reach>> {
        let (Agenda { jobs, report }, settings) = (&self.agenda, self.settings);
        let seconds = settings.time_limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64());
        let bytes = Disk::new(self.database, settings).spare().saturating_sub(report.schema_bytes);
        let (mut room, mut last) = (Room { seconds, bytes, cores: report.cores, kernel: report.kernel }, None);
        for (index, step) in report.jobs[0].steps.iter().enumerate().filter(|_| settings.is_open_ended()) {
            if !room.holds(step) {
                return Ok(Some(Reach::Short(jobs[0].widest_part(index, &self.means, room)?.or(last))));
            }
            room.spend(step);
            last = Some(step.limit.clone());
        }
        Ok(settings.is_open_ended().then_some(Reach::TheEnd))
    }

    /// Refuses a run that would crawl for want of memory.
    pub(crate) fn check_memory(&self) -> Result<()> {
        self.agenda.check_memory(&self.means)
    }

    /// Refuses a run whose work folder is another's.
    pub(crate) fn check_folder(&self) -> Result<()> {
        self.agenda.check_folder()
    }

    /// Refuses a run that would crawl, or fill the disk.
    pub(crate) fn check_room(&self) -> Result<()> {
        self.agenda.check_room(self.settings, self.database, &self.means)
    }

    pub(crate) fn run(mut self, tell: Listener) -> Result<Report> {
        self.check_room()?;
        let control = Control::new(self.settings, self.planning, tell);
        let must_write = self.settings.journal.is_some() || self.agenda.jobs.iter().any(|job| job.must_write());
        let is_done = !must_write
            || control.watch(|| {
                let Self { settings, database, limits, means, agenda, .. } = &mut self;
                let (mut writer, threads) = (Writer::open(database)?, Threads::new(means.allowance.threads)?);
                let (disk, row, kernel) = (Disk::new(database, settings), Default::default(), agenda.report.kernel);
                agenda.work(
                    &Run { settings, database, limits, means, control: &control, kernel, threads, disk, row },
                    &mut writer,
                )
            })?;
        let ending = control.why_stopped().filter(|_| !is_done).unwrap_or(Ending::Done);
        Ok(Report { ending, seconds: control.seconds(), ..self.agenda.report })
    }
}

impl Agenda<'_> {
    fn forecast(&mut self, at: usize, means: &Means) -> Result<()> {
        let needs = needs_of(&self.jobs);
        if !means.holds(&needs) {
            return Err(means.refusal(&needs));
        }
        self.report.jobs[at].steps = self.jobs[at].estimates(means)?;
        Ok(())
    }

    fn check_memory(&self, means: &Means) -> Result<()> {
        let crawls = self.report.jobs.iter().flat_map(|job| &job.steps).any(|step| step.crawls);
        if crawls { Err(means.refusal(&needs_of(&self.jobs))) } else { Ok(()) }
    }

    fn check_folder(&self) -> Result<()> {
        let uses_folder = self.report.jobs[0].steps.iter().any(|step| step.uses_folder);
        self.jobs[0].place().filter(|_| uses_folder).map_or(Ok(()), Place::admit)
    }

    fn check_room(&self, settings: &Settings, database: &Path, means: &Means) -> Result<()> {
        let report = &self.report;
        let least = report.jobs.iter().flat_map(|job| &job.steps).map(|step| step.least_bytes).max().unwrap_or(0);
        let before = store::bytes_on_disk(database) + report.schema_bytes + report.jobs[0].lasting_bytes();
        if let Some(allowed) = settings.max_disk.filter(|&allowed| least > 0 && allowed < before.saturating_add(least))
        {
            return Err(Fault::TooLittleDisk { allowed, least: before.saturating_add(least) });
        }
        let in_folder = report.jobs[0].steps.iter().filter(|step| step.uses_folder).map(|step| step.work_bytes).max();
        self.check_folder()?;
        let mut needed = if settings.is_open_ended() { least } else { report.disk_bytes() };
        if let Some((work, bytes)) = settings.work.as_ref().zip(in_folder).filter(|_| !settings.is_open_ended()) {
            let free = Disk::new(database, settings).free_in(work);
            if bytes > free {
                return Err(Fault::NoRoom { by: DiskUse::Work, path: work.clone(), needed: bytes, free });
            }
            needed -= bytes;
        }
        if needed > report.free_disk {
            let has_values = report.jobs.iter().any(|job| job.kind == JobKind::NimValues);
            let by = if has_values { DiskUse::Values } else { DiskUse::Run { results_only: None } };
            return Err(Fault::NoRoom { by, path: database.to_owned(), needed, free: report.free_disk });
        }
        if settings.is_open_ended() { Ok(()) } else { self.check_memory(means) }
    }

    /// Says whether all is done.
    fn work(&mut self, run: &Run, writer: &mut Writer) -> Result<bool> {
        if !writer.set_journal(run.settings.journal, &|obstacle| run.control.keeps_waiting(obstacle))? {
            return Ok(false);
        }
        // Another run may have added to the database before this one had the lock.
        for at in 0..self.jobs.len() {
            if self.jobs[at].plan_under_lock(run, writer)? {
                self.forecast(at, run.means)?;
            }
            if run.control.is_stopping() {
                return Ok(false);
            }
        }
        self.check_room(run.settings, run.database, run.means)?;
        for at in 0..self.jobs.len() {
            if self.jobs[at].has_work() && !self.record_job(at, run, writer)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Does a job under its own row in the table of runs. Says whether it is done.
    fn record_job(&mut self, at: usize, run: &Run, writer: &mut Writer) -> Result<bool> {
        let (control, planned) = (run.control, self.report.jobs[at].positions());
        let began = if at == 0 { 0.0 } else { control.seconds() };
        let Some(id) = run.change(writer, |store| run.add_row(store, planned))? else { return Ok(false) };
        *locked(&run.row) = Row { id, began, ..Row::default() };
        (control.tell)(Event::JobBegun(&self.report.jobs[at]));
        let mut steps = 0;
        let stepped = self.take_steps(at, run, writer, &mut steps);
        // What was finished before a failure is kept too.
        let finished = self.jobs[at].finish(run, writer);
        let ending = stepped.and_then(|is_done| match control.why_stopped() {
            _ if finished? && is_done => Ok(Ending::Done),
            Some(Ending::DiskLimit) if !run.settings.is_open_ended() => Err(Fault::disk_full(run.database)),
            Some(why) => Ok(why),
            None => Err(Fault::internal("the run ended with work unfinished")),
        });
        let (seconds, name) = (control.seconds() - began, ending.as_ref().map_or("failed", |ending| ending.name()));
        self.report.jobs[at].done = Some(Amount { steps, positions: locked(&run.row).positions_done, seconds });
        let patience = |obstacle| ending.is_ok() && control.keeps_waiting(obstacle);
        let ended = writer.commit(&patience, |store| store::end_run(store, id, name, seconds));
        match ended {
            // That is then the cause of any other failure.
            Err(moved @ Fault::File { why: FileFault::Moved, .. }) => Err(moved),
            ended => ending.and_then(|ending| ended.map(|_| ending == Ending::Done)),
        }
    }

    /// Says whether it took them all.
    fn take_steps(&mut self, at: usize, run: &Run, writer: &mut Writer, taken: &mut u64) -> Result<bool> {
        'plan: loop {
            let (report, job) = (&self.report.jobs[at], &mut self.jobs[at]);
            let mut work_after: f64 = self.report.jobs[at..].iter().map(JobReport::work).sum();
            let done = locked(&run.row).positions_done;
            locked(&run.row).positions_planned = done.saturating_add(report.positions());
            for (index, step) in report.steps.iter().enumerate() {
                work_after = (work_after - step.work_left(0)).max(0.0);
                run.control.pace.begin(step, work_after);
                let next = if run.control.is_stopping() { Next::Stop } else { job.step(index, run, writer)? };
                *taken += u64::from(next != Next::Stop);
                match next {
                    Next::Stop => return Ok(false),
                    Next::Step if report.steps.len() == 1 || report.kind == JobKind::Hooks => {}
                    Next::Step => (run.control.tell)(Event::Finished(&step.name)),
                    Next::Plan => {
                        job.plan_under_lock(run, writer)?;
                        self.forecast(at, run.means)?;
                        continue 'plan;
                    }
                }
            }
            return Ok(true);
        }
    }
}
