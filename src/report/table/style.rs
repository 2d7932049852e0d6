//! How a table is to be written, and what surrounds it.

use crate::report::prose::{Markup, Prose};
use crate::report::room::Room;
use crate::report::typeset::Host;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Csv,
    /// One object on each line
    Json,
    /// Markdown
    #[value(name = "md", alias = "markdown")]
    Markdown,
    /// LaTeX, with booktabs
    #[value(name = "tex", alias = "latex")]
    Latex,
    /// Typst
    #[value(name = "typ", alias = "typst")]
    Typst,
    /// A sequence for the OEIS: an index and a term on each line
    Bfile,
}

impl Format {
    pub(in crate::report) fn markup(self) -> Markup {
        match self {
            Self::Markdown => Markup::Markdown,
            Self::Latex => Markup::Latex,
            Self::Typst => Markup::Typst,
            _ => Markup::Plain,
        }
    }

    /// Whether programs read it, so that it has no caption and follows no convention.
    pub(crate) fn is_data(self) -> bool {
        matches!(self, Self::Csv | Self::Json | Self::Bfile)
    }

    /// Whether it is set on pages, so that it has a size.
    pub(crate) fn is_paged(self) -> bool {
        matches!(self, Self::Latex | Self::Typst)
    }
}

/// How a table sits in its document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Placing {
    /// A float if it has a caption and fits on a page
    #[default]
    #[value(skip)]
    Usual,
    /// A float, continued in more floats if it is long
    #[value(name = "table")]
    Float,
    /// A table that flows over pages; in LaTeX it needs one column
    Long,
    /// A bare table, with no caption but yours
    #[value(name = "none")]
    Bare,
    /// Bare, and shown a slideful at a time
    #[value(skip)]
    Overlays,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Style {
    pub(crate) format: Format,
    /// A whole LaTeX or Typst document, not a fragment.
    pub(crate) standalone: bool,
    pub(crate) caption: Option<Prose>,
    /// For cross-references. Only letters, digits and `:._-`.
    pub(crate) label: Option<String>,
    /// Whether the table says what it holds, in a caption or note of ours.
    pub(crate) describes_itself: bool,
    pub(crate) has_header: bool,
    /// The digits after the point of a real, which only a query gives.
    pub(crate) digits: Option<usize>,
    pub(crate) placing: Placing,
    /// How many blocks a list is folded into, or a matrix is cut into.
    pub(crate) blocks: Option<usize>,
    pub(crate) room: Room,
    /// Whether text may be positions or boards, as it may from a query.
    pub(crate) finds_notation: bool,
    /// Goes under the table.
    pub(super) note: Option<Prose>,
}

impl Style {
    pub(crate) fn new(format: Format) -> Self {
        Self { format, describes_itself: true, has_header: true, ..Self::default() }
    }

    /// Says what the table holds: in the caption, or under the table if the user wrote the caption.
    pub(in crate::report) fn described(mut self, description: String) -> Self {
        let place = if self.caption.is_some() { &mut self.note } else { &mut self.caption };
        *place = self.describes_itself.then_some(Prose::Marked(description));
        self
    }

    pub(super) fn is_numbered(&self) -> bool {
        (self.caption.is_some() || self.label.is_some()) && !self.is_bare()
    }

    pub(crate) fn is_bare(&self) -> bool {
        matches!(self.placing, Placing::Bare | Placing::Overlays)
    }

    /// Whether the user has asked for a layout, so that the table must keep to its room or be refused.
    pub(super) fn is_arranged(&self) -> bool {
        self.format.is_paged() && (self.placing != Placing::Usual || self.blocks.is_some() || self.room.is_given())
    }

    /// Whether the table is cut into pages here. If not, the typesetter breaks it where a page ends.
    pub(super) fn is_paginated(&self) -> bool {
        match self.placing {
            Placing::Long => self.is_arranged() && self.blocks.is_some_and(|blocks| blocks > 1),
            Placing::Bare => self.room.height.is_some(),
            Placing::Usual | Placing::Float | Placing::Overlays => self.is_arranged(),
        }
    }

    pub(super) fn host(&self) -> Host {
        Host::new(self.standalone, self.placing == Placing::Overlays)
    }
}
