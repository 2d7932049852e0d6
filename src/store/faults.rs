//! SQLite's errors as faults.

use crate::Error;
use crate::fault::{Fault, SqliteCause};

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType};
        use rusqlite::ErrorCode::*;
        let bad_value =
            matches!(error, FromSqlConversionFailure(..) | IntegralValueOutOfRange(..) | InvalidColumnType(..));
        // Only chomp's own statements name a table so.
        if let Some(rest) = error.to_string().strip_prefix("no such table: main.") {
            let what = format!("the table {} is gone", rest.split(' ').next().unwrap_or_default());
            return Self::Unsound { path: None, what, is_repairable: true };
        }
        let cause = match error.sqlite_error_code() {
            code if bad_value || matches!(code, Some(DatabaseCorrupt | NotADatabase)) => {
                let what =
                    if bad_value { format!("a table has an impossible value ({error})") } else { error.to_string() };
                return Self::Unsound { path: None, what, is_repairable: bad_value };
            }
            Some(DiskFull) => SqliteCause::DiskFull,
            Some(OutOfMemory) => SqliteCause::OutOfMemory,
            Some(SystemIoFailure) => SqliteCause::Io,
            Some(ReadOnly | CannotOpen | PermissionDenied) => SqliteCause::NotWritable,
            Some(DatabaseBusy | DatabaseLocked) => SqliteCause::Busy,
            // On a connection of our own, only `watch` interrupts a statement unasked.
            Some(OperationInterrupted) => {
                let message = "another program began to write the file while it was being read".into();
                return Self::Sqlite { message, cause: SqliteCause::Changed };
            }
            _ => SqliteCause::Other,
        };
        Self::Sqlite { message: error.to_string(), cause }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Fault::from(error).into()
    }
}
