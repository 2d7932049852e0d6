//! The recursion over blocks. It keeps its own stack, so that it can pause at each twig.

use super::cursor::{Cursor, Words};
use super::line::{LINE, Line, WORDS};
use super::sieve::Sieve;
use super::tables::Method;
use super::widen::widen;
use super::{Band, Tables, pairs};

/// A block part way through its slices.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    level: usize,
    /// The current slice, and the last.
    slice: usize,
    last: usize,
    /// One bit for each position, set if a bite in a part above wins.
    wins: Words,
    /// The offset of the block in its tile.
    base: u32,
    /// Where the current slice and the next start in `wins`.
    start: usize,
    end: usize,
    shadow: Words,
    /// For the `wins` of the current slice, and after them for the frames below.
    scratch: Words,
    /// The first P-position of the current slice that is not in the shadow.
    listed: Cursor<u32>,
}

/// A band part way through. The sieve comes first, so that a pointer to it is one to this.
#[repr(C)]
pub(super) struct Walk {
    pub(super) sieve: Sieve,
    root: Cursor<Frame>,
    top: Cursor<Frame>,
    keeps_shadow: bool,
}

/// The memory of a band. Each set of bits has the size that `words_for` gives.
pub(super) struct Buffers {
    pub(super) wins: Words,
    /// For the last slice. In a band of pairs it is clear past the first.
    pub(super) shadow: Words,
    /// For the wins and the shadow of each block inside the last slice.
    pub(super) scratch: Words,
    /// An entry for each position, and one more.
    pub(super) found: Cursor<u32>,
    /// One for each part.
    pub(super) frames: Cursor<Frame>,
}

impl Walk {
    pub(super) fn idle() -> Self {
        let none = Cursor::nowhere();
        Self { sieve: Sieve::idle(Cursor::nowhere()), root: none, top: none, keeps_shadow: false }
    }

    /// Goes as far as the first twig. Returns `false` if the band is finished without one.
    ///
    /// # Safety
    /// The CPU has the kernel's instructions, the tables cover the band, and the buffers are as
    /// they say, and stay so until the band is finished.
    #[inline(always)]
    pub(super) unsafe fn begin<L: Line>(&mut self, tables: &Tables, band: Band, buffers: Buffers) -> bool {
        let (level, slice, last) = (band.level, band.first as usize, band.last as usize);
        let Buffers { wins, shadow, scratch, found, frames: root } = buffers;
        *self = Self { sieve: Sieve::idle(found), root, top: root, keeps_shadow: band.keeps_shadow };
        let frame = Frame { level, slice, last, wins, base: 0, start: 0, end: 0, shadow, scratch, listed: found };
        // SAFETY: passed on to the caller.
        unsafe {
            if self.solve_at_once::<L>(tables, &frame) {
                return false;
            }
            root.write(frame);
            let is_paused = if slice == 0 { self.start_block::<L>(tables) } else { self.enter_slice::<L>(tables) };
            is_paused || self.go_on::<L>(tables)
        }
    }

    /// Goes from a finished twig to the next. Returns `false` if the band is finished instead.
    ///
    /// # Safety
    /// The walk has begun, and its sieve has just finished a twig.
    #[inline(always)]
    pub(super) unsafe fn resume<L: Line>(&mut self, tables: &Tables) -> bool {
        // SAFETY: passed on to the caller.
        unsafe {
            let frame = self.top.get_mut();
            L::load(self.sieve.shadow.words()).store(frame.shadow);
            frame.listed = self.sieve.found;
            self.go_on::<L>(tables)
        }
    }

    /// Goes on from a slice that is solved.
    #[inline(always)]
    unsafe fn go_on<L: Line>(&mut self, tables: &Tables) -> bool {
        // SAFETY: the frames from the root to the top are live, and listed offsets lie in their slice.
        unsafe {
            loop {
                while self.top.get().slice == self.top.get().last && self.top != self.root {
                    self.top = self.top.sub(1);
                }
                let frame = self.top.get_mut();
                let (shadow, base) = (frame.shadow, frame.base + frame.start as u32);
                let is_last = frame.slice == frame.last;
                let (mut listed, found) = (frame.listed, self.sieve.found);
                while listed != found && (self.keeps_shadow || !is_last) {
                    shadow.set_bit((listed.get() - base) as usize);
                    listed = listed.add(1);
                }
                if is_last {
                    return false;
                }
                widen::<L>(tables, frame.level, frame.slice, shadow);
                frame.slice += 1;
                if self.enter_slice::<L>(tables) {
                    return true;
                }
            }
        }
    }

