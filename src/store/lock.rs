//! One writer at a time. The system drops the lock with its process, so none is ever stale.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use super::file::beside;
use crate::fault::{Fault, FileFault, Result};

/// Held for as long as the file is open.
pub(super) fn lock(database: &Path) -> Result<File> {
    let path = beside(database, ".lock");
    let (file, is_writable) = open(&path, database).map_err(|error| match error.kind() {
        ErrorKind::PermissionDenied if path.exists() => Fault::file(database, FileFault::LockOutOfReach),
        _ => Fault::io("create", &path)(error),
    })?;
    // `writer_is_alive` holds the lock for an instant.
    for _ in 0..10 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            // NFS locks only what is open for writing.
            Err(TryLockError::Error(_)) if !is_writable => {
                return Err(Fault::file(database, FileFault::LockOutOfReach));
            }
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

/// The lock file, and whether it is open for writing. Another user's can be locked though it can only be read.
fn open(path: &Path, database: &Path) -> io::Result<(File, bool)> {
    // Windows will not lock a file that is open only for appending.
    let opened = match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => File::options().write(true).open(path),
        created => Ok(created.inspect(|file| _ = share(file, database))?),
    };
    match opened {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok((File::open(path)?, false)),
        opened => Ok((opened?, true)),
    }
}

/// Whatever the umask, all may read the empty file, and those may write it who may write the database.
#[cfg(unix)]
fn share(file: &File, database: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    let database = database.metadata()?;
    file.set_permissions(PermissionsExt::from_mode(database.mode() & 0o666 | 0o644))?;
    fchown(file, None, Some(database.gid()))
}

#[cfg(not(unix))]
fn share(_file: &File, _database: &Path) -> io::Result<()> {
    Ok(())
}

/// Whether some process is writing this database now.
pub(crate) fn writer_is_alive(database: &Path) -> bool {
    File::open(beside(database, ".lock"))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
