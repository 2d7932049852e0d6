//! Opens the file, and leaves alone any that is not ours to open.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::schema::{APPLICATION_ID, FORMAT};
use crate::fault::{Fault, FileFault, Result, SqliteCause};
use crate::files::refuse_name_beside_a_database;

/// How long a reader waits for a commit under a rollback journal.
pub(super) const READER_PATIENCE: Duration = Duration::from_secs(60);

/// The file beside the database whose name ends so.
pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.canonicalize().unwrap_or_else(|_| path.to_owned()).into_os_string();
    name.push(suffix);
    name.into()
}

pub(crate) fn size_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// The size of the database with its logs.
pub(crate) fn bytes_on_disk(path: &Path) -> u64 {
    ["", "-wal", "-shm", "-journal"].iter().map(|suffix| size_of(&beside(path, suffix))).sum()
}

/// Whether it has hard links. SQLite keeps a log beside each name, and knows nothing of the others.
#[cfg(unix)]
pub(super) fn has_several_names(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1)
}

#[cfg(not(unix))]
pub(super) fn has_several_names(_path: &Path) -> bool {
    false
}

/// Whether some program has it open with the log of another name, as it has after a rename.
///
/// Whoever uses a write-ahead log holds a lock on the file itself, and makes the log a moment after taking that.
pub(super) fn is_open_under_another_name(path: &Path) -> Result<bool> {
    for _ in 0..50 {
        if beside(path, "-wal").exists() || !wants_write_ahead_log(path)? {
            return Ok(false);
        }
        let db = connect(path, "mode=rw")?;
        db.busy_timeout(Duration::ZERO)?;
        let taken = db.execute_batch("PRAGMA locking_mode = EXCLUSIVE").map_err(Fault::from);
        match taken.and_then(|()| identify(&db, path)) {
            Err(Fault::Sqlite { cause: SqliteCause::Busy, .. }) => std::thread::sleep(Duration::from_millis(20)),
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// Files are opened by URI, so that no name, such as `:memory:` or `file:x`, means anything else.
pub(super) fn uri(path: &Path, parameters: &str) -> Result<String> {
    let absolute = std::path::absolute(path).map_err(Fault::io("open", path))?;
    let escaped: String = absolute.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    Ok(format!("file:{escaped}?{parameters}"))
}

pub(super) fn connect(path: &Path, parameters: &str) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(uri(path, parameters)?, flags)
        .map_err(|_| Fault::file(path, FileFault::CannotOpen))?;
    db.busy_timeout(READER_PATIENCE)?;
    Ok(db)
}

/// Whether the file is a census of a format that is known; `false` if it is empty.
pub(super) fn identify(db: &Connection, path: &Path) -> Result<bool> {
    let number = |pragma| db.pragma_query_value(None, pragma, |row| row.get::<_, i32>(0));
    let foreign = || Err(Fault::file(path, FileFault::Foreign));
    match number("application_id") {
        Ok(APPLICATION_ID) => match number("user_version")? {
            1..=FORMAT => Ok(true),
            newer if newer > FORMAT => Err(Fault::file(path, FileFault::TooNew { format: newer, known: FORMAT })),
            _ => foreign(),
        },
        Ok(0) if size_of(path) == 0 && number("page_count")? == 0 => Ok(false),
        Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => Err(error.into()),
        _ => foreign(),
    }
}

/// Looks at the header without locks or recovery, either of which could change a stranger's file.
pub(super) fn peek(path: &Path) -> Result<bool> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
        Err(error) => return Err(Fault::io("open", path)(error)),
        Ok(file) if !file.is_file() => return Err(Fault::file(path, FileFault::NotAFile)),
        Ok(file) if file.len() == 0 => return Ok(false),
        Ok(_) => {}
    }
    let db = connect(path, "mode=ro&immutable=1")?;
    // During a checkpoint the header may count pages that are not there yet.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
    identify(&db, path)
}

/// For a new database. SQLite deletes whatever has the name of one of its logs, and logs start with these bytes.
pub(super) fn refuse_taken_name(path: &Path) -> Result<()> {
    refuse_name_beside_a_database(path)?;
    for (suffix, first_bytes) in [("-wal", [0x37, 0x7f]), ("-journal", [0xd9, 0xd5])] {
        let (log, mut start) = (beside(path, suffix), [0; 2]);
        let is_read = std::fs::File::open(&log).and_then(|mut log| log.read_exact(&mut start)).is_ok();
        if is_read && start != first_bytes && start != [0; 2] {
            let (log, path) = (log.display(), path.display());
            return Err(Fault::input(format!(
                "{log} would be taken for the log of {path}; move it, or choose another name"
            )));
        }
    }
    Ok(())
}

/// Connects to a file that `peek` has passed, and says whether it holds a census.
pub(super) fn open_checked(path: &Path) -> Result<(Connection, bool)> {
    let db = connect(path, "mode=rw")?;
    // A newer format may show only in the log, which must then stay as it is.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let is_census = identify(&db, path)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok((db, is_census))
}

/// Without locks SQLite refuses exactly such a file. Reading the header ourselves would drop the locks that it holds.
pub(super) fn wants_write_ahead_log(path: &Path) -> Result<bool> {
    let opened = identify(&connect(path, "mode=ro&nolock=1")?, path);
    Ok(matches!(opened, Err(Fault::Sqlite { cause: SqliteCause::NotWritable, .. })))
}
