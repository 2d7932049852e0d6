//! The thread that writes.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::control::Control;

use super::queue::{Packed, Queue};
use crate::fault::Result;
use crate::machine;
use crate::rank::{Intervals, Tally, positions_in};
use crate::store::{self, Ledger, RunProgress, Store, Writer};

const COMMIT_EVERY: Duration = Duration::from_secs(1);
/// Left free for the summary tables and for everyone else, as a share of what was free at first.
const RESERVE: (u64, u64) = (50, 200_000_000);
/// The pages of the small tables that any commit rewrites.
const COMMIT_OVERHEAD: u64 = 400_000;

/// How far the database may grow.
pub(super) struct Disk<'a> {
    database: &'a Path,
    max_bytes: u64,
    reserve: u64,
}

impl<'a> Disk<'a> {
    pub(super) fn new(database: &'a Path, max_bytes: Option<u64>) -> Self {
        let reserve = (machine::free_disk(database) / RESERVE.0).min(RESERVE.1);
        Self { database, max_bytes: max_bytes.unwrap_or(u64::MAX), reserve }
    }

    pub(super) fn free(&self) -> u64 {
        machine::free_disk(self.database).saturating_sub(self.reserve)
    }

    /// How many more bytes the run may take.
    pub(super) fn spare(&self) -> u64 {
        self.max_bytes.saturating_sub(store::bytes_on_disk(self.database)).min(self.free())
    }

    /// How many bytes of chunks one commit may add. They are written twice, first to the log.
    pub(super) fn room(&self) -> u64 {
        self.spare().saturating_sub(COMMIT_OVERHEAD) / 5 * 2
    }
}

pub(super) struct Committer<'a> {
    pub(super) writer: &'a mut Writer,
    pub(super) ledger: Ledger<'a>,
    pub(super) run_id: i64,
    pub(super) disk: &'a Disk<'a>,
    pub(super) batch_bytes: u64,
}

impl Committer<'_> {
    /// Commits until the queue is closed and empty, or a reader outlasts a run that is stopping.
    /// `progress` is told the finished width and the positions that a commit adds.
    pub(super) fn run(
        &mut self,
        queue: &Queue,
        control: &Control,
        progress: impl Fn(u32, u64) -> RunProgress,
    ) -> Result<()> {
        let Self { ledger, run_id, disk, batch_bytes, .. } = self;
        self.writer.in_bulk(|writer| {
            while let Some(batch) = queue.collect(COMMIT_EVERY) {
                if batch.is_empty() {
                    continue;
                }
                let bytes = COMMIT_OVERHEAD + batch.iter().map(|packed| packed.bytes()).sum::<u64>();
                let committed = writer.commit_bulk(bytes, &|obstacle| control.keeps_waiting(obstacle), |store| {
                    let added = write(store, &batch, ledger, *run_id)?;
                    store::update_run(store, *run_id, &progress(ledger.width(), added))
                })?;
                if committed.is_none() {
                    break;
                }
                let mut room = disk.room().saturating_sub(writer.uncopied_bytes());
                if room < 2 * *batch_bytes && writer.empty_log()? {
                    room = disk.room();
                }
                queue.release(&batch, room);
            }
            Ok(())
        })
    }
}

/// Returns how many positions the batch holds.
fn write(store: &Store, batch: &[Arc<Packed>], ledger: &mut Ledger, run_id: i64) -> Result<u64> {
    for full in [true, false] {
        let chunks = batch.iter().flat_map(|packed| &packed.chunks);
        store::insert_chunks(store, &chunks.filter(|chunk| chunk.is_full() == full).collect::<Vec<_>>())?;
    }
    let ranks: Intervals = batch.iter().map(|packed| packed.ranks.clone()).collect();
    let mut tally = Tally::default();
    batch.iter().for_each(|packed| tally.absorb(&packed.tally));
    ledger.add(store, &ranks, &tally, run_id)?;
    Ok(ranks.iter().map(|range| positions_in(&range)).sum())
}
