//! Merges the tables of boards and winning moves.

use rusqlite::params;

use super::Fold;
use crate::fault::{Fault, Result};
use crate::store::Store;
use crate::store::boards::{OF_BOARD, Origin, record_summary};
use crate::store::packed::{Packed, boards_in};
use crate::{Board, BoardSummary};

impl Fold<'_> {
    /// A new board comes in as a summary, until the target is seen to hold its positions.
    pub(super) fn boards(&mut self) -> Result<()> {
        let Self { target, source, run_ids, merged, advance, .. } = self;
        // The first two different strips that are known to give the result.
        let set = "strip = coalesce(strip, ?3), second_strip = CASE WHEN strip <> ?3 THEN ?3 END";
        let lacks_it = format!("{OF_BOARD} AND second_strip IS NULL AND strip IS NOT ?3");
        for (&board, summary) in &source.boards {
            advance(0)?;
            let (height, width) = (board.height(), board.width());
            let known = source.provenance.get(&(height, width)).filter(|_| height <= width);
            let Some((strips, &run_id)) = known.and_then(|(run, strips)| Some((strips, run_ids.get(run)?))) else {
                return Err(source.store.edited(&format!("the row of {board} in the table boards is impossible")));
            };
            if let Some(held) = target.listed(board)? {
                compare(board, summary, &held)?;
                merged.boards_compared += 1;
            } else {
                record_summary(target, board, summary, Origin { run_id, strip: strips[0] })?;
                merged.boards_added += 1;
            }
            for strip in strips.iter().flatten() {
                target.update("boards", set, &lacks_it, params![height, width, strip])?;
            }
        }
        Ok(())
    }

    /// Takes the source's packed boards and, if it is asked to, packs its listed ones.
    pub(super) fn packed_boards(&mut self, packs_listed: bool) -> Result<()> {
        let Self { target, source, run_ids, merged, .. } = self;
        let mut offered = Packed::clone(&*source.store.packed_summaries()?);
        // Theorems answer one row and two.
        for (board, summary) in source.boards.iter().filter(|(board, _)| packs_listed && board.height() > 2) {
            let (run_id, boards) = offered.entry(board.height()).or_default();
            if boards.len() as u32 == board.width() - board.height() {
                *run_id = source.provenance[&(board.height(), board.width())].0;
                boards.push(summary.clone());
            }
        }
        for (board, held) in boards_in(&*target.packed_summaries()?) {
            source.boards.get(&board).map_or(Ok(()), |summary| compare(board, summary, held))?;
        }
        if offered.is_empty() {
            return Ok(());
        }
        let mut held = target.unpacked(|_| true)?;
        held.extend(target.summaries()?);
        for (board, summary) in boards_in(&offered) {
            held.get(&board).map_or(Ok(()), |held| compare(board, summary, held))?;
            *(if held.contains_key(&board) { &mut merged.boards_compared } else { &mut merged.boards_added }) += 1;
        }
        offered.iter().try_for_each(|(&height, (run_id, boards))| {
            let run_id = run_ids.get(run_id).ok_or_else(|| source.store.impossible_row("packed_summaries"))?;
            target.pack(height, *run_id, boards)
        })
    }
}

fn compare(board: Board, offered: &BoardSummary, held: &BoardSummary) -> Result<()> {
    if offered == held {
        return Ok(());
    }
    let [offered, held] = [offered, held].map(BoardSummary::describe);
    Err(Fault::Disagreement(format!(
        "it disagrees on {board}, giving {offered} where the target or an earlier source gives {held}"
    )))
}

/// Clears `summary_only` on each board whose positions are stored, and each square that rests on such.
pub(super) fn note_positions(target: &Store) -> Result<()> {
    target.forget_checked_boards();
    let is_held = "summary_only AND width <= ?2 AND (height <= ?1 OR height = ?1 + 1 AND height = width)";
    for stored in target.packed_boards()?.into_iter().map(Board::landscape) {
        target.update("boards", "summary_only = 0", is_held, params![stored.height(), stored.width()])?;
    }
    Ok(())
}
