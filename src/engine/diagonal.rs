//! The P-positions (j, j, t) of a block of three parts. A bite in the first part leads there from each (i, k, t) with j < k.
//!
//! So the first part's shadow has those wins already. But it is full of holes that the second part's shadow covers,
//! and the other way round. If that one takes them in too, it has one long run of ones, which the sweep skips.

use std::ops::Range;
use std::sync::Mutex;

use super::locked;
use super::tiling::Tile;
use crate::rank::Strip;
use crate::sweep::set_bit;

/// As (j, t), in order. Any of them may be left out.
#[derive(Default)]
pub(super) struct Diagonal(Mutex<Vec<(u32, u32)>>);

impl Diagonal {
    /// Takes the P-positions of a tile of pairs in the block.
    pub(super) fn note(&self, strip: &Strip, tile: &Tile, found: &[u32]) {
        let last_slice = strip.slice_start(tile.level, tile.last) - strip.slice_start(tile.level, tile.first);
        let tail = found.last().and_then(|&offset| offset.checked_sub(last_slice as u32));
        if let Some(tail) = tail.filter(|_| tile.prefix.last() == Some(&tile.last)) {
            locked(&self.0).push((tile.last, tail));
        }
    }

    /// Marks the tails of these slices.
    pub(super) fn mark(&self, slices: Range<u32>, shadow: &mut [u64]) {
        let all = locked(&self.0);
        let [start, end] = [slices.start, slices.end].map(|slice| all.partition_point(|&(j, _)| j < slice));
        all[start..end].iter().for_each(|&(_, tail)| set_bit(shadow, tail as usize));
    }
}
