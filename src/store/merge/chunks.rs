//! Merges chunks, whichever positions they list. The two sides may have cut them at different ranks.

use std::ops::Range;

use super::{Fold, Merged};
use crate::codec::{Chunk, pack, within};
use crate::fault::{Fault, Result};
use crate::rank::{ChunksOf, Intervals, Layout, Strip, Tallier, Tally, positions_in};
use crate::store::Ledger;

/// The chunks that are read in one transaction on the source, and held in memory.
const BATCH: u32 = 1024;

/// Some ranks of a source's chunk, and the positions that it lists among them as offsets from its first rank.
pub(super) struct Part<'a> {
    ranks: Range<u64>,
    origin: u64,
    pub(super) offsets: &'a [u32],
    /// Otherwise the target has the same.
    pub(super) is_new: bool,
}

impl Fold<'_> {
    /// The P-positions of a strip. A board that neither side had finished alone is credited to the source's last run.
    pub(super) fn strip(&mut self, layout: &Layout, offered: &Intervals) -> Result<()> {
        let (target, source) = (self.target, &self.source.store);
        let (_, &run_id) = self.run_ids.last_key_value().ok_or_else(|| source.edited("the table runs is empty"))?;
        let held = target.finished(layout.id())?;
        let lacking = offered.without(&held);
        let strip = source.strip_around(layout.clone(), &held.iter().chain(lacking.iter()).collect())?;
        let (tallier, mut tally) = (Tallier::new(&strip), Tally::default());
        self.chunks(strip.id().into(), &strip, [offered, &held], |merged, part| {
            if part.is_new {
                tally.absorb(&tallier.tally(part.origin, part.offsets));
                merged.positions_added += positions_in(&part.ranks);
            } else {
                merged.positions_compared += positions_in(&part.ranks);
            }
        })?;
        if lacking.iter().next().is_none() {
            return Ok(());
        }
        Ledger::read(target, &strip)?.add(target, &lacking, &tally, run_id)
    }

    /// Copies the offered ranks that are not held and, if it is to, compares the others. It notes each part that is done.
    pub(super) fn chunks(
        &mut self,
        of: ChunksOf,
        strip: &Strip,
        [offered, held]: [&Intervals; 2],
        mut note: impl FnMut(&mut Merged, Part),
    ) -> Result<()> {
        let (source, lacking, mut offsets) = (&self.source.store, offered.without(held), Vec::new());
        let read = if self.compare_overlap { offered } else { &lacking };
        for batch in read.iter().flat_map(|range| source.batches(of, range, BATCH)) {
            let (batch, mut chunks) = (batch.map_err(|fault| fault.in_file(source.path()))?, Vec::new());
            let copy = |chunk: &Chunk| {
                chunks.push(Chunk { data: chunk.data.to_vec().into(), ranks: chunk.ranks.clone(), ..*chunk });
                Ok(())
            };
            source.chunks(of, batch.clone(), copy).map_err(|fault| fault.in_file(source.path()))?;
            let mut taken = Vec::new();
            for chunk in &chunks {
                chunk.unpack(&mut offsets).map_err(|flaw| source.damaged(of, &chunk.ranks, flaw))?;
                let (origin, ranks) =
                    (chunk.ranks.start, chunk.ranks.start.max(batch.start)..chunk.ranks.end.min(batch.end));
                let new = held.gaps(ranks.clone()).map(|ranks| (ranks, true));
                for (ranks, is_new) in new.chain(lacking.gaps(ranks).map(|ranks| (ranks, false))) {
                    let part = Part { offsets: within(origin, &offsets, &ranks), ranks, origin, is_new };
                    if !is_new {
                        self.compare(of, strip, &part)?;
                    } else if part.ranks == chunk.ranks {
                        taken.push(chunk.clone());
                    } else {
                        taken.extend(pack(chunk.strip, part.ranks.clone(), origin, part.offsets));
                    }
                    note(self.merged, part);
                }
            }
            self.target.insert_chunks(of, &taken)?;
            (self.advance)(chunks.len() as u64)?;
        }
        Ok(())
    }

    /// Fails unless the target lists the same positions.
    fn compare(&self, of: ChunksOf, strip: &Strip, part: &Part) -> Result<()> {
        let (mut offered, mut difference) = (part.offsets.iter().map(|&offset| part.origin + u64::from(offset)), None);
        self.target.each_rank(of, part.ranks.clone(), |rank| match offered.next() {
            Some(other) if other == rank => {}
            other => _ = difference.get_or_insert(other.map_or(rank, |other| other.min(rank))),
        })?;
        let Some(rank) = difference.or_else(|| offered.next()) else { return Ok(()) };
        let position = strip.position(rank).map_or("the empty position".into(), |position| format!("{position:#}"));
        Err(Fault::Disagreement(match of {
            ChunksOf::Strip(_) => format!(
                "it disagrees with the target or an earlier source on whether {position} is P, in strip {}",
                strip.layout()
            ),
            ChunksOf::Class(_, value) => {
                format!("it disagrees on which positions of {strip} have the nim-value {value}")
            }
        }))
    }
}
