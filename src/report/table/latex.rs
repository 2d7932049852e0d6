//! LaTeX with booktabs: floats, long tables, or bare tabulars.

use std::io::{self, Write};

use super::layout::{Align, BLOCK_GAP, COLUMN_GAP, LARGEST_SMALL_TYPE, Part, Shape, Slot, Typesetter};
use super::{Cell, Placing, Style, wrap};
use crate::report::prose::Markup;
use crate::report::typeset::{latex_caption, latex_size, with_larger_powers};

/// LaTeX can hold back only a few floats, so it is made to print them after this many.
const MOST_WAITING_FLOATS: usize = 12;

pub(super) struct Latex {
    style: Style,
    is_float: bool,
    /// The `\caption` with its `\label`, until it has been written.
    caption: Option<String>,
    /// Whether the open part is a longtable.
    is_long: bool,
    pages: usize,
    /// The gap between columns that `\tabcolsep` is now set for.
    gap: f32,
}

impl Latex {
    pub(super) fn new(style: Style) -> Self {
        let caption = style.is_numbered().then(|| latex_caption(style.caption.as_ref(), style.label.as_deref()));
        Self { style, is_float: false, caption, is_long: false, pages: 0, gap: COLUMN_GAP }
    }

    /// LaTeX that we wrote, with its powers no smaller than the smallest type.
    fn notation(&self, latex: String) -> String {
        if self.style.room.needs_larger_powers() { with_larger_powers(&latex) } else { latex }
    }

    /// Selects the table's type. A layout for a given room holds only if that is no larger than was reckoned.
    fn font(&self) -> String {
        let select = |size: f32| format!("\\fontsize{{{size}}}{{{:.1}}}\\selectfont", 1.2 * size);
        match self.style.room.font_size {
            Some(size) => select(latex_size(size)),
            None if self.style.room.is_given() => {
                format!("\\small\\ifdim1em>{}pt{}\\fi", LARGEST_SMALL_TYPE + 0.1, select(LARGEST_SMALL_TYPE))
            }
            None => "\\small".into(),
        }
    }

    fn open_page(&mut self, out: &mut dyn Write) -> io::Result<()> {
        (self.pages, self.gap) = (self.pages + 1, COLUMN_GAP);
        let settings = format!("\\begingroup{}\\setlength{{\\tabcolsep}}{{{}em}}", self.font(), COLUMN_GAP / 2.0);
        if self.style.is_bare() {
            if self.style.placing == Placing::Overlays {
                write!(out, "\\only<{}>{{\\centering", self.pages)?;
            }
            if let Some(caption) = &self.style.caption {
                writeln!(out, "\\par\\noindent{{\\small {}\\par}}\\smallskip", caption.render(Markup::Latex))?;
            }
            return writeln!(out, "{settings}%");
        }
        if self.is_float {
            writeln!(out, "\\begin{{table}}[htbp]")?;
            self.caption.take().iter().try_for_each(|caption| writeln!(out, "{caption}"))?;
        }
        if self.is_stacked() {
            return writeln!(out, "\\par\\medskip{settings}\\centering");
        }
        writeln!(out, "\\par{settings}")
    }

    fn close_page(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.style.placing {
            Placing::Overlays => writeln!(out, "\\par\\endgroup}}%"),
            Placing::Bare => writeln!(out, "\\endgroup"),
            _ if self.is_float => writeln!(out, "\\endgroup\n\\end{{table}}"),
            _ if self.is_stacked() => writeln!(out, "\\endgroup\\medskip"),
            _ => writeln!(out, "\\endgroup"),
        }
    }

    /// Whether parts are plain tabulars one under another, with the least space between.
    fn is_stacked(&self) -> bool {
        self.style.is_arranged() && self.style.placing != Placing::Long
    }

    /// The rules and names above the rows.
    fn head(&self, part: &Part) -> String {
        if !self.style.has_header {
            return "\\toprule".into();
        }
        let name = |slot: &Slot| match wrap::head(slot, Markup::Latex) {
            name if slot.wraps => wrapped_box(&name, slot, 'b'),
            // A longtable sets its head before it has seen its rows. Unless the head is as wide as they are, it
            // stands over the wrong columns until LaTeX is run again.
            name if self.is_long => format!("\\makebox[{:.2}em][{}]{{{name}}}", slot.width, letter(slot)),
            name => name,
        };
        format!("\\toprule\n{} \\\\\n\\midrule", part.slots.iter().map(name).collect::<Vec<_>>().join(" & "))
    }

    /// A row above the head, for a part that is not the first.
    fn continued(&self, part: &Part) -> String {
        let name = if self.style.is_numbered() { "\\tablename~\\thetable, continued" } else { "Continued" };
        // It must not widen the columns.
        format!("\\multicolumn{{{}}}{{c}}{{\\makebox[0pt]{{\\emph{{{name}}}}}}} \\\\\n", part.slots.len())
    }

    fn open_longtable(&mut self, out: &mut dyn Write, part: &Part, is_first: bool) -> io::Result<()> {
        // Every longtable takes a number, which only the one with the caption should.
        if self.caption.is_none() {
            writeln!(out, "\\addtocounter{{table}}{{-1}}")?;
        }
        let head = self.head(part);
        writeln!(out, "\\begin{{longtable}}{}", columns(part))?;
        let caption = self.caption.take();
        let continued = if caption.is_some() || !is_first { self.continued(part) } else { String::new() };
        caption.iter().try_for_each(|caption| writeln!(out, "{caption} \\\\\n{head}\n\\endfirsthead"))?;
        writeln!(out, "{continued}{head}\n\\endhead\n\\bottomrule\n\\endfoot")
    }
}

