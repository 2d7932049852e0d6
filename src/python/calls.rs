//! Runs work without the GIL, lets Ctrl-C stop it, and turns its faults into exceptions.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use pyo3::import_exception;
use pyo3::prelude::*;

use crate::Error;
use crate::cli::repair_of;
use crate::fault::{Fault, FileFault, Result};
use crate::interrupt::Interrupt;

import_exception!(chomp_census._errors, InputError);
import_exception!(chomp_census._errors, NotSolvedError);
import_exception!(chomp_census._errors, DamagedError);
import_exception!(chomp_census._errors, DatabaseError);
import_exception!(chomp_census._errors, FileError);
import_exception!(chomp_census._errors, InternalError);

thread_local! {
    /// What a signal handler raised during this thread's call, usually `KeyboardInterrupt`.
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// Runs Python's signal handlers. They run only on the main thread, so Ctrl-C stops no other thread's question.
pub(super) fn on_signal() -> Interrupt {
    Interrupt::when(|| {
        let raised = RAISED.take().or_else(|| Python::try_attach(|py| py.check_signals().err()).flatten());
        raised.map(|error| RAISED.set(Some(error))).is_some()
    })
}

/// Whether a signal handler has stopped this thread's call.
pub(super) fn is_raising() -> bool {
    RAISED.take().map(|error| RAISED.set(Some(error))).is_some()
}

pub(super) fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    let result = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    if let Some(raised) = RAISED.take() {
        return Err(raised);
    }
    Ok(result.unwrap_or_else(|_| Err(Fault::internal("a call from Python failed")))?)
}

impl From<Fault> for PyErr {
    fn from(fault: Fault) -> Self {
        let message = worded(&fault);
        match Error::from(fault) {
            Error::Input(_) => InputError::new_err(message),
            Error::NotSolved(_) => NotSolvedError::new_err(message),
            Error::Damaged(_) => DamagedError::new_err(message),
            Error::Database(_) => DatabaseError::new_err(message),
            Error::Io { .. } => FileError::new_err(message),
            Error::Internal(_) => InternalError::new_err(message),
        }
    }
}

/// The cause, and the fix in Python.
fn worded(fault: &Fault) -> String {
    let fix = match fault {
        Fault::Unsolved(unsolved) => {
            let options = if unsolved.has_summary { ", with_positions=True" } else { "" };
            format!("{}, which {}", run(&unsolved.limit, unsolved.database.as_deref(), options), unsolved.cost())
        }
        Fault::NoValue(unknown) => {
            let Some(limit) = &unknown.limit else { return fault.explained() };
            let kept = if unknown.needs_positions { ", keep_positions=True" } else { "" };
            run(limit, unknown.database.as_deref(), &format!(", nim_values=True{kept}"))
        }
        Fault::File { why: FileFault::NoCensus, .. } => {
            "check the path, or run chomp_census.enumerate first. Tablebase() needs no file".into()
        }
        Fault::BadChunk { path, .. } => format!("the command {} recomputes it", repair_of(path)),
        Fault::BadValues { path, .. } => format!("the command {} removes what is damaged", repair_of(path)),
        Fault::Unsound { path: Some(path), is_repairable: true, .. } => {
            format!("the command {} rebuilds its tables from the positions", repair_of(path))
        }
        _ => return fault.explained(),
    };
    format!("{fault}; {fix}")
}

fn run(limit: &str, database: Option<&Path>, options: &str) -> String {
    match database {
        Some(path) => {
            // A string of JSON is one of Python too, which is not so for Rust's escapes.
            let path = serde_json::Value::from(path.to_string_lossy());
            format!("run chomp_census.enumerate({limit:?}, db={path}{options})")
        }
        None => format!("open the file of chomp_census.enumerate({limit:?}, db=FILE{options})"),
    }
}
