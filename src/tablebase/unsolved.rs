//! Says what is not solved, and what it would take.

use super::Oracle;
use crate::census::estimate;
use crate::fault::{Fault, Unsolved};
use crate::{Board, Position, Region};

impl Oracle {
    pub(super) fn position_not_solved(&self, position: &Position) -> Fault {
        let (board, rows) = (Board::around(position), format!("{position:#}"));
        let name = match rows.len() {
            _ if position.rows().last() == Some(&board.width()) => board.to_string(),
            ..=60 => rows,
            _ => format!("this position within {board}"),
        };
        self.not_solved(&name, board)
    }

    pub(super) fn board_not_solved(&self, board: Board) -> Fault {
        self.not_solved(&board.to_string(), board)
    }

    fn not_solved(&self, name: &str, board: Board) -> Fault {
        let limit = board.landscape();
        if let Err(refusal) = Region::new(&[limit], None) {
            return Fault::NotSolved(format!("{name} is not solved, and no run can solve it: {refusal}"));
        }
        let has_summary = match self.board(limit) {
            Ok(summary) => summary.is_some(),
            Err(error) => return error,
        };
        let strip = limit.rests_on();
        Fault::Unsolved(Box::new(Unsolved {
            name: name.into(),
            limit: limit.to_string(),
            has_summary,
            database: Some(self.path.clone()),
            seconds: estimate::work(strip),
            disk_bytes: estimate::disk_bytes(strip) as u64,
        }))
    }
}
