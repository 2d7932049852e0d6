//! Finished work on its way to the database. Workers read from it what is not committed yet, and what it has kept since.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::codec::Chunk;
use crate::cost::Buffering;
use crate::cost::estimate::BYTES_PER_BOARD;
use crate::engine::locked;
use crate::rank::Tally;
use crate::run::Ending;
use crate::run::control::Control;

/// A chunk's key, checksum and index entry.
const BYTES_PER_ROW: u64 = 80;

/// The results for one range of ranks.
pub(super) struct Packed {
    pub(super) ranks: Range<u64>,
    pub(super) chunks: Vec<Chunk<'static>>,
    pub(super) tally: Tally,
}

impl Packed {
    /// About what it takes, in memory and on disk.
    pub(super) fn bytes(&self) -> u64 {
        let chunks: u64 = self.chunks.iter().map(|chunk| chunk.data.len() as u64 + BYTES_PER_ROW).sum();
        chunks + self.tally.counts.len() as u64 * BYTES_PER_BOARD
    }
}

#[derive(Default)]
struct Contents {
    /// All that is not committed, or is kept, by its end.
    ranges: BTreeMap<u64, Arc<Packed>>,
    /// Of what is not committed.
    bytes: u64,
    /// What is committed and kept for pulling, the oldest first.
    kept: VecDeque<Arc<Packed>>,
    kept_bytes: u64,
    /// What the writer has not taken yet.
    untaken: VecDeque<Arc<Packed>>,
    untaken_bytes: u64,
    /// The most bytes that the disk has room for.
    room: u64,
    /// A worker is waiting for space.
    urgent: bool,
    closed: bool,
}

pub(super) struct Queue {
    contents: Mutex<Contents>,
    buffering: Buffering,
    to_commit: Condvar,
    committed: Condvar,
}

impl Queue {
    pub(super) fn new(buffering: Buffering, room: u64) -> Self {
        let contents = Mutex::new(Contents { room, ..Contents::default() });
        Self { contents, buffering, to_commit: Condvar::new(), committed: Condvar::new() }
    }

    /// Waits for space if the writer is behind. Returns `false` if the run is stopping instead.
    pub(super) fn post(&self, packed: Packed, control: &Control) -> bool {
        let bytes = packed.bytes();
        let mut contents = locked(&self.contents);
        while contents.bytes + bytes > contents.room || contents.bytes > self.buffering.backlog_bytes {
            if contents.bytes == 0 {
                control.stop(Ending::DiskLimit);
            }
            if control.is_stopping() {
                return false;
            }
            contents.urgent = true;
            self.to_commit.notify_one();
            let woken = self.committed.wait_timeout(contents, Duration::from_millis(100));
            contents = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        let packed = Arc::new(packed);
        contents.ranges.insert(packed.ranks.end, Arc::clone(&packed));
        contents.untaken.push_back(packed);
        contents.bytes += bytes;
        contents.untaken_bytes += bytes;
        if contents.untaken_bytes >= self.buffering.batch_bytes {
            self.to_commit.notify_one();
        }
        true
    }

    /// The ranges that meet these ranks, in order. Finished ranks outside them are committed.
    pub(super) fn holding(&self, ranks: &Range<u64>) -> Vec<Arc<Packed>> {
        let contents = locked(&self.contents);
        let later = contents.ranges.range(ranks.start + 1..).map(|(_, packed)| packed);
        later.take_while(|packed| packed.ranks.start < ranks.end).cloned().collect()
    }

    /// Waits for a full batch, or for the time. Returns `None` once it is closed and empty.
    pub(super) fn collect(&self, within: Duration) -> Option<Vec<Arc<Packed>>> {
        let can_wait = |contents: &mut Contents| {
            !contents.closed
                && contents.untaken_bytes < self.buffering.batch_bytes
                && (!contents.urgent || contents.untaken.is_empty())
        };
        let woken = self.to_commit.wait_timeout_while(locked(&self.contents), within, can_wait);
        let mut contents = woken.unwrap_or_else(PoisonError::into_inner).0;
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < self.largest_batch()
            && let Some(packed) = contents.untaken.pop_front()
        {
            bytes += packed.bytes();
            batch.push(packed);
        }
        (contents.untaken_bytes, contents.urgent) = (contents.untaken_bytes - bytes, false);
        (!contents.closed || !batch.is_empty()).then_some(batch)
    }

    /// Notes that a batch is committed, and the room that is left on the disk.
    pub(super) fn release(&self, batch: &[Arc<Packed>], room: u64) {
        let bytes: u64 = batch.iter().map(|packed| packed.bytes()).sum();
        let (mut forgotten, mut contents) = (Vec::new(), locked(&self.contents));
        contents.kept.extend(batch.iter().cloned());
        contents.kept_bytes += bytes;
        while contents.kept_bytes > self.buffering.kept_bytes
            && let Some(oldest) = contents.kept.pop_front()
        {
            contents.kept_bytes -= oldest.bytes();
            contents.ranges.remove(&oldest.ranks.end);
            // Freed after the lock is let go.
            forgotten.push(oldest);
        }
        contents.bytes -= bytes;
        contents.room = room;
        self.committed.notify_all();
    }

    pub(super) fn largest_batch(&self) -> u64 {
        2 * self.buffering.batch_bytes
    }

    /// Does the work that posts to it, and closes it however that ends.
    pub(super) fn filled_by<T>(&self, work: impl FnOnce() -> T) -> T {
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        locked(&self.contents).closed = true;
        self.to_commit.notify_one();
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
