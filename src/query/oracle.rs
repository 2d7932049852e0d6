//! The tablebase, as SQLite's callbacks share it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::tablebase::Tablebase;
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Oracle(Arc<Mutex<State>>);

struct State {
    tablebase: Tablebase,
    /// SQLite passes on only the text of an error, and the exit code depends on its kind.
    failure: Option<Error>,
}

impl Oracle {
    pub(super) fn new(tablebase: Tablebase) -> Self {
        Self(Arc::new(Mutex::new(State { tablebase, failure: None })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn ask<T>(&self, question: impl FnOnce(&Tablebase) -> Result<T>) -> rusqlite::Result<T> {
        let mut state = self.state();
        question(&state.tablebase).map_err(|error| {
            let message = error.to_string();
            state.failure = Some(error);
            rusqlite::Error::ModuleError(message)
        })
    }

    /// Why `ask` last failed.
    pub(super) fn take_failure(&self) -> Option<Error> {
        self.state().failure.take()
    }
}
