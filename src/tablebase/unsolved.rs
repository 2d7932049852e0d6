//! Says what is not solved, and what it would take.

use std::path::Path;

use super::Tablebase;
use crate::census::estimate;
use crate::{Board, Error, Position, Region};

impl Tablebase {
    pub(super) fn position_not_solved(&self, position: &Position) -> Error {
        let (board, rows) = (Board::around(position), format!("{position:#}"));
        let name = match rows.len() {
            _ if position.rows().last() == Some(&board.width()) => board.to_string(),
            ..=60 => rows,
            _ => format!("this position within {board}"),
        };
        self.not_solved(&name, board)
    }

    pub(super) fn board_not_solved(&self, board: Board) -> Error {
        self.not_solved(&board.to_string(), board)
    }

    fn not_solved(&self, name: &str, board: Board) -> Error {
        let limit = board.landscape();
        if let Err(refusal) = Region::new(&[limit], None) {
            return Error::NotSolved(format!("{name} is not solved, and no run can solve it: {refusal}"));
        }
        let (state, option) = match self.board(limit) {
            Ok(None) => (String::new(), ""),
            Ok(Some(_)) => (format!(": the census has only the summary of {limit}"), " --with-positions"),
            Err(error) => return error,
        };
        let strip = limit.rests_on();
        Error::NotSolved(format!(
            "{name} is not solved{state}; run `chomp enumerate {limit}{option}{}`, which from scratch takes about {} \
             on one core and {} of disk",
            database_option(&self.path),
            rough_time(estimate::work(strip)),
            bytesize::ByteSize(estimate::disk_bytes(strip) as u64).display().si()
        ))
    }
}

/// What makes a command use this database: nothing, if it would anyway.
fn database_option(path: &Path) -> String {
    let usual = std::env::var_os("CHOMP_DB").unwrap_or_else(|| "data/chomp.db".into());
    if path == usual {
        return String::new();
    }
    let path = path.to_string_lossy();
    format!(" --db {}", shlex::try_quote(&path).unwrap_or_else(|_| path.clone()))
}

fn rough_time(seconds: f64) -> String {
    let units =
        [(365.25 * 86400.0, "years"), (86400.0, "days"), (3600.0, "hours"), (60.0, "minutes"), (1.0, "seconds")];
    let unit = units.into_iter().find(|(length, _)| seconds >= 2.0 * length);
    unit.map_or_else(|| "a second".into(), |(length, name)| format!("{:.0} {name}", seconds / length))
}
