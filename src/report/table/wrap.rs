//! Places to break a line, for the columns of a page that are narrower than their text.

use super::Cell;
use super::layout::Slot;
use crate::report::escape;
use crate::report::prose::Markup;

/// Longer words may break anywhere.
pub(super) const LONGEST_WORD: usize = 12;

/// A user's text in LaTeX or Typst, in which even a long word can break.
fn breakable(text: &str, markup: Markup) -> String {
    // TeX reads a line at a time into a buffer of fixed size.
    let (gap, long_gap) =
        if markup == Markup::Latex { ("\\hspace{0pt}", "\\hspace{0pt}%\n") } else { ("\\u{200b}", "\\u{200b}") };
    let word = |word: &str| {
        let letters: Vec<char> = word.chars().collect();
        let length = if letters.len() > LONGEST_WORD || !word.is_ascii() { 2 } else { LONGEST_WORD };
        let runs: Vec<String> = letters.chunks(length).map(|run| markup.text(&String::from_iter(run))).collect();
        runs.chunks(8).map(|runs| runs.join(gap)).collect::<Vec<_>>().join(long_gap)
    };
    escape::one_line(text).split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// The pieces of a cell, able to break if its column wraps.
pub(super) fn pieces(cell: &Cell, slot: &Slot, markup: Markup) -> Vec<String> {
    match cell {
        Cell::Text(_) | Cell::Blob(_) | Cell::Json(_) if slot.wraps => vec![breakable(&cell.plain(), markup)],
        Cell::Notation { .. } if slot.wraps => {
            let comma = if markup == Markup::Latex { ",\\allowbreak " } else { ",\\u{200b}" };
            let loosen = |piece: String| if piece.len() > LONGEST_WORD { piece.replace(',', comma) } else { piece };
            cell.pieces(markup).into_iter().map(loosen).collect()
        }
        _ => cell.pieces(markup),
    }
}

/// The lines of a column's head. In a column that wraps it is one, which is able to break.
pub(super) fn head(slot: &Slot, markup: Markup) -> Vec<String> {
    if slot.wraps {
        return vec![breakable(slot.column.name(), markup)];
    }
    slot.head_lines().iter().map(|line| line.render(markup)).collect()
}
