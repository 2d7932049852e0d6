//! A connection for SQL that users write.

use rusqlite::{Connection, MAIN_DB, OpenFlags};

use super::{Store, schema};
use crate::fault::{Fault, Result};

impl Store {
    /// A connection whose handle on the file cannot write, whatever it runs. Its temporary tables can be written.
    pub(crate) fn into_read_only(self) -> Result<Connection> {
        let db = self.read_only_handle()?;
        schema::stand_in_for_later_formats(&db)?;
        Ok(db)
    }

    fn read_only_handle(self) -> Result<Connection> {
        if self.db.is_readonly(MAIN_DB)? {
            self.db.execute_batch("PRAGMA query_only = OFF")?;
            return Ok(self.db);
        }
        // An absolute path is never taken for a URI.
        let path = std::path::absolute(&self.path).map_err(Fault::io("open", &self.path))?;
        let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        let patience: i64 = self.db.pragma_query_value(None, "busy_timeout", |row| row.get(0))?;
        db.pragma_update(None, "busy_timeout", patience)?;
        Ok(db)
    }
}
