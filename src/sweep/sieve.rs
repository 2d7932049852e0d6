//! The inner loop: it sieves the twigs of several tiles at once.
//!
//! In a leaf the first zero is P, and its mask marks all that have a bite into it. Each step waits
//! for the one before, and nobody can predict when a leaf will end. So a step has no branch, and
//! the tiles take turns, which keeps the CPU busy with one while another waits.

use std::hint::select_unpredictable;

use super::line::{LINE, Line};
use super::tables::{Leaf, Mask, Tables};

/// A twig part way through.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Sieve {
    /// What is known to be N in the current leaf.
    known: Mask,
    zeros: u64,
    leaf: *const Leaf,
    end: *const Leaf,
    wins: *const u64,
    base: usize,
    /// Where the next P-position is listed.
    pub(super) found: *mut u32,
    /// Whose turn is next.
    pub(super) next: *mut Sieve,
    pub(super) shadow: Mask,
}

impl Sieve {
    pub(super) fn idle(found: *mut u32) -> Self {
        let (none, leaf) = (Mask::default(), std::ptr::null());
        Self {
            known: none,
            zeros: 0,
            shadow: none,
            leaf,
            end: leaf,
            wins: std::ptr::null(),
            base: 0,
            found,
            next: std::ptr::null_mut(),
        }
    }

    /// Starts on the twig of Block(rows, cap), and returns the twig's last slice.
    ///
    /// # Safety
    /// The block is in the tables and has three rows or more. `wins` has its bits and three spare lines.
    #[inline(always)]
    pub(super) unsafe fn start<L: Line>(
        &mut self,
        tables: &Tables,
        rows: usize,
        cap: usize,
        wins: *const u64,
        base: u32,
    ) -> usize {
        // SAFETY: passed on to the caller; the twig has a leaf for each slice after its head.
        unsafe {
            let twig = tables.twig(rows);
            let (head_cap, last) = (twig.head_cap.min(cap), twig.cap.min(cap));
            L::load(wins).or(L::ones_from(tables.block(rows, head_cap))).store(self.known.0.as_mut_ptr());
            L::zero().store(self.shadow.0.as_mut_ptr());
            self.leaf = twig.leaves.as_ptr();
            self.end = self.leaf.add(1 + last - head_cap);
            (self.wins, self.base) = (wins, base as usize);
            last
        }
    }
}

/// Goes round a ring of sieves until one has finished its twig, and returns that one.
///
/// # Safety
/// Each sieve of the ring is started and unfinished, and its list has an entry to spare.
#[inline(always)]
pub(super) unsafe fn take_turns<L: Line>(tables: &Tables, mut turn: *mut Sieve) -> *mut Sieve {
    let masks = tables.masks.as_ptr();
    // SAFETY: every bit past a leaf is set, so a zero is a tail that has masks. The load of the
    // next leaf starts no later than the end of the block.
    unsafe {
        loop {
            let stored = turn.cast::<u64>();
            let known = L::load(stored);
            let tail = known.first_zero_or_end(stored);
            let sieve = &mut *turn;
            let leaf = &*sieve.leaf;
            *sieve.found = (sieve.base + leaf.start + tail) as u32;
            sieve.found = sieve.found.add(1).sub(tail / LINE);
            // A full leaf reads the masks past its last tail: any sieve, and an empty cast.
            let known = known.or(L::load(masks.add(tail).byte_add(leaf.sieves).cast()));
            let casts = select_unpredictable(tail >= leaf.first_wide, leaf.casts, 0);
            let shadow = L::load(sieve.shadow.0.as_ptr()).or(L::load(masks.add(tail).byte_add(casts).cast()));
            shadow.store(sieve.shadow.0.as_mut_ptr());
            let is_done = known.is_full();
            if !L::IS_VECTOR && !is_done {
                known.store(sieve.known.0.as_mut_ptr());
                turn = sieve.next;
                continue;
            }
            let next = L::load_shifted(sieve.wins.add(leaf.next_word), leaf.next_shift);
            L::select(is_done, next.or(L::load(leaf.past_next.0.as_ptr())).or(shadow), known)
                .store(sieve.known.0.as_mut_ptr());
            sieve.leaf = select_unpredictable(is_done, sieve.leaf.add(1), sieve.leaf);
            if sieve.leaf == sieve.end {
                return turn;
            }
            turn = sieve.next;
        }
    }
}
