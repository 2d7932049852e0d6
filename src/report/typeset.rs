//! What tables and figures share in LaTeX and Typst: the document around them, captions and sizes of type.

use super::prose::{Markup, Prose};
use super::room::{Room, SMALLEST_TYPE, TEXT_WIDTH};

/// What a fragment is put in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Host {
    /// The user's own document.
    Theirs,
    Article,
    Slides,
}

/// The text block of Beamer's default slide under a title, and of Typst's default page.
const SLIDE: (f32, f32) = (307.0, 230.0);
const TYPST_TEXT_WIDTH: f32 = 450.0;

impl Host {
    pub(super) fn new(standalone: bool, has_overlays: bool) -> Self {
        match (standalone, has_overlays) {
            (false, _) => Self::Theirs,
            (true, false) => Self::Article,
            (true, true) => Self::Slides,
        }
    }

    pub(super) fn latex_opening(self, packages: &str, room: Room) -> String {
        let packages = format!("\\usepackage{{{packages}}}");
        let (width, height) = (room.width.unwrap_or(0.0).ceil(), room.height.unwrap_or(0.0).ceil());
        let page = |margin: f32, least: (f32, f32)| {
            let (across, down) = (width.max(least.0) + 2.0 * margin, height.max(least.1) + 2.0 * margin);
            format!("paperwidth={across}pt,paperheight={down}pt")
        };
        match self {
            Self::Theirs => format!("% Needs {packages}\n"),
            Self::Article if width <= TEXT_WIDTH && height <= 540.0 => {
                format!("\\documentclass{{article}}\n{packages}\n\\begin{{document}}\n")
            }
            Self::Article => format!(
                "\\documentclass{{article}}\n\\usepackage[{},margin=72pt]{{geometry}}\n{packages}\n\\begin{{document}}\n",
                page(72.0, (TEXT_WIDTH, 650.0))
            ),
            Self::Slides => format!(
                "\\documentclass{{beamer}}\n\\geometry{{{}}}\n{packages}\n\\begin{{document}}\n\\begin{{frame}}\n",
                page(29.0, SLIDE)
            ),
        }
    }

    pub(super) fn latex_closing(self) -> &'static str {
        match self {
            Self::Theirs => "",
            Self::Article => "\\end{document}\n",
            Self::Slides => "\\end{frame}\n\\end{document}\n",
        }
    }

    pub(super) fn typst_opening(self, room: Room) -> String {
        let (width, height) = (room.width.unwrap_or(0.0).ceil(), room.height.unwrap_or(0.0).ceil());
        match self {
            Self::Theirs => "// Needs no package.\n".into(),
            Self::Article if width <= TYPST_TEXT_WIDTH => "#set page(numbering: \"1\")\n".into(),
            Self::Article => format!("#set page(numbering: \"1\", width: {}pt, margin: 72pt)\n", width + 144.0),
            Self::Slides => {
                format!("#set page(width: {}pt, height: {}pt, margin: 28pt)\n", width + 56.0, height + 56.0)
            }
        }
    }
}

/// `\caption` and `\label`, for a table or figure.
pub(super) fn latex_caption(text: Option<&Prose>, label: Option<&str>) -> String {
    let text = text.map(|text| text.render(Markup::Latex)).unwrap_or_default();
    format!("\\caption{{{text}}}{}", label.map(|label| format!("\\label{{{label}}}")).unwrap_or_default())
}

/// Our LaTeX, in which only notation has a bare caret, with its powers in the smallest type.
///
/// TeX would set the powers of small type at 5 or 6 points.
pub(super) fn with_larger_powers(latex: &str) -> String {
    let mut pieces = latex.split("^{");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.filter_map(|piece| piece.split_once('}')).fold(start, |done, (power, rest)| {
        format!("{done}^{{\\mbox{{\\fontsize{{{SMALLEST_TYPE}}}{{{SMALLEST_TYPE}}}\\selectfont${power}$}}}}{rest}")
    })
}

/// The largest size of Computer Modern that is no larger. It comes in no others.
pub(super) fn latex_size(size: f32) -> f32 {
    const SIZES: [f32; 10] = [7.0, 8.0, 9.0, 10.0, 10.95, 12.0, 14.4, 17.28, 20.74, 24.88];
    SIZES.into_iter().rfind(|&cut| cut <= size + 0.01).unwrap_or(SMALLEST_TYPE)
}
