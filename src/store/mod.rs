//! The SQLite file. docs/database.md describes it.

mod boards;
mod chunks;
mod faults;
mod file;
mod ledger;
mod lock;
pub(crate) mod merge;
mod network;
mod read_only;
mod runs;
mod watch;
mod writer;

use std::path::{Path, PathBuf};

use rusqlite::Connection;

pub(crate) use boards::{Origin, derive_square, record_board};
pub(crate) use chunks::insert_chunk;
pub(crate) use file::bytes_on_disk;
pub(crate) use ledger::Ledger;
pub(crate) use lock::writer_is_alive;
pub(crate) use network::log_on_network;
pub(crate) use runs::{RunProgress, RunSettings, begin_run, end_run, update_run};
pub(crate) use writer::{Journal, Obstacle, Writer};

use crate::fault::{Fault, FileFault, Result};
use crate::rank::{Intervals, Strip};
use crate::{Board, Region};

/// One connection to a census database. It is for one thread; each other thread opens its own.
pub(crate) struct Store {
    db: Connection,
    path: PathBuf,
}

impl Store {
    /// Opens a census for reading. It never creates one.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::open_if_present(path)?.ok_or_else(|| Fault::file(path, FileFault::NoCensus))
    }

    /// As `open`, but a missing or empty file is `None`.
    pub(crate) fn open_if_present(path: &Path) -> Result<Option<Self>> {
        Ok(file::open_to_read(path)?.map(|db| Self { db, path: path.to_owned() }))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn connection(&self) -> &Connection {
        &self.db
    }

    /// Makes several reads see one moment of a run. Keep it short: it holds up the writer's log.
    pub(crate) fn at_one_moment<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let _snapshot = self.db.is_autocommit().then(|| self.db.unchecked_transaction()).transpose()?;
        read()
    }

    /// Each strip as the board, never turned, whose positions are all stored. Lowest first.
    pub(crate) fn packed_boards(&self) -> Result<Vec<Board>> {
        let strips = self.strips()?.into_iter();
        Ok(strips.filter(|&(_, width)| width > 0).map(|(height, width)| Board::of(height, width)).collect())
    }

    /// The height and finished width of every strip that has been started. Lowest first.
    pub(crate) fn strips(&self) -> Result<Vec<(u32, u32)>> {
        let mut query = self.db.prepare_cached("SELECT strip, width FROM strips ORDER BY strip")?;
        let strips: Vec<(u32, u32)> =
            query.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?;
        let is_possible = |&(height, width): &(u32, u32)| {
            (1..=Strip::MAX_HEIGHT).contains(&height)
                && width <= Region::MAX_WIDTH
                && Board::of(height, width.max(1)).position_count().is_some()
        };
        if !strips.iter().all(is_possible) {
            return Err(self.edited("the table strips has an impossible row"));
        }
        Ok(strips)
    }

    /// The finished width of one strip, or 0 if it has not been started.
    pub(crate) fn strip_width(&self, height: u32) -> Result<u32> {
        Ok(self.strips()?.iter().find(|stored| stored.0 == height).map_or(0, |stored| stored.1))
    }

    /// The ranks of a strip that are classified.
    pub(crate) fn finished(&self, strip: u32) -> Result<Intervals> {
        let mut query = self.db.prepare_cached("SELECT first_rank, end_rank FROM finished WHERE strip = ?")?;
        let ranges = query.query_map([strip], |row| Ok(unsigned(row, 0)?..unsigned(row, 1)?))?;
        Ok(ranges.collect::<Result<_, _>>()?)
    }

    /// For plain tables that contradict themselves, which no run leaves behind.
    fn edited(&self, what: &str) -> Fault {
        Fault::Damaged(format!(
            "{} is damaged: {what}; restore a backup, or enumerate into a new file",
            self.path.display()
        ))
    }
}

/// Reads a rank or a count. SQLite's integers are signed.
pub(crate) fn unsigned(row: &rusqlite::Row, column: usize) -> rusqlite::Result<u64> {
    let value: i64 = row.get(column)?;
    u64::try_from(value).map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, value))
}
