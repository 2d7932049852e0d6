//! Commits the verdicts of a search in the order of its plan, and says what they prove.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use crate::fault::Result;
use crate::game::Summaries;
use crate::run::control::{Ending, Progress};
use crate::run::execute::Run;
use crate::search::{Goal, Solved};
use crate::store::{self, FinishedShape, RunProgress, Writer};
use crate::{Bite, Board};

/// How long a verdict may wait, and how long the row of the run may go without news.
const COMMIT_EVERY: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(10));

pub(crate) type Announce<'a> = &'a dyn Fn(Board, &[Bite]);

pub(super) struct Recorder<'a> {
    run: &'a Run<'a>,
    pub(super) writer: &'a mut Writer,
    goal: &'a Goal,
    announce: Announce<'a>,
    finished: &'a Summaries,
    /// The known moves of the unfinished boards, with those that wait.
    wins: BTreeMap<Board, Vec<Bite>>,
    /// The shapes that wait for a commit, and the boards on which they prove a new move.
    waiting: Vec<FinishedShape>,
    gained: BTreeSet<Board>,
    last_commit: Instant,
    positions_planned: u64,
    seconds_left: Option<f64>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(
        run: &'a Run<'a>,
        writer: &'a mut Writer,
        goal: &'a Goal,
        solved: &'a Solved,
        announce: Announce<'a>,
    ) -> Self {
        Self {
            run,
            writer,
            goal,
            announce,
            finished: &solved.boards,
            wins: solved.wins(),
            waiting: Vec::new(),
            gained: BTreeSet::new(),
            last_commit: Instant::now(),
            positions_planned: 0,
            seconds_left: None,
        }
    }

    /// Notes the size of the whole run, which changes with its plan.
    pub(super) fn expect(&mut self, positions: u64) {
        self.positions_planned = positions;
    }

    /// Says whether the shape proves a move that changes the plan.
    pub(super) fn add(&mut self, shape: FinishedShape) -> bool {
        let mut changes_the_plan = false;
        for (board, bite) in shape.verdicts.first_moves().filter(|(board, _)| !self.finished.contains_key(board)) {
            let wins = self.wins.entry(board).or_default();
            if let Err(at) = wins.binary_search(&bite) {
                wins.insert(at, bite);
                changes_the_plan |= self.goal.exhausts(board, wins.len());
                self.gained.insert(board);
            }
        }
        self.waiting.push(shape);
        changes_the_plan
    }

    /// Commits if it is time to.
    pub(super) fn keep_up(&mut self, progress: &Progress) -> Result<()> {
        self.seconds_left = progress.seconds_left;
        let patience = if self.waiting.is_empty() { COMMIT_EVERY.1 } else { COMMIT_EVERY.0 };
        if self.last_commit.elapsed() >= patience { self.commit().map(drop) } else { Ok(()) }
    }

    /// Says whether it could. If not, the run is stopping.
    pub(super) fn commit(&mut self) -> Result<bool> {
        let (run, control) = (self.run, self.run.control);
        if run.disk.room() == 0 && !(self.writer.empty_log()? && run.disk.room() > 0) {
            control.stop(Ending::DiskLimit);
            return Ok(false);
        }
        // Stored positions were counted as they were committed.
        let tallied = self.waiting.iter().filter(|shape| !shape.has_positions);
        let positions_added = tallied.filter_map(|shape| shape.verdicts.shape.position_count()).sum();
        let progress =
            RunProgress { seconds: control.tick(), seconds_left: self.seconds_left, strip: None, positions_added };
        let committed = self.writer.commit(&|obstacle| control.keeps_waiting(obstacle), |store| {
            store::record_shapes(store, &self.waiting)?;
            store::replan_run(store, run.id, self.positions_planned)?;
            store::update_run(store, run.id, &progress)
        })?;
        if committed.is_some() {
            self.waiting.clear();
            self.last_commit = Instant::now();
            for board in std::mem::take(&mut self.gained).into_iter().filter(|board| self.wins[board].len() > 1) {
                (self.announce)(board, &self.wins[&board]);
            }
        }
        Ok(committed.is_some())
    }
}
