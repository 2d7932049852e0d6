//! A table as a typesetter gets it: parts that fit the page.

use std::io::{self, Write};

use super::Cell;
use crate::report::Prose;

/// In ems, between columns and between blocks.
pub(super) const COLUMN_GAP: f32 = 0.9;
pub(super) const BLOCK_GAP: f32 = 2.0;
/// A narrower gap between columns, used if the table then fits, or comes in fewer parts.
pub(super) const TIGHT_GAP: f32 = 0.5;
/// In points. A table of a given size is set in the document's small type, but never larger than this.
pub(super) const LARGEST_SMALL_TYPE: f32 = 10.0;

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
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub(super) column: &'a Prose,
    /// Its place among the table's columns.
    pub(super) index: usize,
    pub(super) align: Align,
    /// In ems on a page, and in characters otherwise.
    pub(super) width: f32,
    /// Whether it is narrower than its head or its text, which the typesetter then breaks into lines.
    pub(super) wraps: bool,
    /// The most characters that any of its numbers has from the decimal point on.
    pub(super) decimals: usize,
}

impl Slot<'_> {
    /// Invisible digits to write after a number, so that its decimal point lines up with the others in its column.
    pub(super) fn padding(&self, cell: &Cell) -> Option<String> {
        let own = cell.decimals().filter(|&own| own < self.decimals)?;
        Some(format!("{:0<1$}", if own == 0 { "." } else { "" }, self.decimals - own))
    }
}

/// One `tabular`: some of the columns, with some of the rows.
#[derive(Clone)]
pub(super) struct Part<'a> {
    pub(super) shape: Shape,
    pub(super) slots: Vec<Slot<'a>>,
    /// How many times the same columns stand side by side.
    pub(super) blocks: usize,
    /// In ems, between columns.
    pub(super) gap: f32,
    pub(super) rows: Vec<Vec<&'a Cell>>,
    /// Whether it should stay on one page.
    pub(super) is_short: bool,
    /// Whether a new float or overlay starts with it, unless it is the first.
    pub(super) opens_page: bool,
}

impl<'a> Part<'a> {
    /// Whether this slot is the first of a block after the first.
    pub(super) fn opens_block(&self, slot: usize) -> bool {
        slot > 0 && slot.is_multiple_of(self.slots.len() / self.blocks)
    }

    /// These rows under the same columns, reading down each block in turn.
    pub(super) fn folded(&self, rows: &[Vec<&'a Cell>], blocks: usize) -> Self {
        let depth = rows.len().div_ceil(blocks);
        let blocks = rows.len().div_ceil(depth.max(1)).max(1);
        let line = |line: usize| {
            let mut cells: Vec<&Cell> = rows[line..].iter().step_by(depth).flatten().copied().collect();
            cells.resize(blocks * self.slots.len(), &Cell::Blank);
            cells
        };
        Self { slots: self.slots.repeat(blocks), blocks, rows: (0..depth).map(line).collect(), ..*self }
    }
}

/// A format for people.
pub(super) trait Typesetter {
    /// `one_page` says that the whole table fits on one.
    fn begin(&mut self, out: &mut dyn Write, one_page: bool) -> io::Result<()>;
    fn open(&mut self, out: &mut dyn Write, part: &Part, is_first: bool) -> io::Result<()>;
    fn rows(&mut self, out: &mut dyn Write, part: &Part) -> io::Result<()>;
    fn close(&mut self, out: &mut dyn Write) -> io::Result<()>;
    fn end(&mut self, out: &mut dyn Write) -> io::Result<()>;
}
