//! The loadable SQLite extension. It has no SQLite of its own, and reads through its host's connection.
#![allow(unsafe_code)]

mod routines;

use std::ffi::{c_char, c_int};

use rusqlite::{Connection, ErrorCode, ffi};

use crate::fault::Result;
use crate::interrupt::Interrupt;
use crate::query::{self, SharedOracle};
use crate::store::Store;
use crate::tablebase::Oracle;

#[cfg(feature = "bundled")]
compile_error!("the extension must use its host's SQLite; build it with scripts/build_extension.sh");

/// SQLite tries this name first, whatever the file is called.
///
/// # Safety
///
/// The arguments are those that SQLite gives to the entry point of an extension.
#[unsafe(no_mangle)]
unsafe extern "C" fn sqlite3_extension_init(
    db: *mut ffi::sqlite3,
    error: *mut *mut c_char,
    host_routines: *const ffi::sqlite3_api_routines,
) -> c_int {
    debug_assert!(!db.is_null() && !error.is_null() && !host_routines.is_null());
    // SAFETY: the table is SQLite's own, `error` is its place for a message, and `attach` only registers functions.
    unsafe {
        match routines::adopt(host_routines) {
            Ok(mut routines) => Connection::extension_init2(db, error, &raw mut routines, attach),
            Err(refusal) => routines::refuse(host_routines, error, refusal),
        }
    }
}

/// Asks to stay loaded for good: a thread that has solved a position may still be ending when the connection closes.
fn attach(db: Connection) -> rusqlite::Result<bool> {
    // SAFETY: the handle goes only to the functions and tables of this same connection, which end with it.
    let host = Host(unsafe { db.handle() });
    // The file is not looked at until a question comes, since a run may be yet to make it.
    let find_census = move || host.tablebase();
    let oracle = SharedOracle::new(Oracle::new(None).heeding(host.interrupt()), Some(Box::new(find_census)));
    query::register(&db, &oracle).map(|()| true)
}

/// The connection into which the extension was loaded.
#[derive(Clone, Copy)]
struct Host(*mut ffi::sqlite3);

// SAFETY: it is used only inside a callback from its connection, on the thread that SQLite makes that call on.
unsafe impl Send for Host {}
// SAFETY: as above.
unsafe impl Sync for Host {}

impl Host {
    fn connection(self) -> rusqlite::Result<Connection> {
        // SAFETY: the connection is open, since it is calling us, and dropping this one does not close it.
        unsafe { Connection::from_handle(self.0) }
    }

    fn tablebase(self) -> Result<Option<Oracle>> {
        let store = Store::lent(self.connection()?)?;
        store.map(|store| Ok(Oracle::over(store)?.heeding(self.interrupt()))).transpose()
    }

    /// SQLite 3.40 has no call that tells of an interrupt, but each new statement fails after one.
    fn interrupt(self) -> Interrupt {
        Interrupt::when(move || {
            let tried = self.connection().and_then(|db| db.query_row("SELECT 1", [], |_| Ok(())));
            tried.is_err_and(|error| error.sqlite_error_code() == Some(ErrorCode::OperationInterrupted))
        })
    }
}
