//! One writer at a time. The system drops the lock with its process, so none is ever stale.

use std::fs::{File, Metadata, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use super::file::{self, beside};
use crate::fault::{Fault, FileFault, Result};

/// The lock files that this process holds. A forked child shares their locks until it clears its copy of the list.
pub(crate) fn held_locks() -> MutexGuard<'static, Vec<Arc<File>>> {
    static HELD: Mutex<Vec<Arc<File>>> = Mutex::new(Vec::new());
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The right to write a database. The lock is on a name, so it is good only while the file has that name and no other.
pub(super) struct Lock {
    database: PathBuf,
    identity: Option<(u64, u64)>,
    file: Weak<File>,
}

impl Lock {
    pub(super) fn take(database: &Path) -> Result<Self> {
        // A lock on the file itself would not do: a killed run's log would be missed under the other name.
        if file::has_several_names(database) {
            return Err(Fault::file(database, FileFault::HardLinked));
        }
        let mut lock = Self { database: database.to_owned(), identity: None, file: hold(database)? };
        if file::is_open_under_another_name(database)? {
            return Err(Fault::file(database, FileFault::OpenUnderAnotherName));
        }
        lock.identity = identity(database.metadata());
        Ok(lock)
    }

    pub(super) fn has_moved(&self) -> bool {
        identity(self.database.metadata()) != self.identity
    }

    /// Fails unless the name still leads to the same database, and nobody else can have locked it.
    pub(super) fn confirm(&mut self) -> Result<()> {
        if self.has_moved() {
            return Err(Fault::file(&self.database, FileFault::Moved));
        }
        let named = beside(&self.database, ".lock").metadata();
        if named.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            // It was deleted, and no other writer has come to make another.
            release(&std::mem::replace(&mut self.file, hold(&self.database)?));
        } else if identity(named) != self.file.upgrade().and_then(|file| identity(file.metadata())) {
            return Err(Fault::file(&self.database, FileFault::Locked));
        }
        Ok(())
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        release(&self.file);
    }
}

#[cfg(unix)]
fn identity(file: io::Result<Metadata>) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    file.ok().map(|file| (file.dev(), file.ino()))
}

/// Windows renames no file that SQLite has open.
#[cfg(not(unix))]
fn identity(_file: io::Result<Metadata>) -> Option<(u64, u64)> {
    None
}

fn hold(database: &Path) -> Result<Weak<File>> {
    let file = Arc::new(lock(database)?);
    held_locks().push(Arc::clone(&file));
    Ok(Arc::downgrade(&file))
}

/// Closing alone would leave the lock with any child that has a copy of the descriptor.
fn release(file: &Weak<File>) {
    if let Some(file) = file.upgrade() {
        let _ = file.unlock();
        held_locks().retain(|held| !Arc::ptr_eq(held, &file));
    }
}

fn lock(database: &Path) -> Result<File> {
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
                return Err(Fault::database(format!(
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
    let Ok(file) = File::open(beside(database, ".lock")) else { return false };
    matches!(file.try_lock_shared().map(|()| file.unlock()), Err(TryLockError::WouldBlock))
}
