//! Which format a file has. An earlier format is this one, less some tables.
//!
//! ```text
//! a writer    adds those in its first transaction: see `migration`
//! a reader    never changes the file, and finds them empty: by `Store::rows`, or in a user's SQL by stand-ins
//! a check     does without the checksums that format 1 lacks, and the seals that formats 1 and 2 lack
//! ```
//!
//! The format is read afresh each time, since a writer may migrate the file while a reader has it open.

use std::cell::RefCell;

use rusqlite::Connection;

use super::{FORMAT, OBJECTS, Object, definition};
use crate::fault::Result;
use crate::store::Store;

pub(in crate::store) fn format_of(db: &Connection) -> Result<i32> {
    Ok(db.prepare_cached("PRAGMA main.user_version")?.query_row([], |row| row.get(0))?)
}

pub(in crate::store) fn later_than(format: i32) -> impl Iterator<Item = &'static Object> {
    OBJECTS.iter().filter(move |object| object.since > format)
}

/// Empty temporary tables and views in place of those that the file lacks, as the SQL that drops them.
#[derive(Default)]
pub(in crate::store) struct StandIns(RefCell<String>);

impl StandIns {
    pub(in crate::store) fn make(db: &Connection) -> Result<Self> {
        let mut undo = String::new();
        for Object { kind, name, sql, .. } in later_than(format_of(db)?).filter(|object| object.kind != "index") {
            if definition(db, name)?.is_none() {
                db.execute_batch(&sql.replacen("CREATE", "CREATE TEMP", 1))?;
                undo += &format!("DROP {kind} IF EXISTS temp.{name};");
            }
        }
        Ok(Self(undo.into()))
    }

    /// They would hide the new tables of a file that has been migrated.
    pub(in crate::store) fn drop_if_migrated(&self, db: &Connection) -> Result<()> {
        if !self.0.borrow().is_empty() && format_of(db)? >= FORMAT {
            db.execute_batch(&self.0.take())?;
        }
        Ok(())
    }
}

impl Store {
    pub(in crate::store) fn has(&self, table: &Object) -> Result<bool> {
        Ok(table.since == 1 || table.since <= format_of(&self.db)?)
    }

    /// Those of summaries and of tallies.
    pub(in crate::store) fn has_checksums(&self) -> Result<bool> {
        Ok(format_of(&self.db)? >= 2)
    }

    pub(in crate::store) fn has_seals(&self) -> Result<bool> {
        Ok(format_of(&self.db)? >= 3)
    }

    /// Those of the file's format.
    pub(in crate::store) fn objects(&self) -> Result<impl Iterator<Item = &'static Object> + use<>> {
        let format = format_of(&self.db)?;
        Ok(OBJECTS.iter().filter(move |object| object.since <= format))
    }
}
