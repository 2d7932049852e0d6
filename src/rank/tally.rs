//! Reads off a list of P-positions what the boards need: counts, and winning first moves.

use std::collections::BTreeMap;

use super::Strip;
use crate::Position;
use crate::cpu::accelerate;
use crate::game::Hook;

/// Blocks up to this size have their heights in a table.
const TABLED: u64 = 1 << 15;

/// What some P-positions add to the summaries.
#[derive(Clone, Debug, Default, PartialEq, Eq, bincode::Encode, bincode::Decode)]
pub(crate) struct Tally {
    /// How many have exactly this (width, height). A shape is counted by width alone, under height 0.
    pub(crate) counts: BTreeMap<(u32, u32), u64>,
    pub(crate) hooks: Vec<Hook>,
}

impl Tally {
    pub(crate) fn absorb(&mut self, other: &Self) {
        for (&size, count) in &other.counts {
            *self.counts.entry(size).or_default() += count;
        }
        self.hooks.extend(&other.hooks);
    }

    /// Of the positions up to this width, with the hooks sorted.
    pub(crate) fn up_to(mut self, width: u32) -> Self {
        self.counts.retain(|size, _| size.0 <= width);
        self.hooks.retain(|hook| hook.top_width <= width);
        self.hooks.sort_unstable();
        self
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

/// The last two rows of a board, from their offset. The root is exact for any row that a strip can have.
#[inline(always)]
pub(crate) fn pair_at(offset: u64) -> (u32, u32) {
    let upper = (((8 * offset as i64 + 1) as f64).sqrt() as i64 - 1) as u64 / 2;
    (upper as u32, (offset - upper * (upper + 1) / 2) as u32)
}

/// Whether the last of two rows is empty, from their offset. It is all in floats, so that it vectorises.
#[inline(always)]
fn starts_a_slice(offset: f64) -> bool {
    // Adding this rounds to a whole number.
    const ROUNDER: f64 = (1_u64 << 52) as f64;
    let square = 8.0 * offset + 1.0;
    let root = square.sqrt() + ROUNDER - ROUNDER;
    root * root == square
}

impl<'a> Tallier<'a> {
    pub(crate) fn new(strip: &'a Strip) -> Self {
        let mut empty_rows = vec![vec![0_u8]];
        for rows in (1..strip.height()).filter(|_| strip.layout().is_board()) {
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
            self.find_hooks(width, 1, run, &mut tally.hooks);
            if !self.strip.layout().is_board() {
                tally.counts.insert((width, 0), run.offsets.len() as u64);
                continue;
            }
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
        }
        tally
    }

    fn list_empty_rows(&self, rows: usize, mut run: Run, empties: &mut Vec<u8>) {
        let table = &self.empty_rows[rows];
        empties.extend(run.take_below(table.len() as u64).iter().map(|&offset| table[run.at(offset) as usize]));
        if rows == 2 {
            // Slices of thin strips hold one position each, too few to search for.
            let origin = run.origin as i64 as f64;
            accelerate(
                #[inline(always)]
                || {
                    let known = empties.len();
                    empties.resize(known + run.offsets.len(), 0);
                    for (empty, &offset) in empties[known..].iter_mut().zip(run.offsets) {
                        *empty = starts_a_slice(origin + f64::from(offset)).into();
                    }
                },
            );
        } else if rows > 0 {
            for (_, inner) in run.slices(self.strip, rows) {
                self.list_empty_rows(rows - 1, inner, empties);
            }
        }
    }

    /// Searches the positions that start with `top_rows` rows of `top_width`.
    fn find_hooks(&self, top_width: u32, top_rows: u32, run: Run, found: &mut Vec<Hook>) {
        let (strip, level) = (self.strip, self.strip.height() - top_rows as usize);
        let hook = |low_width, low_rows| Hook { top_width, top_rows, low_width, low_rows };
        if level == 0 && top_width <= strip.layout().leg_width() {
            // The top rows may go on into so narrow a leg. There are few such legs.
            let first = strip.rank(&vec![top_width; strip.height()]);
            found.extend(run.offsets.iter().filter_map(|&at| Hook::of(&strip.position(first + run.at(at))?)));
        } else if level == 0 {
            for low_width in 1..=strip.layout().leg_width() {
                found.extend(self.even_legs(top_width, low_width, run).map(|height| hook(low_width, height)));
            }
        } else if level == 2 && strip.layout().is_board() {
            // Few groups have a pair that starts or ends a slice, or is in the last.
            let (origin, last_slice) = (run.origin as i64 as f64, strip.slice_start(2, top_width) as f64);
            let is_even = |at: f64| starts_a_slice(at) | starts_a_slice(at + 1.0) | (at >= last_slice);
            let has_one = |group: &&[u32]| {
                accelerate(
                    #[inline(always)]
                    || {
                        let mut any = false;
                        for &offset in *group {
                            any |= is_even(origin + f64::from(offset));
                        }
                        any
                    },
                )
            };
            for (upper, lower) in
                run.offsets.chunks(128).filter(has_one).flatten().map(|&offset| pair_at(run.at(offset)))
            {
                if lower == 0 || lower == upper || upper == top_width {
                    let rows = [vec![top_width; top_rows as usize], vec![upper, lower]].concat();
                    found.extend(Position::new(rows).ok().as_ref().and_then(Hook::of));
                }
            }
        } else {
            for (low_width, inner) in run.slices(strip, level) {
                if low_width == top_width {
                    self.find_hooks(top_width, top_rows + 1, inner, found);
                } else if low_width > 0 {
                    self.find_low_rows(level, low_width, inner, |low_rows| found.push(hook(low_width, low_rows)));
                }
            }
        }
    }

    /// Searches one slice for the tails whose rows are all as long as its own, and visits how many those are.
    fn find_low_rows(&self, mut level: usize, width: u32, mut run: Run, mut visit: impl FnMut(u32)) {
        for rows in 1.. {
            if run.offsets.first().is_some_and(|&first| run.at(first) == 0) {
                visit(rows);
            }
            level -= 1;
            if self.strip.cap(level) < width || run.offsets.is_empty() {
                return;
            } else if level == 0 {
                return self.even_legs(width, width, run).for_each(|height| visit(rows + height));
            }
            run.take_below(self.strip.slice_start(level, width));
            run.origin = run.origin.wrapping_sub(self.strip.slice_start(level, width));
        }
    }

    /// Searches the leg under a row for so many columns of one height, and gives those heights.
    fn even_legs(&self, last_row: u32, columns: u32, run: Run) -> impl Iterator<Item = u32> {
        self.strip.leg(last_row).into_iter().flat_map(move |leg| {
            let heights = 1..=self.strip.cap(leg.level + 1 - columns as usize);
            heights.filter(move |&height| {
                run.contains(self.strip.locate(leg, std::iter::repeat_n(height, columns as usize)))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tally_equals_unranking_every_position() {
        let mut rng = fastrand::Rng::with_seed(4);
        let boards = [(1, 50), (2, 400), (3, 300), (4, 60), (10, 11), (30, 4)].map(|(h, w)| Strip::new(h, w));
        let shapes =
            ["20^3,3^9", "9,9,7,4,4,3,2,2,1", "30,2^20"].map(|shape| crate::rank::every_strip(&shape.parse().unwrap()));
        for strip in boards.iter().chain(shapes.iter().flatten()) {
            let first = rng.u64(1..if strip.board().is_some() { strip.end() / 2 } else { 9 });
            let offsets: Vec<u32> = (0..(strip.end() - first) as u32).filter(|_| rng.u8(..) < 40).collect();
            let mut expected = Tally::default();
            for position in offsets.iter().map(|&offset| strip.position(first + u64::from(offset)).unwrap()) {
                *expected
                    .counts
                    .entry((position.width(), strip.board().map_or(0, |_| position.height())))
                    .or_default() += 1;
                expected.hooks.extend(Hook::of(&position));
            }
            let mut tally = Tallier::new(strip).tally(first, &offsets);
            tally.hooks.sort();
            expected.hooks.sort();
            assert!(tally == expected, "{}", strip.layout());
        }
    }
}
