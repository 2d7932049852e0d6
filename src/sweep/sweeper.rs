//! One thread's working memory: a few lanes, each with a band in hand.

use super::bits::Bits;
use super::block::{Buffers, Frame, Walk};
use super::cursor::{Cursor, Words, words_for};
use super::kernel::{Kernel, Task};
use super::line::{LINE, Line, WORDS};
use super::open_words::OpenWords;
use super::sieve::take_turns;
use super::thin::{Shadows, Thin};
use super::{Band, Tables};

/// The buffers of one band.
#[derive(Default)]
struct Lane {
    wins: Bits,
    shadow: Bits,
    scratch: Bits,
    found: Vec<u32>,
    frames: Vec<Frame>,
    is_busy: bool,
}

pub(crate) struct Sweeper<'a> {
    tables: &'a Tables<'a>,
    kernel: Kernel,
    lanes: Vec<Lane>,
    /// One for each lane. Those of the busy lanes point into their buffers.
    walks: Vec<Walk>,
}

// SAFETY: its pointers lead only into its own buffers, and into the tables, which never change.
unsafe impl Send for Sweeper<'_> {}

/// A finished band.
pub(crate) struct Swept<'a> {
    /// Its P-positions, as ascending offsets.
    pub(crate) found: &'a [u32],
    /// Over its last slice, unwidened, if the band keeps it.
    pub(crate) shadow: &'a [u64],
}

impl<'a> Sweeper<'a> {
    /// How many bits a load may read, from any bit of a word.
    pub(crate) const REACH: usize = LINE + 64;

    pub(crate) fn new(tables: &'a Tables<'a>, kernel: Kernel, lanes: usize) -> Self {
        let walks = (0..lanes).map(|_| Walk::idle()).collect();
        Self { tables, kernel, lanes: (0..lanes).map(|_| Lane::default()).collect(), walks }
    }

    /// Puts a band in a lane. Says whether it is finished already, as those of two parts are.
    ///
    /// `inherit` is given two sets of bits to fill: the positions of the band that win by a bite in
    /// a part above it, which it must clear, and the shadow over its first slice, which is clear.
    pub(crate) fn begin<E>(
        &mut self,
        lane: usize,
        band: Band,
        inherit: impl FnOnce(&mut [u64], &mut [u64]) -> Result<(), E>,
    ) -> Result<bool, E> {
        let (tables, strip) = (self.tables, self.tables.strip);
        let positions = checked_size(tables, band);
        let (walk, lane) = (&mut self.walks[lane], &mut self.lanes[lane]);
        (*walk, lane.is_busy) = (Walk::idle(), false);
        // Each block inside has wins, and a shadow as large as its own last slice.
        let (mut block, mut scratch, mut depth) = (strip.inner(band.level, band.last), 0, 1);
        while strip.parts(block.level) != Some(0) {
            let sizes = [block.level, block.level - 1].map(|level| strip.block(level, block.cap) as usize);
            scratch += sizes.iter().map(|&bits| words_for(bits).next_multiple_of(WORDS)).sum::<usize>();
            (block, depth) = (strip.inner(block.level, block.cap), depth + 1);
        }
        let wins = lane.wins.uncleared(words_for(positions));
        let shadow = lane.shadow.uncleared(words_for(strip.block(band.level - 1, band.last) as usize));
        // Only pairs look past the end of their shadow.
        let cleared = if strip.parts(band.level) == Some(2) { band.last } else { band.first };
        shadow[..words_for(strip.block(band.level - 1, cleared) as usize)].fill(0);
        inherit(wins, shadow)?;
        let buffers = Buffers {
            wins: Words::reading(wins),
            shadow: Words::writing(shadow),
            scratch: Words::writing(lane.scratch.uncleared(scratch)),
            found: room_for(&mut lane.found, positions + 1),
            frames: room_for(&mut lane.frames, depth),
        };
        // SAFETY: the tables cover the band, and the buffers have the sizes that it needs. Nothing
        // touches those of a busy lane.
        lane.is_busy = unsafe { self.kernel.run(Begin { tables, walk, band, buffers }) };
        Ok(!lane.is_busy)
    }

