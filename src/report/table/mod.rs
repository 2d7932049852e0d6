//! Tables, streamed in constant memory to any format.
//!
//! ```text
//! rows --> csv, json, bfile
//!    \--> sheet (a batch, with its sizes) --> arrange (columns across, pages down) --> text, latex, typst
//! ```

mod arrange;
mod bfile;
mod cell;
mod columns;
mod csv;
mod json;
mod latex;
mod layout;
mod notation;
mod pages;
mod sheet;
mod sizes;
mod style;
#[cfg(test)]
mod tests;
mod text;
mod typst;
mod wrap;

use std::io::Write;

pub(crate) use cell::Cell;
pub(crate) use style::{Format, Placing, Style};

use self::bfile::Bfile;
use self::csv::Csv;
use self::json::JsonLines;
use self::layout::Shape;
use self::sheet::Sheet;
use super::Prose;
use crate::fault::{Fault, Result};

/// Writes a table row by row. Call `finish` after the last.
pub(crate) enum TableWriter<'a> {
    Csv(Box<Csv<'a>>),
    Json(JsonLines<'a>),
    Bfile(&'a mut dyn Write, Bfile),
    Sheet(&'a mut dyn Write, Box<Sheet>),
}

impl<'a> TableWriter<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, style: Style, names: &[impl ToString]) -> Result<Self> {
        let names = names.iter().map(ToString::to_string);
        Ok(match style.format {
            Format::Csv => {
                let mut csv = Csv::new(out);
                if style.has_header {
                    csv.row(names.map(Cell::Text)).map_err(Fault::output)?;
                }
                Self::Csv(Box::new(csv))
            }
            Format::Json => Self::Json(JsonLines::new(out, &Vec::from_iter(names))),
            Format::Bfile => Self::Bfile(out, Bfile::new(&Vec::from_iter(names))?),
            _ => Self::Sheet(out, Box::new(Sheet::new(style, Shape::List, names.map(Prose::Verbatim).collect()))),
        })
    }

    /// Takes one cell for each column.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> Result<()> {
        match self {
            Self::Csv(csv) => csv.row(cells).map_err(Fault::output),
            Self::Json(json) => json.row(cells).map_err(Fault::output),
            Self::Bfile(_, bfile) => bfile.row(cells.into_iter()),
            Self::Sheet(out, sheet) => sheet.row(out, Vec::from_iter(cells)),
        }
    }

    pub(crate) fn finish(self) -> Result<()> {
        match self {
            Self::Csv(csv) => csv.finish().map_err(Fault::output),
            Self::Json(_) => Ok(()),
            Self::Bfile(out, bfile) => bfile.finish(out),
            Self::Sheet(out, sheet) => sheet.finish(out),
        }
    }
}

/// Writes, for people, a table whose first column names its rows. Rows may end early.
pub(super) fn write_matrix(out: &mut dyn Write, style: Style, heads: Vec<Prose>, rows: Vec<Vec<Cell>>) -> Result<()> {
    let mut sheet = Sheet::new(style, Shape::Matrix, heads);
    rows.into_iter().try_for_each(|row| sheet.row(out, row))?;
    sheet.finish(out)
}
