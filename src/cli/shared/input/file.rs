//! A file with one position on each line.

use std::char::REPLACEMENT_CHARACTER;

use super::columns::Names;
use super::header::{Header, Line, is_heading};
use super::table::{Record, Table};
use super::text::NOT_UTF_8;
use super::{Text, cells};
use crate::Position;
use crate::fault::{Fault, Result};

/// How many lines under a heading are looked at, to see whether it names their cells.
const SAMPLE: usize = 1000;

/// A file whose every line has been read once without fault. It keeps the text, which unlike the positions is bounded.
pub(in crate::cli) struct PositionFile {
    /// Its titles and header are blanked.
    text: Text,
    /// The numbers of those lines, and the last of them.
    headings: Vec<usize>,
    header: String,
    /// Without one, each line is a position and nothing else.
    table: Option<Table>,
}

fn lines(text: &Text) -> impl Iterator<Item = Line<'_>> {
    (1..).zip(text.content.lines()).filter(|(_, line)| !cells::is_blank(line))
}

impl PositionFile {
    /// Refuses the whole file for one bad line, so that answers never fall out of step with their questions.
    /// `choices` are the words of `--columns`, if any.
    pub(in crate::cli) fn check(mut text: Text, choices: &[String]) -> Result<Self> {
        let above: Vec<Line> = lines(&text).take_while(|(_, it)| cells::is_comment(it) || is_heading(it)).collect();
        let below = lines(&text).skip(above.len()).filter(|(_, line)| !cells::is_comment(line));
        let mut below: Vec<&str> = below.map(|(_, line)| cells::without_remark(line)).take(SAMPLE).collect();
        if below.is_empty() {
            // Every line may open with a name such as `#1`.
            below.extend(above.iter().map(|line| line.1).filter(|line| !is_heading(line)));
        }
        let header = Header::among(&above, &below, choices);
        let end = header.as_ref().map_or(usize::MAX, |header| header.number);
        let headings: Vec<Line> = above.into_iter().filter(|it| it.0 <= end && is_heading(it.1)).collect();
        let (last, mut repeated) = headings.last().map_or((0, String::new()), |it| (it.0, it.1.to_owned()));
        let table = match header {
            Some(_) if repeated.matches('"').count() % 2 == 1 => Err(Fault::input(cells::OPEN_QUOTE)),
            Some(header) if choices.is_empty() && (header.names.len() > 1 || !header.is_plain) => {
                Table::under(header).map(Some)
            }
            Some(header) if header.names.len() > 1 => Table::chosen(header.separator, header.names, choices).map(Some),
            // A lone name heads the only column.
            Some(header) if !choices.is_empty() => header.names.chosen(choices).map(|_| None),
            None if !choices.is_empty() => Self::without_header(&below, choices).map(Some),
            _ => Ok(None),
        };
        let table = table.map_err(|fault| text.fault(if end == usize::MAX { last + 1 } else { end }, fault))?;
        let headings = headings.iter().map(|line| line.0).collect();
        let start: usize = text.content.split_inclusive('\n').take(last).map(str::len).sum();
        text.content.replace_range(..start, &"\n".repeat(last));
        if let Some(table) = &table {
            text.content = cells::unpadded(&text.content, table.separator);
            repeated = cells::unpadded(&repeated, table.separator).replace('\n', "");
        }
        let file = Self { text, headings, header: repeated, table };
        file.check_lines().map(|()| file)
    }

    fn without_header(lines: &[&str], choices: &[String]) -> Result<Table> {
        let separator = lines.iter().map(|line| cells::separator(line)).find(|&it| it != ' ').unwrap_or(' ');
        let table = Table::chosen(separator, Names::default(), choices)?;
        let last = table.last_read() + 1;
        if lines.iter().all(|line| line.split(separator).count() < last) {
            return Err(Fault::input(format!("no line has a column {last}; give --columns lower numbers")));
        }
        Ok(table)
    }

    fn check_lines(&self) -> Result<()> {
        if self.positions().try_fold(0, |count, position| position.map(|_| count + 1))? == 0_u64 {
            let cause = self.headings.last().map_or(String::new(), |line| format!(", and line {line} is not one"));
            let name = &self.text.name;
            return Err(Fault::input(format!("{name} holds no position{cause}; write one on each line, like 5,5,2,2")));
        }
        let cause =
            "it adds up the lines above it, as a line of totals does; delete it, or if it is a position move it up";
        let totals = self.table.as_ref().and_then(|table| table.totals(self.records(table)));
        totals.map_or(Ok(()), |line| Err(self.text.fault(line, cause)))
    }

    /// Says which lines were passed over and which columns are read, in case others were meant.
    pub(in crate::cli) fn remark(&self) -> Option<String> {
        let (name, reading) = (&self.text.name, self.table.as_ref().map(Table::reading));
        let lines = match self.headings[..] {
            [] => return reading.map(|reading| format!("{name}: {reading}.")),
            [line] => format!("line {line} is"),
            [first, .., last] => format!("lines {first} to {last} are"),
        };
        let reading = reading.unwrap_or_else(|| "every column is read".into());
        Some(format!("{name}: {lines} taken for a title or header, and {reading}."))
    }

    fn records<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = Record> {
        table.records(&self.text.content, &self.header)
    }

    pub(in crate::cli) fn positions(&self) -> impl Iterator<Item = Result<Position>> {
        let list = || lines(&self.text).filter(|&(_, line)| line != self.header && !cells::is_comment(line));
        let positions: Box<dyn Iterator<Item = _>> = if let Some(table) = &self.table {
            Box::new(self.records(table).map(|(line, found)| (line, found.and_then(|found| table.position(&found)))))
        } else {
            // A list that does not start in the first column has the same empty cells before every position.
            let margin = list().map(|(_, line)| line.len() - line.trim_start_matches([',', ';', '|']).len()).min();
            let position =
                move |line: &str| cells::position(cells::without_comment(line)[margin.unwrap_or(0)..].trim());
            Box::new(list().map(move |(number, line)| (number, position(line))))
        };
        positions.map(|(number, position)| position.map_err(|fault| self.explain(number, &fault)))
    }

    fn explain(&self, number: usize, fault: &Fault) -> Fault {
        let line = self.text.content.lines().nth(number - 1).unwrap_or_default();
        match fault.to_string() {
            cause if cause.contains(REPLACEMENT_CHARACTER) => self.text.fault(number, NOT_UTF_8),
            cause if self.table.is_none() && line.contains(|c: char| c.is_alphabetic() && c != 'x') => {
                let advice = "Start a title with #, or name the columns of a table with --columns";
                self.text.fault(number, format_args!("{cause}. {advice}"))
            }
            cause => self.text.fault(number, cause),
        }
    }
}
