//! The recursion over blocks, written once for every kernel.

use super::line::{LINE, Line, WORDS};
use super::tables::Leaf;
use super::widen::widen;
use super::{Band, Tables, pairs};

/// Where a block's inputs and outputs are.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// One bit for each position, set if a bite in a row above wins; then two spare lines.
    pub(super) wins: *const u64,
    /// The offset of the first position in its tile.
    pub(super) base: u32,
    /// For each lower number of rows, twice a block and four lines.
    pub(super) scratch: *mut u64,
    /// Where to list the P-positions: an entry for each position, and one more.
    pub(super) found: *mut u32,
}

/// Solves a band, and returns the end of the list.
///
/// # Safety
/// The CPU has the kernel's instructions, the tables cover the band, and the place is as it says.
/// The shadow holds the last slice and four lines, and is clear past the first slice.
#[inline(always)]
pub(super) unsafe fn band<L: Line>(tables: &Tables, band: Band, shadow: *mut u64, place: Place) -> *mut u32 {
    let (rows, first, last) = (band.rows, band.first as usize, band.last as usize);
    // SAFETY: passed on to the caller.
    unsafe {
        match rows {
            1 => single_row::<L>(last, place),
            2 => pairs::solve::<L>(first, last, shadow, place),
            _ => slices::<L>(tables, rows, (first, last), band.keeps_shadow, shadow, place),
        }
    }
}

/// Solves Block(rows, cap), for two rows or more.
///
/// # Safety
/// As for `band`.
#[inline(always)]
pub(super) unsafe fn solve<L: Line>(tables: &Tables, rows: usize, cap: usize, mut place: Place) -> *mut u32 {
    // SAFETY: the shadow is cut from the scratch space, which has room for it.
    unsafe {
        let leaf = tables.leaf(rows);
        if cap <= leaf.cap {
            let line = L::load(place.wins).or(L::ones_from(tables.block(rows, cap)));
            return sieve(leaf, line, place.base, place.found, |_| {});
        }
        let shadow = place.scratch;
        if rows == 2 {
            return pairs::solve::<L>(0, cap, shadow, place);
        }
        place.scratch = shadow.add(padded_words(tables.block(rows - 1, cap)));
        slices::<L>(tables, rows, (0, cap), false, shadow, place)
    }
}

#[inline(always)]
fn padded_words(bits: usize) -> usize {
    (bits / LINE + 4) * WORDS
}

#[inline(always)]
unsafe fn single_row<L: Line>(cap: usize, place: Place) -> *mut u32 {
    // SAFETY: each load starts inside the block.
    unsafe {
        for at in (0..=cap).step_by(LINE) {
            if let Some(zero) = L::load_bits(place.wins, at).first_zero() {
                *place.found = place.base + (at + zero) as u32;
                return place.found.add(usize::from(at + zero <= cap));
            }
        }
    }
    place.found
}

/// Solves a leaf: the first zero is P, and marks all that have a bite into it.
#[inline(always)]
unsafe fn sieve<L: Line>(
    leaf: &Leaf,
    mut line: L,
    base: u32,
    mut found: *mut u32,
    mut each: impl FnMut(usize),
) -> *mut u32 {
    // SAFETY: the caller has set every bit past the leaf, so a zero has a mask, which sets it.
    unsafe {
        while let Some(tail) = line.first_zero() {
            line = line.or(L::load(leaf.sieves.as_ptr().add(tail).cast()));
            *found = base + tail as u32;
            found = found.add(1);
            each(tail);
        }
    }
    found
}

/// Solves the first slices, up to `last`, while each is a leaf. Their shadow stays in registers,
/// and needs no widening because it is cast on the whole leaf at once.
#[inline(always)]
unsafe fn twig<L: Line>(tables: &Tables, rows: usize, last: usize, place: Place) -> (L, *mut u32) {
    // SAFETY: each load starts inside the block, and each tail is inside its leaf.
    unsafe {
        let (head, leaf) = (tables.leaf(rows), tables.leaf(rows - 1));
        let head_cap = head.cap.min(last);
        let mut start = tables.block(rows, head_cap);
        let mut shadow = L::zero();
        let mut found = sieve(
            head,
            L::load(place.wins).or(L::ones_from(start)),
            place.base,
            place.found,
            #[inline(always)]
            |tail| shadow = shadow.or(L::load(head.shadows.as_ptr().add(tail).cast())),
        );
        let mut size = tables.block(rows - 1, head_cap);
        let no_mask = leaf.sieves.len() - 1;
        for slice in head_cap + 1..last + 1 {
            let widest = std::mem::replace(&mut size, tables.block(rows - 1, slice));
            let wider = L::ones_from(size);
            found = sieve(
                leaf,
                L::load_bits(place.wins, start).or(wider).or(shadow),
                place.base + start as u32,
                found,
                #[inline(always)]
                |tail| {
                    // A tail as wide as its slice is what every wider one is clipped to.
                    let mask = std::hint::select_unpredictable(tail >= widest, tail, no_mask);
                    let clipped = L::load(leaf.sieves.as_ptr().add(mask).cast()).and(wider);
                    shadow = shadow.or(clipped).or(L::only(tail));
                },
            );
            start += size;
        }
        (shadow, found)
    }
}

/// Solves slices `first..=last` of a block of three rows or more.
#[inline(always)]
unsafe fn slices<L: Line>(
    tables: &Tables,
    rows: usize,
    (mut first, last): (usize, usize),
    keeps_shadow: bool,
    shadow: *mut u64,
    mut place: Place,
) -> *mut u32 {
    // SAFETY: the child is cut from the scratch space, and listed offsets lie inside their slice.
    unsafe {
        let mut start = 0;
        if first == 0 {
            let twig_last = tables.leaf(rows - 1).cap.min(last);
            let (line, found) = twig::<L>(tables, rows, twig_last, place);
            line.store(shadow);
            if twig_last == last {
                return found;
            }
            widen::<L>(tables, rows - 1, twig_last, shadow);
            (first, start, place.found) = (twig_last + 1, tables.block(rows, twig_last), found);
        }
        let child = place.scratch;
        let scratch = child.add(padded_words(tables.block(rows - 1, last)));
        let mut slice = first;
        loop {
            let size = tables.block(rows - 1, slice);
            let base = place.base + start as u32;
            let mut listed = place.found;
            if !inherit::<L>(child, shadow, place.wins, start, size) {
                place.found = L::solve(tables, rows - 1, slice, &Place { wins: child, base, scratch, found: listed });
            }
            if slice == last && !keeps_shadow {
                return place.found;
            }
            while listed != place.found {
                let tail = (*listed - base) as usize;
                *shadow.add(tail / 64) |= 1 << (tail % 64);
                listed = listed.add(1);
            }
            if slice == last {
                return place.found;
            }
            widen::<L>(tables, rows - 1, slice, shadow);
            (slice, start) = (slice + 1, start + size);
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
