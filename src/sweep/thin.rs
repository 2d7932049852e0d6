//! Bands of long pairs, swept with their wins left where they lie.
//!
//! Such a band has one P-position in thousands, and most of its bits are never looked at. So
//! copying the shadows above it into one buffer would cost far more than the sweep.
//!
//! The shadow just above is nearly all ones, and only ever gains bits. So each slice of pairs
//! remembers its first open word in it, or that it has none:
//!
//! ```text
//! slice c      1111 1111 1111 1111 1        full: it is skipped
//! slice c + 1  1111 1111 1101 0100 00       the search starts at the third word
//! ```

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::cursor::{Cursor, Words};
use super::kernel::Task;
use super::line::{Line, WORDS};
use super::pairs::{Wins, solve_by_lines};
use super::tables::Method;
use super::widen::widen;
use super::{Band, Tables};
use crate::rank::{Block, Strip};

/// In place of a first open word.
const FULL: u16 = u16::MAX;
/// The slices of a band of pairs lie far apart, so each is fetched this many slices early.
const AHEAD: usize = 12;

/// The shadows above a band, whose OR is its wins.
pub(crate) trait Shadows {
    /// Turns to a bit of the band.
    fn turn_to(&mut self, bit: usize);

    /// For each shadow, the lowest first: some of its words, and where that bit is in them. At
    /// least `Sweeper::REACH` bits follow it.
    fn windows(&self) -> impl Iterator<Item = (&[u64], usize)>;

    /// Where this bit of the lowest is likely to be. It is only a hint to the cache.
    fn address_of(&self, bit: usize) -> usize;
}

/// The first open word of each slice of pairs in one shadow.
#[derive(Default)]
pub(crate) struct OpenWords {
    words: Vec<AtomicU16>,
    /// The entries for each block of pairs: one for each slice, and then the first slice that is not full.
    stride: usize,
}

impl OpenWords {
    /// For the shadow whose tails are this block. It is empty unless a band of the block can be thin.
    pub(crate) fn new(strip: &Strip, tails: Block, thin_cap: u32) -> Self {
        let band = Band { level: tails.level, first: tails.cap, last: tails.cap, keeps_shadow: false };
        let pairs = (strip.parts(tails.level) != Some(0)).then(|| band.pairs(strip)).flatten();
        let Some(pairs) = pairs.filter(|pairs| pairs.cap.min(strip.cap(pairs.level - 1)) >= thin_cap) else {
            return Self::default();
        };
        let (blocks, stride) =
            (if pairs.level == tails.level { 1 } else { tails.cap as usize + 1 }, pairs.cap as usize + 2);
        Self { words: (0..blocks * stride).map(|_| AtomicU16::new(0)).collect(), stride }
    }

    fn of_block(&self, block: usize) -> &[AtomicU16] {
        &self.words[block * self.stride..][..self.stride - 1]
    }

    /// Most full slices come first in their block, and are passed over together.
    fn first_open_slice(&self, block: usize) -> usize {
        let remembered = &self.words[(block + 1) * self.stride - 1];
        let known = usize::from(remembered.load(Relaxed));
        let first = known + self.of_block(block)[known..].iter().take_while(|word| word.load(Relaxed) == FULL).count();
        remembered.store(u16::try_from(first).unwrap_or(u16::MAX), Relaxed);
        first
    }
}

/// Reads through the windows, and turns them when it must.
struct Reader<'a, S> {
    shadows: &'a mut S,
    /// Each with what to add to a bit of the band, in wrapping arithmetic.
    lowest: (Words, usize),
    others: Vec<(Words, usize)>,
    /// A line may start at so many bits from this one on.
    from: usize,
    count: usize,
}

impl<S: Shadows> Reader<'_, S> {
    #[inline(always)]
    fn reach(&mut self, bit: usize) {
        if bit.wrapping_sub(self.from) >= self.count {
            self.turn_to(bit);
        }
    }

    #[cold]
    #[inline(never)]
    fn turn_to(&mut self, bit: usize) {
        self.shadows.turn_to(bit);
        (self.from, self.count) = (bit, usize::MAX);
        self.others.clear();
        for (words, place) in self.shadows.windows() {
            let starts = 64 * words.len().saturating_sub(WORDS);
            assert!(place < starts);
            self.count = self.count.min(starts - place);
            self.others.push((Words::reading(words), place.wrapping_sub(bit)));
        }
        self.lowest = self.others.swap_remove(0);
    }
}

/// The wins of one block of pairs. If it is a slice of the band, the band's own shadow is among them.
struct Pairs<'r, 'a, S, const IS_SLICE: bool> {
    reader: &'r mut Reader<'a, S>,
    open_words: &'r [AtomicU16],
    /// Where it starts in the band.
    start: usize,
    own_shadow: Words,
}

