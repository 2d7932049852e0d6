//! Reads off a list of P-positions what the boards need: counts, and winning first moves.

use std::collections::BTreeMap;

use super::Strip;

/// Blocks up to this size have their heights in a table.
const TABLED: u64 = 1 << 15;

/// The position (top_width^top_rows, low_width^low_rows): what a first move leaves, if it is off
/// the top row and the left column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TwoBlock {
    pub(crate) top_width: u32,
    pub(crate) top_rows: u32,
    pub(crate) low_width: u32,
    pub(crate) low_rows: u32,
}

/// What some P-positions add to the summaries.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    /// How many have exactly this (width, height).
    pub(crate) counts: BTreeMap<(u32, u32), u64>,
    pub(crate) two_blocks: Vec<TwoBlock>,
}

impl Tally {
    pub(crate) fn absorb(&mut self, other: &Self) {
        for (&size, count) in &other.counts {
            *self.counts.entry(size).or_default() += count;
        }
        self.two_blocks.extend(&other.two_blocks);
    }
}

/// Tallies sorted ranks without unranking each one.
pub(crate) struct Tallier<'a> {
    strip: &'a Strip,
    /// `empty_rows[r][offset]`: how many rows of that r-row tail are empty.
    empty_rows: Vec<Vec<u8>>,
}

/// Sorted positions in one block: each is at `origin + offset` in it, with wrapping.
#[derive(Clone, Copy)]
struct Run<'a> {
    origin: u64,
    offsets: &'a [u32],
}

impl<'a> Run<'a> {
    fn at(self, offset: u32) -> u64 {
        self.origin.wrapping_add(u64::from(offset))
    }

    fn contains(self, place: u64) -> bool {
        self.offsets.binary_search_by_key(&place, |&offset| self.at(offset)).is_ok()
    }

    /// Splits off the positions before `end`. They are usually few, so it gallops.
    fn take_below(&mut self, end: u64) -> &'a [u32] {
        let mut reach = 16;
        while reach < self.offsets.len() && self.at(self.offsets[reach]) < end {
            reach *= 4;
        }
        let near = &self.offsets[..reach.min(self.offsets.len())];
        let (taken, rest) = self.offsets.split_at(near.partition_point(|&offset| self.at(offset) < end));
        self.offsets = rest;
        taken
    }

    /// The slices that hold any of the positions, each as a run in its own block.
    fn slices(mut self, strip: &'a Strip, rows: usize) -> impl Iterator<Item = (u32, Run<'a>)> {
        let mut slice = 0;
        std::iter::from_fn(move || {
            let place = self.at(*self.offsets.first()?);
            if place >= strip.block(rows, slice) {
                slice = strip.slice_at(rows, place);
            }
            let origin = self.origin.wrapping_sub(strip.slice_start(rows, slice));
            let offsets = self.take_below(strip.block(rows, slice));
            slice += 1;
            Some((slice - 1, Run { origin, offsets }))
        })
    }
}

impl<'a> Tallier<'a> {
    pub(crate) fn new(strip: &'a Strip) -> Self {
        let mut empty_rows = vec![vec![0_u8]];
        for rows in 1..strip.height() {
            let mut table = vec![rows as u8];
            for slice in (1..=strip.width()).take_while(|&slice| strip.block(rows, slice) <= TABLED) {
                table.extend_from_slice(&empty_rows[rows - 1][..strip.block(rows - 1, slice) as usize]);
            }
            empty_rows.push(table);
        }
        Self { strip, empty_rows }
    }

    /// Tallies the positions at `first + offset`, for ascending offsets inside the strip.
    pub(crate) fn tally(&self, first: u64, offsets: &[u32]) -> Tally {
        let height = self.strip.height();
        let (mut tally, mut empties) = (Tally::default(), Vec::with_capacity(offsets.len()));
        for (width, run) in (Run { origin: first, offsets }).slices(self.strip, height) {
            empties.clear();
            self.list_empty_rows(height - 1, run, &mut empties);
            for empty in 0..=empties.iter().copied().max().unwrap_or(0) {
                // A pass for each height vectorises, and beats counters that wait on each other.
                let in_block = |block: &[u8]| block.iter().map(|&rows| u8::from(rows == empty)).sum::<u8>();
                let count: u64 = empties.chunks(192).map(|block| u64::from(in_block(block))).sum();
                if count > 0 {
                    tally.counts.insert((width, height as u32 - u32::from(empty)), count);
                }
            }
            self.find_two_blocks(width, 1, run, &mut tally.two_blocks);
        }
        tally
    }

    fn list_empty_rows(&self, rows: usize, mut run: Run, empties: &mut Vec<u8>) {
        let table = &self.empty_rows[rows];
        empties.extend(run.take_below(table.len() as u64).iter().map(|&offset| table[run.at(offset) as usize]));
        if rows == 2 {
            // Slices of thin strips hold one position each, so walk them without searching.
            let starts = self.strip.slice_starts(2);
            let mut slice = run.offsets.first().map_or(0, |&offset| self.strip.slice_at(2, run.at(offset))) as usize;
            for &offset in run.offsets {
                while starts[slice] < run.at(offset) {
                    slice += 1;
                }
                empties.push(u8::from(starts[slice] == run.at(offset)));
            }
        } else if rows > 0 {
            for (_, inner) in run.slices(self.strip, rows) {
                self.list_empty_rows(rows - 1, inner, empties);
            }
        }
    }

    /// Searches the positions that start with `top_rows` rows of `top_width`.
    fn find_two_blocks(&self, top_width: u32, top_rows: u32, run: Run, found: &mut Vec<TwoBlock>) {
        let rows = self.strip.height() - top_rows as usize;
        if rows == 0 {
            return;
        }
        for (low_width, inner) in run.slices(self.strip, rows) {
            if low_width == top_width {
                self.find_two_blocks(top_width, top_rows + 1, inner, found);
            } else if low_width > 0 {
                for low_rows in 1..=rows {
                    if inner.contains(self.strip.offset(rows - 1, std::iter::repeat_n(low_width, low_rows - 1))) {
                        found.push(TwoBlock { top_width, top_rows, low_width, low_rows: low_rows as u32 });
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tally_equals_unranking_every_position() {
        let mut rng = fastrand::Rng::with_seed(4);
        for (height, width) in [(1, 50), (2, 400), (3, 300), (4, 60), (10, 11), (30, 4)] {
            let strip = Strip::new(height, width);
            let first = rng.u64(1..strip.end() / 2);
            let offsets: Vec<u32> = (0..(strip.end() - first) as u32).filter(|_| rng.u8(..) < 40).collect();
            let mut expected = Tally::default();
            let mut rows = vec![0; height as usize];
            for &offset in &offsets {
                strip.unrank(first + u64::from(offset), &mut rows);
                let filled = &rows[..rows.partition_point(|&length| length > 0)];
                *expected.counts.entry((rows[0], filled.len() as u32)).or_default() += 1;
                if let [top, low] = filled.chunk_by(|a, b| a == b).collect::<Vec<_>>()[..] {
                    let (top_rows, low_rows) = (top.len() as u32, low.len() as u32);
                    expected.two_blocks.push(TwoBlock { top_width: top[0], top_rows, low_width: low[0], low_rows });
                }
            }
            assert!(Tallier::new(&strip).tally(first, &offsets) == expected, "{height}x{width}");
        }
    }
}
