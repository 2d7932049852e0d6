//! Gathers all that is proved about the first moves of a board.

use std::sync::Arc;

use super::Oracle;
use crate::fault::{Fault, Result};
use crate::game::{FirstMove, FirstMoves, Proof};
use crate::{Bite, Board};

impl Oracle {
    /// What nothing decides is open, so an unsolved board is no error. A small one is solved on the spot.
    pub(crate) fn first_moves(&self, board: Board) -> Result<FirstMoves> {
        if let Some(moves) = FirstMoves::by_theorem(board) {
            return Ok(moves);
        }
        let checked = self.store.as_ref().map_or_else(|| Ok(Arc::default()), |store| store.cached_checked())?;
        let (known, of_shapes) = {
            let searched = self.searched()?;
            (searched.moves_of(board).bites(), searched.proofs(board, &checked))
        };
        let by_shapes = FirstMoves::new(board, known, of_shapes.clone());
        let wins = match self.board(board)? {
            Some(summary) => summary.winning_moves,
            None if by_shapes.count_open() == 0 => return Ok(by_shapes),
            None => match self.winning_moves(&board.position()) {
                Err(fault) if fault.is_unsolved() => return Ok(by_shapes),
                wins => wins?,
            },
        };
        require_agreement(&by_shapes, &wins)?;
        let of_board = Proof::of_board(board, checked.holds(&board.position()));
        Ok(FirstMoves::new(board, wins, [of_board].into_iter().chain(of_shapes).collect()))
    }

    /// The solved shapes, cheapest first, as they are named.
    pub(crate) fn shape_names(&self) -> Result<Vec<String>> {
        Ok(self.searched()?.shapes().map(|verdicts| format!("{:#}", verdicts.shape)).collect())
    }
}

/// A bite may cite a shape for a verdict that the whole board gave, so the two must not differ.
fn require_agreement(by_shapes: &FirstMoves, wins: &[Bite]) -> Result<()> {
    let denied = wins.iter().filter(|&&win| by_shapes.verdict(win) == FirstMove::Loses);
    let Some(&bite) = denied.chain(by_shapes.wins.iter().filter(|win| !wins.contains(win))).next() else {
        return Ok(());
    };
    let (name, board) = (by_shapes.proof(bite).map_or("", |proof| &proof.name), by_shapes.board);
    Err(Fault::Disagreement(format!("{name} and the board {board} disagree on whether {bite} wins")))
}
