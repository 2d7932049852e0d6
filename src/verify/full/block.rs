//! Checks the definition on one block, given its listed positions and the wins by bites above it.

use std::sync::OnceLock;

use super::bits;
use super::shadow::{Shadow, size};
use crate::cpu::accelerate;
use crate::rank::{Block, Strip};

/// A block of at most so many tails, each of at most so many parts, is checked from a table.
const LEAF: (usize, usize) = (1024, 32);

/// A set of the tails of a leaf.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tails([u64; LEAF.0 / 64]);

/// The largest leaf of a level. A block is the start of any wider one, so it serves them all.
struct Leaf {
    block: Block,
    /// For each tail, those that have a bite into it.
    bites: Vec<Tails>,
    /// For each tail, those of the last slice that become it when their first part is cut, or left whole.
    casts: Vec<Tails>,
}

impl Tails {
    const NONE: Self = Self([0; _]);

    #[inline(always)]
    fn with_all(mut self, table: &[Self], tails: impl Iterator<Item = usize>) -> Self {
        for tail in tails {
            self = Self(std::array::from_fn(|word| self.0[word] | table[tail].0[word]));
        }
        self
    }
}

/// The offset of the first position that breaks the definition.
pub(super) type Breach = usize;

/// A block with more tails than this takes a noticeable time.
const LONG: usize = 1 << 24;

pub(crate) struct Checker<'a> {
    pub(super) strip: &'a Strip,
    /// Once this holds, it must go on holding, and no answer means anything.
    pub(super) is_abandoned: &'a (dyn Fn() -> bool + Sync),
    /// By level. Each is made when it is first needed.
    leaves: Vec<OnceLock<Leaf>>,
}

/// The offset and the block of the tails that follow these parts. Each part is clipped to what can
/// follow those before it, so lowering one part gives what a bite leaves.
pub(super) fn follow(strip: &Strip, mut block: Block, parts: impl IntoIterator<Item = u32>) -> (u64, Block) {
    let mut offset = 0;
    for part in parts {
        if strip.parts(block.level) != Some(0) {
            offset += strip.slice_start(block.level, part.min(block.cap));
            block = strip.inner(block.level, part.min(block.cap));
        }
    }
    (offset, block)
}

/// The parts of the tail at this offset of a block.
pub(super) fn parts_at(strip: &Strip, mut block: Block, mut offset: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let part = (strip.parts(block.level) != Some(0)).then(|| strip.slice_at(block.level, offset))?;
        offset -= strip.slice_start(block.level, part);
        block = strip.inner(block.level, part);
        Some(part)
    })
}

/// The parts, with one of them lowered.
pub(super) fn bitten(parts: &[u32], index: usize, kept: u32) -> impl Iterator<Item = u32> {
    parts.iter().enumerate().map(move |(at, &part)| if at == index { kept } else { part })
}

impl<'a> Checker<'a> {
    pub(crate) fn new(strip: &'a Strip, is_abandoned: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { strip, is_abandoned, leaves: strip.levels().map(|_| OnceLock::new()).collect() }
    }

    /// The most that its tables take.
    pub(crate) fn table_bytes(strip: &Strip) -> u64 {
        let levels = LEAF.1.min(strip.height()) + strip.levels().len() - strip.height();
        (2 * levels * LEAF.0 * LEAF.0 / 8) as u64
    }

    /// The spare words that `check` needs.
    pub(super) fn words(&self, block: Block) -> usize {
        if self.strip.parts(block.level) == Some(0) {
            return 0;
        }
        let widest = self.strip.inner(block.level, block.cap);
        2 * Shadow::words(self.strip, widest) + self.words(widest)
    }

    /// The block starts at the offset `start`, and `listed` has the offsets of its P-positions.
    #[inline(always)]
    pub(super) fn check(
        &self,
        block: Block,
        start: usize,
        listed: &[usize],
        wins: &mut [u64],
        spare: &mut [u64],
    ) -> Result<(), Breach> {
        let size = size(self.strip, block);
        if listed.is_empty() {
            // No bite within the block wins.
        } else if self.strip.parts(block.level).is_some_and(|parts| parts <= 1) {
            // Every longer last part can be bitten down to a listed one.
            let next = listed[0] - start + 1;
            bits::append_all(wins, next, true, size - next);
        } else if let Some(leaf) = self.leaf(block.level).filter(|_| size <= LEAF.0) {
            return leaf.check(size, start, listed, wins);
        } else {
            return accelerate(
                #[inline(always)]
                || self.check_slices(block, start, listed, wins, spare),
            );
        }
        each_wins_or_is_listed(size, start, listed, wins)
    }

