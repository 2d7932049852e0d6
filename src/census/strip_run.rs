//! Solves one strip: rayon runs the tiles, one thread commits, and the calling thread watches.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::budget::Budget;
use super::committer::Committer;
use super::control::{Event, Progress};
use super::crew::Crew;
use super::outbox::Outbox;
use super::plan::StripPlan;
use super::run::Run;
use super::schedule::Schedule;
use super::shadow::Arena;
use super::worker::Shared;
use crate::fault::{Fault, Result};
use crate::rank::Tallier;
use crate::store::{Ledger, RunProgress, Writer};
use crate::sweep::Tables;

const TICK: Duration = Duration::from_millis(100);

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
    let schedule = Schedule::new(strip, &plan.stored, budget, &pool);
    let crew = Crew::new(&shared, schedule, run.threads.current_num_threads(), budget.lanes);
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
            control.guard(|| crew.run(&run.threads));
            outbox.close();
        };
        let spawn = std::thread::Builder::new;
        let started = spawn().spawn_scoped(threads, commit).and_then(|_| spawn().spawn_scoped(threads, sweep));
        started.inspect_err(|_| outbox.close()).map_err(Fault::no_threads)?;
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
