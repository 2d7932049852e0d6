//! The error of the public interface. Inside the crate, a failure is a `Fault`.

use std::io;
use std::path::PathBuf;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, by what the caller can do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request is malformed, or past a stated limit.
    #[error("{0}")]
    Input(String),
    /// The answer has not been computed yet.
    #[error("{0}")]
    NotSolved(String),
    /// Stored data is missing or fails a check.
    #[error("{0}")]
    Damaged(String),
    /// The database cannot be used: it is absent, foreign, locked, full or too new.
    #[error("{0}")]
    Database(String),
    /// A file or stream could not be read or written.
    #[error("cannot {action} {}: {source}{}", path.display(), io_advice(source))]
    Io {
        /// The verb that failed, such as "write".
        action: &'static str,
        /// The file it failed on.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A fault in this program or in the machine.
    #[error("{0}; this is a fault in chomp or in the machine, so please report it")]
    Internal(String),
}

fn io_advice(source: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match source.kind() {
        StorageFull | QuotaExceeded => "; free some space and try again",
        FileTooLarge => "; raise the file size limit (ulimit -f) and try again",
        PermissionDenied | ReadOnlyFilesystem => "; change its permissions or choose another path",
        NotADirectory | IsADirectory | AlreadyExists => "; move what is in the way or choose another path",
        NotFound => "; check the path",
        OutOfMemory => "; raise the limit on memory (ulimit -v and -d) and try again",
        _ => "",
    }
}
