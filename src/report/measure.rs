//! How much room text takes, estimated on the wide side.
//!
//! LaTeX and Typst size the columns of a table and break its lines. The estimate serves for what must be settled
//! before they run: where to cut a table into parts, whether to refuse a size, and the layout of a picture.

use std::ops::Range;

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
    // Mathematics has space around the times sign of 4x5, and after commas.
    let times = text.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() && pair[1] == b'x').count();
    let commas = if text.contains('^') { text.matches(',').count() } else { 0 };
    text.chars().map(width).sum::<f32>() + 0.7 * times as f32 + 0.17 * commas as f32
}

pub(super) fn terminal_width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().filter_map(UnicodeWidthChar::width).sum() }
}

/// The points in an em of type of this size. Small sizes of Computer Modern are cut wider.
pub(super) fn em_width(size: f32) -> f32 {
    size.max(0.68 * size + 3.22)
}

/// Deals items of these lengths out to lines or pages, as many to each as fit and at least one.
pub(super) fn runs(widths: impl IntoIterator<Item = f32>, room: f32, gap: f32) -> Vec<Range<usize>> {
    let (mut runs, mut used) = (Vec::<Range<usize>>::new(), 0.0);
    for (index, width) in widths.into_iter().enumerate() {
        match runs.last_mut() {
            Some(run) if used + gap + width <= room => (run.end, used) = (index + 1, used + gap + width),
            _ => {
                runs.push(index..index + 1);
                used = width;
            }
        }
    }
    runs
}

/// How many lines of `room` ems these words take. A word that is longer than a line runs on into the next.
pub(super) fn line_count<'a>(words: impl Iterator<Item = &'a str>, room: f32) -> usize {
    let widths: Vec<f32> = words.map(|word| ems(word.trim_end())).collect();
    // Lines that break inside a word are seldom full.
    let room = room.max(1.0) + 0.01;
    let overrun = widths.iter().filter(|&&width| width > room).map(|width| (1.2 * width / room) as usize);
    runs(widths.iter().copied(), room, SPACE).len().max(1) + overrun.sum::<usize>()
}

/// The points that a caption takes in a document of 10 or 11 points, with its number and the space around it.
pub(super) fn caption_height(caption: &Prose, width: f32, markup: Markup) -> f32 {
    // For LaTeX these are the worst cases: the space that Beamer leaves above and below, and the margins of amsart.
    let (around, beside, line) = if markup == Markup::Typst { (10.0, 0.0, 14.5) } else { (36.0, 36.0, 12.0) };
    let text = format!("Figure 10: {}", caption.render(Markup::Plain));
    around + line * line_count(text.split_inclusive(' '), (width - beside) / 10.0) as f32
}
