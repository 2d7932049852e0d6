//! Fits a table to the page: measures a batch of rows, and cuts it into parts that are narrow enough.

use std::io::{self, Write};
use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::{Cell, Column};
use crate::report::prose::Markup;

/// Rows are held back only to measure them, and no more than this.
const BATCH_ROWS: usize = 1000;
const BATCH_BYTES: usize = 4 << 20;

/// In ems of small type, the narrowest text block among the standard classes.
pub(super) const PAGE_WIDTH: f32 = 35.0;
pub(super) const COLUMN_GAP: f32 = 0.9;
/// The lines that fit on a page under a caption.
const PAGE_LINES: usize = 36;
const TERMINAL_WIDTH: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    List,
    /// Cells are centred with their items stacked, and a part drops the rows that it has nothing of.
    Matrix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

/// A column as a part sets it.
pub(super) struct Slot<'a> {
    pub(super) column: &'a Column,
    pub(super) align: Align,
    /// In ems on a page, and in characters otherwise.
    pub(super) width: f32,
    /// Whether its text must be broken into lines to keep to the width.
    pub(super) wraps: bool,
}

/// Some of the columns, with some of the rows.
pub(super) struct Part<'a> {
    pub(super) shape: Shape,
    pub(super) slots: Vec<Slot<'a>>,
    pub(super) rows: Vec<Vec<&'a Cell>>,
    /// Whether it should stay on one page.
    pub(super) is_short: bool,
}

/// A format for people.
pub(super) trait Typesetter {
    fn markup(&self) -> Markup;
    /// `one_page` says that the whole table fits on one.
    fn begin(&mut self, out: &mut dyn Write, one_page: bool) -> io::Result<()>;
    fn open(&mut self, out: &mut dyn Write, part: &Part) -> io::Result<()>;
    fn rows(&mut self, out: &mut dyn Write, part: &Part) -> io::Result<()>;
    fn close(&mut self, out: &mut dyn Write) -> io::Result<()>;
    fn end(&mut self, out: &mut dyn Write) -> io::Result<()>;
}

/// The width of text in ems, erring on the wide side of Computer Modern.
pub(in crate::report) fn ems(text: &str) -> f32 {
    let width = |c: char| match c {
        '0'..='9' => 0.5,
        ',' | '.' | ':' | ';' | '!' | '\'' | 'i' | 'l' => 0.3,
        '(' | ')' | ' ' | 'f' | 'j' | 'r' | 's' | 't' => 0.4,
        'm' | 'w' | 'M' | 'W' | '-' => 1.0,
        'a'..='z' => 0.56,
        '\0'..='ſ' => 0.8,
        // pdfLaTeX may print its code point.
        _ => 5.0,
    };
    text.chars().map(width).sum()
}

/// What notation adds to that: mathematics has space around the times sign of 4x5, and after commas.
pub(in crate::report) fn notation_spacing(text: &str) -> f32 {
    let times = text.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() && pair[1] == b'x').count();
    let commas = if text.contains('^') { text.matches(',').count() } else { 0 };
    0.7 * times as f32 + 0.17 * commas as f32
}

pub(in crate::report) fn terminal_width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().filter_map(UnicodeWidthChar::width).sum() }
}

pub(super) struct Sheet {
    typesetter: Box<dyn Typesetter>,
    shape: Shape,
    columns: Vec<Column>,
    /// The widest cell so far in each column, and whether it has held only numbers.
    widths: Vec<f32>,
    numeric: Vec<bool>,
    batch: Vec<Vec<Cell>>,
    batch_bytes: usize,
    /// The columns and wrapping of the part that is still open.
    open: Option<(Range<usize>, Vec<bool>)>,
}

impl Sheet {
    pub(super) fn new(typesetter: Box<dyn Typesetter>, shape: Shape, columns: Vec<Column>) -> Self {
        let width = |column: &Column| match typesetter.markup() {
            Markup::Latex | Markup::Typst => ems(&column.0.render(Markup::Plain)),
            markup => terminal_width(&column.0.render(markup)) as f32,
        };
        let (widths, numeric) = (columns.iter().map(width).collect(), vec![true; columns.len()]);
        Self { typesetter, shape, columns, widths, numeric, batch: Vec::new(), batch_bytes: 0, open: None }
    }

    fn is_paged(&self) -> bool {
        matches!(self.typesetter.markup(), Markup::Latex | Markup::Typst)
    }

    pub(super) fn row(&mut self, out: &mut dyn Write, cells: Vec<Cell>) -> io::Result<()> {
        if self.shape == Shape::List && (self.batch.len() >= BATCH_ROWS || self.batch_bytes >= BATCH_BYTES) {
            self.flush(out, false)?;
        }
        for (index, cell) in cells.iter().enumerate().take(self.columns.len()) {
            let width = self.measure(cell);
            self.widths[index] = self.widths[index].max(width);
            // Alignment is settled by the first batch.
            self.numeric[index] &= self.open.is_some() || cell.is_number() || matches!(cell, Cell::Null | Cell::Blank);
            self.batch_bytes += size_of::<Cell>() + 4 * width as usize;
        }
        self.batch.push(cells);
        Ok(())
    }

