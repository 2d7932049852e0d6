//! Opens a census for reading: with SQLite's locks where they are sound, and otherwise under a watch.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, MAIN_DB};

use super::file::{self, beside, connect, identify, open_checked, peek, wants_write_ahead_log};
use super::lock::writer_is_alive;
use super::watch::{self, Watch};
use crate::fault::{Fault, FileFault, Result, SqliteCause};
use crate::interrupt::Interrupt;

/// A reader connects for writing where it may, since that lets SQLite recover from a kill and
/// tidy its logs away. One that cannot take locks has a watch instead.
pub(super) fn open_to_read(path: &Path) -> Result<Option<(Connection, Option<Watch>)>> {
    if !peek(path)? {
        return Ok(None);
    }
    let (db, is_census, watch) = open_as_permitted(path)?;
    db.execute_batch("PRAGMA query_only = ON; PRAGMA cache_size = -1000")?;
    Ok(is_census.then_some((db, watch)))
}

fn open_as_permitted(path: &Path) -> Result<(Connection, bool, Option<Watch>)> {
    if must_make_no_log(path)?
        && !(beside(path, "-wal").exists() && writer_is_alive(path))
        && let Some(watch) = Watch::start(path)
        && wants_write_ahead_log(path)?
    {
        return open_watched(path, watch);
    }
    // A writer that is starting or ending has only one of its two logs for a moment.
    for _ in 0..10 {
        match open_checked(path) {
            Err(Fault::Sqlite { cause: SqliteCause::NotWritable, .. }) => match Watch::start(path) {
                Some(watch) => return open_watched(path, watch),
                None => std::thread::sleep(Duration::from_millis(20)),
            },
            opened => return opened.map(|(db, is_census)| (db, is_census, None)),
        }
    }
    Err(Fault::file(path, FileFault::LogOutOfReach))
}

/// Someone who may not write the file could make its logs but never remove them, and they would shut its owner out.
/// The log of one name would not show what is written under another.
fn must_make_no_log(path: &Path) -> Result<bool> {
    let is_read_only = connect(path, "mode=rw")?.is_readonly(MAIN_DB)?;
    Ok(is_read_only || file::has_several_names(path) || file::is_open_under_another_name(path)?)
}

fn open_watched(path: &Path, watch: Watch) -> Result<(Connection, bool, Option<Watch>)> {
    let mut db = connect(path, "mode=ro&immutable=1")?;
    watch::guard(&mut db, vec![watch.clone()], Interrupt::default())?;
    let is_census = identify(&db, path)?;
    Ok((db, is_census, Some(watch)))
}
