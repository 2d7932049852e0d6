//! Typst, ruled like booktabs. It needs no package.

use std::io::{self, Write};

use super::layout::{Align, BLOCK_GAP, COLUMN_GAP, LARGEST_SMALL_TYPE, Part, Shape, Slot, Typesetter};
use super::{Cell, Placing, Style, wrap};
use crate::report::prose::Markup;

pub(super) struct Typst {
    pub(super) style: Style,
}

impl Typst {
    /// Selects the table's type. A layout for a given room holds only if that is no larger than was reckoned.
    fn font(&self) -> String {
        match self.style.room.font_size {
            Some(size) => format!("#set text(size: {size}pt)"),
            None if self.style.room.is_given() => format!(
                "#show: body => context {{ set text(size: calc.min(0.9 * text.size, {LARGEST_SMALL_TYPE}pt)); body }}"
            ),
            None => "#set text(size: 0.9em)".into(),
        }
    }

    /// The caption of a table that is no figure.
    fn heading(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut caption = self.style.caption.iter().filter(|_| self.style.is_bare());
        caption.try_for_each(|caption| writeln!(out, "#block[{}]", caption.render(Markup::Typst)))
    }
}

fn cell(cell: &Cell, slot: &Slot, shape: Shape) -> String {
    let mut pieces = wrap::pieces(cell, slot, Markup::Typst);
    for piece in &mut pieces {
        if cell.is_strong() {
            *piece = format!("#strong[{piece}\\*]");
        }
        piece.extend(slot.padding(cell).map(|digits| format!("#hide[{digits}]")));
    }
    format!("[{}]", pieces.join(if shape == Shape::Matrix { " \\ " } else { " " }))
}

impl Typesetter for Typst {
    fn begin(&mut self, out: &mut dyn Write, one_page: bool) -> io::Result<()> {
        writeln!(out, "{}#[", self.style.host().typst_opening(self.style.room))?;
        if self.style.is_numbered() {
            let is_breakable = !one_page || self.style.placing == Placing::Long;
            writeln!(out, "#show figure: set block(breakable: {is_breakable})")?;
            writeln!(out, "#set figure.caption(position: top)\n#show figure.caption: set align(left)")?;
            writeln!(out, "#show figure.caption: block.with(sticky: true, breakable: false)")?;
            let caption = self.style.caption.as_ref().map(|caption| caption.render(Markup::Typst));
            writeln!(out, "#figure(kind: table, caption: [{}])[", caption.unwrap_or_default())?;
        }
        writeln!(out, "{}", self.font())?;
        if self.style.placing != Placing::Bare {
            writeln!(out, "#set align(center)")?;
        }
        writeln!(out, "#set table(stroke: none, inset: (x: {}em, y: 0.35em))", COLUMN_GAP / 2.0)?;
        self.heading(out)
    }

    fn open(&mut self, out: &mut dyn Write, part: &Part, is_first: bool) -> io::Result<()> {
        if !is_first {
            if part.opens_page && self.style.placing == Placing::Overlays {
                writeln!(out, "#pagebreak()")?;
                self.heading(out)?;
            }
            let number = "Table #context counter(figure.where(kind: table)).display(), continued";
            let name = if self.style.is_numbered() { number } else { "Continued" };
            writeln!(out, "#block(sticky: true, below: 0.5em, emph[{name}])")?;
        }
        let each = |write: &dyn Fn(&Slot) -> String| part.slots.iter().map(write).collect::<Vec<_>>().join(", ");
        let widths = each(&|slot| if slot.wraps { format!("{:.2}em", slot.width + part.gap) } else { "auto".into() });
        let aligns = each(&|slot| match slot.align {
            Align::Left => "left".into(),
            Align::Centre => "center".into(),
            Align::Right => "right".into(),
        });
        let is_breakable = !part.is_short || self.style.placing == Placing::Long;
        writeln!(out, "#context block(breakable: {is_breakable}, table(columns: ({widths},), align: ({aligns},),")?;
        if part.gap != COLUMN_GAP {
            writeln!(out, "  inset: (x: {}em),", part.gap / 2.0)?;
        }
        if part.blocks > 1 {
            let gap = |index| format!("{:.1}em", if part.opens_block(index) { BLOCK_GAP - part.gap } else { 0.0 });
            writeln!(out, "  column-gutter: ({},),", (1..part.slots.len()).map(gap).collect::<Vec<_>>().join(", "))?;
        }
        if !self.style.has_header {
            return writeln!(out, "  table.hline(stroke: 0.08em + text.fill),");
        }
        let names = each(&|slot| format!("[{}]", wrap::head(slot, Markup::Typst)));
        writeln!(
            out,
            "  table.header(table.hline(stroke: 0.08em + text.fill), {names}, table.hline(stroke: 0.05em + text.fill)),"
        )
    }

    fn rows(&mut self, out: &mut dyn Write, part: &Part) -> io::Result<()> {
        for row in &part.rows {
            write!(out, " ")?;
            row.iter().zip(&part.slots).try_for_each(|(it, slot)| write!(out, " {},", cell(it, slot, part.shape)))?;
            writeln!(out)?;
        }
        Ok(())
    }

    fn close(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "  table.hline(stroke: 0.08em + text.fill),\n))")
    }

    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(note) = &self.style.note {
            writeln!(out, "#align(left)[{}]", note.render(Markup::Typst))?;
        }
        if self.style.is_numbered() {
            let label = self.style.label.as_ref().map(|label| format!(" <{label}>"));
            writeln!(out, "]{}", label.unwrap_or_default())?;
        }
        writeln!(out, "]")
    }
}
