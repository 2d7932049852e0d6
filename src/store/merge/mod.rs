//! Folds other databases into one, all in one transaction.

mod boards;
mod chunks;
mod own;
mod runs;
mod shapes;
mod source;
#[cfg(test)]
mod tests;
mod values;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::chunks::Filed;
use super::{Journal, Obstacle, Store, Writer};
use crate::Error;
use crate::fault::{DiskUse, Fault, Result};
use crate::machine;
use crate::rank::{ChunksOf, Intervals};
use source::Source;

/// More than the rows of one board take in the plain tables, with their indexes.
const BYTES_PER_BOARD: u64 = 200;
/// The schema, and the journal of the pages that change.
const OVERHEAD_BYTES: u64 = 1_000_000;

/// How much of each source to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Take {
    Everything,
    /// The boards, their moves, the verdicts of the shapes, and the runs.
    Summaries,
    /// The same, with the boards packed and not listed.
    Packed,
    /// The strip of this height, the boards in it and the runs.
    Strip(u32),
}

pub(crate) struct Merge<'a> {
    pub(crate) target: &'a Path,
    pub(crate) sources: &'a [PathBuf],
    pub(crate) take: Take,
    /// Whether the P-positions that both sides hold are compared. The boards always are.
    pub(crate) compare_overlap: bool,
    pub(crate) journal: Option<Journal>,
}

pub(crate) enum Event<'a> {
    /// The source in hand, and the share of the whole merge that is done.
    Progress(&'a Path, f64),
    Waiting(Obstacle),
    /// That a source is the target itself, or what became of a table or view that its owner had added.
    Remark(String),
}

/// What a merge did.
#[derive(Debug, Default)]
pub(crate) struct Merged {
    pub(crate) sources: u64,
    pub(crate) boards_added: u64,
    pub(crate) boards_compared: u64,
    pub(crate) shapes_added: u64,
    pub(crate) shapes_compared: u64,
    pub(crate) positions_added: u64,
    pub(crate) positions_compared: u64,
    /// Those of boards and shapes, and those of kept positions.
    pub(crate) nim_values_added: u64,
    pub(crate) nim_values_compared: u64,
    pub(crate) position_values_added: u64,
    pub(crate) position_values_compared: u64,
}

/// One source on its way into the target. The files beside this one each fold one kind of result.
struct Fold<'a> {
    target: &'a Store,
    source: &'a Source,
    /// The target's `run_id` for each of the source's.
    run_ids: BTreeMap<i64, i64>,
    compare_overlap: bool,
    merged: &'a mut Merged,
    /// Told of each so many chunks that are read, and now and then of none. Its error ends the merge.
    advance: &'a mut dyn FnMut(u64) -> Result<()>,
}

impl Fold<'_> {
    fn run_id(&self, in_source: i64, of: impl FnOnce() -> String) -> Result<i64> {
        self.run_ids.get(&in_source).copied().ok_or_else(|| self.source.store.edited(&format!("{} has no run", of())))
    }
}

