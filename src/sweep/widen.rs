//! Widens a shadow in place.

use super::Tables;
use super::line::{LINE, Line, WORDS, word_at};

/// Turns a shadow over Block(rows, cap) into one over Block(rows, cap + 1), by appending ever
/// shorter ends of it. Bits past the end mean nothing, before and after.
///
/// # Safety
/// The buffer holds Block(rows, cap + 1) and two spare lines, and `rows` is at least 1.
#[inline(always)]
pub(super) unsafe fn widen<L: Line>(tables: &Tables, rows: usize, cap: usize, shadow: *mut u64) {
    // SAFETY: no copy starts past the wider block, or runs more than a line and a word past it.
    unsafe {
        let sizes = tables.blocks(cap);
        let end = *sizes.add(rows);
        // Every piece ends as the block does, so the short ones all come from this word.
        let ending = if end >= 64 { word_at(shadow, end - 64) } else { *shadow << (64 - end) };
        let (mut to, mut pieces) = (end, rows);
        while *sizes.add(pieces - 1) >= 64 {
            pieces -= 1;
            let (length, used) = (*sizes.add(pieces), to % 64);
            let (from, target) = (end - length, shadow.add(to / 64));
            *target = last_bits(ending, used) | word_at(shadow, from) << used;
            let (mut copied, mut target) = (64 - used, target.add(1));
            loop {
                L::load_bits(shadow, from + copied).store(target);
                (copied, target) = (copied + LINE, target.add(WORDS));
                if copied >= length {
                    break;
                }
            }
            to += length;
        }
        let mut word = last_bits(ending, to % 64);
        for piece in (0..pieces).rev() {
            let (length, used) = (*sizes.add(piece), to % 64);
            let bits = ending >> (64 - length);
            word |= bits << used;
            *shadow.add(to / 64) = word;
            word = if used + length >= 64 { (bits >> 1) >> (63 - used) } else { word };
            to += length;
        }
        *shadow.add(to / 64) = word;
    }
}

/// The top `count` bits of a word, moved to the bottom, for a count below 64.
#[inline(always)]
fn last_bits(word: u64, count: usize) -> u64 {
    (word >> 1) >> (63 - count)
}
