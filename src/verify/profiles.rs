//! Reads the width, height and number of blocks off sorted ranks, without unranking each.
//!
//! A position's *profile* is its height and its number of blocks. A block is a run of equal nonzero
//! rows: 5,5,2,2 has two. Neighbouring ranks share their first rows,
//! so those are kept on a stack, and the profile of the short tail under them is in a table.

use super::snapshot::Counts;
use crate::rank::Strip;

const TABLE_LENGTH: usize = 1 << 16;
/// A first move and a reply leave at most this many blocks.
const FEW_BLOCKS: u32 = 3;

#[derive(Clone, Copy)]
struct Profile {
    height: u8,
    blocks: u8,
}

/// The positions whose first rows are fixed and nonzero.
#[derive(Clone, Copy, Default)]
struct Prefix {
    start: u64,
    end: u64,
    last_row: u32,
    blocks: u32,
}

pub(super) struct Profiles<'a> {
    strip: &'a Strip,
    /// `tables[r][offset]` is the profile of that tail of r rows.
    tables: Vec<Vec<Profile>>,
}

/// Thin strips have few P-positions in each slice of a two-row tail, so a table would not serve.
#[inline]
fn two_row_profile(offset: u64) -> Profile {
    let upper = (((8 * offset + 1) as i64 as f64).sqrt() as i64 as u64 - 1) / 2;
    let lower = offset - upper * (upper + 1) / 2;
    let height = u8::from(upper > 0) + u8::from(lower > 0);
    Profile { height, blocks: height - u8::from(lower > 0 && lower == upper) }
}

/// Neighbouring P-positions under one prefix. Each has the tail at `origin + offset`, with wrapping.
#[derive(Clone, Copy)]
struct Run {
    prefix: Prefix,
    depth: u8,
    /// From this tail on, its first row continues the prefix's last block.
    joined_from: u64,
    origin: u64,
}

impl Run {
    /// The loop that meets every P-position. Returns how many it took before a tail had no profile.
    #[inline(always)]
    fn tally(
        self,
        offsets: &[u32],
        profile_of: impl Fn(u64) -> Option<Profile>,
        by_height: &mut [u32; 256],
        simple: &mut impl FnMut(u64),
    ) -> usize {
        for (taken, &offset) in offsets.iter().enumerate() {
            let tail = self.origin.wrapping_add(offset.into());
            let Some(profile) = profile_of(tail) else { return taken };
            by_height[usize::from(self.depth + profile.height)] += 1;
            if self.prefix.blocks + u32::from(profile.blocks) - u32::from(tail >= self.joined_from) <= FEW_BLOCKS {
                std::hint::cold_path();
                simple(self.prefix.start + tail);
            }
        }
        offsets.len()
    }
}

impl<'a> Profiles<'a> {
    pub(super) fn new(strip: &'a Strip) -> Self {
        let empty = Profile { height: 0, blocks: 0 };
        let mut tables = vec![vec![empty]];
        for below in 0..strip.height() - 1 {
            let slices = (1..=strip.width()).flat_map(|row| {
                let tails = (0..strip.block(below, row)).zip(&tables[below]);
                tails.map(move |(offset, tail)| Profile {
                    height: tail.height + 1,
                    blocks: tail.blocks + u8::from(offset < strip.slice_start(below, row)),
                })
            });
            tables.push(std::iter::once(empty).chain(slices).take(TABLE_LENGTH).collect());
        }
        Self { strip, tables }
    }

    /// Counts the positions at `first + offset`, and hands over the rank of each that has few
    /// blocks. The ranks ascend, and lie within the strip and above 0.
    pub(super) fn tally(&self, first: u64, mut offsets: &[u32], counts: &mut Counts, mut simple: impl FnMut(u64)) {
        let (mut stack, mut by_height) = (Vec::<Prefix>::with_capacity(self.strip.height()), [0_u32; 256]);
        while let Some(&offset) = offsets.first() {
            let prefix = self.descend(&mut stack, first + u64::from(offset));
            let (depth, rows) = (stack.len(), self.strip.height() - stack.len());
            let run = Run {
                prefix,
                depth: depth as u8,
                joined_from: self.strip.slice_start(rows, prefix.last_row),
                origin: first.wrapping_sub(prefix.start),
            };
            let (table, size) = (&self.tables[rows], prefix.end - prefix.start);
            let taken = if rows == 2 {
                run.tally(offsets, |tail| (tail < size).then(|| two_row_profile(tail)), &mut by_height, &mut simple)
            } else {
                let table = &table[..table.len().min(size as usize)];
                run.tally(offsets, |tail| table.get(tail as usize).copied(), &mut by_height, &mut simple)
            };
            offsets = &offsets[taken..];
            if offsets.first().is_none_or(|&offset| first + u64::from(offset) >= stack[0].end) {
                for (height, count) in (0..=self.strip.height() as u32).zip(&mut by_height).filter(|(_, n)| **n > 0) {
                    *counts.entry((stack[0].last_row, height)).or_default() += u64::from(std::mem::take(count));
                }
            }
        }
    }

    /// Leaves on the stack the rows of this rank, down to a tail whose profile can be read off.
    fn descend(&self, stack: &mut Vec<Prefix>, rank: u64) -> Prefix {
        while stack.pop_if(|prefix| rank >= prefix.end).is_some() {}
        loop {
            let (above, rows) = (stack.last().copied().unwrap_or_default(), self.strip.height() - stack.len());
            let tail = rank - above.start;
            if !stack.is_empty() && (rows == 2 || tail < self.tables[rows].len() as u64) {
                return above;
            }
            let row = self.strip.slice_at(rows, tail);
            stack.push(Prefix {
                start: above.start + self.strip.slice_start(rows, row),
                end: above.start + self.strip.block(rows, row),
                last_row: row,
                blocks: above.blocks + u32::from(row != above.last_row),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn profiles_equal_those_found_by_unranking() {
        let mut rng = fastrand::Rng::with_seed(11);
        let sizes = [(1, 50), (2, 250_000), (3, 250_000), (4, 90), (4, 3000), (6, 30), (12, 13), (22, 23), (250, 3)];
        for (height, width) in sizes {
            let strip = Strip::new(height, width);
            let profiles = Profiles::new(&strip);
            for round in 0..30 {
                let first = [1, rng.u64(1..strip.end()), strip.end().saturating_sub(3000).max(1)][round % 3];
                let gap = 1 << rng.u32(..16);
                let offsets = std::iter::successors(Some(0), |offset| Some(offset + rng.u32(1..=gap)));
                let offsets: Vec<u32> = offsets.take(999).filter(|&at| first + u64::from(at) < strip.end()).collect();
                let (mut expected, mut found) = ((Counts::new(), Vec::new()), (Counts::new(), Vec::new()));
                let mut rows = vec![0; strip.height()];
                for rank in offsets.iter().map(|&offset| first + u64::from(offset)) {
                    strip.unrank(rank, &mut rows);
                    let filled = &rows[..rows.partition_point(|&length| length > 0)];
                    *expected.0.entry((rows[0], filled.len() as u32)).or_default() += 1;
                    expected.1.extend((filled.chunk_by(|a, b| a == b).count() <= 3).then_some(rank));
                }
                profiles.tally(first, &offsets, &mut found.0, |rank| found.1.push(rank));
                assert!(found == expected, "{height}x{width} from {first}");
            }
        }
    }
}
