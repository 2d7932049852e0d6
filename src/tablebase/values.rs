//! The nim-value, the remoteness and the best move of any position.
//!
//! ```text
//! a question --> a theorem? --> solved before? --> stored? --> small enough? --> not known
//!                (strategy)     (spot_values)      (store)     (spot_values)
//! ```

use super::Oracle;
use super::kept::OpenClasses;
use super::listing::Batch;
use super::spot_values::{MOST_POSITIONS, MOST_SQUARES};
use crate::fault::{Fault, NoValue, Result};
use crate::game::strategy;
use crate::rank::Kept;
use crate::values::{BySize, Measure};
use crate::{Bite, Board, Outcome, Position, words};

/// Some of the largest boards that are solved on the spot.
pub(super) const LARGEST: [Board; 3] = [Board::of(14, 14), Board::of(4, 183), Board::of(3, 666)];

impl Oracle {
    /// The least number that is the nim-value of no option. It is 0 exactly for a P-position.
    pub(crate) fn nim_value(&self, position: &Position) -> Result<u32> {
        strategy::nim_value(position).map_or_else(|| self.value(Measure::NimValue, position), Ok)
    }

    /// How many bites best play takes until only the poison is left. It is even exactly for a P-position.
    pub(crate) fn remoteness(&self, position: &Position) -> Result<u32> {
        strategy::remoteness(position).map_or_else(|| self.value(Measure::Remoteness, position), Ok)
    }

    /// The quickest win, or the longest defence: the first by row and then by column. `None` for the lone poison.
    pub(crate) fn best_move(&self, position: &Position) -> Result<Option<Bite>> {
        if let Some(bite) = strategy::best_move(position) {
            return Ok(bite);
        }
        let remoteness = self.remoteness(position)?;
        for bite in position.bites() {
            if let Some(left) = position.after(bite)
                && self.remoteness(&left)? + 1 == remoteness
            {
                return Ok(Some(bite));
            }
        }
        Err(Fault::internal(format!("no bite gives {position} its remoteness")))
    }

    /// The outcome, if the position is among those that are being listed by size.
    pub(super) fn outcome_by_size(&self, position: &Position) -> Result<Option<Outcome>> {
        let Some(batch) = self.expected_with(position).into_iter().find(|it| matches!(**it, Batch::BySize(_))) else {
            return Ok(None);
        };
        let mut spot = self.spot_values[Measure::NimValue as usize].borrow_mut();
        if spot.find(position).is_none() {
            spot.solve(Measure::NimValue, Batch::clone(&batch), &|| self.interrupt.check())?;
        }
        Ok(spot.find(position).map(|value| if value == 0 { Outcome::P } else { Outcome::N }))
    }

    /// The same for its winning bites.
    pub(super) fn winning_moves_by_size(&self, position: &Position) -> Result<Option<Vec<Bite>>> {
        let is_listed = self.outcome_by_size(position)?.is_some();
        let spot = self.spot_values[Measure::NimValue as usize].borrow();
        let wins = |&bite: &Bite| position.after(bite).is_some_and(|left| spot.find(&left) == Some(0));
        Ok(is_listed.then(|| position.bites().filter(wins).collect()))
    }

    fn value(&self, measure: Measure, position: &Position) -> Result<u32> {
        let mut spot = self.spot_values[measure as usize].borrow_mut();
        if let Some(value) = spot.find(position) {
            return Ok(value);
        }
        if measure == Measure::NimValue
            && let Some(value) = self.stored_nim_value(position)?
        {
            return Ok(value);
        }
        let chosen = spot.choose(position, &self.expected_with(position));
        let batch = chosen.map_err(|too_large| self.no_value(measure, position, &too_large))?;
        spot.solve(measure, batch, &|| self.interrupt.check())?;
        spot.find(position).ok_or_else(|| Fault::internal(format!("{position} was left without a {measure}")))
    }

    /// From the census alone.
    pub(crate) fn stored_nim_value(&self, position: &Position) -> Result<Option<u32>> {
        let Some(store) = self.store.as_ref() else { return Ok(None) };
        let mut strips = self.kept.borrow_mut();
        // A board has a row of its own, and a run may have replaced the strip by a larger one since the last look.
        if !position.is_board()
            && let Some(Ok(value)) = strips.iter_mut().find_map(|strip| strip.value(store, position).transpose())
        {
            return Ok(Some(value));
        }
        store.at_one_moment(|| {
            if let Some(value) = store.nim_value_of(position)? {
                return Ok(Some(value));
            }
            let finished: Vec<Kept> = store.kept_strips()?.into_iter().filter(Kept::is_finished).collect();
            if !strips.iter().map(|open| open.kept.key()).eq(finished.iter().map(Kept::key)) {
                *strips = finished.into_iter().map(OpenClasses::new).collect();
            }
            strips.iter_mut().find_map(|strip| strip.value(store, position).transpose()).transpose()
        })
    }

