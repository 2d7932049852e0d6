//! A homework sheet and its answers. One seed gives both the same questions.
//!
//! No question says how it comes out, and the number of P-positions among those shown is drawn too.
//! None asks for a proof that the handout prints, since a class has both.

use fastrand::Rng;

use super::{Document, Lesson, named};
use crate::fault::Result;
use crate::report::figure::{Annotations, Frame};
use crate::report::game::Game;
use crate::report::kinds::p_positions;
use crate::{Bite, Board, Position};

const LETTERS: [char; 6] = ['a', 'b', 'c', 'd', 'e', 'f'];
/// More squares than this are too many to work through by hand.
const MOST_BY_HAND: u32 = 30;

/// What the seed decides.
struct Questions {
    positions: Vec<Position>,
    game: Game,
    /// With a third row of one square, and of two.
    three_rows: [Position; 2],
    square: Board,
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> Option<T> {
    choices.get(rng.u32(..choices.len().max(1) as u32) as usize).cloned()
}

impl Lesson<'_> {
    pub(crate) fn exercises(&self, mut document: Document, seed: u64, with_solutions: bool) -> Result<String> {
        let questions = self.questions(&mut Rng::with_seed(seed))?;
        let kind = if with_solutions { "solutions" } else { "exercises" };
        document.begin(&format!("Chomp on the ${}$ board: {kind}, sheet {seed}", self.board));
        self.rules(&mut document)?;
        self.who_wins(&mut document, &questions.positions, with_solutions)?;

        document.heading("Exercise 2");
        document.paragraph("Which moves of this game, if any, throw away a win? What should have been played?");
        if with_solutions {
            self.annotate(&mut document, &questions.game)?;
        } else {
            let shown = Annotations { verdicts: false, ..Annotations::default() };
            let caption = "Each diagram shows the position before a move.";
            document.figure(self.game_figure(&questions.game, &shown, caption)?)?;
        }

        document.heading("Exercise 3");
        let aid =
            if self.board.height() * self.board.width() > MOST_BY_HAND { " You may write a program." } else { "" };
        document.paragraph(format!("Find every winning first move on the ${}$ board.{aid}", self.board));
        if with_solutions {
            self.opening(&mut document)?;
        }

        let [with_one, with_two] = &questions.three_rows;
        document.heading("Exercise 4");
        document.paragraph(
            "From here on you may use the three classic results without proof: who wins a full board, the strategy \
             for two rows, and the strategy for square boards.",
        );
        document.paragraph(format!(
            "Find all the P-positions $⟨a,b,1⟩$ of three rows, with proof. Who wins ${}$, and how?",
            named(with_one)
        ));
        if with_solutions {
            self.third_row_of_one(&mut document);
            document.paragraph(format!("So ${}$ is {}.", named(with_one), self.answer(with_one)?));
        }

        document.heading("Exercise 5");
        document.paragraph(format!("Do the same for $⟨a,b,2⟩$. Who wins ${}$, and how?", named(with_two)));
        if with_solutions {
            self.third_row_of_two(&mut document);
            document.paragraph(format!("So ${}$ is {}.", named(with_two), self.answer(with_two)?));
        }

        document.heading("Exercise 6");
        document.paragraph(format!(
            "How many winning first moves does the ${}$ board have? Prove that there are no more.",
            questions.square
        ));
        if with_solutions {
            self.only_move_on_a_square(&mut document);
        }
        Ok(document.finish())
    }

    fn questions(&self, rng: &mut Rng) -> Result<Questions> {
        let small = Board::of(self.board.height().clamp(3, 4), self.board.width().clamp(4, 6));
        let losing = p_positions(self.oracle, small)?;
        // Exercise 3 asks about the board, so neither it nor what its winning moves leave may be shown.
        let board = self.board.position();
        let mut secrets: Vec<Position> =
            self.oracle.winning_moves(&board)?.into_iter().filter_map(|bite| board.after(bite)).collect();
        secrets.push(board);
        let mut positions: Vec<Position> = Vec::new();
        while positions.len() < LETTERS.len() {
            let candidate = if rng.u32(..3) == 0 {
                pick(rng, &losing)
            } else {
                let mut rows: Vec<u32> = (0..small.height()).map(|_| rng.u32(..=small.width())).collect();
                rows.sort_unstable_by(|a, b| b.cmp(a));
                Position::new(rows).ok()
            };
            let is_new =
                |it: &Position| !positions.iter().chain(&secrets).any(|old| old == it || old.transposed() == *it);
            positions.extend(candidate.filter(|position| position.squares() >= 4 && is_new(position)));
        }
        // Small bites, so that the game lasts a few moves. It never starts from a full board.
        let start = Position::new([small.width(), small.width() - rng.u32(..2), small.width() - rng.u32(1..3)])?;
        let mut game = Game::new(start);
        while let Some(position) = game.position() {
            let keeps_half =
                |&bite: &Bite| position.after(bite).is_some_and(|left| 2 * left.squares() >= position.squares());
            let bites: Vec<Bite> = position.bites().filter(keeps_half).collect();
            game.play(pick(rng, &bites).unwrap_or(Bite::new(1, 1)));
        }
        let (top, side) = (rng.u32(40..100), rng.u32(40..100));
        let gap = pick(rng, &[0, 1, 2, 7, 12]).unwrap_or(0);
        let three_rows = [Position::new([top, rng.u32(1..=top), 1])?, Position::new([top, top - gap, 2])?];
        Ok(Questions { positions, game, three_rows, square: Board::of(side, side) })
    }

    fn who_wins(&self, document: &mut Document, positions: &[Position], with_solutions: bool) -> Result<()> {
        document.heading("Exercise 1");
        document.paragraph("Is each of these a P-position or an N-position? Give every winning move that there is.");
        let frame = |(position, letter): (&Position, char)| {
            let frame = if with_solutions { self.solved_frame(position)? } else { Frame::new(position.clone()) };
            Ok(frame.saying(format!("({letter})")))
        };
        let frames = positions.iter().zip(LETTERS).map(frame).collect::<Result<_>>()?;
        document.figure(
            self.gallery(frames, if with_solutions { "Stars mark the winning moves." } else { "It is your move." }),
        )?;
        for (position, letter) in positions.iter().zip(LETTERS).filter(|_| with_solutions) {
            document.paragraph(format!("({letter}) ${}$ is {}.", named(position), self.answer(position)?));
        }
        Ok(())
    }

    fn answer(&self, position: &Position) -> Result<String> {
        let winning = self.oracle.winning_moves(position)?;
        Ok(match winning.is_empty() {
            true => "a P-position: the player to move loses".into(),
            false => format!("an N-position: the player to move wins by biting at {}", self.squares(&winning, "or")),
        })
    }
}
