//! Runs a user's statements, and explains what goes wrong in them.

use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::fallible_streaming_iterator::FallibleStreamingIterator;
use rusqlite::types::ValueRef;
use rusqlite::{Batch, Connection, ErrorCode, Rows};

use super::guard;
use super::oracle::SharedOracle;
use crate::fault::{Fault, Result};
use crate::store::Store;
use crate::tablebase::Oracle;

/// A read-only connection to a census, with the functions that `chomp sql` adds.
pub(crate) struct Session {
    /// It closes first, which leaves the tablebase's connection to tidy the logs away.
    db: Connection,
    oracle: SharedOracle,
    /// Where the census would be, if there is none.
    absent: Option<PathBuf>,
}

impl Session {
    /// With no census there are no tables, but the functions work as far as they can.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let oracle = SharedOracle::new(Oracle::open_if_present(path)?, None);
        let (mut db, absent) = match Store::open_if_present(path)? {
            Some(store) => (store.into_read_only()?, None),
            None => (Connection::open_in_memory()?, Some(path.to_owned())),
        };
        // Otherwise a misspelt "column" is a string, and a condition on it silently matches nothing.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        super::register(&db, &oracle)?;
        db.authorizer(Some(guard::authorize))?;
        Ok(Self { db, oracle, absent })
    }

    pub(crate) fn has_census(&self) -> bool {
        self.absent.is_none()
    }

    /// Runs each statement in turn, and passes on the results of those that have columns.
    pub(crate) fn run(&self, script: &str, mut read: impl FnMut(Results<'_>) -> Result<()>) -> Result<()> {
        if script.contains('\0') {
            return Err(Fault::Input("the query holds a NUL character; save it as plain text".into()));
        }
        let explain = |error| self.explain(error, script);
        let (mut statements, mut is_empty) = (Batch::new(&self.db, script), true);
        while let Some(mut statement) = statements.next().map_err(explain)? {
            is_empty = false;
            let columns: Vec<String> = statement.column_names().map(str::to_owned).collect();
            let mut rows = statement.query([]).map_err(explain)?;
            // Most errors come with the first row, and so before any output.
            rows.advance().map_err(explain)?;
            if !columns.is_empty() {
                read(Results { columns, rows, explain: &explain })?;
            }
        }
        if is_empty { Err(Fault::Input("the query is empty; try \"SELECT * FROM boards\"".into())) } else { Ok(()) }
    }

    fn explain(&self, error: rusqlite::Error, script: &str) -> Fault {
        use ErrorCode::*;
        if let Some(failure) = self.oracle.take_failure() {
            return failure;
        }
        let (message, place) = match &error {
            rusqlite::Error::SqlInputError { msg, sql, offset, .. } => {
                (msg.clone(), excerpt(script, script.len().saturating_sub(sql.len()) + *offset as usize))
            }
            rusqlite::Error::InvalidParameterCount(..) => {
                return Fault::Input(
                    "the query has a parameter such as ? or :name; write its value in its place".into(),
                );
            }
            _ => (error.to_string(), String::new()),
        };
        let code = error.sqlite_error_code();
        if matches!(code, Some(AuthorizationForStatementDenied | ReadOnly)) || message == "not authorized" {
            return Fault::Input(
                "`chomp sql` is read-only, and opens no other file; keep results with CREATE TEMP TABLE or \
                 CREATE TEMP VIEW, or write them out with --format csv"
                    .into(),
            );
        }
        match (code, &self.absent) {
            (_, Some(path)) if message.starts_with("no such table") => Fault::Database(format!(
                "{message}: there is no census in {}; run `chomp enumerate` first, or name the file with --db",
                path.display()
            )),
            _ if message.starts_with("no such table") => {
                Fault::Input(format!("SQL: {message}; \"SELECT name FROM sqlite_schema\" lists them{place}"))
            }
            (Some(DiskFull), _) => Fault::Database(
                "the query has filled the folder for temporary files; name a larger one in SQLITE_TMPDIR".into(),
            ),
            (None | Some(Unknown | TooBig | ConstraintViolation | TypeMismatch), _) => {
                Fault::Input(format!("SQL: {message}{place}"))
            }
            _ => error.into(),
        }
    }
}

/// The rows of one statement, as they are computed.
pub(crate) struct Results<'a> {
    pub(crate) columns: Vec<String>,
    rows: Rows<'a>,
    explain: &'a dyn Fn(rusqlite::Error) -> Fault,
}

impl Results<'_> {
    pub(crate) fn for_each(
        mut self,
        mut visit: impl FnMut(&mut dyn Iterator<Item = ValueRef>) -> Result<()>,
    ) -> Result<()> {
        while let Some(row) = self.rows.get() {
            visit(&mut (0..self.columns.len()).map_while(|column| row.get_ref(column).ok()))?;
            self.rows.advance().map_err(self.explain)?;
        }
        Ok(())
    }
}

/// The line of the script that holds this byte, with a caret under it.
fn excerpt(script: &str, offset: usize) -> String {
    const REACH: usize = 50;
    let Some((before, after)) = script.split_at_checked(offset) else { return String::new() };
    let number = before.matches('\n').count() + 1;
    let mut start: Vec<char> = before.chars().rev().take_while(|&c| c != '\n').take(REACH).collect();
    start.reverse();
    let end = after.chars().take_while(|&c| c != '\n').take(REACH);
    let line: String = start.iter().copied().chain(end).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!(" (line {number})\n  {}\n  {}^", line.trim_end(), " ".repeat(start.len()))
}
