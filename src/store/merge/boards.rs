//! Merges the tables of boards and winning moves.

use std::collections::BTreeMap;

use rusqlite::params;

use super::Merged;
use super::source::Source;
use crate::fault::{Fault, Result};
use crate::store::boards::record_summary;
use crate::store::{Origin, Store};
use crate::{Board, BoardSummary};

/// A new board comes in as a summary, until the target is seen to hold its positions.
pub(super) fn fold(target: &Store, source: &Source, run_ids: &BTreeMap<i64, i64>, merged: &mut Merged) -> Result<()> {
    // The first two different strips that are known to give the result.
    let mut credit = target.db.prepare(
        "UPDATE boards SET strip = coalesce(strip, ?3), second_strip = CASE WHEN strip <> ?3 THEN ?3 END
         WHERE height = ?1 AND width = ?2 AND second_strip IS NULL AND strip IS NOT ?3",
    )?;
    for (&board, summary) in &source.boards {
        let (height, width) = (board.height(), board.width());
        let known = source.provenance.get(&(height, width)).filter(|_| height <= width);
        let Some((provenance, &run_id)) = known.and_then(|known| Some((known, run_ids.get(&known.run_id)?))) else {
            return Err(source.store.edited(&format!("the row of {board} in the table boards is impossible")));
        };
        match target.listed(board)? {
            Some(held) if held == *summary => merged.boards_compared += 1,
            Some(held) => return Err(disagreement(board, summary, &held)),
            None => {
                record_summary(target, board, summary, Origin { run_id, strip: provenance.strips[0] })?;
                merged.boards_added += 1;
            }
        }
        for strip in provenance.strips.iter().flatten() {
            credit.execute(params![height, width, strip])?;
        }
    }
    Ok(())
}

fn disagreement(board: Board, offered: &BoardSummary, held: &BoardSummary) -> Fault {
    let describe = |summary: &BoardSummary| {
        let moves = crate::words::spaced(&summary.winning_moves);
        format!("{} P-positions and the winning moves [{moves}]", summary.p_positions)
    };
    Fault::Disagreement(format!(
        "it disagrees on {board}, giving {} where the target or an earlier source gives {}",
        describe(offered),
        describe(held)
    ))
}

/// Clears `summary_only` on each board whose positions are stored, and each square that rests on such.
pub(super) fn note_positions(target: &Store) -> Result<()> {
    target.forget_checked_boards();
    let mut clear = target.db.prepare(
        "UPDATE boards SET summary_only = 0
         WHERE summary_only AND width <= ?2 AND (height <= ?1 OR height = ?1 + 1 AND height = width)",
    )?;
    for packed in target.packed_boards()?.into_iter().map(Board::landscape) {
        clear.execute([packed.height(), packed.width()])?;
    }
    Ok(())
}
