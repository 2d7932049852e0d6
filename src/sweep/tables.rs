//! The sizes of blocks, and the masks of those small enough to be one line: the *leaves*.

use super::bits::set_bit;
use super::line::{LINE, WORDS};
use crate::rank::Strip;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Mask(pub(super) [u64; WORDS]);

/// The largest Block(rows, cap) that fits in a line.
#[derive(Default)]
pub(super) struct Leaf {
    pub(super) cap: usize,
    /// For each tail, itself and every tail with a bite into it. One empty mask follows.
    pub(super) sieves: Vec<Mask>,
    /// For each tail, the shadow that it casts on later slices, over the leaf of one row fewer.
    pub(super) shadows: Vec<Mask>,
}

/// What all threads share while they sweep one strip.
pub(crate) struct Tables {
    stride: usize,
    /// The size of Block(rows, cap) is at `cap * stride + rows`.
    blocks: Vec<usize>,
    leaves: Vec<Leaf>,
}

impl Tables {
    pub(crate) fn new(strip: &Strip) -> Self {
        let stride = strip.height() + 1;
        let size = |rows, cap| usize::try_from(strip.block(rows, cap)).unwrap_or(usize::MAX);
        let blocks = (0..=strip.width()).flat_map(|cap| (0..stride).map(move |rows| size(rows, cap))).collect();
        // One row needs no masks: its only P-position is its first zero.
        let mut leaves = vec![Leaf::default(), Leaf::default()];
        for rows in 2..stride {
            let cap = strip.width_of_block(rows, LINE as u64);
            let shadows = if rows > 2 { shadows(strip, rows, cap, &leaves[rows - 1]) } else { Vec::new() };
            leaves.push(Leaf { cap: cap as usize, sieves: sieves(strip, rows, cap), shadows });
        }
        Self { stride, blocks, leaves }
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
    pub(super) unsafe fn leaf(&self, rows: usize) -> &Leaf {
        // SAFETY: passed on to the caller.
        unsafe { self.leaves.get_unchecked(rows) }
    }
}

fn sieves(strip: &Strip, rows: usize, cap: u32) -> Vec<Mask> {
    let size = strip.block(rows, cap) as usize;
    let mut masks = vec![Mask::default(); size + 1];
    let mut tail = vec![0; rows];
    for offset in 0..size {
        strip.unrank(offset as u64, &mut tail);
        set_bit(&mut masks[offset].0, offset);
        for kept in 0..tail[0] {
            let mut bitten = offset as u64;
            for (row, &length) in tail.iter().enumerate().rev().filter(|(_, length)| **length > kept) {
                bitten -= strip.slice_start(rows - row, length) - strip.slice_start(rows - row, kept);
                set_bit(&mut masks[bitten as usize].0, offset);
            }
        }
    }
    masks
}

fn shadows(strip: &Strip, rows: usize, cap: u32, below: &Leaf) -> Vec<Mask> {
    let mut masks = Vec::new();
    for slice in 0..=cap {
        let (widest, size) = (strip.slice_start(rows - 1, slice) as usize, strip.block(rows - 1, slice) as usize);
        for tail in 0..size {
            let mut mask = Mask::default();
            // A tail as wide as its slice is what every wider one is clipped to.
            if tail >= widest {
                mask = below.sieves[tail];
                mask.0[..size / 64].fill(0);
                mask.0.iter_mut().skip(size / 64).take(1).for_each(|word| *word &= !0 << (size % 64));
            }
            set_bit(&mut mask.0, tail);
            masks.push(mask);
        }
    }
    masks
}
