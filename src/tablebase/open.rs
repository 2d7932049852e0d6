//! Puts a tablebase over a census.

use std::path::Path;

use super::{Oracle, Tablebase};
use crate::fault::Result;
use crate::store::Store;

impl Tablebase {
    /// Opens a census for reading. The file must exist.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        Ok(Self(Oracle::open(path)?.into()))
    }

    /// Reads the census that is the main database of a connection, and so sees what that connection sees.
    ///
    /// It never begins or ends a transaction. The connection is the tablebase's until that is dropped; to go on
    /// using it meanwhile, pass a second handle made by `Connection::from_handle`.
    pub fn over(connection: rusqlite::Connection) -> crate::Result<Self> {
        Ok(Self(Store::lent(connection)?.map_or_else(|| Ok(Oracle::default()), Oracle::over)?.into()))
    }
}

impl Oracle {
    pub(crate) fn over(store: Store) -> Result<Self> {
        let path = Some(store.path().to_owned());
        let oracle = Self { store: Some(store), ..Self::new(path) };
        oracle.refresh().map(|()| oracle)
    }

    pub(crate) fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::over(Store::open(path.as_ref())?)
    }

    /// As `open`, but with no file it answers what needs no census, and creates nothing.
    pub(crate) fn open_if_present(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Store::open_if_present(path)?.map_or_else(|| Ok(Self::new(Some(path.to_owned()))), Self::over)
    }
}