impl<S: Shadows, const IS_SLICE: bool> Wins for Pairs<'_, '_, S, IS_SLICE> {
    #[inline(always)]
    unsafe fn line<L: Line>(&mut self, at: usize) -> L {
        let (reader, bit) = (&mut *self.reader, self.start + at);
        reader.reach(bit);
        // SAFETY: each window holds a line and a word from there on, and lasts until the next turn.
        unsafe {
            L::prefetch(reader.lowest.0.add(bit.wrapping_add(reader.lowest.1) / 64 + 4 * WORDS).address());
            let mut line = L::load_bits(reader.lowest.0, bit.wrapping_add(reader.lowest.1));
            for &(words, shift) in &reader.others {
                line = line.or(L::load_bits(words, bit.wrapping_add(shift)));
            }
            if IS_SLICE { line.or(L::load_bits(self.own_shadow, at)) } else { line }
        }
    }

    #[inline(always)]
    unsafe fn first_open_word<L: Line>(&mut self, slice: usize, start: usize, length: usize) -> Option<usize> {
        let remembered = &self.open_words[slice];
        let mut word = usize::from(Some(remembered.load(Relaxed)).filter(|&word| word != FULL)?);
        if !IS_SLICE && let Some(later) = self.open_words.get(slice + AHEAD) {
            let bit = start + AHEAD * length + AHEAD * (AHEAD - 1) / 2 + 64 * usize::from(later.load(Relaxed));
            let address = self.reader.shadows.address_of(bit);
            [address, address + 64].into_iter().for_each(L::prefetch);
        }
        loop {
            let bit = self.start + start + 64 * word;
            self.reader.reach(bit);
            // SAFETY: as in `line`.
            let open = unsafe { !self.reader.lowest.0.word_at(bit.wrapping_add(self.reader.lowest.1)) };
            if 64 * word + (open.trailing_zeros() as usize) >= length {
                remembered.store(FULL, Relaxed);
                return None;
            } else if open != 0 {
                return Some(word);
            }
            word += 1;
            remembered.store(word as u16, Relaxed);
        }
    }
}

/// A band of pairs, or one whose every slice is a block of pairs.
pub(super) struct Thin<'a, S> {
    pub(super) tables: &'a Tables<'a>,
    pub(super) band: Band,
    pub(super) shadows: &'a mut S,
    pub(super) open_words: &'a OpenWords,
    /// As in `Buffers`. The scratch space is for the shadow of a block of pairs.
    pub(super) shadow: Words,
    pub(super) scratch: Words,
    /// An entry for each slice of pairs, and one more.
    pub(super) found: Cursor<u32>,
}

impl<S: Shadows> Task for Thin<'_, S> {
    type Output = Cursor<u32>;

    #[inline(always)]
    unsafe fn run<L: Line>(self) -> Cursor<u32> {
        let Self { tables, band, shadows, open_words, shadow, scratch, mut found } = self;
        let (first, last, mut start) = (band.first as usize, band.last as usize, 0);
        let reader = &mut Reader { shadows, lowest: (Words::nowhere(), 0), others: Vec::new(), from: 0, count: 0 };
        // SAFETY: passed on to the caller; the offsets that are listed lie in their slice.
        unsafe {
            if let Method::Pairs { low_cap } = tables.level(band.level).method {
                let mut wins =
                    Pairs::<_, false> { reader, open_words: open_words.of_block(0), start, own_shadow: shadow };
                return solve_by_lines::<L>([first, last, low_cap], 0, &mut wins, shadow, 0, found);
            }
            for slice in first..=last {
                let (level, cap) = tables.inner(band.level, slice);
                let Method::Pairs { low_cap } = tables.level(level).method else { unreachable!("the band is thin") };
                scratch.slice(cap.min(low_cap) / 64 + 1).fill(0);
                let mut wins =
                    Pairs::<_, true> { reader, open_words: open_words.of_block(slice), start, own_shadow: shadow };
                let (mut listed, open) = (found, open_words.first_open_slice(slice));
                if open <= cap {
                    let at = open.checked_sub(1).map_or(0, |full| tables.block(level, full));
                    found = solve_by_lines::<L>([open, cap, low_cap], at, &mut wins, scratch, start as u32, found);
                }
                while listed != found {
                    shadow.set_bit(*listed.get() as usize - start);
                    listed = listed.add(1);
                }
                if slice < last {
                    widen::<L>(tables, band.level, slice, shadow);
                }
                start += tables.block(level, cap);
            }
        }
        found
    }
}
