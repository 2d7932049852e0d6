//! `generate_series(start, stop, step)`, as in the sqlite3 shell.
//!
//! rusqlite's own gives no rows for a series that counts down, and wraps round at the largest integer.

use std::borrow::Cow;
use std::ffi::{CStr, c_int};

use rusqlite::types::ValueRef;
use rusqlite::vtab::{Context, Filters, IndexInfo, VTab, VTabConnection, VTabCursor};
use rusqlite::{Result, ffi};

use super::{misuse, plan_scan};
use crate::query::math::{real, whole};

const SCHEMA: &CStr = c"CREATE TABLE x(value INTEGER, start HIDDEN, stop HIDDEN, step HIDDEN,
                                       PRIMARY KEY (value, start, stop, step)) WITHOUT ROWID";
const USAGE: &str = "generate_series takes numbers, as in generate_series(1, 10) or generate_series(10, 0, -2)";
const DEFAULTS: [i64; 3] = [0, u32::MAX as i64, 1];

#[derive(Default)]
#[repr(C)]
pub(super) struct Table(ffi::sqlite3_vtab);

// SAFETY: only SQLite uses the pointers in the base, through the one connection that owns the table.
unsafe impl Send for Table {}

// SAFETY: the type is `repr(C)`, and its first field is the base that SQLite expects.
unsafe impl VTab for Table {
    type Aux = ();
    type Cursor<'a> = Cursor;

    fn connect(
        _: &mut VTabConnection,
        _: Option<&()>,
        _: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        Ok((SCHEMA.into(), Self::default()))
    }

    fn best_index(&self, plan: &mut IndexInfo) -> Result<bool> {
        plan_scan(plan, 1..4, |_, _| Ok(1000.0))
    }

    fn open(&self) -> Result<Cursor> {
        Ok(Cursor::default())
    }
}

#[derive(Default)]
#[repr(C)]
pub(super) struct Cursor {
    base: ffi::sqlite3_vtab_cursor,
    /// Start, stop and step.
    arguments: [i64; 3],
    value: Option<i64>,
}

// SAFETY: the type is `repr(C)`, and its first field is the base that SQLite expects.
unsafe impl VTabCursor for Cursor {
    fn filter(&mut self, _: c_int, _: Option<&CStr>, arguments: &Filters<'_>) -> Result<()> {
        (self.arguments, self.value) = (DEFAULTS, None);
        if arguments.is_empty() {
            return Err(misuse(USAGE));
        }
        for (number, argument) in self.arguments.iter_mut().zip(arguments.iter()) {
            if argument == ValueRef::Null {
                return Ok(());
            }
            *number = whole(argument).or(real(argument).map(|real| real as i64)).ok_or_else(|| misuse(USAGE))?;
        }
        if self.arguments[2] == 0 {
            self.arguments[2] = 1;
        }
        self.value = Some(self.arguments[0]);
        Ok(())
    }

    fn next(&mut self) -> Result<()> {
        self.value = self.value.and_then(|value| value.checked_add(self.arguments[2]));
        Ok(())
    }

    fn eof(&self) -> bool {
        let [_, stop, step] = self.arguments;
        self.value.is_none_or(|value| if step < 0 { value < stop } else { value > stop })
    }

    fn column(&self, result: &mut Context, column: c_int) -> Result<()> {
        result.set_result(if column == 0 { self.value } else { self.arguments.get(column as usize - 1).copied() })
    }

    fn rowid(&self) -> Result<i64> {
        Err(misuse("generate_series has no rowid"))
    }
}
