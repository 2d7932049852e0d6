//! Finds the columns of a query that hold positions or boards, so that they are set as in any other table.

use super::Cell;
use crate::report::prose::{self, Prose};
use crate::{Board, Position};

/// A column whose name has one of these words may hold positions that could be other text, such as `5,3`.
const POSITION_NAMES: [&str; 3] = ["position", "shape", "hook"];

type Reader = fn(&str) -> Option<String>;

/// For each column, what turns its text into notation.
pub(super) struct Finder(Vec<Option<Reader>>);

impl Finder {
    pub(super) fn new(columns: &[Prose], rows: &[Vec<Cell>]) -> Self {
        let reader = |(index, column): (usize, &Prose)| {
            let name = column.source().to_lowercase();
            let texts = || rows.iter().filter_map(move |row| text(row.get(index)?));
            let has_powers = texts().any(|text| text.contains('^') && text.contains(','));
            let read: Reader =
                if has_powers || POSITION_NAMES.iter().any(|word| name.contains(word)) { position } else { board };
            texts().all(|text| read(text).is_some()).then_some(read)
        };
        Self(columns.iter().enumerate().map(reader).collect())
    }

    pub(super) fn apply(&self, rows: &mut [Vec<Cell>]) {
        for (cell, read) in rows.iter_mut().flat_map(|row| row.iter_mut().zip(&self.0)) {
            if let Some(notation) = read.zip(text(cell)).and_then(|(read, text)| read(text)) {
                *cell = Cell::notation(notation, false);
            }
        }
    }
}

fn text(cell: &Cell) -> Option<&str> {
    if let Cell::Text(text) = cell { Some(text) } else { None }
}

/// Only as SQL writes them, since any other spelling may be a user's own text.
fn position(text: &str) -> Option<String> {
    let is_plain =
        text.split([',', '^']).all(|number| number.parse::<u32>().is_ok() && !number.starts_with(['0', '+']));
    is_plain.then(|| text.parse::<Position>().ok()).flatten().map(|it| prose::rows(&it)).or_else(|| board(text))
}

fn board(text: &str) -> Option<String> {
    text.parse::<Board>().ok().map(|board| board.to_string()).filter(|name| name == text)
}
