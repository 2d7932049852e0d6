//! Tables, streamed in constant memory to any format.

mod cell;
mod csv;
mod json;
mod latex;
mod layout;
#[cfg(test)]
mod tests;
mod text;
mod typst;
mod wrap;

use std::io::Write;

pub(crate) use cell::{Cell, Column};
pub(super) use layout::{ems, notation_spacing, terminal_width};

use self::csv::Csv;
use self::json::JsonLines;
use self::layout::{Shape, Sheet, Typesetter};
use super::prose::Prose;
use crate::fault::{Fault, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Csv,
    /// One object on each line.
    Json,
    Markdown,
    Latex,
    Typst,
}

impl Format {
    /// Whether programs read it, so that it has no caption and follows no convention.
    pub(crate) fn is_data(self) -> bool {
        matches!(self, Self::Csv | Self::Json)
    }
}

/// A format, and what surrounds the table in it.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub(crate) format: Format,
    /// A whole LaTeX or Typst document, not a fragment.
    pub(crate) standalone: bool,
    pub(crate) caption: Option<Prose>,
    /// For cross-references. Only letters, digits and `:._-`.
    pub(crate) label: Option<String>,
    /// Goes under the table.
    note: Option<Prose>,
}

impl Style {
    pub(crate) fn new(format: Format) -> Self {
        Self { format, standalone: false, caption: None, label: None, note: None }
    }

    /// Says what the table holds: in the caption, or under the table if the user wrote the caption.
    pub(super) fn described(mut self, description: String) -> Self {
        let place = if self.caption.is_some() { &mut self.note } else { &mut self.caption };
        *place = Some(Prose::Marked(description));
        self
    }

    fn typesetter(self) -> Box<dyn Typesetter> {
        match self.format {
            Format::Latex => Box::new(latex::Latex::new(self)),
            Format::Typst => Box::new(typst::Typst::new(self)),
            _ => Box::new(text::Text::new(self)),
        }
    }
}

/// Writes a table row by row. Call `finish` after the last.
pub(crate) struct TableWriter<'a>(Body<'a>);

enum Body<'a> {
    Csv(Box<Csv<'a>>),
    Json(JsonLines<'a>),
    Sheet(&'a mut dyn Write, Sheet),
}

impl<'a> TableWriter<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, style: Style, columns: Vec<Column>) -> Result<Self> {
        Ok(Self(match style.format {
            Format::Csv => {
                let mut csv = Csv::new(out);
                csv.row(columns.iter().map(|column| Cell::Text(column.name().into()))).map_err(Fault::output)?;
                Body::Csv(Box::new(csv))
            }
            Format::Json => Body::Json(JsonLines::new(out, &columns)),
            _ => Body::Sheet(out, Sheet::new(style.typesetter(), Shape::List, columns)),
        }))
    }

    /// Takes one cell for each column.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> Result<()> {
        match &mut self.0 {
            Body::Csv(csv) => csv.row(cells),
            Body::Json(json) => json.row(cells),
            Body::Sheet(out, sheet) => sheet.row(out, cells.into_iter().collect()),
        }
        .map_err(Fault::output)
    }

    pub(crate) fn finish(self) -> Result<()> {
        match self.0 {
            Body::Csv(csv) => csv.finish(),
            Body::Json(_) => Ok(()),
            Body::Sheet(out, sheet) => sheet.finish(out),
        }
        .map_err(Fault::output)
    }
}

/// Writes, for people, a table whose first column names its rows. Rows may end early.
pub(super) fn write_matrix(
    out: &mut dyn Write,
    style: Style,
    columns: Vec<Column>,
    rows: Vec<Vec<Cell>>,
) -> Result<()> {
    let mut sheet = Sheet::new(style.typesetter(), Shape::Matrix, columns);
    rows.into_iter().try_for_each(|row| sheet.row(out, row)).and_then(|()| sheet.finish(out)).map_err(Fault::output)
}
