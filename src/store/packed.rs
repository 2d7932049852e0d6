//! Summaries of boards that are too many to list: those of one height take one row, and a few bytes each.

use std::collections::BTreeMap;
use std::sync::Arc;

use bincode::config::{self, Config};
use rusqlite::Row;

use super::Store;
use super::rows::row;
use crate::fault::{Fault, Result};
use crate::game::Summaries;
use crate::{Bite, Board, BoardSummary};

/// By height: the run that finished the widest, and the boards from the square on.
pub(super) type Packed = BTreeMap<u32, (i64, Vec<BoardSummary>)>;

/// For each board: how many more P-positions it has than the one before, and its winning moves.
type Record = Vec<(u64, Vec<(u32, u32)>)>;

fn encoding() -> impl Config {
    config::standard().with_limit::<{ 1 << 28 }>()
}

fn encode(boards: &[BoardSummary]) -> Result<Vec<u8>> {
    let before = std::iter::once(0).chain(boards.iter().map(|board| board.p_positions));
    let entry = |(board, before): (&BoardSummary, u64)| {
        (board.p_positions.wrapping_sub(before), board.winning_moves.iter().map(|it| (it.row, it.col)).collect())
    };
    let record: Record = boards.iter().zip(before).map(entry).collect();
    bincode::encode_to_vec(record, encoding()).map_err(|error| Fault::internal(format!("cannot pack boards: {error}")))
}

fn decode(row: &Row) -> Option<(u32, (i64, Vec<BoardSummary>))> {
    let (height, width, run_id, bytes): (u32, u32, i64, Vec<u8>) = row.try_into().ok()?;
    let (record, _): (Record, _) = bincode::decode_from_slice(&bytes, encoding()).ok()?;
    let mut p_positions = 0_u64;
    let summary = |(width, (more, moves)): (u32, (u64, Vec<(u32, u32)>))| {
        p_positions = p_positions.wrapping_add(more);
        let winning_moves: Vec<Bite> = moves.into_iter().map(|(row, col)| Bite::new(row, col)).collect();
        let are_moves = winning_moves.iter().all(|it| (1..=height).contains(&it.row) && (1..=width).contains(&it.col));
        are_moves.then_some(BoardSummary { p_positions, winning_moves })
    };
    Board::new(height, width).ok().filter(|_| (height..=width).count() == record.len())?;
    Some((height, (run_id, (height..=width).zip(record).map(summary).collect::<Option<_>>()?)))
}

pub(super) fn boards_in(packed: &Packed) -> impl Iterator<Item = (Board, &BoardSummary)> {
    packed.iter().flat_map(|(&height, (_, boards))| (height..).map(move |width| Board::of(height, width)).zip(boards))
}

impl Store {
    pub(super) fn packed_summaries(&self) -> Result<Arc<Packed>> {
        self.pinned(|| {
            if let Some(packed) = self.passed()?.packed.clone() {
                return Ok(packed);
            }
            let read = |row: &Row| decode(row).ok_or_else(|| self.impossible_row("packed_summaries"));
            let rows = self.rows("SELECT height, width, run_id, record FROM main.packed_summaries", [], read)?;
            Ok(Arc::clone(self.passed()?.packed.insert(Arc::new(rows.into_iter().collect()))))
        })
    }

    /// The widest packed board of each height.
    pub(crate) fn packed_corners(&self) -> Result<Vec<Board>> {
        let sql = "SELECT height, width FROM main.packed_summaries ORDER BY height";
        self.rows(sql, [], |row| {
            Board::new(row.get(0)?, row.get(1)?).map_err(|_| self.impossible_row("packed_summaries"))
        })
    }

    /// For a board with height <= width.
    pub(super) fn packed_summary(&self, board: Board) -> Result<Option<BoardSummary>> {
        let packed = self.packed_summaries()?;
        let boards = packed.get(&board.height()).map(|(_, boards)| boards);
        Ok(boards.and_then(|boards| boards.get((board.width() - board.height()) as usize)).cloned())
    }

    /// The packed boards that are wanted.
    pub(crate) fn unpacked(&self, is_wanted: impl Fn(Board) -> bool) -> Result<Summaries> {
        let packed = self.packed_summaries()?;
        Ok(boards_in(&packed).filter(|&(board, _)| is_wanted(board)).map(|(board, it)| (board, it.clone())).collect())
    }

    /// Fails if a board is both listed and packed, with different results.
    pub(super) fn check_packed(&self) -> Result<()> {
        let (packed, listed) = (self.packed_summaries()?, self.checked_boards()?);
        match boards_in(&packed).find(|(board, summary)| listed.get(board).is_some_and(|it| it != *summary)) {
            Some((board, _)) => Err(Fault::Disagreement(format!(
                "in {}, the listed and the packed result for {board} disagree",
                self.path.display()
            ))),
            None => Ok(()),
        }
    }

    /// Packs the boards of one height, from the square on, unless as many are packed already.
    pub(super) fn pack(&self, height: u32, run_id: i64, boards: &[BoardSummary]) -> Result<()> {
        let held = self.packed_summaries()?.get(&height).map_or(0, |(_, held)| held.len());
        if held < boards.len() {
            self.delete("packed_summaries", "height = ?", &[&height])?;
            self.insert("packed_summaries", row![height, height + boards.len() as u32 - 1, run_id, encode(boards)?])?;
            self.passed()?.packed = None;
        }
        Ok(())
    }
}
