//! A connection for SQL that users write.

use std::path::Path;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::schema::StandIns;
use super::watch::{self, Watch};
use super::{Store, file};
use crate::fault::{Fault, FileFault, Result};
use crate::interrupt::Interrupt;

/// Its handles on files cannot write, whatever it runs. Its temporary tables can be written.
pub(crate) struct ReadOnly {
    pub(crate) db: Connection,
    /// Each census that it reads. They close after it, and can tidy the logs away, which it cannot.
    censuses: Vec<Store>,
    stand_ins: StandIns,
}

impl ReadOnly {
    /// With no census, its main database is empty.
    pub(crate) fn over(census: Option<Store>) -> Result<Self> {
        let uri = census.as_ref().map_or_else(|| Ok(":memory:".into()), Store::checked_uri)?;
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let db = Connection::open_with_flags(uri, flags)?;
        db.busy_timeout(file::READER_PATIENCE)?;
        let stand_ins = if census.is_some() { StandIns::make(&db)? } else { StandIns::default() };
        Ok(Self { db, censuses: Vec::from_iter(census), stand_ins })
    }

    /// Call it before each query. The file may have been edited since the last, or migrated.
    pub(crate) fn follow_changes(&self) -> Result<()> {
        self.censuses.iter().try_for_each(Store::check_results)?;
        self.stand_ins.drop_if_migrated(&self.db)
    }

    /// Any SQLite file will do. A census is opened as every reader opens one.
    pub(crate) fn attach(&mut self, name: &str, path: &Path) -> Result<()> {
        path.metadata().map_err(Fault::io("attach", path))?;
        let census = match Store::open_if_present(path) {
            Err(Fault::File { why: FileFault::Foreign, .. }) => None,
            Err(fault @ Fault::File { .. }) => return Err(Fault::database(fault.explained())),
            opened => opened?,
        };
        let uri = census.as_ref().map_or_else(|| file::uri(path, "mode=ro"), Store::checked_uri)?;
        self.censuses.extend(census);
        self.db.execute("ATTACH ? AS ?", [&uri, name]).map(drop).map_err(|error| {
            let path = path.display();
            match error.sqlite_error_code() {
                Some(ErrorCode::NotADatabase) => {
                    Fault::database(format!("{path} is not an SQLite file; check the path"))
                }
                Some(ErrorCode::Unknown) => Fault::input(format!("cannot attach {path} as {name}: {error}")),
                _ => Fault::database(format!("cannot attach {path}: {}", Fault::from(error).explained())),
            }
        })
    }

    /// From now on a statement fails on the interrupt, or once a file that is read without locks has changed.
    pub(crate) fn guard(&mut self, interrupt: Interrupt) -> Result<()> {
        let watches: Vec<Watch> = self.censuses.iter().filter_map(|census| census.watch.clone()).collect();
        watch::guard(&mut self.db, watches, interrupt)
    }
}

impl Store {
    /// The results are checked first, since SQL reads them as they stand.
    fn checked_uri(&self) -> Result<String> {
        self.check_results()?;
        file::uri(&self.path, if self.watch.is_some() { "mode=ro&immutable=1" } else { "mode=ro" })
    }
}
