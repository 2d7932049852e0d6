//! What the verdicts of the finished shapes say, where no stored position answers.

use std::cell::Ref;

use super::Oracle;
use crate::fault::Result;
use crate::game::{Hook, KnownMoves, Searched};
use crate::{Bite, Board, Position};

impl Oracle {
    /// The bites that solved shapes prove to win: those that leave the same hook as a known first move of its board.
    pub(crate) fn searched_moves(&self, position: &Position) -> Result<KnownMoves> {
        let board = Board::around(position);
        let mut known = self.searched()?.moves_of(board);
        if !position.is_board() {
            known.is_complete = false;
            known.moves.retain(|known| leaves_hook(position, known.bite));
        }
        Ok(known)
    }

    /// The same for the bites that they prove to lose.
    pub(crate) fn searched_losses(&self, position: &Position) -> Result<Vec<Bite>> {
        let mut losses = self.searched()?.losses_of(Board::around(position));
        losses.retain(|&bite| leaves_hook(position, bite));
        Ok(losses)
    }

    pub(super) fn searched(&self) -> Result<Ref<'_, Searched>> {
        // Shapes are only ever added.
        if let Some(store) = &self.store
            && store.count_shapes()? != self.searched.borrow().shapes().len() as u64
        {
            self.searched.replace(store.searched()?);
        }
        Ok(self.searched.borrow())
    }
}

/// Whether the bite leaves the same hook as it does on the board around the position.
fn leaves_hook(position: &Position, bite: Bite) -> bool {
    position.contains(bite) && Hook::left_by(Board::around(position), bite).is_some_and(|hook| hook.fits_in(position))
}
