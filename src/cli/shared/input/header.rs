//! The lines above the first position, and which of them names the columns.

use super::cells;
use super::columns::Names;
use crate::Position;

/// A line with its number, from 1.
pub(super) type Line<'a> = (usize, &'a str);

/// How many lines under a heading are looked at, to see whether it names their cells.
const SAMPLE: usize = 1000;

pub(super) struct Header {
    pub(super) number: usize,
    pub(super) delimiter: char,
    pub(super) names: Names,
    /// It is written as a comment, so it may be no more than one.
    pub(super) is_comment: bool,
}

/// All that stands above the first position.
#[derive(Default)]
pub(super) struct Preamble {
    /// The numbers of the titles, the header and the rules under them.
    pub(super) headings: Vec<usize>,
    pub(super) header: Option<Header>,
}

/// A line of dashes under a title, or under the header of a Markdown table.
fn is_rule(line: &str) -> bool {
    !line.contains(char::is_alphanumeric) && (line.contains("--") || line.contains("=="))
}

fn is_year(cell: &str) -> bool {
    cell.len() == 4 && cells::is_rows(cell)
}

/// Whether a line is a title or a header, and not a position with a slip in it.
fn is_heading(line: &str) -> bool {
    let cells = cells::split(line, cells::delimiter(line));
    let opening = cells.iter().find(|cell| cell.contains(char::is_alphanumeric)).copied().unwrap_or_default();
    let mut words = opening.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let letters = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count();
    let opens_with_words = words.next().is_some_and(|first| {
        // "3-row positions" and "2025 exam" are titles too.
        first.starts_with(char::is_alphabetic) || (letters(first) == 0 && words.next().map_or(0, letters) >= 3)
    });
    // "l2,5,2" and "first,5,hard" hold rows, and "Exam, 2025" does not.
    let holds_rows = cells.iter().skip(1).any(|cell| !is_year(cell) && cell.parse::<Position>().is_ok());
    opens_with_words && !holds_rows
}

/// A header may call the column that numbers the lines `#`.
fn opens_with_number_sign(line: &str) -> bool {
    let delimiter = cells::delimiter(line);
    let is_remark = delimiter == '\t' && line.contains(' ');
    cells::split(line, delimiter).into_iter().find(|cell| !cell.is_empty()) == Some("#") && !is_remark
}

impl Header {
    fn new((number, line): Line, delimiter: char) -> Self {
        Self { number, delimiter, names: Names::new(&cells::split(line, delimiter)), is_comment: false }
    }

    /// The heading as the header of the lines below it, unless it is only a title.
    fn over((number, line): Line, below: &[&str], choices: &[String]) -> Option<Self> {
        let widest = |delimiter| below.iter().map(|line| cells::split(line, delimiter).len()).max().unwrap_or(0);
        let is_chosen = |header: &Self| {
            choices.iter().any(|choice| choice.trim().parse::<usize>().is_err() && header.names.find(choice).is_ok())
        };
        let delimiter = cells::delimiter(line);
        let (whole, cut) = (Self::new((number, line), delimiter), cells::without_comment(line));
        let cut = Self::new((number, cut), delimiter);
        // A `#` is part of a name if the lines below have cells under what follows it.
        let is_in_name = whole.names.len() > cut.names.len() && cut.names.len() < widest(delimiter);
        let header = if is_in_name || cut.names.len() == 0 { whole } else { cut };
        if header.names.len() > 1 {
            let is_plain = header.names.speak_of_positions() || is_chosen(&header);
            return (is_plain || (widest(delimiter) > 1 && !is_dated(line))).then_some(header);
        }
        let words = Self::new((number, cells::without_comment(line)), ' ');
        let fits = words.names.len() == widest(' ') || (words.names.len() + 1 == widest(' ') && line.contains('"'));
        let is_spaced = |line: &&str| cells::split(line, ' ').iter().all(|cell| !cell.ends_with([',', ';']));
        (words.names.len() > 1 && (fits || is_chosen(&words)) && below.iter().all(is_spaced)).then_some(words)
    }

