//! The SQLite file. docs/database.md describes it.

mod audit;
mod boards;
mod checked;
mod checkpointer;
mod checks;
mod chunks;
mod faults;
mod file;
mod known;
mod ledger;
mod lock;
pub(crate) mod merge;
mod migration;
mod network;
mod packed;
mod read_only;
mod reader;
mod rebuild;
mod recount;
mod rows;
mod runs;
mod schema;
mod seals;
mod shapes;
mod shelf;
mod tallies;
pub(crate) mod values;
mod watch;
mod writer;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use rusqlite::types::{Assign, ToSql, Value};

pub(crate) use boards::{derive_square, record_summaries};
pub(crate) use checked::record_checks;
pub(crate) use file::{beside, bytes_on_disk, size_of};
pub(crate) use ledger::Ledger;
#[cfg(all(feature = "python", unix))]
pub(crate) use lock::held_locks;
pub(crate) use lock::writer_is_alive;
pub(crate) use network::log_on_network;
pub(crate) use read_only::ReadOnly;
pub(crate) use rebuild::rebuild;
pub(crate) use recount::Recount;
pub(crate) use runs::{RunProgress, RunSettings, begin_run, end_run, update_run};
pub(crate) use shapes::{FinishedShape, record_shape, record_shapes};
pub(crate) use shelf::{SHELVES, Shelf};
pub(crate) use writer::{Journal, Obstacle, Writer};

use crate::fault::{Fault, FileFault, Result};
use crate::rank::{Intervals, Layout, Strip, StripId};
use crate::{Board, Position, Region};

/// One connection to a census database. It is for one thread; each other thread opens its own.
pub(crate) struct Store {
    db: Connection,
    path: PathBuf,
    /// Someone else set the connection up, and may be in the middle of a statement.
    is_lent: bool,
    /// If it reads without locks.
    watch: Option<watch::Watch>,
    passed: RefCell<checks::Passed>,
    pub(crate) ignores_seals: Cell<bool>,
    changes: RefCell<seals::Changes>,
}

impl Store {
    fn new(db: Connection, path: &Path) -> Self {
        let (passed, ignores_seals, changes) = Default::default();
        Self { db, path: path.to_owned(), is_lent: false, watch: None, passed, ignores_seals, changes }
    }

