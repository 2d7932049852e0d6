//! Checks the definition on one block, given its listed positions and the wins by bites above it.

use std::sync::OnceLock;

use super::bits;
use super::shadow::{Shadow, size};
use crate::rank::{Block, Strip};

/// A block of at most so many tails, each of at most so many parts, is checked from a table.
const LEAF: (usize, usize) = (1024, 32);

/// For each tail of a leaf, the set of the tails that have a bite into it.
type Table = Vec<[u64; LEAF.0 / 64]>;

/// The offset of the first position that breaks the definition.
pub(super) type Breach = usize;

/// A block with more tails than this takes a noticeable time.
const LONG: usize = 1 << 24;

pub(crate) struct Checker<'a> {
    pub(super) strip: &'a Strip,
    /// Once this holds, it must go on holding, and no answer means anything.
    pub(super) is_abandoned: &'a (dyn Fn() -> bool + Sync),
    /// By level. Each is made when it is first needed.
    tables: Vec<OnceLock<Table>>,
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
        Self { strip, is_abandoned, tables: strip.levels().map(|_| OnceLock::new()).collect() }
    }

    /// The most that its tables take.
    pub(crate) fn table_bytes(strip: &Strip) -> u64 {
        let levels = LEAF.1.min(strip.height()) + strip.levels().len() - strip.height();
        (levels * LEAF.0 * LEAF.0 / 8) as u64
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
        let own = listed.iter().map(|offset| offset - start);
        if listed.is_empty() {
            // No bite within the block wins.
        } else if self.strip.parts(block.level).is_some_and(|parts| parts <= 1) {
            // Every longer last part can be bitten down to a listed one.
            let next = own.clone().next().unwrap_or(0) + 1;
            bits::append_all(wins, next, true, size - next);
        } else if size <= LEAF.0 && (block.level <= LEAF.1 || block.level > self.strip.height()) {
            let table = self.tables[block.level].get_or_init(|| self.table(block.level));
            for tail in own.clone() {
                wins[..size.div_ceil(64)].iter_mut().zip(&table[tail]).for_each(|(word, more)| *word |= more);
            }
        } else {
            return self.check_slices(block, start, listed, wins, spare);
        }
        // Now `wins` is whole. Each position must be in it or listed, and not both.
        own.for_each(|tail| wins[tail / 64] ^= 1 << (tail % 64));
        bits::first_zero(wins.iter().copied(), size).map_or(Ok(()), |tail| Err(start + tail))
    }

    /// Adds the wins by a bite in the block's first part, and hands each slice down.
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
        let mut shadow = Shadow::empty(shadow, strip.inner(block.level, 0));
        for slice in 0..block.cap + 1 {
            let (inner, from) = (strip.inner(block.level, slice), strip.slice_start(block.level, slice) as usize);
            let (start, size) = (start + from, size(strip, inner));
            let own;
            (own, listed) = listed.split_at(listed.iter().take_while(|&&at| at < start + size).count());
            shadow.widen(strip, inner);
            let both = bits::words_from(wins, from).zip(&*shadow.bits).map(|(above, here)| above | here);
            slice_wins[..size.div_ceil(64)].iter_mut().zip(both).for_each(|(word, both)| *word = both);
            self.check(inner, start, own, slice_wins, spare)?;
            shadow.add(own.iter().map(|offset| offset - start));
        }
        Ok(())
    }

    /// Tries every bite of every tail. A block is the start of any wider one, so one table serves a level.
    fn table(&self, level: usize) -> Table {
        let block = Block { level, cap: self.strip.width_of_block(level, LEAF.0 as u64) };
        let mut table = vec![[0; LEAF.0 / 64]; size(self.strip, block)];
        for tail in 0..table.len() {
            let parts: Vec<u32> = parts_at(self.strip, block, tail as u64).collect();
            for (index, &part) in parts.iter().enumerate() {
                for kept in 0..part {
                    let (left, _) = follow(self.strip, block, bitten(&parts, index, kept));
                    bits::set(&mut table[left as usize], tail);
                }
            }
        }
        table
    }
}
