//! The one way to read and write rows of results. Reading checks their seals, and writing moves them.

use rusqlite::types::{ToSql, Value, ValueRef};
use rusqlite::{Params, Row, params_from_iter};

use super::schema::{Object, table_named};
use super::{Store, seals};
use crate::fault::Result;

/// The values of a row, for `Store::insert`.
macro_rules! row {
    ($($value:expr),* $(,)?) => { &[$(rusqlite::types::Value::from($value)),*] };
}
pub(super) use row;

impl Store {
    /// Runs a query that names each table as `main.NAME`. It fails if one of them is not as chomp left it, and
    /// gives no rows if the file's format lacks one.
    pub(crate) fn rows<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let is_in_a_name = |letter: char| letter.is_ascii_lowercase() || letter == '_';
        let names = sql.split("main.").skip(1).filter_map(|rest| rest.split(|it| !is_in_a_name(it)).next());
        let tables = names.map(table_named).collect::<Result<Vec<_>>>()?;
        for table in &tables {
            if !self.has(table)? {
                return Ok(Vec::new());
            }
        }
        // The rows come first, since a fault in one of them can be named more exactly.
        let rows = self.db.prepare_cached(sql)?.query_and_then(values, read)?.collect::<Result<_>>()?;
        tables.into_iter().try_for_each(|table| self.check_seal(table))?;
        Ok(rows)
    }

    /// Visits rows unchecked, for the checks themselves.
    pub(crate) fn each_row(
        &self,
        sql: &str,
        values: impl Params,
        visit: impl FnMut(&Row) -> rusqlite::Result<()>,
    ) -> Result<()> {
        Ok(self.db.prepare_cached(sql)?.query_map(values, visit)?.collect::<rusqlite::Result<()>>()?)
    }

    /// Adds a row, which has a value for each column, unless its key is taken. Says whether it was added.
    pub(super) fn insert(&self, table: &str, row: &[Value]) -> Result<bool> {
        let Object { name, columns, .. } = table_named(table)?;
        let places = ", ?".repeat(row.len() - 1);
        let sql = format!("INSERT INTO main.{name} ({columns}) VALUES (?{places}) ON CONFLICT DO NOTHING");
        let is_new = self.db.prepare_cached(&sql)?.execute(params_from_iter(row))? > 0;
        if is_new {
            self.changes.borrow_mut().entry(name).or_default().add(seals::checksum(row.iter().map(ValueRef::from)), 1);
        }
        Ok(is_new)
    }

    /// Returns how many rows it deleted.
    pub(super) fn delete(&self, table: &str, condition: &str, values: &[&dyn ToSql]) -> Result<u64> {
        let Object { name, columns, .. } = table_named(table)?;
        self.note_rows(name, &format!("DELETE FROM main.{name} WHERE {condition} RETURNING {columns}"), values, -1)
    }

    /// The values are numbered, as `?1`, for both clauses together. Returns how many rows it changed.
    pub(super) fn update(&self, table: &str, set: &str, condition: &str, values: &[&dyn ToSql]) -> Result<u64> {
        let Object { name, columns, .. } = table_named(table)?;
        if self.note_rows(name, &format!("SELECT {columns} FROM main.{name} WHERE {condition}"), values, -1)? == 0 {
            return Ok(0);
        }
        self.note_rows(name, &format!("UPDATE main.{name} SET {set} WHERE {condition} RETURNING {columns}"), values, 1)
    }

    /// Adds each row that a statement gives to the table's seal, so many times.
    fn note_rows(&self, table: &'static str, sql: &str, values: &[&dyn ToSql], times: i64) -> Result<u64> {
        let (mut statement, mut count) = (self.db.prepare_cached(sql)?, 0);
        let used = statement.parameter_count();
        for checksum in statement.query_map(&values[..used], |row| Ok(seals::checksum_of_row(row)))? {
            self.changes.borrow_mut().entry(table).or_default().add(checksum?, times);
            count += 1;
        }
        Ok(count)
    }
}
