//! Every table but the chunks, as it stood at one moment.
//!
//! A run only adds chunks, so those of the ranks that were finished then can be read at leisure.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::params;
use rusqlite::types::Value;

use super::{Check, Findings};
use crate::fault::{Fault, Result};
use crate::game::{Checked, Hook};
use crate::rank::{Intervals, Layout, Strip, StripId};
use crate::store::{FinishedShape, SHELVES, Shelf, Store, unsigned};
use crate::{Bite, Board, Position};

/// How many P-positions have exactly this (width, height).
pub(super) type Counts = BTreeMap<(u32, u32), u64>;

/// What the chunks of a strip, or of a part of one, say.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Contents {
    pub(super) counts: Counts,
    /// The P-positions that are hooks, and those that are rectangles.
    pub(super) hooks: BTreeSet<Hook>,
    pub(super) rectangles: Vec<Board>,
}

pub(super) struct BoardRow {
    pub(super) positions: u64,
    pub(super) p_positions: u64,
    pub(super) move_count: u64,
    pub(super) has_run: bool,
    pub(super) summary_only: bool,
    /// Sorted.
    pub(super) moves: Vec<Bite>,
}

impl BoardRow {
    /// The winning moves, turned as this copy of the board is.
    pub(super) fn moves_on(&self, board: Board) -> BTreeSet<Bite> {
        self.moves.iter().map(|&bite| board.turned(bite)).collect()
    }
}

pub(super) struct StoredStrip {
    /// Its height, or the layout of a shape.
    pub(super) name: String,
    /// How many of its parts are rows.
    pub(super) height: u32,
    /// Every position up to this width is finished.
    pub(super) width: u32,
    /// Wide enough for all the finished ranks.
    pub(super) strip: Strip,
    pub(super) finished: Intervals,
    pub(super) counts: Counts,
    pub(super) hooks: BTreeSet<Hook>,
}

impl StoredStrip {
    pub(super) fn id(&self) -> StripId {
        self.strip.id()
    }

    pub(super) fn is_board(&self) -> bool {
        self.strip.layout().is_board()
    }

    /// Whether this is a strip of boards, with every position of this one as it stands.
    pub(super) fn holds(&self, board: Board) -> bool {
        self.is_board() && board.height() <= self.height && board.width() <= self.width
    }

    /// Whether every position that fits in the limit, as it stands, is stored here.
    pub(super) fn holds_all(&self, limit: &Position) -> bool {
        limit.width() <= self.width && self.strip.holds(limit)
    }

    /// The part of the board, as it stands, that is stored here.
    pub(super) fn clip(&self, board: Board) -> Option<Board> {
        Board::new(board.height().min(self.height), board.width().min(self.width)).ok()
    }

    pub(super) fn rows(&self, rank: u64) -> Vec<u32> {
        self.strip.position(rank.min(self.strip.end() - 1)).map_or(Vec::new(), |position| position.rows().to_vec())
    }

    pub(super) fn named(&self, rank: u64) -> String {
        named(&self.rows(rank))
    }
}

pub(super) fn named(rows: &[u32]) -> String {
    Position::new(rows).map_or("the empty position".into(), |position| format!("{position:#}"))
}

pub(super) struct Snapshot {
    /// With height <= width.
    pub(super) boards: BTreeMap<Board, BoardRow>,
    pub(super) shapes: Vec<FinishedShape>,
    /// Those of boards, lowest first, and then those of shapes.
    pub(super) strips: Vec<StoredStrip>,
    /// What the checks that other commands make find wrong.
    pub(super) complaint: Option<String>,
    /// Empty if there is a complaint, since the table may then be edited.
    pub(super) checked: Checked,
}

impl Snapshot {
    /// Call it within one transaction. Rows that belong to nothing are reported and left out.
    /// From then on the store ignores its seals.
    pub(super) fn read(store: &Store, findings: &mut Findings) -> Result<Self> {
        store.check_schema()?;
        let complaint = store.first_complaint()?;
        let checked = if complaint.is_none() { store.checked()? } else { Checked::default() };
        // A broken seal is in the complaint, and must not end the checks that can say more.
        store.ignores_seals.set(true);
        for table in store.small_tables()? {
            store.each_row(&format!("PRAGMA integrity_check({table})"), [], |row| {
                let verdict: String = row.get(0)?;
                if verdict != "ok" {
                    findings.mismatch(Check::Rows, || format!("SQLite finds fault with the table {table}: {verdict}"));
                }
                Ok(())
            })?;
        }
        let mut boards = read_boards(store, findings)?;
        read_moves(store, &mut boards, findings)?;
        let strips = store.layouts()?.into_iter().map(|(layout, width)| read_strip(store, layout, width, findings));
        let strips = strips.collect::<Result<Vec<_>>>()?;
        let (of_boards, of_shapes) = strips.split_at(strips.partition_point(StoredStrip::is_board));
        for (shelf, strips) in SHELVES.iter().zip([of_boards, of_shapes]) {
            find_strays(store, shelf, strips, findings)?;
        }
        let shapes = match store.shapes() {
            Err(Fault::Unsound { what, is_repairable: true, .. }) => {
                findings.mismatch(Check::Rows, || what);
                Vec::new()
            }
            shapes => shapes?,
        };
        Ok(Self { boards, shapes, strips, complaint, checked })
    }
}

