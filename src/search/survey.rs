//! Plans the hooks for a whole region: always the one that is likely to prove the most new moves for its effort.
//!
//! A first move is four numbers: the width and height of its board, and the row and column of its bite. Its hook
//! holds that of every move which is no larger in any of the four. So the *gain* of a hook, the sum of the chances
//! of the undecided moves that it holds, is a running sum in four dimensions. Solving one hook takes from each other
//! the gain of the largest hook that both hold.

use std::collections::BinaryHeap;

use super::ladder::{FINEST, Ladder};
use super::odds::{self, CERTAIN};
use crate::cost::Cost;
use crate::game::{Hook, Scope, Summaries};
use crate::{Board, Position};

/// A hook of the largest size allowed must be likely to prove this many moves, and a smaller one fewer in proportion.
const LEAST_GAIN: f64 = 0.5;
/// However small it is.
const LEAST_GAIN_OF_ANY: f64 = 0.02;

/// The time to plan grows faster than the number of moves in the table. Past this many, the rungs are set further apart.
const MOST_MOVES: usize = 250_000;

/// The rungs of a width, height, row and column.
type Move = [usize; 4];

/// The largest real move that is no larger than this one, on a board with height <= width.
fn real([width, height, row, col]: Move) -> Move {
    let height = height.min(width);
    [width, height, row.min(height), col.min(width)]
}

/// The gains of all hooks that are small enough.
struct Gains {
    ladder: Ladder,
    /// Indexed as a move is.
    table: Vec<Vec<Vec<Vec<u64>>>>,
}

pub(super) fn plan(scope: &Scope, finished: &Summaries, solved: &[Position], max_positions: u64) -> Vec<Hook> {
    let mut gains = Gains::new(scope, finished, max_positions as f64);
    solved.iter().rev().for_each(|shape| gains.decide(shape));
    let offer = |gains: &Gains, at: Move| {
        let (gain, hook) = (gains.get(at).filter(|&gain| gain > 0)? as f64 / CERTAIN, gains.hook(at));
        let positions = odds::positions(hook);
        let least = (LEAST_GAIN * positions / max_positions as f64).max(LEAST_GAIN_OF_ANY);
        // Positive numbers sort as their bits do.
        (gain >= least).then(|| ((gain / Cost::seconds_of_hook(hook, positions)).to_bits(), at.map(|rung| rung as u32)))
    };
    let mut offers: BinaryHeap<_> = gains.moves().filter_map(|at| offer(&gains, at)).collect();
    let mut hooks = Vec::new();
    // Gains only fall, so the best offer is the best of all if it still holds.
    while let Some(best @ (_, at)) = offers.pop() {
        let at = at.map(|rung| rung as usize);
        match offer(&gains, at) {
            Some(now) if now == best => {
                hooks.push(gains.hook(at));
                gains.decide(&gains.hook(at).position());
            }
            lower => offers.extend(lower),
        }
    }
    hooks
}

impl Gains {
    fn new(scope: &Scope, finished: &Summaries, max_positions: f64) -> Self {
        let unfinished = Unfinished::new(scope, finished);
        let mut fineness = FINEST;
        let mut gains = loop {
            let most_moves = if fineness > 1 { MOST_MOVES } else { usize::MAX };
            match Self::of_single_moves(scope, &unfinished, fineness, (max_positions, most_moves)) {
                Some(gains) => break gains,
                None => fineness = fineness * 2 / 3,
            }
        };
        let moves: Vec<Move> = gains.moves().collect();
        for axis in (0..4).rev() {
            for &at in moves.iter().filter(|at| at[axis] > 0) {
                let mut below = at;
                below[axis] -= 1;
                gains.table[at[0]][at[1]][at[2]][at[3]] += gains.get(real(below)).unwrap_or(0);
            }
        }
        gains
    }

    /// With each move's own chance as its gain. `None` if there are more than so many.
    fn of_single_moves(
        scope: &Scope,
        unfinished: &Unfinished,
        fineness: u32,
        (max_positions, mut most_moves): (f64, usize),
    ) -> Option<Self> {
        let sides = scope.limits().iter().flat_map(|limit| [limit.height(), limit.width()]);
        let mut gains = Self { ladder: Ladder::through(sides.chain([scope.width_at(2)]), fineness), table: Vec::new() };
        for width in 0..gains.ladder.len() {
            let heights = (0..=width).take_while(|&height| gains.ladder.bottom(height) <= unfinished.tallest);
            let boards: Vec<_> =
                heights.map(|height| gains.chances([width, height], unfinished, max_positions)).collect();
            most_moves = most_moves.checked_sub(boards.iter().flatten().map(Vec::len).sum())?;
            gains.table.push(boards);
        }
        Some(gains)
    }

