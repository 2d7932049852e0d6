//! Finds a position among the stored classes of a strip.

use super::Archive;
use crate::Position;
use crate::fault::{Fault, Result};
use crate::rank::Kept;
use crate::sweep::Kernel;

/// A finished strip, with the chunk of each class that was read last. Neighbours are mostly in the same ones.
pub(super) struct OpenClasses {
    pub(super) kept: Kept,
    chunks: Vec<(std::ops::Range<u64>, Vec<u32>)>,
}

impl OpenClasses {
    pub(super) fn new(kept: Kept) -> Self {
        Self { kept, chunks: Vec::new() }
    }

    /// `None` unless the strip holds the position, turned one way or the other.
    pub(super) fn value(&mut self, archive: &dyn Archive, position: &Position) -> Result<Option<u32>> {
        let Some(rank) = self.kept.strip.rank_either_way(position) else { return Ok(None) };
        let (values, kernel) = (position.squares().min(self.kept.values.into()) as usize, Kernel::chosen()?);
        self.chunks.resize(values.max(self.chunks.len()), Default::default());
        // High values are the commonest.
        for (value, (ranks, offsets)) in self.chunks[..values].iter_mut().enumerate().rev() {
            if !ranks.contains(&rank) {
                // Until the new one has passed its checks, no rank is held.
                *ranks = 0..0;
                archive.class_chunks(&self.kept, value as u32, rank..rank + 1, &mut |chunk| {
                    kernel.accelerate(
                        #[inline(always)]
                        || chunk.unpack(offsets),
                    )?;
                    *ranks = chunk.ranks.clone();
                    Ok(())
                })?;
            }
            if offsets.binary_search(&((rank - ranks.start) as u32)).is_ok() {
                return Ok(Some(value as u32));
            }
        }
        let flaw = format!("{} has no nim-value for {}", self.kept.strip, position.short_name());
        Err(Fault::BadValues { path: archive.path().to_owned(), flaw })
    }
}
