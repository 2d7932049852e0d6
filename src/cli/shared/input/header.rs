//! The lines above the first position, and what they say of the columns.

use super::cells;
use crate::Position;
use crate::fault::{Fault, Result};

/// Names of columns that hold no row length. The first is the index that pandas and R write.
const LABELS: [&str; 13] =
    ["", "id", "index", "no", "nr", "number", "name", "label", "note", "notes", "comment", "outcome", "squares"];

/// A line of dashes under a title, or under the header of a Markdown table.
pub(super) fn is_rule(line: &str) -> bool {
    !line.contains(char::is_alphanumeric) && (line.contains("--") || line.contains("=="))
}

/// Whether a line is a title or a header, and not a position with a slip in it.
pub(super) fn is_heading(line: &str) -> bool {
    let cells = cells::split(line, cells::delimiter(line));
    let opening = cells.iter().find(|cell| cell.contains(char::is_alphanumeric)).copied().unwrap_or_default();
    let mut words = opening.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let letters = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count();
    let opens_with_words = words.next().is_some_and(|first| {
        // "3-row positions" and "2025 exam" are titles too.
        first.starts_with(char::is_alphabetic) || (letters(first) == 0 && words.next().map_or(0, letters) >= 3)
    });
    // "l2,5,2" and "first: 5,5,2,2" end as a position does, and "Exam, 2025" does not.
    let is_year = |cell: &str| cell.len() == 4 && cells::is_rows(cell);
    let ends_with_rows = matches!(cells[..], [_, .., last] if !is_year(last) && last.parse::<Position>().is_ok());
    opens_with_words && !ends_with_rows
}

/// Where each line has its position.
pub(super) struct Layout {
    /// The header's.
    delimiter: char,
    columns: usize,
    place: Place,
    /// The header names the columns outright, so it is surely a header and not a title.
    is_explicit: bool,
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
        let board = find(&["height", "rows"]).zip(find(&["width", "cols", "columns"]));
        let named = find(&["position"])
            .map(Place::Cell)
            .or_else(|| (!rows.is_empty() && find(&["row0"]).is_none()).then_some(Place::Rows(rows)))
            .or_else(|| board.map(|(height, width)| Place::Board(height, width)));
        let is_explicit = named.is_some();
        let place = named.or_else(|| match unlabelled[..] {
            _ if unlabelled.len() == names.len() => None,
            [column] => Some(Place::Cell(column)),
            _ => Some(Place::Rows(unlabelled)),
        })?;
        Some(Self { delimiter, columns: names.len(), place, is_explicit })
    }

    /// Whether the line under the header is data, even if it opens with a word.
    pub(super) fn claims(&self, line: &str) -> bool {
        self.is_explicit || self.position(line).is_ok()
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
            return Err(Fault::Input(format!(
                "it has {} cells, but the header names {}; name every column, \
                 and put a position that holds {:?} in quotes",
                found.len(),
                self.columns,
                self.delimiter
            )));
        }
        let cell = |column: usize| found.get(column).copied().unwrap_or_default();
        match &self.place {
            Place::Cell(column) if cell(*column).is_empty() => {
                Err(Fault::Input(format!("column {} should hold a position, but is empty", column + 1)))
            }
            Place::Cell(column) => cells::position(cell(*column)),
            Place::Rows(columns) => cells::from_cells(&columns.iter().copied().map(cell).collect::<Vec<_>>(), line),
            Place::Board(height, width) => Ok(format!("{}x{}", cell(*height), cell(*width)).parse()?),
        }
    }
}
