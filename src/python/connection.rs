//! The session behind a `Tablebase`. Each process has its own, since no SQLite connection survives a fork.

use std::path::PathBuf;
use std::sync::Mutex;

use super::calls::{is_raising, on_signal};
use crate::engine::locked;
use crate::fault::{Fault, FileFault, Result, SqliteCause};
use crate::query::{Advice, Session};

const ADVICE: Advice = Advice {
    read_only: "sql is read-only, and opens no other file; keep results with CREATE TEMP TABLE or CREATE TEMP VIEW",
    no_census: || "open one with Tablebase(db)".into(),
    give_parameter: |name| match name.parse::<usize>() {
        Ok(_) => "give a sequence with a value for each ?".into(),
        Err(_) => format!("give it after the query, as in {{'{name}': 6}}"),
    },
};

pub(super) struct Connection {
    db: Option<PathBuf>,
    process: u32,
    /// `None` until it is needed. It is locked only without the GIL, which its holder may need.
    session: Mutex<Option<Session>>,
}

impl Connection {
    pub(super) fn new(db: Option<PathBuf>) -> Self {
        Self { db, process: std::process::id(), session: Mutex::default() }
    }

    pub(super) fn is_inherited(&self) -> bool {
        self.process != std::process::id()
    }

    pub(super) fn with_session<T>(&self, work: impl FnOnce(&Session) -> Result<T>) -> Result<T> {
        let mut kept = locked(&self.session);
        let session = kept.take().map_or_else(|| self.open(), Ok)?;
        let result = work(kept.insert(session));
        // A session without locks is of no more use once a run has come. Ctrl-C gives the same fault.
        if matches!(result, Err(Fault::Sqlite { cause: SqliteCause::Changed, .. })) && !is_raising() {
            *kept = None;
        }
        result
    }

    fn open(&self) -> Result<Session> {
        match (Session::open(self.db.as_deref(), &[], &ADVICE, on_signal())?, &self.db) {
            (session, Some(db)) if !session.has_census => Err(Fault::file(db, FileFault::NoCensus)),
            (session, _) => Ok(session),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // A thread of the parent may have been in the middle of a call.
        if self.is_inherited() {
            std::mem::forget(std::mem::take(&mut self.session));
        }
    }
}
