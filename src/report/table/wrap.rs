//! Marks where the typesetter may break a line, in a column that is narrower than its text.

use super::Cell;
use super::layout::{Shape, Slot};
use super::sizes::{LONGEST_WORD, width, words};
use crate::report::escape;
use crate::report::prose::Markup;

/// A cell that surely fits is left bare, so that the source is easy to edit.
pub(super) fn may_break(cell: &Cell, slot: &Slot) -> bool {
    slot.wraps && !cell.is_number() && width(cell, Shape::List) > slot.width
}

/// A user's text in LaTeX or Typst, in which even a long word can break.
fn breakable(text: &str, markup: Markup) -> String {
    // TeX reads a line at a time into a buffer of fixed size, so its source needs a line break now and then.
    let (gap, long_gap) =
        if markup == Markup::Latex { ("\\hspace{0pt}", "\\hspace{0pt}%\n") } else { ("\\u{200b}", "\\u{200b}") };
    let word = |word: &str| {
        let letters: Vec<char> = word.trim_end_matches(' ').chars().collect();
        let length = if letters.len() > LONGEST_WORD || !word.is_ascii() { 2 } else { LONGEST_WORD };
        let runs: Vec<String> = letters.chunks(length).map(|run| markup.text(&String::from_iter(run))).collect();
        let end = if word.ends_with('_') { long_gap } else { &word[word.trim_end_matches(' ').len()..] };
        runs.chunks(8).map(|runs| runs.join(gap)).collect::<Vec<_>>().join(long_gap) + end
    };
    words(&escape::one_line(text)).map(word).collect()
}

/// The pieces of a cell, able to break if it may be wider than its column.
pub(super) fn pieces(cell: &Cell, slot: &Slot, markup: Markup) -> Vec<String> {
    match cell {
        Cell::Text(_) | Cell::Blob(_) | Cell::Json(_) if may_break(cell, slot) => {
            vec![breakable(&cell.plain(), markup)]
        }
        Cell::Notation { .. } if may_break(cell, slot) => {
            let comma = if markup == Markup::Latex { ",\\allowbreak " } else { ",\\u{200b}" };
            let loosen = |piece: String| if piece.len() > LONGEST_WORD { piece.replace(',', comma) } else { piece };
            cell.pieces(markup).into_iter().map(loosen).collect()
        }
        _ => cell.pieces(markup),
    }
}

pub(super) fn head(slot: &Slot, markup: Markup) -> String {
    if slot.wraps { breakable(slot.column.source(), markup) } else { slot.column.render(markup) }
}
