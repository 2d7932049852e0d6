//! The one connection that writes.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use super::checkpointer::Checkpointer;
use super::lock::Lock;
use super::{Store, file, schema};
use crate::fault::{Fault, Result};

/// A reader that keeps the write-ahead log from being emptied may grow it this far.
const LOG_CAP: u64 = 256_000_000;
/// Under a rollback journal, only EXTRA syncs the removal of the journal, which is the commit.
const DURABLY: &str = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON";
/// The pages in the log at which a commit copies it into the database.
const CHECKPOINT_PAGES: u32 = 128;

/// How SQLite makes commits atomic. Under a rollback journal, a reader holds up commits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Journal {
    /// Readers never hold up the run; needs a local disk
    Wal,
    /// Safe on network file systems such as NFS, Lustre and GPFS
    Rollback,
}

/// What the writer is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("another program has a transaction open on the database, which blocks the next commit")]
    Commit,
    #[error("another program has a transaction open on the database, and the write-ahead log has reached its cap")]
    Log,
}

/// Asked a few times a second while the writer is held up: should it go on waiting?
pub(crate) type Patience<'a> = &'a dyn Fn(Obstacle) -> bool;

pub(crate) struct Writer {
    /// It closes first, so that the writer's connection is the last, and removes the log.
    checkpointer: Option<Checkpointer>,
    store: Store,
    log_cap: u64,
    lock: Lock,
}

impl Store {
    pub(super) fn journal(&self) -> Result<Journal> {
        let mode: String = self.db.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
        Ok(if mode == "wal" { Journal::Wal } else { Journal::Rollback })
    }
}

