//! All that knows which format a file has. An earlier format is this one, less some tables.
//!
//! ```text
//! a writer    adds those in its first transaction
//! a reader    never changes the file, and finds them empty: by `Store::rows`, or in a user's SQL by stand-ins
//! a check     does without the checksums that format 1 lacks, and the seals that formats 1 and 2 lack
//! ```
//!
//! The format is read afresh each time, since a writer may migrate the file while a reader has it open.

use std::cell::RefCell;

use rusqlite::Connection;

use super::{FORMAT, OBJECTS, Object, definition};
use crate::fault::{Fault, Result};
use crate::store::Store;
use crate::store::audit::{Audit, board_in};
use crate::store::boards::record_checksum;

fn format_of(db: &Connection) -> Result<i32> {
    Ok(db.prepare_cached("PRAGMA main.user_version")?.query_row([], |row| row.get(0))?)
}

fn later_than(format: i32) -> impl Iterator<Item = &'static Object> {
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

    /// Part of the first transaction that writes, so a kill leaves the file in one format or the other.
    pub(in crate::store) fn migrate(&self) -> Result<()> {
        let format = format_of(&self.db)?;
        if format >= FORMAT {
            return Ok(());
        }
        let audit = if self.has_checksums()? { None } else { Some(self.audit()?) };
        for object in later_than(format) {
            if definition(&self.db, object.name)?.is_some() {
                return Err(Fault::database(format!(
                    "{} cannot be brought up to format {FORMAT}, which needs a name that you have used in it ({}); \
                     rename yours and try again. The file was left as it is",
                    self.path.display(),
                    object.name
                )));
            }
            self.db.execute_batch(object.sql)?;
        }
        audit.iter().try_for_each(|audit| self.add_checksums(audit))?;
        self.seal_afresh()?;
        Ok(self.db.pragma_update(None, "user_version", FORMAT)?)
    }

    /// For a file that leaves format 1. What fails its audit gets no checksum, and so goes on failing.
    fn add_checksums(&self, audit: &Audit) -> Result<()> {
        let mut summaries = Vec::new();
        let sql = "SELECT height, width FROM main.boards WHERE summary_only";
        self.each_row(sql, [], |row| {
            summaries.extend(board_in(row).and_then(|it| audit.sound.get_key_value(&it)));
            Ok(())
        })?;
        summaries.into_iter().try_for_each(|(&board, summary)| record_checksum(self, board, summary))?;
        let sealed = self.strips().and_then(|strips| {
            strips.into_iter().try_for_each(|(height, width)| self.record_tally_checksum(&height.into(), width))
        });
        if audit.complaint.is_some() { Ok(()) } else { sealed }
    }
}
