//! The options that mean the same wherever a table is written or a bite is named.

use crate::fault::{Fault, Result};
use crate::report::figure::Canvas;
use crate::report::table::{Format, Style};
use crate::report::{Convention, Corner, Naming, Prose};

const TABLE: &str = "Table options";
const CONVENTIONS: &str = "Conventions (CSV, JSON and SQL never follow them)";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum TableFormat {
    Text,
    Csv,
    /// One object on each line
    Json,
    /// Markdown
    #[value(alias = "markdown")]
    Md,
    /// LaTeX, with booktabs
    #[value(alias = "latex")]
    Tex,
    /// Typst
    #[value(alias = "typst")]
    Typ,
}

#[derive(Clone, Debug, clap::Args)]
pub(in crate::cli) struct TableArgs {
    /// How to write the table
    #[arg(help_heading = TABLE, global = true, long, value_enum, default_value = "text")]
    format: TableFormat,
    /// Write a whole LaTeX or Typst document, not a fragment
    #[arg(help_heading = TABLE, global = true, long)]
    standalone: bool,
    /// The caption, as plain text
    #[arg(help_heading = TABLE, global = true, long, value_name = "TEXT")]
    caption: Option<String>,
    /// A name to refer to the table by, such as tab:grid
    #[arg(help_heading = TABLE, global = true, long, value_name = "TEXT", value_parser = parse_label)]
    label: Option<String>,
}

impl TableArgs {
    pub(in crate::cli) fn style(&self) -> Result<Style> {
        let mut style = Style::new(match self.format {
            TableFormat::Text => Format::Text,
            TableFormat::Csv => Format::Csv,
            TableFormat::Json => Format::Json,
            TableFormat::Md => Format::Markdown,
            TableFormat::Tex => Format::Latex,
            TableFormat::Typ => Format::Typst,
        });
        if style.format.is_data() && (self.caption.is_some() || self.label.is_some()) {
            return Err(Fault::Input(
                "CSV and JSON have no caption or label; use --format text, md, tex or typ".into(),
            ));
        }
        style.standalone = self.standalone;
        style.caption = self.caption.clone().filter(|caption| !caption.trim().is_empty()).map(Prose::Verbatim);
        style.label.clone_from(&self.label);
        Ok(style)
    }
}

/// A label cannot be escaped, since the document must spell it the same way.
fn parse_label(text: &str) -> Result<String, String> {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || ":._-".contains(c));
    if is_plain && text.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return Ok(text.to_owned());
    }
    Err("start with a letter or digit, and use only those and : . _ -, as in tab:grid".into())
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Poison {
    TopLeft,
    BottomLeft,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Index {
    #[value(name = "1")]
    One,
    #[value(name = "0")]
    Zero,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum BiteName {
    Square,
    Size,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub(in crate::cli) struct ConventionArgs {
    /// The corner that the poison is drawn in; rows are counted from it either way
    #[arg(help_heading = CONVENTIONS, global = true, long, value_enum, value_name = "CORNER")]
    #[arg(default_value = "top-left")]
    poison: Poison,
    /// The number of the poison's row and column
    #[arg(help_heading = CONVENTIONS, global = true, long, value_enum, value_name = "N", default_value = "1")]
    index: Index,
    /// Name a first move by the square bitten, as in (3,3), or by the size of the piece eaten, as in 2x3
    #[arg(help_heading = CONVENTIONS, global = true, long, value_enum, value_name = "NAME", default_value = "square")]
    bite: BiteName,
}

impl ConventionArgs {
    pub(in crate::cli) fn convention(self) -> Convention {
        Convention {
            poison: if matches!(self.poison, Poison::TopLeft) { Corner::TopLeft } else { Corner::BottomLeft },
            zero_based: matches!(self.index, Index::Zero),
            naming: if matches!(self.bite, BiteName::Square) { Naming::Square } else { Naming::Size },
        }
    }
}

/// What surrounds a figure.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(in crate::cli) struct FigureArgs {
    /// Write a whole LaTeX document, not a TikZ fragment
    #[arg(long)]
    standalone: bool,
    /// Leave out the caption, to write your own
    #[arg(long)]
    pub(in crate::cli) no_caption: bool,
}

impl FigureArgs {
    pub(in crate::cli) fn svg(self, canvas: Canvas) -> String {
        self.captioned(canvas).svg()
    }

    pub(in crate::cli) fn tikz(self, canvas: Canvas) -> Result<String> {
        self.captioned(canvas).tikz(self.standalone)
    }

    fn captioned(self, mut canvas: Canvas) -> Canvas {
        if !self.no_caption {
            canvas.add_caption();
        }
        canvas
    }
}