impl Writer {
    /// Locks the database, creating it and its folder if need be.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if !file::peek(path)? {
            file::refuse_taken_name(path)?;
        }
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(Fault::io("create", folder))?;
        }
        // Before the lock, whose name follows symbolic links.
        if !path.exists() {
            File::options().append(true).create(true).open(path).map_err(Fault::io("create", path))?;
        }
        let lock = Lock::take(path)?;
        let (db, is_census) = file::open_checked(path)?;
        db.execute_batch(DURABLY)?;
        db.execute_batch("PRAGMA foreign_keys = OFF")?;
        if !is_census {
            schema::create(&db)?;
        }
        let log_cap = std::env::var("CHOMP_LOG_CAP").ok().and_then(|bytes| bytes.parse().ok()).unwrap_or(LOG_CAP);
        db.execute_batch(&format!(
            "PRAGMA cache_size = -2000; PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES}; PRAGMA journal_size_limit = {}",
            log_cap / 4
        ))?;
        db.busy_timeout(Duration::from_millis(200))?;
        Ok(Self { checkpointer: None, store: Store::new(db, path), log_cap, lock })
    }

    /// Removes the database if it can, under the lock. Windows removes no file that SQLite has open.
    pub(super) fn remove(mut self) {
        if let Ok(nothing) = Connection::open_in_memory() {
            self.store.db = nothing;
            let _ = std::fs::remove_file(&self.store.path);
        }
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// Sets the journal, which stays with the file. With no choice, a file that has been used keeps
    /// its own and a new one gets WAL. Returns `false` if patience ran out.
    pub(crate) fn set_journal(&mut self, choice: Option<Journal>, patience: Patience) -> Result<bool> {
        let db = &self.store.db;
        let set = || match choice {
            Some(Journal::Rollback) => db.execute_batch("PRAGMA journal_mode = DELETE"),
            // A repair may have yet to bring back the table of runs.
            None if !self.store.is_unused().unwrap_or(false) => Ok(()),
            _ => db.execute_batch("PRAGMA journal_mode = WAL"),
        };
        Ok(when_free(patience, set)?.is_some())
    }

    /// Makes the changes all or not at all, and durably. Returns `None` if patience ran out.
    pub(crate) fn commit<T>(
        &mut self,
        patience: Patience,
        change: impl FnOnce(&Store) -> Result<T>,
    ) -> Result<Option<T>> {
        while self.log_bytes() > self.log_cap && !self.empty_log()? && patience(Obstacle::Log) {}
        let begin = || Transaction::new_unchecked(&self.store.db, TransactionBehavior::Exclusive);
        let Some(transaction) = when_free(patience, begin)? else { return Ok(None) };
        let changed = self.store.sealing(change);
        // As late as can be, and ahead of any failure that a move has caused.
        self.lock.confirm()?;
        let result = changed?;
        transaction.commit()?;
        Ok(Some(result))
    }

    /// Does work that commits much, by `commit_bulk`. Meanwhile another thread copies the write-ahead log.
    pub(crate) fn in_bulk<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // If the name is now another file's, the next commit says so.
        if self.store.journal()? == Journal::Wal && !self.lock.has_moved() {
            let (db, _) = file::open_checked(&self.store.path)?;
            db.execute_batch(DURABLY)?;
            self.checkpointer = Some(Checkpointer::start(db)?);
            self.store.db.pragma_update(None, "wal_autocheckpoint", 0)?;
        }
        let result = work(self);
        let copied = self.checkpointer.take().map_or(Ok(()), |mut checkpointer| checkpointer.catch_up());
        let restored = self.store.db.pragma_update(None, "wal_autocheckpoint", CHECKPOINT_PAGES);
        result.and_then(|result| copied.and(Ok(restored?)).map(|()| result))
    }

    /// As `commit`, for a change of about so many bytes.
    pub(crate) fn commit_bulk<T>(
        &mut self,
        bytes: u64,
        patience: Patience,
        change: impl FnOnce(&Store) -> Result<T>,
    ) -> Result<Option<T>> {
        self.checkpointer.iter_mut().try_for_each(|checkpointer| checkpointer.make_room(bytes, self.log_cap / 5))?;
        let result = self.commit(patience, change)?;
        self.checkpointer.iter_mut().for_each(|checkpointer| checkpointer.note_commit(bytes));
        Ok(result)
    }

    /// The most that the database may yet grow by what is committed in bulk.
    pub(crate) fn uncopied_bytes(&self) -> u64 {
        self.checkpointer.as_ref().map_or(0, Checkpointer::uncopied_bytes)
    }

    fn log_bytes(&self) -> u64 {
        file::size_of(&file::beside(&self.store.path, "-wal"))
    }

    /// Moves the write-ahead log into the database and frees its space, unless a reader needs it.
    pub(crate) fn empty_log(&mut self) -> Result<bool> {
        self.checkpointer.iter_mut().try_for_each(Checkpointer::catch_up)?;
        let blocked: bool = self.store.db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        if blocked {
            std::thread::sleep(PAUSE);
        }
        Ok(!blocked)
    }
}

impl Drop for Writer {
    /// SQLite leaves the log of a moved file behind. The file needs what is in it, and the next of that name must not get it.
    fn drop(&mut self) {
        if self.lock.has_moved() {
            (0..5).find(|_| !matches!(self.empty_log(), Ok(false)));
        }
    }
}

/// Between attempts, so that readers get their turn.
const PAUSE: Duration = Duration::from_millis(120);

fn when_free<T>(patience: Patience, mut attempt: impl FnMut() -> rusqlite::Result<T>) -> Result<Option<T>> {
    loop {
        match attempt() {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                if !patience(Obstacle::Commit) {
                    return Ok(None);
                }
                std::thread::sleep(PAUSE);
            }
            result => return Ok(Some(result?)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commits_are_synced_with_their_folder_under_either_journal() {
        const EXTRA: i64 = 3;
        let folder = tempfile::tempdir().unwrap();
        let mut writer = Writer::open(&folder.path().join("chomp.db")).unwrap();
        for journal in [Journal::Wal, Journal::Rollback] {
            assert!(writer.set_journal(Some(journal), &|_| false).unwrap());
            assert_eq!(writer.store.db.pragma_query_value(None, "synchronous", |row| row.get(0)), Ok(EXTRA));
        }
    }
}
