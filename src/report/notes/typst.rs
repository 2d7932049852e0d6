//! A handout as Typst. It needs no package.

use super::document::{Block, Document};
use super::figure_rows;
use crate::fault::Result;
use crate::report::Room;
use crate::report::figure::typst;
use crate::report::prose::Markup;
use crate::report::typeset::Host;

/// Typst has no theorems of its own.
const STATEMENTS: &str = "\
#let theorem(body) = block[#counter(\"theorem\").step()*Theorem #context counter(\"theorem\").display().* #emph(body)]
#let proof(body) = block(width: 100%)[_Proof._ #body #h(1fr) $square$]
";

impl Document {
    /// A whole document, or a section of somebody's own.
    pub(crate) fn typst(&self, is_fragment: bool, room: Room) -> Result<String> {
        let body: String = self.blocks.iter().map(|it| block(it, room)).collect::<Result<_>>()?;
        let opening = Host::new(!is_fragment, false).typst_opening(room);
        Ok(format!("{opening}#[\n{STATEMENTS}#heading(numbering: none)[{}]\n{body}]\n", text(&self.title)))
    }
}

fn text(words: &str) -> String {
    Markup::Typst.marked(words)
}

fn block(block: &Block, room: Room) -> Result<String> {
    Ok(match block {
        Block::Heading(words) => format!("\n#heading(level: 2, numbering: none)[{}]\n", text(words)),
        Block::Paragraph(words) => format!("\n{}\n", text(words)),
        Block::Theorem(words) => format!("\n#theorem[{}]\n", text(words)),
        Block::Proof(words) => format!("\n#proof[{}\n", text(words)),
        Block::EndOfProof => "]\n".into(),
        Block::Listing(words) => format!("\n#par(justify: false)[{}]\n", text(words)),
        Block::Numbered(items) => {
            format!("\n{}", items.iter().map(|item| format!("+ {}\n", text(item))).collect::<String>())
        }
        Block::Figure(strip) => {
            let row = |canvas| format!("#block(sticky: true)[\n{}]\n", typst::picture(canvas));
            let rows: String = figure_rows(strip, room)?.iter().map(row).collect();
            format!("\n#align(center)[\n{rows}#text(size: 0.9em)[{}]\n]\n", strip.description.render(Markup::Typst))
        }
    })
}
