//! The verdicts on a board's first moves, and how much of the board a figure shows of them.

use crate::game::FirstMoves;
use crate::words::{count, counted};
use crate::{Bite, Board};

/// A board with a longer side is cut to its decided corner.
const LONGEST_UNCUT: u32 = 24;
/// The rows and columns that are shown past that corner, and the fewest in all.
const SURROUND: u32 = 3;
const SHORTEST_CUT: u32 = 10;

#[derive(Clone, Debug)]
pub(in crate::report) struct Shading {
    pub(super) moves: FirstMoves,
    /// The rows and columns that are drawn, from the poison.
    pub(super) shown: Board,
    pub(super) has_key: bool,
}

impl Shading {
    pub(super) fn new(moves: FirstMoves, longest_side: u32, has_key: bool) -> Self {
        let (board, corner) = (moves.board, moves.decided_corner());
        let side = |whole: u32, decided: u32| match whole {
            ..=LONGEST_UNCUT => whole,
            _ => (decided + SURROUND).clamp(SHORTEST_CUT, longest_side).min(whole),
        };
        let shown = Board::of(side(board.height(), corner.height()), side(board.width(), corner.width()));
        Self { moves, shown, has_key }
    }

    /// What is shown, and a row or a column more for the dots where the board goes on.
    pub(super) fn with_dots(&self) -> Board {
        let (board, shown) = (self.moves.board, self.shown);
        Board::of(board.height().min(shown.height() + 1), board.width().min(shown.width() + 1))
    }

    pub(super) fn shows(&self, bite: Bite) -> bool {
        bite.row <= self.shown.height() && bite.col <= self.shown.width()
    }

    /// Sentences for a caption, each after a space.
    pub(super) fn describe(&self) -> String {
        let (board, open) = (self.moves.board, self.moves.count_open());
        let bites = u64::from(board.height()) * u64::from(board.width()) - 1;
        let losses = bites - open - self.moves.wins.len() as u64;
        let mut text = match open {
            0 => String::new(),
            _ => format!(
                " Of its {} bites, {} are proved to lose, and {} open: not proved to win or to lose.",
                count(bites),
                count(losses),
                if open == 1 { "1 is".into() } else { format!("{} are", count(open)) }
            ),
        };
        if self.shown != board {
            let [rows, columns] = [self.shown.height(), self.shown.width()].map(u64::from);
            let (rows, columns) = (counted(rows, "row"), counted(columns, "column"));
            text += &format!(" The figure shows the {rows} and {columns} nearest the poison.");
        }
        text
    }
}
