//! Keeps the P-positions in the database.
//!
//! ```text
//! engine --sink--> queue --commit--> the file
//!    ^               |                  |
//!    '----source-----'<-----------------'
//! ```
//!
//! The threads of the engine pack and tally what they find, and the thread that holds the writer commits it.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::plan::StripPlan;
use super::queue::{Packed, Queue};
use crate::codec::{Chunk, Flaw, within};
use crate::cost::Budget;
use crate::engine::{Found, Sink, Source, locked};
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Strip, StripId, Tallier, Tally};
use crate::run::context::{COMMIT_EVERY, Run};
use crate::store::{Ledger, Store, Writer};

/// A copy looks up so often, to see whether the run is stopping.
const RANKS_AT_ONCE: u64 = 1 << 28;

/// Says whether the strip is finished and committed, which it is unless the run is stopping.
pub(super) fn solve(run: &Run, writer: &mut Writer, plan: &StripPlan, budget: Budget) -> Result<bool> {
    run.control.pace.note(|pace| pace.stored = plan.stored.first_gap_from(0));
    let added =
        fill(run, writer, plan, budget, |database| run.sweep(&plan.strip, &plan.stored, budget.sizes, database))?;
    Ok(added == plan.missing())
}

/// The same for some missing ranks that have been solved elsewhere.
pub(super) fn copy(
    run: &Run,
    writer: &mut Writer,
    plan: &StripPlan,
    budget: Budget,
    (source, ranks): (&(impl Source + Sync), &Intervals),
) -> Result<bool> {
    let copy_all = |database: &Database| {
        let (mut offsets, mut goes_on) = (Vec::new(), Ok(true));
        for Range { mut start, end } in ranks.iter() {
            while start < end && goes_on.as_ref().is_ok_and(|&it| it) && !run.control.is_overdue() {
                source.chunks(start..end.min(start + RANKS_AT_ONCE), &mut |chunk| {
                    chunk.unpack(&mut offsets)?;
                    let (origin, ranks) = (chunk.ranks.start, start..chunk.ranks.end.min(end));
                    start = ranks.end;
                    if goes_on.as_ref().is_ok_and(|&it| it) {
                        let offsets = within(origin, &offsets, &ranks);
                        goes_on = database.take(Found { ranks, origin, offsets, kernel: run.kernel });
                    }
                    Ok(())
                })?;
            }
        }
        goes_on
    };
    Ok(ranks.is_empty() || fill(run, writer, plan, budget, copy_all)? == ranks.positions())
}

/// Commits what the work gives to the sink, and returns how many positions that was.
fn fill(
    run: &Run,
    writer: &mut Writer,
    plan: &StripPlan,
    budget: Budget,
    work: impl FnOnce(&Database) -> Result<bool> + Send,
) -> Result<u64> {
    let (strip, queue) = (&plan.strip, &Queue::new(budget.buffering, run.disk.room()));
    let committed = Committed::new(run.database, strip.id(), &budget);
    let (database, before) =
        (Database { run, plan, tallier: Tallier::new(strip), queue, committed }, locked(&run.row).positions_done);
    run.control.beside(|| queue.filled_by(|| work(&database)), |_| commit_all(run, writer, strip, queue))?;
    Ok(locked(&run.row).positions_done - before)
}

/// Commits until the queue is closed and empty, or a reader outlasts a run that is stopping.
pub(super) fn commit_all(run: &Run, writer: &mut Writer, strip: &Strip, queue: &Queue) -> Result<()> {
    let mut ledger = Ledger::read(writer.store(), strip)?;
    locked(&run.row).strip = strip.board().map(|board| board.height());
    writer.in_bulk(|writer| {
        while let Some(batch) = queue.collect(COMMIT_EVERY) {
            let bytes = batch.iter().map(|packed| packed.bytes()).sum();
            if batch.is_empty() {
                continue;
            } else if !run.commit(writer, bytes, |store| write(store, &batch, &mut ledger, run.id()))? {
                break;
            }
            run.control.pace.note(|pace| pace.detail = format!(" to width {}", ledger.width()));
            let mut room = run.disk.room().saturating_sub(writer.uncopied_bytes());
            if room < queue.largest_batch() && writer.empty_log()? {
                room = run.disk.room();
            }
            queue.release(&batch, room);
        }
        Ok(())
    })
}

/// Returns how many positions the batch holds.
fn write(store: &Store, batch: &[Arc<Packed>], ledger: &mut Ledger, run_id: i64) -> Result<u64> {
    store.insert_chunks(ledger.strip().id(), batch.iter().flat_map(|packed| &packed.chunks))?;
    let ranks: Intervals = batch.iter().map(|packed| packed.ranks.clone()).collect();
    let mut tally = Tally::default();
    batch.iter().for_each(|packed| tally.absorb(&packed.tally));
    ledger.add(store, &ranks, &tally, run_id)?;
    Ok(ranks.positions())
}

struct Database<'a> {
    run: &'a Run<'a>,
    plan: &'a StripPlan,
    tallier: Tallier<'a>,
    queue: &'a Queue,
    committed: Committed<'a>,
}

/// The chunks of a strip in the file.
pub(super) struct Committed<'a> {
    path: &'a Path,
    strip: StripId,
    cache_bytes: u64,
    /// The connections that no thread is reading from.
    readers: Mutex<Vec<Store>>,
}

impl<'a> Committed<'a> {
    pub(super) fn new(path: &'a Path, strip: StripId, budget: &Budget) -> Self {
        Self { path, strip, cache_bytes: budget.buffering.reader_bytes, readers: Mutex::default() }
    }
}

impl Source for Committed<'_> {
    fn chunks(&self, ranks: Range<u64>, visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()> {
        if ranks.is_empty() {
            return Ok(());
        }
        let idle = locked(&self.readers).pop();
        let store = idle.map_or_else(|| Store::open(self.path)?.with_cache(self.cache_bytes), Ok)?;
        store.chunks(self.strip, ranks, visit)?;
        locked(&self.readers).push(store);
        Ok(())
    }
}

impl Sink for Database<'_> {
    fn take(&self, found: Found) -> Result<bool> {
        let mut tally = Tally::default();
        // What a repair recomputes was tallied the first time.
        for fresh in self.plan.finished.gaps(found.ranks.clone()) {
            tally.absorb(&self.tallier.tally(found.origin, within(found.origin, found.offsets, &fresh)));
        }
        let chunks = found.packed(self.plan.strip.id());
        Ok(self.queue.post(Packed { ranks: found.ranks, chunks, tally }, self.run.control))
    }
}

impl Source for Database<'_> {
    fn chunks(&self, ranks: Range<u64>, visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()> {
        let mut next = ranks.start;
        for queued in self.queue.holding(&ranks) {
            self.committed.chunks(next..queued.ranks.start, visit)?;
            for chunk in
                queued.chunks.iter().filter(|chunk| chunk.ranks.start < ranks.end && chunk.ranks.end > ranks.start)
            {
                visit(chunk).map_err(|flaw| Fault::internal(format!("a chunk in memory {flaw}")))?;
            }
            next = queued.ranks.end;
        }
        self.committed.chunks(next..ranks.end, visit)
    }
}
