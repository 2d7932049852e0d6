//! What can go wrong. Every message names the cause and what to do next.

use std::io;
use std::path::{Path, PathBuf};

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

impl Error {
    /// For `map_err`: says what was being done to which file.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }

    /// For `map_err` on starting threads.
    pub(crate) fn no_threads(cause: impl std::fmt::Display) -> Self {
        Self::Input(format!("cannot start the threads ({cause}); ask for fewer with --threads"))
    }

    /// For `map_err` on a stream of results.
    pub(crate) fn output(source: io::Error) -> Self {
        Self::io("write", Path::new("the output"))(source)
    }
}

fn io_advice(source: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match source.kind() {
        StorageFull | QuotaExceeded => "; free some space and run the command again",
        FileTooLarge => "; raise the file size limit (ulimit -f) and run the command again",
        PermissionDenied | ReadOnlyFilesystem => "; change its permissions or choose another path",
        NotADirectory | IsADirectory | AlreadyExists => "; move what is in the way or choose another path",
        NotFound => "; check the path",
        _ => "",
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType};
        use rusqlite::ErrorCode::*;
        let bad_value =
            matches!(error, FromSqlConversionFailure(..) | IntegralValueOutOfRange(..) | InvalidColumnType(..));
        let advice = match error.sqlite_error_code() {
            code if bad_value || matches!(code, Some(DatabaseCorrupt | NotADatabase)) => {
                return Self::Damaged(format!(
                    "the database file is damaged ({error}); restore a backup, or enumerate into a new file"
                ));
            }
            Some(DiskFull) => "; free some space and run the same command again: earlier work is kept",
            Some(SystemIoFailure) => {
                "; check the free space, your quota and the file size limit (ulimit -f), and use \
                 --journal rollback on a network file system; earlier work is kept"
            }
            Some(ReadOnly | CannotOpen | PermissionDenied) => {
                "; check that the file and its folder are writable, or choose another with --db"
            }
            Some(DatabaseBusy | DatabaseLocked) => "; another program is holding it, so try again when that is done",
            _ => "",
        };
        Self::Database(format!("database error: {error}{advice}"))
    }
}
