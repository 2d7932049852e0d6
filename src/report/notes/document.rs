//! The text of a handout, as Markdown, LaTeX or Typst. All its words are ours, with notation between dollars.

use crate::fault::Result;
use crate::report::Room;
use crate::report::figure::{Canvas, Caption, Space, Strip, tikz, typst};
use crate::report::prose::{Markup, wrapped};
use crate::report::room::too_wide;
use crate::report::typeset::{Host, with_larger_powers};

const LATEX_DOCUMENT: &str = r"\documentclass[11pt]{article}
\usepackage[margin=1.2in]{geometry}
\usepackage{amsthm,tikz}
\newtheorem{theorem}{Theorem}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}
\setlength{\emergencystretch}{4em}
\begin{document}
\begin{center}\LARGE …\end{center}
";
/// It takes the document's style of theorem, if there is one.
const LATEX_SECTION: &str = r"% Needs \usepackage{amsthm,tikz}
\ifdefined\theorem\else\newtheorem{theorem}{Theorem}\fi
\section*{…}
\begingroup\setlength{\emergencystretch}{4em}
";
/// Typst has no theorems of its own.
const TYPST_SECTION: &str = r#"#[
#let theorem(body) = block[#counter("theorem").step()*Theorem #context counter("theorem").display().* #emph(body)]
#let proof(body) = block(width: 100%)[_Proof._ #body #h(1fr) $square$]
#heading(numbering: none)[…]
"#;

pub(crate) struct Document {
    format: Markup,
    /// Whether it is a section of somebody's own document.
    is_fragment: bool,
    room: Room,
    text: String,
}

impl Document {
    pub(crate) fn new(format: Markup, is_fragment: bool, room: Room) -> Self {
        Self { format, is_fragment, room, text: String::new() }
    }

    /// `forms` is the piece in Markdown, LaTeX and Typst. The words go in place of its `…`.
    fn add(&mut self, forms: [&str; 3], words: impl AsRef<str>) {
        let words = words.as_ref();
        let (form, words) = match self.format {
            Markup::Latex => (forms[1], wrapped(&Markup::Latex.marked(words), 100)),
            Markup::Typst => (forms[2], Markup::Typst.marked(words)),
            // Positions are written as in the figures, and as they are typed.
            other => (forms[0], other.marked(&words.replace('⟨', "(").replace('⟩', ")"))),
        };
        self.text += &form.replace('…', &words);
    }

    pub(super) fn begin(&mut self, title: &str) {
        let typst = Host::new(!self.is_fragment, false).typst_opening(self.room) + TYPST_SECTION;
        self.add(["# …\n", if self.is_fragment { LATEX_SECTION } else { LATEX_DOCUMENT }, &typst], title);
    }

    pub(super) fn finish(mut self) -> String {
        self.add(["", if self.is_fragment { "\n\\par\\endgroup\n" } else { "\n\\end{document}\n" }, "]\n"], "");
        self.text
    }

    pub(super) fn paragraph(&mut self, words: impl AsRef<str>) {
        self.add(["\n…\n"; 3], words);
    }

    pub(super) fn heading(&mut self, words: &str) {
        let latex = if self.is_fragment { "\n\\subsection*{…}\n" } else { "\n\\section*{…}\n" };
        self.add(["\n## …\n", latex, "\n#heading(level: 2, numbering: none)[…]\n"], words);
    }

    pub(super) fn theorem(&mut self, words: impl AsRef<str>) {
        self.add(["\n**Theorem.** …\n", "\n\\begin{theorem}\n…\n\\end{theorem}\n", "\n#theorem[…]\n"], words);
    }

    /// The first paragraph of a proof, which runs to `end_proof`.
    pub(super) fn proof(&mut self, words: impl AsRef<str>) {
        self.add(["\n**Proof.** …\n", "\n\\begin{proof}\n…\n", "\n#proof[…\n"], words);
    }

    pub(super) fn end_proof(&mut self) {
        self.add(["", "\\end{proof}\n", "]\n"], "");
    }

    /// A paragraph that is mostly notation, so that it cannot be justified.
    pub(super) fn listing(&mut self, words: String) {
        self.add(["\n…\n", "\n{\\raggedright …\\par}\n", "\n#par(justify: false)[…]\n"], words);
    }

    pub(super) fn numbered(&mut self, items: &[String]) {
        self.add(["\n", "\n\\begin{enumerate}\\setlength{\\itemsep}{0pt}\n", "\n"], "");
        for (number, item) in (1..).zip(items) {
            self.add([&format!("{number}. …\n"), "\\item …\n", "+ …\n"], item);
        }
        self.add(["", "\\end{enumerate}\n", ""], "");
    }

    pub(super) fn figure(&mut self, strip: Strip) -> Result<()> {
        let caption = strip.description.render(self.format);
        let figure = match self.format {
            Markup::Latex => {
                let rows = self.rows(&strip)?.chunks(1).map(tikz::picture).collect::<Result<Vec<_>>>()?.join("\\par\n");
                let rows = if self.room.needs_larger_powers() { with_larger_powers(&rows) } else { rows };
                let caption = format!("{{\\small\\interlinepenalty10000 {caption}\\par}}");
                format!("\n\\begin{{center}}\n{rows}\\par\\nopagebreak{caption}\n\\end{{center}}\n")
            }
            Markup::Typst => {
                let row = |canvas| format!("#block(sticky: true)[\n{}]\n", typst::picture(canvas));
                let rows: String = self.rows(&strip)?.iter().map(row).collect();
                format!("\n#align(center)[\n{rows}#text(size: 0.9em)[{caption}]\n]\n")
            }
            // As text, so that the handout is one file.
            _ => format!("\n```text\n{}```\n\n*{caption}*\n", strip.text(&Caption::None)),
        };
        self.text += &figure;
        Ok(())
    }

    /// A canvas for each row of a figure's frames, so that a long game can run over the page.
    fn rows(&self, strip: &Strip) -> Result<Vec<Canvas>> {
        let space = Space { width: self.room.width.unwrap_or(Space::default().width), ..Space::default() };
        let rows = strip.clone().with_angle_brackets().rows(space);
        match rows.iter().find(|row| row.width > space.width + 0.01) {
            Some(row) => Err(too_wide("a figure of the notes", row.width, "otherwise choose a smaller board")),
            None => Ok(rows),
        }
    }
}
