//! The standard streams. `println!` panics on a closed pipe or a full disk, so nothing uses it.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use crate::{Error, Result};

/// Writes a line to stderr. A message that cannot be delivered must not end a run.
pub(super) fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Writes a whole result to stdout.
pub(super) fn print(text: impl Display) -> Result<()> {
    stream(|out| write!(out, "{text}").map_err(Error::output))
}

/// Lends out a buffered stdout, and flushes it even after a failure.
pub(super) fn stream<T>(write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = write(&mut out);
    let flushed = out.flush().map_err(Error::output);
    written.and_then(|value| flushed.map(|()| value))
}