    /// NumPy and gnuplot write their header as a comment.
    fn in_comment((number, line): Line, below: &[&str], choices: &[String]) -> Option<Self> {
        let line = cells::opening(line).trim_start_matches(['#', '%', '/']).trim_start_matches(' ');
        let header = Self::over((number, line), below, choices)?;
        let has_its_width = below.iter().any(|line| cells::split(line, header.delimiter).len() == header.names.len());
        let is_chosen = !choices.is_empty() && header.names.chosen(choices).is_ok();
        let has_its_names = header.names.speak_of_positions() || is_chosen;
        (is_heading(line) && has_its_width && has_its_names).then_some(Self { is_comment: true, ..header })
    }
}

/// Whether a line is prose with one number in it, as "Chomp positions, week 3" is.
fn is_dated(line: &str) -> bool {
    let has_number = |part: &&str| part.split(' ').any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let is_prose = line.trim_end_matches([',', ';', '\t']).split([',', ';', '\t']).skip(1).all(|p| p.starts_with(' '));
    is_prose && line.split(", ").filter(has_number).count() == 1
}

impl Preamble {
    /// `lines` are those that are not blank, and `choices` the words of `--columns`.
    pub(super) fn of<'a>(lines: impl Iterator<Item = Line<'a>> + Clone, choices: &[String]) -> Self {
        let (mut headings, mut last_comment) = (Vec::<Line>::new(), None);
        let mut rest = lines.peekable();
        while let Some(&(number, line)) = rest.peek() {
            let words = if opens_with_number_sign(line) { line } else { cells::without_comment(line) };
            if is_numbered_line(line) && headings.iter().any(|heading| !is_rule(heading.1)) {
                break;
            } else if cells::is_blank(words) {
                last_comment = Some((number, line));
            } else if is_rule(words) || (is_heading(words) && !is_claimed(&headings, line)) {
                headings.push((number, line));
            } else {
                break;
            }
            rest.next();
        }
        let content = |(_, line)| if is_numbered_line(line) { line } else { cells::without_comment(line) };
        let below: Vec<&str> = rest.map(content).filter(|line| !cells::is_blank(line)).take(SAMPLE).collect();
        // A title may stand under the header, too.
        let mut candidates = Vec::new();
        for &(number, line) in headings.iter().rev().filter(|heading| !is_rule(heading.1)) {
            if ["position", "positions"].contains(&cells::simplified(line).as_str()) {
                break;
            }
            candidates.push((number, line));
        }
        let header = candidates.into_iter().find_map(|heading| Header::over(heading, &below, choices));
        let header = header.or_else(|| Header::in_comment(last_comment?, &below, choices));
        // Under a header, words are a line that cannot be read.
        let is_above = |line: &&Line| header.as_ref().is_none_or(|it| it.is_comment || line.0 <= it.number);
        let headings = headings.iter().take_while(|line| is_above(line) || is_rule(line.1));
        Self { headings: headings.map(|line| line.0).collect(), header }
    }
}

/// Whether a line opens as `#1,` does, so that in a table its first cell may be its name.
pub(super) fn is_numbered_line(line: &str) -> bool {
    let named = cells::opening(line).strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let is_number = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit() || "([{".contains(c));
    named && [cells::delimiter(line), ' '].iter().any(|&by| cells::split(line, by).into_iter().skip(1).any(is_number))
}

/// Whether the last heading is surely a header, so that the line under it is data even if it opens with a word.
fn is_claimed(headings: &[Line], line: &str) -> bool {
    let Some(&heading) = headings.iter().rfind(|heading| !is_rule(heading.1)) else { return false };
    let header = Header::new(heading, cells::delimiter(heading.1));
    let found = cells::split(line, header.delimiter);
    let is_read = header.names.place().is_some_and(|place| place.position(&found, line).is_ok());
    header.names.len() > 1 && (header.names.speak_of_positions() || is_read)
}
