//! One bit for each position of a strip, set once its nim-value is known.

use std::ops::Range;
use std::sync::Mutex;

use crate::engine::{Marks, locked};
use crate::sweep::{or_bits, set_bit};

const PAGE_BITS: u64 = 1 << 19;
const PAGE_WORDS: usize = PAGE_BITS as usize / 64;

/// Tiles that run together share words, so it is cut into pages, each with a lock.
pub(crate) struct Valued {
    pages: Vec<Mutex<Box<[u64]>>>,
    end: u64,
}

impl Valued {
    /// For the ranks below `end`. The empty position is no option, so it is marked from the start.
    pub(crate) fn new(end: u64) -> Self {
        let pages = (0..end.div_ceil(PAGE_BITS)).map(|_| Mutex::new(vec![0; PAGE_WORDS].into())).collect();
        let valued = Self { pages, end };
        valued.add(0, &[0]);
        valued
    }

    pub(crate) fn bytes(end: u64) -> u64 {
        end.next_multiple_of(PAGE_BITS) / 8
    }

    /// Marks each `origin + offset`. The offsets ascend.
    pub(crate) fn add(&self, origin: u64, mut offsets: &[u32]) {
        while let Some(&first) = offsets.first() {
            let page = (origin + u64::from(first)) / PAGE_BITS;
            let in_page = offsets.partition_point(|&offset| origin + u64::from(offset) < (page + 1) * PAGE_BITS);
            let mut words = locked(&self.pages[page as usize]);
            for &offset in &offsets[..in_page] {
                set_bit(&mut words, ((origin + u64::from(offset)) % PAGE_BITS) as usize);
            }
            offsets = &offsets[in_page..];
        }
    }

    pub(crate) fn contains(&self, rank: u64) -> bool {
        locked(&self.pages[(rank / PAGE_BITS) as usize])[(rank % PAGE_BITS / 64) as usize] >> (rank % 64) & 1 == 1
    }

    /// How many positions are marked, the empty one excepted.
    pub(crate) fn count(&self) -> u64 {
        let in_page = |page| locked::<Box<[u64]>>(page).iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        self.pages.iter().map(in_page).sum::<u64>().saturating_sub(1)
    }

    /// Forgets the ranks from `end` on.
    pub(super) fn truncate(&mut self, end: u64) {
        self.pages.truncate(end.div_ceil(PAGE_BITS) as usize);
        if let Some(page) = self.pages.get((end / PAGE_BITS) as usize) {
            let (mut words, last) = (locked(page), (end % PAGE_BITS / 64) as usize);
            words[last] &= (1 << (end % 64)) - 1;
            words[last + 1..].fill(0);
        }
        self.end = end;
    }

    /// Visits the words of each page in turn, to save or to restore them.
    pub(crate) fn each_page<E>(&self, mut visit: impl FnMut(&mut [u64]) -> Result<(), E>) -> Result<(), E> {
        self.pages.iter().try_for_each(|page| visit(&mut locked(page)))
    }
}

/// The marks as the engine reads them, with the instructions of its kernel.
pub(super) struct Accelerated<'a>(pub(super) &'a Valued, pub(super) crate::sweep::Kernel);

impl Marks for Accelerated<'_> {
    fn end(&self) -> u64 {
        self.0.end
    }

    fn mark(&self, ranks: Range<u64>, bits: &mut [u64]) {
        for page in ranks.start / PAGE_BITS..ranks.end.div_ceil(PAGE_BITS) {
            let (start, end) = (ranks.start.max(page * PAGE_BITS), ranks.end.min((page + 1) * PAGE_BITS));
            let (words, to) = (locked(&self.0.pages[page as usize]), (start - ranks.start) as usize);
            self.1.accelerate(
                #[inline(always)]
                || or_bits(bits, to, &words, (start % PAGE_BITS) as usize, (end - start) as usize),
            );
        }
    }
}
