//! Solves small boards in memory, and keeps them for the next question.

use super::lookup::{Lookup, Source, fits_in};
use crate::rank::Strip;
use crate::sweep::{Kernel, solve_strip};
use crate::{Board, Result};

/// A size and not a clock decides, so that a question has the same answer on every machine.
const MOST_POSITIONS: u64 = 1 << 29;
/// The oldest solutions are dropped past this many P-positions in all.
const MOST_KEPT: usize = 1 << 24;

fn is_small(board: Board) -> bool {
    board.position_count().is_some_and(|positions| positions <= MOST_POSITIONS)
}

/// Strips with the ranks of their P-positions, oldest first.
#[derive(Default)]
pub(super) struct Solutions(Vec<(Strip, Vec<u32>)>);

impl Solutions {
    pub(super) fn holds(&self, board: Board) -> bool {
        self.0.iter().any(|(strip, _)| fits_in(board, strip))
    }

    /// `None` if the board is too large.
    pub(super) fn lookup(&mut self, board: Board) -> Result<Option<Lookup<'_>>> {
        if !self.holds(board) && is_small(board) {
            self.solve(board.landscape())?;
        }
        let solution = self.0.iter().find(|(strip, _)| fits_in(board, strip));
        Ok(solution.map(|(strip, ranks)| Lookup { strip, source: Source::Solved(ranks) }))
    }

    fn solve(&mut self, board: Board) -> Result<()> {
        let height = board.height();
        // With room to spare, a list of ever wider positions does not start again at each one.
        let roomy = (board.width()..=board.width() + board.width() / height).map(|width| Board::of(height, width));
        let is_repeat = self.0.iter().any(|(strip, _)| strip.height() == height as usize);
        let board = roomy.take_while(|&wider| is_repeat && is_small(wider)).last().unwrap_or(board);
        let strip = Strip::new(height, board.width());
        self.0.retain(|(old, _)| !fits_in(Board::of(old.height() as u32, old.width()), &strip));
        while self.0.iter().map(|(_, ranks)| ranks.len()).sum::<usize>() > MOST_KEPT {
            self.0.remove(0);
        }
        let ranks = solve_strip(&strip, Kernel::chosen()?);
        self.0.push((strip, ranks));
        Ok(())
    }
}
