//! The state of a census at one moment, from its small tables only.

use std::path::Path;

use rusqlite::OptionalExtension;

use crate::fault::Result;
use crate::game::{Checked, Known, maximal, whole_corners};
use crate::rank::{Kept, Layout, Strip};
use crate::store::{self, Store, unsigned};
use crate::values::Checkpoint;
use crate::{Bite, Board};

pub(crate) struct Status {
    pub(crate) bytes: u64,
    /// Whether a process holds the writer's lock: a run, or a merge.
    pub(crate) writer_is_alive: bool,
    pub(crate) boards: u64,
    /// The finished boards that fit in no other.
    pub(crate) solved: Vec<Board>,
    /// How many boards lack their positions, and the largest of them.
    pub(crate) summary_only_boards: u64,
    pub(crate) summary_only: Vec<Board>,
    /// The widest packed board of each height.
    pub(crate) packed: Vec<Board>,
    /// How many boards have more than one winning first move.
    pub(crate) several_winning_moves: u64,
    pub(crate) strips: Vec<StripStatus>,
    /// How many shapes are finished, and the strips of those whose positions are stored.
    pub(crate) shapes: u64,
    pub(crate) shape_strips: Vec<(Layout, StripStatus)>,
    /// The unfinished boards on which those prove a move.
    pub(crate) searched: Known,
    pub(crate) checked: Checked,
    pub(crate) nim_values: NimStatus,
    pub(crate) runs: u64,
    pub(crate) last_run: Option<Run>,
}

pub(crate) struct StripStatus {
    pub(crate) height: u32,
    pub(crate) width: u32,
    /// Up to the width.
    pub(crate) p_positions: u64,
    /// Classified and kept, though they finish no board yet.
    pub(crate) positions_past_width: u64,
}

pub(crate) struct NimStatus {
    pub(crate) boards: u64,
    /// The largest boards that have a nim-value, as has every board in them.
    pub(crate) solved: Vec<Board>,
    pub(crate) shapes: u64,
    pub(crate) kept: Vec<Kept>,
    pub(crate) checkpoints: Vec<Checkpoint>,
}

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

impl Status {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let store = Store::open(path)?;
        // Asked on both sides of the snapshot, so that a run that starts or ends meanwhile is not taken for killed.
        let was_alive = store::writer_is_alive(path);
        store.at_one_moment(|| {
            let solved = store.finished_corners()?;
            let writer_is_alive = was_alive || store::writer_is_alive(path);
            store.check_tables()?;
            // A repair leaves holes while it works.
            if !writer_is_alive {
                store.check_ends_of_chunks()?;
            }
            let strips =
                store.layouts()?.into_iter().map(|(layout, width)| Ok((layout.clone(), strip(&store, layout, width)?)));
            let (strips, shape_strips): (Vec<_>, _) =
                strips.collect::<Result<Vec<_>>>()?.into_iter().partition(|(layout, _)| layout.is_board());
            let mut searched = store.checked_known()?;
            searched.retain(|board, _| !solved.iter().any(|&corner| board.fits_in(corner)));
            let summary_only = boards(&store, "summary_only")?;
            Ok(Self {
                searched,
                bytes: store::bytes_on_disk(path),
                writer_is_alive,
                boards: count(&store, "boards")?,
                solved,
                summary_only_boards: summary_only.len() as u64,
                summary_only: maximal(summary_only.into_iter()),
                packed: store.packed_corners()?,
                several_winning_moves: count(&store, "boards WHERE n_winning_moves > 1")?,
                strips: strips.into_iter().map(|(_, strip)| strip).collect(),
                shapes: store.shapes()?.len() as u64,
                shape_strips,
                checked: store.checked()?,
                nim_values: nim_status(&store)?,
                runs: count(&store, "runs")?,
                last_run: last_run(&store, writer_is_alive)?,
            })
        })
    }
}

fn nim_status(store: &Store) -> Result<NimStatus> {
    let boards = store.nim_values()?;
    Ok(NimStatus {
        boards: boards.len() as u64,
        solved: whole_corners(|board| boards.contains_key(&board)),
        shapes: (store.nim_rows()?.len() - boards.len()) as u64,
        kept: store.kept_strips()?,
        checkpoints: Checkpoint::all(store.path()),
    })
}

fn count(store: &Store, rows: &str) -> Result<u64> {
    Ok(store.connection().query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| unsigned(row, 0))?)
}

/// The finished boards that a condition picks.
fn boards(store: &Store, condition: &str) -> Result<Vec<Board>> {
    let sql = format!("SELECT height, width FROM main.boards WHERE {condition}");
    store.rows(&sql, [], |row| Ok(Board::new(row.get(0)?, row.get(1)?)?))
}

fn strip(store: &Store, layout: Layout, width: u32) -> Result<StripStatus> {
    let (id, height, whole) = (layout.id(), layout.height(), Strip::of(layout, width).end());
    let past = store.finished(id)?.iter().map(|ranks| ranks.end.saturating_sub(ranks.start.max(whole))).sum();
    let sum = &format!(
        "SELECT coalesce(sum(n_p_positions), 0) FROM main.{} WHERE strip = ? AND width <= ?",
        store::Shelf::of(id).counts
    );
    let p_positions = store.connection().query_row(sum, (id, width), |row| unsigned(row, 0))?;
    Ok(StripStatus { height, width, p_positions, positions_past_width: past })
}

/// A merge appends older runs, so the last is not always the one with the highest id.
fn last_run(store: &Store, writer_is_alive: bool) -> Result<Option<Run>> {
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
