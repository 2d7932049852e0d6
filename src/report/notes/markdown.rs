//! A handout as Markdown. Figures are text, so that it is one file.

use super::document::{Block, Document};
use crate::report::figure::Caption;
use crate::report::prose::Markup;

impl Document {
    pub(crate) fn markdown(&self) -> String {
        format!("# {}\n{}", text(&self.title), self.blocks.iter().map(block).collect::<String>())
    }
}

/// Positions are written as in the figures, and as they are typed.
fn text(words: &str) -> String {
    Markup::Markdown.marked(&words.replace('⟨', "(").replace('⟩', ")"))
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(heading) => format!("\n## {}\n", text(heading)),
        Block::Theorem(words) => format!("\n**Theorem.** {}\n", text(words)),
        Block::Proof(words) => format!("\n**Proof.** {}\n", text(words)),
        Block::EndOfProof => String::new(),
        Block::Paragraph(words) | Block::Listing(words) => format!("\n{}\n", text(words)),
        Block::Numbered(items) => {
            let items = (1..).zip(items).map(|(number, item)| format!("{number}. {}\n", text(item)));
            format!("\n{}", items.collect::<String>())
        }
        Block::Figure(strip) => {
            let (figure, caption) = (strip.text(&Caption::None), strip.description.render(Markup::Markdown));
            format!("\n```text\n{figure}```\n\n*{caption}*\n")
        }
    }
}
