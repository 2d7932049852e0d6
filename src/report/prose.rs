//! Sentences with notation in them, written once for every format.
//!
//! Notation is plain ASCII: `4x5`, `(3,3)`, `(42^4,35^6)`, `n-1`, `h <= w`. So `x` is never a variable.
//! Only a handout goes beyond that, with positions in angle brackets: `⟨5,5,2,2⟩`.

use textwrap::WordSplitter;

use super::escape;
use crate::{Board, Position};

/// The languages that people's text is written in. A user chooses among those that notes come in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Markup {
    #[value(skip)]
    Plain,
    /// Markdown
    #[value(name = "md", alias = "markdown")]
    Markdown,
    /// LaTeX
    #[value(name = "tex", alias = "latex")]
    Latex,
    /// Typst
    #[value(name = "typ", alias = "typst")]
    Typst,
    /// HTML and SVG.
    #[value(skip)]
    Xml,
}

/// A sentence or a few.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Prose {
    /// A user's words, in which nothing is special.
    Verbatim(String),
    /// Our words, with notation between dollars.
    Marked(String),
    /// A user's own LaTeX or Typst, passed through as it is.
    Raw(String),
}

impl Prose {
    pub(super) fn render(&self, markup: Markup) -> String {
        match self {
            Self::Verbatim(text) => markup.text(text),
            Self::Marked(text) => markup.marked(text),
            // A comment must not swallow the bracket that follows.
            Self::Raw(text) if text.contains(if markup == Markup::Latex { "%" } else { "//" }) => format!("{text}\n"),
            Self::Raw(text) => text.clone(),
        }
    }

    /// The words as they were given.
    pub(super) fn source(&self) -> &str {
        let (Self::Verbatim(text) | Self::Marked(text) | Self::Raw(text)) = self;
        text
    }

    /// Breaks it after each `separator` into lines that `fits` accepts, where that can be done.
    ///
    /// Notation breaks at commas, and never at spaces.
    pub(super) fn broken(&self, separator: char, fits: impl Fn(&Self) -> bool) -> Vec<Self> {
        let (text, like): (_, fn(String) -> Self) = match self {
            Self::Verbatim(text) => (text, Self::Verbatim),
            Self::Marked(text) => (text, Self::Marked),
            Self::Raw(_) => return vec![self.clone()],
        };
        let is_in_notation = |text: &str| matches!(self, Self::Marked(_)) && text.matches('$').count() % 2 == 1;
        let closed = |line: &str| like(format!("{}{}", line.trim_end(), if is_in_notation(line) { "$" } else { "" }));
        let (mut lines, mut line) = (Vec::new(), String::new());
        let mut pieces: Vec<String> = Vec::new();
        for piece in text.split_inclusive(separator) {
            match pieces.last_mut() {
                Some(last) if last.ends_with(' ') && is_in_notation(last) => last.push_str(piece),
                _ => pieces.push(piece.into()),
            }
        }
        for piece in &pieces {
            if !line.is_empty() && !fits(&closed(&format!("{line}{piece}"))) {
                lines.push(closed(&line));
                line = if is_in_notation(&line) { "$".into() } else { String::new() };
            }
            line.push_str(piece);
        }
        lines.push(closed(&line));
        lines
    }
}

impl Markup {
    pub(super) fn text(self, text: &str) -> String {
        match self {
            Self::Plain => escape::terminal(text),
            Self::Markdown => escape::markdown(text),
            Self::Latex => escape::latex(text),
            Self::Typst => escape::typst(text),
            Self::Xml => escape::xml(text),
        }
    }

    /// Our words, with notation between dollars.
    pub(super) fn marked(self, text: &str) -> String {
        let pieces = text.split('$').enumerate();
        pieces.map(|(index, piece)| if index % 2 == 0 { self.text(piece) } else { self.notation(piece) }).collect()
    }

    pub(super) fn notation(self, notation: &str) -> String {
        if self == Self::Plain || !notation.contains(|c: char| !c.is_ascii_digit() && !"(,)".contains(c)) {
            return notation.to_owned();
        }
        let symbols = || notation.replace('x', "×").replace("<=", "≤").replace(">=", "≥").replace('-', "−");
        match self {
            Self::Latex => {
                let math = raised(notation, |power| format!("^{{{power}}}"));
                let math = math.replace('x', "\\times ").replace("<=", "\\le ").replace(">=", "\\ge ");
                format!("${}$", math.replace('⟨', "\\langle ").replace('⟩', "\\rangle"))
            }
            _ => self.text(&raised(&symbols(), |power| power.chars().map(superscript).collect())),
        }
    }
}

/// Rewrites each `^12` or `^a`.
fn raised(notation: &str, raise: impl Fn(&str) -> String) -> String {
    let mut pieces = notation.split('^');
    let mut written = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (power, rest) = piece.split_at(piece.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(piece.len()));
        written.extend([&raise(power), rest]);
    }
    written
}

fn superscript(c: char) -> char {
    "0123456789ab".find(c).and_then(|at| "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇ".chars().nth(at)).unwrap_or(c)
}

pub(super) const MOST_ROWS_SPELT_OUT: u32 = 6;

/// A position as notation: `(5,5,2,2)`, or `(42^4,35^6)` where that would be long.
pub(crate) fn rows(position: &Position) -> String {
    if position.height() <= MOST_ROWS_SPELT_OUT { format!("({position})") } else { format!("({position:#})") }
}

/// "$4x5$ board" or "position $(5,5,2,2)$", or its size if its rows would fill a line.
pub(super) fn subject(position: &Position) -> String {
    match rows(position) {
        _ if position.is_board() => format!("${}$ board", Board::around(position)),
        rows if rows.len() <= 40 => format!("position ${rows}$"),
        _ => format!("position of {} squares in {} rows", position.squares(), position.height()),
    }
}

/// For captions.
pub(super) const POSITIONS: &str = "A position is its row lengths, longest first, with powers for repeats.";

/// "a", "a and b", "a, b and c".
pub(super) fn listed(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// "1 board", "2 boards".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {}", crate::words::plural(count as u64, noun))
}

/// Breaks lines at spaces.
pub(super) fn wrapped(text: &str, width: usize) -> String {
    textwrap::fill(text, textwrap::Options::new(width).break_words(false).word_splitter(WordSplitter::NoHyphenation))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notation_is_set_in_each_markup() {
        let text = "next, $4x5$ & $(42^4,5^12)$";
        assert_eq!(Markup::Plain.marked(text), "next, 4x5 & (42^4,5^12)");
        assert_eq!(Markup::Markdown.marked(text), "next, 4×5 &amp; (42⁴,5¹²)");
        assert_eq!(Markup::Latex.marked(text), r"next, $4\times 5$ \& $(42^{4},5^{12})$");
    }
}
