//! `families(lower_rows)` and `families(lower_rows, max_second_row)`.

use std::ffi::c_int;

use rusqlite::Result;
use rusqlite::types::{Value, ValueRef};
use rusqlite::vtab::Context;

use super::{Call, Function, Rows, misuse};
use crate::Position;
use crate::families::{Limits, Pattern, Solver};
use crate::fault::Fault;
use crate::query::functions::position_of;
use crate::query::math::whole;
use crate::query::oracle::SharedOracle;

const SCHEMA: &str = "CREATE TABLE x(lower_rows TEXT, start INTEGER, period INTEGER, offsets TEXT,
                                     lower_rows_within HIDDEN, max_second_row HIDDEN,
                                     PRIMARY KEY (lower_rows, lower_rows_within, max_second_row)) WITHOUT ROWID";
const USAGE: &str = "families takes lower rows, as in families(500) or families('2x45'), \
                     and then perhaps the longest second row to try, as in families('2x45', 5000000)";

pub(super) struct Families {
    arguments: [Value; 2],
    solver: Solver,
    current: Option<(Position, Option<Pattern>)>,
}

pub(super) fn function() -> Function<Families> {
    let (name, schema) = (c"families", SCHEMA.into());
    Function { name, schema, arguments: 4..6, is_innocuous: false, estimate: |_, _| Ok(1000.0), start }
}

fn start(oracle: &SharedOracle, Call { values, .. }: Call) -> Result<Option<Families>> {
    let (within, second_row) = (values.iter().next().ok_or_else(|| misuse(USAGE))?, values.iter().nth(1));
    let given = within.try_into()?;
    oracle.ask(|_| {
        let lower_rows = position_of("families", &[within])?.filter(|_| second_row != Some(ValueRef::Null));
        let Some(lower_rows) = lower_rows else { return Ok(None) };
        let second_row = second_row.map(|row| whole(row).ok_or_else(|| Fault::input(USAGE))).transpose()?;
        let limits = Limits::new(second_row.map(|row| row.try_into().unwrap_or(0)), None)?;
        let arguments = [given, limits.second_row.into()];
        Ok(Some(Families { arguments, solver: Solver::new(&lower_rows, limits)?, current: None }))
    })
}

impl Rows for Families {
    fn advance(&mut self, oracle: &SharedOracle) -> Result<bool> {
        let next = oracle.go_on(|oracle| self.solver.next(&oracle.interrupt))?;
        self.current = next.map(|(lower_rows, pattern)| (lower_rows, pattern.cloned()));
        Ok(self.current.is_some())
    }

    fn column(&self, _: &SharedOracle, result: &mut Context, column: c_int) -> Result<()> {
        let Some((lower_rows, pattern)) = &self.current else { return Ok(()) };
        match column {
            0 => result.set_result(lower_rows.to_string()),
            1 => result.set_result(pattern.as_ref().map(|pattern| pattern.start)),
            2 => result.set_result(pattern.as_ref().map(Pattern::period)),
            3 => result.set_result(pattern.as_ref().map(|pattern| serde_json::json!(pattern.offsets).to_string())),
            _ => result.set_result(&self.arguments[column as usize - 4]),
        }
    }
}
