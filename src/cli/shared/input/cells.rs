//! One line, as the cells of a spreadsheet and then as a position.

use crate::Position;
use crate::fault::{Fault, Result};
use crate::game::TIMES;

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
/// What R and pandas write where a short position has no row.
const ABSENT: [&str; 4] = ["", "NA", "NaN", "nan"];

/// The characters of a line that are outside double quotes, with their places.
fn unquoted(line: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_quoted = false;
    line.char_indices().filter(move |&(_, c)| {
        is_quoted ^= c == '"';
        !is_quoted
    })
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|' | '\u{200b}')
}

/// Where a comment could start: at each `#` or `//` outside quotes.
pub(super) fn comment_marks(line: &str) -> impl Iterator<Item = usize> {
    unquoted(line).filter(|&(at, c)| matches!(c, '#' | '/') && opens_comment(&line[at..])).map(|(at, _)| at)
}

fn opens_comment(rest: &str) -> bool {
    // A spreadsheet's #N/A or #REF! stands for a value, and must not shorten a position.
    let word = rest.split(|c| is_padding(c) || c == '"').next().unwrap_or_default();
    let is_error_value = word == "#N/A" || (word.ends_with(['!', '?']) && !word.contains(char::is_lowercase));
    (rest.starts_with('#') && !is_error_value) || rest.starts_with("//")
}

/// The line from its first sign on.
pub(super) fn opening(line: &str) -> &str {
    line.trim_start_matches(|c| is_padding(c) || c == '"')
}

/// Whether the whole line is a comment. There `%` and a Markdown fence open one too.
pub(super) fn is_comment(line: &str) -> bool {
    let start = opening(line);
    opens_comment(start) || start.starts_with('%') || start.starts_with("```")
}

pub(super) fn without_comment(line: &str) -> &str {
    if is_comment(line) { "" } else { comment_marks(line).next().map_or(line, |at| &line[..at]) }
}

pub(super) fn is_blank(line: &str) -> bool {
    line.chars().all(|c| is_padding(c) || c == '"')
}

/// What parts the cells of this line. Any other separator is then inside a cell.
pub(super) fn delimiter(line: &str) -> char {
    let has = |text: &str, wanted: char| unquoted(text).any(|(_, c)| c == wanted);
    // Empty cells round a single one may be parted by another character than its rows are.
    let inner = line.trim_matches(is_padding);
    ['|', ';', ',', '\t'].into_iter().find(|&c| has(inner, c)).unwrap_or(',')
}

/// Where the cells end, but for the last. Spaces part cells in runs, as they do when columns are aligned.
fn cell_ends(line: &str, delimiter: char) -> impl Iterator<Item = usize> {
    let is_repeat = move |at: usize| delimiter == ' ' && (at == 0 || line[..at].ends_with(' '));
    unquoted(line).filter(move |&(at, c)| c == delimiter && !is_repeat(at)).map(|(at, _)| at)
}

/// The column, from 0, of the byte at this place.
pub(super) fn column_at(line: &str, delimiter: char, at: usize) -> usize {
    cell_ends(&line[..at], delimiter).count()
}

/// The cells, without their padding and quotes, and without the empty ones at the end.
pub(super) fn split(line: &str, delimiter: char) -> Vec<&str> {
    let line = line.trim_end_matches(is_padding);
    let ends = cell_ends(line, delimiter).chain([line.len()]);
    let mut start = 0;
    let cell = |end: usize| {
        let cell = &line[std::mem::replace(&mut start, end + 1)..end];
        // A spreadsheet keeps text from becoming a number by writing ="5,5" or '5,5.
        cell.trim()
            .trim_start_matches('=')
            .trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}' || QUOTES.contains(&c))
    };
    let mut cells: Vec<&str> = ends.map(cell).collect();
    while cells.pop_if(|cell| ABSENT.contains(cell)).is_some() {}
    cells
}

/// Whether the text is one row length, or one with its repeats, as in `42^4`.
pub(super) fn is_rows(text: &str) -> bool {
    text.splitn(2, '^')
        .map(str::trim)
        .all(|number| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// A name without its case, spaces and punctuation.
pub(super) fn simplified(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// The position that a line holds and nothing else.
pub(super) fn position(line: &str) -> Result<Position> {
    let cells = |text| split(text, delimiter(text));
    // A single cell, once out of its quotes, may have separators of its own.
    let line = if let [cell] = cells(line)[..] { cell } else { line };
    match cells(line)[..] {
        [cell] if cell.contains(TIMES) => Ok(cell.parse()?),
        [cell] => from_rows(&cell.split_whitespace().collect::<Vec<_>>(), cell, " "),
        ref cells => from_cells(cells, line),
    }
}

/// The position that has one row, or one run of equal rows, in each cell.
pub(super) fn from_cells(cells: &[&str], line: &str) -> Result<Position> {
    let used = cells.iter().rposition(|cell| !ABSENT.contains(cell)).map_or(0, |last| last + 1);
    from_rows(&cells[..used], line, ",")
}

fn from_rows(cells: &[&str], line: &str, separator: &str) -> Result<Position> {
    let refuse = |why: &str| {
        let start: String = line.trim().chars().take(40).collect();
        Err(Fault::Input(format!("{start:?} is ambiguous: {why}")))
    };
    let is_digit = |c: char| c.is_ascii_digit();
    let has_several = |cell: &&str| cell.split(is_padding).filter(|word| word.contains(is_digit)).count() > 1;
    if cells.iter().any(|cell| has_several(cell) && !is_rows(cell)) {
        return refuse(
            "it mixes separators, as several positions or a thousands separator would; \
             write one position like 1200,5,2",
        );
    }
    let is_thousands = |pair: &[&str]| pair[1].len() == 3 && pair[1].starts_with('0') && pair[0].len() < 3;
    if cells.windows(2).any(is_thousands) {
        return refuse("it seems to have a thousands separator; write numbers without one, like 1000");
    }
    if cells.iter().any(|cell| cell.contains(['e', 'E']) && cell.parse::<f64>().is_ok()) {
        return refuse("a number with an exponent may have been rounded; format the cells as whole numbers");
    }
    // A column with gaps comes out of pandas as 5.0. But 5.000 is five thousand in much of the world.
    let whole: Vec<&str> =
        cells.iter().map(|cell| cell.strip_suffix(".0").or(cell.strip_suffix(".00")).unwrap_or(cell)).collect();
    Ok(whole.join(separator).parse()?)
}
