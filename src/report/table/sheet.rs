//! A table for people: holds back a batch of rows, measures it, and hands it to the typesetter in parts.

use std::io::Write;

use super::arrange::Batch;
use super::latex::Latex;
use super::layout::{Shape, Typesetter};
use super::notation::Finder;
use super::sizes::ColumnSize;
use super::text::Text;
use super::typst::Typst;
use super::{Cell, Format, Style};
use crate::fault::{Fault, Result};
use crate::report::Prose;

/// Rows are held back only to measure them, and no more than this.
const BATCH_ROWS: usize = 1000;
const BATCH_BYTES: usize = 4 << 20;

/// The columns of a part, with the width of each that wraps.
type Outline = Vec<(usize, Option<f32>)>;

pub(crate) struct Sheet {
    style: Style,
    typesetter: Box<dyn Typesetter>,
    shape: Shape,
    columns: Vec<Prose>,
    sizes: Vec<ColumnSize>,
    /// Which columns hold positions or boards. The first batch decides.
    notation: Option<Finder>,
    batch: Vec<Vec<Cell>>,
    batch_bytes: usize,
    /// The part that is still open.
    open: Option<Outline>,
}

impl Sheet {
    pub(super) fn new(style: Style, shape: Shape, columns: Vec<Prose>) -> Self {
        let typesetter: Box<dyn Typesetter> = match style.format {
            Format::Latex => Box::new(Latex::new(style.clone())),
            Format::Typst => Box::new(Typst { style: style.clone() }),
            _ => Box::new(Text { style: style.clone() }),
        };
        let size = |column: &Prose| match style.has_header {
            true => ColumnSize::of_head(column, style.format),
            false => ColumnSize::default(),
        };
        let sizes = columns.iter().map(size).collect();
        Self { style, typesetter, shape, columns, sizes, notation: None, batch: Vec::new(), batch_bytes: 0, open: None }
    }

    pub(super) fn row(&mut self, out: &mut dyn Write, cells: Vec<Cell>) -> Result<()> {
        if self.shape == Shape::List && (self.batch.len() >= BATCH_ROWS || self.batch_bytes >= BATCH_BYTES) {
            self.flush(out, false)?;
        }
        self.batch_bytes += cells.iter().map(Cell::bytes).sum::<usize>();
        self.batch.push(cells);
        Ok(())
    }

    pub(super) fn finish(mut self, out: &mut dyn Write) -> Result<()> {
        self.flush(out, true)?;
        self.typesetter.close(out).and_then(|()| self.typesetter.end(out)).map_err(Fault::output)
    }

    fn measure(&mut self, rows: &mut [Vec<Cell>]) {
        if self.style.finds_notation && self.style.format.is_paged() {
            self.notation.get_or_insert_with(|| Finder::new(&self.columns, rows)).apply(rows);
        }
        for row in rows {
            for (cell, size) in row.iter().zip(&mut self.sizes) {
                size.widen(cell, self.style.format, self.shape);
                size.has_words |= self.open.is_none() && !cell.is_number() && !matches!(cell, Cell::Null | Cell::Blank);
            }
        }
    }

    fn flush(&mut self, out: &mut dyn Write, is_last: bool) -> Result<()> {
        let mut rows = std::mem::take(&mut self.batch);
        self.batch_bytes = 0;
        self.measure(&mut rows);
        let Self { style, typesetter, shape, columns, sizes, open, .. } = self;
        let is_first = open.is_none();
        let (parts, one_page) =
            Batch { style, shape: *shape, columns, sizes, rows: &rows, is_first, is_last }.arrange()?;
        if is_first {
            typesetter.begin(out, one_page).map_err(Fault::output)?;
        }
        for part in &parts {
            let outline = Some(part.slots.iter().map(|slot| (slot.index, slot.wraps.then_some(slot.width))).collect());
            // If it has the columns of the part that is still open, its rows go on in that one.
            if *open != outline || style.is_paginated() || part.blocks > 1 {
                if open.is_some() {
                    typesetter.close(out).map_err(Fault::output)?;
                }
                typesetter.open(out, part, open.is_none()).map_err(Fault::output)?;
                *open = outline;
            }
            typesetter.rows(out, part).map_err(Fault::output)?;
        }
        Ok(())
    }
}
