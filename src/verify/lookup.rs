//! Looks up single positions in one strip, with no mirroring and no theorem.

use std::ops::Range;

use super::snapshot::StoredStrip;
use crate::codec::{Chunk, Flaw, within};
use crate::fault::Result;
use crate::rank::Strip;
use crate::store::Store;

/// Visits the chunks that cover some ranks, in order.
pub(crate) type Chunks<'a> = dyn Fn(Range<u64>, &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()> + 'a;

/// It keeps the last chunk, so ask in order of rank where you can.
pub(super) struct Lookup<'a> {
    pub(super) strip: &'a Strip,
    chunks: Box<Chunks<'a>>,
    ranks: Range<u64>,
    offsets: Vec<u32>,
}

impl<'a> Lookup<'a> {
    pub(super) fn new(store: &'a Store, stored: &'a StoredStrip) -> Self {
        Self::of(&stored.strip, Box::new(|ranks, visit| store.chunks(stored.id(), ranks, visit)))
    }

    pub(super) fn of(strip: &'a Strip, chunks: Box<Chunks<'a>>) -> Self {
        Self { strip, chunks, ranks: 0..0, offsets: Vec::new() }
    }

    /// The first P-position from this finished rank to the end of its chunk.
    pub(super) fn p_from(&mut self, rank: u64) -> Result<Option<u64>> {
        if !self.ranks.contains(&rank) {
            self.ranks = 0..0;
            (self.chunks)(rank..rank + 1, &mut |chunk| {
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
        (self.chunks)(ranks.clone(), &mut |chunk| {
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
        self.is_p(self.strip.rank(rows))
    }
}
