//! The database as the engine's source and sink. What is finished but not committed is in the queue.

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use super::control::Control;
use super::plan::StripPlan;
use super::queue::{Packed, Queue};
use crate::codec::{Chunk, Flaw, within};
use crate::engine::{Found, Sink, Source, locked};
use crate::fault::{Fault, Result};
use crate::rank::{Tallier, Tally};
use crate::store::Store;

pub(super) struct Database<'a> {
    path: &'a Path,
    plan: &'a StripPlan,
    tallier: Tallier<'a>,
    queue: &'a Queue,
    control: &'a Control<'a>,
    /// The connections that no thread is reading from.
    readers: Mutex<Vec<Store>>,
}

impl<'a> Database<'a> {
    pub(super) fn new(path: &'a Path, plan: &'a StripPlan, queue: &'a Queue, control: &'a Control<'a>) -> Self {
        Self { path, plan, tallier: Tallier::new(&plan.strip), queue, control, readers: Mutex::default() }
    }

    fn committed(&self, ranks: Range<u64>, visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()> {
        if ranks.is_empty() {
            return Ok(());
        }
        let idle = locked(&self.readers).pop();
        let store = idle.map_or_else(|| Store::open(self.path), Ok)?;
        store.chunks(self.plan.strip.id(), ranks, visit)?;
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
        Ok(self.queue.post(Packed { ranks: found.ranks, chunks, tally }, self.control))
    }
}

impl Source for Database<'_> {
    fn chunks(&self, ranks: Range<u64>, visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()> {
        let mut next = ranks.start;
        for queued in self.queue.holding(&ranks) {
            self.committed(next..queued.ranks.start, visit)?;
            for chunk in
                queued.chunks.iter().filter(|chunk| chunk.ranks.start < ranks.end && chunk.ranks.end > ranks.start)
            {
                visit(chunk).map_err(|flaw| Fault::internal(format!("a chunk in memory {flaw}")))?;
            }
            next = queued.ranks.end;
        }
        self.committed(next..ranks.end, visit)
    }
}
