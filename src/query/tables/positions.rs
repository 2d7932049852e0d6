//! `p_positions(limit)`, `positions(limit)` and `positions_of_size(squares)`. A limit is a text, or a height and a width.

use std::ffi::{CStr, c_int};

use rusqlite::Result;
use rusqlite::types::{Value, ValueRef};
use rusqlite::vtab::Context;

use super::conditions::{self, AFTER_ROWS, Column, Windows};
use super::{Call, Function, Rows};
use crate::fault::{self, Fault};
use crate::query::math::whole;
use crate::query::oracle::SharedOracle;
use crate::tablebase::{Found, Listing, Oracle, Scan, Window};
use crate::{Board, Position};

const P_USAGE: &str = "p_positions takes the height and the width of a board, as in p_positions(4, 500), or a shape, as in p_positions('42^4,4^29')";
const USAGE: &str = "positions takes a board or a shape, as in positions('5x6') or positions('9,9,2^5')";
const SIZE_USAGE: &str = "positions_of_size takes a whole number of squares, as in positions_of_size(30)";

/// The positions of one window.
enum Source {
    P(Scan),
    /// These have the column `outcome`.
    All(Listing),
}

type Open = fn(&Oracle, Window) -> fault::Result<Source>;
const P: Open = |tablebase, window| tablebase.scan_or_solve(window).map(Source::P);
const ALL: Open = |tablebase, window| tablebase.positions(window).map(Source::All);

pub(super) struct Positions {
    /// The arguments, which are its hidden columns.
    given: [Value; 2],
    /// Over the window in hand, and the windows after it.
    source: Option<Source>,
    windows: Windows,
    open: Open,
}

pub(super) fn functions() -> [Function<Positions>; 3] {
    let function = |name: &'static CStr, has_outcome: bool, arguments: &[&str], start| {
        let schema = conditions::schema(if has_outcome { "outcome TEXT, " } else { "" }, arguments);
        let first = AFTER_ROWS + c_int::from(has_outcome);
        let arguments = first..first + arguments.len() as c_int;
        Function { name, schema, arguments, is_innocuous: false, estimate: conditions::claim, start }
    };
    let limit = ["max_height", "max_width"];
    [
        function(c"p_positions", false, &limit, |oracle, call| within(oracle, call, P_USAGE, P)),
        function(c"positions", true, &limit, |oracle, call| within(oracle, call, USAGE, ALL)),
        Function { estimate: |_, _| Ok(1e5), ..function(c"positions_of_size", true, &["n_squares"], of_size) },
    ]
}

fn within(oracle: &SharedOracle, call: Call, usage: &str, open: Open) -> Result<Option<Positions>> {
    let (limit, given) = oracle.go_on(|_| limit_of(&call, usage))?;
    Ok(Some(Positions { given, source: None, windows: conditions::windows(limit, call)?, open }))
}

fn of_size(oracle: &SharedOracle, call: Call) -> Result<Option<Positions>> {
    oracle.ask(|tablebase| {
        let squares = call.values.iter().next().and_then(whole).filter(|&squares| squares >= 0);
        let squares = squares.ok_or_else(|| Fault::input(SIZE_USAGE))?;
        let source = Some(Source::All(tablebase.positions_of_size(squares.try_into().unwrap_or(u32::MAX))?));
        let (given, windows) = ([squares.into(), Value::Null], Box::new(std::iter::empty()));
        Ok(Some(Positions { given, source, windows, open: ALL }))
    })
}

impl Positions {
    fn current(&self) -> Option<Found<'_>> {
        match self.source.as_ref()? {
            Source::P(scan) => scan.current(),
            Source::All(listing) => listing.current(),
        }
    }
}

impl Rows for Positions {
    fn advance(&mut self, oracle: &SharedOracle) -> Result<bool> {
        loop {
            match &mut self.source {
                Some(Source::P(scan)) => oracle.go_on(|tablebase| scan.advance(tablebase))?,
                Some(Source::All(listing)) => listing.advance(),
                None => {}
            }
            if self.current().is_some() {
                return Ok(true);
            }
            let Some(window) = self.windows.next() else { return Ok(false) };
            self.source = Some(oracle.ask(|tablebase| (self.open)(tablebase, window))?);
        }
    }

    fn column(&self, oracle: &SharedOracle, result: &mut Context, column: c_int) -> Result<()> {
        let Some(found) = self.current() else { return Ok(()) };
        let has_outcome = matches!(self.source, Some(Source::All(_)));
        let number = match Column::at(column) {
            Column::Position => return result.set_result(text(found)),
            Column::Height => found.height(),
            Column::Width => found.row(1),
            Column::Squares => found.squares(),
            Column::Row(row) => found.row(row),
            Column::AfterRows(0) if has_outcome => {
                return result.set_result(oracle.go_on(|tablebase| tablebase.outcome(&found.position()?))?.to_string());
            }
            Column::AfterRows(place) => return result.set_result(&self.given[place - usize::from(has_outcome)]),
        };
        result.set_result(number)
    }
}

/// The limit that the arguments name, and those arguments as the hidden columns give them back.
fn limit_of(call: &Call, usage: &str) -> fault::Result<(Position, [Value; 2])> {
    let mut values = call.values.iter();
    let side = |argument: Option<ValueRef>| {
        let side = argument.and_then(whole).ok_or_else(|| Fault::input(usage));
        side.map(|side| side.clamp(0, u32::MAX.into()) as u32)
    };
    match (call.arguments, values.next()) {
        (1, Some(ValueRef::Text(text))) => {
            let text = String::from_utf8_lossy(text);
            Ok((Position::from_limit(&text)?, [Value::Text(text.into()), Value::Null]))
        }
        (0 | 1, _) => Err(Fault::input(usage)),
        (_, height) => {
            let board = Board::new(side(height)?, side(values.next())?)?;
            Ok((board.position(), [board.height(), board.width()].map(Value::from)))
        }
    }
}

/// `5,5,2,2`. The formatting machinery would cost more than the rest of the scan.
pub(super) fn text(found: Found<'_>) -> String {
    fn push_digits(text: &mut String, number: u32) {
        if number >= 10 {
            push_digits(text, number / 10);
        }
        text.push(char::from(b'0' + (number % 10) as u8));
    }
    let height = found.height();
    let mut text = String::with_capacity(4 * height as usize);
    for row in 1..=height {
        push_digits(&mut text, found.row(row));
        text.push(',');
    }
    text.pop();
    text
}