    /// Opens a census for reading. It never creates one.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::open_if_present(path)?.ok_or_else(|| Fault::file(path, FileFault::NoCensus))
    }

    /// As `open`, but a missing or empty file is `None`.
    pub(crate) fn open_if_present(path: &Path) -> Result<Option<Self>> {
        let opened = reader::open_to_read(path).map_err(|fault| fault.in_file(path))?;
        Ok(opened.map(|(db, watch)| Self { watch, ..Self::new(db, path) }))
    }

    /// The census behind someone else's connection, or `None` if its database is empty or only a scratch one.
    pub(crate) fn lent(db: Connection) -> Result<Option<Self>> {
        // A statement that is kept would stop the owner from closing it.
        db.set_prepared_statement_cache_capacity(0);
        let file = db.path().filter(|path| !path.is_empty());
        let path = PathBuf::from(file.unwrap_or("the database in memory"));
        let is_census = match file::identify(&db, &path) {
            // Tables in memory are the user's own, and no file can have been named by mistake.
            Err(Fault::File { why: FileFault::Foreign, .. }) if file.is_none() => false,
            identified => identified?,
        };
        Ok(is_census.then_some(Self { is_lent: true, ..Self::new(db, &path) }))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn connection(&self) -> &Connection {
        &self.db
    }

    /// Makes several reads see one moment of a run. Keep it short: it holds up the writer's log.
    pub(crate) fn at_one_moment<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let _snapshot =
            (!self.is_lent && self.db.is_autocommit()).then(|| self.db.unchecked_transaction()).transpose()?;
        read()
    }

    /// Each strip as the board, never turned, whose positions are all stored. Lowest first.
    pub(crate) fn packed_boards(&self) -> Result<Vec<Board>> {
        let strips = self.strips()?.into_iter();
        Ok(strips.filter(|&(_, width)| width > 0).map(|(height, width)| Board::of(height, width)).collect())
    }

    /// The height and finished width of every strip of boards that has been started. Lowest first.
    pub(crate) fn strips(&self) -> Result<Vec<(u32, u32)>> {
        self.rows("SELECT strip, width FROM main.strips ORDER BY strip", [], |row| {
            let (height, width): (u32, u32) = row.try_into()?;
            let is_possible = (1..=Strip::MAX_HEIGHT).contains(&height)
                && width <= Region::MAX_WIDTH
                && Board::of(height, width.max(1)).position_count().is_some();
            is_possible.then_some((height, width)).ok_or_else(|| self.impossible_row("strips"))
        })
    }

    /// The same for the strips of boards and then those of shapes.
    pub(crate) fn layouts(&self) -> Result<Vec<(Layout, u32)>> {
        let of_boards = self.strips()?.into_iter().map(|(height, width)| (height.into(), width));
        let of_shapes = self.rows("SELECT strip, width, layout FROM main.shape_strips ORDER BY layout", [], |row| {
            let (key, width, name): (u64, u32, String) = (unsigned(row, 0)?, row.get(1)?, row.get(2)?);
            let is_rankable = |layout: &Layout| {
                width == 0 || Position::new(layout.outline(width)).is_ok_and(|shape| shape.position_count().is_some())
            };
            let layout = name
                .parse()
                .ok()
                .filter(|layout: &Layout| layout.id().key() == key && width <= Region::MAX_WIDTH)
                .filter(is_rankable);
            Ok((layout.ok_or_else(|| self.impossible_row("shape_strips"))?, width))
        })?;
        Ok(of_boards.chain(of_shapes).collect())
    }

    /// The finished width of one strip, or 0 if it has not been started.
    pub(crate) fn strip_width(&self, strip: impl Into<StripId>) -> Result<u32> {
        let strip = strip.into();
        Ok(self.layouts()?.iter().find(|stored| stored.0.id() == strip).map_or(0, |stored| stored.1))
    }

    /// The ranks of a strip that are classified.
    pub(crate) fn finished(&self, strip: impl Into<StripId>) -> Result<Intervals> {
        let strip = strip.into();
        let sql = format!("SELECT first_rank, end_rank FROM main.{} WHERE strip = ?", Shelf::of(strip).finished);
        Ok(self.rows(&sql, [strip], |row| Ok(unsigned(row, 0)?..unsigned(row, 1)?))?.into_iter().collect())
    }

    /// The narrowest strip of this layout that holds all these ranks.
    pub(crate) fn strip_around(&self, layout: impl Into<Layout>, ranks: &Intervals) -> Result<Strip> {
        let (layout, last) = (layout.into(), ranks.iter().last().map_or(0, |range| range.end - 1));
        let widths = std::iter::successors(Some(16), |&width| {
            (width < Region::MAX_WIDTH).then(|| Region::MAX_WIDTH.min(4 * width))
        });
        let wide = widths.map(|width| Strip::of(layout.clone(), width)).find(|strip| strip.end() > last);
        let narrow = wide.map(|wide| Strip::of(layout, wide.slice_at(wide.height(), last).max(1)));
        narrow.filter(|strip| strip.end() <= 1 << 63).ok_or_else(|| self.impossible_row("finished"))
    }

    fn impossible_row(&self, table: &str) -> Fault {
        self.edited(&format!("the table {table} has an impossible row"))
    }

    /// For plain tables that contradict themselves, which no run leaves behind.
    fn edited(&self, what: &str) -> Fault {
        Fault::Unsound { path: Some(self.path.clone()), what: what.into(), is_repairable: true }
    }

    pub(crate) fn bad_values(&self, flaw: String) -> Fault {
        Fault::BadValues { path: self.path.clone(), flaw }
    }

    /// For damage to SQLite's own structure.
    fn broken(&self, what: &str) -> Fault {
        Fault::Unsound { path: Some(self.path.clone()), what: what.into(), is_repairable: false }
    }
}

/// The CRC-32 of the numbers, as eight little-endian bytes each.
fn checksum_of(numbers: impl Iterator<Item = u64>) -> u32 {
    crc32fast::hash(&numbers.flat_map(u64::to_le_bytes).collect::<Vec<u8>>())
}

impl ToSql for StripId {
    fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
        (self.key() as i64).to_sql(target)
    }
}

impl From<StripId> for Value {
    fn from(strip: StripId) -> Self {
        Self::Integer(strip.key() as i64)
    }
}

/// Reads a rank or a count. SQLite's integers are signed.
pub(crate) fn unsigned(row: &rusqlite::Row, column: usize) -> rusqlite::Result<u64> {
    let value: i64 = row.get(column)?;
    u64::try_from(value).map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, value))
}
