//! A tile's part in the rolling shadows.

use std::ops::Range;

use super::schedule::{Job, Level};
use super::shadow::Shadow;
use crate::rank::Strip;

/// Where a tile lies in the shadow of one node.
pub(super) struct Seat<'j, 'a> {
    pub(super) shadow: &'j Shadow<'a>,
    pub(super) bits: Range<u64>,
    rows: usize,
    slice: u32,
    /// Later slices will read this shadow.
    pub(super) rolls: bool,
}

impl<'j, 'a> Seat<'j, 'a> {
    fn new(level: &'j Level<'a>, slice: u32, bits: Range<u64>) -> Option<Self> {
        Some(Self { shadow: level.shadow.as_ref()?, bits, rows: level.node.rows, slice, rolls: slice < level.node.cap })
    }

    /// One for each node above the tile, from the top down, or `None` if nothing needs its shadow.
    pub(super) fn above(job: &'j Job<'a>, strip: &'j Strip) -> impl Iterator<Item = Option<Self>> {
        let tile = &job.tile;
        job.levels.iter().zip(&tile.prefix[tile.pulled_rows..]).map(move |(level, &slice)| {
            let start = tile.ranks.start - level.node.ranks.start - strip.slice_start(level.node.rows, slice);
            Self::new(level, slice, start..start + tile.len())
        })
    }

    /// The whole shadow over one slice of the tile's own node.
    pub(super) fn own(job: &'j Job<'a>, strip: &Strip, slice: u32) -> Option<Self> {
        let level = job.levels.last()?;
        Self::new(level, slice, 0..strip.block(level.node.rows - 1, slice))
    }

    /// Does these bits' part in widening the shadow from this slice to the next.
    #[inline(always)]
    pub(super) fn widen(&self, strip: &Strip) {
        for (source, target) in strip.widening(self.rows - 1, self.slice) {
            let start = source.start.max(self.bits.start);
            self.shadow.copy(start..source.end.min(self.bits.end), target + (start - source.start));
        }
    }
}
