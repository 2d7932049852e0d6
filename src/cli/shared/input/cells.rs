//! Text as the cells of a spreadsheet, and cells as a position.

use crate::Position;
use crate::fault::{Fault, Result};
use crate::game::TIMES;

/// Of these, the first that a line has parts its cells. With none, spaces do.
pub(super) const SEPARATORS: [char; 4] = ['|', ';', ',', '\t'];
pub(super) const OPEN_QUOTE: &str = "a quote is not closed on this line; close it";
const QUOTES: [char; 5] = ['\'', '“', '”', '‘', '’'];
/// What R and pandas write where a short position has no row.
const ABSENT: [&str; 4] = ["", "NA", "NaN", "nan"];

fn is_padding(c: char) -> bool {
    c.is_whitespace() || SEPARATORS.contains(&c) || c == '\u{200b}'
}

/// Whether it has only empty cells, or is a rule such as `|---|`.
pub(super) fn is_blank(line: &str) -> bool {
    line.chars().all(|c| is_padding(c) || "\"-=:+`".contains(c))
}

/// The line from its first sign on.
pub(super) fn opening(line: &str) -> &str {
    line.trim_start_matches(|c| is_padding(c) || c == '"')
}

pub(super) fn without_comment(text: &str) -> &str {
    // A spreadsheet's #N/A or #REF! stands for a value, and must not shorten a position.
    let is_value = |word: &str| word == "#N/A" || (word.ends_with(['!', '?']) && !word.contains(char::is_lowercase));
    let word = |at: usize| text[at..].split(|c| is_padding(c) || c == '"').next().unwrap_or_default();
    let mark = text.match_indices('#').map(|(at, _)| at).find(|&at| !is_value(word(at)));
    &text[..mark.into_iter().chain(text.find("//")).min().unwrap_or(text.len())]
}

/// The line before what is a comment in any column. A `#1` or an address may be text.
pub(super) fn without_remark(line: &str) -> &str {
    &line[..["# ", " //"].iter().filter_map(|mark| line.find(mark)).min().unwrap_or(line.len())]
}

/// Whether the line has nothing before its comment. There `%` opens one too.
pub(super) fn is_comment(line: &str) -> bool {
    opening(without_comment(line)).is_empty() || opening(line).starts_with('%')
}

pub(super) fn separator(line: &str) -> char {
    let unquoted = || line.trim_end_matches(is_padding).trim_start().split('"').step_by(2);
    SEPARATORS.into_iter().find(|&sign| unquoted().any(|part| part.contains(sign))).unwrap_or(' ')
}

/// The same lines without the padding that CSV does not allow: before a quote, and between aligned columns.
pub(super) fn unpadded(text: &str, separator: char) -> String {
    let line = |line: &str| match separator {
        ' ' => line.trim_matches(is_padding).split_whitespace().collect::<Vec<_>>().join(" "),
        _ => line.split('"').map(|part| part.trim_end_matches(' ')).collect::<Vec<_>>().join("\""),
    };
    text.lines().map(|it| line(it) + "\n").collect()
}

pub(super) fn reader(unpadded: &str, separator: char) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator as u8).has_headers(false).flexible(true).from_reader(unpadded.as_bytes())
}

/// The cells without their padding, and without the empty ones at the end.
pub(super) fn tidy<'a>(cells: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let is_wrapping = |c: char| c.is_whitespace() || c == '\u{200b}' || QUOTES.contains(&c);
    let mut cells: Vec<String> = cells.into_iter().map(|cell| cell.trim_matches(is_wrapping).into()).collect();
    while cells.pop_if(|cell| ABSENT.contains(&cell.as_str())).is_some() {}
    cells
}

/// The cells of a single line.
pub(super) fn split(line: &str, separator: char) -> Vec<String> {
    let line = unpadded(line.trim_end_matches(is_padding), separator);
    // Making a reader costs far more than reading a line.
    if !line.contains('"') {
        return tidy(line.split(separator));
    }
    reader(&line, separator).records().flatten().next().map_or(Vec::new(), |record| tidy(&record))
}

/// pandas writes 5.0 in a column that has gaps. But 5.000 is five thousand in much of the world.
pub(super) fn whole(cell: &str) -> &str {
    cell.strip_suffix(".0").or(cell.strip_suffix(".00")).unwrap_or(cell)
}

/// Whether the text is one row length, or one with its repeats, as in `42^4`.
pub(super) fn is_rows(text: &str) -> bool {
    text.splitn(2, '^').map(str::trim).all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The position that a line holds and nothing else.
pub(super) fn position(line: &str) -> Result<Position> {
    if line.matches('"').count() % 2 == 1 {
        return Err(Fault::input(OPEN_QUOTE));
    }
    let mut cells = split(line, separator(line));
    // A single cell, once out of its quotes, may have separators of its own.
    let line = if let [cell] = &cells[..] { cell.clone() } else { line.into() };
    if cells.len() == 1 {
        cells = split(&line, separator(&line));
    }
    if separator(&line) == ' ' && line.contains(TIMES) {
        return Ok(cells.join(" ").parse()?);
    }
    from_rows(&cells, if separator(&line) == ' ' && !cells.contains(&String::new()) { " " } else { "," })
}

/// The position that has one row, or one run of equal rows, in each cell.
pub(super) fn from_rows(cells: &[String], separator: &str) -> Result<Position> {
    let is_number = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let is_padded = |cell: &String| cell.len() == 3 && cell.starts_with('0') && is_rows(cell);
    let cause = if cells.iter().any(|cell| cell.split(is_padding).filter(is_number).count() > 1 && !is_rows(cell)) {
        "it mixes separators, as several positions or a thousands separator would; write one position like 1200,5,2"
    } else if cells.iter().any(is_padded) && !cells[0].starts_with('0') {
        "it seems to have a thousands separator; write numbers without one, like 1000"
    } else {
        return Ok(cells.iter().map(|cell| whole(cell)).collect::<Vec<_>>().join(separator).parse()?);
    };
    Err(Fault::input(format!("{:?} is ambiguous: {cause}", format!("{:.40}", cells.join(separator)))))
}
