//! The plain tables of finished boards and their winning first moves.

use rusqlite::{OptionalExtension, params};

use super::{Store, unsigned};
use crate::fault::{Fault, Result};
use crate::game::{Summaries, maximal, strategy};
use crate::{Bite, Board, BoardSummary, Region};

/// Where a board's result comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) run_id: i64,
    /// `None` for a derived square.
    pub(crate) strip: Option<u32>,
}

impl Store {
    /// Every finished board.
    pub(crate) fn summaries(&self) -> Result<Summaries> {
        self.read_summaries("", [])
    }

    /// The finished boards of a region.
    pub(crate) fn summaries_in(&self, region: &Region) -> Result<Summaries> {
        self.at_one_moment(|| {
            let mut all = Summaries::new();
            for height in 1..=region.max_height() {
                all.append(
                    &mut self.read_summaries("WHERE height = ? AND width <= ?", [height, region.width_at(height)])?,
                );
            }
            Ok(all)
        })
    }

    /// The finished boards that fit in this height and width.
    pub(super) fn summaries_up_to(&self, height: u32, width: u32) -> Result<Summaries> {
        self.read_summaries("WHERE height <= ? AND width <= ?", [height, width])
    }

    /// The board's result, turned as the board is, if it is finished.
    pub(crate) fn summary(&self, board: Board) -> Result<Option<BoardSummary>> {
        let stored = board.landscape();
        let found = self.read_summaries("WHERE height = ? AND width = ?", [stored.height(), stored.width()])?;
        Ok(found.into_values().next().map(|summary| if stored == board { summary } else { summary.transposed() }))
    }

    fn read_summaries(&self, filter: &str, values: impl rusqlite::Params) -> Result<Summaries> {
        let mut query = self.db.prepare_cached(&format!(
            "SELECT height, width, n_p_positions, n_winning_moves, bite_row, bite_col
             FROM main.boards LEFT JOIN main.winning_moves USING (height, width) {filter} ORDER BY height, width"
        ))?;
        let mut rows = query.query(values)?;
        let mut boards: Vec<(Board, u32, BoardSummary)> = Vec::new();
        while let Some(row) = rows.next()? {
            let board = self.board_of(row.get(0)?, row.get(1)?)?;
            if boards.last().is_none_or(|(last, ..)| *last != board) {
                let summary = BoardSummary { p_positions: unsigned(row, 2)?, winning_moves: Vec::with_capacity(1) };
                boards.push((board, row.get(3)?, summary));
            }
            if let (Some(bite_row), Some((.., summary))) = (row.get(4)?, boards.last_mut()) {
                summary.winning_moves.push(Bite::new(bite_row, row.get(5)?));
            }
        }
        let checked = boards.into_iter().map(|(board, count, mut summary)| {
            summary.winning_moves.sort_unstable();
            let is_on =
                |bite: &Bite| (1..=board.height()).contains(&bite.row) && (1..=board.width()).contains(&bite.col);
            if summary.winning_moves.len() != count as usize || !summary.winning_moves.iter().all(is_on) {
                return Err(self.edited(&format!("the tables boards and winning_moves disagree on {board}")));
            }
            Ok((board, summary))
        });
        checked.collect()
    }

    fn board_of(&self, height: u32, width: u32) -> Result<Board> {
        let board = Board::new(height, width).ok().filter(|board| board.position_count().is_some());
        board.ok_or_else(|| self.edited(&format!("the table boards lists {height}x{width}")))
    }

    /// The finished boards that fit in no other. Every board that fits in one is finished too.
    pub(crate) fn finished_corners(&self) -> Result<Vec<Board>> {
        let mut query = self.db.prepare_cached("SELECT height, max_width FROM solved_widths")?;
        let widest = query.query_and_then([], |row| self.board_of(row.get(0)?, row.get(1)?))?;
        Ok(maximal(widest.collect::<Result<Vec<_>>>()?.into_iter()))
    }
}

/// Adds a board, turned either way. If it is there already, the two results must agree.
pub(crate) fn record_board(store: &Store, board: Board, summary: &BoardSummary, origin: Origin) -> Result<()> {
    if board != board.landscape() {
        return record_board(store, board.landscape(), &summary.transposed(), origin);
    }
    let (db, height, width) = (&store.db, board.height(), board.width());
    let positions = board.position_count().unwrap_or(0) as i64;
    let insert =
        "INSERT OR IGNORE INTO boards (height, width, n_positions, n_p_positions, n_winning_moves, run_id, strip)
                  VALUES (?, ?, ?, ?, ?, ?, ?)";
    let (p_positions, moves) = (summary.p_positions as i64, summary.winning_moves.len() as i64);
    if db.prepare_cached(insert)?.execute(params![
        height,
        width,
        positions,
        p_positions,
        moves,
        origin.run_id,
        origin.strip
    ])? == 0
    {
        return confirm_board(store, board, summary, origin);
    }
    let mut insert = db.prepare_cached("INSERT INTO winning_moves VALUES (?, ?, ?, ?, ?, ?, ?)")?;
    for bite in &summary.winning_moves {
        let left = board.position().after(*bite).map(|left| format!("{left:#}")).unwrap_or_default();
        insert.execute(params![
            height,
            width,
            bite.row,
            bite.col,
            height + 1 - bite.row,
            width + 1 - bite.col,
            left
        ])?;
    }
    Ok(())
}

fn confirm_board(store: &Store, board: Board, summary: &BoardSummary, origin: Origin) -> Result<()> {
    if let Some(stored) = store.summary(board)?.filter(|stored| stored != summary) {
        let describe = |summary: &BoardSummary| {
            let moves: Vec<String> = summary.winning_moves.iter().map(Bite::to_string).collect();
            format!("{} P-positions and the winning moves {}", summary.p_positions, moves.join(" "))
        };
        return Err(Fault::Disagreement(format!(
            "two results for {board} disagree: {} has {}, and the new one has {}",
            store.path.display(),
            describe(&stored),
            describe(summary)
        )));
    }
    let update = "UPDATE boards SET summary_only = 0, strip = coalesce(strip, ?3),
                      second_strip = coalesce(second_strip, CASE WHEN strip <> ?3 THEN ?3 END)
                  WHERE height = ?1 AND width = ?2";
    store.db.prepare_cached(update)?.execute(params![board.height(), board.width(), origin.strip])?;
    Ok(())
}

/// Adds n x n, for n of 2 or more, if (n - 1) x n is finished, and says whether it is.
pub(crate) fn derive_square(store: &Store, side: u32, run_id: i64) -> Result<bool> {
    let (Some(oblong), Some(smaller)) =
        (store.summary(Board::of(side - 1, side))?, store.summary(Board::of(side - 1, side - 1))?)
    else {
        return Ok(false);
    };
    let p_positions = strategy::p_positions_of_square(oblong.p_positions, smaller.p_positions);
    let summary = BoardSummary { p_positions, winning_moves: vec![Bite::new(2, 2)] };
    record_board(store, Board::of(side, side), &summary, Origin { run_id, strip: None })?;
    // The square has its positions exactly when the board that it rests on has.
    let rests_on = "SELECT summary_only FROM boards WHERE height = ?1 - 1 AND width = ?1";
    let summary_only: Option<bool> = store.db.query_row(rests_on, [side], |row| row.get(0)).optional()?;
    store
        .db
        .execute("UPDATE boards SET summary_only = ?2 WHERE height = ?1 AND width = ?1", params![side, summary_only])?;
    Ok(true)
}