    pub(super) fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.flush(out, true)?;
        self.typesetter.close(out)?;
        self.typesetter.end(out)
    }

    fn measure(&self, cell: &Cell) -> f32 {
        if !self.is_paged() {
            let lines = super::text::lines(cell, self.typesetter.markup(), self.shape);
            return lines.iter().map(|line| terminal_width(line)).max().unwrap_or(0) as f32;
        }
        let pieces = cell.pieces(Markup::Plain);
        let widths = pieces.iter().map(|piece| ems(piece) + notation_spacing(piece));
        let width = match self.shape {
            Shape::Matrix => widths.fold(0.0, f32::max),
            Shape::List => widths.map(|width| width + 0.4).sum::<f32>() - 0.4,
        };
        if cell.is_strong() { width * 1.16 + 0.5 } else { width }
    }

    /// The width that each column gets. The widest ones wrap, if that lets the table fit.
    fn fitted_widths(&self) -> Vec<f32> {
        const NARROWEST_WRAP: f32 = 11.0;
        if !self.is_paged() || self.shape == Shape::Matrix {
            return self.widths.clone();
        }
        let total = |cap: f32| self.widths.iter().map(|width| width.min(cap) + COLUMN_GAP).sum::<f32>() - COLUMN_GAP;
        let mut caps = (NARROWEST_WRAP as u8..=PAGE_WIDTH as u8).rev().map(f32::from);
        let cap = caps.find(|&cap| total(cap) <= PAGE_WIDTH).unwrap_or(PAGE_WIDTH / 2.0 - 1.0);
        self.widths.iter().map(|width| width.min(cap)).collect()
    }

    /// Cuts the columns after the first into runs that fit beside the first.
    fn runs(&self, widths: &[f32]) -> Vec<Range<usize>> {
        let (room, gap) = match (self.typesetter.markup(), self.shape) {
            _ if self.is_paged() => (PAGE_WIDTH, COLUMN_GAP),
            (_, Shape::List) => (f32::INFINITY, 0.0),
            (Markup::Markdown, Shape::Matrix) => (TERMINAL_WIDTH * 1.6, 3.0),
            (_, Shape::Matrix) => (TERMINAL_WIDTH, 2.0),
        };
        let key = widths.first().copied().unwrap_or(0.0);
        let (mut runs, mut start, mut used) = (Vec::<Range<usize>>::new(), 1, key);
        for (index, width) in widths.iter().enumerate().skip(1) {
            if used + gap + width > room && index > start {
                runs.push(start..index);
                (start, used) = (index, key);
            }
            used += gap + width;
        }
        // A last part of one or two columns looks lost, so it takes some from the part before.
        let fits = |start: usize| key + widths[start..].iter().map(|width| gap + width).sum::<f32>() <= room;
        if let Some(previous) = runs.last_mut() {
            while widths.len() - start < 4 && previous.len() > 4 && fits(start - 1) {
                start -= 1;
                previous.end = start;
            }
        }
        runs.push(start..widths.len().max(1));
        runs
    }

    fn flush(&mut self, out: &mut dyn Write, is_last: bool) -> io::Result<()> {
        let batch = std::mem::take(&mut self.batch);
        self.batch_bytes = 0;
        let widths = self.fitted_widths();
        let runs = self.runs(&widths);
        let mut parts = Vec::new();
        let mut all_lines = 0;
        for run in &runs {
            let indices = || (0..self.columns.len().min(1)).chain(run.clone());
            let slot = |index: usize| Slot {
                column: &self.columns[index],
                align: match self.shape {
                    Shape::Matrix if index > 0 => Align::Centre,
                    _ if self.numeric[index] => Align::Right,
                    _ => Align::Left,
                },
                width: widths[index],
                wraps: widths[index] < self.widths[index],
            };
            let slots: Vec<Slot> = indices().map(slot).collect();
            let rows = batch.iter().filter(|row| row.len() > run.start || self.shape == Shape::List);
            let rows = rows.map(|row| indices().map(|index| row.get(index).unwrap_or(&Cell::Blank)).collect());
            let mut rows: Vec<Vec<&Cell>> = rows.collect();
            if self.shape == Shape::Matrix {
                rows.retain(|row| row[1..].iter().any(|&cell| *cell != Cell::Blank));
            }
            let lines: usize = rows.iter().map(|row| self.lines(row, &slots)).sum();
            all_lines += lines + 3;
            parts.push(Part { shape: self.shape, slots, rows, is_short: is_last && lines + 3 <= PAGE_LINES });
        }
        if self.open.is_none() {
            self.typesetter.begin(out, is_last && all_lines <= PAGE_LINES)?;
        }
        for (part, run) in parts.iter().zip(runs) {
            let plan = Some((run, part.slots.iter().map(|slot| slot.wraps).collect()));
            if self.open != plan {
                if self.open.is_some() {
                    self.typesetter.close(out)?;
                }
                self.typesetter.open(out, part)?;
                self.open = plan;
            }
            self.typesetter.rows(out, part)?;
        }
        Ok(())
    }

    fn lines(&self, row: &[&Cell], slots: &[Slot]) -> usize {
        let lines = row.iter().zip(slots).map(|(cell, slot)| match cell {
            Cell::Notation { items, .. } if self.shape == Shape::Matrix => items.len(),
            _ if slot.wraps => (1.2 * self.measure(cell) / slot.width).ceil() as usize,
            _ => 1,
        });
        lines.max().unwrap_or(1)
    }
}
