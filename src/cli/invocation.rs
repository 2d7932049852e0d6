//! How this command was started. Under the Python package, the process's own program is the interpreter.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::fault::{Fault, Result};

/// The script that runs the command, and then its arguments.
static SCRIPT_AND_ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

#[cfg(feature = "python")]
pub(crate) fn started_by_script(words: Vec<OsString>) {
    SCRIPT_AND_ARGUMENTS.get_or_init(|| words);
}

/// The program's name, and then its arguments.
pub(super) fn words() -> Vec<OsString> {
    SCRIPT_AND_ARGUMENTS.get().cloned().unwrap_or_else(|| std::env::args_os().collect())
}

/// The file that starts this command again.
pub(super) fn program() -> Result<PathBuf> {
    let script = SCRIPT_AND_ARGUMENTS.get().and_then(|words| words.first());
    script.map_or_else(std::env::current_exe, std::path::absolute).map_err(Fault::io("find", Path::new("this program")))
}
