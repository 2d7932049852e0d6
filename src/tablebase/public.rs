//! The tablebase of the public interface.

use std::sync::{Mutex, PoisonError};

use super::Oracle;
use crate::{Bite, Board, BoardSummary, Outcome, Position, Result, fault};

/// Answers questions about positions from a census database, also while a run is writing it.
///
/// Outside the census it uses the proved strategies (one row, two rows, an L and squares), or
/// solves a small position on the spot. It never guesses: anything else is
/// [`Error::NotSolved`](crate::Error::NotSolved). Threads may share one, and then take turns.
#[derive(Debug)]
pub struct Tablebase(Mutex<Oracle>);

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
        Self::of(Oracle::new(None))
    }

    pub(crate) fn of(oracle: Oracle) -> Self {
        Self(oracle.into())
    }

    /// Who wins the position with perfect play.
    pub fn outcome(&self, position: &Position) -> Result<Outcome> {
        self.ask(|oracle| oracle.outcome(position))
    }

    /// Every bite that leaves a P-position, sorted. The list is complete, so it is empty exactly for a P-position.
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Bite>> {
        self.ask(|oracle| oracle.winning_moves(position))
    }

    /// What the census has for a board, turned as the board is, or `None` if it has not finished it.
    pub fn board(&self, board: Board) -> Result<Option<BoardSummary>> {
        self.ask(|oracle| oracle.board(board))
    }

    pub(crate) fn ask<T>(&self, question: impl FnOnce(&Oracle) -> fault::Result<T>) -> Result<T> {
        Ok(question(&self.0.lock().unwrap_or_else(PoisonError::into_inner))?)
    }
}

impl Default for Tablebase {
    fn default() -> Self {
        Self::new()
    }
}
