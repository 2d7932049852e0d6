//! Handouts and homework for one board. Every position, move and count in them is computed.

mod answers;
mod document;
mod exercises;
mod handout;
mod proofs;

pub(crate) use document::Document;

use super::figure::{Annotations, Frame, Strip};
use super::game::Game;
use super::prose::{self, listed};
use super::{Convention, Naming};
use crate::fault::{Fault, Result};
use crate::tablebase::Oracle;
use crate::{Bite, Board, Position};

/// What every section is written from.
pub(crate) struct Lesson<'a> {
    board: Board,
    oracle: &'a Oracle,
    convention: Convention,
}

impl<'a> Lesson<'a> {
    /// Enough for 12x12.
    const MOST_POSITIONS: u64 = 3_000_000;
    const LONGEST_SIDE: u32 = 30;

    pub(crate) fn new(board: Board, oracle: &'a Oracle, convention: Convention) -> Result<Self> {
        let is_small = board.position_count().is_some_and(|count| count <= Self::MOST_POSITIONS);
        if !is_small || board.landscape().width() > Self::LONGEST_SIDE {
            return Err(Fault::input(format!(
                "{board} is too large for a handout: \
                 the limits are {} squares a side and {} positions, as in 12x12 or 6x30",
                Self::LONGEST_SIDE,
                Self::MOST_POSITIONS
            )));
        }
        Ok(Self { board, oracle, convention })
    }

    fn rules(&self, document: &mut Document) -> Result<()> {
        let (board, convention) = (self.board, self.convention);
        let away = convention.away();
        document.heading("The rules");
        document.paragraph(format!(
            "Chomp is played on a bar of chocolate, here ${board}$ (rows by columns), whose {} left square is \
             poisoned. Two players take turns. A move, or bite, picks a square that is still there and eats it, \
             together with every square that lies {away} it, to its right, or both. Nobody may pass. Whoever eats \
             the poison loses.",
            convention.edges().0
        ));
        document.figure(self.gallery(vec![Frame::new(board.position())], "The bar, with a cross on the poison."))?;
        let sizes = match convention.naming {
            Naming::Square => "",
            Naming::Size => " A first move on a full board is named by the size of the piece eaten, rows by columns.",
        };
        document.paragraph(format!(
            "We name a bite by its square, as (row, column), counting from the poison at ${}$.{sizes} We write a \
             position as its row lengths, longest first; a power repeats a row, so $⟨3^2,1⟩$ is $⟨3,3,1⟩$. A \
             position is a P-position if the player to move loses against best play, and an N-position if that \
             player can force a win. The poison alone, $⟨1⟩$, is a P-position. Any other is an N-position exactly \
             when some bite leaves a P-position, and such a bite is a winning move.",
            convention.square(Bite::new(1, 1))
        ));
        Ok(())
    }

    fn gallery(&self, frames: Vec<Frame>, caption: &str) -> Strip {
        Strip::new(frames, self.convention, caption)
    }

    /// The position with its winning bites starred.
    fn solved_frame(&self, position: &Position) -> Result<Frame> {
        Ok(Frame { winning: self.oracle.winning_moves(position)?, ..Frame::new(position.clone()) })
    }

    fn game_figure(&self, game: &Game, shown: &Annotations, caption: &str) -> Result<Strip> {
        Ok(self.gallery(Strip::of_game(game, self.oracle, self.convention, shown)?.frames, caption))
    }

    /// "$(4,9)$ and $(5,6)$", for first moves on the board.
    fn first_moves(&self, bites: &[Bite]) -> String {
        listed(bites.iter().map(|&bite| format!("${}$", self.convention.first_move(bite, self.board))), "and")
    }

    /// The same for later moves.
    fn squares(&self, bites: &[Bite], conjunction: &str) -> String {
        listed(bites.iter().map(|&bite| format!("${}$", self.convention.square(bite))), conjunction)
    }
}

/// A position as notation, in the angle brackets that tell it from a bite.
fn named(position: &Position) -> String {
    prose::rows(position).replace('(', "⟨").replace(')', "⟩")
}
