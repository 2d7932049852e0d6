//! Solves one strip: rayon runs the tiles, one thread commits, and the calling thread watches.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::budget::Budget;
use super::committer::Committer;
use super::control::{Event, Progress, locked};
use super::outbox::Outbox;
use super::plan::StripPlan;
use super::run::Run;
use super::schedule::{Job, Schedule};
use super::shadow::Arena;
use super::worker::{Shared, Worker};
use crate::Result;
use crate::rank::Tallier;
use crate::store::{Ledger, RunProgress, Writer};
use crate::sweep::Tables;

const TICK: Duration = Duration::from_millis(100);

/// The workers, and the tiles that are theirs to do.
struct Crew<'a> {
    shared: &'a Shared<'a>,
    /// With the number of tiles that rayon has been given.
    schedule: Mutex<(Schedule<'a>, usize)>,
    workers: Vec<Mutex<Worker<'a>>>,
    added: AtomicU64,
    done_below: AtomicU64,
}

impl<'a> Crew<'a> {
    /// Gives rayon a ready tile for each idle thread, and no more, so that low ranks go first.
    fn dispatch<'scope>(&'scope self, scope: &rayon::Scope<'scope>, (schedule, running): &mut (Schedule<'a>, usize)) {
        while *running < self.workers.len()
            && !self.shared.control.is_stopping()
            && let Some(job) = schedule.next()
        {
            *running += 1;
            scope.spawn(move |scope| drop(self.shared.control.guard(|| self.work(scope, job))));
        }
    }

    fn work<'scope>(&'scope self, scope: &rayon::Scope<'scope>, job: Job<'a>) -> Result<()> {
        let worker = &self.workers[rayon::current_thread_index().unwrap_or(0)];
        let Some(added) = locked(worker).run(&job)? else { return Ok(()) };
        let ranks = job.tile.ranks.clone();
        drop(job);
        self.added.fetch_add(added, Relaxed);
        let mut state = locked(&self.schedule);
        state.0.finish(ranks);
        state.1 -= 1;
        self.done_below.store(state.0.done_below(), Relaxed);
        self.dispatch(scope, &mut state);
        Ok(())
    }
}

/// Returns how many positions it committed. `progress` is told how many are classified so far.
pub(super) fn solve(
    run: &Run,
    writer: &mut Writer,
    plan: &StripPlan,
    budget: Budget,
    progress: &(dyn Fn(u64) -> Progress + Sync),
) -> Result<u64> {
    let (strip, control) = (&plan.strip, run.control);
    let mut arena = Arena::new(budget.arena_bytes(plan.board))?;
    let (tables, tallier, pool) = (Tables::new(strip), Tallier::new(strip), arena.pool());
    let outbox = Outbox::new(budget.batch_bytes, run.disk.room());
    let shared = Shared {
        plan,
        tables: &tables,
        tallier: &tallier,
        kernel: run.kernel,
        database: run.database,
        outbox: &outbox,
        control,
    };
    let crew = Crew {
        shared: &shared,
        schedule: Mutex::new((Schedule::new(strip, &plan.stored, budget, &pool), 0)),
        workers: (0..run.threads.current_num_threads()).map(|_| Mutex::new(Worker::new(&shared))).collect(),
        added: AtomicU64::new(0),
        done_below: AtomicU64::new(0),
    };
    let ledger = Ledger::read(writer.store(), strip)?;
    let (width, committed) = (AtomicU32::new(ledger.width()), AtomicU64::new(0));
    let mut committer = Committer { writer, ledger, run_id: run.id, disk: run.disk, batch_bytes: budget.batch_bytes };
    let on_commit = |finished_width, positions_added| {
        width.store(finished_width, Relaxed);
        committed.fetch_add(positions_added, Relaxed);
        let seconds_left = progress(crew.added.load(Relaxed)).seconds_left;
        RunProgress { seconds: control.tick(), seconds_left, strip: plan.board.height(), positions_added }
    };
    let (writing, written) = mpsc::channel::<()>();
    std::thread::scope(|threads| -> Result<()> {
        let commit = || {
            control.guard(|| committer.run(&outbox, control, on_commit));
            drop(writing);
        };
        let sweep = || {
            control.guard(|| Ok(run.threads.scope(|scope| crew.dispatch(scope, &mut locked(&crew.schedule)))));
            outbox.close();
        };
        let spawn = std::thread::Builder::new;
        let started = spawn().spawn_scoped(threads, commit).and_then(|_| spawn().spawn_scoped(threads, sweep));
        started.inspect_err(|_| outbox.close()).map_err(super::run::no_threads)?;
        while written.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let added = crew.added.load(Relaxed);
            let stored = plan.stored.first_gap_from(0);
            let resuming =
                (added == 0 && stored > 0).then(|| (crew.done_below.load(Relaxed) as f64 / stored as f64).min(1.0));
            (control.report)(Event::Progress(Progress { width: width.load(Relaxed), resuming, ..progress(added) }));
        }
        Ok(())
    })?;
    control.take_failure()?;
    Ok(committed.into_inner())
}
