//! How wide cells and columns are, and how many lines a row takes.

use super::layout::{HEAD_BREAKS, Shape, Slot};
use super::wrap::LONGEST_WORD;
use super::{Cell, Column, text};
use crate::report::measure::{SPACE, ems, line_count, notation_spacing, terminal_width};
use crate::report::prose::Markup;

/// In ems, the least that text which may break anywhere is given.
const NARROWEST_TEXT: f32 = 5.0;
/// In ems, how much wider "× 10" is than the "e" that it stands for.
const TIMES_TEN: f32 = 1.7;

/// The widths that a column's cells so far ask for: in ems on a page, and in characters otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ColumnSize {
    head: f32,
    /// The longest word of the head.
    head_word: f32,
    cells: f32,
    /// The widest piece that cannot be broken.
    unbreakable: f32,
    /// The widest number, up to its decimal point.
    whole_part: f32,
    pub(super) decimals: usize,
    pub(super) has_words: bool,
}

impl ColumnSize {
    pub(super) fn of_head(column: &Column, markup: Markup) -> Self {
        if !is_paged(markup) {
            return Self { head: terminal_width(&column.0.render(markup)) as f32, ..Self::default() };
        }
        let name = column.0.render(Markup::Plain);
        let head_word = name.split_inclusive(HEAD_BREAKS).map(|word| ems(word.trim_end())).fold(0.0, f32::max);
        Self { head: ems(&name), head_word, unbreakable: longest_word(&name), ..Self::default() }
    }

    pub(super) fn widen(&mut self, cell: &Cell, markup: Markup, shape: Shape) {
        if !is_paged(markup) {
            let widest = text::lines(cell, markup, shape).iter().map(|line| terminal_width(line)).max();
            self.cells = self.cells.max(widest.unwrap_or(0) as f32);
            return;
        }
        let mut width = width(cell, shape);
        if let Some(decimals) = cell.decimals() {
            self.whole_part = self.whole_part.max(width - fraction_width(decimals));
            self.decimals = self.decimals.max(decimals);
            width = self.whole_part + fraction_width(self.decimals);
        }
        self.cells = self.cells.max(width);
        self.unbreakable = self.unbreakable.max(match cell {
            Cell::Text(_) | Cell::Blob(_) | Cell::Json(_) => longest_word(&cell.plain()),
            Cell::Notation { items, strong: false } => {
                let item = |item: &String| if item.len() > LONGEST_WORD { NARROWEST_TEXT } else { item_width(item) };
                items.iter().map(item).fold(0.0, f32::max)
            }
            _ => width,
        });
    }

    /// With nothing broken into lines.
    pub(super) fn natural(self) -> f32 {
        self.cells.max(self.head)
    }

    /// With the head in as many lines as it has words, if the cells are that narrow.
    pub(super) fn stacked(self) -> f32 {
        self.cells.max(self.head_word)
    }

    /// With everything broken that can be.
    pub(super) fn least(self) -> f32 {
        self.unbreakable.min(self.stacked())
    }
}

fn is_paged(markup: Markup) -> bool {
    matches!(markup, Markup::Latex | Markup::Typst)
}

fn fraction_width(decimals: usize) -> f32 {
    if decimals == 0 { 0.0 } else { ems(".") + ems("0") * (decimals - 1) as f32 }
}

fn longest_word(text: &str) -> f32 {
    let width = |word: &str| match word.is_ascii() {
        // A capital W is a little more than an em.
        true if word.len() <= LONGEST_WORD => ems(word) + 0.03 * word.matches('W').count() as f32,
        true => NARROWEST_TEXT,
        false => ems(word).min(2.0 * NARROWEST_TEXT),
    };
    text.split(' ').map(width).fold(0.0, f32::max)
}

fn item_width(item: &str) -> f32 {
    ems(item) + notation_spacing(item)
}

/// In ems, on one line or with its items stacked.
fn width(cell: &Cell, shape: Shape) -> f32 {
    let pieces = cell.pieces(Markup::Plain);
    let widths = pieces.iter().map(|piece| item_width(piece));
    let width = match shape {
        Shape::Matrix => widths.fold(0.0, f32::max),
        Shape::List => widths.map(|width| width + SPACE).sum::<f32>() - SPACE,
    };
    let width = if cell.is_number() && pieces[0].contains('e') { width + TIMES_TEN } else { width };
    if cell.is_strong() { width * 1.16 + 0.5 } else { width }
}

/// The lines that text takes in a column that wraps. Ragged lines are seldom full.
fn wrapped_lines(cell: &Cell, slot: &Slot) -> usize {
    let (text, width) = (cell.plain(), width(cell, Shape::List));
    if width <= slot.width {
        return 1;
    }
    ((1.2 * width / slot.width).ceil() as usize).max(line_count(text.split(' ').map(item_width), slot.width))
}

pub(super) fn row_lines(row: &[&Cell], slots: &[Slot], shape: Shape) -> usize {
    let lines = row.iter().zip(slots).map(|(cell, slot)| match cell {
        Cell::Notation { items, .. } if shape == Shape::Matrix => items.len(),
        _ if slot.wraps => wrapped_lines(cell, slot),
        _ => 1,
    });
    lines.max().unwrap_or(1)
}

pub(super) fn head_lines(slots: &[Slot]) -> usize {
    let lines = |slot: &Slot| match slot.wraps {
        true => wrapped_lines(&Cell::Text(slot.column.name().into()), slot),
        false => slot.head_lines().len(),
    };
    slots.iter().map(lines).max().unwrap_or(1)
}
