//! The tails that win by a bite in some part above them.

use super::bits;
use crate::rank::{Block, Strip};

pub(super) fn size(strip: &Strip, block: Block) -> usize {
    strip.block(block.level, block.cap) as usize
}

/// A set of the tails of one block.
pub(super) struct Shadow<'a> {
    pub(super) bits: &'a mut [u64],
    pub(super) block: Block,
}

impl<'a> Shadow<'a> {
    /// The words that it needs on its way up to this block. A wider leg is written beside the one before it.
    pub(super) fn words(strip: &Strip, block: Block) -> usize {
        bits::words_for(size(strip, block)) * if strip.layout().leg_width() > 0 { 2 } else { 1 }
    }

    /// The empty set, over the block under a part of 0. That block has one tail.
    pub(super) fn empty(bits: &'a mut [u64], block: Block) -> Self {
        bits[0] = 0;
        Self { bits, block }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, tails: impl Iterator<Item = usize>) {
        tails.for_each(|tail| bits::set(self.bits, tail));
    }

    /// Becomes the set of those tails of a wider block that are in it once they are clipped.
    #[inline(always)]
    pub(super) fn widen(&mut self, strip: &Strip, wide: Block) {
        let narrow = std::mem::replace(&mut self.block, wide);
        if wide.level == narrow.level {
            self.append_new_slices(strip, wide, narrow, 0, 0);
        } else {
            let beside = size(strip, narrow).div_ceil(64);
            self.append_clipped(strip, wide, narrow, 64 * beside, 0);
            self.bits.copy_within(beside..beside + size(strip, wide).div_ceil(64), 0);
        }
    }

    /// Writes from `to` on, for each tail of `wide`, the bit of its clipped self in `narrow`, which starts at `from`.
    fn append_clipped(&mut self, strip: &Strip, wide: Block, narrow: Block, to: usize, from: usize) {
        if wide.level == narrow.level {
            // Clipping leaves alone the slices that both have.
            bits::append_copy(self.bits, to, from, size(strip, narrow));
            self.append_new_slices(strip, wide, narrow, to, from);
        } else if strip.parts(narrow.level) == Some(0) {
            // Clipping removes all the columns that are left.
            bits::append_all(self.bits, to, bits::word_at(self.bits, from) & 1 == 1, size(strip, wide));
        } else if strip.parts(narrow.level) == Some(1) {
            // The same for each slice, without a call for each.
            for (slice, ends) in strip.slice_starts(wide.level).windows(2).take(wide.cap as usize + 1).enumerate() {
                let is_in = bits::word_at(self.bits, from + slice.min(narrow.cap as usize)) & 1 == 1;
                bits::append_all(self.bits, to + ends[0] as usize, is_in, (ends[1] - ends[0]) as usize);
            }
        } else {
            (0..=wide.cap).for_each(|slice| self.append_slice(strip, wide, narrow, slice, to, from));
        }
    }

    /// The last new slice is again a copy and some new slices, and so on down, which a loop does faster than calls.
    #[inline(always)]
    fn append_new_slices(&mut self, strip: &Strip, mut wide: Block, mut narrow: Block, mut to: usize, mut from: usize) {
        while narrow.cap < wide.cap {
            (narrow.cap + 1..wide.cap).for_each(|slice| self.append_slice(strip, wide, narrow, slice, to, from));
            to += strip.slice_start(wide.level, wide.cap) as usize;
            from += strip.slice_start(narrow.level, narrow.cap) as usize;
            (wide, narrow) = (strip.inner(wide.level, wide.cap), strip.inner(narrow.level, narrow.cap));
            if wide.level != narrow.level {
                return self.append_clipped(strip, wide, narrow, to, from);
            }
            bits::append_copy(self.bits, to, from, size(strip, narrow));
        }
    }

    /// The first part is clipped to the cap, and the others by what is left of it.
    #[inline(always)]
    fn append_slice(&mut self, strip: &Strip, wide: Block, narrow: Block, slice: u32, to: usize, from: usize) {
        let clipped = slice.min(narrow.cap);
        let to = to + strip.slice_start(wide.level, slice) as usize;
        let from = from + strip.slice_start(narrow.level, clipped) as usize;
        self.append_clipped(strip, strip.inner(wide.level, slice), strip.inner(narrow.level, clipped), to, from);
    }
}
