//! The solver that is plainly the definition. It is slow, and is the oracle of the tests.

#[cfg(test)]
use std::collections::HashMap;

#[cfg(test)]
use crate::{Bite, Outcome};
use crate::{Board, Position};

/// A memoised search of the game tree.
#[cfg(test)]
#[derive(Default)]
pub(crate) struct Reference {
    known: HashMap<Position, Outcome>,
    values: HashMap<Position, [u32; 2]>,
}

#[cfg(test)]
impl Reference {
    /// A position is P exactly when no bite leaves a P-position.
    pub(crate) fn outcome(&mut self, position: &Position) -> Outcome {
        if let Some(&outcome) = self.known.get(position) {
            return outcome;
        }
        let outcome = if position.bites().any(|bite| self.wins(position, bite)) { Outcome::N } else { Outcome::P };
        self.known.insert(position.clone(), outcome);
        outcome
    }

    pub(crate) fn winning_moves(&mut self, position: &Position) -> Vec<Bite> {
        position.bites().filter(|&bite| self.wins(position, bite)).collect()
    }

    /// The nim-value and the remoteness.
    pub(crate) fn values(&mut self, position: &Position) -> [u32; 2] {
        if let Some(&values) = self.values.get(position) {
            return values;
        }
        let options = position.bites().filter_map(|bite| position.after(bite));
        let options: Vec<[u32; 2]> = options.map(|option| self.values(&option)).collect();
        let nim_value = (0..).find(|&value| options.iter().all(|option| option[0] != value)).unwrap();
        let quickest_win = options.iter().filter(|option| option[0] == 0).map(|option| option[1]).min();
        let best = quickest_win.or(options.iter().map(|option| option[1]).max());
        let values = [nim_value, best.map_or(0, |best| best + 1)];
        self.values.insert(position.clone(), values);
        values
    }

    fn wins(&mut self, position: &Position, bite: Bite) -> bool {
        position.after(bite).is_some_and(|left| self.outcome(&left) == Outcome::P)
    }
}

/// Every position that fits in the board as it stands, in lexicographic order.
pub(crate) fn positions_in(board: Board) -> impl Iterator<Item = Position> {
    positions_within(&board.position())
}

/// Every position that fits in the shape as it stands, in lexicographic order.
pub(crate) fn positions_within(shape: &Position) -> impl Iterator<Item = Position> + use<> {
    let (caps, mut rows) = (shape.rows().to_vec(), vec![0; shape.rows().len()]);
    std::iter::from_fn(move || {
        let room = |row: usize| if row == 0 { caps[0] } else { caps[row].min(rows[row - 1]) };
        let growing = (0..rows.len()).rev().find(|&row| rows[row] < room(row))?;
        rows[growing] += 1;
        rows[growing + 1..].fill(0);
        Position::new(rows.clone()).ok()
    })
}

/// The places of the P-positions in that order, from 1.
#[cfg(test)]
pub(crate) fn p_ranks(board: Board) -> Vec<u64> {
    let mut reference = Reference::default();
    let ranked = (1..).zip(positions_in(board));
    ranked.filter(|(_, position)| reference.outcome(position) == Outcome::P).map(|(rank, _)| rank).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_textbook_boards_have_their_textbook_moves() {
        let mut reference = Reference::default();
        assert_eq!(reference.outcome(&Board::of(1, 1).position()), Outcome::P);
        assert_eq!(reference.winning_moves(&Board::of(4, 5).position()), [Bite::new(3, 3)]);
        assert_eq!(reference.winning_moves(&Board::of(6, 13).position()), [Bite::new(4, 12), Bite::new(5, 9)]);
        assert_eq!(positions_in(Board::of(4, 5)).count(), 125);
    }
}
