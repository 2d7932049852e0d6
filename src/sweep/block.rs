//! The recursion over blocks. It keeps its own stack, so that it can pause at each twig.

use super::bits::byte_of;
use super::line::{LINE, Line, WORDS};
use super::sieve::Sieve;
use super::widen::widen;
use super::{Band, Tables, pairs};

/// A block part way through its slices.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    rows: usize,
    /// The current slice, and the last.
    slice: usize,
    last: usize,
    /// One bit for each position, set if a bite in a row above wins.
    wins: *const u64,
    /// The offset of the block in its tile.
    base: u32,
    /// Where the current slice and the next start in `wins`.
    start: usize,
    end: usize,
    shadow: *mut u64,
    /// The `wins` of the current slice. The frames below have the space after it.
    child: *mut u64,
    /// The first P-position of the current slice that is not in the shadow.
    listed: *const u32,
}

/// A band part way through. The sieve comes first, so that a pointer to it is one to this.
#[repr(C)]
pub(super) struct Walk {
    pub(super) sieve: Sieve,
    root: *mut Frame,
    top: *mut Frame,
    keeps_shadow: bool,
}

/// The memory of a band. Each set of bits has four spare lines.
pub(super) struct Buffers {
    pub(super) wins: *const u64,
    /// Room for the last slice, and clear past the first.
    pub(super) shadow: *mut u64,
    /// Two blocks for each lower number of rows.
    pub(super) scratch: *mut u64,
    /// An entry for each position, and one more.
    pub(super) found: *mut u32,
    /// One for each row.
    pub(super) frames: *mut Frame,
}

#[inline(always)]
fn padded_words(bits: usize) -> usize {
    (bits / LINE + 4) * WORDS
}

impl Walk {
    pub(super) fn idle() -> Self {
        let none = std::ptr::null_mut();
        Self { sieve: Sieve::idle(std::ptr::null_mut()), root: none, top: none, keeps_shadow: false }
    }

    /// Goes as far as the first twig. Returns `false` if the band is finished without one.
    ///
    /// # Safety
    /// The CPU has the kernel's instructions, the tables cover the band, and the buffers are as
    /// they say, and stay so until the band is finished.
    #[inline(always)]
    pub(super) unsafe fn begin<L: Line>(&mut self, tables: &Tables, band: Band, buffers: Buffers) -> bool {
        let (rows, first, last) = (band.rows, band.first as usize, band.last as usize);
        let Buffers { wins, shadow, scratch: child, found, frames: root } = buffers;
        *self = Self { sieve: Sieve::idle(found), root, top: root, keeps_shadow: band.keeps_shadow };
        // SAFETY: passed on to the caller.
        unsafe {
            if rows <= 2 {
                self.sieve.found = match rows {
                    1 => pairs::single_row::<L>(last, wins, found),
                    _ => pairs::solve::<L>(first, last, wins, shadow, 0, found),
                };
                return false;
            }
            root.write(Frame {
                rows,
                slice: first,
                last,
                wins,
                base: 0,
                start: 0,
                end: 0,
                shadow,
                child,
                listed: found,
            });
            if first == 0 {
                self.start_twig::<L>(tables);
                return true;
            }
            self.enter_slice::<L>(tables) || self.go_on::<L>(tables)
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
            L::load(self.sieve.shadow.0.as_ptr()).store((*self.top).shadow);
            (*self.top).listed = self.sieve.found;
            self.go_on::<L>(tables)
        }
    }

    /// Goes on from a slice that is solved.
    #[inline(always)]
    unsafe fn go_on<L: Line>(&mut self, tables: &Tables) -> bool {
        // SAFETY: the frames from the root to the top are live, and listed offsets lie in their slice.
        unsafe {
            loop {
                while (*self.top).slice == (*self.top).last && self.top != self.root {
                    self.top = self.top.sub(1);
                }
                let frame = &mut *self.top;
                let (shadow, base) = (frame.shadow, frame.base + frame.start as u32);
                let is_last = frame.slice == frame.last;
                let (mut listed, found) = (frame.listed, self.sieve.found.cast_const());
                while listed != found && (self.keeps_shadow || !is_last) {
                    let tail = (*listed - base) as usize;
                    *shadow.cast::<u8>().add(byte_of(tail)) |= 1 << (tail % 8);
                    listed = listed.add(1);
                }
                if is_last {
                    return false;
                }
                widen::<L>(tables, frame.rows - 1, frame.slice, shadow);
                frame.slice += 1;
                if self.enter_slice::<L>(tables) {
                    return true;
                }
            }
        }
    }

    /// Returns `false` if the slice is solved without a twig.
    #[inline(always)]
    unsafe fn enter_slice<L: Line>(&mut self, tables: &Tables) -> bool {
        // SAFETY: the buffers of the new frame are cut from the scratch space, which has room for them.
        unsafe {
            let frame = &mut *self.top;
            let (rows, last, wins) = (frame.rows - 1, frame.slice, frame.child);
            let size = tables.block(rows, last);
            (frame.start, frame.end, frame.listed) = (frame.end, frame.end + size, self.sieve.found);
            if inherit::<L>(wins, frame.shadow, frame.wins, frame.start, size) {
                return false;
            }
            let (base, shadow) = (frame.base + frame.start as u32, wins.add(padded_words(size)));
            if rows == 2 {
                self.sieve.found = pairs::solve::<L>(0, last, wins, shadow, base, self.sieve.found);
                return false;
            }
            let child = shadow.add(padded_words(tables.block(rows - 1, last)));
            self.top = self.top.add(1);
            self.top.write(Frame {
                rows,
                slice: 0,
                last,
                wins,
                base,
                start: 0,
                end: 0,
                shadow,
                child,
                listed: self.sieve.found,
            });
            self.start_twig::<L>(tables);
            true
        }
    }

    #[inline(always)]
    unsafe fn start_twig<L: Line>(&mut self, tables: &Tables) {
        // SAFETY: the top frame is a block of three rows or more, at its first slice.
        unsafe {
            let frame = &mut *self.top;
            frame.slice = self.sieve.start::<L>(tables, frame.rows, frame.last, frame.wins, frame.base);
            frame.end = tables.block(frame.rows, frame.slice);
        }
    }
}

/// Writes what a slice inherits, from above and from the shadow. Says if that is all of it.
#[inline(always)]
unsafe fn inherit<L: Line>(child: *mut u64, shadow: *const u64, wins: *const u64, start: usize, size: usize) -> bool {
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
