//! The lines of a file whose positions are in some of its columns.

use super::cells;
use super::columns::{Names, Place};
use super::header::{Header, is_numbered_line};
use crate::Position;
use crate::fault::{Fault, Result};
use crate::words;

/// What a spreadsheet's last lines are called.
const SUMMARIES: [&str; 12] = [
    "total",
    "totals",
    "grandtotal",
    "subtotal",
    "sum",
    "average",
    "mean",
    "median",
    "summe",
    "gesamt",
    "totale",
    "somme",
];

pub(super) struct Table {
    delimiter: char,
    names: Names,
    place: Place,
    /// Another reading that the header allows. It must give the same rows.
    rival: Option<Place>,
    /// The user named the columns.
    is_chosen: bool,
}

impl Table {
    /// `choices` are the words of `--columns`, if any.
    pub(super) fn under(header: Header, choices: &[String]) -> Result<Self> {
        let Header { delimiter, names, is_comment, .. } = header;
        if !choices.is_empty() {
            return Self::chosen(delimiter, names, choices);
        }
        let reads_all = |place: &Place| *place == Place::Rows((0..names.len()).collect());
        let Some(place) = names.place().filter(|place| !is_comment || reads_all(place)) else {
            let doubt = names.doubt("this header leaves doubt about where the position is");
            let otherwise = if is_comment { "delete the line" } else { "start the line with #" };
            return Err(Fault::Input(format!("{doubt}, or {otherwise} if it is no header")));
        };
        Ok(Self { delimiter, rival: names.rival(), names, place, is_chosen: false })
    }

    pub(super) fn chosen(delimiter: char, names: Names, choices: &[String]) -> Result<Self> {
        Ok(Self { delimiter, place: names.chosen(choices)?, names, rival: None, is_chosen: true })
    }

    /// Says which columns are read, and as what.
    pub(super) fn reading(&self) -> String {
        let what = match self.place {
            Place::Cell(_) => "positions",
            Place::Rows(_) => "row lengths",
            Place::Board(_) => "heights and widths of full boards",
        };
        let columns = self.place.columns();
        let noun = words::plural(columns.len() as u64, "column");
        format!("the {what} are read from {noun} {}", self.names.listed(columns.iter().copied()))
    }

    pub(super) fn last_read(&self) -> usize {
        self.place.columns().iter().copied().max().unwrap_or(0)
    }

    fn reads(&self, column: usize) -> bool {
        self.place.columns().contains(&column)
    }

    /// Whether the whole line is a comment, and not a line whose first cell is a name such as `#1`.
    pub(super) fn is_comment(&self, line: &str) -> bool {
        let first = || cells::column_at(line, self.delimiter, line.len() - cells::opening(line).len());
        let fills_a_read_cell = || {
            let found = cells::split(line, self.delimiter);
            self.place.columns().iter().filter_map(|&at| found.get(at)).any(|cell| cell.contains(char::is_numeric))
        };
        cells::is_comment(line) && !(is_numbered_line(line) && !self.reads(first()) && fills_a_read_cell())
    }

    /// The cells before any comment. In a column that is passed over on the way to one that is read, `#` is text.
    fn cells<'a>(&self, line: &'a str) -> Result<Vec<&'a str>> {
        let last_read = self.last_read();
        let mut marks = cells::comment_marks(line).map(|at| (at, cells::column_at(line, self.delimiter, at)));
        let mut content = line;
        if let Some((at, column)) = marks.find(|&(_, column)| self.reads(column) || column > last_read) {
            let is_read_number = |(at, cell): (usize, &&str)| self.reads(at) && cells::is_rows(cell);
            let is_spaced_remark = self.delimiter == ' ' && line[at..].starts_with("# ");
            let covered = cells::split(line, self.delimiter);
            if !is_spaced_remark && covered.iter().enumerate().skip(column + 1).any(is_read_number) {
                return Err(Fault::Input(format!(
                    "a comment starts in column {}, and would hide the rows after it; put it on a line of its own",
                    self.names.listed([column])
                )));
            }
            content = &line[..at];
        }
        check_quotes(content)?;
        Ok(cells::split(content, self.delimiter))
    }

    pub(super) fn position(&self, line: &str) -> Result<Position> {
        let found = self.cells(line)?;
        if self.names.len() > 0 && found.len() > self.names.len() {
            return Err(Fault::Input(format!(
                "it has {} cells, but the header names {}; name every column, \
                 and put a position that holds {:?} in quotes",
                found.len(),
                self.names.len(),
                self.delimiter
            )));
        }
        let mut unread = found.iter().enumerate().filter(|(at, _)| !self.reads(*at));
        let is_word = |cell: &str| cell.starts_with(char::is_alphabetic);
        if let Some((_, cell)) =
            unread.find(|(_, cell)| is_word(cell) && SUMMARIES.contains(&&*cells::simplified(cell)))
        {
            return Err(summary(&format!("it is called {cell:?}")));
        }
        let position = self.place.position(&found, line)?;
        if !self.is_chosen {
            self.check_other_readings(&found, &position)?;
        }
        Ok(position)
    }

    fn check_other_readings(&self, found: &[&str], position: &Position) -> Result<()> {
        let rival = self.rival.as_ref().and_then(|rival| rival.position(found, "").ok());
        // A table may have fewer columns for rows than the position has rows.
        if let Some(rival) = rival.filter(|rival| !position.rows().starts_with(rival.rows())) {
            return Err(Fault::Input(self.names.doubt(&format!("it holds both {position:#} and {rival:#}"))));
        }
        // A position with more rows than columns, or without its quotes, runs on into the next cell.
        let last = self.last_read();
        if let Some(&[own, next]) = found.get(last..=last + 1)
            && self.names.holds_words(last + 1)
            && !matches!(self.place, Place::Board(_))
            && matches!((own.parse::<u32>(), next.parse::<u32>()), (Ok(own), Ok(next)) if (1..=own).contains(&next))
        {
            let cause = format!("the {next} in column {} could be one more row", last + 2);
            return Err(Fault::Input(self.names.doubt(&cause)));
        }
        Ok(())
    }

    /// A last line that adds up those above it is a total if it lacks the number that they have in another column.
    pub(super) fn check_sum_line(&self, above: &str, last: &str) -> Result<()> {
        let (above, last) = (self.cells(above)?, self.cells(last)?);
        let is_number = |found: &[&str], at: usize| found.get(at).is_some_and(|cell| cells::is_rows(cell));
        if (0..above.len()).any(|at| !self.reads(at) && is_number(&above, at) && !is_number(&last, at)) {
            return Err(summary("it adds up the lines above it"));
        }
        Ok(())
    }
}

fn summary(sign: &str) -> Fault {
    Fault::Input(format!("{sign}, so it seems to be a summary and no position; delete it, or start it with \"# \""))
}

pub(super) fn check_quotes(line: &str) -> Result<()> {
    if line.matches('"').count() % 2 == 1 {
        return Err(Fault::Input("a quote is not closed; close it, and keep each cell on one line".into()));
    }
    Ok(())
}
