//! How much of each rolling shadow is kept, and so which rows can roll in some memory.

use std::ops::Range;

use crate::rank::{Block, Strip, Waves};

#[derive(Clone, Copy)]
pub(crate) struct Shadowing<'a> {
    strip: &'a Strip,
    /// Nothing is added to the shadow over a block's last slice, so its tiles can widen it as they read.
    /// On a square board that halves the memory. A thin tile reads the shadows where they lie, so it cannot.
    widens_on_reading: bool,
    waves: Waves,
}

impl<'a> Shadowing<'a> {
    pub(crate) fn new(strip: &'a Strip, thin_cap: u32) -> Self {
        let has_long_pairs = |level| strip.parts(level) == Some(2) && strip.cap(level - 1) >= thin_cap;
        Self { strip, widens_on_reading: !strip.levels().any(has_long_pairs), waves: Waves::NONE }
    }

    /// The rows that tell the pieces apart are pulled, unless they are short.
    pub(crate) fn in_waves(self, waves: Waves) -> Self {
        Self { waves, ..self }
    }

    pub(super) fn has_long_pairs(self) -> bool {
        !self.widens_on_reading
    }

    /// With every shadow written out in full, as the sweep keeps them inside a tile.
    pub(super) fn whole(strip: &'a Strip) -> Self {
        Self { strip, widens_on_reading: false, waves: Waves::NONE }
    }

    /// The last slice whose shadow is written out.
    pub(super) fn last_kept(self, Block { level, cap }: Block) -> u32 {
        let is_copied = |&slice: &u32| self.widens_on_reading && self.strip.stretch(level, slice).is_none();
        cap.checked_sub(1).filter(is_copied).unwrap_or(cap)
    }

    pub(super) fn bits(self, block: Block) -> u64 {
        self.strip.shadow_over(block.level, self.last_kept(block)).end
    }

    /// The most bits above any tile of a block: those of its own shadow, and of one at each level inside.
    pub(crate) fn bits_under(self, level: usize, cap: u32) -> u64 {
        let strip = self.strip;
        let inner =
            |block: &Block| Some(strip.inner(block.level, block.cap)).filter(|it| strip.parts(it.level) != Some(0));
        std::iter::successors(Some(Block { level, cap }), inner)
            .fold(0, |bits, block| bits.saturating_add(self.bits(block)))
    }

    /// The most bits that all the shadows take at once, if every row rolls that may.
    pub(crate) fn all_bits(self) -> u64 {
        let levels = self.strip.height() - self.waves.rows as usize..=self.strip.height();
        levels.map(|level| self.bits_under(level, self.last_in_a_piece(level))).max().unwrap_or(0)
    }

    fn last_in_a_piece(self, level: usize) -> u32 {
        let row = self.strip.height().checked_sub(level);
        self.strip.cap(level).min(row.map_or(u32::MAX, |row| self.waves.short_in(row)))
    }

    /// What rolls however little memory there is: the shadows of the last row and of the leg, which are never pulled.
    pub(crate) fn least_bits(self) -> u64 {
        self.bits_under(1, self.strip.cap(1))
    }

    /// Which blocks roll, if their shadows may take so many bits. A block of at most two parts always does.
    pub(crate) fn within(self, bits: u64) -> Rolling {
        self.of_levels(self.strip.levels(), bits)
    }

    /// The same for the rows alone, which is all that a forecast asks about.
    pub(crate) fn rows_within(self, bits: u64) -> Rolling {
        self.of_levels(0..self.strip.height() + 1, bits)
    }

    fn of_levels(self, levels: Range<usize>, bits: u64) -> Rolling {
        let last_slice = |level| {
            if level <= 1 || self.strip.parts(level).is_some_and(|parts| parts <= 2) {
                return u32::MAX;
            }
            let (mut fits, mut too_large) = (0, self.last_in_a_piece(level) + 1);
            while too_large - fits > 1 {
                let slice = u32::midpoint(fits, too_large);
                *(if self.bits_under(level, slice) <= bits { &mut fits } else { &mut too_large }) = slice;
            }
            fits
        };
        Rolling(levels.map(last_slice).collect())
    }
}

/// For each level, the last slice whose shadows are small enough.
pub(crate) struct Rolling(pub(super) Vec<u32>);

impl Rolling {
    /// How many rows the tile that holds the position with these first rows pulls, and from how many places.
    pub(crate) fn pulls(&self, rows: &[u32]) -> (usize, u32) {
        let pulled = (0..rows.len()).find(|&row| rows[row] <= self.0[rows.len() - row]).unwrap_or(0);
        (pulled, rows[..pulled].iter().map(|length| length - rows[pulled]).sum())
    }
}
