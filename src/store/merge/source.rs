//! A database to take from, as it stood at one moment.

use std::collections::BTreeMap;
use std::path::Path;

use super::Take;
use super::runs::{self, Run};
use crate::Board;
use crate::codec::MAX_BYTES;
use crate::fault::{Fault, Result};
use crate::game::Summaries;
use crate::rank::{ChunksOf, Intervals, Kept, Layout};
use crate::store::checked::Check;
use crate::store::chunks::Filed;
use crate::store::values::NimRow;
use crate::store::{FinishedShape, Store, bytes_on_disk};

/// Where each board's result came from: its run, and up to two strips.
type Provenance = BTreeMap<(u32, u32), (i64, [Option<u32>; 2])>;

/// A run only adds chunks, so those of the finished ranks and classes can be read later, a batch at a time.
pub(super) struct Source {
    pub(super) store: Store,
    pub(super) runs: Vec<Run>,
    pub(super) boards: Summaries,
    pub(super) provenance: Provenance,
    /// The layout and finished ranks of each strip to take.
    pub(super) strips: Vec<(Layout, Intervals)>,
    pub(super) shapes: Vec<FinishedShape>,
    pub(super) checks: Vec<Check>,
    pub(super) nim_rows: Vec<NimRow>,
    pub(super) kept: Vec<Kept>,
}

pub(super) fn open(path: &Path) -> Result<Store> {
    let absent = || Fault::database(format!("there is no census in {} to merge; check the path", path.display()));
    Store::open_if_present(path)?.ok_or_else(absent)
}

impl Source {
    pub(super) fn read(path: &Path, take: Take) -> Result<Self> {
        let store = open(path)?;
        let read = || {
            store.check_tables()?;
            let (mut boards, mut strips, mut shapes) = (store.summaries()?, Vec::new(), store.shapes()?);
            let (mut layouts, mut nim_rows, mut kept) = (store.layouts()?, store.nim_rows()?, Vec::new());
            let mut checks = store.check_rows()?;
            match take {
                Take::Everything => kept = store.kept_strips()?,
                Take::Summaries => layouts.clear(),
                Take::Packed => {
                    // As the boards are not listed, the largest stand for them all.
                    let corners: Vec<String> = store.checked()?.boards.iter().map(Board::to_string).collect();
                    checks.retain(|(name, ..)| !name.contains('x') || corners.contains(name));
                    layouts.clear();
                }
                Take::Strip(wanted) => {
                    (shapes, checks, nim_rows) = Default::default();
                    layouts.retain(|(layout, _)| layout.id() == wanted.into());
                    let width = layouts.first().map_or(0, |&(_, width)| width);
                    boards.retain(|board, _| width > 0 && board.fits_in(Board::of(wanted, width)));
                }
            }
            for (layout, _) in layouts {
                strips.push((layout.clone(), store.finished(layout.id())?));
            }
            Ok((runs::read(&store)?, boards, provenance(&store)?, strips, shapes, checks, nim_rows, kept))
        };
        let (runs, boards, provenance, strips, shapes, checks, nim_rows, kept) =
            store.at_one_moment(read).map_err(|fault| fault.in_file(path))?;
        Ok(Self { store, runs, boards, provenance, strips, shapes, checks, nim_rows, kept })
    }

    /// About how much of the file this many of its chunks take.
    pub(super) fn bytes_of(&self, of: ChunksOf, chunks: u64) -> Result<u64> {
        let last_id = &format!("SELECT coalesce(max(chunk_id), 1) FROM main.{}", Filed::new(of).table);
        let all: i64 = self.store.db.query_row(last_id, [], |row| row.get(0))?;
        let mean = bytes_on_disk(self.store.path()) / all.max(1) as u64;
        Ok(chunks * mean.min(MAX_BYTES as u64 * 11 / 10))
    }
}

fn provenance(store: &Store) -> Result<Provenance> {
    let mut query = store.db.prepare("SELECT height, width, run_id, strip, second_strip FROM main.boards")?;
    let rows =
        query.query_map([], |row| Ok(((row.get(0)?, row.get(1)?), (row.get(2)?, [row.get(3)?, row.get(4)?]))))?;
    Ok(rows.collect::<Result<_, _>>()?)
}