    fn no_value(&self, measure: Measure, position: &Position, too_large: &Batch) -> Fault {
        let (limit, is_listed) = match too_large {
            Batch::Within(shape) => (shape, shape != position),
            Batch::BySize(_) => (position, false),
        };
        let [first, second, third] = LARGEST;
        let cause = format!(
            "the {measure} of {}{} is not known. It is solved on the spot where at most {} positions fit in at most {} \
             squares, as in {first}, {second} and {third}, and for all positions of up to {} squares",
            if is_listed { "every position within " } else { "" },
            limit.short_name(),
            words::count(MOST_POSITIONS),
            words::count(MOST_SQUARES),
            BySize::MAX_SQUARES
        );
        let can_be_run = measure == Measure::NimValue && crate::cost::cheapest_strip(limit).is_ok();
        let (limit, database) = (can_be_run.then(|| limit.as_landscape_limit()), self.path.clone());
        Fault::NoValue(Box::new(NoValue { cause, limit, needs_positions: is_listed, database }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interrupt::Interrupt;
    use crate::reference::{Reference, positions_in};
    use crate::tablebase::Window;

    fn position(text: &str) -> Position {
        text.parse().unwrap()
    }

    fn solved(oracle: &Oracle, measure: Measure) -> Vec<Batch> {
        oracle.spot_values[measure as usize].borrow().batches()
    }

    #[test]
    fn questions_in_any_order_get_the_answers_of_the_definition() {
        let (oracle, mut reference) = (Oracle::new(None), Reference::default());
        let mut positions: Vec<Position> =
            positions_in(Board::of(6, 7)).chain(positions_in(Board::of(20, 2))).collect();
        fastrand::Rng::with_seed(3).shuffle(&mut positions);
        for position in positions {
            let values = reference.values(&position);
            assert_eq!([oracle.nim_value(&position).unwrap(), oracle.remoteness(&position).unwrap()], values);
            let is_best = |&bite: &Bite| reference.values(&position.after(bite).unwrap())[1] + 1 == values[1];
            assert_eq!(oracle.best_move(&position).unwrap(), position.bites().find(is_best), "{position}");
        }
    }

    #[test]
    fn a_batch_that_is_listed_is_solved_once() {
        let (oracle, shape) = (Oracle::new(None), position("12,12,2^9"));
        for listed in oracle.positions(Window::new(shape.clone())).unwrap() {
            oracle.remoteness(&listed).unwrap();
            assert!(solved(&oracle, Measure::Remoteness).iter().all(|it| *it == Batch::Within(shape.clone())));
        }
        let mut reference = Reference::default();
        for listed in oracle.positions_of_size(18).unwrap() {
            assert_eq!(oracle.winning_moves(&listed).unwrap(), reference.winning_moves(&listed));
            assert_eq!(oracle.outcome(&listed).unwrap(), reference.outcome(&listed));
        }
        assert_eq!(solved(&oracle, Measure::NimValue), [Batch::BySize(18)]);
        assert!(oracle.spot.borrow().find(|strip| !strip.holds(&shape) && !strip.holds(&shape.transposed())).is_none());
    }

    #[test]
    fn what_is_too_large_is_refused_unless_a_theorem_gives_it() {
        let oracle = Oracle::new(None);
        for text in ["14x15", "3x667", "2001,2"] {
            assert!(oracle.nim_value(&position(text)).unwrap_err().to_string().contains("14x14, 4x183 and 3x666"));
        }
        assert!(oracle.remoteness(&position("14x15")).unwrap_err().is_unsolved());
        assert_eq!(oracle.remoteness(&position("1000x1000")).unwrap(), 1999);
        assert_eq!(oracle.nim_value(&position("5001,1^3000")).unwrap(), 5000 ^ 3000);
    }

    #[test]
    fn solving_can_be_stopped_and_asked_for_again() {
        let (mut oracle, board) = (Oracle::new(None), position("10x12"));
        oracle.interrupt = Interrupt::when(|| true);
        assert!(matches!(oracle.nim_value(&board), Err(Fault::Interrupted)));
        assert!(matches!(oracle.remoteness(&board), Err(Fault::Interrupted)));
        oracle.interrupt = Interrupt::default();
        assert_eq!(oracle.nim_value(&board).unwrap(), 75);
    }
}
