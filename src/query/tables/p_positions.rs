//! `p_positions(max_height, max_width)` and `p_positions(shape)`.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_int};

use rusqlite::types::{Value, ValueRef};
use rusqlite::vtab::{Context, Filters, IndexInfo, VTab, VTabConnection, VTabCursor};
use rusqlite::{Result, ffi};

use super::conditions::{self, AFTER_ROWS, Column, Windows};
use super::{misuse, plan_scan};
use crate::fault::Fault;
use crate::query::math::whole;
use crate::query::oracle::SharedOracle;
use crate::tablebase::{Found, Scan};
use crate::{Board, Position};

const USAGE: &str = "p_positions takes the height and the width of a board, as in p_positions(4, 500), or a shape, as in p_positions('42^4,4^29')";

#[repr(C)]
pub(super) struct Table {
    base: ffi::sqlite3_vtab,
    oracle: SharedOracle,
}

// SAFETY: only SQLite uses the pointers in the base, through the one connection that owns the table.
unsafe impl Send for Table {}

// SAFETY: the type is `repr(C)`, and its first field is the base that SQLite expects.
unsafe impl VTab for Table {
    type Aux = SharedOracle;
    type Cursor<'a> = Cursor<'a>;

    fn connect(
        _: &mut VTabConnection,
        oracle: Option<&SharedOracle>,
        _: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let oracle = oracle.ok_or_else(|| misuse("p_positions has no tablebase"))?.clone();
        Ok((
            CString::new(conditions::schema("", &["max_height", "max_width"]))?.into(),
            Self { base: ffi::sqlite3_vtab::default(), oracle },
        ))
    }

    fn best_index(&self, plan: &mut IndexInfo) -> Result<bool> {
        plan_scan(plan, AFTER_ROWS..AFTER_ROWS + 2, conditions::claim)
    }

    fn open(&self) -> Result<Cursor<'_>> {
        let (base, given) = (ffi::sqlite3_vtab_cursor::default(), [Value::Null, Value::Null]);
        Ok(Cursor { base, oracle: &self.oracle, given, scan: None, windows: Box::new(std::iter::empty()) })
    }
}

#[repr(C)]
pub(super) struct Cursor<'a> {
    base: ffi::sqlite3_vtab_cursor,
    oracle: &'a SharedOracle,
    /// The arguments, which are its hidden columns.
    given: [Value; 2],
    /// Over the window in hand, and the windows after it.
    scan: Option<Scan>,
    windows: Windows,
}

// SAFETY: the type is `repr(C)`, and its first field is the base that SQLite expects.
unsafe impl VTabCursor for Cursor<'_> {
    fn filter(&mut self, arguments: c_int, codes: Option<&CStr>, values: &Filters<'_>) -> Result<()> {
        let limit;
        (limit, self.given) = self.oracle.go_on(|_| limit_of(arguments, &mut values.iter(), USAGE))?;
        (self.scan, self.windows) = (None, conditions::windows(limit, arguments, codes, values)?);
        self.next()
    }

    fn next(&mut self) -> Result<()> {
        loop {
            self.scan.iter_mut().try_for_each(|scan| self.oracle.go_on(|tablebase| scan.advance(tablebase)))?;
            if !self.eof() {
                return Ok(());
            }
            let Some(window) = self.windows.next() else { return Ok(()) };
            self.scan = Some(self.oracle.ask(|tablebase| tablebase.scan_or_solve(window))?);
        }
    }

    fn eof(&self) -> bool {
        self.scan.as_ref().and_then(Scan::current).is_none()
    }

    fn column(&self, result: &mut Context, column: c_int) -> Result<()> {
        let Some(found) = self.scan.as_ref().and_then(Scan::current) else { return Ok(()) };
        let number = match Column::at(column) {
            Column::Position => return result.set_result(text(found)),
            Column::Height => found.height(),
            Column::Width => found.row(1),
            Column::Squares => found.squares(),
            Column::Row(row) => found.row(row),
            Column::AfterRows(place) => return result.set_result(&self.given[place]),
        };
        result.set_result(number)
    }

    fn rowid(&self) -> Result<i64> {
        Err(misuse("p_positions has no rowid"))
    }
}

/// The limit that so many arguments name, and those arguments as the hidden columns give them back.
pub(super) fn limit_of<'a>(
    arguments: c_int,
    values: &mut impl Iterator<Item = ValueRef<'a>>,
    usage: &str,
) -> crate::fault::Result<(Position, [Value; 2])> {
    let side = |argument: Option<ValueRef>| {
        let side = argument.and_then(whole).ok_or_else(|| Fault::input(usage));
        side.map(|side| side.clamp(0, u32::MAX.into()) as u32)
    };
    match (arguments, values.next()) {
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
