//! The strategies that have proofs, and so hold at any size.

use super::{Bite, Outcome, Position};

/// The outcome, if a theorem gives it.
pub(crate) fn outcome(position: &Position) -> Option<Outcome> {
    if let Some(moves) = winning_moves(position) {
        return Some(if moves.is_empty() { Outcome::P } else { Outcome::N });
    }
    // Equal arms: (2,2) leaves a balanced L. A rectangle: strategy stealing.
    (position.height() == position.width() || position.is_board()).then_some(Outcome::N)
}

/// Every winning bite, sorted, if a theorem gives them all.
pub(crate) fn winning_moves(position: &Position) -> Option<Vec<Bite>> {
    let (height, width) = (position.height(), position.width());
    let second_row = position.row(2);
    let winner = if second_row <= 1 {
        ell(height, width)
    } else if height == 2 {
        two_rows(width, second_row)
    } else if width == 2 {
        let second_column = position.column(2);
        two_rows(height, second_column).map(Bite::transposed)
    } else if height == width && position.is_board() {
        Some(Bite::new(2, 2))
    } else {
        return None;
    };
    Some(winner.into_iter().collect())
}

/// The nim-value, if a theorem gives it. An L is two heaps of Nim.
pub(crate) fn nim_value(position: &Position) -> Option<u32> {
    let of_ell = (position.row(2) <= 1).then(|| (position.height() - 1) ^ (position.width() - 1));
    of_ell.or_else(|| (outcome(position)? == Outcome::P).then_some(0))
}

/// The remoteness, if a theorem gives it.
///
/// In each proved P-position the loser can eat one square at a time, and the only winning answer eats one too.
pub(crate) fn remoteness(position: &Position) -> Option<u32> {
    let left = winning_moves(position)?.first().and_then(|&bite| position.after(bite));
    Some(left.map_or(position.squares() - 1, |left| left.squares()) as u32)
}

/// The quickest win or the first of the longest defences, if a theorem gives it. The lone poison has neither.
pub(crate) fn best_move(position: &Position) -> Option<Option<Bite>> {
    let first_corner = Bite::new(position.column(position.width()), position.width());
    Some(winning_moves(position)?.first().copied().or((position.squares() > 1).then_some(first_corner)))
}

/// How many P-positions fit in n x n, from the counts of (n - 1) x n and (n - 1) x (n - 1).
///
/// A position whose top row and left column both have n squares is P only if it is the bare L,
/// since otherwise (2,2) wins. Every other position fits in (n - 1) x n or in its mirror.
pub(crate) fn p_positions_of_square(oblong: u64, smaller_square: u64) -> u64 {
    (2 * oblong + 1).saturating_sub(smaller_square)
}

/// An L, which is one row and one column, is two heaps of Nim: make the arms equal.
fn ell(height: u32, width: u32) -> Option<Bite> {
    match height.cmp(&width) {
        std::cmp::Ordering::Less => Some(Bite::new(1, height + 1)),
        std::cmp::Ordering::Equal => None,
        std::cmp::Ordering::Greater => Some(Bite::new(width + 1, 1)),
    }
}

/// Leave the top row one square longer than the bottom row.
fn two_rows(top: u32, bottom: u32) -> Option<Bite> {
    match top - bottom {
        0 => Some(Bite::new(2, top)),
        1 => None,
        _ => Some(Bite::new(1, bottom + 2)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;
    use crate::reference::{Reference, positions_in};

    #[test]
    fn every_claim_agrees_with_the_definition() {
        let mut reference = Reference::default();
        let (mut outcomes, mut move_lists) = (0, 0);
        for position in positions_in(Board::of(7, 7)) {
            if let Some(claimed) = outcome(&position) {
                assert_eq!(claimed, reference.outcome(&position), "{position}");
                outcomes += 1;
            }
            if let Some(claimed) = winning_moves(&position) {
                assert_eq!(claimed, reference.winning_moves(&position), "{position}");
                move_lists += 1;
            }
            for (claimed, truth) in
                [nim_value(&position), remoteness(&position)].iter().zip(reference.values(&position))
            {
                assert!(claimed.is_none_or(|claimed| claimed == truth), "{position}");
            }
        }
        assert!(outcomes > 1000 && move_lists > 90, "{outcomes} {move_lists}");
    }
}
