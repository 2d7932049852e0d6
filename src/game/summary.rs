//! What the census keeps about each board.

use std::collections::BTreeMap;

use super::{Bite, Board};

/// The result for one board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoardSummary {
    /// How many P-positions fit in the board.
    pub p_positions: u64,
    /// Every winning first move, sorted.
    pub winning_moves: Vec<Bite>,
}

/// The finished boards, with height <= width.
pub(crate) type Summaries = BTreeMap<Board, BoardSummary>;

impl BoardSummary {
    /// For a message.
    pub(crate) fn describe(&self) -> String {
        format!(
            "{} P-positions and the winning moves [{}]",
            self.p_positions,
            crate::words::spaced(&self.winning_moves)
        )
    }

    /// Turns the result for a board into that for its landscape, or back.
    pub(crate) fn turned(&self, board: Board) -> Self {
        let mut winning_moves: Vec<Bite> = self.winning_moves.iter().map(|&bite| board.turned(bite)).collect();
        winning_moves.sort_unstable();
        Self { p_positions: self.p_positions, winning_moves }
    }
}
