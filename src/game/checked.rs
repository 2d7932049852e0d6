//! What has passed the full check.

use super::{Bite, Board, Hook, Position};

/// Every position that fits in one of these, turned either way.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checked {
    /// Only the largest.
    pub(crate) boards: Vec<Board>,
    pub(crate) shapes: Vec<Position>,
}

impl Checked {
    pub(crate) fn is_empty(&self) -> bool {
        self.boards.is_empty() && self.shapes.is_empty()
    }

    pub(crate) fn holds_board(&self, board: Board) -> bool {
        self.boards.iter().any(|&corner| board.fits_in(corner))
    }

    pub(crate) fn holds(&self, position: &Position) -> bool {
        self.holds_board(Board::around(position))
            || self.shapes.iter().any(|shape| position.fits_either_way(shape.rows()))
    }

    /// Whether the verdict on a first move has passed. That of a square follows from the board that it rests on.
    pub(crate) fn backs(&self, board: Board, bite: Bite) -> bool {
        let is_in = |hook: Hook, shape| hook.fits_in(shape) || hook.transposed().fits_in(shape);
        self.holds_board(board.landscape().rests_on())
            || Hook::left_by(board, bite).is_some_and(|hook| self.shapes.iter().any(|shape| is_in(hook, shape)))
    }
}
