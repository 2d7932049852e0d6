//! Aligned plain text, and Markdown, which is the same with pipes.

use std::io::{self, Write};

use super::layout::{Align, Part, Shape, Slot, Typesetter};
use super::{Cell, Format, Style};
use crate::report::measure::terminal_width;
use crate::report::prose::{Markup, Prose, wrapped};

/// One long value should not pad every other row to its length.
const MOST_PADDING: usize = 80;

pub(super) struct Text {
    pub(super) style: Style,
}

/// The lines of a cell. Only a matrix in plain text has more than one.
pub(super) fn lines(cell: &Cell, markup: Markup, shape: Shape) -> Vec<String> {
    let mut pieces = cell.pieces(markup);
    if pieces.len() != 1 && (markup, shape) != (Markup::Plain, Shape::Matrix) {
        pieces = vec![pieces.join(" ")];
    }
    if cell.is_strong() {
        for piece in &mut pieces {
            *piece = if markup == Markup::Plain { format!("{piece}*") } else { format!("**{piece}**\\*") };
        }
    }
    pieces
}

impl Text {
    fn is_markdown(&self) -> bool {
        self.style.format == Format::Markdown
    }

    fn width(&self, slot: &Slot) -> usize {
        (slot.width as usize).clamp(if self.is_markdown() { 3 } else { 1 }, MOST_PADDING)
    }

    fn line<T: AsRef<str>>(&self, out: &mut dyn Write, part: &Part, texts: impl Iterator<Item = T>) -> io::Result<()> {
        let (start, between, end) = if self.is_markdown() { ("| ", " | ", " |") } else { ("", "  ", "") };
        let mut line = String::from(start);
        for (index, (text, slot)) in texts.zip(&part.slots).enumerate() {
            let spare = self.width(slot).saturating_sub(terminal_width(text.as_ref()));
            let before = match slot.align {
                Align::Left => 0,
                Align::Centre => spare / 2,
                Align::Right => spare,
            };
            line.push_str(if index == 0 { "" } else { between });
            line.push_str(if part.opens_block(index) && !self.is_markdown() { "  " } else { "" });
            line.extend(std::iter::repeat_n(' ', before));
            line.push_str(text.as_ref());
            line.extend(std::iter::repeat_n(' ', spare - before));
        }
        line.push_str(end);
        writeln!(out, "{}", line.trim_end())
    }

    fn paragraph(&self, prose: &Prose) -> String {
        let text = prose.render(self.style.format.markup());
        if self.is_markdown() { format!("*{}*", text.trim()) } else { wrapped(&text, 100) }
    }
}

impl Typesetter for Text {
    fn begin(&mut self, out: &mut dyn Write, _one_page: bool) -> io::Result<()> {
        if let Some(label) = self.style.label.as_ref().filter(|_| self.is_markdown()) {
            writeln!(out, "<a id=\"{label}\"></a>\n")?;
        }
        self.style.caption.iter().try_for_each(|caption| writeln!(out, "{}\n", self.paragraph(caption)))
    }

    fn open(&mut self, out: &mut dyn Write, part: &Part, is_first: bool) -> io::Result<()> {
        if !is_first {
            writeln!(out)?;
        }
        if !self.style.has_header && !self.is_markdown() {
            return Ok(());
        }
        // Markdown has no table without a head, so there it is left empty.
        let name = |slot: &Slot| {
            if self.style.has_header { slot.column.render(self.style.format.markup()) } else { String::new() }
        };
        self.line(out, part, part.slots.iter().map(name))?;
        let rule = |slot: &Slot| {
            let (left, right) = match slot.align {
                Align::Centre if self.is_markdown() => (":", ":"),
                Align::Right if self.is_markdown() => ("", ":"),
                _ => ("", ""),
            };
            format!("{left}{}{right}", "-".repeat(self.width(slot) - left.len() - right.len()))
        };
        self.line(out, part, part.slots.iter().map(rule))
    }

    fn rows(&mut self, out: &mut dyn Write, part: &Part) -> io::Result<()> {
        for row in &part.rows {
            let cells: Vec<Vec<String>> =
                row.iter().map(|cell| lines(cell, self.style.format.markup(), part.shape)).collect();
            for index in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                self.line(out, part, cells.iter().map(|lines| lines.get(index).map_or("", String::as_str)))?;
            }
        }
        Ok(())
    }

    fn close(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.style.note.iter().try_for_each(|note| writeln!(out, "\n{}", self.paragraph(note)))
    }
}
