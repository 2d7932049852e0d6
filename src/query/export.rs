//! The P-positions of a board or a shape as plain rows of integers, for programs that know nothing of chunks.

use std::path::Path;

use rusqlite::{Connection, ErrorCode, TransactionBehavior, params_from_iter};

use crate::Error;
use crate::Position;
use crate::fault::{Fault, Result};
use crate::tablebase::{Oracle, Scan, Window};

/// SQLite's limit on the columns of a table.
const MOST_COLUMNS: u32 = 2000;

/// An export that the census is known to cover.
pub(crate) struct Export<'a> {
    oracle: &'a Oracle,
    limit: Position,
    scan: Scan,
    /// How many P-positions the summaries promise.
    pub(crate) count: u64,
}

impl<'a> Export<'a> {
    /// `scan` is `Oracle::scan`, or `Oracle::scan_or_solve`.
    pub(crate) fn new(oracle: &'a Oracle, limit: Position, scan: fn(&Oracle, Window) -> Result<Scan>) -> Result<Self> {
        let scan = || scan(oracle, Window::new(limit.clone()));
        let (mut counting, promised) = (scan()?, oracle.count_p_positions(&limit)?);
        // A part of a stored shape has no summary of its own.
        let mut count = promised.unwrap_or(0);
        while promised.is_none() && counting.advance(oracle).map(|()| counting.current().is_some())? {
            count += 1;
        }
        Ok(Self { oracle, scan: scan()?, limit, count })
    }

    /// `row1`, `row2` and so on, for each row of the limit.
    pub(crate) fn columns(&self) -> impl Iterator<Item = String> + use<> {
        (1..=self.limit.height()).map(|row| format!("row{row}"))
    }

    /// Visits each P-position, padded with zeros to the height of the limit.
    pub(crate) fn for_each(mut self, mut visit: impl FnMut(&[u32]) -> Result<()>) -> Result<()> {
        let (mut rows, mut visited) = (Vec::new(), 0);
        self.scan.advance(self.oracle)?;
        while let Some(found) = self.scan.current() {
            visit(found.padded(self.limit.height(), &mut rows))?;
            visited += 1;
            self.scan.advance(self.oracle)?;
        }
        if visited == self.count {
            return Ok(());
        }
        Err(Fault::Plain(Error::Damaged(format!(
            "the census is damaged: {} should have {} P-positions, but its chunks hold {visited}",
            self.limit.short_name(),
            self.count
        )))
        .then_run("verify"))
    }

    /// The name of the table that `into_table` writes.
    pub(crate) fn table(&self) -> String {
        format!("p_positions_{}", self.limit.as_limit().replace(',', "_").replace('^', "p"))
    }

    /// Writes the table into an SQLite file, whole or not at all, in place of an earlier export of the limit.
    pub(crate) fn into_table(self, path: &Path) -> Result<()> {
        if self.limit.height() > MOST_COLUMNS {
            return Err(Fault::input(format!(
                "an SQLite table holds at most {MOST_COLUMNS} columns; export {} instead, or write CSV",
                self.limit.transposed().short_name()
            )));
        }
        // An absolute path is never taken for a URI or for `:memory:`.
        let absolute = std::path::absolute(path).map_err(Fault::io("write", path))?;
        if let Some(folder) = absolute.parent() {
            std::fs::create_dir_all(folder).map_err(Fault::io("create the folder", folder))?;
        }
        let is_new = absolute.symlink_metadata().is_err();
        let written = self.write_table(&absolute, path);
        if written.is_err() && is_new && absolute.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = std::fs::remove_file(&absolute);
        }
        written
    }

    fn write_table(self, absolute: &Path, name: &Path) -> Result<()> {
        let refuse = |why: &str| Fault::input(format!("{} {why}; name another file with --into", name.display()));
        let failed = |error: rusqlite::Error| match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => refuse("is not an SQLite file"),
            _ => Fault::database(format!("cannot write {}: {error}; its tables are as they were", name.display())),
        };
        let mut db = Connection::open(absolute).map_err(failed)?;
        let application: i32 = db.pragma_query_value(None, "application_id", |row| row.get(0)).map_err(failed)?;
        if application.to_be_bytes() == *b"CHMP" {
            return Err(refuse("is a census, which only `enumerate` and `merge` write"));
        }
        // Or emptying the table could empty the user's own.
        db.pragma_update(None, "foreign_keys", false).map_err(failed)?;
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate).map_err(failed)?;
        let columns: Vec<String> = self.columns().map(|column| format!("{column} INTEGER NOT NULL")).collect();
        let (table, slots) = (self.table(), vec!["?"; columns.len()].join(", "));
        let create = format!("CREATE TABLE {table} ({})", columns.join(", "));
        // Only an earlier export gives way. It is emptied and not dropped, so that the user's indexes stay.
        let others = "SELECT count(*), count(*) FILTER (WHERE sql IS NOT ?2) FROM sqlite_schema \
                      WHERE name = ?1 COLLATE NOCASE OR tbl_name = ?1 COLLATE NOCASE AND type = 'trigger'";
        let start = match transaction.query_row(others, [&table, &create], |row| row.try_into()).map_err(failed)? {
            (0, 0) => create,
            (_, 0) => format!("DELETE FROM {table}"),
            _ => return Err(refuse(&format!("has a {table} that is not as an export leaves it, so it is kept"))),
        };
        transaction.execute_batch(&start).map_err(failed)?;
        let mut insert = transaction.prepare(&format!("INSERT INTO {table} VALUES ({slots})")).map_err(failed)?;
        self.for_each(|rows| insert.execute(params_from_iter(rows)).map(drop).map_err(failed))?;
        drop(insert);
        transaction.commit().map_err(failed)
    }
}