impl Merge<'_> {
    /// Returns `None`, with nothing changed, once `watch` returns `false`.
    pub(crate) fn run(&self, watch: &dyn Fn(Event) -> bool) -> Result<Option<Merged>> {
        let (own, sources): (Vec<&Path>, Vec<&Path>) =
            self.sources.iter().map(PathBuf::as_path).partition(|source| is_same_file(source, self.target));
        sources.iter().try_for_each(|path| source::open(path).map(drop))?;
        own.iter().for_each(|it| _ = watch(Event::Remark(format!("skipping {}, which is the target", it.display()))));
        let is_new = self.target.symlink_metadata().is_err();
        let mut writer = Writer::open(self.target)?;
        let merged = self.run_locked(&mut writer, &sources, watch);
        if is_new && !matches!(merged, Ok(Some(_))) && writer.store().is_unused().unwrap_or(false) {
            writer.remove();
        }
        merged
    }

    fn run_locked(
        &self,
        writer: &mut Writer,
        sources: &[&Path],
        watch: &dyn Fn(Event) -> bool,
    ) -> Result<Option<Merged>> {
        let stopped = Cell::new(false);
        let watch = |event: Event| {
            stopped.set(stopped.get() || !watch(event));
            !stopped.get()
        };
        let patience = |obstacle| watch(Event::Waiting(obstacle));
        let (before, is_unused) = (writer.store().journal()?, writer.store().is_unused()?);
        let after = self.journal.unwrap_or(if is_unused { Journal::Wal } else { before });
        // A write-ahead log would hold a second copy of all that is added. It is worth that only to
        // the readers of a file that already has one.
        let during = if before == Journal::Wal && !is_unused { after } else { Journal::Rollback };
        writer.store().check_for_writing().map_err(|fault| fault.in_file(self.target))?;
        let Some([bytes, in_all]) = self.load(writer.store(), sources, &watch)? else { return Ok(None) };
        self.check_disk(bytes, during)?;
        if !writer.set_journal(Some(during), &patience)? {
            return Ok(None);
        }
        let merged = writer.commit(&patience, |target| {
            let (mut merged, mut chunks_read) = (Merged::default(), 0);
            for &path in sources {
                let mut advance = |chunks: u64| {
                    chunks_read += chunks;
                    let share = chunks_read as f64 / in_all.max(chunks_read).max(1) as f64;
                    // Only an error rolls the transaction back.
                    if watch(Event::Progress(path, share)) { Ok(()) } else { Err(Fault::Interrupted) }
                };
                let own = self.fold(target, path, &mut merged, &mut advance);
                own.map_err(|it| self.refusal(path, it))?.into_iter().for_each(|it| _ = watch(Event::Remark(it)));
            }
            boards::note_positions(target)?;
            shapes::note_positions(target)?;
            // The last moment at which a stop leaves nothing merged.
            if !watch(Event::Progress(self.target, 1.0)) {
                return Err(Fault::Interrupted);
            }
            Ok(merged)
        });
        if !matches!(merged, Ok(Some(_))) {
            // The first failure is the one to report.
            let _ = writer.set_journal(Some(before), &|_| false);
            return if stopped.get() { Ok(None) } else { merged };
        }
        writer.set_journal(Some(after), &patience)?;
        merged
    }

    /// The boards go first, so that the ledger confirms each of them against the chunks that follow.
    /// Returns what became of the tables and views that are not chomp's.
    fn fold(
        &self,
        target: &Store,
        path: &Path,
        merged: &mut Merged,
        advance: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<Vec<String>> {
        advance(0)?;
        let (source, compare_overlap) = (&Source::read(path, self.take)?, self.compare_overlap);
        let run_ids = runs::fold(target, &source.runs)?;
        let mut fold = Fold { target, source, run_ids, compare_overlap, merged, advance };
        let is_whole = !matches!(self.take, Take::Strip(_));
        if self.take != Take::Packed {
            fold.boards()?;
        }
        if is_whole {
            fold.packed_boards(self.take == Take::Packed)?;
        }
        source.strips.iter().try_for_each(|(layout, finished)| fold.strip(layout, finished))?;
        (fold.advance)(0)?;
        fold.shapes()?;
        fold.checks()?;
        fold.nim_values()?;
        fold.merged.sources += 1;
        if is_whole { fold.own_tables() } else { Ok(Vec::new()) }
    }

    /// The bytes to add and the chunks to read, or `None` once `watch` returns `false`.
    fn load(&self, target: &Store, sources: &[&Path], watch: &dyn Fn(Event) -> bool) -> Result<Option<[u64; 2]>> {
        let (mut bytes, mut chunks, mut held) = (0, 0, BTreeMap::new());
        for &path in sources {
            if !watch(Event::Progress(path, 0.0)) {
                return Ok(None);
            }
            let source = Source::read(path, self.take).map_err(|error| self.refusal(path, error))?;
            bytes += BYTES_PER_BOARD * source.boards.len() as u64;
            let mut add = |of: ChunksOf, offered: &Intervals, in_target: Intervals| -> Result<()> {
                let held = held.entry(Filed::new(of).key()).or_insert(in_target);
                let lacking = offered.without(held);
                let blame = |fault: Fault| self.refusal(path, fault.in_file(path));
                let count = |ranks| source.store.count_chunks(of, ranks).map_err(blame);
                chunks += count(if self.compare_overlap { offered } else { &lacking })?;
                bytes += source.bytes_of(of, count(&lacking)?).map_err(blame)?;
                lacking.iter().for_each(|range| held.insert(range));
                Ok(())
            };
            for (layout, finished) in &source.strips {
                add(layout.id().into(), finished, target.finished(layout.id())?)?;
            }
            for offered in &source.kept {
                let Some(held) = values::held(target, offered)? else { continue };
                for value in 0..offered.values {
                    add(ChunksOf::Class(offered, value), &offered.finished(value), held.finished(value))?;
                }
            }
        }
        Ok(Some([bytes, chunks]))
    }

    /// Blames the source, unless the damage is the target's. All that is read from a source names it in its faults.
    fn refusal(&self, source: &Path, fault: Fault) -> Fault {
        let fault = fault.in_file(self.target);
        match &fault {
            Fault::Unsound { path: Some(path), .. } | Fault::BadChunk { path, .. } | Fault::BadValues { path, .. }
                if path == self.target =>
            {
                fault
            }
            _ if fault.is(Error::Damaged) => Fault::BadSource { path: source.to_owned(), fault: Box::new(fault) },
            _ => fault,
        }
    }

    fn check_disk(&self, bytes_to_add: u64, journal: Journal) -> Result<()> {
        let copies = if journal == Journal::Wal { 2 } else { 1 };
        let needed = copies * bytes_to_add + OVERHEAD_BYTES;
        let free = machine::free_disk(self.target);
        if needed <= free {
            return Ok(());
        }
        Err(Fault::NoRoom {
            by: DiskUse::Merge { is_logged: journal == Journal::Wal },
            path: self.target.to_owned(),
            needed,
            free,
        })
    }
}

/// It opens both, so it must come before any connection: closing a file drops the locks that SQLite holds on it.
fn is_same_file(one: &Path, other: &Path) -> bool {
    // Opening a named pipe would wait for its writer.
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}
