//! `positions(limit)` and `positions_of_size(squares)`.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_int};

use rusqlite::types::Value;
use rusqlite::vtab::{Context, Filters, IndexInfo, VTab, VTabConnection, VTabCursor};
use rusqlite::{Result, ffi};

use super::conditions::{self, AFTER_ROWS, Column, Windows};
use super::p_positions::{limit_of, text};
use super::{misuse, plan_scan};
use crate::fault::Fault;
use crate::query::math::whole;
use crate::query::oracle::SharedOracle;
use crate::tablebase::Listing;

const OUTCOME: c_int = AFTER_ROWS;
const FIRST_ARGUMENT: c_int = OUTCOME + 1;

/// Which of the two tables it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Within,
    OfSize,
}

impl Kind {
    fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Within => &["max_height", "max_width"],
            Self::OfSize => &["n_squares"],
        }
    }

    fn usage(self) -> &'static str {
        match self {
            Self::Within => "positions takes a board or a shape, as in positions('5x6') or positions('9,9,2^5')",
            Self::OfSize => "positions_of_size takes a whole number of squares, as in positions_of_size(30)",
        }
    }
}

#[repr(C)]
pub(super) struct Table {
    base: ffi::sqlite3_vtab,
    oracle: SharedOracle,
    kind: Kind,
}

// SAFETY: only SQLite uses the pointers in the base, through the one connection that owns the table.
unsafe impl Send for Table {}

// SAFETY: the type is `repr(C)`, and its first field is the base that SQLite expects.
unsafe impl VTab for Table {
    type Aux = (SharedOracle, Kind);
    type Cursor<'a> = Cursor<'a>;

    fn connect(
        _: &mut VTabConnection,
        aux: Option<&Self::Aux>,
        _: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let (oracle, kind) = aux.ok_or_else(|| misuse("positions has no tablebase"))?.clone();
        let schema = CString::new(conditions::schema("outcome TEXT, ", kind.arguments()))?;
        Ok((schema.into(), Self { base: ffi::sqlite3_vtab::default(), oracle, kind }))
    }

    fn best_index(&self, plan: &mut IndexInfo) -> Result<bool> {
        let arguments = FIRST_ARGUMENT..FIRST_ARGUMENT + self.kind.arguments().len() as c_int;
        match self.kind {
            Kind::Within => plan_scan(plan, arguments, conditions::claim),
            Kind::OfSize => plan_scan(plan, arguments, |_, _| Ok(1e5)),
        }
    }

    fn open(&self) -> Result<Cursor<'_>> {
        let (base, given) = (ffi::sqlite3_vtab_cursor::default(), [Value::Null, Value::Null]);
        Ok(Cursor { base, table: self, given, listing: None, windows: Box::new(std::iter::empty()) })
    }
}

#[repr(C)]
pub(super) struct Cursor<'a> {
    base: ffi::sqlite3_vtab_cursor,
    table: &'a Table,
    /// The arguments, which are its hidden columns.
    given: [Value; 2],
    /// Over the window in hand, and the windows after it.
    listing: Option<Listing>,
    windows: Windows,
}

// SAFETY: the type is `repr(C)`, and its first field is the base that SQLite expects.
unsafe impl VTabCursor for Cursor<'_> {
    fn filter(&mut self, arguments: c_int, codes: Option<&CStr>, values: &Filters<'_>) -> Result<()> {
        let (oracle, usage) = (&self.table.oracle, self.table.kind.usage());
        self.listing = None;
        if self.table.kind == Kind::Within {
            let limit;
            (limit, self.given) = oracle.go_on(|_| limit_of(arguments, &mut values.iter(), usage))?;
            self.windows = conditions::windows(limit, arguments, codes, values)?;
            return self.next();
        }
        self.listing = Some(oracle.ask(|tablebase| {
            let squares = values.iter().next().and_then(whole).filter(|&squares| squares >= 0);
            let squares = squares.ok_or_else(|| Fault::input(usage))?;
            self.given[0] = squares.into();
            tablebase.positions_of_size(squares.try_into().unwrap_or(u32::MAX))
        })?);
        self.next()
    }

    fn next(&mut self) -> Result<()> {
        loop {
            self.listing.iter_mut().for_each(Listing::advance);
            if !self.eof() {
                return Ok(());
            }
            let Some(window) = self.windows.next() else { return Ok(()) };
            self.listing = Some(self.table.oracle.ask(|tablebase| tablebase.positions(window))?);
        }
    }

    fn eof(&self) -> bool {
        self.listing.as_ref().and_then(Listing::current).is_none()
    }

    fn column(&self, result: &mut Context, column: c_int) -> Result<()> {
        let Some(found) = self.listing.as_ref().and_then(Listing::current) else { return Ok(()) };
        let number = match Column::at(column) {
            Column::Position => return result.set_result(text(found)),
            Column::Height => found.height(),
            Column::Width => found.row(1),
            Column::Squares => found.squares(),
            Column::Row(row) => found.row(row),
            Column::AfterRows(0) => {
                return result.set_result(
                    self.table.oracle.go_on(|tablebase| tablebase.outcome(&found.position()?))?.to_string(),
                );
            }
            Column::AfterRows(place) => return result.set_result(&self.given[place - 1]),
        };
        result.set_result(number)
    }

    fn rowid(&self) -> Result<i64> {
        Err(misuse("a table of positions has no rowid"))
    }
}
