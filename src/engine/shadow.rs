//! A rolling shadow: the tails that win by a bite in one row, shared by the tiles under that row.
//!
//! No two tiles that run together touch the same bit, but they do touch the same words. So it is
//! cut into pages, each with a lock. A page that was never written is all zeros, and takes no memory.

use std::ops::Range;
use std::slice::IterMut;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};

use memmap2::MmapMut;

use super::locked;
use crate::fault::Result;
use crate::machine::reserve;
use crate::sweep::{Shadows, Sweeper, fill_bits, or_bits, or_far_bits, set_bits};

pub(crate) const PAGE_BYTES: u64 = 1 << 16;
const PAGE_BITS: u64 = 8 * PAGE_BYTES;
const PAGE_WORDS: usize = PAGE_BYTES as usize / 8;
/// A small strip would spend most of its time clearing one.
#[cfg(target_os = "linux")]
const LEAST_FOR_HUGE_PAGES: u64 = 1 << 23;
type Page<'a> = &'a mut [u64; PAGE_WORDS];

/// Address space for the shadows of a strip. Only what is written becomes resident.
pub(crate) struct Arena(MmapMut);

impl Arena {
    pub(crate) fn new(bytes: u64) -> Result<Self> {
        let map = reserve(bytes)?;
        // Faults on small pages can cost as much as the sweep. It is only advice, so it may fail.
        #[cfg(target_os = "linux")]
        if bytes >= LEAST_FOR_HUGE_PAGES {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Self(map))
    }

    pub(crate) fn pool(&mut self) -> Pool<'_> {
        let fresh = bytemuck::cast_slice_mut(&mut self.0[..]).as_chunks_mut().0.iter_mut();
        Pool { spare: Mutex::new((Vec::new(), fresh)), promised: AtomicU64::new(0) }
    }
}

/// Lends out the pages of an arena.
pub(crate) struct Pool<'m> {
    /// Those that have been used, which go first, and those that have not.
    spare: Mutex<(Vec<Page<'m>>, IterMut<'m, [u64; PAGE_WORDS]>)>,
    promised: AtomicU64,
}

impl<'m> Pool<'m> {
    /// The bytes that the living shadows may come to use.
    pub(super) fn promised(&self) -> u64 {
        self.promised.load(Ordering::Relaxed)
    }

    fn blank_page(&self) -> Page<'m> {
        let mut spare = locked(&self.spare);
        let page = spare.0.pop().or_else(|| spare.1.next());
        drop(spare);
        let page = page.expect("the schedule promises no more than the arena holds");
        // A fresh page too: if it were first read, it would be faulted in twice.
        page.fill(0);
        page
    }
}

pub(super) struct Shadow<'a> {
    pages: Vec<Mutex<Option<Page<'a>>>>,
    /// Where each page is, for hints to the cache, which take no lock.
    addresses: Vec<AtomicUsize>,
    pool: &'a Pool<'a>,
}

/// Cuts a range of bits at the page boundaries, as (page, first bit in it, bits before, bits).
fn by_page(bits: Range<u64>) -> impl Iterator<Item = (usize, usize, usize, usize)> {
    let pages = if bits.is_empty() { 0..0 } else { bits.start / PAGE_BITS..bits.end.div_ceil(PAGE_BITS) };
    pages.map(move |page| {
        let (start, end) = (bits.start.max(page * PAGE_BITS), bits.end.min((page + 1) * PAGE_BITS));
        (page as usize, (start % PAGE_BITS) as usize, (start - bits.start) as usize, (end - start) as usize)
    })
}

impl<'a> Shadow<'a> {
    pub(super) fn bytes(bits: u64) -> u64 {
        bits.div_ceil(PAGE_BITS) * PAGE_BYTES
    }

    pub(super) fn new(bits: u64, pool: &'a Pool<'a>) -> Self {
        pool.promised.fetch_add(Self::bytes(bits), Ordering::Relaxed);
        let pages = 0..bits.div_ceil(PAGE_BITS);
        Self {
            pages: pages.clone().map(|_| Mutex::default()).collect(),
            addresses: pages.map(|_| 0.into()).collect(),
            pool,
        }
    }

    #[inline(always)]
    fn written<'p>(&self, page: &'p mut Option<Page<'a>>) -> &'p mut [u64] {
        &mut page.get_or_insert_with(|| self.pool.blank_page())[..]
    }

    /// ORs these bits into the target, from its bit `to` on.
    #[inline(always)]
    pub(super) fn read_into(&self, bits: Range<u64>, target: &mut [u64], to: usize) {
        for (page, from, before, count) in by_page(bits) {
            if let Some(page) = &*locked(&self.pages[page]) {
                or_far_bits(target, to + before, &page[..], from, count);
            }
        }
    }

    /// ORs the source, from this bit on, into these bits.
    #[inline(always)]
    pub(super) fn write(&self, bits: Range<u64>, source: &[u64], from: usize) {
        for (page, to, before, count) in by_page(bits) {
            let mut page = locked(&self.pages[page]);
            or_bits(self.written(&mut page), to, source, from + before, count);
        }
    }

    pub(super) fn fill(&self, bits: Range<u64>) {
        for (page, to, _, count) in by_page(bits) {
            fill_bits(self.written(&mut locked(&self.pages[page])), to..to + count);
        }
    }

