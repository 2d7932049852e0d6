//! What the verdicts of the finished shapes say, where no stored position answers.

use std::cell::Ref;

use super::Oracle;
use crate::fault::Result;
use crate::game::{KnownMoves, Searched};
use crate::{Board, Position};

impl Oracle {
    /// The bites that solved shapes prove to win: those that leave the same hook as a known first move of its board.
    pub(crate) fn searched_moves(&self, position: &Position) -> Result<KnownMoves> {
        let board = Board::around(position);
        let mut known = self.searched()?.moves_of(board);
        if !position.is_board() {
            known.is_complete = false;
            known.moves.retain(|known| position.after(known.bite) == board.position().after(known.bite));
        }
        Ok(known)
    }

    pub(super) fn searched(&self) -> Result<Ref<'_, Searched>> {
        let shapes = self.searched.borrow().shapes().len();
        if let Some(newer) = self.archive.as_ref().map(|archive| archive.searched_unless(shapes)).transpose()?.flatten()
        {
            self.searched.replace(newer);
        }
        Ok(self.searched.borrow())
    }
}
