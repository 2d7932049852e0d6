//! `p_positions(max_height, max_width)` and `p_positions(shape)`.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_int};

use rusqlite::types::{Value, ValueRef};
use rusqlite::vtab::{Context, Filters, IndexInfo, VTab, VTabConnection, VTabCursor};
use rusqlite::{Result, ffi};

use super::conditions::{self, Column, Condition, FIRST_ARGUMENT};
use super::{claim_arguments, misuse};
use crate::fault::Fault;
use crate::query::math::whole;
use crate::query::oracle::SharedOracle;
use crate::tablebase::{Found, Scan, Window};
use crate::{Board, Position};

const USAGE: &str = "p_positions takes the height and the width of a board, as in p_positions(4, 500), or a shape, as in p_positions('42^4,4^29')";
const TYPICAL_ROWS: f64 = 1e7;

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
        Ok((CString::new(conditions::schema())?.into(), Self { base: ffi::sqlite3_vtab::default(), oracle }))
    }

    fn best_index(&self, plan: &mut IndexInfo) -> Result<bool> {
        let mut values = match claim_arguments(plan, FIRST_ARGUMENT..FIRST_ARGUMENT + 2) {
            None => return Ok(false),
            Some(arguments @ 1..) => arguments,
            Some(_) => return Err(misuse(USAGE)),
        };
        plan.set_idx_num(values);
        let (mut codes, mut rows) = (String::new(), TYPICAL_ROWS);
        for (constraint, mut usage) in plan.constraints_and_usages().filter(|(constraint, _)| constraint.is_usable()) {
            if let Some(condition) = Condition::new(constraint.column(), &constraint.operator()) {
                values += 1;
                usage.set_argv_index(values);
                codes.push(condition.to_char());
                rows *= condition.selectivity();
            }
        }
        plan.set_estimated_rows(rows.ceil() as i64);
        plan.set_estimated_cost(rows + 100.0);
        plan.set_idx_str(&codes).map(|()| true)
    }

    fn open(&self) -> Result<Cursor<'_>> {
        Ok(Cursor { base: ffi::sqlite3_vtab_cursor::default(), oracle: &self.oracle, scan: None })
    }
}

#[repr(C)]
pub(super) struct Cursor<'a> {
    base: ffi::sqlite3_vtab_cursor,
    oracle: &'a SharedOracle,
    /// With the arguments, which are its hidden columns.
    scan: Option<([Value; 2], Scan)>,
}

// SAFETY: the type is `repr(C)`, and its first field is the base that SQLite expects.
unsafe impl VTabCursor for Cursor<'_> {
    fn filter(&mut self, arguments: c_int, codes: Option<&CStr>, values: &Filters<'_>) -> Result<()> {
        let mut values = values.iter();
        self.scan = Some(self.oracle.ask(|tablebase| {
            let (limit, given) = match (arguments, values.next()) {
                (1, Some(ValueRef::Text(text))) => {
                    let text = String::from_utf8_lossy(text);
                    (Position::from_limit(&text)?, [Value::Text(text.into()), Value::Null])
                }
                (1, _) => return Err(Fault::Input(USAGE.into())),
                (_, height) => {
                    let board = Board::new(side(height)?, side(values.next())?)?;
                    (board.position(), [board.height(), board.width()].map(Value::from))
                }
            };
            let mut window = Window::new(limit);
            for (code, value) in codes.unwrap_or_default().to_string_lossy().chars().zip(values) {
                Condition::from_char(code).narrow(&mut window, value);
            }
            Ok((given, tablebase.scan(window)?))
        })?);
        self.next()
    }

    fn next(&mut self) -> Result<()> {
        self.scan.iter_mut().try_for_each(|(_, scan)| self.oracle.go_on(|tablebase| scan.advance(tablebase)))
    }

    fn eof(&self) -> bool {
        self.scan.as_ref().is_none_or(|(_, scan)| scan.current().is_none())
    }

    fn column(&self, result: &mut Context, column: c_int) -> Result<()> {
        let Some((given, scan)) = &self.scan else { return Ok(()) };
        let Some(found) = scan.current() else { return Ok(()) };
        let number = match Column::at(column) {
            Column::Position => return result.set_result(text(found)),
            Column::Height => found.height(),
            Column::Width => found.row(1),
            Column::Squares => found.squares(),
            Column::Row(row) => found.row(row),
            Column::MaxHeight => return result.set_result(&given[0]),
            Column::MaxWidth => return result.set_result(&given[1]),
        };
        result.set_result(number)
    }

    fn rowid(&self) -> Result<i64> {
        Err(misuse("p_positions has no rowid"))
    }
}

fn side(argument: Option<ValueRef<'_>>) -> crate::fault::Result<u32> {
    let side = argument.and_then(whole).ok_or_else(|| Fault::Input(USAGE.into()))?;
    Ok(side.clamp(0, u32::MAX.into()) as u32)
}

/// `5,5,2,2`. The formatting machinery would cost more than the rest of the scan.
fn text(found: Found<'_>) -> String {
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
