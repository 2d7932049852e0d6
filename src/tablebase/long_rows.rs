//! Answers from their families for the positions whose top two rows are long, and whose lower rows are small.

use std::sync::Arc;

use super::Oracle;
use super::cache::make_room;
use super::lookup::Solved;
use crate::families::{Families, MOST_THIRD_ROW, Pattern};
use crate::fault::Result;
use crate::game::strategy;
use crate::{Bite, Board, Position};

/// Where fewer positions fit, the sweep is as quick, and it serves more of the next questions.
const LEAST_POSITIONS: u64 = 1 << 26;

/// The family on which an answer rests.
pub(crate) struct Basis {
    pub(crate) lower_rows: Position,
    /// Whether it is the family of the position's mirror image.
    pub(crate) is_mirrored: bool,
    pub(crate) pattern: Pattern,
}

/// The position or else its mirror, with its lower rows, if those are small and it is not.
fn turned(position: &Position) -> Option<(Position, Position)> {
    let with_lower_rows = |position: Position| {
        let lower_rows = Position::new(position.rows().get(2..)?).ok().filter(Families::are_small)?;
        Some((position, lower_rows))
    };
    let turned = with_lower_rows(position.clone()).or_else(|| with_lower_rows(position.transposed()))?;
    turned.0.position_count().is_none_or(|count| count >= LEAST_POSITIONS).then_some(turned)
}

impl Oracle {
    /// `None` if the position is of another kind, or has been solved on the spot already.
    pub(super) fn winning_moves_by_family(&self, position: &Position) -> Result<Option<Vec<Bite>>> {
        let is_at_hand = self.spot.borrow().find(|strip| Solved::settles(strip, position)).is_some();
        let Some((turned, lower_rows)) = (!is_at_hand).then(|| turned(position)).flatten() else { return Ok(None) };
        let mut moves = self.families_with(&lower_rows)?.winning_moves(&turned);
        if turned != *position {
            moves = moves.into_iter().map(Bite::transposed).collect();
            moves.sort_unstable();
        }
        Ok(Some(moves))
    }

    /// The family that gives the winning bites of the position, unless a theorem or the census does.
    pub(crate) fn basis(&self, position: &Position) -> Result<Option<Basis>> {
        let is_known = strategy::winning_moves(position).is_some()
            || self.stored(|strip| Solved::settles(strip, position))?.is_some()
            || position.is_board() && self.board(Board::around(position))?.is_some();
        let Some((turned, lower_rows)) = (!is_known).then(|| turned(position)).flatten() else { return Ok(None) };
        let pattern = self.families_with(&lower_rows)?.family(lower_rows.rows()).pattern.clone();
        Ok(Some(Basis { lower_rows, is_mirrored: turned != *position, pattern }))
    }

    fn families_with(&self, lower_rows: &Position) -> Result<Arc<Families>> {
        let mut cache = self.families.borrow_mut();
        if let Some((families, _)) = cache.iter().find(|(families, _)| families.holds(lower_rows)) {
            return Ok(Arc::clone(families));
        }
        // With room to spare, a list of ever longer third rows does not start again at each one.
        let is_repeat = lower_rows.height() == 1 && cache.iter().any(|(old, _)| old.limit().len() == 1);
        let roomier = Position::new([(lower_rows.width() * 3 / 2).min(MOST_THIRD_ROW)])?;
        let limit = if is_repeat { &roomier } else { lower_rows };
        make_room(&mut cache, |old| Position::new(old.limit()).is_ok_and(|old| old.fits_under(limit.rows())));
        let families = Arc::new(Families::solve(limit, &self.interrupt)?);
        cache.push((Arc::clone(&families), families.bytes()));
        Ok(families)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Outcome;

    #[test]
    fn long_positions_and_their_mirrors_get_the_answers_of_the_sweep() {
        let (by_family, by_sweep, mut rng) = (Oracle::new(None), Oracle::new(None), fastrand::Rng::with_seed(13));
        let swept = by_sweep.on_the_spot(&"3200,3200,7,5".parse().unwrap()).unwrap();
        let mut outcomes = Vec::new();
        for _ in 0..200 {
            let second = rng.u32(2900..3150);
            let position = Position::new([second + rng.u32(..14), second, rng.u32(5..8), rng.u32(3..6)]).unwrap();
            for position in [position.transposed(), position] {
                let expected = by_sweep.lookup(&swept).winning_moves(&position).unwrap();
                assert_eq!(by_family.winning_moves_by_family(&position).unwrap(), Some(expected), "{position:#}");
                outcomes.push(by_family.outcome(&position).unwrap());
                assert_eq!(outcomes.last(), by_sweep.outcome(&position).ok().as_ref());
            }
        }
        assert!(outcomes.contains(&Outcome::P) && outcomes.contains(&Outcome::N));
    }

    #[test]
    fn the_limit_is_on_the_lower_rows_alone() {
        for (position, is_answered) in
            [("1000000,999990,61,61", true), ("1000000,999990,62,62", false), ("3x10001", false)]
        {
            assert_eq!(Oracle::new(None).winning_moves(&position.parse().unwrap()).is_ok(), is_answered, "{position}");
        }
        assert!(turned(&"3x10000".parse().unwrap()).is_some());
    }
}
