//! The tablebase, as SQLite's callbacks share it.

use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use rusqlite::ffi;

use crate::fault::{Fault, Result, SqliteCause};
use crate::tablebase::Oracle;

/// Gives a tablebase over the census, or `None` while there is none.
type FindCensus = Box<dyn Fn() -> Result<Option<Oracle>> + Send>;

#[derive(Clone)]
pub(crate) struct SharedOracle(Arc<Mutex<State>>);

struct State {
    tablebase: Oracle,
    /// Until it has found one.
    find_census: Option<FindCensus>,
    /// SQLite passes on only the text of an error, and the exit code depends on its kind.
    failure: Option<Fault>,
}

impl SharedOracle {
    /// If the census may be yet to come, `find_census` looks for it before each question.
    pub(crate) fn new(tablebase: Oracle, find_census: Option<FindCensus>) -> Self {
        Self(Arc::new(Mutex::new(State { tablebase, find_census, failure: None })))
    }

    /// A connection runs one callback at a time. So the lock is taken only if reading the census has called us back.
    fn state(&self) -> Result<MutexGuard<'_, State>> {
        match self.0.try_lock() {
            Ok(state) => Ok(state),
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => Err(Fault::database(
                "reading the census calls one of chomp's own functions; remove the view or the callback that does so",
            )),
        }
    }

    pub(super) fn ask<T>(&self, question: impl FnOnce(&Oracle) -> Result<T>) -> rusqlite::Result<T> {
        self.with_state(|state| {
            if let Some(found) = state.find_census.as_ref().map_or(Ok(None), |find| find())? {
                (state.tablebase, state.find_census) = (found, None);
            }
            question(&state.tablebase)
        })
    }

    /// For the later steps of a scan that `ask` began.
    pub(super) fn go_on<T>(&self, step: impl FnOnce(&Oracle) -> Result<T>) -> rusqlite::Result<T> {
        self.with_state(|state| step(&state.tablebase))
    }

    fn with_state<T>(&self, work: impl FnOnce(&mut State) -> Result<T>) -> rusqlite::Result<T> {
        let mut state = self.state().map_err(|fault| sql_error(&fault))?;
        work(&mut state).map_err(|fault| sql_error(state.failure.insert(fault)))
    }

    /// For a question that is not in SQL.
    #[cfg(feature = "python")]
    pub(super) fn ask_directly<T>(&self, question: impl FnOnce(&Oracle) -> Result<T>) -> Result<T> {
        question(&self.state()?.tablebase)
    }

    /// Why `ask` last failed.
    pub(super) fn take_failure(&self) -> Option<Fault> {
        self.state().ok()?.failure.take()
    }
}

/// A client acts on the codes for an interrupt and for a lock, so those are kept. From a function, rusqlite passes on
/// a code only if it comes with no message.
fn sql_error(fault: &Fault) -> rusqlite::Error {
    let (code, message) = match fault {
        Fault::Interrupted | Fault::Sqlite { cause: SqliteCause::Changed, .. } => (ffi::SQLITE_INTERRUPT, None),
        Fault::Sqlite { cause: SqliteCause::Busy, .. } => (ffi::SQLITE_BUSY, None),
        _ => (ffi::SQLITE_ERROR, Some(fault.explained())),
    };
    rusqlite::Error::SqliteFailure(ffi::Error::new(code), message)
}
