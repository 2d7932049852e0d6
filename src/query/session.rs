//! Runs a user's statements, and explains what goes wrong in them.

use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::fallible_streaming_iterator::FallibleStreamingIterator;
use rusqlite::types::ValueRef;
use rusqlite::{Batch, ErrorCode, Rows};

use super::{Parameters, SharedOracle, guard, qualified};
use crate::fault::{Fault, Result};
use crate::interrupt::Interrupt;
use crate::store::{ReadOnly, Store};
use crate::tablebase::Oracle;

/// What to do about a mistake, in the words of the command line or of Python.
pub(crate) struct Advice {
    pub(crate) read_only: &'static str,
    pub(crate) no_census: fn() -> String,
    pub(crate) give_parameter: fn(&str) -> String,
}

/// A read-only connection to a census, with chomp's own functions.
pub(crate) struct Session {
    connection: ReadOnly,
    oracle: SharedOracle,
    path: Option<PathBuf>,
    pub(crate) has_census: bool,
    has_attached: bool,
    advice: &'static Advice,
}

impl Session {
    /// With no census there are no tables, but the functions work as far as they can. Each other file has its name.
    pub(crate) fn open(
        path: Option<&Path>,
        others: &[(String, PathBuf)],
        advice: &'static Advice,
        interrupt: Interrupt,
    ) -> Result<Self> {
        let tablebase = path.map_or_else(|| Ok(Oracle::new(None)), Oracle::open_if_present)?;
        let oracle = SharedOracle::new(tablebase.heeding(interrupt.clone()), None);
        let census = path.map_or(Ok(None), Store::open_if_present)?;
        let (has_census, mut connection) = (census.is_some(), ReadOnly::over(census)?);
        others.iter().try_for_each(|(name, path)| connection.attach(name, path))?;
        connection.guard(interrupt)?;
        // Otherwise a misspelt "column" is a string, and a condition on it silently matches nothing.
        connection.db.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        super::register(&connection.db, &oracle)?;
        connection.db.authorizer(Some(guard::authorize))?;
        Ok(Self {
            connection,
            oracle,
            path: path.map(Path::to_owned),
            has_census,
            has_attached: !others.is_empty(),
            advice,
        })
    }

    /// Asks the tablebase that is behind the functions.
    #[cfg(feature = "python")]
    pub(crate) fn ask<T>(&self, question: impl FnOnce(&Oracle) -> Result<T>) -> Result<T> {
        self.oracle.ask_directly(question)
    }

    /// Runs each statement in turn, and passes on the results of those that have columns.
    pub(crate) fn run(
        &self,
        script: &str,
        mut parameters: Parameters,
        mut read: impl FnMut(Results<'_>) -> Result<()>,
    ) -> Result<()> {
        let db = &self.connection.db;
        if script.contains('\0') {
            return Err(Fault::input("the query holds a NUL character; save it as plain text"));
        }
        if self.has_attached
            && let Some((offset, function)) = qualified::misleading_name(db, script)?
        {
            return Err(Fault::input(format!(
                "{function} reads only the main census, whatever name is before it; \
                 ask each census in a query of its own{}",
                excerpt(script, offset)
            )));
        }
        self.connection.follow_changes()?;
        let explain = |error| self.explain(error, script);
        let (mut statements, mut is_empty) = (Batch::new(db, script), true);
        while let Some(mut statement) = statements.next().map_err(explain)? {
            is_empty = false;
            let columns: Vec<String> = statement.column_names().map(str::to_owned).collect();
            parameters.bind(&mut statement, self.advice.give_parameter)?;
            let mut rows = statement.raw_query();
            // Most errors come with the first row, and so before any output.
            rows.advance().map_err(explain)?;
            if !columns.is_empty() {
                read(Results { columns, rows, explain: &explain })?;
            }
        }
        if is_empty {
            return Err(Fault::input("the query is empty; try \"SELECT * FROM boards\""));
        }
        parameters.check_none_is_spare()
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
            _ => (error.to_string(), String::new()),
        };
        let code = error.sqlite_error_code();
        if matches!(code, Some(AuthorizationForStatementDenied | ReadOnly)) || message == "not authorized" {
            return Fault::input(self.advice.read_only);
        }
        match code {
            _ if message.starts_with("no such table") && !self.has_census => {
                let place = self.path.as_ref().map_or(String::new(), |path| format!(" in {}", path.display()));
                Fault::database(format!("{message}: there is no census{place}; {}", (self.advice.no_census)()))
            }
            _ if message.starts_with("no such table") => {
                Fault::input(format!("SQL: {message}; \"SELECT name FROM sqlite_schema\" lists them{place}"))
            }
            Some(DiskFull) => Fault::database(
                "the query has filled the folder for temporary files; name a larger one in SQLITE_TMPDIR",
            ),
            None | Some(Unknown | TooBig | ConstraintViolation | TypeMismatch) => {
                Fault::input(format!("SQL: {message}{place}"))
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
