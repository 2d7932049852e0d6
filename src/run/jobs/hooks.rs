//! The hooks of a search, one after another. Their verdicts are committed in the order of the plan.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Job, Next};
use crate::cost::estimate::SECONDS_PER_HOOK;
use crate::cost::{Means, Need};
use crate::fault::{Fault, Result};
use crate::run::context::{COMMIT_EVERY, Run};
use crate::run::keep::{Keep, Place, Route, Solution, StripPlan};
use crate::run::report::Estimate;
use crate::run::{Event, JobKind, Settings};
use crate::search::{Goal, Solved, unchecked};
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

pub(in crate::run) struct Hooks<'a> {
    search: &'a Search,
    solved: Solved,
    place: Place,
    /// The work folder holds what no step takes up.
    has_leftovers: bool,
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
    /// The positions of theirs that the row of the run lacks.
    uncounted: u64,
    last_commit: Instant,
}

impl<'a> Hooks<'a> {
    pub(in crate::run) fn new(search: &'a Search, solved: Solved, database: &Path) -> Self {
        let (waiting, gained, uncounted) = Default::default();
        let recorder = Recorder { wins: solved.wins(), waiting, gained, uncounted, last_commit: Instant::now() };
        // In the usual folder, any search may take the place of another's unfinished hook.
        let purpose =
            search.settings.work.as_ref().map_or("a search".into(), |_| format!("a search {:?}", search.goal));
        let place = Place::new(&search.settings, database, ".hook", purpose);
        Self { search, solved, place, has_leftovers: false, steps: Vec::new(), recorder }
    }

    fn route(&self, plan: &StripPlan, means: &Means) -> Result<Route> {
        Route::of(plan, (means, &self.search.settings), &self.place, 0)
    }
}

impl Job for Hooks<'_> {
    fn kind(&self) -> JobKind {
        JobKind::Hooks
    }

    fn plan(&mut self, store: Option<&Store>) -> Result<()> {
        let (Search { goal, keeps_positions, settings }, begun) = (self.search, self.place.begun()?);
        let mut tasks = if settings.checks { unchecked(goal, &self.solved) } else { Vec::new() };
        let rechecks = tasks.len();
        tasks.extend(goal.plan(&self.solved)?);
        let steps = tasks.into_iter().enumerate().map(|(at, task)| {
            let keeps = *keeps_positions || at < rechecks && self.solved.has_positions_of(&task.shape);
            // Stored positions are carried on from, if it keeps its own.
            let plan = StripPlan::fastest(task.strips()?, store.filter(|_| keeps), settings, begun.as_ref())?;
            Ok((
                task.shape,
                plan.wanting(if keeps { Keep::Positions } else { Keep::Tally }, settings.checks, begun.as_ref()),
            ))
        });
        self.steps = steps.collect::<Result<_>>()?;
        self.has_leftovers = begun.is_some() && self.steps.first().is_none_or(|(_, plan)| plan.begun.is_none());
        Ok(())
    }

    fn plan_under_lock(&mut self, _: &Run, writer: &mut Writer) -> Result<bool> {
        writer.store().check_for_writing()?;
        let solved = Solved::read(Some(writer.store()))?;
        let has_changed = solved.size() != self.solved.size();
        if has_changed {
            (self.recorder.wins, self.solved) = (solved.wins(), solved);
            self.plan(Some(writer.store()))?;
        }
        if self.has_leftovers { self.place.clear() } else { Ok(()) }.map(|()| has_changed)
    }

    fn has_work(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Even a search with nothing to do leaves a database, from which its tables are written.
    fn must_write(&self) -> bool {
        self.has_work() || self.solved.size() == 0 || self.has_leftovers
    }

    fn needs(&self) -> Vec<Need<'_>> {
        self.steps.iter().map(|(_, plan)| Need::of(&plan.strip)).collect()
    }

    fn estimates(&self, means: &Means) -> Result<Vec<Estimate>> {
        let estimate = |(number, (shape, plan)): (usize, &(Position, StripPlan))| {
            let mut step = self.route(plan, means)?.estimate(plan, means)?;
            step.lasting_bytes += RECORD_BYTES_PER_SQUARE * shape.squares();
            step.work[0] += SECONDS_PER_HOOK;
            let name = format!("hook {number} of {}, {}", self.steps.len(), shape.short_name());
            Ok(Estimate { name, limit: shape.clone(), ..step })
        };
        (1..).zip(&self.steps).map(estimate).collect()
    }

    fn place(&self) -> Option<&Place> {
        Some(&self.place)
    }

    fn step(&mut self, index: usize, run: &Run, writer: &mut Writer) -> Result<Next> {
        let (shape, mut plan) = self.steps[index].clone();
        if plan.keep == Keep::Positions {
            // An earlier hook may have stored some of its strip.
            plan =
                StripPlan::read(plan.strip, Some(writer.store()))?.wanting(plan.keep, plan.checks, plan.begun.as_ref());
        }
        let (route, strip) = (self.route(&plan, run.means)?, &plan.strip);
        let recorder = &mut self.recorder;
        // Any other route takes the writer, so nothing may wait behind it.
        if !matches!(route, Route::Nowhere(_)) && !recorder.waiting.is_empty() && !recorder.commit(run, writer)? {
            return Ok(Next::Stop);
        }
        let shapes = [(shape.clone(), strip.clone())];
        let finished =
            match route.solve((run, writer), (&plan, &self.place), &shapes, |writer| recorder.keep_up(run, writer))? {
                Solution::Unfinished => return Ok(Next::Stop),
                Solution::Committed if plan.keep == Keep::Positions => {
                    writer.store().tallied_shape(&shape, strip, run.id())?
                }
                Solution::Committed => {
                    writer.store().finished_shape(&shape)?.ok_or_else(|| Fault::internal("a hook is lost"))?
                }
                Solution::Tally(tally) => {
                    recorder.uncounted += strip.end() - 1;
                    FinishedShape::tallied(&shape, strip, tally, run.id())?
                }
            };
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
        // A work folder has committed its own.
        if !matches!(route, Route::Folder(_)) {
            recorder.waiting.push(finished);
        }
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
        let patience = if self.waiting.is_empty() && self.gained.is_empty() { NEWS_EVERY } else { COMMIT_EVERY };
        if self.last_commit.elapsed() >= patience { self.commit(run, writer).map(drop) } else { Ok(()) }
    }

    /// Says whether it could. If not, the run is stopping.
    fn commit(&mut self, run: &Run, writer: &mut Writer) -> Result<bool> {
        let record = |store: &Store| store::record_shapes(store, &self.waiting).map(|()| self.uncounted);
        if !(run.has_room(writer, 0)? && run.commit(writer, 0, record)?) {
            return Ok(false);
        }
        (self.waiting, self.uncounted, self.last_commit) = (Vec::new(), 0, Instant::now());
        for board in std::mem::take(&mut self.gained).into_iter().filter(|board| self.wins[board].len() > 1) {
            (run.control.tell)(Event::SeveralMoves(board, &self.wins[&board]));
        }
        Ok(true)
    }
}
