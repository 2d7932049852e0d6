//! Typst, ruled like booktabs. It needs no package.

use std::io::{self, Write};

use super::layout::{Align, COLUMN_GAP, Part, Shape, Slot, Typesetter};
use super::{Cell, Style, wrap};
use crate::report::prose::Markup;

pub(super) struct Typst {
    style: Style,
}

impl Typst {
    pub(super) fn new(style: Style) -> Self {
        Self { style }
    }

    fn is_figure(&self) -> bool {
        self.style.caption.is_some() || self.style.label.is_some()
    }
}

fn cell(cell: &Cell, slot: &Slot, shape: Shape) -> String {
    let mut pieces = wrap::pieces(cell, slot, Markup::Typst);
    for piece in &mut pieces {
        if cell.is_strong() {
            *piece = format!("#strong[{piece}\\*]");
        }
    }
    format!("[{}]", pieces.join(if shape == Shape::Matrix { " \\ " } else { " " }))
}

impl Typesetter for Typst {
    fn markup(&self) -> Markup {
        Markup::Typst
    }

    fn begin(&mut self, out: &mut dyn Write, one_page: bool) -> io::Result<()> {
        let opening = if self.style.standalone { "#set page(numbering: \"1\")" } else { "// Needs no package." };
        writeln!(out, "{opening}\n#[")?;
        if self.is_figure() {
            writeln!(out, "#show figure: set block(breakable: {})", !one_page)?;
            writeln!(out, "#set figure.caption(position: top)\n#show figure.caption: set align(left)")?;
            let caption = self.style.caption.as_ref().map(|caption| caption.render(Markup::Typst));
            writeln!(out, "#figure(kind: table, caption: [{}])[", caption.unwrap_or_default())?;
        }
        writeln!(out, "#set text(size: 0.9em)\n#set align(center)")?;
        writeln!(out, "#set table(stroke: none, inset: (x: {}em, y: 0.35em))", COLUMN_GAP / 2.0)
    }

    fn open(&mut self, out: &mut dyn Write, part: &Part) -> io::Result<()> {
        let each = |write: &dyn Fn(&Slot) -> String| part.slots.iter().map(write).collect::<Vec<_>>().join(", ");
        let widths = each(&|slot| if slot.wraps { format!("{:.1}em", slot.width + COLUMN_GAP) } else { "auto".into() });
        let aligns = each(&|slot| match slot.align {
            Align::Left => "left".into(),
            Align::Centre => "center".into(),
            Align::Right => "right".into(),
        });
        let names = each(&|slot| format!("[{}]", wrap::head(slot, Markup::Typst)));
        writeln!(out, "#block(breakable: {}, table(columns: ({widths},), align: ({aligns},),", !part.is_short)?;
        writeln!(out, "  table.header(table.hline(stroke: 0.08em), {names}, table.hline(stroke: 0.05em)),")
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
        writeln!(out, "  table.hline(stroke: 0.08em),\n))")
    }

    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(note) = &self.style.note {
            writeln!(out, "#align(left)[{}]", note.render(Markup::Typst))?;
        }
        if self.is_figure() {
            let label = self.style.label.as_ref().map(|label| format!(" <{label}>"));
            writeln!(out, "]{}", label.unwrap_or_default())?;
        }
        writeln!(out, "]")
    }
}
