//! Finds a position among the stored classes of a strip.

use super::Store;
use super::lookup::OpenChunk;
use crate::Position;
use crate::fault::Result;
use crate::rank::{ChunksOf, Kept};

/// A finished strip, with the chunk of each class that was read last. Neighbours are mostly in the same ones.
pub(super) struct OpenClasses {
    pub(super) kept: Kept,
    chunks: Vec<OpenChunk>,
}

impl OpenClasses {
    pub(super) fn new(kept: Kept) -> Self {
        Self { kept, chunks: Vec::new() }
    }

    /// `None` unless the strip holds the position, turned one way or the other.
    pub(super) fn value(&mut self, store: &Store, position: &Position) -> Result<Option<u32>> {
        let Some(rank) = self.kept.strip.rank_either_way(position) else { return Ok(None) };
        let values = position.squares().min(self.kept.values.into()) as u32;
        self.chunks.resize(self.chunks.len().max(values as usize), OpenChunk::default());
        // High values are the commonest.
        for (value, chunk) in (0..values).zip(&mut self.chunks).rev() {
            chunk.turn_by(rank, |ranks, visit| store.chunks(ChunksOf::Class(&self.kept, value), ranks, visit))?;
            if chunk.lists(rank) {
                return Ok(Some(value));
            }
        }
        Err(store.bad_values(format!("{} has no nim-value for {}", self.kept.strip, position.short_name())))
    }
}
