//! Merges the packed data of one strip. The two sides may have cut it into different chunks.

use std::ops::Range;

use super::Merged;
use crate::codec::{Chunk, pack, within};
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Layout, Strip, Tallier, Tally, positions_in};
use crate::store::{Ledger, Store, insert_chunk};

/// The chunks that are read in one transaction on the source, and held in memory.
const BATCH: u32 = 1024;

pub(super) struct StripMerge<'a> {
    pub(super) target: &'a Store,
    pub(super) source: &'a Store,
    pub(super) layout: &'a Layout,
    /// The source's finished ranks.
    pub(super) finished: &'a Intervals,
}

impl StripMerge<'_> {
    /// A board that neither side had finished alone is credited to `run_id`.
    pub(super) fn run(
        &self,
        compare_overlap: bool,
        run_id: i64,
        merged: &mut Merged,
        advance: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<()> {
        let held = self.target.finished(self.layout.id())?;
        let lacking = self.finished.without(&held);
        let strip = self.source.strip_around(self.layout.clone(), &held.iter().chain(lacking.iter()).collect())?;
        let (tallier, mut tally) = (Tallier::new(&strip), Tally::default());
        for range in if compare_overlap { self.finished.iter() } else { lacking.iter() } {
            for batch in self.source.batches(self.layout.id(), range, BATCH) {
                let mut taken = Vec::new();
                let chunks = self.each_chunk(
                    batch.map_err(|fault| fault.in_file(self.source.path()))?,
                    |chunk, ranks, offsets| {
                        for part in held.gaps(ranks.clone()) {
                            let inside = within(chunk.ranks.start, offsets, &part);
                            tally.absorb(&tallier.tally(chunk.ranks.start, inside));
                            merged.positions_added += positions_in(&part);
                            if part == chunk.ranks {
                                taken.push(chunk.clone());
                            } else {
                                taken.extend(pack(strip.id().key(), part, chunk.ranks.start, inside));
                            }
                        }
                        for part in lacking.gaps(ranks) {
                            self.compare(&strip, chunk, offsets, &part)?;
                            merged.positions_compared += positions_in(&part);
                        }
                        Ok(())
                    },
                )?;
                taken.sort_by_key(|chunk| !chunk.is_full());
                taken.iter().try_for_each(|chunk| insert_chunk(self.target, chunk))?;
                advance(chunks)?;
            }
        }
        if lacking.iter().next().is_none() {
            return Ok(());
        }
        Ledger::read(self.target, &strip)?.add(self.target, &lacking, &tally, run_id)
    }

    /// Checks and visits the source's chunks, each with the part of its ranks that is in the batch.
    /// Returns how many there are.
    fn each_chunk(
        &self,
        batch: Range<u64>,
        mut visit: impl FnMut(&Chunk<'static>, Range<u64>, &[u32]) -> Result<()>,
    ) -> Result<u64> {
        let (mut chunks, mut offsets) = (Vec::new(), Vec::new());
        let read = self.source.chunks(self.layout.id(), batch.clone(), |chunk| {
            chunks.push(Chunk { data: chunk.data.to_vec().into(), ranks: chunk.ranks.clone(), ..*chunk });
            Ok(())
        });
        read.map_err(|fault| fault.in_file(self.source.path()))?;
        for chunk in &chunks {
            chunk.unpack(&mut offsets).map_err(|flaw| self.source.damaged(self.layout.id(), &chunk.ranks, flaw))?;
            visit(chunk, chunk.ranks.start.max(batch.start)..chunk.ranks.end.min(batch.end), &offsets)?;
        }
        Ok(chunks.len() as u64)
    }

    /// Fails unless the target lists the same P-positions in this part of the source's chunk.
    fn compare(&self, strip: &Strip, chunk: &Chunk, offsets: &[u32], part: &Range<u64>) -> Result<()> {
        let mut offered =
            within(chunk.ranks.start, offsets, part).iter().map(|&offset| chunk.ranks.start + u64::from(offset));
        let (mut held_offsets, mut difference) = (Vec::new(), None);
        self.target.chunks(self.layout.id(), part.clone(), |held| {
            held.unpack(&mut held_offsets)?;
            let mut ranks =
                within(held.ranks.start, &held_offsets, part).iter().map(|&at| held.ranks.start + u64::from(at));
            difference = difference.or_else(|| {
                ranks.find_map(|rank| match offered.next() {
                    Some(other) => (other != rank).then_some(other.min(rank)),
                    None => Some(rank),
                })
            });
            Ok(())
        })?;
        let Some(rank) = difference.or_else(|| offered.next()) else { return Ok(()) };
        let position = strip.position(rank).map_or("the empty position".into(), |position| format!("{position:#}"));
        Err(Fault::Disagreement(format!(
            "it disagrees with the target or an earlier source on whether {position} is P, in strip {}",
            self.layout
        )))
    }
}
