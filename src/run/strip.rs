//! Solves one strip: the engine runs the tiles, one thread commits, and the calling thread watches.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::commit::Committer;
use super::control::{Event, Progress};
use super::database::Database;
use super::execute::Run;
use super::plan::StripPlan;
use super::queue::Queue;
use crate::cost::Budget;
use crate::engine::{EmptyPosition, Engine, Gauge};
use crate::fault::{Fault, Result};
use crate::store::{Ledger, RunProgress, Writer};

pub(super) const TICK: Duration = Duration::from_millis(100);

/// Returns how many positions it committed. `progress` is told how many are classified so far.
pub(super) fn solve(
    run: &Run,
    writer: &mut Writer,
    plan: &StripPlan,
    budget: Budget,
    progress: &(dyn Fn(u64) -> Progress + Sync),
) -> Result<u64> {
    let (strip, control) = (&plan.strip, run.control);
    let (queue, gauge) = (Queue::new(budget.buffering, run.disk.room()), Gauge::default());
    let database = Database::new(run.database, plan, &queue, control);
    let engine = Engine {
        strip,
        stored: &plan.stored,
        marks: &EmptyPosition,
        source: &database,
        sink: &database,
        kernel: run.kernel,
        sizes: budget.sizes,
        gauge: &gauge,
        is_stopping: &|| control.is_stopping(),
    };
    let ledger = Ledger::read(writer.store(), strip)?;
    let (width, committed) = (AtomicU32::new(ledger.width()), AtomicU64::new(0));
    let mut committer =
        Committer { writer, ledger, run_id: run.id, disk: run.disk, batch_bytes: budget.buffering.batch_bytes };
    let on_commit = |finished_width, positions_added| {
        width.store(finished_width, Relaxed);
        committed.fetch_add(positions_added, Relaxed);
        let seconds_left = progress(gauge.added.load(Relaxed)).seconds_left;
        RunProgress {
            seconds: control.tick(),
            seconds_left,
            strip: strip.board().map(|board| board.height()),
            positions_added,
        }
    };
    let (writing, written) = mpsc::channel::<()>();
    std::thread::scope(|threads| -> Result<()> {
        let commit = || {
            control.guard(|| committer.run(&queue, control, on_commit));
            drop(writing);
        };
        let sweep = || {
            control.guard(|| engine.run(&run.threads));
            queue.close();
        };
        let spawn = std::thread::Builder::new;
        let started = spawn().spawn_scoped(threads, commit).and_then(|_| spawn().spawn_scoped(threads, sweep));
        started.inspect_err(|_| queue.close()).map_err(Fault::no_threads)?;
        while written.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let added = gauge.added.load(Relaxed);
            let stored = plan.stored.first_gap_from(0);
            let resuming =
                (added == 0 && stored > 0).then(|| (gauge.done_below.load(Relaxed) as f64 / stored as f64).min(1.0));
            (control.report)(Event::Progress(Progress { width: width.load(Relaxed), resuming, ..progress(added) }));
        }
        Ok(())
    })?;
    control.take_failure()?;
    Ok(committed.into_inner())
}
