//! One writer at a time. The system drops the lock with its process, so none is ever stale.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use super::file::beside;
use crate::fault::{Fault, FileFault, Result};

/// Held for as long as the file is open.
pub(super) fn lock(database: &Path) -> Result<File> {
    let path = beside(database, ".lock");
    // Windows will not lock a file that is open only for appending.
    let file = File::options().write(true).create(true).truncate(false).open(&path);
    let file = file.map_err(Fault::io("create", &path))?;
    // `writer_is_alive` holds the lock for an instant.
    for _ in 0..10 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(error)) => {
                return Err(Fault::Database(format!(
                    "cannot lock {}: {error}; put the database on a file system that has locks",
                    path.display()
                )));
            }
        }
    }
    Err(Fault::file(database, FileFault::Locked))
}

/// Whether some process is writing this database now.
pub(crate) fn writer_is_alive(database: &Path) -> bool {
    File::open(beside(database, ".lock"))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