fn letter(slot: &Slot) -> char {
    match slot.align {
        Align::Left => 'l',
        Align::Centre => 'c',
        Align::Right => 'r',
    }
}

fn columns(part: &Part) -> String {
    let column = |(index, slot): (usize, &Slot)| match part.opens_block(index) {
        true => format!("@{{\\hspace{{{BLOCK_GAP}em}}}}{}", letter(slot)),
        false => letter(slot).into(),
    };
    format!("{{@{{}}{}@{{}}}}", part.slots.iter().enumerate().map(column).collect::<String>())
}

fn wrapped_box(text: &str, slot: &Slot, baseline: char) -> String {
    let ragged = if slot.align == Align::Right { "left" } else { "right" };
    format!("\\parbox[{baseline}]{{{:.2}em}}{{\\ragged{ragged}\\strut {text}\\strut\\par}}", slot.width)
}

fn cell(cell: &Cell, slot: &Slot, shape: Shape) -> String {
    let mut pieces = wrap::pieces(cell, slot, Markup::Latex);
    for piece in &mut pieces {
        // Spaced out, the sizes in neighbouring columns run together.
        if shape == Shape::Matrix {
            *piece = piece.replace("\\times ", "{\\times}");
        }
        if cell.is_strong() {
            *piece = format!("\\textbf{{{}{piece}*}}", if piece.contains('$') { "\\boldmath" } else { "" });
        }
        piece.extend(slot.padding(cell).map(|digits| format!("\\phantom{{{digits}}}")));
    }
    match shape {
        Shape::Matrix if pieces.len() > 1 => {
            format!("\\begin{{tabular}}[t]{{@{{}}c@{{}}}}{}\\end{{tabular}}", pieces.join("\\\\"))
        }
        _ if wrap::may_break(cell, slot) => wrapped_box(&pieces.join(" "), slot, 't'),
        _ => pieces.join(" "),
    }
}

impl Typesetter for Latex {
    fn begin(&mut self, out: &mut dyn Write, one_page: bool) -> io::Result<()> {
        let flows = if self.style.is_arranged() { self.style.placing == Placing::Long } else { !one_page };
        let packages = if flows { "booktabs,longtable" } else { "booktabs" };
        write!(out, "{}", self.style.host().latex_opening(packages, self.style.room))?;
        self.is_float = !flows && (self.style.is_numbered() || self.style.placing == Placing::Float);
        self.open_page(out)?;
        if flows { writeln!(out, "\\setlength{{\\LTcapwidth}}{{\\linewidth}}") } else { Ok(()) }
    }

    fn open(&mut self, out: &mut dyn Write, part: &Part, is_first: bool) -> io::Result<()> {
        let turns_page = part.opens_page && !is_first && (self.is_float || self.style.placing == Placing::Overlays);
        if turns_page {
            self.close_page(out)?;
            if self.is_float && self.pages.is_multiple_of(MOST_WAITING_FLOATS) {
                writeln!(out, "\\clearpage")?;
            }
            self.open_page(out)?;
        }
        if std::mem::replace(&mut self.gap, part.gap) != part.gap {
            writeln!(out, "\\setlength{{\\tabcolsep}}{{{}em}}%", part.gap / 2.0)?;
        }
        let flows = self.style.placing == Placing::Long || !part.is_short || self.caption.is_some();
        self.is_long = flows && !self.is_stacked();
        if self.is_long {
            return self.open_longtable(out, part, is_first);
        }
        let before = match self.is_stacked() {
            false if is_first || self.is_float => "\\begin{center}",
            // A page that ends between two parts is left short, and not stretched.
            false => "\\filbreak\\begin{center}",
            true if is_first || turns_page => "\\noindent",
            true => "\\par\\medskip\\noindent",
        };
        let continued = if is_first { String::new() } else { self.continued(part) };
        writeln!(out, "{before}\\begin{{tabular}}{}\n{continued}{}", columns(part), self.head(part))
    }

    fn rows(&mut self, out: &mut dyn Write, part: &Part) -> io::Result<()> {
        part.rows.iter().try_for_each(|row| {
            let cells: Vec<String> = row.iter().zip(&part.slots).map(|(it, slot)| cell(it, slot, part.shape)).collect();
            writeln!(out, "{} \\\\", self.notation(cells.join(" & ")))
        })
    }

    fn close(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let after = match self.style.is_bare() {
            _ if self.is_long => return writeln!(out, "\\end{{longtable}}"),
            _ if !self.is_stacked() => "\\end{center}",
            true => "%",
            false => "\\par",
        };
        writeln!(out, "\\bottomrule\n\\end{{tabular}}{after}")
    }

    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(note) = &self.style.note {
            let space = if self.is_stacked() { "\\smallskip" } else { "" };
            let note = self.notation(note.render(Markup::Latex));
            writeln!(out, "{space}\\noindent{{\\raggedright\\strut {note}\\strut\\par}}")?;
        }
        self.close_page(out)?;
        write!(out, "{}", self.style.host().latex_closing())
    }
}
