//! How a table is written.

use clap::builder::RangedU64ValueParser;

use super::caption::CaptionArgs;
use super::refuse_any;
use crate::fault::Result;
use crate::report::Room;
use crate::report::table::{Format, Placing, Style};

const TABLE: &str = "Table options";

#[derive(Clone, Debug, clap::Args)]
pub(in crate::cli) struct TableArgs {
    /// How to write the table
    #[arg(help_heading = TABLE, global = true, long, value_enum, default_value = "text")]
    format: Format,
    /// Write a whole LaTeX or Typst document, not a fragment
    #[arg(help_heading = TABLE, global = true, long)]
    standalone: bool,
    /// How the table sits in a LaTeX or Typst document
    #[arg(help_heading = TABLE, global = true, long, value_enum, value_name = "KIND")]
    float: Option<Placing>,
    /// Show a bare table a slideful at a time, on Beamer overlays or Typst pages
    #[arg(help_heading = TABLE, global = true, long)]
    overlays: bool,
    /// Fold a list into N blocks side by side, or cut a grid into N
    #[arg(help_heading = TABLE, global = true, long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=100))]
    blocks: Option<usize>,
    /// Leave out the names of the columns
    #[arg(help_heading = TABLE, global = true, long)]
    no_header: bool,
    /// Leave out the note that goes under a table with a caption of yours
    #[arg(help_heading = TABLE, global = true, long)]
    no_note: bool,
    /// Round reals to N digits after the point
    #[arg(help_heading = TABLE, global = true, long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(0..=17))]
    digits: Option<usize>,
    #[command(flatten)]
    captions: CaptionArgs,
    #[command(flatten)]
    room: Room,
}

impl TableArgs {
    pub(in crate::cli) fn style(&self) -> Result<Style> {
        let format = self.format;
        self.refuse_what_is_not_for(format)?;
        let mut style = Style::new(format);
        style.placing = self.placing()?;
        style.caption = self.captions.caption(format == Format::Latex, format == Format::Typst)?;
        style.label.clone_from(&self.captions.label);
        style.describes_itself =
            !(self.captions.no_caption || style.is_bare() || self.no_note && style.caption.is_some());
        style.room = if self.overlays { self.room.on_slide() } else { self.room };
        (style.standalone, style.has_header) = (self.standalone, !self.no_header);
        (style.blocks, style.digits) = (self.blocks, self.digits);
        Ok(style)
    }

    fn refuse_what_is_not_for(&self, format: Format) -> Result<()> {
        if format.is_data() {
            const WHY: &str = "is for people: CSV, JSON and b-files have no caption, label or layout; \
                use --format text, md, tex or typ";
            refuse_any(self.captions.flags(), WHY)?;
            refuse_any([("--label", self.captions.label.is_some()), ("--blocks", self.blocks.is_some())], WHY)?;
        }
        if !format.is_paged() {
            const WHY: &str = "is for a table on a page; use --format tex or typ";
            refuse_any(self.room.flags(), WHY)?;
            refuse_any([("--float", self.float.is_some()), ("--overlays", self.overlays)], WHY)?;
        }
        Ok(())
    }

    fn placing(&self) -> Result<Placing> {
        let placing = match self.float {
            None | Some(Placing::Bare) if self.overlays => Placing::Overlays,
            float => float.unwrap_or(Placing::Usual),
        };
        let is_bare = matches!(placing, Placing::Bare | Placing::Overlays);
        let flows_past_height = placing == Placing::Long && self.room.height.is_some();
        refuse_any([("--overlays", self.overlays && !is_bare)], "shows a bare table; leave out --float")?;
        refuse_any([("--label", is_bare && self.captions.label.is_some())], "needs a number; use --float table")?;
        refuse_any([("--max-height", flows_past_height)], "cannot hold a table that flows; use --float table or none")?;
        Ok(placing)
    }
}
