//! Solves small boards in memory, and keeps them for the next question.

use super::lookup::{Lookup, Source, fits_in};
use crate::Board;
use crate::fault::Result;
use crate::rank::Strip;
use crate::sweep::{Bands, Kernel, solve_strip};

/// About a second's work. A size and not a clock decides, so that every machine gives the same answers.
const MOST_POSITIONS: u64 = 1 << 33;
/// The most positions with one top row. The sweep takes about a byte of memory for each.
const LARGEST_SLICE: u64 = 1 << 28;
/// The oldest solutions are dropped past this many P-positions in all.
const MOST_KEPT: usize = 1 << 24;

/// For a board with height <= width.
fn is_small(board: Board) -> bool {
    let has_fewer = |board: Board, limit| board.position_count().is_some_and(|positions| positions < limit);
    has_fewer(board, MOST_POSITIONS) && has_fewer(Board::of(board.height().max(2) - 1, board.width()), LARGEST_SLICE)
}

/// Oldest first.
#[derive(Default)]
pub(super) struct Solutions(Vec<(Strip, Bands)>);

impl Solutions {
    pub(super) fn holds(&self, board: Board) -> bool {
        self.0.iter().any(|(strip, _)| fits_in(board, strip))
    }

    /// `None` if the board is too large.
    pub(super) fn lookup(&mut self, board: Board) -> Result<Option<Lookup<'_>>> {
        if !self.holds(board) && is_small(board.landscape()) {
            self.solve(board.landscape())?;
        }
        let solution = self.0.iter().find(|(strip, _)| fits_in(board, strip));
        Ok(solution.map(|(strip, bands)| Lookup { strip, source: Source::Solved(bands) }))
    }

    fn solve(&mut self, board: Board) -> Result<()> {
        let height = board.height();
        // With room to spare, a list of ever wider positions does not start again at each one.
        let roomy = (board.width()..=board.width() + board.width() / height).map(|width| Board::of(height, width));
        let is_repeat = self.0.iter().any(|(strip, _)| strip.height() == height as usize);
        let board = roomy.take_while(|&wider| is_repeat && is_small(wider)).last().unwrap_or(board);
        let strip = Strip::new(height, board.width());
        self.0.retain(|(old, _)| !fits_in(Board::of(old.height() as u32, old.width()), &strip));
        while self.0.iter().flat_map(|(_, bands)| bands).map(|(_, offsets)| offsets.len()).sum::<usize>() > MOST_KEPT {
            self.0.remove(0);
        }
        let bands = solve_strip(&strip, Kernel::chosen()?);
        self.0.push((strip, bands));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_names_the_largest_boards() {
        let manual = include_str!("../../docs/positions.md");
        for (height, width) in [(3, 3719), (4, 671), (6, 123), (10, 30), (15, 17)] {
            assert!(is_small(Board::of(height, width)) && !is_small(Board::of(height, width + 1)), "{height}");
            assert!(manual.contains(&format!("{height}x{width}")), "{height}");
        }
    }
}