fn read_boards(store: &Store, findings: &mut Findings) -> Result<BTreeMap<Board, BoardRow>> {
    let sql = "SELECT height, width, n_positions, n_p_positions, n_winning_moves,
                      run_id IN (SELECT run_id FROM runs), summary_only FROM boards";
    let mut boards = BTreeMap::new();
    store.each_row(sql, [], |row| {
        let (height, width) = (row.get(0)?, row.get(1)?);
        let Some(board) = Board::new(height, width).ok().filter(|b| height <= width && b.position_count().is_some())
        else {
            findings.mismatch(Check::Rows, || format!("the table boards lists {height}x{width}, which is impossible"));
            return Ok(());
        };
        let [positions, p_positions, move_count] = [unsigned(row, 2)?, unsigned(row, 3)?, unsigned(row, 4)?];
        let (has_run, summary_only) = (row.get(5)?, row.get(6)?);
        boards.insert(board, BoardRow { positions, p_positions, move_count, has_run, summary_only, moves: Vec::new() });
        Ok(())
    })?;
    Ok(boards)
}

fn read_moves(store: &Store, boards: &mut BTreeMap<Board, BoardRow>, findings: &mut Findings) -> Result<()> {
    let sql = "SELECT height, width, bite_row, bite_col, eaten_height, eaten_width, position_left
               FROM winning_moves ORDER BY height, width, bite_row, bite_col";
    store.each_row(sql, [], |row| {
        let (height, width, bite) = (row.get(0)?, row.get(1)?, Bite::new(row.get(2)?, row.get(3)?));
        let listed: (u32, u32, String) = (row.get(4)?, row.get(5)?, row.get(6)?);
        let owner = Board::new(height, width).ok().and_then(|board| Some((board, boards.get_mut(&board)?)));
        let fault = match owner.map(|(board, owner)| (board.position().after(bite), owner)) {
            None => Some("belongs to no row of the table boards".into()),
            Some((None, _)) => Some("is not a move on that board".into()),
            Some((Some(left), owner)) => {
                owner.moves.push(bite);
                let actual = (height + 1 - bite.row, width + 1 - bite.col, format!("{left:#}"));
                let describe = |(rows, cols, left)| format!("{rows}x{cols} and leaves {left}");
                (listed != actual).then(|| format!("eats {}, but its row says {}", describe(actual), describe(listed)))
            }
        };
        let holds = fault.is_none();
        findings.expect(Check::Rows, holds, || {
            format!("the move {bite} of {height}x{width} {}", fault.unwrap_or_default())
        });
        Ok(())
    })
}

fn read_strip(store: &Store, layout: Layout, claimed_width: u32, findings: &mut Findings) -> Result<StoredStrip> {
    let (name, id, height) = (layout.to_string(), layout.id(), layout.height());
    let finished = store.finished(id)?;
    let strip = store.strip_around(layout, &finished)?;
    let width = strip.width_below(finished.first_gap_from(0)).min(claimed_width);
    findings.expect(Check::Rows, width == claimed_width, || {
        format!("strip {name} claims width {claimed_width}, but its finished ranks reach only width {width}")
    });
    let (mut counts, mut hooks) = (Counts::new(), BTreeSet::new());
    let [of_counts, of_hooks] =
        [Shelf::of(id).counts, Shelf::of(id).hooks].map(|it| format!("{it} WHERE strip = {}", id.key()));
    store.each_row(&format!("SELECT width, height, n_p_positions FROM {of_counts}"), [], |row| {
        counts.insert((row.get(0)?, row.get(1)?), unsigned(row, 2)?);
        Ok(())
    })?;
    let sql = format!("SELECT top_width, top_rows, low_width, low_rows FROM {of_hooks}");
    store.each_row(&sql, [], |row| {
        hooks.insert(Hook::new((row.get(0)?, row.get(1)?), (row.get(2)?, row.get(3)?)));
        Ok(())
    })?;
    Ok(StoredStrip { name, height, width, strip, finished, counts, hooks })
}

/// Finds what the pass will never meet, and a resumed run would trip over. Each query is a seek.
fn find_strays(store: &Store, shelf: &Shelf, strips: &[StoredStrip], findings: &mut Findings) -> Result<()> {
    let known: Intervals = strips.iter().map(|stored| stored.id().key()..stored.id().key() + 1).collect();
    // SQLite's integers are signed, and its text sorts after them all.
    let bounds = |gap: std::ops::Range<u64>| -> [Value; 2] {
        let low = if gap.start == 0 { f64::NEG_INFINITY.into() } else { (gap.start as i64).into() };
        [low, if gap.end == u64::MAX { vec![0xff_u8].into() } else { (gap.end as i64).into() }]
    };
    for table in [shelf.chunks, shelf.finished, shelf.counts, shelf.hooks] {
        let sql = format!("SELECT 1 FROM main.{table} WHERE strip >= ? AND strip < ? LIMIT 1");
        let stray = || format!("the table {table} has rows of a strip that {} lacks", shelf.strips);
        for gap in known.gaps(0..u64::MAX) {
            store.rows(&sql, bounds(gap), |_| Ok(()))?.iter().for_each(|()| findings.mismatch(Check::Rows, stray));
        }
    }
    let sql = format!("SELECT 1 FROM main.{} WHERE strip = ? AND end_rank > ? AND end_rank <= ? LIMIT 1", shelf.chunks);
    for StoredStrip { name, strip, finished, .. } in strips {
        let stray = || format!("strip {name} has a chunk outside its finished ranks");
        let below_all = [f64::NEG_INFINITY.into(), 0.into()];
        for [low, high] in finished.gaps(0..u64::MAX).map(bounds).chain([below_all]) {
            let found = store.rows(&sql, params![strip.id(), low, high], |_| Ok(()))?;
            found.iter().for_each(|()| findings.mismatch(Check::Chunks, stray));
        }
    }
    Ok(())
}
