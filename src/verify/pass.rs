//! The one pass over every chunk.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;

use super::first_moves::{FirstMoves, HookSet};
use super::profiles::Profiles;
use super::snapshot::{Contents, Counts, StoredStrip};
use super::workers::Workers;
use super::{Check, Findings};
use crate::Board;
use crate::fault::Result;
use crate::game::Hook;
use crate::store::Store;

/// The chunks that are read in one transaction.
const BATCH: u32 = 128;
/// Any P-rectangle but the poison is a mismatch already, so a few are enough to keep.
const RECTANGLES: usize = 16;

#[derive(Default)]
struct Batch {
    end: u64,
    contents: Contents,
    /// For each width, the hooks with a bite into a P-position of three blocks.
    marked: BTreeMap<u32, HookSet>,
    findings: Findings,
}

pub(super) struct Pass<'a> {
    store: &'a Store,
    workers: &'a Workers<'a>,
    chunks: u64,
    chunks_read: u64,
}

impl<'a> Pass<'a> {
    pub(super) fn new(store: &'a Store, workers: &'a Workers, strips: &[StoredStrip]) -> Result<Self> {
        let chunks = strips.iter().map(|stored| store.count_chunks(stored.id(), &stored.finished));
        Ok(Self { store, workers, chunks: chunks.sum::<Result<_>>()?, chunks_read: 0 })
    }

    /// Checks the strip's chunks and first moves. Returns `None` if the chunks are unsound.
    pub(super) fn read(&mut self, stored: &StoredStrip, findings: &mut Findings) -> Result<Option<Contents>> {
        let profiles = stored.is_board().then(|| Profiles::new(&stored.strip));
        let mut first_moves = stored.is_board().then(|| FirstMoves::new(stored.height, stored.width));
        let (mut contents, mut is_sound) = (Contents::default(), true);
        // Two hooks that differ only in their low width are one bite apart, so at most one of them is P.
        let most_hooks = stored.strip.width() as usize * stored.strip.height().max(stored.strip.outline().len()).pow(2);
        let batches = stored.finished.iter().flat_map(|range| self.store.batches(stored.id(), range, BATCH));
        let read = |store: &Store, ranks| read_batch(store, stored, profiles.as_ref(), ranks);
        self.workers.run(batches, read, |batch| {
            self.chunks_read += batch.findings.score(Check::Chunks).checked;
            self.workers.show(format_args!("reading strip {}", stored.name), self.chunks_read, self.chunks);
            is_sound &= batch.findings.mismatches() == 0;
            findings.absorb(batch.findings);
            if is_sound && contents.hooks.len() > most_hooks {
                is_sound = false;
                findings.mismatch(Check::Chunks, || format!("strip {} lists far too many P-positions", stored.name));
            }
            if is_sound {
                contents.absorb(batch.contents);
            }
            if let Some(first_moves) = first_moves.as_mut().filter(|_| is_sound) {
                first_moves.absorb(batch.marked);
                first_moves.check_to(stored.strip.width_below(batch.end).min(stored.width), &contents.hooks, findings);
            }
        })?;
        Ok(is_sound.then_some(contents))
    }
}

impl Contents {
    fn absorb(&mut self, other: Self) {
        other.counts.into_iter().for_each(|(size, count)| *self.counts.entry(size).or_default() += count);
        self.hooks.extend(other.hooks);
        self.rectangles.extend(other.rectangles);
        self.rectangles.truncate(RECTANGLES);
    }
}

fn read_batch(store: &Store, stored: &StoredStrip, profiles: Option<&Profiles>, ranks: Range<u64>) -> Result<Batch> {
    let (mut batch, mut counts) = (Batch { end: ranks.end, ..Batch::default() }, Counts::new());
    let (mut next, mut offsets, mut rows) = (ranks.start, Vec::new(), vec![0; stored.strip.height()]);
    store.raw_chunks(stored.id(), ranks.start, |_, chunk| {
        let Range { start, end } = chunk.ranks;
        if end > ranks.end {
            return Ok(false);
        }
        batch.findings.count(Check::Chunks, 1);
        match chunk.unpack(&mut offsets) {
            Err(flaw) => batch.fault(stored, next..end, flaw),
            Ok(()) if start < next => batch.fault(stored, start..end, "overlaps the one before it"),
            Ok(()) if start > next => batch.fault(stored, next..start, "is missing"),
            Ok(()) if start == 0 && offsets.first() == Some(&0) => {
                batch.fault(stored, start..end, "lists the empty position");
            }
            Ok(()) => match profiles {
                Some(profiles) => profiles.tally(start, &offsets, &mut counts, |rank| {
                    stored.strip.unrank(rank, &mut rows);
                    batch.note_simple(stored, &rows);
                }),
                None => super::shapes::tally(&stored.strip, start, &offsets, &mut batch.contents),
            },
        }
        next = end;
        Ok(next < ranks.end)
    })?;
    if next < ranks.end {
        batch.fault(stored, next..ranks.end, "is missing");
    }
    batch.contents.counts.append(&mut counts);
    Ok(batch)
}

impl Batch {
    fn fault(&mut self, stored: &StoredStrip, ranks: Range<u64>, fault: impl Display) {
        self.findings.mismatch(Check::Chunks, || {
            let [first, last] = [ranks.start.max(1), ranks.end.max(2) - 1].map(|rank| stored.named(rank));
            format!("strip {}: the chunk for ranks {ranks:?} (positions {first} to {last}) {fault}", stored.name)
        });
    }

    /// Takes note of a P-position of at most three blocks.
    fn note_simple(&mut self, stored: &StoredStrip, rows: &[u32]) {
        let mut blocks = rows.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).filter(|run| run.0 > 0);
        match [blocks.next(), blocks.next(), blocks.next()] {
            [Some(top), Some(middle), Some(low)] if top.0 <= stored.width => {
                let marked = self.marked.entry(top.0).or_insert_with(|| HookSet::new(stored.height, top.0));
                marked.mark_above([top, middle, low]);
            }
            [Some(top), Some(low), None] => _ = self.contents.hooks.insert(Hook::new(top, low)),
            [Some((width, height)), None, None] => self.contents.rectangles.push(Board::of(height, width)),
            _ => {}
        }
    }
}
