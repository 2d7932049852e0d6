//! One thread's working memory: a few lanes, each with a band in hand.

use super::bits::Bits;
use super::block::{Buffers, Frame, Walk};
use super::kernel::{Kernel, Task};
use super::line::{LINE, Line};
use super::sieve::take_turns;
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
    tables: &'a Tables,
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
    pub(crate) fn new(tables: &'a Tables, kernel: Kernel, lanes: usize) -> Self {
        let walks = (0..lanes).map(|_| Walk::idle()).collect();
        Self { tables, kernel, lanes: (0..lanes).map(|_| Lane::default()).collect(), walks }
    }

    /// Puts a band in a lane. Says whether it is finished already, as those of two rows are.
    ///
    /// `inherit` is given two cleared sets of bits to fill: the positions of the band that win by
    /// a bite in a row above it, and the shadow over its first slice.
    pub(crate) fn begin<E>(
        &mut self,
        lane: usize,
        band: Band,
        inherit: impl FnOnce(&mut [u64], &mut [u64]) -> Result<(), E>,
    ) -> Result<bool, E> {
        let (tables, Band { rows, first, last, .. }) = (self.tables, band);
        assert!(rows >= 1 && first <= last && (rows > 1 || first == 0));
        let before = first.checked_sub(1).map_or(0, |slice| tables.checked_block(rows, slice));
        let positions = tables.checked_block(rows, last) - before;
        assert!(u32::try_from(positions + LINE).is_ok());
        let (walk, lane) = (&mut self.walks[lane], &mut self.lanes[lane]);
        (*walk, lane.is_busy) = (Walk::idle(), false);
        // Loads and stores go by whole lines, so every buffer has spare ones past its end.
        let padded = |rows: usize| tables.checked_block(rows, last) + 4 * LINE;
        let scratch = lane.scratch.uncleared(2 * (0..rows).map(padded).sum::<usize>()).as_mut_ptr();
        let (wins, shadow) = (lane.wins.cleared(positions + 4 * LINE), lane.shadow.cleared(padded(rows - 1)));
        inherit(wins, shadow)?;
        lane.found.reserve(positions + 1);
        lane.frames.reserve(rows);
        let (found, frames) = (lane.found.as_mut_ptr(), lane.frames.as_mut_ptr());
        let buffers = Buffers { wins: wins.as_ptr(), shadow: shadow.as_mut_ptr(), scratch, found, frames };
        // SAFETY: the tables cover the band, and the buffers have the sizes that it needs. Nothing
        // touches those of a busy lane.
        lane.is_busy = unsafe { self.kernel.run(Begin { tables, walk, band, buffers }) };
        Ok(!lane.is_busy)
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
        assert!(!lane.is_busy && !end.is_null());
        let start = lane.found.as_ptr();
        // SAFETY: the walk has written the list from its start to this end.
        let found = unsafe { std::slice::from_raw_parts(start, end.offset_from_unsigned(start)) };
        Swept { found, shadow: lane.shadow.words() }
    }
}

struct Begin<'a> {
    tables: &'a Tables,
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
    tables: &'a Tables,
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
