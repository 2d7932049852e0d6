//! `generate_series(start, stop, step)`, as in the sqlite3 shell.
//!
//! rusqlite's own gives no rows for a series that counts down, and wraps round at the largest integer.

use std::ffi::c_int;

use rusqlite::Result;
use rusqlite::types::ValueRef;
use rusqlite::vtab::Context;

use super::{Call, Function, Rows, misuse};
use crate::query::math::{real, whole};
use crate::query::oracle::SharedOracle;

const SCHEMA: &str = "CREATE TABLE x(value INTEGER, start HIDDEN, stop HIDDEN, step HIDDEN,
                                     PRIMARY KEY (value, start, stop, step)) WITHOUT ROWID";
const USAGE: &str = "generate_series takes numbers, as in generate_series(1, 10) or generate_series(10, 0, -2)";
const DEFAULTS: [i64; 3] = [0, u32::MAX as i64, 1];

pub(super) struct Series {
    /// Start, stop and step.
    arguments: [i64; 3],
    /// `None` before the first.
    value: Option<i64>,
}

pub(super) fn function() -> Function<Series> {
    let (name, schema) = (c"generate_series", SCHEMA.into());
    Function { name, schema, arguments: 1..4, is_innocuous: false, estimate: |_, _| Ok(1000.0), start }
}

fn start(_: &SharedOracle, call: Call) -> Result<Option<Series>> {
    let mut arguments = DEFAULTS;
    if call.values.is_empty() {
        return Err(misuse(USAGE));
    }
    for (number, argument) in arguments.iter_mut().zip(call.values.iter()) {
        if argument == ValueRef::Null {
            return Ok(None);
        }
        *number = whole(argument).or(real(argument).map(|real| real as i64)).ok_or_else(|| misuse(USAGE))?;
    }
    if arguments[2] == 0 {
        arguments[2] = 1;
    }
    Ok(Some(Series { arguments, value: None }))
}

impl Rows for Series {
    fn advance(&mut self, _: &SharedOracle) -> Result<bool> {
        let [start, stop, step] = self.arguments;
        self.value = self.value.map_or(Some(start), |value| value.checked_add(step));
        Ok(self.value.is_some_and(|value| if step < 0 { value >= stop } else { value <= stop }))
    }

    fn column(&self, _: &SharedOracle, result: &mut Context, column: c_int) -> Result<()> {
        result.set_result(if column == 0 { self.value } else { self.arguments.get(column as usize - 1).copied() })
    }
}
