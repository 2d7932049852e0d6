//! How much room text takes, estimated without a typesetter.

use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_width::UnicodeWidthChar;

use super::prose::{Markup, Prose};

/// The space between words, in ems.
pub(super) const SPACE: f32 = 0.4;

/// The width of text in ems, erring on the wide side of Computer Modern.
pub(super) fn ems(text: &str) -> f32 {
    let width = |c: char| match c {
        '0'..='9' => 0.5,
        ',' | '.' | ':' | ';' | '!' | '\'' | 'i' | 'l' => 0.3,
        '(' | ')' | '⟨' | '⟩' | ' ' | 'f' | 'j' | 'r' | 's' | 't' => 0.4,
        'm' | 'w' | 'M' | 'W' | '-' => 1.0,
        'a'..='z' => 0.56,
        '\0'..='ſ' => 0.8,
        // pdfLaTeX may print its code point.
        _ => 5.0,
    };
    text.chars().map(width).sum()
}

/// What notation adds to that: mathematics has space around the times sign of 4x5, and after commas.
pub(super) fn notation_spacing(text: &str) -> f32 {
    let times = text.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() && pair[1] == b'x').count();
    let commas = if text.contains('^') { text.matches(',').count() } else { 0 };
    0.7 * times as f32 + 0.17 * commas as f32
}

pub(super) fn terminal_width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().filter_map(UnicodeWidthChar::width).sum() }
}

/// The points in an em of type of this size. Small sizes of Computer Modern are cut wider.
pub(super) fn em_width(size: f32) -> f32 {
    size.max(0.68 * size + 3.22)
}

#[derive(Debug)]
struct Word(f32);

impl Fragment for Word {
    fn width(&self) -> f64 {
        self.0.into()
    }

    fn whitespace_width(&self) -> f64 {
        SPACE.into()
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// How many lines of `room` ems words of these widths take.
pub(super) fn line_count(widths: impl Iterator<Item = f32>, room: f32) -> usize {
    wrap_first_fit(&widths.map(Word).collect::<Vec<_>>(), &[room.into()]).len()
}

/// The points that a caption takes in a document of 10 or 11 points, with its number and the space around it.
pub(super) fn caption_height(caption: &Prose, width: f32, markup: Markup) -> f32 {
    // In LaTeX the most is taken by Beamer around a caption, and by amsart beside it.
    let (around, beside, line) = if markup == Markup::Typst { (10.0, 0.0, 14.5) } else { (36.0, 36.0, 12.0) };
    let text = format!("Figure 10: {}", caption.render(Markup::Plain));
    let words = text.split(' ').map(|word| ems(word) + notation_spacing(word));
    around + line * line_count(words, (width - beside) / 10.0) as f32
}
