//! The lines above the first position, and which of them names the columns.

use super::cells::{self, SEPARATORS};
use super::columns::{Content, Names};
use crate::game::TIMES;

/// A line with its number, from 1.
pub(super) type Line<'a> = (usize, &'a str);

pub(super) struct Header {
    pub(super) number: usize,
    pub(super) separator: char,
    pub(super) names: Names,
    /// The line may as well be a title or a comment, and then each line below is a position and nothing else.
    pub(super) is_doubtful: bool,
    /// It names the position, or a column that the user chose.
    pub(super) is_plain: bool,
}

/// Whether a line may be a title or a header: it opens with a letter, and has no cell that could be a position.
fn is_words(line: &str) -> bool {
    let opens_with_letter = |text: &str| text.chars().find(|c| c.is_alphanumeric()).map(char::is_alphabetic);
    let is_notation = |c: char| c.is_ascii_digit() || TIMES.contains(&c) || " ^.()[]{}'".contains(c);
    let is_numbers = |cell: &str| opens_with_letter(cell) == Some(false) && cell.chars().all(is_notation);
    let words = || line.split_whitespace().map(is_numbers);
    opens_with_letter(line) == Some(true)
        && !line.split(|c| SEPARATORS.contains(&c) || c == '"').any(is_numbers)
        && !words().zip(words().skip(1)).any(|(one, next)| one && next)
}

/// Whether a line is no comment, and may stand above the first position.
pub(super) fn is_heading(line: &str) -> bool {
    // A header may call its first column `#`.
    if let Some(rest) = cells::opening(line).strip_prefix('#') {
        return rest.trim_start_matches(' ').starts_with(['|', ';', ',']) && is_words(rest);
    }
    // pandas calls columns 0, 1, 2, which no position is.
    let names = cells::opening(line).trim_end().split(SEPARATORS).map(|name| name.trim_matches(['"', ' ']));
    let counts_up = line.contains(SEPARATORS) && names.zip(0..).all(|(name, number)| name == u32::to_string(&number));
    counts_up || (!cells::is_comment(line) && is_words(cells::without_remark(line)))
}

impl Header {
    /// The header among the lines `above` the first position: the first that is plain, or else the last.
    pub(super) fn among(above: &[Line], below: &[&str], choices: &[String]) -> Option<Self> {
        let headings = above.iter().filter(|line| is_heading(line.1));
        let mut headers: Vec<Self> = headings.filter_map(|&line| Self::over(line, below, choices)).collect();
        headers.truncate(headers.iter().position(|header| header.is_plain).map_or(usize::MAX, |first| first + 1));
        headers.pop().or_else(|| Self::in_comment(*above.last()?, below, choices))
    }

    /// The line as the header of those below, unless it is only a title.
    fn over((number, line): Line, below: &[&str], choices: &[String]) -> Option<Self> {
        let is_named = |names: &Names| choices.iter().any(|it| !cells::is_rows(it) && !names.called(it).is_empty());
        let read = |line: &str| {
            let separator = match cells::separator(line) {
                ' ' if line.starts_with('\t') && below.iter().any(|line| !line.starts_with('\t')) => '\t',
                separator => separator,
            };
            let names = Names::new(cells::split(line, separator));
            let has_position = !names.called_position().is_empty() && (separator != ' ' || names.len() == 1);
            let is_plain = has_position || names.name_lengths() || is_named(&names);
            Self { number, separator, names, is_doubtful: false, is_plain }
        };
        // Unless the names before it are plain, a `#` is part of a name.
        let mut header =
            Some(read(cells::without_comment(line))).filter(|it| it.is_plain).unwrap_or_else(|| read(line));
        let (count, widest) = (header.names.len(), header.widest(below));
        let is_header = if count == 1 {
            header.is_plain || header.names.holds_numbers(0)
        } else if header.separator == ' ' {
            // Spaces part the words of any title, so these must also match the cells below.
            let is_spaced = |line: &&str| cells::split(line, ' ').iter().all(|cell| !cell.ends_with([',', ';']));
            (header.is_plain || count == widest || line.starts_with('"')) && widest > 1 && below.iter().all(is_spaced)
        } else {
            // One name after empty cells may be a title in a margin.
            let is_title =
                count != widest && !cells::opening(line).trim_end_matches(SEPARATORS).contains(header.separator);
            header.is_plain || (widest > 1 && !is_title)
        };
        let reads_one = header.names.place().is_some_and(|place| place.0 == Content::Position);
        header.is_doubtful = reads_one && !header.is_plain && below.iter().all(|line| cells::position(line).is_ok());
        is_header.then_some(header)
    }

    /// NumPy and gnuplot write their header as a comment.
    fn in_comment((number, line): Line, below: &[&str], choices: &[String]) -> Option<Self> {
        let line = cells::opening(line).strip_prefix(['#', '%', '/'])?.trim_start_matches(['#', '/', ' ']);
        let header = Self::over((number, line), below, choices).filter(|it| it.is_plain && is_words(line))?;
        (header.names.len() == header.widest(below)).then_some(Self { is_doubtful: true, ..header })
    }

    fn widest(&self, lines: &[&str]) -> usize {
        lines.iter().map(|line| cells::split(line, self.separator).len()).max().unwrap_or(0)
    }
}