    /// Returns `false` if it meets no twig. Then the top frame's slice is solved.
    #[inline(always)]
    unsafe fn enter_slice<L: Line>(&mut self, tables: &Tables) -> bool {
        // SAFETY: the buffers of the new frame are cut from the scratch space, which has room for them.
        unsafe {
            let frame = self.top.get_mut();
            let size = tables.block(frame.level - 1, frame.slice);
            // Nothing needs the shadow after the last slice, so that takes its memory, which is in the cache.
            let is_spent = frame.slice == frame.last && !(self.keeps_shadow && self.top == self.root);
            let (wins, scratch) = if is_spent { (frame.shadow, frame.scratch) } else { frame.scratch.split(size) };
            (frame.start, frame.end, frame.listed) = (frame.end, frame.end + size, self.sieve.found);
            if inherit::<L>(wins, frame.shadow, frame.wins, frame.start, size) {
                return false;
            }
            let (level, last) = tables.inner(frame.level, frame.slice);
            let (shadow, scratch) = scratch.split(tables.block(level - 1, last));
            let (base, listed) = (frame.base + frame.start as u32, self.sieve.found);
            let inner = Frame { level, slice: 0, last, wins, base, start: 0, end: 0, shadow, scratch, listed };
            if self.solve_at_once::<L>(tables, &inner) {
                return false;
            }
            self.top = self.top.add(1);
            self.top.write(inner);
            self.start_block::<L>(tables)
        }
    }

    /// Solves a block of one or two parts, which needs no frame. Returns `false` for any other.
    #[inline(always)]
    unsafe fn solve_at_once<L: Line>(&mut self, tables: &Tables, frame: &Frame) -> bool {
        let Frame { level, slice, last, wins, base, shadow, listed, .. } = *frame;
        // SAFETY: the frame's buffers are those of its block.
        self.sieve.found = unsafe {
            match tables.level(level).method {
                Method::Single => pairs::single::<L>(last, wins, base, listed),
                Method::Pairs { low_cap } => pairs::solve::<L>([slice, last, low_cap], wins, shadow, base, listed),
                Method::Twig | Method::AboveLeg => return false,
            }
        };
        true
    }

    /// Starts the top frame. Returns `false` if it has no twig, and its first slice is solved instead.
    #[inline(always)]
    unsafe fn start_block<L: Line>(&mut self, tables: &Tables) -> bool {
        // SAFETY: the top frame is at its first slice, and the list has an entry to spare.
        unsafe {
            let frame = self.top.get_mut();
            if tables.level(frame.level).method == Method::AboveLeg {
                // Slice 0 is one position.
                frame.shadow.write(0);
                frame.end = 1;
                self.sieve.found.write(frame.base);
                self.sieve.found = self.sieve.found.add(usize::from(frame.wins.get() & 1 == 0));
                return false;
            }
            frame.slice = self.sieve.start::<L>(tables, frame.level, frame.last, frame.wins, frame.base);
            frame.end = tables.block(frame.level, frame.slice);
            true
        }
    }
}

/// Writes what a slice inherits, from above and from the shadow. Says if that is all of it.
#[inline(always)]
unsafe fn inherit<L: Line>(child: Words, shadow: Words, wins: Words, start: usize, size: usize) -> bool {
    // SAFETY: every line starts inside the slice.
    unsafe {
        let (wins, shift) = (wins.add(start / 64), start % 64);
        let last_line = (size - 1) / LINE * WORDS;
        let mut all = L::load_shifted(wins.add(last_line), shift).or(L::load(shadow.add(last_line)));
        all = all.or(L::ones_from(size - 64 * last_line));
        all.store(child.add(last_line));
        let mut at = 0;
        while at < last_line {
            let line = L::load_shifted(wins.add(at), shift).or(L::load(shadow.add(at)));
            line.store(child.add(at));
            (all, at) = (all.and(line), at + WORDS);
        }
        all.is_full()
    }
}
