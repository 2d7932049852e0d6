//! LaTeX with booktabs: a float if the table fits on a page, and otherwise parts that flow over pages.

use std::io::{self, Write};

use super::layout::{Align, COLUMN_GAP, Part, Shape, Slot, Typesetter};
use super::{Cell, Style, wrap};
use crate::report::prose::Markup;

pub(super) struct Latex {
    style: Style,
    is_float: bool,
    /// The `\caption` with its `\label`, until it has been written.
    caption: Option<String>,
    is_long: bool,
    has_parts: bool,
}

impl Latex {
    pub(super) fn new(style: Style) -> Self {
        let text = style.caption.as_ref().map(|caption| caption.render(Markup::Latex));
        let label = style.label.as_ref().map(|label| format!("\\label{{{label}}}"));
        let caption = (text.is_some() || label.is_some())
            .then(|| format!("\\caption{{{}}}{}", text.unwrap_or_default(), label.unwrap_or_default()));
        Self { style, is_float: false, caption, is_long: false, has_parts: false }
    }
}

fn paragraph(text: &str) -> String {
    format!("{{\\raggedright\\strut {text}\\strut\\par}}")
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
    }
    match shape {
        Shape::Matrix if pieces.len() > 1 => {
            format!("\\begin{{tabular}}[t]{{@{{}}c@{{}}}}{}\\end{{tabular}}", pieces.join("\\\\"))
        }
        _ if slot.wraps => wrapped_box(&pieces.join(" "), slot),
        _ => pieces.join(" "),
    }
}

fn wrapped_box(text: &str, slot: &Slot) -> String {
    format!("\\parbox[t]{{{}em}}{}", slot.width, paragraph(text))
}

fn head(slot: &Slot) -> String {
    let name = wrap::head(slot, Markup::Latex);
    if slot.wraps { wrapped_box(&name, slot) } else { name }
}

impl Typesetter for Latex {
    fn markup(&self) -> Markup {
        Markup::Latex
    }

    fn begin(&mut self, out: &mut dyn Write, one_page: bool) -> io::Result<()> {
        let packages = if one_page { "\\usepackage{booktabs}" } else { "\\usepackage{booktabs,longtable}" };
        if self.style.standalone {
            writeln!(out, "\\documentclass{{article}}\n{packages}\n\\begin{{document}}")?;
        } else {
            writeln!(out, "% Needs {packages}")?;
        }
        self.is_float = one_page && self.caption.is_some();
        if let Some(caption) = self.caption.take_if(|_| one_page) {
            writeln!(out, "\\begin{{table}}[htbp]\n{caption}")?;
        }
        writeln!(out, "\\par\\begingroup\\small\\setlength{{\\tabcolsep}}{{{}em}}", COLUMN_GAP / 2.0)?;
        if one_page { Ok(()) } else { writeln!(out, "\\setlength{{\\LTcapwidth}}{{\\linewidth}}") }
    }

    fn open(&mut self, out: &mut dyn Write, part: &Part) -> io::Result<()> {
        let letter = |slot: &Slot| match slot.align {
            Align::Left => 'l',
            Align::Centre => 'c',
            Align::Right => 'r',
        };
        let columns = format!("{{@{{}}{}@{{}}}}", String::from_iter(part.slots.iter().map(letter)));
        self.is_long = !part.is_short || self.caption.is_some();
        // A longtable sets its head before it has seen its rows. Unless the head is as wide as they are, it stands
        // over the wrong columns until LaTeX is run again.
        let name = |slot: &Slot| match head(slot) {
            name if self.is_long && !slot.wraps => {
                format!("\\makebox[{:.2}em][{}]{{{name}}}", slot.width, letter(slot))
            }
            name => name,
        };
        let names: Vec<String> = part.slots.iter().map(name).collect();
        let head = format!("\\toprule\n{} \\\\\n\\midrule", names.join(" & "));
        let is_first = !std::mem::replace(&mut self.has_parts, true);
        if !self.is_long {
            return writeln!(out, "\\begin{{center}}\\begin{{tabular}}{columns}\n{head}");
        }
        // Every longtable takes a number, which only the one with the caption should.
        if !is_first || self.caption.is_none() {
            writeln!(out, "\\addtocounter{{table}}{{-1}}")?;
        }
        writeln!(out, "\\begin{{longtable}}{columns}")?;
        if let Some(caption) = self.caption.take() {
            writeln!(out, "{caption} \\\\\n{head}\n\\endfirsthead")?;
        }
        writeln!(out, "{head}\n\\endhead\n\\bottomrule\n\\endfoot")
    }

    fn rows(&mut self, out: &mut dyn Write, part: &Part) -> io::Result<()> {
        part.rows.iter().try_for_each(|row| {
            let cells: Vec<String> = row.iter().zip(&part.slots).map(|(it, slot)| cell(it, slot, part.shape)).collect();
            writeln!(out, "{} \\\\", cells.join(" & "))
        })
    }

    fn close(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", if self.is_long { "\\end{longtable}" } else { "\\bottomrule\n\\end{tabular}\\end{center}" })
    }

    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(note) = &self.style.note {
            writeln!(out, "\\noindent{}", paragraph(&note.render(Markup::Latex)))?;
        }
        writeln!(out, "\\endgroup")?;
        if self.is_float {
            writeln!(out, "\\end{{table}}")?;
        }
        if self.style.standalone { writeln!(out, "\\end{{document}}") } else { Ok(()) }
    }
}
