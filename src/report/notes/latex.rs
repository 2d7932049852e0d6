//! A handout as LaTeX, with the theorems and proofs of amsthm.

use super::document::{Block, Document};
use super::figure_rows;
use crate::fault::Result;
use crate::report::Room;
use crate::report::figure::tikz;
use crate::report::prose::{Markup, wrapped};
use crate::report::typeset::{Host, with_larger_powers};

const PACKAGES: &str = "amsthm,tikz";

impl Document {
    /// A whole document, or a section of somebody's own that takes its style of theorem if it has one.
    pub(crate) fn latex(&self, is_fragment: bool, room: Room) -> Result<String> {
        let heading = if is_fragment { "subsection" } else { "section" };
        let body: String = self.blocks.iter().map(|it| block(it, heading, room)).collect::<Result<_>>()?;
        let title = text(&self.title);
        if is_fragment {
            return Ok(format!(
                "{}\\ifdefined\\theorem\\else\\newtheorem{{theorem}}{{Theorem}}\\fi\n\\section*{{{title}}}\n\
                 \\begingroup\\setlength{{\\emergencystretch}}{{4em}}\n{body}\n\\par\\endgroup\n",
                Host::Theirs.latex_opening(PACKAGES, room)
            ));
        }
        Ok(format!(
            "\\documentclass[11pt]{{article}}\n\\usepackage[margin=1.2in]{{geometry}}\n\\usepackage{{{PACKAGES}}}\n\
             \\newtheorem{{theorem}}{{Theorem}}\n\
             \\setlength{{\\parindent}}{{0pt}}\n\\setlength{{\\parskip}}{{0.5\\baselineskip}}\n\
             \\setlength{{\\emergencystretch}}{{4em}}\n\\begin{{document}}\n\
             \\begin{{center}}\\LARGE {title}\\end{{center}}\n{body}\n\\end{{document}}\n"
        ))
    }
}

fn text(words: &str) -> String {
    wrapped(&Markup::Latex.marked(words), 100)
}

fn block(block: &Block, heading: &str, room: Room) -> Result<String> {
    Ok(match block {
        Block::Heading(words) => format!("\n\\{heading}*{{{}}}\n", text(words)),
        Block::Paragraph(words) => format!("\n{}\n", text(words)),
        Block::Theorem(words) => format!("\n\\begin{{theorem}}\n{}\n\\end{{theorem}}\n", text(words)),
        Block::Proof(words) => format!("\n\\begin{{proof}}\n{}\n", text(words)),
        Block::EndOfProof => "\\end{proof}\n".into(),
        Block::Listing(words) => format!("\n{{\\raggedright {}\\par}}\n", text(words)),
        Block::Numbered(items) => {
            let items: String = items.iter().map(|item| format!("\\item {}\n", text(item))).collect();
            format!("\n\\begin{{enumerate}}\\setlength{{\\itemsep}}{{0pt}}\n{items}\\end{{enumerate}}\n")
        }
        Block::Figure(strip) => {
            let rows: Vec<String> = figure_rows(strip, room)?.chunks(1).map(tikz::picture).collect::<Result<_>>()?;
            let rows = rows.join("\\par\n");
            format!(
                "\n\\begin{{center}}\n{}\\par\\nopagebreak{{\\small\\interlinepenalty10000 {}\\par}}\n\\end{{center}}\n",
                if room.needs_larger_powers() { with_larger_powers(&rows) } else { rows },
                strip.description.render(Markup::Latex)
            )
        }
    })
}
