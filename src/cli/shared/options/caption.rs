//! The caption and label of a table or figure.

use super::refuse_any;
use crate::fault::{Fault, Result};
use crate::report::Prose;

const CAPTION: &str = "Caption";

#[derive(Clone, Debug, clap::Args)]
pub(super) struct CaptionArgs {
    /// The caption, as plain text
    #[arg(help_heading = CAPTION, global = true, long, value_name = "TEXT")]
    caption: Option<String>,
    /// The caption as LaTeX, passed through as it is
    #[arg(help_heading = CAPTION, global = true, long, value_name = "TEX")]
    caption_tex: Option<String>,
    /// The caption as Typst, passed through as it is
    #[arg(help_heading = CAPTION, global = true, long, value_name = "MARKUP")]
    caption_typ: Option<String>,
    /// Write no caption and no note
    #[arg(help_heading = CAPTION, global = true, long)]
    pub(super) no_caption: bool,
    /// A name to refer to it by, such as tab:grid
    #[arg(help_heading = CAPTION, global = true, long, value_name = "TEXT", value_parser = parse_label)]
    pub(super) label: Option<String>,
}

impl CaptionArgs {
    /// The flags that give a caption.
    pub(super) fn flags(&self) -> [(&'static str, bool); 3] {
        [("--caption", &self.caption), ("--caption-tex", &self.caption_tex), ("--caption-typ", &self.caption_typ)]
            .map(|(flag, text)| (flag, text.is_some()))
    }

    /// The user's caption, for output that is LaTeX, Typst or neither.
    pub(super) fn caption(&self, is_latex: bool, is_typst: bool) -> Result<Option<Prose>> {
        let given: Vec<&str> =
            self.flags().into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag)).collect();
        if let [first, second, ..] = given[..] {
            return Err(Fault::input(format!("{first} and {second} each give the caption; use one")));
        }
        if self.no_caption {
            refuse_any(self.flags(), "gives a caption, and --no-caption forbids one; use one of them")?;
            refuse_any([("--label", self.label.is_some())], "needs a caption to refer to; leave out --no-caption")?;
        }
        refuse_any([("--caption-tex", self.caption_tex.is_some() && !is_latex)], "is for LaTeX; use --caption")?;
        refuse_any([("--caption-typ", self.caption_typ.is_some() && !is_typst)], "is for Typst; use --caption")?;
        let text = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let raw = text(&self.caption_tex).or_else(|| text(&self.caption_typ));
        Ok(raw.map(Prose::Raw).or_else(|| text(&self.caption).map(Prose::Verbatim)))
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