    /// Sets the bit at `origin + offset`, in wrapping arithmetic, for each ascending offset.
    #[inline(always)]
    pub(super) fn mark(&self, origin: u64, mut offsets: &[u32]) {
        while let Some(&first) = offsets.first() {
            let index = origin.wrapping_add(first.into()) / PAGE_BITS;
            let start = origin.wrapping_sub(index * PAGE_BITS);
            let (here, later) =
                offsets.split_at(offsets.partition_point(|&at| start.wrapping_add(at.into()) < PAGE_BITS));
            let mut page = locked(&self.pages[index as usize]);
            set_bits(self.written(&mut page), start as u32, here);
            offsets = later;
        }
    }

    /// ORs these bits into later ones that do not overlap them, starting at `to`.
    #[inline(always)]
    pub(super) fn copy(&self, bits: Range<u64>, to: u64) {
        for (source_page, from, before, count) in by_page(bits) {
            let to = to + before as u64;
            // Locks are taken in the order of the pages, so none can wait in a circle.
            let mut source = locked(&self.pages[source_page]);
            let Some(source) = source.as_mut() else { continue };
            for (page, to, before, count) in by_page(to..to + count as u64) {
                let from = from + before;
                if page != source_page {
                    let mut page = locked(&self.pages[page]);
                    or_bits(self.written(&mut page), to, &source[..], from, count);
                    continue;
                }
                // The two ranges may share one word, so its source bits go by way of a copy.
                let (low, high) = source.split_at_mut(to / 64);
                let apart = count.min((64 * low.len()).saturating_sub(from));
                let shared = [high[0]];
                or_bits(high, to % 64, low, from, apart);
                or_bits(high, to % 64 + apart, &shared, (from + apart) % 64, count - apart);
            }
        }
    }
}

/// Shows the sweep of a thin tile one page of each shadow above it.
///
/// It locks them from the top shadow down, and lets go of all before it turns, so no two can wait in a circle.
pub(super) struct Windows<'s, 'a>(Vec<Window<'s, 'a>>);

struct Window<'s, 'a> {
    shadow: &'s Shadow<'a>,
    /// Where the tile starts in it.
    start: u64,
    page: Option<MutexGuard<'s, Option<Page<'a>>>>,
    /// In place of a page: the bits on both sides of its end.
    seam: [u64; 2 * Sweeper::REACH / 64],
    place: usize,
}

impl<'s, 'a> Windows<'s, 'a> {
    pub(super) fn new(from_the_top: impl Iterator<Item = (&'s Shadow<'a>, u64)>) -> Self {
        Self(from_the_top.map(|(shadow, start)| Window { shadow, start, page: None, seam: [0; _], place: 0 }).collect())
    }
}

impl Shadows for Windows<'_, '_> {
    fn turn_to(&mut self, bit: usize) {
        self.0.iter_mut().for_each(|window| window.page = None);
        for window in &mut self.0 {
            let (at, pages) = (window.start + bit as u64, &window.shadow.pages);
            window.place = (at % PAGE_BITS) as usize;
            if window.place + Sweeper::REACH <= PAGE_BITS as usize {
                let index = (at / PAGE_BITS) as usize;
                let address = window.page.insert(locked(&pages[index])).as_ref().map_or(0, |page| page.as_ptr().addr());
                if window.shadow.addresses[index].load(Ordering::Relaxed) != address {
                    window.shadow.addresses[index].store(address, Ordering::Relaxed);
                }
            } else {
                (window.seam, window.place) = ([0; _], 0);
                let end = (at + 2 * Sweeper::REACH as u64).min(pages.len() as u64 * PAGE_BITS);
                window.shadow.read_into(at..end, &mut window.seam, 0);
            }
        }
    }

    #[inline(always)]
    fn address_of(&self, bit: usize) -> usize {
        let Some(lowest) = self.0.last() else { return 0 };
        let at = lowest.start + bit as u64;
        let page = lowest.shadow.addresses.get((at / PAGE_BITS) as usize);
        page.map_or(0, |page| page.load(Ordering::Relaxed) + (at % PAGE_BITS / 8) as usize)
    }

    fn windows(&self) -> impl Iterator<Item = (&[u64], usize)> {
        static BLANK: [u64; PAGE_WORDS] = [0; _];
        self.0.iter().rev().map(|window| match &window.page {
            Some(page) => (&page.as_deref().unwrap_or(&BLANK)[..], window.place),
            None => (&window.seam[..], window.place),
        })
    }
}

impl Drop for Shadow<'_> {
    fn drop(&mut self) {
        locked(&self.pool.spare).0.extend(self.pages.iter().filter_map(|page| locked(page).take()));
        self.pool.promised.fetch_sub(self.pages.len() as u64 * PAGE_BYTES, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sweep::set_bit;

    #[test]
    fn pages_behave_like_one_array() {
        let (mut rng, mut arena) = (fastrand::Rng::with_seed(9), Arena::new(3 * PAGE_BYTES).unwrap());
        let (pool, size) = (arena.pool(), 3 * PAGE_BITS);
        for _ in 0..300 {
            let (shadow, mut model) = (Shadow::new(size, &pool), vec![0; size as usize / 64]);
            let scale = 1 << rng.u32(3..19);
            let (start, count) = (PAGE_BITS - rng.u64(..scale), rng.u64(..scale));
            let offsets: Vec<u32> = (0..count as u32).step_by(rng.usize(1..=scale as usize / 8)).collect();
            shadow.mark(start, &offsets);
            let to = start + count + rng.u64(..scale);
            shadow.copy(start..start + count, to);
            for offset in offsets {
                [start, to].iter().for_each(|origin| set_bit(&mut model, *origin as usize + offset as usize));
            }
            let mut bits = vec![0; model.len()];
            shadow.read_into(0..size, &mut bits, 0);
            assert!(bits == model, "{start} {count} {to}");
        }
        assert_eq!(pool.promised(), 0);
    }
}
