//! Makes the tables, and notices those that are lost.

mod formats;
mod objects;

use rusqlite::{Connection, OptionalExtension};

pub(super) use self::formats::{StandIns, format_of, later_than};
pub(super) use self::objects::{FORMAT, OBJECTS, Object, table_named};
use super::Store;
use crate::fault::Result;

/// "CHMP".
pub(super) const APPLICATION_ID: i32 = 0x4348_4D50;
const PAGE_BYTES: i32 = 16384;

pub(super) fn create(db: &Connection) -> Result<()> {
    db.execute_batch(&format!(
        "PRAGMA page_size = {PAGE_BYTES}; BEGIN EXCLUSIVE; PRAGMA application_id = {APPLICATION_ID}"
    ))?;
    OBJECTS.iter().try_for_each(|object| db.execute_batch(object.sql))?;
    Ok(db.execute_batch(&format!("PRAGMA user_version = {FORMAT}; COMMIT"))?)
}

/// The statement that made whatever has this name.
pub(super) fn definition(db: &Connection, name: &str) -> Result<Option<String>> {
    let sql = "SELECT sql FROM main.sqlite_master WHERE name = ? COLLATE NOCASE AND type <> 'trigger'";
    Ok(db.prepare_cached(sql)?.query_row([name], |row| row.get(0)).optional()?)
}

impl Store {
    /// Every table that has a seal, or would have one in this format.
    pub(crate) fn small_tables(&self) -> Result<impl Iterator<Item = &'static str> + use<>> {
        Ok(self.objects()?.filter(|table| table.is_sealed()).map(|table| table.name))
    }

    /// The objects that are gone, and the views that have been replaced, each with what became of it.
    fn lost_objects(&self) -> Result<Vec<(&'static Object, String)>> {
        let mut lost = Vec::new();
        for object @ Object { kind, name, columns, .. } in self.objects()? {
            // SQLite finds a column whatever its case, but a user's query gets the name as the table spells it.
            let lacks_a_column = || {
                let query = self.db.prepare(&format!("SELECT {columns} FROM main.{name}"));
                !query.is_ok_and(|query| query.column_names().eq(columns.split(", ")))
            };
            match definition(&self.db, name)? {
                None => lost.push((object, format!("the {kind} {name} is gone"))),
                Some(sql) if sql == object.sql => {}
                Some(_) if *kind == "view" => lost.push((object, format!("the view {name} has been changed"))),
                Some(_) if *kind == "table" && lacks_a_column() => {
                    return Err(self.broken(&format!("the table {name} no longer has all the columns {columns}")));
                }
                Some(_) => {}
            }
        }
        Ok(lost)
    }

    pub(crate) fn check_schema(&self) -> Result<()> {
        self.lost_objects()?.first().map_or(Ok(()), |(_, what)| Err(self.edited(what)))
    }

    /// Makes each lost object again, and says what had become of it. A table comes back empty.
    pub(crate) fn restore_schema(&self) -> Result<Vec<String>> {
        let restore = |(Object { name, sql, .. }, what): (&Object, String)| {
            self.db.execute_batch(&format!("DROP VIEW IF EXISTS main.{name}; {sql}"))?;
            Ok(what)
        };
        self.lost_objects()?.into_iter().map(restore).collect()
    }
}
