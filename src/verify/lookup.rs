//! Looks up single positions in one strip, with no mirroring and no theorem.

use std::ops::Range;

use super::snapshot::StoredStrip;
use crate::codec::within;
use crate::fault::Result;
use crate::store::Store;

/// It keeps the last chunk, so ask in order of rank where you can.
pub(super) struct Lookup<'a> {
    store: &'a Store,
    stored: &'a StoredStrip,
    ranks: Range<u64>,
    offsets: Vec<u32>,
}

impl<'a> Lookup<'a> {
    pub(super) fn new(store: &'a Store, stored: &'a StoredStrip) -> Self {
        Self { store, stored, ranks: 0..0, offsets: Vec::new() }
    }

    /// The first P-position from this finished rank to the end of its chunk.
    pub(super) fn p_from(&mut self, rank: u64) -> Result<Option<u64>> {
        if !self.ranks.contains(&rank) {
            self.ranks = 0..0;
            self.store.chunks(self.stored.id(), rank..rank + 1, |chunk| {
                chunk.unpack(&mut self.offsets).map(|()| self.ranks = chunk.ranks.clone())
            })?;
        }
        let at = self.offsets.partition_point(|&offset| u64::from(offset) < rank - self.ranks.start);
        Ok(self.offsets.get(at).map(|&offset| self.ranks.start + u64::from(offset)))
    }

    /// Where the chunk that it read last ends.
    pub(super) fn end_of_chunk(&self) -> u64 {
        self.ranks.end
    }

    /// Visits the P-positions among these finished ranks, a chunk at a time, as offsets from a rank.
    pub(super) fn each_run(&mut self, mut ranks: Range<u64>, visit: &mut dyn FnMut(u64, &[u32])) -> Result<()> {
        if self.ranks.contains(&ranks.start) {
            visit(self.ranks.start, within(self.ranks.start, &self.offsets, &ranks));
            ranks.start = self.ranks.end;
        }
        self.store.chunks(self.stored.id(), ranks.clone(), |chunk| {
            self.ranks = 0..0;
            chunk.unpack(&mut self.offsets)?;
            self.ranks = chunk.ranks.clone();
            visit(self.ranks.start, within(self.ranks.start, &self.offsets, &ranks));
            Ok(())
        })
    }

    pub(super) fn is_p(&mut self, rank: u64) -> Result<bool> {
        Ok(self.p_from(rank)? == Some(rank))
    }

    pub(super) fn has_p_rows(&mut self, rows: &[u32]) -> Result<bool> {
        self.is_p(self.stored.strip.rank(rows))
    }
}
