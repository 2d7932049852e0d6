//! The sizes of blocks, and the masks of those small enough to be one line: the *leaves*.

use super::bits::{Mask, set_bit};
use super::cursor::Cursor;
use super::line::LINE;
use crate::rank::Strip;

impl Mask {
    fn ones_from(bit: usize) -> Self {
        Self(std::array::from_fn(|word| u64::MAX.unbounded_shl(bit.saturating_sub(64 * word) as u32)))
    }

    fn with(mut self, bit: usize) -> Self {
        set_bit(&mut self.0, bit);
        self
    }
}

/// One leaf of a twig, and where the next one is. Its masks are named by the byte in
/// `Tables::masks` where those of its first tail start.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Leaf {
    /// The bits that are no part of the next leaf.
    pub(super) past_next: Mask,
    pub(super) next_word: usize,
    pub(super) next_shift: usize,
    /// Its offset in the block.
    pub(super) start: usize,
    /// A tail, and every tail with a bite into it.
    pub(super) sieves: usize,
    /// What a tail from `first_wide` on adds to the shadow. An earlier one adds only itself.
    pub(super) casts: usize,
    pub(super) first_wide: usize,
}

/// The start of a block, up to the last slice that is a leaf. Its first slices together are one
/// leaf, the head. Its shadow is one line, and needs no widening because it is cast at full width.
#[derive(Default)]
pub(super) struct Twig {
    pub(super) head_cap: usize,
    pub(super) cap: usize,
    pub(super) leaves: Vec<Leaf>,
}

/// How the blocks of a level are solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Single,
    /// With the cap of the last part.
    Pairs {
        low_cap: usize,
    },
    /// A twig, and then slice by slice.
    Twig,
    /// Slice by slice from the first.
    AboveLeg,
}

pub(super) struct Level {
    pub(super) method: Method,
    pub(super) twig: Twig,
    cap: usize,
    /// Widening stretches the leg after each of so many slices.
    pub(super) stretched_slices: usize,
}

/// What all threads share while they sweep one strip.
pub(crate) struct Tables<'a> {
    pub(super) strip: &'a Strip,
    levels: Vec<Level>,
    /// These two have an entry for each cap and level, at `cap * levels.len() + level`.
    blocks: Vec<usize>,
    lowest_copied: Vec<u16>,
    /// In runs of `LINE + 1`, padded with empty ones. The first run is each single bit.
    pub(super) masks: Vec<Mask>,
}

impl<'a> Tables<'a> {
    pub(crate) fn new(strip: &'a Strip) -> Self {
        let widest = strip.levels().map(|level| strip.cap(level)).max().unwrap_or(0);
        let cells = || (0..=widest).flat_map(|cap| strip.levels().map(move |level| (level, cap)));
        let blocks = cells().map(|(level, cap)| usize::try_from(strip.block(level, cap)).unwrap_or(usize::MAX));
        let is_widened = |level, cap| level > 0 && cap < strip.cap(level);
        let copied =
            cells().map(|(level, cap)| if is_widened(level, cap) { strip.copied_levels(level, cap).start } else { 0 });
        let masks = (0..LINE).map(|bit| Mask::default().with(bit)).chain([Mask::default()]).collect();
        let (blocks, lowest_copied) = (blocks.collect(), copied.map(|level| level as u16).collect());
        let mut tables = Self { strip, levels: Vec::new(), blocks, lowest_copied, masks };
        let mut sieves = 0;
        for level in strip.levels() {
            let (mut twig, mut stretched_slices) = (Twig::default(), 0);
            let method = match strip.parts(level) {
                Some(0 | 1) => Method::Single,
                Some(2) => Method::Pairs { low_cap: strip.cap(level - 1) as usize },
                Some(parts) => {
                    let below = if parts == 3 { tables.add_sieves(level - 1) } else { sieves };
                    (twig, sieves) = tables.add_twig(level, below);
                    Method::Twig
                }
                None => {
                    stretched_slices = strip.layout().leg_width() as usize;
                    Method::AboveLeg
                }
            };
            tables.levels.push(Level { method, twig, cap: strip.cap(level) as usize, stretched_slices });
        }
        tables
    }