    /// Sweeps a band that has the shape that `Band::pairs` asks for, with its wins left in the shadows above it.
    ///
    /// `inherit` fills the shadow over its first slice. `open_words` goes with the lowest of the shadows.
    pub(crate) fn sweep_thin(
        &mut self,
        lane: usize,
        band: Band,
        shadows: &mut impl Shadows,
        open_words: &OpenWords,
        inherit: impl FnOnce(&mut [u64]),
    ) {
        let (tables, strip) = (self.tables, self.tables.strip);
        checked_size(tables, band);
        let (walk, lane) = (&mut self.walks[lane], &mut self.lanes[lane]);
        (*walk, lane.is_busy) = (Walk::idle(), false);
        let pairs = band.pairs(strip).expect("the band is thin");
        let blocks = if pairs.level == band.level { 1 } else { (band.last - band.first) as usize + 1 };
        let found = room_for(&mut lane.found, blocks * (pairs.cap as usize + 1) + 1);
        let shadow = lane.shadow.cleared(words_for(strip.block(band.level - 1, band.last) as usize));
        inherit(shadow);
        let scratch = lane.scratch.uncleared(words_for(strip.block(pairs.level - 1, pairs.cap) as usize));
        let (shadow, scratch) = (Words::writing(shadow), Words::writing(scratch));
        // SAFETY: the tables cover the band, and the buffers have the sizes that it needs.
        walk.sieve.found =
            unsafe { self.kernel.run(Thin { tables, band, shadows, open_words, shadow, scratch, found }) };
    }

    /// Works on the busy lanes, if there are any, until one is finished, and returns it.
    pub(crate) fn finish_one(&mut self) -> Option<usize> {
        let busy = || (0..self.lanes.len()).filter(|&lane| self.lanes[lane].is_busy);
        let (walks, first) = (self.walks.as_mut_ptr(), busy().next()?);
        // SAFETY: the walk of a busy lane is paused in a twig, and the ring holds only those.
        let finished = unsafe {
            for (lane, next) in busy().zip(busy().skip(1).chain([first])) {
                (*walks.add(lane)).sieve.next = walks.add(next).cast();
            }
            self.kernel.run(Continue { tables: self.tables, turn: walks.add(first) }).offset_from_unsigned(walks)
        };
        self.lanes[finished].is_busy = false;
        Some(finished)
    }

    pub(crate) fn swept(&self, lane: usize) -> Swept<'_> {
        let (end, lane) = (self.walks[lane].sieve.found, &self.lanes[lane]);
        assert!(!lane.is_busy && end != Cursor::nowhere());
        let start = lane.found.as_ptr();
        // SAFETY: the walk has written the list from its start to this end.
        let found = unsafe { std::slice::from_raw_parts(start, end.past(start)) };
        Swept { found, shadow: lane.shadow.words() }
    }
}

/// The positions in a band. The raw accesses rest on its being part of the strip.
fn checked_size(tables: &Tables, Band { level, first, last, .. }: Band) -> usize {
    let strip = tables.strip;
    assert!(first <= last && last <= strip.cap(level) && level > 0);
    assert!(strip.parts(level).is_none_or(|parts| parts > 1 || (parts == 1 && first == 0)));
    let positions = strip.block(level, last) - strip.slice_start(level, first);
    assert!(positions <= u64::from(u32::MAX) - LINE as u64);
    positions as usize
}

fn room_for<T>(list: &mut Vec<T>, entries: usize) -> Cursor<T> {
    if list.capacity() < entries || cfg!(test) {
        *list = Vec::new();
        list.reserve_exact(entries + if cfg!(test) { 0 } else { entries / 8 });
    }
    Cursor::filling(&mut list.spare_capacity_mut()[..entries])
}

struct Begin<'a> {
    tables: &'a Tables<'a>,
    walk: &'a mut Walk,
    band: Band,
    buffers: Buffers,
}

impl Task for Begin<'_> {
    type Output = bool;

    #[inline(always)]
    unsafe fn run<L: Line>(self) -> bool {
        // SAFETY: passed on to the caller.
        unsafe { self.walk.begin::<L>(self.tables, self.band, self.buffers) }
    }
}

struct Continue<'a> {
    tables: &'a Tables<'a>,
    turn: *mut Walk,
}

impl Task for Continue<'_> {
    type Output = *mut Walk;

    #[inline(always)]
    unsafe fn run<L: Line>(mut self) -> *mut Walk {
        // SAFETY: passed on to the caller; a walk that resumes is paused in a twig again.
        unsafe {
            loop {
                let walk = take_turns::<L>(self.tables, self.turn.cast()).cast::<Walk>();
                if !(*walk).resume::<L>(self.tables) {
                    return walk;
                }
                self.turn = (*walk).sieve.next.cast();
            }
        }
    }
}
