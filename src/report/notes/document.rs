//! A handout as blocks, written as Markdown or LaTeX.

use crate::report::figure::Strip;
use crate::report::prose::{Markup, wrapped};

/// All text is ours, with notation between dollars.
enum Block {
    Heading(String),
    Paragraph(String),
    /// A paragraph that opens with a word in bold, such as "Theorem".
    Statement(&'static str, String),
    /// A paragraph that is mostly notation, so that it cannot be justified.
    Listing(String),
    Numbered(Vec<String>),
    Figure(Strip),
}

pub(crate) struct Document {
    title: String,
    blocks: Vec<Block>,
}

impl Document {
    pub(super) fn new(title: String) -> Self {
        Self { title, blocks: Vec::new() }
    }

    pub(super) fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    pub(super) fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    pub(super) fn theorem(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Statement("Theorem", text.into()));
    }

    pub(super) fn proof(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Statement("Proof", text.into()));
    }

    pub(super) fn listing(&mut self, text: String) {
        self.blocks.push(Block::Listing(text));
    }

    pub(super) fn numbered(&mut self, items: Vec<String>) {
        self.blocks.push(Block::Numbered(items));
    }

    pub(super) fn figure(&mut self, strip: Strip) {
        self.blocks.push(Block::Figure(strip));
    }

    /// Figures are text, so that the handout is one file.
    pub(crate) fn markdown(&self) -> String {
        let text = |text: &str| Markup::Markdown.marked(text);
        let block = |block: &Block| match block {
            Block::Heading(heading) => format!("\n## {}\n", text(heading)),
            Block::Statement(kind, words) => format!("\n**{kind}.** {}\n", text(words)),
            Block::Paragraph(words) | Block::Listing(words) => format!("\n{}\n", text(words)),
            Block::Numbered(items) => {
                let items = (1..).zip(items).map(|(number, item)| format!("{number}. {}\n", text(item)));
                format!("\n{}", items.collect::<String>())
            }
            Block::Figure(strip) => {
                format!("\n```text\n{}```\n\n*{}*\n", strip.text(false), strip.description.render(Markup::Markdown))
            }
        };
        format!("# {}\n{}", text(&self.title), self.blocks.iter().map(block).collect::<String>())
    }

    /// A whole document.
    pub(crate) fn latex(&self) -> String {
        let text = |text: &str| wrapped(&Markup::Latex.marked(text), 100);
        let block = |block: &Block| match block {
            Block::Heading(heading) => format!("\n\\section*{{{}}}\n", text(heading)),
            Block::Paragraph(words) => format!("\n{}\n", text(words)),
            Block::Statement(kind, words) => format!("\n\\textbf{{{kind}.}} {}\n", text(words)),
            Block::Listing(words) => format!("\n{{\\raggedright {}\\par}}\n", text(words)),
            Block::Numbered(items) => {
                let items: String = items.iter().map(|item| format!("\\item {}\n", text(item))).collect();
                format!("\n\\begin{{enumerate}}\\setlength{{\\itemsep}}{{0pt}}\n{items}\\end{{enumerate}}\n")
            }
            Block::Figure(strip) => {
                // A picture for each row of frames lets a long game run over the page.
                let rows: Vec<String> = strip.rows().iter().map(|row| row.tikz_picture()).collect();
                let caption = strip.description.render(Markup::Latex);
                format!(
                    "\n\\begin{{center}}\n{}\\par\\nopagebreak{{\\small {caption}\\par}}\n\\end{{center}}\n",
                    rows.join("\\par\n")
                )
            }
        };
        format!(
            "\\documentclass[11pt]{{article}}\n\\usepackage[margin=1.2in]{{geometry}}\n\\usepackage{{tikz}}\n\
             \\setlength{{\\parindent}}{{0pt}}\n\\setlength{{\\parskip}}{{0.5\\baselineskip}}\n\
             \\setlength{{\\emergencystretch}}{{4em}}\n\\begin{{document}}\n\
             \\begin{{center}}\\LARGE {}\\end{{center}}\n{}\n\\end{{document}}\n",
            text(&self.title),
            self.blocks.iter().map(block).collect::<String>()
        )
    }
}
