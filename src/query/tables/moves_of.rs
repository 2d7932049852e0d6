//! `moves_of(position)`.

use std::borrow::Cow;
use std::ffi::{CStr, c_int};

use rusqlite::types::Value;
use rusqlite::vtab::IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_LIMIT;
use rusqlite::vtab::{Context, Filters, IndexInfo, VTab, VTabConfig, VTabConnection, VTabCursor};
use rusqlite::{Result, ffi};

use super::p_positions::text;
use super::{misuse, plan_scan};
use crate::fault::Fault;
use crate::query::functions::position_of;
use crate::query::oracle::SharedOracle;
use crate::tablebase::Found;
use crate::{Bite, Position, words};

/// The argument is not called `position`, so that `moves_of(position)` can mean the column of another table.
const SCHEMA: &CStr = c"CREATE TABLE x(bite_row INTEGER, bite_col INTEGER, position_left TEXT, position_bitten HIDDEN,
                                       PRIMARY KEY (bite_row, bite_col, position_bitten)) WITHOUT ROWID";
const USAGE: &str = "moves_of takes a position as text, as in moves_of('5,5,2')";
/// Merely counting this many rows takes seconds, and a position may have ten thousand times as many squares.
const MOST_SQUARES: u64 = 100_000_000;
/// Marks the plan of a query that ends at its LIMIT, and so may ask of any position.
const LIMITED: &CStr = c"limited";

#[repr(C)]
pub(super) struct Table {
    base: ffi::sqlite3_vtab,
    /// Only to report a failure.
    oracle: SharedOracle,
}

// SAFETY: only SQLite uses the pointers in the base, through the one connection that owns the table.
unsafe impl Send for Table {}

// SAFETY: the type is `repr(C)`, and its first field is the base that SQLite expects.
unsafe impl VTab for Table {
    type Aux = SharedOracle;
    type Cursor<'a> = Cursor<'a>;

    fn connect(
        db: &mut VTabConnection,
        oracle: Option<&SharedOracle>,
        _: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        db.config(VTabConfig::Innocuous)?;
        let oracle = oracle.ok_or_else(|| misuse("moves_of has no tablebase"))?.clone();
        Ok((SCHEMA.into(), Self { base: ffi::sqlite3_vtab::default(), oracle }))
    }

    fn best_index(&self, plan: &mut IndexInfo) -> Result<bool> {
        plan_scan(plan, 3..4, |plan, _| {
            if plan.num_of_order_by() == 0
                && plan.constraints().any(|it| it.operator() == SQLITE_INDEX_CONSTRAINT_LIMIT)
            {
                plan.set_idx_cstr(LIMITED);
            }
            Ok(30.0)
        })
    }

    fn open(&self) -> Result<Cursor<'_>> {
        Ok(Cursor { base: ffi::sqlite3_vtab_cursor::default(), oracle: &self.oracle, argument: Value::Null, at: None })
    }
}

#[repr(C)]
pub(super) struct Cursor<'a> {
    base: ffi::sqlite3_vtab_cursor,
    oracle: &'a SharedOracle,
    argument: Value,
    at: Option<(Position, Bite)>,
}

// SAFETY: the type is `repr(C)`, and its first field is the base that SQLite expects.
unsafe impl VTabCursor for Cursor<'_> {
    fn filter(&mut self, _: c_int, mark: Option<&CStr>, arguments: &Filters<'_>) -> Result<()> {
        let argument = arguments.iter().next().ok_or_else(|| misuse(USAGE))?;
        let position = self.oracle.go_on(|_| match position_of("moves_of", &[argument])? {
            Some(position) if position.squares() > MOST_SQUARES && mark != Some(LIMITED) => Err(Fault::input(format!(
                "moves_of lists the bites of at most {} squares, and {} has {}; \
                 take the first few with LIMIT, or the winning ones with winning_moves_of",
                words::count(MOST_SQUARES),
                position.short_name(),
                words::count(position.squares())
            ))),
            position => Ok(position),
        })?;
        self.at = position.zip(Some(Bite::new(1, 1)));
        self.argument = argument.try_into()?;
        self.next()
    }

    fn next(&mut self) -> Result<()> {
        self.at = self.at.take().and_then(|(position, Bite { row, col })| {
            let next =
                [Bite::new(row, col + 1), Bite::new(row + 1, 1)].into_iter().find(|&it| position.contains(it))?;
            Some((position, next))
        });
        Ok(())
    }

    fn eof(&self) -> bool {
        self.at.is_none()
    }

    fn column(&self, result: &mut Context, column: c_int) -> Result<()> {
        let Some((position, bite)) = &self.at else { return Ok(()) };
        match column {
            0 => result.set_result(bite.row),
            1 => result.set_result(bite.col),
            2 => result.set_result(position.after(*bite).map(|left| text(Found::of(left.rows())))),
            _ => result.set_result(&self.argument),
        }
    }

    fn rowid(&self) -> Result<i64> {
        Err(misuse("moves_of has no rowid"))
    }
}
