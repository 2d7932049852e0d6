//! The standard streams. `println!` panics on a closed pipe or a full disk, so nothing uses it.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use super::watchdog::{self, Patient};
use crate::fault::{Fault, Result};

/// Writes a line to stderr. A message that cannot be delivered must not end a run.
pub(in crate::cli) fn say(message: impl Display) {
    watchdog::note_news();
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Writes a whole result to stdout.
pub(in crate::cli) fn print(text: impl Display) -> Result<()> {
    stream(|out| write!(out, "{text}").map_err(Fault::output))
}

/// Lends out a buffered stdout, and flushes it even after a failure.
pub(in crate::cli) fn stream<T>(write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, Patient(io::stdout().lock()));
    let written = write(&mut out);
    let flushed = out.flush().map_err(Fault::output);
    written.and_then(|value| flushed.map(|()| value))
}