    /// Adds the wins by a bite in the block's first part, and hands each slice down. Its first slices are one leaf.
    #[inline(always)]
    fn check_slices(
        &self,
        block: Block,
        start: usize,
        mut listed: &[usize],
        wins: &[u64],
        spare: &mut [u64],
    ) -> Result<(), Breach> {
        let strip = self.strip;
        if size(strip, block) > LONG && (self.is_abandoned)() {
            return Err(start);
        }
        let words = Shadow::words(strip, strip.inner(block.level, block.cap));
        let (shadow, spare) = spare.split_at_mut(words);
        let (slice_wins, spare) = spare.split_at_mut(words);
        let (mut shadow, mut first) = (Shadow::empty(shadow, strip.inner(block.level, 0)), 0);
        if let Some(leaf) = self.leaf(block.level) {
            let own = take_below(&mut listed, start + leaf.bites.len());
            leaf.check(leaf.bites.len(), start, own, wins)?;
            (shadow.block, first) = (strip.inner(block.level, leaf.block.cap), leaf.block.cap + 1);
            let cast = Tails::NONE.with_all(&leaf.casts, own.iter().map(|offset| offset - start));
            shadow.bits.iter_mut().zip(cast.0).for_each(|(word, cast)| *word = cast);
        }
        for slice in first..block.cap + 1 {
            let (inner, from) = (strip.inner(block.level, slice), strip.slice_start(block.level, slice) as usize);
            let (start, size) = (start + from, size(strip, inner));
            let own = take_below(&mut listed, start + size);
            shadow.widen(strip, inner);
            let both = bits::words_from(wins, from).zip(&*shadow.bits).map(|(above, here)| above | here);
            slice_wins[..size.div_ceil(64)].iter_mut().zip(both).for_each(|(word, both)| *word = both);
            self.check(inner, start, own, slice_wins, spare)?;
            if slice < block.cap {
                shadow.add(own.iter().map(|offset| offset - start));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn leaf(&self, level: usize) -> Option<&Leaf> {
        let is_tabled = level <= LEAF.1 || level > self.strip.height();
        is_tabled.then(|| self.leaves[level].get_or_init(|| Leaf::new(self.strip, level)))
    }
}

impl Leaf {
    /// Tries every bite of every tail.
    fn new(strip: &Strip, level: usize) -> Self {
        let block = Block { level, cap: strip.width_of_block(level, LEAF.0 as u64) };
        let [mut bites, mut casts] = [(); 2].map(|()| vec![Tails::NONE; size(strip, block)]);
        for tail in 0..bites.len() {
            let parts: Vec<u32> = parts_at(strip, block, tail as u64).collect();
            let left = |index, kept| follow(strip, block, bitten(&parts, index, kept)).0 as usize;
            for (index, &part) in parts.iter().enumerate() {
                (0..part).for_each(|kept| bits::set(&mut bites[left(index, kept)].0, tail));
            }
            if let Some(in_last_slice) = tail.checked_sub(strip.slice_start(level, block.cap) as usize) {
                (0..=block.cap).for_each(|kept| bits::set(&mut casts[left(0, kept)].0, in_last_slice));
            }
        }
        Self { block, bites, casts }
    }

    /// For its first so many tails.
    #[inline(always)]
    fn check(&self, size: usize, start: usize, listed: &[usize], wins: &[u64]) -> Result<(), Breach> {
        let mut all = Tails::NONE;
        match wins.first_chunk() {
            Some(words) => all.0 = *words,
            None => all.0[..wins.len()].copy_from_slice(wins),
        }
        let mut all = all.with_all(&self.bites, listed.iter().map(|offset| offset - start));
        each_wins_or_is_listed(size, start, listed, &mut all.0)
    }
}

/// `wins` is whole. Each position must be in it or listed, and not both.
#[inline(always)]
fn each_wins_or_is_listed(size: usize, start: usize, listed: &[usize], wins: &mut [u64]) -> Result<(), Breach> {
    listed.iter().map(|offset| offset - start).for_each(|tail| wins[tail / 64] ^= 1 << (tail % 64));
    bits::first_zero(wins.iter().copied(), size).map_or(Ok(()), |tail| Err(start + tail))
}

/// Splits off the offsets below an end. They are usually few, so it counts those with no branch, or else gallops.
#[inline(always)]
fn take_below<'a>(listed: &mut &'a [usize], end: usize) -> &'a [usize] {
    let count = match listed.first_chunk::<16>() {
        Some(few) if few[15] >= end => few.iter().map(|&offset| usize::from(offset < end)).sum(),
        _ => {
            let mut reach = 64;
            while listed.get(reach).is_some_and(|&offset| offset < end) {
                reach *= 4;
            }
            listed[..reach.min(listed.len())].partition_point(|&offset| offset < end)
        }
    };
    let own;
    (own, *listed) = listed.split_at(count);
    own
}
