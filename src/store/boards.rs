//! The plain tables of finished boards and their winning first moves.

use std::sync::Arc;

use rusqlite::types::Null;
use rusqlite::{OptionalExtension, params};

use super::rows::row;
use super::schema::table_named;
use super::tallies::boards_of;
use super::{Store, unsigned};
use crate::fault::{Fault, Result};
use crate::game::{EqualRows, Hook, Summaries, maximal, strategy};
use crate::rank::Tally;
use crate::{Bite, Board, BoardSummary, Region};

/// Where a board's result comes from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub(super) run_id: i64,
    /// `None` for a derived square.
    pub(super) strip: Option<u32>,
}

impl Store {
    /// Every reader's way to the boards. They are audited again whenever the file has changed.
    pub(super) fn checked_boards(&self) -> Result<Arc<Summaries>> {
        let passed = self.passed()?.boards.clone();
        let boards = passed.map_or_else(|| self.pinned(|| self.audited_boards()), Ok)?;
        ["boards", "winning_moves"].into_iter().try_for_each(|table| self.check_seal(table_named(table)?))?;
        Ok(boards)
    }

    fn audited_boards(&self) -> Result<Arc<Summaries>> {
        let audit = self.audit()?;
        match audit.complaint {
            Some(what) => Err(self.edited(&what)),
            None => Ok(Arc::clone(self.passed()?.boards.insert(Arc::new(audit.sound)))),
        }
    }

    /// For this connection's own writes, which `data_version` does not count.
    pub(super) fn forget_checked_boards(&self) {
        self.passed.borrow_mut().boards = None;
    }

    /// Every finished board.
    pub(crate) fn summaries(&self) -> Result<Summaries> {
        let boards = self.checked_boards()?;
        Ok(Summaries::clone(&boards))
    }

    /// The finished boards of a region.
    pub(crate) fn summaries_in(&self, region: &Region) -> Result<Summaries> {
        self.summaries_where(|board| region.contains(board))
    }

    pub(super) fn summaries_where(&self, is_wanted: impl Fn(Board) -> bool) -> Result<Summaries> {
        let boards = self.checked_boards()?;
        Ok(boards.iter().filter(|(board, _)| is_wanted(**board)).map(|(board, it)| (*board, it.clone())).collect())
    }

    /// The board's result, turned as the board is, if it is finished or packed.
    pub(crate) fn summary(&self, board: Board) -> Result<Option<BoardSummary>> {
        match self.checked_boards()?.get(&board.landscape()) {
            Some(listed) => Ok(Some(listed.turned(board))),
            None => Ok(self.packed_summary(board.landscape())?.map(|packed| packed.turned(board))),
        }
    }

    /// The finished boards that fit in no other. Every board that fits in one is finished too.
    pub(crate) fn finished_corners(&self) -> Result<Vec<Board>> {
        Ok(maximal(self.checked_boards()?.keys().copied()))
    }

    /// The same among the boards that are sound, for a repair.
    pub(crate) fn sound_corners(&self) -> Result<Vec<Board>> {
        Ok(maximal(self.audit()?.sound.into_keys()))
    }

    /// A board's rows, unchecked, for a writer in the middle of a transaction that began on audited tables.
    pub(super) fn listed(&self, board: Board) -> Result<Option<BoardSummary>> {
        let sql = "SELECT n_p_positions, bite_row, bite_col FROM main.boards LEFT JOIN main.winning_moves
                   USING (height, width) WHERE height = ? AND width = ? ORDER BY bite_row, bite_col";
        let mut found = None;
        self.each_row(sql, [board.landscape().height(), board.landscape().width()], |row| {
            let summary =
                found.get_or_insert(BoardSummary { p_positions: unsigned(row, 0)?, winning_moves: Vec::new() });
            if let Some(bite_row) = row.get(1)? {
                summary.winning_moves.push(Bite::new(bite_row, row.get(2)?));
            }
            Ok(())
        })?;
        Ok(found.map(|summary| summary.turned(board)))
    }
}

/// What a first move leaves, written with powers. `None` if the bite is no move.
pub(super) fn position_left(board: Board, bite: Bite) -> Option<String> {
    let (kept_rows, kept_length) = (bite.row.checked_sub(1)?, bite.col.checked_sub(1)?);
    let is_move = kept_rows < board.height() && kept_length < board.width() && kept_rows.max(kept_length) > 0;
    is_move.then(|| match Hook::left_by(board, bite) {
        Some(hook) => hook.to_string(),
        None if kept_rows == 0 => EqualRows(kept_length, board.height()).to_string(),
        None => EqualRows(board.width(), kept_rows).to_string(),
    })
}

pub(super) fn checksum(board: Board, summary: &BoardSummary) -> u32 {
    let bites = summary.winning_moves.iter().flat_map(|bite| [bite.row, bite.col]).map(u64::from);
    super::checksum_of([board.height().into(), board.width().into(), summary.p_positions].into_iter().chain(bites))
}

