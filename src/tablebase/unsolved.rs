//! Says what is not solved, and what it would take.

use super::Oracle;
use crate::Error;
use crate::cost::{Cost, cheapest_strip};
use crate::families::{MOST_FAMILIES, MOST_THIRD_ROW};
use crate::fault::{Fault, Result, Unsolved};
use crate::{Board, Position, Region, words};

/// A board is named instead of a shape in it unless it costs this many times more, since it settles far more.
const WORTH_A_SHAPE: f64 = 4.0;

impl Oracle {
    pub(super) fn not_solved(&self, position: &Position) -> Fault {
        self.cheapest_run(position).map_or_else(|fault| fault, |unsolved| Fault::Unsolved(Box::new(unsolved)))
    }

    fn cheapest_run(&self, position: &Position) -> Result<Unsolved> {
        let (name, board) = (position.short_name(), Board::around(position).landscape());
        let as_board = Region::checked(&[board], None).map(|_| (board.to_string(), Cost::of_board(board.rests_on())));
        let as_shape = || cheapest_strip(position).map(|strip| (format!("{position:#}"), Cost::of(&strip)));
        let cheapest = match as_board {
            as_board if position.is_board() => as_board,
            Ok(whole) => {
                Ok(as_shape().ok().filter(|own| own.1.seconds * WORTH_A_SHAPE < whole.1.seconds).unwrap_or(whole))
            }
            Err(_) => as_shape(),
        };
        let (limit, cost) = cheapest.map_err(|why| {
            let [row, count] = [MOST_THIRD_ROW.into(), MOST_FAMILIES].map(words::count);
            Fault::Plain(Error::NotSolved(format!(
                "{name} is not solved, and no run can solve it: {why}. Two top rows of any length are answered over one \
                 third row of at most {row}, or over lower rows in which at most {count} positions fit"
            )))
        })?;
        let has_summary = limit == board.to_string() && self.board(board)?.is_some();
        let (database, seconds, disk_bytes) = (self.path.clone(), cost.seconds, cost.disk_bytes as u64);
        Ok(Unsolved { name, limit, has_summary, database, seconds, disk_bytes })
    }
}
