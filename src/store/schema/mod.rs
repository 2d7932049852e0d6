//! The tables of each format, and the way from any earlier format to this one.

use rusqlite::Connection;

use super::Store;
use crate::fault::{Fault, Result};

/// "CHMP".
pub(super) const APPLICATION_ID: i32 = 0x4348_4D50;
const PAGE_BYTES: i32 = 16384;

/// What each format adds to the one before it. A new file is made by the same steps as an old one is
/// migrated by, so the two cannot differ. The steps of a released format never change.
const STEPS: [&[&str]; 2] = [
    &[include_str!("1-boards.sql")],
    &[
        include_str!("2-shapes.sql"),
        include_str!("2-known.sql"),
        include_str!("2-values.sql"),
        include_str!("2-checksums.sql"),
    ],
];
pub(super) const FORMAT: i32 = STEPS.len() as i32;

pub(super) fn create(db: &Connection) -> Result<()> {
    db.execute_batch(&format!(
        "PRAGMA page_size = {PAGE_BYTES}; BEGIN EXCLUSIVE; PRAGMA application_id = {APPLICATION_ID}"
    ))?;
    STEPS.concat().iter().try_for_each(|step| db.execute_batch(step))?;
    Ok(db.execute_batch(&format!("PRAGMA user_version = {FORMAT}; COMMIT"))?)
}

/// Lets a reader of an earlier format ask about the later tables and views, by making temporary ones that are empty.
/// Returns the SQL that drops them.
pub(super) fn stand_in_for_later_formats(db: &Connection) -> Result<String> {
    let (format, mut undo) = (format_of(db)?, String::new());
    if format >= FORMAT {
        return Ok(undo);
    }
    let later = Connection::open_in_memory()?;
    STEPS[format as usize..].concat().iter().try_for_each(|step| later.execute_batch(step))?;
    let mut objects = later.prepare("SELECT type, name, sql FROM sqlite_master WHERE type IN ('table', 'view')")?;
    let mut is_taken = db.prepare("SELECT 1 FROM main.sqlite_master WHERE name = ? COLLATE NOCASE")?;
    for object in objects.query_map([], |row| <(String, String, String)>::try_from(row))? {
        let (kind, name, sql) = object?;
        if !is_taken.exists([&name])? {
            db.execute_batch(&sql.replacen("CREATE", "CREATE TEMP", 1))?;
            undo += &format!("DROP {kind} IF EXISTS temp.{name};");
        }
    }
    Ok(undo)
}

pub(super) fn format_of(db: &Connection) -> Result<i32> {
    Ok(db.query_row("PRAGMA main.user_version", [], |row| row.get(0))?)
}

impl Store {
    /// Reading never migrates, so a reader asks before it looks for the tables of a later format.
    pub(crate) fn format(&self) -> Result<i32> {
        format_of(&self.db)
    }

    /// Part of the first transaction that writes, so a kill leaves the file in one format or the other.
    pub(super) fn migrate(&self) -> Result<()> {
        let format = self.format()?;
        if format >= FORMAT {
            return Ok(());
        }
        let audit = self.audit()?;
        for step in STEPS[format as usize..].concat() {
            self.db.execute_batch(step).map_err(|error| self.blocked_by(error))?;
        }
        self.add_checksums(&audit)?;
        Ok(self.db.pragma_update(None, "user_version", FORMAT)?)
    }

    fn blocked_by(&self, error: rusqlite::Error) -> Fault {
        match &error {
            rusqlite::Error::SqlInputError { msg, .. } | rusqlite::Error::SqliteFailure(_, Some(msg))
                if msg.contains("already") =>
            {
                Fault::Database(format!(
                    "{} cannot be brought up to format {FORMAT}, which needs a name that you have used in it ({msg}); \
                     rename yours and try again. The file was left as it is",
                    self.path.display()
                ))
            }
            _ => error.into(),
        }
    }
}
