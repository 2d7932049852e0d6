//! The tables of each format, and the way from any earlier format to this one.

mod objects;

use rusqlite::{Connection, OptionalExtension};

pub(super) use self::objects::{FORMAT, OBJECTS, Object};
use super::Store;
use crate::fault::{Fault, Result};

/// "CHMP".
pub(super) const APPLICATION_ID: i32 = 0x4348_4D50;
const PAGE_BYTES: i32 = 16384;

fn later_than(format: i32) -> impl Iterator<Item = &'static Object> {
    OBJECTS.iter().filter(move |object| object.since > format)
}

pub(super) fn create(db: &Connection) -> Result<()> {
    db.execute_batch(&format!(
        "PRAGMA page_size = {PAGE_BYTES}; BEGIN EXCLUSIVE; PRAGMA application_id = {APPLICATION_ID}"
    ))?;
    later_than(0).try_for_each(|object| db.execute_batch(object.sql))?;
    Ok(db.execute_batch(&format!("PRAGMA user_version = {FORMAT}; COMMIT"))?)
}

/// Lets a reader of an earlier format ask about the later tables and views, by making temporary ones that are empty.
/// Returns the SQL that drops them.
pub(super) fn stand_in_for_later_formats(db: &Connection) -> Result<String> {
    let mut undo = String::new();
    for Object { kind, name, sql, .. } in later_than(format_of(db)?).filter(|object| object.kind != "index") {
        if definition(db, name)?.is_none() {
            db.execute_batch(&sql.replacen("CREATE", "CREATE TEMP", 1))?;
            undo += &format!("DROP {kind} IF EXISTS temp.{name};");
        }
    }
    Ok(undo)
}

pub(super) fn format_of(db: &Connection) -> Result<i32> {
    Ok(db.prepare_cached("PRAGMA main.user_version")?.query_row([], |row| row.get(0))?)
}

/// The statement that made whatever has this name.
pub(super) fn definition(db: &Connection, name: &str) -> Result<Option<String>> {
    let sql = "SELECT sql FROM main.sqlite_master WHERE name = ? COLLATE NOCASE AND type <> 'trigger'";
    Ok(db.prepare_cached(sql)?.query_row([name], |row| row.get(0)).optional()?)
}

impl Store {
    /// Whether the file's format has this table. Reading never migrates.
    pub(crate) fn has(&self, table: &str) -> Result<bool> {
        let format = format_of(&self.db)?;
        Ok(Object::named(table).is_some_and(|table| table.since <= format))
    }

    /// Those of the file's format.
    pub(super) fn objects(&self) -> Result<impl Iterator<Item = &'static Object> + use<>> {
        let format = format_of(&self.db)?;
        Ok(OBJECTS.iter().filter(move |object| object.since <= format))
    }

    /// Every table that has a seal, or would have one in this format.
    pub(crate) fn small_tables(&self) -> Result<impl Iterator<Item = &'static str> + use<>> {
        Ok(self.objects()?.filter(|table| table.is_sealed()).map(|table| table.name))
    }

    /// The objects that are gone, and the views that have been replaced, each with what became of it.
    fn lost_objects(&self) -> Result<Vec<(&'static Object, String)>> {
        let mut lost = Vec::new();
        for object @ Object { kind, name, columns, .. } in self.objects()? {
            let lacks_a_column = || self.db.prepare(&format!("SELECT {columns} FROM main.{name}")).is_err();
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

    /// Part of the first transaction that writes, so a kill leaves the file in one format or the other.
    pub(super) fn migrate(&self) -> Result<()> {
        let format = format_of(&self.db)?;
        if format >= FORMAT {
            return Ok(());
        }
        let audit = if self.has("summary_checksums")? { None } else { Some(self.audit()?) };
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
}