    /// The likely wins of each bite whose hook is small enough, on the boards of one width and height.
    fn chances(&self, [width, height]: [usize; 2], unfinished: &Unfinished, max_positions: f64) -> Vec<Vec<u64>> {
        let ladder = &self.ladder;
        let (oblongs, squares) = unfinished.count(ladder, height, width);
        let wins = |row, col| {
            let [bite, board] = [(row, col), (height, width)].map(|it| (ladder.middle(it.0), ladder.middle(it.1)));
            let by_theorem = if (row, col) == (0, 0) { squares } else { 0.0 };
            ((oblongs * ladder.span(row) * ladder.span(col) * odds::chance(bite, board) + by_theorem) * CERTAIN) as u64
        };
        let of_row = |row| {
            let is_small = |&col: &usize| odds::positions(self.hook([width, height, row, col])) <= max_positions;
            (0..=width).take_while(is_small).map(|col| wins(row, col)).collect::<Vec<_>>()
        };
        (0..=height).map(of_row).take_while(|cols| !cols.is_empty()).collect()
    }

    /// In lexicographic order, so each comes after all that it holds.
    fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.table.iter().enumerate().flat_map(|(width, heights)| {
            heights.iter().enumerate().flat_map(move |(height, rows)| {
                let of_row = move |(row, cols): (_, &Vec<_>)| (0..cols.len()).map(move |col| [width, height, row, col]);
                rows.iter().enumerate().flat_map(of_row)
            })
        })
    }

    fn get(&self, [width, height, row, col]: Move) -> Option<u64> {
        self.table.get(width)?.get(height)?.get(row)?.get(col).copied()
    }

    fn hook(&self, at: Move) -> Hook {
        let [width, height, row, col] = at.map(|rung| self.ladder.top(rung));
        Hook::new((width, row - 1), (col - 1, height + 1 - row))
    }

    /// Takes away the moves that a shape decides. Each pair of its corners bounds some of them.
    fn decide(&mut self, shape: &Position) {
        for shape in [shape, &shape.transposed()] {
            let corners: Vec<u32> = (1..=shape.height()).filter(|&row| shape.row(row) > shape.row(row + 1)).collect();
            for (index, &upper) in corners.iter().enumerate() {
                for &lower in &corners[index..] {
                    let sizes = [shape.row(upper), lower, upper + 1, shape.row(lower) + 1];
                    if let [Some(width), Some(height), Some(row), Some(col)] = sizes.map(|it| self.ladder.within(it)) {
                        self.decide_up_to(real([width, height, row, col]));
                    }
                }
            }
        }
    }

    fn decide_up_to(&mut self, last: Move) {
        if self.get(last) == Some(0) {
            return;
        }
        // Backwards, so that each gain is read before it is lowered.
        let mut lost = Vec::new();
        for width in (0..self.table.len()).rev() {
            for height in (0..self.table[width].len()).rev() {
                for row in (0..self.table[width][height].len()).rev() {
                    let both = self.table[width.min(last[0])].get(height.min(last[1]));
                    let Some(both) = both.and_then(|rows| rows.get(row.min(last[2]))) else { continue };
                    let both = &both[..both.len().min(last[3] + 1)];
                    let Some(&most @ 1..) = both.last() else { continue };
                    both.clone_into(&mut lost);
                    let lost = lost.iter().copied().chain(std::iter::repeat(most));
                    self.table[width][height][row].iter_mut().zip(lost).for_each(|(gain, lost)| *gain -= lost);
                }
            }
        }
    }
}

/// The boards of a scope that have two rows or more, and are not finished.
struct Unfinished {
    tallest: u32,
    /// For each height from 2, the first and the last width.
    widths: Vec<(u32, u32)>,
}

impl Unfinished {
    fn new(scope: &Scope, finished: &Summaries) -> Self {
        let first = |height| {
            let widest = finished.range(Board::of(height, 1)..Board::of(height + 1, 1)).next_back();
            widest.map_or(height, |(board, _)| board.width() + 1)
        };
        let heights = (2..).take_while(|&height| height <= scope.width_at(height));
        let widths: Vec<_> = heights.map(|height| (first(height), scope.width_at(height))).collect();
        Self { tallest: widths.len() as u32 + 1, widths }
    }

    /// How many of those on two rungs are oblong, and how many square.
    fn count(&self, ladder: &Ladder, height: usize, width: usize) -> (f64, f64) {
        let (mut boards, mut squares) = (0, 0);
        for side in ladder.bottom(height)..=ladder.top(height).min(self.tallest) {
            let (first, last) = self.widths[side as usize - 2];
            let widths = first.max(ladder.bottom(width))..last.min(ladder.top(width)) + 1;
            boards += widths.len();
            squares += usize::from(widths.contains(&side));
        }
        ((boards - squares) as f64, squares as f64)
    }
}
