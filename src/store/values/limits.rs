//! The nim-values of boards and shapes. No row is believed without its checksum.

use std::collections::BTreeMap;

use rusqlite::{Params, Row};

use crate::fault::{Fault, Result};
use crate::store::Store;
use crate::store::rows::row;
use crate::{Board, Position};

/// Both tables, with each row's limit as text.
const OF_BOARDS: &str = "SELECT height || 'x' || width, nim_value, run_id, checksum FROM main.nim_values";
const OF_SHAPES: &str = "SELECT shape, nim_value, run_id, checksum FROM main.shape_nim_values";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NimRow {
    pub(crate) limit: Position,
    pub(crate) value: u32,
    pub(crate) run_id: i64,
}

fn checksum(name: &str, value: u32) -> u32 {
    crc32fast::hash(format!("{name}={value}").as_bytes())
}

/// The error is the name of a row that fails its checksum.
fn checked(row: &Row) -> Result<NimRow, String> {
    let name: String = row.get(0).unwrap_or_default();
    let read = || {
        let value = row.get(1).ok().filter(|&value| row.get(3) == Ok(checksum(&name, value)))?;
        Some(NimRow { limit: name.parse().ok()?, value, run_id: row.get(2).ok()? })
    };
    read().ok_or(name)
}

impl Store {
    fn nim_rows_where(&self, query: &str, parameters: impl Params) -> Result<Vec<NimRow>> {
        let flaw = |name: String| self.bad_values(format!("the nim-value of {name:.60} fails its checksum"));
        self.rows(query, parameters, |row| checked(row).map_err(flaw))
    }

    /// Of every board, and then of every shape.
    pub(crate) fn nim_rows(&self) -> Result<Vec<NimRow>> {
        Ok([self.nim_rows_where(OF_BOARDS, [])?, self.nim_rows_where(OF_SHAPES, [])?].concat())
    }

    /// Of the boards, with height <= width.
    pub(crate) fn nim_values(&self) -> Result<BTreeMap<Board, u32>> {
        Ok(self.nim_rows_where(OF_BOARDS, [])?.iter().map(|row| (Board::around(&row.limit), row.value)).collect())
    }

    /// Of one board or shape, turned either way.
    pub(crate) fn nim_value_of(&self, limit: &Position) -> Result<Option<u32>> {
        let (board, names) =
            (Board::around(limit).landscape(), || [limit, &limit.transposed()].map(Position::as_landscape_limit));
        let rows = if limit.is_board() {
            self.nim_rows_where(
                &format!("{OF_BOARDS} WHERE height = ? AND width = ?"),
                [board.height(), board.width()],
            )?
        } else {
            self.nim_rows_where(&format!("{OF_SHAPES} WHERE shape IN (?, ?)"), names())?
        };
        // A damaged index may lead to another row, which is sound in itself.
        match rows.first() {
            Some(row) if row.limit != *limit && row.limit.transposed() != *limit => {
                Err(self.bad_values(format!("the nim-value of {} is filed as another's", row.limit.short_name())))
            }
            row => Ok(row.map(|row| row.value)),
        }
    }
}

/// Says whether it is new. One that is not must agree.
pub(crate) fn record_nim_value(store: &Store, NimRow { limit, value, run_id }: &NimRow) -> Result<bool> {
    let (name, board) = (limit.as_landscape_limit(), Board::around(limit).landscape());
    match store.nim_value_of(limit)? {
        Some(held) if held == *value => return Ok(false),
        Some(held) => {
            return Err(Fault::Disagreement(format!(
                "the nim-value of {} comes out as {value}, but {} has {held}",
                limit.short_name(),
                store.path.display()
            )));
        }
        None => {}
    }
    let checksum = checksum(&name, *value);
    if limit.is_board() {
        store.insert("nim_values", row![board.height(), board.width(), *value, *run_id, checksum])
    } else {
        store.insert("shape_nim_values", row![name, *value, *run_id, checksum])
    }
}

pub(super) fn remove_damaged(store: &Store) -> Result<u64> {
    let mut rows = Vec::new();
    for query in [OF_BOARDS, OF_SHAPES] {
        rows.extend(store.db.prepare(query)?.query_map([], |row| Ok(checked(row)))?.collect::<Result<Vec<_>, _>>()?);
    }
    let damaged = rows.iter().filter(|row| row.is_err()).count() as u64;
    if damaged > 0 {
        // A damaged row may have no key to delete it by.
        store.delete("nim_values", "true", &[])?;
        store.delete("shape_nim_values", "true", &[])?;
        rows.iter().flatten().try_for_each(|row| record_nim_value(store, row).map(drop))?;
    }
    Ok(damaged)
}
