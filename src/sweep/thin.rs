//! Bands of long pairs, swept with their wins left where they lie.
//!
//! Such a band has one P-position in thousands, and most of its bits are never looked at. So
//! copying the shadows above it into one buffer would cost far more than the sweep.

use std::ops::Range;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::cursor::{Cursor, Words};
use super::kernel::Task;
use super::line::{LINE, Line, WORDS};
use super::open_words::{FULL, OpenWords, advance};
use super::pairs::{Slice, Wins, solve_by_lines};
use super::tables::Method;
use super::widen::widen;
use super::{Band, Tables};

/// The slices of pairs lie far apart, so each is fetched this many slices early.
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

    /// # Safety
    /// For this and the next: the CPU has the kernel's instructions. Each window then holds a line and a word from any bit
    /// that it has reached, and lasts until the next turn.
    #[inline(always)]
    unsafe fn lowest_word(&mut self, bit: usize) -> u64 {
        self.reach(bit);
        // SAFETY: as above.
        unsafe { self.lowest.0.word_at(bit.wrapping_add(self.lowest.1)) }
    }

    #[inline(always)]
    unsafe fn line<L: Line>(&mut self, bit: usize) -> L {
        self.reach(bit);
        // SAFETY: as above.
        unsafe {
            let mut line = L::load_bits(self.lowest.0, bit.wrapping_add(self.lowest.1));
            for &(words, shift) in &self.others {
                line = line.or(L::load_bits(words, bit.wrapping_add(shift)));
            }
            line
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

/// Where a later slice starts, unless the last part has reached its cap.
#[inline(always)]
fn start_ahead(slice: Slice) -> usize {
    slice.start + AHEAD * slice.size + AHEAD * (AHEAD - 1) / 2
}

/// The wins of a band of pairs.
struct InPairs<'r, 'a, S> {
    reader: &'r mut Reader<'a, S>,
    open_words: &'r [AtomicU16],
    /// The longest run of full words that has been met in the band's shadow.
    run: Range<usize>,
}

impl<S: Shadows> InPairs<'_, '_, S> {
    /// The first word of the shadow from this one on that is not full, or else one from `end` on.
    #[inline(always)]
    unsafe fn past_full(&mut self, shadow: Words, from: usize, end: usize) -> usize {
        let mut to = if self.run.contains(&from) { self.run.end } else { from };
        // SAFETY: the caller's shadow has the words before `end`.
        while to < end && unsafe { *shadow.add(to).get() } == !0 {
            to = if to == self.run.start { self.run.end.max(to + 1) } else { to + 1 };
        }
        if self.run.contains(&from) {
            self.run.end = to;
        } else if to - from > self.run.len() {
            self.run = from..to;
        }
        to
    }
}

impl<S: Shadows> Wins for InPairs<'_, '_, S> {
    #[inline(always)]
    fn is_full(&self, slice: usize) -> bool {
        self.open_words[slice].load(Relaxed) == FULL
    }

    #[inline(always)]
    unsafe fn first_zero<L: Line>(&mut self, slice: Slice, shadow: Words) -> Option<usize> {
        if let Some(later) = self.open_words.get(slice.index + AHEAD) {
            for word in [usize::from(later.load(Relaxed)), self.run.end] {
                L::prefetch(self.reader.shadows.address_of(start_ahead(slice) + 64 * word));
            }
        }
        // SAFETY: each load starts inside the slice.
        unsafe {
            let reader = &mut *self.reader;
            let open = advance(&self.open_words[slice.index], slice.size, |at| reader.lowest_word(slice.start + at))?;
            let mut word = open.max(slice.first_word);
            // It is mostly in the first word. A line would wait for the bit that the last slice has stored.
            if reader.others.is_empty() && 64 * word < slice.end_bit {
                let zeros = !(reader.lowest_word(slice.start + 64 * word) | shadow.add(word).get());
                if zeros != 0 {
                    return Some(64 * word + zeros.trailing_zeros() as usize);
                }
                word += 1;
            }
            loop {
                word = self.past_full(shadow, word, slice.end_bit.div_ceil(64));
                if 64 * word >= slice.end_bit {
                    return None;
                }
                let line = self.reader.line::<L>(slice.start + 64 * word).or(L::load(shadow.add(word)));
                if let Some(zero) = line.first_zero() {
                    return Some(64 * word + zero);
                }
                word += WORDS;
            }
        }
    }
}

/// The wins of a block of pairs that is one slice of the band. The band's own shadow is among them.
struct InSlice<'r, 'a, S> {
    reader: &'r mut Reader<'a, S>,
    open_words: &'r [AtomicU16],
    /// Where it starts in the band.
    start: usize,
    own_shadow: Words,
    /// Whether the open words are brought up to date.
    advances: bool,
}

impl<S: Shadows> Wins for InSlice<'_, '_, S> {
    #[inline(always)]
    fn is_full(&self, slice: usize) -> bool {
        self.open_words[slice].load(Relaxed) == FULL
    }

    #[inline(always)]
    unsafe fn first_zero<L: Line>(&mut self, slice: Slice, shadow: Words) -> Option<usize> {
        let (reader, remembered, start) = (&mut *self.reader, &self.open_words[slice.index], self.start + slice.start);
        // SAFETY: each load starts inside the slice.
        unsafe {
            let open = if self.advances {
                advance(remembered, slice.size, |at| reader.lowest_word(start + at))?
            } else {
                remembered.load(Relaxed).into()
            };
            let mut at = 64 * open.max(slice.first_word);
            while at < slice.end_bit {
                let line = reader.line::<L>(start + at).or(L::load_bits(self.own_shadow, slice.start + at));
                let ahead = (self.start + start_ahead(slice) + at).wrapping_add(reader.lowest.1);
                L::prefetch(reader.lowest.0.add(ahead / 64).address());
                if let Some(zero) = line.or(L::load(shadow.add(at / 64))).first_zero() {
                    return Some(at + zero);
                }
                at += LINE;
            }
        }
        None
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
                // Such a band has no P-position, but a shadow that is closed must be so over its last slice.
                if open_words.first_open_slice(0) > last && shadow.word_at(first.min(low_cap)) & 1 == 0 {
                    return found;
                }
                let mut wins = InPairs { reader, open_words: open_words.of_block(0), run: 0..0 };
                return solve_by_lines::<L>([first, last, low_cap], 0, &mut wins, shadow, 0, found);
            }
            for slice in first..=last {
                let (level, cap) = tables.inner(band.level, slice);
                let Method::Pairs { low_cap } = tables.level(level).method else { unreachable!("the band is thin") };
                let (mut listed, open) = (found, open_words.first_open_slice(slice));
                if open <= cap {
                    scratch.slice(cap.min(low_cap) / 64 + 1).fill(0);
                    let advances = open_words.are_due(slice);
                    let mut wins =
                        InSlice { reader, open_words: open_words.of_block(slice), start, own_shadow: shadow, advances };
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
