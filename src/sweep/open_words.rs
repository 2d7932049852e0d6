//! Where the search of each slice of long pairs starts.
//!
//! The shadows above such pairs are nearly all ones, and only ever gain bits. So each slice remembers
//! its first open word in a shadow, or that it has none:
//!
//! ```text
//! slice c      1111 1111 1111 1111 1        full: it is skipped
//! slice c + 1  1111 1111 1101 0100 00       the search starts at the third word
//! ```

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::Band;
use crate::rank::{Block, Strip};

/// In place of a first open word.
pub(super) const FULL: u16 = u16::MAX;
/// A word seldom fills, and a search that starts too early is still right.
const SWEEPS_PER_ADVANCE: u16 = 8;

/// The first open word of each slice of pairs in one shadow.
#[derive(Default)]
pub(crate) struct OpenWords {
    words: Vec<AtomicU16>,
    /// The entries for each block of pairs: one for each slice, and then the first slice that is not full.
    stride: usize,
    /// For each block.
    sweeps: Vec<AtomicU16>,
}

impl OpenWords {
    /// For the shadow whose tails are this block. It is empty unless a band of the block can be thin.
    pub(crate) fn new(strip: &Strip, tails: Block, thin_cap: u32) -> Self {
        let band = Band { level: tails.level, first: tails.cap, last: tails.cap, keeps_shadow: false };
        let pairs = (strip.parts(tails.level) != Some(0)).then(|| band.pairs(strip)).flatten();
        let Some(pairs) = pairs.filter(|pairs| pairs.cap.min(strip.cap(pairs.level - 1)) >= thin_cap) else {
            return Self::default();
        };
        let (blocks, stride) =
            (if pairs.level == tails.level { 1 } else { tails.cap as usize + 1 }, pairs.cap as usize + 2);
        let zeros = |count| (0..count).map(|_| AtomicU16::new(0)).collect();
        Self { words: zeros(blocks * stride), stride, sweeps: zeros(blocks) }
    }

    pub(super) fn of_block(&self, block: usize) -> &[AtomicU16] {
        &self.words[block * self.stride..][..self.stride - 1]
    }

    /// Counts a sweep of the block, and says whether that one should advance its words.
    pub(super) fn are_due(&self, block: usize) -> bool {
        let sweeps = &self.sweeps[block];
        sweeps.store(sweeps.load(Relaxed).wrapping_add(1), Relaxed);
        sweeps.load(Relaxed) % SWEEPS_PER_ADVANCE == 1
    }

    /// Most full slices come first in their block, and are passed over together.
    pub(super) fn first_open_slice(&self, block: usize) -> usize {
        let remembered = &self.words[(block + 1) * self.stride - 1];
        let known = usize::from(remembered.load(Relaxed));
        let first = known + self.of_block(block)[known..].iter().take_while(|word| word.load(Relaxed) == FULL).count();
        remembered.store(u16::try_from(first).unwrap_or(u16::MAX), Relaxed);
        first
    }
}

/// Moves a slice's entry on past the words that have filled up, and returns it. The slice has so many bits, and is not
/// known to be full.
#[inline(always)]
pub(super) fn advance(remembered: &AtomicU16, size: usize, mut word_at: impl FnMut(usize) -> u64) -> Option<usize> {
    let mut word = usize::from(remembered.load(Relaxed));
    loop {
        let open = !word_at(64 * word);
        if 64 * word + (open.trailing_zeros() as usize) >= size {
            remembered.store(FULL, Relaxed);
            return None;
        } else if open != 0 {
            return Some(word);
        }
        word += 1;
        remembered.store(word as u16, Relaxed);
    }
}
