//! The moves that the finished shapes prove.
//!
//! Commands take them from the checksummed verdicts. The table `searched_moves` is a copy for SQL, which is checked.

use std::collections::BTreeSet;

use rusqlite::types::Value;

use super::Store;
use super::rows::row;
use crate::fault::{Fault, Result};
use crate::game::{Known, Searched, Summaries};

/// A row of `searched_moves`: five numbers and the hook.
type Row = ([i64; 5], String);

fn rows_of(known: &Known) -> BTreeSet<Row> {
    let rows = known.iter().flat_map(|(board, list)| {
        list.moves.iter().map(|it| {
            let numbers = [board.height(), board.width(), it.bite.row, it.bite.col, list.is_complete.into()];
            (numbers.map(i64::from), it.hook.clone().unwrap_or_default())
        })
    });
    rows.collect()
}

impl Store {
    /// What the finished shapes prove.
    pub(crate) fn searched(&self) -> Result<Searched> {
        self.verdicts().map(Searched::new)
    }

    /// The boards that have a proved move, and are not among the finished ones.
    pub(crate) fn searched_boards(&self, finished: &Summaries) -> Result<Known> {
        let mut known = self.checked_known()?;
        for (board, list) in &known {
            let Some(truth) = finished.get(board).map(|summary| &summary.winning_moves) else { continue };
            if let Some(denied) = list.moves.iter().find(|known| !truth.contains(&known.bite)) {
                let (file, hook) = (self.path.display(), denied.hook.as_deref().unwrap_or_default());
                return Err(Fault::Disagreement(format!(
                    "in {file}, the shape {hook} and the board {board} disagree on whether {} wins",
                    denied.bite
                )));
            }
        }
        known.retain(|board, _| !finished.contains_key(board));
        Ok(known)
    }

    /// Every board on which the shapes prove a move. It fails unless `searched_moves` says just the same.
    pub(crate) fn checked_known(&self) -> Result<Known> {
        self.at_one_moment(|| {
            let known = self.searched()?.known();
            let board = match self.ignoring_seals(|| self.searched_rows())? {
                Some(stored) => match stored.symmetric_difference(&rows_of(&known)).next() {
                    Some(([height, width, ..], _)) => format!(" on {height}x{width}"),
                    None => return Ok(known),
                },
                None => String::new(),
            };
            Err(self.edited(&format!("the tables searched_moves and shape_verdicts disagree{board}")))
        })
    }

    /// `None` if a value has the wrong type.
    fn searched_rows(&self) -> Result<Option<BTreeSet<Row>>> {
        let sql = "SELECT height, width, bite_row, bite_col, complete, hook FROM main.searched_moves";
        let read = |row: &rusqlite::Row| -> rusqlite::Result<Row> {
            Ok(([row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?], row.get(5)?))
        };
        Ok(self.rows(sql, [], |row| Ok(read(row).ok()))?.into_iter().collect())
    }
}

/// Makes `searched_moves` say what the shapes prove, whatever it said before.
pub(crate) fn write_searched_moves(store: &Store, searched: &Searched) -> Result<()> {
    let (wanted, stored) = (rows_of(&searched.known()), store.searched_rows()?);
    if stored.is_none() {
        store.delete("searched_moves", "true", &[])?;
    }
    let stored = stored.unwrap_or_default();
    for ([height, width, row, col, _], _) in stored.difference(&wanted) {
        store.delete(
            "searched_moves",
            "(height, width, bite_row, bite_col) = (?, ?, ?, ?)",
            &[height, width, row, col],
        )?;
    }
    for (numbers, hook) in wanted.difference(&stored) {
        store.insert("searched_moves", &[&numbers.map(Value::from)[..], row![hook.clone()]].concat())?;
    }
    Ok(())
}
