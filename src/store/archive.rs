//! The store as the tablebase sees it.

use std::ops::Range;
use std::path::Path;

use super::Store;
use crate::codec::{Chunk, Flaw};
use crate::fault::Result;
use crate::game::{Searched, Verdicts};
use crate::rank::{Kept, Layout, StripId};
use crate::tablebase::{Archive, Oracle, Tablebase};
use crate::{Board, BoardSummary, Position};

impl Tablebase {
    /// Opens a census for reading. The file must exist.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        Ok(Self::of(Oracle::open(path)?))
    }

    /// Reads the census that is the main database of a connection, and so sees what that connection sees.
    ///
    /// It never begins or ends a transaction. The connection is the tablebase's until that is dropped; to go on
    /// using it meanwhile, pass a second handle made by `Connection::from_handle`.
    pub fn over(connection: rusqlite::Connection) -> crate::Result<Self> {
        Ok(Self::of(Oracle::lent(connection)?))
    }
}

impl Oracle {
    pub(crate) fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::over(Store::open(path.as_ref())?)
    }

    /// As `open`, but with no file it answers what needs no census, and creates nothing.
    pub(crate) fn open_if_present(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Store::open_if_present(path)?.map_or_else(|| Ok(Self::new(Some(path.to_owned()))), Self::over)
    }

    /// Over a connection that someone else set up. An empty database counts as no census.
    pub(crate) fn lent(connection: rusqlite::Connection) -> Result<Self> {
        Store::lent(connection)?.map_or_else(|| Ok(Self::new(None)), Self::over)
    }
}

impl Archive for Store {
    fn path(&self) -> &Path {
        &self.path
    }

    fn packed(&self) -> Result<Vec<(Layout, u32)>> {
        Ok(self.layouts()?.into_iter().filter(|&(_, width)| width > 0).collect())
    }

    fn chunks_of(
        &self,
        strip: StripId,
        ranks: Range<u64>,
        visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>,
    ) -> Result<()> {
        self.chunks(strip, ranks, visit)
    }

    fn board(&self, board: Board) -> Result<Option<BoardSummary>> {
        self.summary(board)
    }

    fn shape(&self, shape: &Position) -> Result<Option<Verdicts>> {
        self.verdicts_of(shape)
    }

    fn searched_unless(&self, shapes: usize) -> Result<Option<Searched>> {
        (self.count_shapes()? != shapes as u64).then(|| self.searched()).transpose()
    }

    fn nim_value(&self, limit: &Position) -> Result<Option<u32>> {
        self.nim_value_of(limit)
    }

    fn kept(&self) -> Result<Vec<Kept>> {
        self.kept_strips()
    }

    fn class_chunks(
        &self,
        kept: &Kept,
        value: u32,
        ranks: Range<u64>,
        visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>,
    ) -> Result<()> {
        self.chunks_of_class(kept, value, ranks, visit)
    }

    fn read_together(&self, read: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        self.at_one_moment(read)
    }
}
