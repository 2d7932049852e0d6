//! The tablebase of the public interface.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::Oracle;
use crate::{Bite, Board, BoardSummary, Outcome, Position, Result, fault};

/// Answers questions about positions from a census database, also while a run is writing it.
///
/// Outside the census it uses the proved strategies (one row, two rows, hooks and squares), or
/// solves a small position on the spot. It never guesses: anything else is
/// [`Error::NotSolved`](crate::Error::NotSolved). Threads may share one, and then take turns.
#[derive(Debug)]
pub struct Tablebase(Mutex<Oracle>);

impl Tablebase {
    /// Opens a census for reading. The file must exist.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(Oracle::open(path)?.into()))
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

    fn ask<T>(&self, question: impl FnOnce(&Oracle) -> fault::Result<T>) -> Result<T> {
        Ok(question(&self.0.lock().unwrap_or_else(PoisonError::into_inner))?)
    }
}
