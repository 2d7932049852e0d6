//! How wide cells and columns are, and how many lines a row takes.

use super::layout::{Shape, Slot};
use super::{Cell, Format, text};
use crate::report::measure::{SPACE, ems, line_count, terminal_width};
use crate::report::prose::{Markup, Prose};

/// Longer words may break anywhere.
pub(super) const LONGEST_WORD: usize = 12;
/// In ems, the least that text which may break anywhere is given.
const NARROWEST_TEXT: f32 = 5.0;
/// In ems, how much wider "× 10" is than the "e" that it stands for.
const TIMES_TEN: f32 = 1.7;

/// The widths that a column's cells so far ask for: in ems on a page, and in characters otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ColumnSize {
    /// With nothing broken into lines.
    pub(super) natural: f32,
    /// With the head broken after every word, and the cells unbroken.
    pub(super) stacked: f32,
    /// The widest piece that cannot be broken.
    unbreakable: f32,
    /// The widest number, up to its decimal point.
    whole_part: f32,
    pub(super) decimals: usize,
    pub(super) has_words: bool,
}

impl ColumnSize {
    pub(super) fn of_head(column: &Prose, format: Format) -> Self {
        if !format.is_paged() {
            return Self { natural: terminal_width(&column.render(format.markup())) as f32, ..Self::default() };
        }
        let name = column.render(Markup::Plain);
        let stacked = words(&name).map(|word| ems(word.trim_end())).fold(0.0, f32::max);
        Self { natural: ems(&name), stacked, unbreakable: longest_word(&name), ..Self::default() }
    }

    pub(super) fn widen(&mut self, cell: &Cell, format: Format, shape: Shape) {
        if !format.is_paged() {
            let widest = text::lines(cell, format.markup(), shape).iter().map(|line| terminal_width(line)).max();
            self.natural = self.natural.max(widest.unwrap_or(0) as f32);
            return;
        }
        let mut width = width(cell, shape);
        if let Some(decimals) = cell.decimals() {
            self.whole_part = self.whole_part.max(width - fraction_width(decimals));
            self.decimals = self.decimals.max(decimals);
            width = self.whole_part + fraction_width(self.decimals);
        }
        (self.natural, self.stacked) = (self.natural.max(width), self.stacked.max(width));
        self.unbreakable = self.unbreakable.max(match cell {
            Cell::Text(_) | Cell::Blob(_) | Cell::Json(_) => longest_word(&cell.plain()),
            Cell::Notation { items, strong: false } => {
                let item = |item: &String| if item.len() > LONGEST_WORD { NARROWEST_TEXT } else { ems(item) };
                items.iter().map(item).fold(0.0, f32::max)
            }
            _ => width,
        });
    }

    /// With everything broken that can be.
    pub(super) fn least(self) -> f32 {
        self.unbreakable.min(self.natural)
    }
}

fn fraction_width(decimals: usize) -> f32 {
    if decimals == 0 { 0.0 } else { ems(".") + ems("0") * (decimals - 1) as f32 }
}

/// Each with the space or underscore that ends it, so that a name such as `n_p_positions` can break too.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive([' ', '_'])
}

fn longest_word(text: &str) -> f32 {
    let width = |word: &str| match word.is_ascii() {
        // A capital W is a little more than an em.
        true if word.len() <= LONGEST_WORD => ems(word) + 0.03 * word.matches('W').count() as f32,
        true => NARROWEST_TEXT,
        false => ems(word).min(2.0 * NARROWEST_TEXT),
    };
    words(text).map(str::trim_end).map(width).fold(0.0, f32::max)
}

/// In ems, on one line or with its items stacked.
pub(super) fn width(cell: &Cell, shape: Shape) -> f32 {
    let pieces = cell.pieces(Markup::Plain);
    let widths = pieces.iter().map(|piece| ems(piece));
    let width = match shape {
        Shape::Matrix => widths.fold(0.0, f32::max),
        Shape::List => widths.map(|width| width + SPACE).sum::<f32>() - SPACE,
    };
    let width = if cell.is_number() && pieces[0].contains('e') { width + TIMES_TEN } else { width };
    if cell.is_strong() { width * 1.16 + 0.5 } else { width }
}

pub(super) fn row_lines(row: &[&Cell], slots: &[Slot], shape: Shape) -> usize {
    let lines = row.iter().zip(slots).map(|(cell, slot)| match cell {
        Cell::Notation { items, .. } if shape == Shape::Matrix => items.len(),
        _ => wrapped_lines(|| cell.plain(), slot),
    });
    lines.max().unwrap_or(1)
}

pub(super) fn head_lines(slots: &[Slot]) -> usize {
    slots.iter().map(|slot| wrapped_lines(|| slot.column.source().into(), slot)).max().unwrap_or(1)
}

fn wrapped_lines(text: impl Fn() -> String, slot: &Slot) -> usize {
    if slot.wraps { line_count(words(&text()), slot.width) } else { 1 }
}
