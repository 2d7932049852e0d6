//! Keeps the P-positions of a strip in memory, packed as the database packs them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::{EmptyPosition, Engine, Found, Gauge, Sink, Sizes, Source, Threads, locked};
use crate::codec::{Chunk, Flaw};
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Strip, StripId};
use crate::sweep::Kernel;

pub(crate) struct Memory {
    strip: StripId,
    /// By their ends.
    chunks: Mutex<BTreeMap<u64, Arc<Chunk<'static>>>>,
}

impl Memory {
    pub(crate) fn new(strip: StripId) -> Self {
        Self { strip, chunks: Mutex::default() }
    }

    /// The outcomes of a whole strip, or `None` if it was stopped.
    pub(crate) fn solve(
        strip: &Strip,
        kernel: Kernel,
        sizes: Sizes,
        threads: &Threads,
        is_stopping: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<Self>> {
        let (memory, stored, gauge) = (Self::new(strip.id()), &Intervals::default(), &Gauge::default());
        let engine = Engine {
            strip,
            stored,
            marks: &EmptyPosition,
            source: &memory,
            sink: &memory,
            kernel,
            sizes,
            gauge,
            is_stopping,
        };
        Ok(engine.run(threads)?.then_some(memory))
    }

    /// In the order of their ranks.
    pub(crate) fn all(&self) -> Vec<Arc<Chunk<'static>>> {
        locked(&self.chunks).values().cloned().collect()
    }

    pub(crate) fn bytes(&self) -> u64 {
        locked(&self.chunks).values().map(|chunk| chunk.data.len() as u64).sum()
    }
}

impl Sink for Memory {
    fn take(&self, found: Found) -> Result<bool> {
        let chunks = found.packed(self.strip).into_iter().map(|chunk| (chunk.ranks.end, Arc::new(chunk)));
        locked(&self.chunks).extend(chunks);
        Ok(true)
    }
}

impl Source for Memory {
    fn chunks(&self, mut ranks: Range<u64>, visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()> {
        while !ranks.is_empty() {
            let next = locked(&self.chunks).range(ranks.start + 1..).next().map(|(_, chunk)| Arc::clone(chunk));
            let chunk = next.filter(|chunk| chunk.ranks.start <= ranks.start);
            let chunk = chunk.ok_or_else(|| Fault::internal("a chunk in memory is missing"))?;
            visit(&chunk).map_err(|flaw| Fault::internal(format!("a chunk in memory {flaw}")))?;
            ranks.start = chunk.ranks.end;
        }
        Ok(())
    }
}
