//! `moves_of(position)`.

use std::ffi::{CStr, c_int};

use rusqlite::Result;
use rusqlite::types::Value;
use rusqlite::vtab::IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_LIMIT;
use rusqlite::vtab::{Context, IndexInfo};

use super::positions::text;
use super::{Call, Function, Rows, misuse};
use crate::fault::{self, Fault};
use crate::query::functions::position_of;
use crate::query::oracle::SharedOracle;
use crate::tablebase::Found;
use crate::{Bite, Position, words};

/// The argument is not called `position`, so that `moves_of(position)` can mean the column of another table.
const SCHEMA: &str = "CREATE TABLE x(bite_row INTEGER, bite_col INTEGER, position_left TEXT, position_bitten HIDDEN,
                                     PRIMARY KEY (bite_row, bite_col, position_bitten)) WITHOUT ROWID";
const USAGE: &str = "moves_of takes a position as text, as in moves_of('5,5,2')";
/// Merely counting this many rows takes seconds, and a position may have ten thousand times as many squares.
const MOST_SQUARES: u64 = 100_000_000;
/// Marks the plan of a query that ends at its LIMIT, and so may ask of any position.
const LIMITED: &CStr = c"limited";

pub(super) struct Moves {
    argument: Value,
    position: Position,
    bite: Bite,
}

pub(super) fn function() -> Function<Moves> {
    Function { name: c"moves_of", schema: SCHEMA.into(), arguments: 3..4, is_innocuous: true, estimate, start }
}

pub(super) fn estimate(plan: &mut IndexInfo, _: c_int) -> Result<f64> {
    if plan.num_of_order_by() == 0 && plan.constraints().any(|it| it.operator() == SQLITE_INDEX_CONSTRAINT_LIMIT) {
        plan.set_idx_cstr(LIMITED);
    }
    Ok(30.0)
}

/// `mark` is what `estimate` left on the plan.
pub(super) fn require_few_bites(function: &str, position: &Position, mark: Option<&CStr>) -> fault::Result<()> {
    if position.squares() <= MOST_SQUARES || mark == Some(LIMITED) {
        return Ok(());
    }
    Err(Fault::input(format!(
        "{function} lists the bites of at most {} squares, and {} has {}; \
         take the first few with LIMIT, or the winning ones with winning_moves_of",
        words::count(MOST_SQUARES),
        position.short_name(),
        words::count(position.squares())
    )))
}

fn start(oracle: &SharedOracle, Call { values, mark, .. }: Call) -> Result<Option<Moves>> {
    let argument = values.iter().next().ok_or_else(|| misuse(USAGE))?;
    let position = oracle.go_on(|_| {
        let position = position_of("moves_of", &[argument])?;
        position.iter().try_for_each(|position| require_few_bites("moves_of", position, mark))?;
        Ok(position)
    })?;
    let argument = argument.try_into()?;
    Ok(position.map(|position| Moves { argument, position, bite: Bite::new(1, 1) }))
}

impl Rows for Moves {
    fn advance(&mut self, _: &SharedOracle) -> Result<bool> {
        let right = Bite::new(self.bite.row, self.bite.col + 1);
        self.bite = if self.position.contains(right) { right } else { Bite::new(self.bite.row + 1, 1) };
        Ok(self.position.contains(self.bite))
    }

    fn column(&self, _: &SharedOracle, result: &mut Context, column: c_int) -> Result<()> {
        match column {
            0 => result.set_result(self.bite.row),
            1 => result.set_result(self.bite.col),
            2 => result.set_result(self.position.after(self.bite).map(|left| text(Found::of(left.rows())))),
            _ => result.set_result(&self.argument),
        }
    }
}
