//! The tablebase of the public interface.

use std::sync::{Mutex, PoisonError};

use super::{Oracle, Window};
use crate::{Bite, Board, BoardSummary, Outcome, Position, Result, fault};

/// Answers questions about positions from a census database, also while a run is writing it.
///
/// Outside the census it uses the proved strategies (one row, two rows, an L and squares), or
/// solves a small position on the spot. A position is small enough if its rows from the third on are. It never guesses: anything else is
/// [`Error::NotSolved`](crate::Error::NotSolved). Threads may share one, and then take turns.
#[derive(Debug, Default)]
pub struct Tablebase(pub(super) Mutex<Oracle>);

impl Tablebase {
    /// A tablebase with no census. It answers by the proved strategies, and solves small positions in memory.
    ///
    /// ```
    /// use chomp_census::{Bite, Tablebase};
    ///
    /// assert_eq!(Tablebase::new().winning_moves(&"4x5".parse()?)?, [Bite::new(3, 3)]);
    /// # Ok::<(), chomp_census::Error>(())
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Who wins the position with perfect play.
    pub fn outcome(&self, position: &Position) -> Result<Outcome> {
        self.ask(|oracle| oracle.outcome(position))
    }

    /// Every bite that leaves a P-position, sorted. The list is complete, so it is empty exactly for a P-position.
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Bite>> {
        self.ask(|oracle| oracle.winning_moves(position))
    }

    /// The nim-value: the least number that is the nim-value of no position that a bite leaves. The lone poison has 0.
    ///
    /// Outside the census it is solved on the spot, as far as 14x14, 4x183 or 3x666.
    ///
    /// ```
    /// use chomp_census::{Bite, Tablebase};
    ///
    /// let (tablebase, board) = (Tablebase::new(), "4x4".parse()?);
    /// assert_eq!(tablebase.nim_value(&board)?, 6);
    /// assert_eq!(tablebase.remoteness(&board)?, 7);
    /// assert_eq!(tablebase.best_move(&board)?, Some(Bite::new(2, 2)));
    /// # Ok::<(), chomp_census::Error>(())
    /// ```
    pub fn nim_value(&self, position: &Position) -> Result<u32> {
        self.ask(|oracle| oracle.nim_value(position))
    }

    /// How many bites it takes until only the poison is left, when the winner hurries and the loser delays.
    ///
    /// It is even exactly for a P-position. It is never stored: it is solved on the spot, as far as nim-values are.
    pub fn remoteness(&self, position: &Position) -> Result<u32> {
        self.ask(|oracle| oracle.remoteness(position))
    }

    /// The quickest win, or else the longest defence; of several, the first by row and then by column.
    /// It is `None` for the lone poison.
    pub fn best_move(&self, position: &Position) -> Result<Option<Bite>> {
        self.ask(|oracle| oracle.best_move(position))
    }

    /// Every position that fits in the limit as it stands, in lexicographic order.
    ///
    /// While the iterator lives, the first question about one of them solves them all.
    pub fn positions(&self, limit: &Position) -> Result<impl Iterator<Item = Position> + Send + use<>> {
        self.ask(|oracle| oracle.positions(Window::new(limit.clone())))
    }

    /// The same for every position of exactly so many squares, up to 60.
    pub fn positions_of_size(&self, squares: u32) -> Result<impl Iterator<Item = Position> + Send + use<>> {
        self.ask(|oracle| oracle.positions_of_size(squares))
    }

    /// What the census has for a board, turned as the board is, or `None` if it has not finished it.
    pub fn board(&self, board: Board) -> Result<Option<BoardSummary>> {
        self.ask(|oracle| oracle.board(board))
    }

    fn ask<T>(&self, question: impl FnOnce(&Oracle) -> fault::Result<T>) -> Result<T> {
        Ok(question(&self.0.lock().unwrap_or_else(PoisonError::into_inner))?)
    }
}
