//! The one connection that writes.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use rusqlite::{ErrorCode, Transaction, TransactionBehavior};

use super::{Store, file, lock, schema};
use crate::fault::{Fault, Result};

/// A reader that keeps the write-ahead log from being emptied may grow it this far.
const LOG_CAP: u64 = 256_000_000;

/// How SQLite makes commits atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Journal {
    /// Readers and the writer do not block each other. Needs a local file system.
    Wal,
    /// Works on network file systems. A reader holds up commits.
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
    store: Store,
    log_cap: u64,
    _lock: File,
}

impl Writer {
    /// Locks the database, creating it and its folder if need be.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        file::peek(path)?;
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(Fault::io("create", folder))?;
        }
        // Before the lock, whose name follows symbolic links.
        if !path.exists() {
            File::options().append(true).create(true).open(path).map_err(Fault::io("create", path))?;
        }
        let lock = lock::lock(path)?;
        let (db, is_census) = file::open_checked(path)?;
        // Under a rollback journal, only EXTRA syncs the removal of the journal, which is the commit.
        db.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = OFF")?;
        if !is_census {
            schema::create(&db)?;
        }
        let log_cap = std::env::var("CHOMP_LOG_CAP").ok().and_then(|bytes| bytes.parse().ok()).unwrap_or(LOG_CAP);
        db.execute_batch(&format!(
            "PRAGMA cache_size = -2000; PRAGMA wal_autocheckpoint = 128; PRAGMA journal_size_limit = {}",
            log_cap / 4
        ))?;
        db.busy_timeout(Duration::from_millis(200))?;
        Ok(Self { store: Store::new(db, path), log_cap, _lock: lock })
    }

    /// Removes the database if it can, under the lock. Windows removes no file that SQLite has open.
    pub(super) fn remove(self) {
        let Store { db, path, .. } = self.store;
        drop(db);
        let _ = std::fs::remove_file(path);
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
            None if !self.store.is_unused()? => Ok(()),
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
        self.store.migrate()?;
        let result = change(&self.store)?;
        transaction.commit()?;
        Ok(Some(result))
    }

    fn log_bytes(&self) -> u64 {
        file::size_of(&file::beside(&self.store.path, "-wal"))
    }

    /// Moves the write-ahead log into the database and frees its space, unless a reader needs it.
    pub(crate) fn empty_log(&mut self) -> Result<bool> {
        let blocked: bool = self.store.db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        if blocked {
            std::thread::sleep(PAUSE);
        }
        Ok(!blocked)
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
