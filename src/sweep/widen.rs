//! Widens a shadow in place, by the rule of `rank::widening`.

use super::Tables;
use super::bits::{fill_bits, or_bits};
use super::cursor::{Words, words_for};
use super::line::{LINE, Line, WORDS};

/// Turns the shadow over a slice into that over the next. Bits past the end mean nothing, before and after.
///
/// # Safety
/// The level has both slices, and the buffer is one for the later.
#[inline(always)]
pub(super) unsafe fn widen<L: Line>(tables: &Tables, level: usize, slice: usize, shadow: Words) {
    // SAFETY: no load or store starts past the end of the wider shadow.
    unsafe {
        let (sizes, lowest) = (tables.blocks(slice), tables.lowest_copied(level, slice));
        let end = *sizes.add(level - 1).get();
        // Every piece ends as the block does, so the short ones all come from this word.
        let ending = if end >= 64 { shadow.word_at(end - 64) } else { shadow.get() << (64 - end) };
        let (mut to, mut pieces) = (end, level - 1);
        while pieces > lowest && *sizes.add(pieces - 1).get() >= 64 {
            pieces -= 1;
            let (length, used) = (*sizes.add(pieces).get(), to % 64);
            let (from, target) = (end - length, shadow.add(to / 64));
            target.write(last_bits(ending, used) | shadow.word_at(from) << used);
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
        for piece in (lowest..pieces).rev() {
            let (length, used) = (*sizes.add(piece).get(), to % 64);
            let bits = ending >> (64 - length);
            word |= bits << used;
            shadow.add(to / 64).write(word);
            word = if used + length >= 64 { (bits >> 1) >> (63 - used) } else { word };
            to += length;
        }
        shadow.add(to / 64).write(word);
        if slice < tables.level(level).stretched_slices {
            stretch(tables, level, slice as u32, shadow.slice(words_for(tables.block(level - 1, slice + 1))));
        }
    }
}

/// The top `count` bits of a word, moved to the bottom, for a count below 64.
#[inline(always)]
fn last_bits(word: u64, count: usize) -> u64 {
    (word >> 1) >> (63 - count)
}

/// Here every shadow starts at bit 0, so the narrow leg is set aside first.
#[inline(never)]
fn stretch(tables: &Tables, level: usize, slice: u32, shadow: &mut [u64]) {
    let strip = tables.strip;
    let Some(stretch) = strip.stretch(level, slice) else { return };
    let from = (stretch.source.start - strip.shadow_over(level, slice).start) as usize;
    let to = (stretch.to - strip.shadow_over(level, slice + 1).start) as usize;
    let count = (stretch.source.end - stretch.source.start) as usize;
    let mut narrow = vec![0; count.div_ceil(64)];
    or_bits(&mut narrow, 0, shadow, from, count);
    shadow[to / 64] &= !(!0 << (to % 64));
    shadow[to / 64 + 1..].fill(0);
    strip.stretch_bits(&stretch, stretch.source.clone(), &narrow, &mut |run| {
        fill_bits(shadow, to + run.start as usize..to + run.end as usize);
    });
}
