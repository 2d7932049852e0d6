//! The lines above the first position, and what they say of the columns.

use super::cells;
use crate::{Error, Position, Result};

/// Names of columns that hold no row length. The first is the index that pandas and R write.
const LABELS: [&str; 13] =
    ["", "id", "index", "no", "nr", "number", "name", "label", "note", "notes", "comment", "outcome", "squares"];

/// Whether a line that is no position is a title or a header, and not a position with a slip in it.
pub(super) fn is_heading(line: &str) -> bool {
    let words: Vec<&str> = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let letters = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count();
    let opens_with_words = match words[..] {
        // A rule under a title.
        [] => return line.contains("--") || line.contains("=="),
        [first, ..] if first.starts_with(char::is_alphabetic) => true,
        // "3-row positions", "2025 exam".
        [first, second, ..] => letters(first) == 0 && letters(second) >= 3,
        [_] => false,
    };
    // "l2,5,2" and "first: 5,5,2,2" end as a position does.
    let ending: Vec<_> = cells::split(line, cells::delimiter(line)).into_iter().skip(1).collect();
    let ends_with_rows = ending.last().is_some_and(|cell| cells::is_rows(cell) && cell.len() < 4);
    opens_with_words && !ends_with_rows
}

/// Where each line has its position.
pub(super) struct Layout {
    /// The header's.
    delimiter: char,
    columns: usize,
    place: Place,
}

enum Place {
    /// In one cell, as `analyze` and `sql` write it.
    Cell(usize),
    /// One row in each of these cells, as `export` writes it.
    Rows(Vec<usize>),
    /// A full board, with its height and its width in these cells.
    Board(usize, usize),
}

impl Layout {
    /// `None` if the header names nothing known, so that each line is a position and nothing else.
    pub(super) fn of(header: &str) -> Option<Self> {
        let delimiter = cells::delimiter(header);
        let simplified = |name: &&str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let names: Vec<String> = cells::split(header, delimiter).iter().map(simplified).collect();
        if names.len() < 2 {
            return None;
        }
        let find = |wanted: &[&str]| names.iter().position(|name| wanted.contains(&name.as_str()));
        let rows: Vec<usize> = (1..).map_while(|row| find(&[&format!("row{row}")])).collect();
        let unlabelled: Vec<usize> = (0..names.len()).filter(|&at| !LABELS.contains(&names[at].as_str())).collect();
        let place = if let Some(column) = find(&["position"]) {
            Place::Cell(column)
        } else if !rows.is_empty() && find(&["row0"]).is_none() {
            Place::Rows(rows)
        } else if let Some((height, width)) = find(&["height", "rows"]).zip(find(&["width", "cols", "columns"])) {
            Place::Board(height, width)
        } else {
            match unlabelled[..] {
                _ if unlabelled.len() == names.len() => return None,
                [column] => Place::Cell(column),
                _ => Place::Rows(unlabelled),
            }
        };
        Some(Self { delimiter, columns: names.len(), place })
    }

    /// The numbers of the columns that are read, from 1, unless all are.
    pub(super) fn chosen_columns(&self) -> Option<Vec<usize>> {
        let chosen = match &self.place {
            Place::Cell(column) => vec![*column],
            Place::Rows(columns) => columns.clone(),
            Place::Board(height, width) => vec![*height, *width],
        };
        (chosen.len() < self.columns).then(|| chosen.iter().map(|column| column + 1).collect())
    }

    pub(super) fn position(&self, line: &str) -> Result<Position> {
        let found = cells::split(line, self.delimiter);
        if found.len() > self.columns {
            return Err(Error::Input(format!(
                "it has {} cells, but the header names {}; name every column, and put a position that holds {:?} in quotes",
                found.len(),
                self.columns,
                self.delimiter
            )));
        }
        let cell = |column: usize| found.get(column).copied().unwrap_or_default();
        match &self.place {
            Place::Cell(column) => cells::position(cell(*column)),
            Place::Rows(columns) => cells::from_cells(&columns.iter().copied().map(cell).collect::<Vec<_>>(), line),
            Place::Board(height, width) => format!("{}x{}", cell(*height), cell(*width)).parse(),
        }
    }
}
