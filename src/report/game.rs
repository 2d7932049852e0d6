//! A game as it is played, what each move was worth, and the computer's side of it.

use super::Convention;
use crate::fault::{Fault, Result};
use crate::game::TIMES;
use crate::game::strategy;
use crate::tablebase::Oracle;
use crate::{Bite, Outcome, Position};

const POISON: Bite = Bite::new(1, 1);

/// A legal bite, with the position that it is taken from.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub(crate) from: Position,
    pub(crate) bite: Bite,
}

/// What a move did to the mover's chances against perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Verdict {
    #[error("winning move")]
    Wins,
    #[error("throws away a win")]
    ThrowsAwayWin,
    #[error("already lost")]
    AlreadyLost,
    /// Only the poison was left.
    #[error("and loses")]
    Loses,
}

impl Turn {
    /// `None` if the bite eats the poison.
    pub(crate) fn left(&self) -> Option<Position> {
        self.from.after(self.bite)
    }

    pub(super) fn verdict(&self, oracle: &Oracle) -> Result<Verdict> {
        Ok(match (oracle.outcome(&self.from)?, self.left()) {
            (Outcome::P, None) if self.from.squares() == 1 => Verdict::Loses,
            (Outcome::P, _) => Verdict::AlreadyLost,
            (Outcome::N, Some(left)) if oracle.outcome(&left)? == Outcome::P => Verdict::Wins,
            (Outcome::N, _) => Verdict::ThrowsAwayWin,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub(crate) start: Position,
    pub(crate) turns: Vec<Turn>,
    position: Option<Position>,
    /// The index of the move from which both sides play best, if they do.
    pub(super) best_from: Option<usize>,
}

impl Game {
    pub(crate) fn new(start: Position) -> Self {
        Self { position: Some(start.clone()), start, turns: Vec::new(), best_from: None }
    }

    /// Plays moves as people list them: `3,3 1,4`, `(3, 3), (1, 4)` or `3,3;1,4`.
    pub(crate) fn read(start: Position, moves: &str, convention: Convention) -> Result<Self> {
        let mut game = Self::new(start);
        for (index, text) in split_moves(moves).iter().enumerate() {
            let bite = match game.position() {
                Some(position) => game.convention_at(index, convention).read(text, position),
                None => Err(Fault::input("the poison has been eaten, so the game is over")),
            };
            let text: String = text.chars().take(40).collect();
            game.play(
                bite.map_err(|error| Fault::input(format!("move {}, {text:?}, is illegal: {error}", index + 1)))?,
            );
        }
        Ok(game)
    }

    /// `None` once the poison has been eaten.
    pub(crate) fn position(&self) -> Option<&Position> {
        self.position.as_ref()
    }

    /// How the move with this index is named.
    pub(crate) fn convention_at(&self, index: usize, convention: Convention) -> Convention {
        if index == 0 { convention.at(&self.start) } else { convention.by_square() }
    }

    /// Takes a bite that is known to be legal.
    pub(crate) fn play(&mut self, bite: Bite) {
        if let Some(from) = self.position.take() {
            self.position = from.after(bite);
            self.turns.push(Turn { from, bite });
        }
    }

    /// Plays on to the end, with the winner hurrying and the loser delaying.
    pub(crate) fn play_out(&mut self, oracle: &Oracle) -> Result<()> {
        self.best_from = self.position.as_ref().map(|_| self.turns.len());
        while let Some(position) = &self.position {
            self.play(oracle.best_move(position)?.unwrap_or(POISON));
        }
        Ok(())
    }

    pub(crate) fn take_back(&mut self) {
        if let Some(turn) = self.turns.pop() {
            self.position = Some(turn.from);
        }
    }
}

fn split_moves(moves: &str) -> Vec<String> {
    let tidy = |text: &str| text.trim_matches(|c: char| c.is_whitespace() || ",;([".contains(c)).to_owned();
    let mut words: Vec<String> = Vec::new();
    for group in moves.split([')', ']', ';', '(', '[']).map(tidy) {
        let start = words.len();
        for word in group.split_whitespace() {
            let joins = |sign: char| sign == ',' || TIMES.contains(&sign);
            // "3, 3" and "3 3" are one move, but "3,3, 1,4" is two.
            match words[start..].last_mut() {
                Some(last) if !last.trim_end_matches(joins).contains(|sign| sign == ' ' || joins(sign)) => {
                    let space = if last.ends_with(joins) || word.starts_with(joins) { "" } else { " " };
                    last.extend([space, word]);
                }
                _ => words.push(word.to_owned()),
            }
        }
    }
    words.iter().map(|word| tidy(word)).collect()
}

/// One winning bite, or `None` in a P-position. It needs less than the whole list does.
pub(crate) fn winning_bite(position: &Position, oracle: &Oracle) -> Result<Option<Bite>> {
    // These leave an L, two rows or two columns, which theorems decide at any size.
    let simplifying = [Bite::new(2, 2), Bite::new(3, 1), Bite::new(1, 3)];
    let is_proved =
        |&bite: &Bite| position.after(bite).is_some_and(|left| strategy::outcome(&left) == Some(Outcome::P));
    match simplifying.into_iter().find(is_proved) {
        Some(bite) => Ok(Some(bite)),
        None => Ok(oracle.winning_moves(position)?.first().copied()),
    }
}

/// The quickest win or the longest defence, and a sound bite where the remoteness is not known.
pub(crate) fn best_bite(position: &Position, oracle: &Oracle) -> Result<Bite> {
    match oracle.best_move(position) {
        Err(fault) if fault.is_unsolved() => sound_bite(position, oracle),
        best => Ok(best?.unwrap_or(POISON)),
    }
}

/// A bite that wins if any does. Otherwise it eats one square, which leaves the most room for a mistake.
pub(crate) fn sound_bite(position: &Position, oracle: &Oracle) -> Result<Bite> {
    let last_square = Bite::new(position.height(), position.rows().last().copied().unwrap_or(1));
    Ok(winning_bite(position, oracle)?.unwrap_or(last_square))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::Board;
    use crate::reference::{Reference, positions_in};

    #[test]
    fn the_computer_wins_every_line_of_play_from_every_winning_position() {
        let folder = tempfile::tempdir().unwrap();
        let oracle = Oracle::open_if_present(folder.path().join("absent.db")).unwrap();
        let mut reference = Reference::default();
        let starts = positions_in(Board::of(6, 7)).filter(|start| reference.outcome(start) == Outcome::N);
        let mut to_move: Vec<Position> = starts.collect();
        let mut seen = HashSet::new();
        while let Some(position) = to_move.pop() {
            if seen.insert(position.clone()) {
                let [left, soundly] =
                    [best_bite, sound_bite].map(|bite| position.after(bite(&position, &oracle).unwrap()));
                let left = left.unwrap_or_else(|| panic!("the computer ate the poison in {position}"));
                assert_eq!(reference.values(&left)[1] + 1, reference.values(&position)[1], "{position}");
                assert_eq!(soundly.map(|left| reference.outcome(&left)), Some(Outcome::P), "{position}");
                to_move.extend(left.bites().filter_map(|reply| left.after(reply)));
            }
        }
        assert!(seen.len() > 1500);
    }

    #[test]
    fn moves_are_read_as_people_list_them() {
        for moves in ["3,3 1,4", "(3, 3), (1, 4)", "3,3;1,4", " 3, 3  1 , 4 ", "[[3,3],[1,4]]", "3,3, 1,4,", "3 3; 1 4"]
        {
            let game = Game::read(Board::of(4, 5).position(), moves, Convention::default()).unwrap();
            assert_eq!(game.position().unwrap().rows(), [3, 3, 2, 2], "{moves}");
        }
    }
}
