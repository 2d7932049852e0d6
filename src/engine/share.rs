//! A tile's share of each rolling shadow.

use std::ops::Range;

use super::schedule::{Assignment, LiveNode};
use super::shadow::Shadow;
use crate::rank::Strip;

/// Where a tile lies in the shadow of one node.
pub(super) struct Share<'j, 'a> {
    pub(super) shadow: &'j Shadow<'a>,
    pub(super) bits: Range<u64>,
    level: usize,
    slice: u32,
    last_kept: u32,
    /// Later slices will read this shadow.
    pub(super) rolls: bool,
}

impl<'j, 'a> Share<'j, 'a> {
    fn new(live: &'j LiveNode<'a>, slice: u32, bits: Range<u64>) -> Option<Self> {
        let block = live.node.block;
        Some(Self {
            shadow: live.shadow.as_ref()?,
            bits,
            level: block.level,
            slice,
            last_kept: live.last_kept,
            rolls: slice < block.cap,
        })
    }

    /// One for each node above the tile, from the top down, or `None` if nothing needs its shadow.
    pub(super) fn above(assignment: &'j Assignment<'a>, strip: &'j Strip) -> impl Iterator<Item = Option<Self>> {
        let tile = &assignment.tile;
        assignment.nodes.iter().zip(&tile.prefix[tile.pulled_rows..]).map(move |(live, &slice)| {
            let level = live.node.block.level;
            let in_slice = tile.ranks.start - live.node.ranks.start - strip.slice_start(level, slice);
            let start = strip.shadow_over(level, slice).start + in_slice;
            Self::new(live, slice, start..start + tile.len())
        })
    }

    /// The whole shadow over one slice of the tile's own node.
    pub(super) fn own(assignment: &'j Assignment<'a>, strip: &Strip, slice: u32) -> Option<Self> {
        Self::new(assignment.nodes.last()?, slice, strip.shadow_over(assignment.tile.level, slice))
    }

    /// ORs its bits, from this one of them on, into the target.
    #[inline(always)]
    pub(super) fn read_into(&self, strip: &Strip, from: u64, target: &mut [u64]) {
        let start = self.bits.start + from;
        let bits = start..self.bits.end.min(start + 64 * target.len() as u64);
        if self.slice <= self.last_kept {
            return self.shadow.read_into(bits, target, 0);
        }
        let kept = strip.shadow_over(self.level, self.last_kept);
        for (source, to) in std::iter::once((kept.clone(), kept.start)).chain(strip.copies(self.level, self.last_kept))
        {
            let (first, end) = (to.max(bits.start), bits.end.min(to + source.end - source.start));
            if first < end {
                self.shadow.read_into(
                    source.start + (first - to)..source.start + (end - to),
                    target,
                    (first - start) as usize,
                );
            }
            if end == bits.end {
                break;
            }
        }
    }

    /// Does these bits' part in widening the shadow from this slice to the next.
    #[inline(always)]
    pub(super) fn widen(&self, strip: &Strip) {
        if self.slice >= self.last_kept {
            return;
        }
        let own_part = |source: &Range<u64>| source.start.max(self.bits.start)..source.end.min(self.bits.end);
        for (source, target) in strip.copies(self.level, self.slice) {
            let part = own_part(&source);
            if part.is_empty() {
                // Each source is an end of the one before.
                break;
            }
            self.shadow.copy(part.clone(), target + (part.start - source.start));
        }
        if let Some(stretch) = strip.stretch(self.level, self.slice)
            && let part = own_part(&stretch.source)
            && !part.is_empty()
        {
            let mut bits = vec![0; (part.end - part.start).div_ceil(64) as usize];
            self.shadow.read_into(part.clone(), &mut bits, 0);
            strip.stretch_bits(&stretch, part, &bits, &mut |run| {
                self.shadow.fill(stretch.to + run.start..stretch.to + run.end)
            });
        }
    }
}
