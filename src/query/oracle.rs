//! The tablebase, as SQLite's callbacks share it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::fault::{Fault, Result};
use crate::tablebase::Oracle;

#[derive(Clone)]
pub(super) struct SharedOracle(Arc<Mutex<State>>);

struct State {
    tablebase: Oracle,
    /// SQLite passes on only the text of an error, and the exit code depends on its kind.
    failure: Option<Fault>,
}

impl SharedOracle {
    pub(super) fn new(tablebase: Oracle) -> Self {
        Self(Arc::new(Mutex::new(State { tablebase, failure: None })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn ask<T>(&self, question: impl FnOnce(&Oracle) -> Result<T>) -> rusqlite::Result<T> {
        let mut state = self.state();
        question(&state.tablebase).map_err(|error| {
            let message = error.explained();
            state.failure = Some(error);
            rusqlite::Error::ModuleError(message)
        })
    }

    /// Why `ask` last failed.
    pub(super) fn take_failure(&self) -> Option<Fault> {
        self.state().failure.take()
    }
}
