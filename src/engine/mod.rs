//! Solves one strip on many threads. It knows nothing of files.
//!
//! ```text
//!  tiling      schedule        threads, each with a worker
//!  cuts  --->  holds a   --->  marks ------------.
//!  tiles       tile until      rolling shadows --+--> sweep --+--> rolling shadows
//!              all below       Source (pulled) --'            '--> Sink
//!              it is done         ^                                 |
//!                                 '---------------------------------'
//! ```
//!
//! What the sink has taken, the source must give back. A database is one such pair, and [`Memory`] is another.

mod diagonal;
mod memory;
mod schedule;
mod shadow;
mod shadowing;
mod share;
#[cfg(test)]
mod tests;
mod threads;
mod tiling;
mod worker;

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use memory::Memory;
#[cfg(test)]
pub(crate) use schedule::Schedule;
#[cfg(test)]
pub(crate) use shadow::Arena;
pub(crate) use shadow::PAGE_BYTES;
pub(crate) use shadowing::Shadowing;
pub(crate) use threads::Threads;
pub(crate) use tiling::TileSizes;
#[cfg(test)]
pub(crate) use tiling::{Cut, Tiling};

use crate::codec::{self, Chunk, Flaw};
use crate::fault::Result;
use crate::rank::{Intervals, Strip};
use crate::sweep::{Kernel, Tables, set_bit};

/// Gives back the P-positions of one strip.
pub(crate) trait Source {
    /// Visits the chunks that cover these finished ranks, in order. The first and last may reach past them.
    fn chunks(&self, ranks: Range<u64>, visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()>;
}

/// Takes the P-positions of one strip.
pub(crate) trait Sink: Sync {
    /// It is called on the thread that found them. `false` means that the run is stopping, and they were dropped.
    fn take(&self, found: Found) -> Result<bool>;
}

/// All the P-positions of some ranks. Each is at `origin + offset`.
#[derive(Clone)]
pub(crate) struct Found<'a> {
    pub(crate) ranks: Range<u64>,
    pub(crate) origin: u64,
    pub(crate) offsets: &'a [u32],
    pub(crate) kernel: Kernel,
}

impl Found<'_> {
    pub(crate) fn packed(&self, strip: crate::rank::StripId) -> Vec<Chunk<'static>> {
        self.kernel.accelerate(
            #[inline(always)]
            || codec::pack(strip.key(), self.ranks.clone(), self.origin, self.offsets),
        )
    }
}

/// The positions that are marked before the sweep, so that none of them comes out as P.
pub(crate) trait Marks: Sync {
    /// No rank from here on is marked.
    fn end(&self) -> u64;

    /// Sets the bits of those among these ranks, of which the first is bit 0.
    fn mark(&self, ranks: Range<u64>, bits: &mut [u64]);
}

/// The marks for outcomes. The empty position counts as N: the other player has just eaten the poison.
pub(crate) struct EmptyPosition;

impl Marks for EmptyPosition {
    fn end(&self) -> u64 {
        1
    }

    fn mark(&self, _: Range<u64>, bits: &mut [u64]) {
        set_bit(bits, 0);
    }
}

/// How the work is cut up. They change the speed and the memory, never a result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    pub(crate) tiles: TileSizes,
    /// How many tiles a thread sweeps at once.
    pub(crate) lanes: usize,
    /// For all rolling shadows together.
    pub(crate) shadow_bytes: u64,
    /// The most tiles that may be cut and unfinished.
    pub(crate) lookahead: usize,
}

/// How far the engine has got. Any thread may read it.
#[derive(Default)]
pub(crate) struct Gauge {
    /// The positions that the sink has taken.
    pub(crate) added: AtomicU64,
    /// Every rank below this is swept, or read back from the source.
    pub(crate) done_below: AtomicU64,
}

/// One strip to solve.
pub(crate) struct Engine<'a> {
    pub(crate) strip: &'a Strip,
    /// The ranks that need no sweep. The source has those to which a bite leads from any other.
    pub(crate) stored: &'a Intervals,
    pub(crate) marks: &'a dyn Marks,
    pub(crate) source: &'a (dyn Source + Sync),
    pub(crate) sink: &'a dyn Sink,
    pub(crate) kernel: Kernel,
    pub(crate) sizes: Sizes,
    pub(crate) gauge: &'a Gauge,
    /// Asked before each tile.
    pub(crate) is_stopping: &'a (dyn Fn() -> bool + Sync),
}

impl Engine<'_> {
    /// Returns whether the strip is finished, which it is unless the run is stopping.
    pub(crate) fn run(&self, threads: &Threads) -> Result<bool> {
        let mut sizes = self.sizes;
        if self.marks.end() > 1 {
            // A thin tile has no buffer to mark.
            sizes.tiles.thin_positions = 0;
        }
        let mut arena = shadow::Arena::new(schedule::arena_bytes(self.strip, sizes))?;
        let (tables, pool) = (Tables::new(self.strip), arena.pool());
        threads.run(self, &tables, schedule::Schedule::new(self.strip, self.stored, sizes, &pool))
    }
}

/// A panic on another thread is reported as an error, so a poisoned lock needs no second one.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