/// The condition for the rows of one board.
pub(super) const OF_BOARD: &str = "height = ?1 AND width = ?2";

/// Gives a board that no strip holds its checksum.
pub(super) fn record_checksum(store: &Store, board: Board, summary: &BoardSummary) -> Result<()> {
    store.insert("summary_checksums", row![board.height(), board.width(), checksum(board, summary)]).map(drop)
}

/// Adds a board, with height <= width, whose positions are not in the file.
pub(super) fn record_summary(store: &Store, board: Board, summary: &BoardSummary, origin: Origin) -> Result<()> {
    add_board(store, board, summary, origin, true)?;
    record_checksum(store, board, summary)
}

/// Adds the boards of a strip past this width, from its tally alone. Those that are there already must agree.
pub(crate) fn record_summaries(store: &Store, strip: Board, past_width: u32, tally: &Tally, run_id: i64) -> Result<()> {
    let origin = Origin { run_id, strip: Some(strip.height()) };
    let mut of_height = vec![0; strip.height() as usize];
    for (board, summary) in
        boards_of(tally, 1..=strip.width(), &mut of_height).skip_while(|(board, _)| board.width() <= past_width)
    {
        let (summary, board) = (summary.turned(board), board.landscape());
        match store.listed(board)? {
            Some(_) => confirm_board(store, board, &summary, origin, true)?,
            None => record_summary(store, board, &summary, origin)?,
        }
    }
    Ok(())
}

/// Adds a board, turned either way.
pub(super) fn record_board(store: &Store, board: Board, summary: &BoardSummary, origin: Origin) -> Result<()> {
    add_board(store, board.landscape(), &summary.turned(board), origin, false)
}

/// If it is there already, the two results must agree.
fn add_board(store: &Store, board: Board, summary: &BoardSummary, origin: Origin, is_summary: bool) -> Result<()> {
    store.forget_checked_boards();
    let (height, width, Origin { run_id, strip }) = (board.height(), board.width(), origin);
    let counts = [board.position_count().unwrap_or(0), summary.p_positions, summary.winning_moves.len() as u64];
    let [positions, p_positions, moves] = counts.map(|count| count as i64);
    if !store.insert("boards", row![height, width, positions, p_positions, moves, run_id, strip, Null, is_summary])? {
        return confirm_board(store, board, summary, origin, is_summary);
    }
    for &bite @ Bite { row, col } in &summary.winning_moves {
        let left = position_left(board, bite).unwrap_or_default();
        store.insert("winning_moves", row![height, width, row, col, height + 1 - row, width + 1 - col, left])?;
    }
    Ok(())
}

fn confirm_board(store: &Store, board: Board, summary: &BoardSummary, origin: Origin, is_summary: bool) -> Result<()> {
    if let Some(stored) = store.listed(board)?.filter(|stored| stored != summary) {
        let (file, stored, new) = (store.path.display(), stored.describe(), summary.describe());
        return Err(Fault::Disagreement(format!(
            "two results for {board} disagree: {file} has {stored}, and the new one has {new}"
        )));
    }
    let set = "summary_only = summary_only AND ?4, strip = coalesce(strip, ?3),
               second_strip = coalesce(second_strip, CASE WHEN strip <> ?3 THEN ?3 END)";
    store.update("boards", set, OF_BOARD, params![board.height(), board.width(), origin.strip, is_summary]).map(drop)
}

/// The result for n x n, from those for (n - 1) x n and (n - 1) x (n - 1).
pub(super) fn square_from(oblong: &BoardSummary, smaller: &BoardSummary) -> BoardSummary {
    let p_positions = strategy::p_positions_of_square(oblong.p_positions, smaller.p_positions);
    BoardSummary { p_positions, winning_moves: vec![Bite::new(2, 2)] }
}

/// Adds n x n, for n of 2 or more, if (n - 1) x n is finished, and says whether it is.
pub(crate) fn derive_square(store: &Store, side: u32, run_id: i64) -> Result<bool> {
    let (Some(oblong), Some(smaller)) =
        (store.listed(Board::of(side - 1, side))?, store.listed(Board::of(side - 1, side - 1))?)
    else {
        return Ok(false);
    };
    // The square has its positions exactly when the board that it rests on has.
    let rests_on = "SELECT summary_only FROM main.boards WHERE height = ?1 - 1 AND width = ?1";
    let summary_only: Option<bool> = store.db.query_row(rests_on, [side], |row| row.get(0)).optional()?;
    let record = if summary_only == Some(true) { record_summary } else { record_board };
    record(store, Board::of(side, side), &square_from(&oblong, &smaller), Origin { run_id, strip: None })?;
    Ok(true)
}
