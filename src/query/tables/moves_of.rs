//! `moves_of(position)`.

use std::borrow::Cow;
use std::ffi::{CStr, c_int};

use rusqlite::types::{Value, ValueRef};
use rusqlite::vtab::{Context, Filters, IndexInfo, VTab, VTabConfig, VTabConnection, VTabCursor};
use rusqlite::{Result, ffi};

use super::{claim_arguments, misuse};
use crate::query::functions::position_of;
use crate::query::oracle::SharedOracle;
use crate::{Bite, Position};

/// The argument is not called `position`, so that `moves_of(position)` can mean the column of another table.
const SCHEMA: &CStr = c"CREATE TABLE x(bite_row INTEGER, bite_col INTEGER, position_left TEXT, position_bitten HIDDEN,
                                       PRIMARY KEY (bite_row, bite_col, position_bitten)) WITHOUT ROWID";
const USAGE: &str = "moves_of takes a position as text, as in moves_of('5,5,2')";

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
        let Some(arguments) = claim_arguments(plan, 3..4) else { return Ok(false) };
        plan.set_estimated_rows(30);
        plan.set_estimated_cost(30.0);
        if arguments == 0 { Err(misuse(USAGE)) } else { Ok(true) }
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
    fn filter(&mut self, _: c_int, _: Option<&CStr>, arguments: &Filters<'_>) -> Result<()> {
        let argument = arguments.iter().next().unwrap_or(ValueRef::Null);
        self.at = self.oracle.go_on(|_| position_of("moves_of", &[argument]))?.zip(Some(Bite::new(1, 1)));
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
            2 => result.set_result(position.after(*bite).map(|left| left.to_string())),
            _ => result.set_result(&self.argument),
        }
    }

    fn rowid(&self) -> Result<i64> {
        Err(misuse("moves_of has no rowid"))
    }
}
