//! What the small tables say of the state of a census.

use rusqlite::OptionalExtension;

use crate::fault::Result;
use crate::rank::{Layout, Strip};
use crate::store::{self, Store, unsigned};
use crate::{Bite, Board};

pub(crate) struct Run {
    pub(crate) id: i64,
    /// `running`, or one of the values of `runs.ending`.
    pub(crate) state: String,
    pub(crate) command: String,
    pub(crate) region: String,
    pub(crate) started_at: String,
    /// The last commit, and the seconds since.
    pub(crate) updated_at: String,
    pub(crate) seconds_since_update: f64,
    pub(crate) seconds: f64,
    pub(crate) seconds_left: Option<f64>,
    pub(crate) strip: Option<u32>,
    pub(crate) positions_planned: u64,
    pub(crate) positions_done: u64,
    pub(crate) new_boards: u64,
    pub(crate) new_nim_values: u64,
    /// The new boards with several winning first moves: most moves first, then fewest squares.
    pub(crate) found: Vec<(Board, Vec<Bite>)>,
}

impl Run {
    pub(crate) const RUNNING: &str = "running";
}

pub(crate) fn count(store: &Store, rows: &str) -> Result<u64> {
    Ok(store.connection().query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| unsigned(row, 0))?)
}

/// The finished boards that a condition picks.
pub(crate) fn boards(store: &Store, condition: &str) -> Result<Vec<Board>> {
    let sql = format!("SELECT height, width FROM main.boards WHERE {condition}");
    store.rows(&sql, [], |row| Ok(Board::new(row.get(0)?, row.get(1)?)?))
}

/// The P-positions up to the width, and the positions past it that are classified though they finish no board yet.
pub(crate) fn strip(store: &Store, layout: &Layout, width: u32) -> Result<(u64, u64)> {
    let (id, whole) = (layout.id(), Strip::of(layout.clone(), width).end());
    let past = store.finished(id)?.iter().map(|ranks| ranks.end.saturating_sub(ranks.start.max(whole))).sum();
    let sum = &format!(
        "SELECT coalesce(sum(n_p_positions), 0) FROM main.{} WHERE strip = ? AND width <= ?",
        store::Shelf::of(id).counts
    );
    Ok((store.connection().query_row(sum, (id, width), |row| unsigned(row, 0))?, past))
}

/// A merge appends older runs, so the last is not always the one with the highest id.
pub(crate) fn last_run(store: &Store, writer_is_alive: bool) -> Result<Option<Run>> {
    let query = "SELECT run_id, ending, command, region, started_at, updated_at,
                        max(0, 86400 * (julianday('now') - julianday(updated_at))),
                        seconds, seconds_left, strip, positions_planned, positions_done,
                        (SELECT count(*) FROM boards WHERE boards.run_id = runs.run_id)
                 FROM runs WHERE run_id = (SELECT run_id FROM runs ORDER BY started_at DESC, run_id DESC)";
    let unended = if writer_is_alive { Run::RUNNING } else { "killed" };
    let run = store.connection().query_row(query, [], |row| {
        Ok(Run {
            id: row.get(0)?,
            state: row.get::<_, Option<String>>(1)?.unwrap_or_else(|| unended.into()),
            command: row.get(2)?,
            region: row.get(3)?,
            started_at: row.get(4)?,
            updated_at: row.get(5)?,
            seconds_since_update: row.get(6)?,
            seconds: row.get(7)?,
            seconds_left: row.get(8)?,
            strip: row.get(9)?,
            positions_planned: unsigned(row, 10)?,
            positions_done: unsigned(row, 11)?,
            new_boards: unsigned(row, 12)?,
            new_nim_values: 0,
            found: Vec::new(),
        })
    });
    let Some(mut run) = run.optional()? else { return Ok(None) };
    run.new_nim_values = store.nim_rows()?.iter().filter(|row| row.run_id == run.id).count() as u64;
    let several =
        format!("run_id = {} AND n_winning_moves > 1 ORDER BY n_winning_moves DESC, height * width, height", run.id);
    for board in boards(store, &several)? {
        run.found.extend(store.summary(board)?.map(|summary| (board, summary.winning_moves)));
    }
    Ok(Some(run))
}
