//! One search, from the checks before anything is written to its last commit.

use super::recorder::{Announce, Recorder};
use super::{PreparedSearch, Step, tally_only};
use crate::engine::Threads;
use crate::fault::Result;
use crate::run::commit::Disk;
use crate::run::control::{Control, Ending, Event, Progress};
use crate::run::execute::Run;
use crate::run::plan::StripPlan;
use crate::run::strip;
use crate::search::Solved;
use crate::store::{self, FinishedShape, RunSettings, Writer};

/// What a search did.
pub(crate) struct SearchReport {
    pub(crate) ending: Ending,
    pub(crate) hooks: u64,
    pub(crate) positions: u64,
    pub(crate) seconds: f64,
}

/// An amount of a search.
#[derive(Clone, Copy, Default)]
struct Amount {
    hooks: u64,
    positions: u64,
    work: f64,
}

impl Amount {
    fn and(self, step: &Step) -> Self {
        let positions = self.positions.saturating_add(step.positions);
        Self { hooks: self.hooks + 1, positions, work: self.work + step.work }
    }

    /// Where a search of this size stands, with so many positions of a step done after the steps before it.
    fn progress(self, before: Self, step: &Step, added: u64, seconds: f64) -> Progress {
        let work = before.work + step.work * added as f64 / step.positions.max(1) as f64;
        Progress {
            fraction: (work / self.work).clamp(0.0, 1.0),
            positions_per_second: (before.positions + added) as f64 / seconds.max(1e-3),
            seconds_left: (seconds > 0.25 && work > 0.0).then(|| (self.work - work).max(0.0) * seconds / work),
            strip: format!("hook {} of {}, {}", before.hooks + 1, self.hooks, step.shape.short_name()),
            ..Progress::default()
        }
    }
}

impl PreparedSearch<'_> {
    /// `announce` is told of each board that gains a move and then has several, once that is committed.
    pub(crate) fn execute(self, report: &(dyn Fn(Event) + Sync), announce: Announce) -> Result<SearchReport> {
        self.check_room()?;
        let (settings, database) = (&self.search.settings, self.hardest.database);
        let control = Control::new(&settings.interrupted, settings.time_limit, report);
        let ran = |is_done: bool, done: Amount| {
            let ending = control.why_stopped().filter(|_| !is_done).unwrap_or(Ending::Done);
            SearchReport { ending, hooks: done.hooks, positions: done.positions, seconds: control.tick() }
        };
        if self.steps.is_empty() && settings.journal.is_none() && self.solved_size > 0 {
            return Ok(ran(true, Amount::default()));
        }
        let patience = |obstacle| control.keeps_waiting(obstacle);
        let mut writer = Writer::open(database)?;
        let has_journal = writer.set_journal(settings.journal, &patience)?;
        // Another run may have added to the database before this one had the lock.
        let solved = Solved::read(Some(writer.store()))?;
        let prepared = if solved.size() == self.solved_size { self } else { self.search.prepare(&solved, database)? };
        if prepared.steps.is_empty() || !has_journal {
            return Ok(ran(has_journal, Amount::default()));
        }
        let threads = Threads::new(prepared.hardest.threads)?;
        let Some(id) = writer.commit(&patience, |store| store::begin_run(store, &prepared.settings()))? else {
            return Ok(ran(false, Amount::default()));
        };
        let disk = Disk::new(database, settings.max_disk);
        let run = Run { id, database, kernel: prepared.hardest.kernel, threads, disk: &disk, control: &control };
        let mut recorder = Recorder::new(&run, &mut writer, &prepared.search.goal, &solved, announce);
        let (mut done, is_open_ended) = (Amount::default(), prepared.hardest.is_open_ended());
        let solved = prepared.solve(&run, &mut recorder, &mut done);
        // What was finished before a failure is kept too.
        let committed = recorder.commit();
        let result = solved.and_then(|is_done| Ok(ran(committed? && is_done, done)));
        run.end(&mut writer, is_open_ended, result.map(|ran| (ran.ending, ran)))
    }

    fn settings(&self) -> RunSettings {
        RunSettings { region: self.search.goal.words(), positions_planned: self.positions(), ..self.hardest.settings() }
    }

    /// Says whether all is done.
    fn solve(mut self, run: &Run, recorder: &mut Recorder, done: &mut Amount) -> Result<bool> {
        let began = run.control.tick();
        'plan: loop {
            let all = self.steps.iter().fold(*done, Amount::and);
            recorder.expect(all.positions);
            for step in &self.steps {
                let before = *done;
                let progress = |added| all.progress(before, step, added, run.control.tick() - began);
                let Some(finished) = self.solve_step(step, run, recorder, &progress)? else { return Ok(false) };
                *done = before.and(step);
                let now = progress(step.positions);
                (run.control.report)(Event::Progress(now.clone()));
                let changes_the_plan = recorder.add(finished);
                recorder.keep_up(&now)?;
                if changes_the_plan {
                    if !recorder.commit()? {
                        return Ok(false);
                    }
                    self = self.search.prepare(&Solved::read(Some(recorder.writer.store()))?, self.hardest.database)?;
                    continue 'plan;
                }
            }
            return Ok(true);
        }
    }

    /// `None` if the run is stopping.
    fn solve_step(
        &self,
        step: &Step,
        run: &Run,
        recorder: &mut Recorder,
        progress: &(dyn Fn(u64) -> Progress + Sync),
    ) -> Result<Option<FinishedShape>> {
        if run.control.is_stopping() {
            return Ok(None);
        }
        if !self.search.keeps_positions {
            let watch = |added| {
                let now = progress(added);
                (run.control.report)(Event::Progress(now.clone()));
                recorder.keep_up(&now)
            };
            return tally_only::solve(run, &self.hardest, step, watch);
        }
        // The sweep takes the writer, so nothing may wait behind it.
        recorder.commit()?;
        let plan = StripPlan::read(step.strip.clone(), Some(recorder.writer.store()))?;
        let added = strip::solve(run, recorder.writer, &plan, self.hardest.budget(&step.strip)?, progress)?;
        let tallied = || recorder.writer.store().tallied_shape(&step.shape, &step.strip, run.id);
        (added == plan.missing()).then(tallied).transpose()
    }
}
