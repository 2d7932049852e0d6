//! What `chomp analyze --values` adds to an answer.

use super::advice::unless_unsolved;
use crate::fault::Result;
use crate::report::Convention;
use crate::report::table::Cell;
use crate::tablebase::Oracle;
use crate::words::counted;
use crate::{Bite, Position};

pub(in crate::cli) struct Values {
    nim_value: Option<u32>,
    remoteness: Option<u32>,
    best_move: Option<Bite>,
    /// Why the first that is missing is not known.
    pub(in crate::cli) shortfall: Option<String>,
}

impl Values {
    pub(in crate::cli) const COLUMNS: [&str; 3] = ["nim_value", "remoteness", "best_move"];

    pub(in crate::cli) fn of(position: &Position, oracle: &Oracle) -> Result<Self> {
        let nim_value = unless_unsolved(oracle.nim_value(position))?;
        let remoteness = unless_unsolved(oracle.remoteness(position))?;
        let best_move = if remoteness.is_ok() { oracle.best_move(position)? } else { None };
        let shortfall = nim_value.clone().and(remoteness.clone()).err();
        Ok(Self { nim_value: nim_value.ok(), remoteness: remoteness.ok(), best_move, shortfall })
    }

    pub(in crate::cli) fn cells(&self) -> [Cell; 3] {
        let best_move = self.best_move.map_or(Cell::Null, |bite| Cell::Json(format!("[{},{}]", bite.row, bite.col)));
        [self.nim_value.map_or(Cell::Null, Cell::count), self.remoteness.map_or(Cell::Null, Cell::count), best_move]
    }

    pub(in crate::cli) fn prose(&self, position: &Position, convention: Convention) -> String {
        let nim_value = self.nim_value.map_or("not known".into(), |value| value.to_string());
        let play = match (self.remoteness, self.best_move) {
            (None, _) => "Its remoteness is not known.".into(),
            (Some(_), None) => "Its remoteness is 0: only the poison is left.".into(),
            (Some(bites), Some(bite)) => format!(
                "Its remoteness is {bites}: the {} takes {}, and starts with {}.",
                if bites % 2 == 1 { "quickest win" } else { "longest defence" },
                counted(bites.into(), "bite"),
                convention.name(bite, position)
            ),
        };
        format!("Its nim-value is {nim_value}.\n{play}\n")
    }
}