    /// For the largest leaf of this level. Returns where they start.
    fn add_sieves(&mut self, level: usize) -> usize {
        let (strip, start) = (self.strip, self.masks.len());
        let mut tail = vec![0; strip.parts(level).unwrap_or(0)];
        for offset in 0..strip.block(level, strip.width_of_block(level, LINE as u64)) as usize {
            strip.unrank_in(level, offset as u64, &mut tail);
            self.masks.push(Mask::default().with(offset));
            for kept in 0..tail[0] {
                let mut bitten = offset;
                for (row, &length) in tail.iter().enumerate().rev().filter(|(_, length)| **length > kept) {
                    bitten -= (strip.slice_start(level - row, length) - strip.slice_start(level - row, kept)) as usize;
                    set_bit(&mut self.masks[start + bitten].0, offset);
                }
            }
        }
        self.masks.resize(start + LINE + 1, Mask::default());
        start
    }

    /// Takes the sieves of the level below, and returns the twig with the sieves of this one.
    fn add_twig(&mut self, level: usize, sieves_below: usize) -> (Twig, usize) {
        let strip = self.strip;
        let [head_cap, cap] = [level, level - 1].map(|level| strip.width_of_block(level, LINE as u64));
        // Past the cap of the level below, the slices grow no more.
        let cap = if cap == strip.cap(level - 1) { strip.cap(level) } else { cap };
        let wide_tails = |slice| strip.slice_start(level - 1, slice) as usize..strip.block(level - 1, slice) as usize;
        // A tail as wide as its slice is what wider ones are clipped to, by a bite in their top row.
        let wide_casts = self.masks.len();
        for tails in (0..=cap).map(wide_tails) {
            for tail in tails.clone() {
                let (sieve, wider) = (self.masks[sieves_below + tail].0, Mask::ones_from(tails.end).0);
                self.masks.push(Mask(std::array::from_fn(|word| sieve[word] & wider[word])).with(tail));
            }
        }
        self.masks.resize(wide_casts + LINE + 1, Mask::default());
        let head_casts = self.masks.len();
        for tails in (0..=head_cap).map(wide_tails) {
            self.masks.extend_from_within(..tails.start);
            self.masks.extend_from_within(wide_casts + tails.start..wide_casts + tails.end);
        }
        self.masks.resize(head_casts + LINE + 1, Mask::default());
        let (sieves, bytes) = (self.add_sieves(level), size_of::<Mask>());
        let mut leaves = vec![Leaf { sieves: sieves * bytes, casts: head_casts * bytes, ..Leaf::default() }];
        for (before, slice) in (head_cap + 1..=cap).enumerate() {
            let (start, tails) = (strip.slice_start(level, slice) as usize, wide_tails(slice));
            let past_next = Mask::ones_from(tails.end);
            leaves[before] = Leaf { past_next, next_word: start / 64, next_shift: start % 64, ..leaves[before] };
            leaves.push(Leaf {
                start,
                sieves: sieves_below * bytes,
                casts: wide_casts * bytes,
                first_wide: tails.start,
                ..Leaf::default()
            });
        }
        (Twig { head_cap: head_cap as usize, cap: cap as usize, leaves }, sieves)
    }

    /// The sizes of the blocks of each level that have this cap.
    #[inline(always)]
    pub(super) fn blocks(&self, cap: usize) -> Cursor<usize> {
        Cursor::reading(&self.blocks).add(cap * self.levels.len()).first(self.levels.len())
    }

    /// # Safety
    /// For this and the rest: the level is in the strip, and the cap or slice is one that some level has.
    #[inline(always)]
    pub(super) unsafe fn block(&self, level: usize, cap: usize) -> usize {
        // SAFETY: passed on to the caller.
        unsafe { *self.blocks(cap).add(level).get() }
    }

    /// The start of `Strip::copied_levels`.
    #[inline(always)]
    pub(super) unsafe fn lowest_copied(&self, level: usize, slice: usize) -> usize {
        // SAFETY: passed on to the caller.
        unsafe { (*Cursor::reading(&self.lowest_copied).add(slice * self.levels.len() + level).get()).into() }
    }

    #[inline(always)]
    pub(super) unsafe fn level(&self, level: usize) -> &Level {
        // SAFETY: passed on to the caller.
        unsafe { Cursor::reading(&self.levels).add(level).get() }
    }

    /// As `Strip::inner`.
    #[inline(always)]
    pub(super) unsafe fn inner(&self, level: usize, slice: usize) -> (usize, usize) {
        if level == 1 {
            let leg = self.strip.inner(level, slice as u32);
            return (leg.level, leg.cap as usize);
        }
        // SAFETY: passed on to the caller.
        (level - 1, slice.min(unsafe { self.level(level - 1) }.cap))
    }
}
