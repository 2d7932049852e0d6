//! The handout: an example game, and what the solver knows of the board.

use super::{Document, Lesson, named};
use crate::fault::Result;
use crate::report::figure::{Annotations, Frame};
use crate::report::game::{Game, Turn, Verdict, sound_bite};
use crate::report::kinds::p_positions;
use crate::report::prose::{counted, listed};
use crate::{Bite, Position};

const MOST_DRAWN: usize = 24;
const MOST_LISTED: usize = 1500;

impl Lesson<'_> {
    pub(crate) fn handout(&self, mut document: Document) -> Result<String> {
        document.begin(&format!("Chomp on the ${}$ board", self.board));
        self.rules(&mut document)?;
        document.heading("An example game");
        self.annotate(&mut document, &self.example_game()?)?;
        document.heading("The winning first moves");
        self.opening(&mut document)?;
        self.list_p_positions(&mut document)?;
        document.heading("Why the first player wins");
        self.strategy_stealing(&mut document)?;
        document.heading("Two rows");
        self.two_rows(&mut document)?;
        document.heading("Square boards");
        self.square_boards(&mut document)?;
        Ok(document.finish())
    }

    /// A short game in which the first player starts well and then slips, if the board leaves room for that.
    fn example_game(&self) -> Result<Game> {
        let mut game = Game::new(self.board.position());
        while let Some(position) = game.position() {
            let winning = self.oracle.winning_moves(position)?;
            let slips = winning.is_empty() || game.turns.len() == 2;
            let two_thirds = position.squares() * 2 / 3;
            let distance = |&bite: &Bite| position.after(bite).map(|left| left.squares().abs_diff(two_thirds));
            let slip = position.bites().filter(|bite| slips && !winning.contains(bite)).min_by_key(distance);
            game.play(slip.map_or_else(|| sound_bite(position, self.oracle), Ok)?);
        }
        Ok(game)
    }

    /// The game with its verdicts, and a sentence on each move.
    pub(super) fn annotate(&self, document: &mut Document, game: &Game) -> Result<()> {
        let caption = "Each diagram shows the position before a move: the square bitten, and all that goes with it.";
        document.figure(self.game_figure(game, &Annotations::default(), caption)?)?;
        let comments = game.turns.iter().enumerate().map(|(index, turn)| self.comment(game, index, turn));
        document.numbered(&comments.collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    fn comment(&self, game: &Game, index: usize, turn: &Turn) -> Result<String> {
        let convention = game.convention_at(index, self.convention);
        let name = |bite: Bite| format!("${}$", convention.name(bite, &turn.from));
        let player = ["The first player", "The second player"][index % 2];
        let Some(left) = turn.left() else {
            return Ok(format!("{player} has only the poison left to eat, and loses."));
        };
        let action = format!("{player} {} {} and leaves ${}$", convention.verb(), name(turn.bite), named(&left));
        Ok(match turn.verdict(self.oracle)? {
            Verdict::Wins => format!("{action}, a P-position: a winning move."),
            Verdict::ThrowsAwayWin => {
                let better = listed(self.oracle.winning_moves(&turn.from)?.into_iter().map(name), "or");
                format!("{action}, an N-position. This throws away the win, which {better} would have kept.")
            }
            Verdict::AlreadyLost | Verdict::Loses => format!("{action}. No bite would have won from a P-position."),
        })
    }

    pub(super) fn opening(&self, document: &mut Document) -> Result<()> {
        let (board, start) = (self.board, self.board.position());
        let frame = self.solved_frame(&start)?;
        let winning = &frame.winning;
        if winning.is_empty() {
            document.paragraph(format!("The ${board}$ board has none: the first player must eat the poison."));
            return Ok(());
        }
        let left: Vec<Position> = winning.iter().filter_map(|&bite| start.after(bite)).collect();
        document.paragraph(format!(
            "The ${board}$ board has {}: {}, leaving {}. Every other first move loses against best play.",
            counted(winning.len(), "winning first move"),
            self.first_moves(winning),
            listed(left.iter().map(|left| format!("${}$", named(left))), "and"),
        ));
        let frames = [frame].into_iter().chain(left.into_iter().map(Frame::new));
        document
            .figure(self.gallery(frames.collect(), "A star marks a winning move. Beside the board is what it leaves."))
    }

    fn list_p_positions(&self, document: &mut Document) -> Result<()> {
        let mut positions = p_positions(self.oracle, self.board)?;
        positions.sort_by_key(Position::height);
        document.heading("The P-positions");
        document.paragraph(format!(
            "The ${}$ board holds {} among its {}. They are a complete strategy: whenever you can, leave one of \
             them. No bite leads from one to another, so your opponent cannot do the same.",
            self.board,
            counted(positions.len(), "P-position"),
            counted(self.board.position_count().unwrap_or(0) as usize, "position"),
        ));
        if positions.len() <= MOST_DRAWN {
            let frames = positions.into_iter().map(Frame::new).collect();
            let mut gallery =
                self.gallery(frames, "The player to move loses in each of these, and in no other that fits.");
            gallery.labels = false;
            return document.figure(gallery);
        }
        let mut shown = 0;
        for group in positions.chunk_by(|a, b| a.height() == b.height()) {
            let rows = counted(group[0].height() as usize, "row");
            shown += group.len();
            if shown > MOST_LISTED {
                let board = self.board;
                document.paragraph(format!(
                    "Those of {rows} or more are too many to print; \
                     the command chomp table p-positions {board} lists all."
                ));
                break;
            }
            let names: Vec<String> = group.iter().map(|position| format!("${}$", named(position))).collect();
            document.listing(format!("With {rows}: {}.", names.join(", ")));
        }
        Ok(())
    }
}
