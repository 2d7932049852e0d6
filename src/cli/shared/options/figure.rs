//! What surrounds a figure.

use super::caption::CaptionArgs;
use super::refuse_any;
use crate::fault::Result;
use crate::report::figure::{Caption, Drawing, Presentation};
use crate::report::{Prose, Room};

/// Lettering on a slide, in points, unless the user chooses.
const SLIDE_TYPE: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Float {
    /// A numbered figure, whose caption the document sets
    Figure,
    /// A bare picture, with no caption but yours
    None,
}

#[derive(Clone, Debug, clap::Args)]
pub(in crate::cli) struct FigureArgs {
    /// Write a whole LaTeX or Typst document, not a fragment
    #[arg(long)]
    standalone: bool,
    /// How the figure sits in a LaTeX or Typst document; a caption of yours or a label makes it a figure
    #[arg(long, value_enum, value_name = "KIND")]
    float: Option<Float>,
    #[command(flatten)]
    captions: CaptionArgs,
    #[command(flatten)]
    room: Room,
}

impl FigureArgs {
    pub(in crate::cli) fn has_no_caption(&self) -> bool {
        self.captions.no_caption
    }

    pub(in crate::cli) fn refuse_all(&self, why: &str) -> Result<()> {
        refuse_any([("--standalone", self.standalone), ("--float", self.float.is_some())], why)?;
        refuse_any(self.captions.flags(), why)?;
        refuse_any(self.room.flags(), why).and_then(|()| self.refuse_numbering(why))
    }

    /// The caption of a figure in plain text, which has no other option.
    pub(in crate::cli) fn text_caption(&self, is_bare: bool) -> Result<Caption> {
        refuse_any(self.room.flags(), "is for a figure on a page; use --format svg, tikz or typ")?;
        self.refuse_numbering("is for LaTeX and Typst; use --format tikz or typ")?;
        Ok(self.caption(self.captions.caption(false, false)?, is_bare))
    }

    /// A bare figure, or one on overlays, has no caption of ours.
    pub(in crate::cli) fn presentation(
        &self,
        format: Drawing,
        is_bare: bool,
        has_overlays: bool,
    ) -> Result<Presentation> {
        let theirs = self.captions.caption(format == Drawing::Tikz, format == Drawing::Typst)?;
        if format == Drawing::Svg {
            self.refuse_numbering("is for LaTeX and Typst; use --format tikz or typ")?;
        } else if has_overlays || self.float == Some(Float::None) {
            self.refuse_numbering("needs a numbered figure; leave out --overlays and --float none")?;
        }
        let caption = self.caption(theirs, is_bare || has_overlays || self.float == Some(Float::None));
        let wants_number = self.captions.label.is_some() || matches!(caption, Caption::Theirs(_));
        let is_float = match (format, self.float) {
            _ if has_overlays => false,
            (Drawing::Svg, _) => false,
            (_, Some(float)) => float == Float::Figure,
            (Drawing::Tikz, None) => wants_number,
            (Drawing::Typst, None) => caption != Caption::None,
        };
        // Inside the picture we break the lines, which cannot be done to somebody's markup.
        if !is_float && matches!(caption, Caption::Theirs(Prose::Raw(_))) {
            refuse_any(self.captions.flags(), "needs a numbered figure; use --caption, or write it in your document")?;
        }
        let on_slide = Room { font_size: self.room.font_size.or(Some(SLIDE_TYPE)), ..self.room.on_slide() };
        let room = if has_overlays { on_slide } else { self.room };
        let label = self.captions.label.clone();
        Ok(Presentation { format, standalone: self.standalone, caption, label, is_float, has_overlays, room })
    }

    fn refuse_numbering(&self, why: &str) -> Result<()> {
        refuse_any(
            [("--label", self.captions.label.is_some()), ("--float figure", self.float == Some(Float::Figure))],
            why,
        )
    }

    fn caption(&self, theirs: Option<Prose>, is_bare: bool) -> Caption {
        match theirs {
            Some(words) => Caption::Theirs(words),
            // A label refers to the number in a caption.
            None if self.captions.no_caption || is_bare && self.captions.label.is_none() => Caption::None,
            None => Caption::Ours,
        }
    }
}
