//! Bands of long pairs, swept with their wins left where they lie.
//!
//! Such a band has one P-position in thousands, and most of its bits are never looked at. So
//! copying the shadows above it into one buffer would cost far more than the sweep.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::cursor::{Cursor, Words};
use super::kernel::Task;
use super::line::{LINE, Line, WORDS};
use super::pairs::{Wins, solve_by_lines};
use super::tables::Method;
use super::widen::widen;
use super::{Band, Tables};

/// The shadows above a band, whose OR is its wins.
pub(crate) trait Shadows {
    /// Turns to a bit of the band.
    fn turn_to(&mut self, bit: usize);

    /// For each shadow, the lowest first: some of its words, and where that bit is in them. At
    /// least `Sweeper::REACH` bits follow it.
    fn windows(&self) -> impl Iterator<Item = (&[u64], usize)>;
}

/// Reads lines through the windows, and turns them when it must.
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

    #[inline(always)]
    unsafe fn lowest_line<L: Line>(&mut self, at: usize) -> L {
        if at.wrapping_sub(self.from) >= self.count {
            self.turn_to(at);
        }
        // SAFETY: the window holds a line and a word from there on, and lasts until the next turn.
        unsafe { L::load_bits(self.lowest.0, at.wrapping_add(self.lowest.1)) }
    }

    #[inline(always)]
    unsafe fn line<L: Line>(&mut self, at: usize) -> L {
        // SAFETY: as in `lowest_line`.
        unsafe {
            let mut line = self.lowest_line::<L>(at);
            for &(words, shift) in &self.others {
                line = line.or(L::load_bits(words, at.wrapping_add(shift)));
            }
            line
        }
    }
}

/// The wins of a band of pairs. The lowest shadow only ever gains bits, so each slice remembers how
/// many of its words are full.
struct Remembering<'a, S> {
    reader: Reader<'a, S>,
    full_words: &'a [AtomicU32],
}

impl<S: Shadows> Wins for Remembering<'_, S> {
    #[inline(always)]
    unsafe fn line<L: Line>(&mut self, at: usize) -> L {
        // SAFETY: passed on to the caller.
        unsafe { self.reader.line(at) }
    }

    #[inline(always)]
    unsafe fn full_words<L: Line>(&mut self, slice: usize, start: usize, length: usize) -> usize {
        let Some(remembered) = self.full_words.get(slice) else { return 0 };
        let mut at = 64 * remembered.load(Relaxed) as usize;
        while at < length {
            // SAFETY: the bit is in the slice.
            let zero = unsafe { self.reader.lowest_line::<L>(start + at).first_zero() };
            at = length.min(at + zero.unwrap_or(LINE));
            remembered.store((at / 64) as u32, Relaxed);
            if zero.is_some() {
                break;
            }
        }
        at / 64
    }
}

/// The wins of one slice of a band of three parts: those from above, and the band's own shadow.
struct Slice<'r, 'a, S> {
    reader: &'r mut Reader<'a, S>,
    start: usize,
    shadow: Words,
}

impl<S: Shadows> Wins for Slice<'_, '_, S> {
    #[inline(always)]
    unsafe fn line<L: Line>(&mut self, at: usize) -> L {
        // SAFETY: passed on to the caller.
        unsafe { self.reader.line::<L>(self.start + at).or(L::load_bits(self.shadow, at)) }
    }
}

/// A band of pairs, or one whose every slice is a block of pairs.
pub(super) struct Thin<'a, S> {
    pub(super) tables: &'a Tables<'a>,
    pub(super) band: Band,
    pub(super) shadows: &'a mut S,
    pub(super) full_words: &'a [AtomicU32],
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
        let Self { tables, band, shadows, full_words, shadow, scratch, mut found } = self;
        let (first, last) = (band.first as usize, band.last as usize);
        let mut reader = Reader { shadows, lowest: (Words::nowhere(), 0), others: Vec::new(), from: 0, count: 0 };
        // SAFETY: passed on to the caller; the offsets that are listed lie in their slice.
        unsafe {
            if let Method::Pairs { low_cap } = tables.level(band.level).method {
                let mut wins = Remembering { reader, full_words };
                return solve_by_lines::<L>([first, last, low_cap], 0, &mut wins, shadow, 0, found);
            }
            let mut start = 0;
            for slice in first..=last {
                let (level, cap) = tables.inner(band.level, slice);
                let Method::Pairs { low_cap } = tables.level(level).method else { unreachable!("the band is thin") };
                scratch.slice(cap.min(low_cap) / 64 + 1).fill(0);
                let (mut listed, mut wins) = (found, Slice { reader: &mut reader, start, shadow });
                found = solve_by_lines::<L>([0, cap, low_cap], 0, &mut wins, scratch, start as u32, found);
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
