//! A handout as blocks, before it has a format.

use crate::report::figure::Strip;

/// All text is ours, with notation between dollars.
pub(super) enum Block {
    Heading(String),
    Paragraph(String),
    Theorem(String),
    /// The first paragraph of a proof, which runs to the next `EndOfProof`.
    Proof(String),
    EndOfProof,
    /// A paragraph that is mostly notation, so that it cannot be justified.
    Listing(String),
    Numbered(Vec<String>),
    Figure(Strip),
}

pub(crate) struct Document {
    pub(super) title: String,
    pub(super) blocks: Vec<Block>,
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
        self.blocks.push(Block::Theorem(text.into()));
    }

    pub(super) fn proof(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Proof(text.into()));
    }

    pub(super) fn end_proof(&mut self) {
        self.blocks.push(Block::EndOfProof);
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
}
