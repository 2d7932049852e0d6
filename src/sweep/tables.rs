//! The sizes of blocks, and the masks of those small enough to be one line: the *leaves*.

use super::bits::set_bit;
use super::line::{LINE, WORDS};
use crate::rank::Strip;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Mask(pub(super) [u64; WORDS]);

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

/// What all threads share while they sweep one strip.
pub(crate) struct Tables {
    stride: usize,
    /// The size of Block(rows, cap) is at `cap * stride + rows`.
    blocks: Vec<usize>,
    /// By the number of rows, from three.
    twigs: Vec<Twig>,
    /// In runs of `LINE + 1`, padded with empty ones. The first run is each single bit.
    pub(super) masks: Vec<Mask>,
}

impl Tables {
    pub(crate) fn new(strip: &Strip) -> Self {
        let stride = strip.height() + 1;
        let size = |rows, cap| usize::try_from(strip.block(rows, cap)).unwrap_or(usize::MAX);
        let blocks = (0..=strip.width()).flat_map(|cap| (0..stride).map(move |rows| size(rows, cap))).collect();
        let masks = (0..LINE).map(|bit| Mask::default().with(bit)).chain([Mask::default()]).collect();
        let mut tables = Self { stride, blocks, twigs: Vec::new(), masks };
        tables.twigs.resize_with(3, Twig::default);
        if stride > 3 {
            (3..stride).fold(tables.add_sieves(strip, 2), |below, rows| tables.add_twig(strip, rows, below));
        }
        tables
    }

    /// For the largest leaf of this many rows. Returns where they start.
    fn add_sieves(&mut self, strip: &Strip, rows: usize) -> usize {
        let (start, mut tail) = (self.masks.len(), vec![0; rows]);
        for offset in 0..strip.block(rows, strip.width_of_block(rows, LINE as u64)) as usize {
            strip.unrank(offset as u64, &mut tail);
            self.masks.push(Mask::default().with(offset));
            for kept in 0..tail[0] {
                let mut bitten = offset;
                for (row, &length) in tail.iter().enumerate().rev().filter(|(_, length)| **length > kept) {
                    bitten -= (strip.slice_start(rows - row, length) - strip.slice_start(rows - row, kept)) as usize;
                    set_bit(&mut self.masks[start + bitten].0, offset);
                }
            }
        }
        self.masks.resize(start + LINE + 1, Mask::default());
        start
    }

    /// Takes the sieves of one row fewer, and returns those of this many.
    fn add_twig(&mut self, strip: &Strip, rows: usize, sieves_below: usize) -> usize {
        let [head_cap, cap] = [rows, rows - 1].map(|rows| strip.width_of_block(rows, LINE as u64));
        let wide_tails = |slice| strip.slice_start(rows - 1, slice) as usize..strip.block(rows - 1, slice) as usize;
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
        let (sieves, bytes) = (self.add_sieves(strip, rows), size_of::<Mask>());
        let mut leaves = vec![Leaf { sieves: sieves * bytes, casts: head_casts * bytes, ..Leaf::default() }];
        for (before, slice) in (head_cap + 1..=cap).enumerate() {
            let (start, tails) = (strip.slice_start(rows, slice) as usize, wide_tails(slice));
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
        self.twigs.push(Twig { head_cap: head_cap as usize, cap: cap as usize, leaves });
        sieves
    }

    pub(super) fn checked_block(&self, rows: usize, cap: u32) -> usize {
        self.blocks[cap as usize * self.stride..][..self.stride][rows]
    }

    /// The sizes of Block(0, cap), Block(1, cap) and so on.
    ///
    /// # Safety
    /// The cap is within the strip.
    #[inline(always)]
    pub(super) unsafe fn blocks(&self, cap: usize) -> *const usize {
        debug_assert!(cap * self.stride < self.blocks.len());
        // SAFETY: passed on to the caller.
        unsafe { self.blocks.as_ptr().add(cap * self.stride) }
    }

    /// # Safety
    /// The block is within the strip.
    #[inline(always)]
    pub(super) unsafe fn block(&self, rows: usize, cap: usize) -> usize {
        // SAFETY: passed on to the caller.
        unsafe { *self.blocks(cap).add(rows) }
    }

    /// # Safety
    /// The strip has this many rows.
    #[inline(always)]
    pub(super) unsafe fn twig(&self, rows: usize) -> &Twig {
        // SAFETY: passed on to the caller.
        unsafe { self.twigs.get_unchecked(rows) }
    }
}
