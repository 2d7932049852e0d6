//! The table of routines through which an extension calls its host's SQLite.
//!
//! rusqlite wants the table of 3.45.3, and Debian 12 has 3.40. The four routines that came between serve hooks,
//! busy handlers, `is_interrupted` and `explain`, none of which may be used on a lent connection. So rusqlite is given the
//! part that 3.40 has, on every host alike, and a test on any host would find a call beyond it.

use std::ffi::{CStr, c_char, c_int};
use std::mem::offset_of;
use std::sync::OnceLock;

use rusqlite::ffi::{self, sqlite3_api_routines};

const OLDEST_HOST: c_int = 3_040_000;
/// The table only ever grows at its end, and this routine is the first of 3.41.
const BYTES_IN_OLDEST: usize = offset_of!(sqlite3_api_routines, is_interrupted);

/// The table for rusqlite, or why this host will not do.
///
/// # Safety
///
/// `host` is the table that an SQLite has passed to the entry point.
pub(super) unsafe fn adopt(host: *const sqlite3_api_routines) -> Result<sqlite3_api_routines, &'static CStr> {
    static FIRST_HOST: OnceLock<usize> = OnceLock::new();
    extern "C" fn version_of_the_layout() -> c_int {
        ffi::SQLITE_VERSION_NUMBER
    }
    // SAFETY: every version of the table has this routine, and no reference to the whole table is made.
    if unsafe { (*host).libversion_number.is_none_or(|version| version() < OLDEST_HOST) } {
        return Err(c"chomp needs SQLite 3.40 or later; use a newer client, or `chomp sql`");
    }
    // rusqlite keeps one table for the whole library.
    if *FIRST_HOST.get_or_init(|| host.addr()) != host.addr() {
        return Err(c"another copy of SQLite in this process has loaded this file; load a copy of the file");
    }
    // SAFETY: each field is an optional function, for which zero is `None`, and the host's table has so many bytes.
    unsafe {
        let mut routines: sqlite3_api_routines = std::mem::zeroed();
        host.cast::<u8>().copy_to_nonoverlapping((&raw mut routines).cast(), BYTES_IN_OLDEST);
        routines.libversion_number = Some(version_of_the_layout);
        Ok(routines)
    }
}

/// Fails the load with a message, in memory that the host will free.
///
/// # Safety
///
/// `host` and `error` are as an SQLite has passed them to the entry point.
pub(super) unsafe fn refuse(host: *const sqlite3_api_routines, error: *mut *mut c_char, why: &CStr) -> c_int {
    // SAFETY: every version of the table has this routine, and the format takes one string.
    unsafe {
        if let Some(mprintf) = (*host).mprintf {
            *error = mprintf(c"%s".as_ptr(), why.as_ptr());
        }
    }
    ffi::SQLITE_ERROR
}
