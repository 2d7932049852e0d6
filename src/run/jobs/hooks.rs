//! The hooks of a search, one after another. Their verdicts are committed in the order of the plan.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, Instant};

use super::strips::StripPlan;
use super::{Job, Next};
use crate::cost::estimate::SECONDS_PER_HOOK;
use crate::cost::{Means, Need};
use crate::fault::Result;
use crate::run::context::{COMMIT_EVERY, Run};
use crate::run::report::Estimate;
use crate::run::{Driver, Event, JobKind, Settings, keep};
use crate::search::{Goal, Solved};
use crate::store::{self, FinishedShape, Store, Writer};
use crate::{Bite, Board, Position};

const RECORD_BYTES_PER_SQUARE: u64 = 16;
/// How long the row of the run may go without news.
const NEWS_EVERY: Duration = Duration::from_secs(10);

/// A search. It resumes whatever the database holds, and creates it if need be.
pub(crate) struct Search {
    pub(crate) goal: Goal,
    pub(crate) keeps_positions: bool,
    pub(crate) settings: Settings,
}

impl Search {
    /// It goes on from what is solved, which need not all be in the database yet.
    pub(crate) fn plan<'a>(&'a self, solved: Solved, database: &'a Path) -> Result<Driver<'a>> {
        Driver::plan(&self.settings, database, self.goal.words(), || {
            let (waiting, gained) = Default::default();
            let recorder = Recorder { wins: solved.wins(), waiting, gained, last_commit: Instant::now() };
            let mut hooks = Hooks { search: self, solved, steps: Vec::new(), recorder };
            hooks.plan_at_one_moment(Store::open_if_present(database)?.as_ref())?;
            Ok(vec![Box::new(hooks)])
        })
    }
}

struct Hooks<'a> {
    search: &'a Search,
    solved: Solved,
    /// Each shape, with the strip that will solve it.
    steps: Vec<(Position, StripPlan)>,
    recorder: Recorder,
}

struct Recorder {
    /// The known moves of the unfinished boards, with those that wait.
    wins: BTreeMap<Board, Vec<Bite>>,
    /// The shapes that wait for a commit, and the boards on which they prove a new move.
    waiting: Vec<FinishedShape>,
    gained: BTreeSet<Board>,
    last_commit: Instant,
}

impl Job for Hooks<'_> {
    fn kind(&self) -> JobKind {
        JobKind::Hooks
    }

    fn plan(&mut self, store: Option<&Store>) -> Result<()> {
        // Stored positions are carried on from, if it keeps its own.
        let store = store.filter(|_| self.search.keeps_positions);
        let steps = self.search.goal.plan(&self.solved)?.into_iter().map(|task| {
            let plan = StripPlan::fastest(task.strips()?, store, &self.search.settings)?;
            Ok((task.shape, plan))
        });
        self.steps = steps.collect::<Result<_>>()?;
        Ok(())
    }

    fn plan_under_lock(&mut self, _: &Run, writer: &mut Writer) -> Result<bool> {
        writer.store().check_for_writing()?;
        let solved = Solved::read(Some(writer.store()))?;
        if solved.size() == self.solved.size() {
            return Ok(false);
        }
        (self.recorder.wins, self.solved) = (solved.wins(), solved);
        self.plan(Some(writer.store())).map(|()| true)
    }

    fn has_work(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Even a search with nothing to do leaves a database, from which its tables are written.
    fn must_write(&self) -> bool {
        self.has_work() || self.solved.size() == 0
    }

    fn needs(&self) -> Vec<Need<'_>> {
        self.steps.iter().map(|(_, plan)| Need::of(&plan.strip)).collect()
    }

    fn estimates(&self, means: &Means) -> Result<Vec<Estimate>> {
        let estimate = |(number, (shape, plan)): (usize, &(Position, StripPlan))| {
            let mut step = if self.search.keeps_positions {
                plan.estimate(&means.budget(&Need::of(&plan.strip))?)?
            } else {
                let (budget, spills) = keep::tallies::budget(means, &plan.strip)?;
                let step = plan.estimate(&budget)?;
                Estimate { lasting_bytes: 0, passing_bytes: if spills { step.lasting_bytes } else { 0 }, ..step }
            };
            step.lasting_bytes += RECORD_BYTES_PER_SQUARE * shape.squares();
            step.work[0] += SECONDS_PER_HOOK;
            let name = format!("hook {number} of {}, {}", self.steps.len(), shape.short_name());
            Ok(Estimate { name, limit: shape.clone(), ..step })
        };
        (1..).zip(&self.steps).map(estimate).collect()
    }

    fn step(&mut self, index: usize, run: &Run, writer: &mut Writer) -> Result<Next> {
        let ((shape, StripPlan { strip, .. }), recorder) = (&self.steps[index], &mut self.recorder);
        let finished = if self.search.keeps_positions {
            // The sweep takes the writer, so nothing may wait behind it.
            recorder.commit(run, writer)?;
            let plan = StripPlan::read(strip.clone(), Some(writer.store()))?;
            let is_done = keep::database::solve(run, writer, &plan, run.means.budget(&Need::of(strip))?)?;
            is_done.then(|| writer.store().tallied_shape(shape, strip, run.id())).transpose()?
        } else {
            let tally = keep::tallies::solve(run, strip, || recorder.keep_up(run, writer))?;
            tally.map(|tally| FinishedShape::tallied(shape, strip, tally, run.id())).transpose()?
        };
        let Some(finished) = finished else { return Ok(Next::Stop) };
        let mut changes_the_plan = false;
        for (board, bite) in
            finished.verdicts.first_moves().filter(|(board, _)| !self.solved.boards.contains_key(board))
        {
            let wins = recorder.wins.entry(board).or_default();
            if let Err(at) = wins.binary_search(&bite) {
                wins.insert(at, bite);
                changes_the_plan |= self.search.goal.exhausts(board, wins.len());
                recorder.gained.insert(board);
            }
        }
        recorder.waiting.push(finished);
        if !changes_the_plan {
            return recorder.keep_up(run, writer).map(|()| Next::Step);
        }
        Ok(if recorder.commit(run, writer)? { Next::Plan } else { Next::Stop })
    }

    fn finish(&mut self, run: &Run, writer: &mut Writer) -> Result<bool> {
        self.recorder.commit(run, writer)
    }
}

impl Recorder {
    /// Commits if it is time to.
    fn keep_up(&mut self, run: &Run, writer: &mut Writer) -> Result<()> {
        let patience = if self.waiting.is_empty() { NEWS_EVERY } else { COMMIT_EVERY };
        if self.last_commit.elapsed() >= patience { self.commit(run, writer).map(drop) } else { Ok(()) }
    }

    /// Says whether it could. If not, the run is stopping.
    fn commit(&mut self, run: &Run, writer: &mut Writer) -> Result<bool> {
        // Stored positions were counted as they were committed.
        let tallied = self.waiting.iter().filter(|shape| !shape.has_positions);
        let positions = tallied.filter_map(|shape| shape.verdicts.shape.position_count()).sum();
        let record = |store: &Store| store::record_shapes(store, &self.waiting).map(|()| positions);
        if !(run.has_room(writer, 0)? && run.commit(writer, 0, record)?) {
            return Ok(false);
        }
        (self.waiting, self.last_commit) = (Vec::new(), Instant::now());
        for board in std::mem::take(&mut self.gained).into_iter().filter(|board| self.wins[board].len() > 1) {
            (run.control.tell)(Event::SeveralMoves(board, &self.wins[&board]));
        }
        Ok(true)
    }
}
