//! The inner loop: it sieves the twigs of several tiles at once.
//!
//! In a leaf the first zero is P, and its mask marks all that have a bite into it. Each step waits
//! for the one before, and nobody can predict when a leaf will end. So a step has no branch, and
//! the tiles take turns, which keeps the CPU busy with one while another waits.

use std::hint::select_unpredictable;

use super::bits::Mask;
use super::cursor::{Cursor, Words};
use super::line::{LINE, Line, WORDS};
use super::tables::{Leaf, Tables};

/// A twig part way through.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Sieve {
    /// What is known to be N in the current leaf.
    known: Mask,
    zeros: u64,
    leaf: Cursor<Leaf>,
    end: Cursor<Leaf>,
    wins: Words,
    base: usize,
    /// Where the next P-position is listed.
    pub(super) found: Cursor<u32>,
    /// Whose turn is next.
    pub(super) next: *mut Sieve,
    pub(super) shadow: Mask,
}

impl Sieve {
    pub(super) fn idle(found: Cursor<u32>) -> Self {
        let (none, leaf) = (Mask::default(), Cursor::nowhere());
        Self {
            known: none,
            zeros: 0,
            shadow: none,
            leaf,
            end: leaf,
            wins: Words::nowhere(),
            base: 0,
            found,
            next: std::ptr::null_mut(),
        }
    }

    /// Starts on the twig of a block, and returns the twig's last slice.
    ///
    /// # Safety
    /// The block is in the tables and has a twig, and `wins` is a buffer for its bits.
    #[inline(always)]
    pub(super) unsafe fn start<L: Line>(
        &mut self,
        tables: &Tables,
        level: usize,
        cap: usize,
        wins: Words,
        base: u32,
    ) -> usize {
        // SAFETY: passed on to the caller; the twig has a leaf for each slice after its head.
        unsafe {
            let twig = &tables.level(level).twig;
            let (head_cap, last) = (twig.head_cap.min(cap), twig.cap.min(cap));
            L::load(wins).or(L::ones_from(tables.block(level, head_cap))).store(self.known.words_mut());
            L::zero().store(self.shadow.words_mut());
            self.leaf = Cursor::reading(&twig.leaves);
            self.end = self.leaf.add(1 + last - head_cap);
            (self.wins, self.base) = (wins, base as usize);
            last
        }
    }
}

/// Goes round a ring of sieves until one has finished its twig, and returns that one.
///
/// # Safety
/// Each sieve of the ring is started, and its list has an entry to spare.
#[inline(always)]
pub(super) unsafe fn take_turns<L: Line>(tables: &Tables, mut turn: *mut Sieve) -> *mut Sieve {
    let masks = Cursor::reading(&tables.masks);
    // SAFETY: every bit past a leaf is set, so a zero is a tail that has masks. The load of the
    // next leaf starts no later than the end of the block.
    unsafe {
        loop {
            // Noticed a round late, when it has long been worked out: a wrong guess then throws away no other's step.
            if (*turn).leaf == (*turn).end {
                return turn;
            }
            let stored = Words::reading(&*turn.cast::<[u64; WORDS + 1]>());
            let known = L::load(stored);
            let tail = known.first_zero_or_end(stored);
            let sieve = &mut *turn;
            let leaf = sieve.leaf.get();
            sieve.found.write((sieve.base + leaf.start + tail) as u32);
            sieve.found = sieve.found.add(1).sub(tail / LINE);
            // A full leaf reads the masks past its last tail: any sieve, and an empty cast.
            let known = known.or(L::load(masks.add(tail).cast::<u8>().add(leaf.sieves).cast()));
            let casts = select_unpredictable(tail >= leaf.first_wide, leaf.casts, 0);
            let shadow = L::load(sieve.shadow.words()).or(L::load(masks.add(tail).cast::<u8>().add(casts).cast()));
            shadow.store(sieve.shadow.words_mut());
            let is_done = known.is_full();
            if !L::IS_VECTOR && !is_done {
                known.store(sieve.known.words_mut());
                turn = sieve.next;
                continue;
            }
            let next = L::load_shifted(sieve.wins.add(leaf.next_word), leaf.next_shift);
            L::select(is_done, next.or(L::load(leaf.past_next.words())).or(shadow), known)
                .store(sieve.known.words_mut());
            sieve.leaf = select_unpredictable(is_done, sieve.leaf.add(1), sieve.leaf);
            turn = sieve.next;
        }
    }
}
