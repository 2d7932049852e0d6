//! Adds functions and virtual tables to a connection, and replaces none that it has.

use std::ffi::{CStr, c_int};

use rusqlite::functions::{Context, FunctionFlags, SqlFnOutput};
use rusqlite::{Connection, Result};

/// For a function of its arguments alone, which does next to no work.
pub(super) const PURE: FunctionFlags = CONSULTING.union(FunctionFlags::SQLITE_INNOCUOUS);
/// For one that reads the file or solves. A schema that is not trusted may not call it.
pub(super) const CONSULTING: FunctionFlags = FunctionFlags::SQLITE_UTF8.union(FunctionFlags::SQLITE_DETERMINISTIC);

pub(super) struct Registry<'a> {
    pub(super) db: &'a Connection,
    /// What the connection had: each function with its number of arguments, which is negative for any.
    functions: Vec<(String, c_int)>,
    tables: Vec<String>,
}

impl<'a> Registry<'a> {
    /// It does not read the database, which may be locked or foreign.
    pub(super) fn of(db: &'a Connection) -> Result<Self> {
        let mut functions = db.prepare("PRAGMA function_list")?;
        let functions = functions.query_map([], |row| Ok((row.get("name")?, row.get("narg")?)))?;
        let mut tables = db.prepare("PRAGMA module_list")?;
        let tables = tables.query_map([], |row| row.get("name"))?;
        Ok(Self { db, functions: functions.collect::<Result<_>>()?, tables: tables.collect::<Result<_>>()? })
    }

    pub(super) fn create_scalar_function<T: SqlFnOutput>(
        &self,
        name: &str,
        arguments: c_int,
        flags: FunctionFlags,
        function: impl Fn(&mut Context<'_>) -> Result<T> + Send + 'static,
    ) -> Result<()> {
        let is_taken =
            |(taken, count): &(String, c_int)| taken.eq_ignore_ascii_case(name) && (*count == arguments || *count < 0);
        if self.functions.iter().any(is_taken) {
            return Ok(());
        }
        self.db.create_scalar_function(name, arguments, flags, function)
    }

    pub(super) fn has_module(&self, name: &CStr) -> bool {
        self.tables.iter().any(|taken| taken.as_bytes().eq_ignore_ascii_case(name.to_bytes()))
    }
}
