//! The lines of a file whose positions are in some of its columns.

use super::cells::{self, OPEN_QUOTE, without_comment};
use super::columns::{Content, Names, Place};
use super::header::Header;
use crate::Position;
use crate::fault::{Fault, Result};
use crate::words;

/// The cells of a line, with its number. A quoted cell may run on over further lines.
pub(super) type Record = (usize, Result<Vec<String>>);

pub(super) struct Table {
    pub(super) separator: char,
    names: Names,
    place: Place,
    /// The user did not name the columns, so each line is checked for a second reading.
    is_inferred: bool,
    /// Rows that are named beside a column `position`, which may then be only a place in a list.
    rival: Option<Place>,
}

fn cell(found: &[String], column: usize) -> &str {
    found.get(column).map_or("", String::as_str)
}

fn position_at((content, columns): &Place, found: &[String]) -> Result<Position> {
    let read = cells::tidy(columns.iter().map(|&at| cell(found, at)));
    match content {
        _ if read.is_empty() => Err(Fault::input(format!("column {} should hold a position", columns[0] + 1))),
        Content::Position => cells::position(&read[0]),
        Content::Rows => cells::from_rows(&read, ","),
        Content::Sides => Ok([0, 1].map(|at| cells::whole(cell(&read, at))).join("x").parse()?),
    }
}

impl Table {
    pub(super) fn under(Header { separator, names, is_doubtful, .. }: Header) -> Result<Self> {
        let is_sure = |place: &Place| !is_doubtful || *place == (Content::Rows, (0..names.len()).collect());
        let Some(place) = names.place().filter(is_sure) else {
            let doubt = names.doubt("this header leaves doubt about where the position is");
            return Err(Fault::input(format!("{doubt}, or delete the line if it is no header")));
        };
        let rival = names.rows().filter(|_| place.0 == Content::Position);
        Ok(Self { separator, names, place, is_inferred: true, rival })
    }

    /// `choices` are the words of `--columns`.
    pub(super) fn chosen(separator: char, names: Names, choices: &[String]) -> Result<Self> {
        Ok(Self { separator, place: names.chosen(choices)?, names, is_inferred: false, rival: None })
    }

    /// Says which columns are read, and as what.
    pub(super) fn reading(&self) -> String {
        let what = match self.place.0 {
            Content::Position => "positions",
            Content::Rows => "row lengths",
            Content::Sides => "heights and widths of full boards",
        };
        let noun = words::plural(self.place.1.len() as u64, "column");
        format!("the {what} are read from {noun} {}", self.names.listed(&self.place.1))
    }

    fn reads(&self, column: usize) -> bool {
        self.place.1.contains(&column)
    }

    pub(super) fn last_read(&self) -> usize {
        self.place.1.iter().copied().max().unwrap_or(0)
    }

    /// The records that should hold a position. Files that were joined repeat their `header`.
    pub(super) fn records<'a>(&'a self, unpadded: &'a str, header: &'a str) -> impl Iterator<Item = Record> {
        let (mut reader, mut record) = (cells::reader(unpadded, self.separator), csv::StringRecord::new());
        let every = std::iter::from_fn(move || {
            let start = reader.position().clone();
            // Reading cannot fail: the text is in memory, and lines may have any number of cells.
            reader.read_record(&mut record).ok().filter(|&is_read| is_read)?;
            let read = &unpadded[start.byte() as usize..reader.position().byte() as usize];
            let written = read.trim_start_matches('\n');
            let is_skipped = cells::is_blank(written) || written.trim_end_matches('\n') == header;
            let found = if is_skipped { Ok(None) } else { self.cells(&record, written) };
            Some((start.line() as usize + read.len() - written.len(), found))
        });
        every.filter_map(|(number, found)| Some((number, found.transpose()?)))
    }

    /// The cells before any comment, or `None` if the whole line is one.
    fn cells(&self, record: &csv::StringRecord, written: &str) -> Result<Option<Vec<String>>> {
        let (mut found, last_read) = (cells::tidy(record), self.last_read());
        let has_number = |at: usize| self.reads(at) && cell(&found, at).contains(char::is_numeric);
        // In a column that is not read, `#1` is a name.
        let is_named =
            cells::opening(written).strip_prefix('#').is_some_and(|it| it.starts_with(char::is_alphanumeric))
                && found.iter().position(|cell| !cell.is_empty()).is_some_and(|first| !self.reads(first))
                && (0..found.len()).any(has_number);
        let is_comment = cells::is_comment(written) && !is_named;
        let has_mark = |at: usize| without_comment(&found[at]) != found[at];
        let is_cut = |&at: &usize| (at > last_read || self.reads(at)) && has_mark(at);
        let cut = if is_comment { Some(0) } else { (0..found.len()).find(is_cut) };
        // The reader lets a stray quote swallow the lines after it.
        let is_quoted =
            |at: usize| written.contains(&format!("\"{}\"", record[at].trim_end_matches(' ').replace('"', "\"\"")));
        let is_stray = |at: usize| is_comment || !is_quoted(at) || cut.is_some_and(|cut| cut < at && !is_quoted(cut));
        if (0..record.len()).any(|at| record[at].contains('\n') && is_stray(at)) {
            return Err(Fault::input(OPEN_QUOTE));
        }
        if let Some(cut) = cut.filter(|_| !is_comment) {
            let is_remark = self.separator == ' ' && found[cut] == "#";
            if !is_remark && (cut + 1..found.len()).any(|at| self.reads(at) && cells::is_rows(&found[at])) {
                return Err(Fault::input("a comment would hide the rows after it; put it on a line of its own"));
            }
            found = cells::tidy(found[..cut].iter().map(String::as_str).chain([without_comment(&found[cut])]));
        }
        Ok((!is_comment).then_some(found))
    }

    pub(super) fn position(&self, found: &[String]) -> Result<Position> {
        let (count, named, separator) = (found.len(), self.names.len(), self.separator);
        if named > 0 && count > named {
            return Err(Fault::input(format!(
                "it has {count} cells, but the header names {named}; name every column, \
                 and put a position that holds {separator:?} in quotes"
            )));
        }
        let position = position_at(&self.place, found)?;
        let doubt = |cause: String| Err(Fault::input(self.names.doubt(&cause)));
        let rival = self.rival.as_ref().and_then(|rival| position_at(rival, found).ok());
        // A table may have fewer columns for rows than the position has rows.
        if let Some(rival) = rival.filter(|rival| !position.rows().starts_with(rival.rows())) {
            return doubt(format!("it holds both {position:#} and {rival:#}"));
        }
        // A position with more rows than columns, or without its quotes, runs on into the next cell.
        let last = self.last_read();
        let [own, next] = [last, last + 1].map(|at| cell(found, at).parse::<u32>().unwrap_or(0));
        let may_run_on = self.is_inferred && self.place.0 != Content::Sides && self.names.holds_words(last + 1);
        if may_run_on && (1..=own).contains(&next) {
            return doubt(format!("the {next} in column {} could be one more row", last + 2));
        }
        Ok(position)
    }

    /// The number of the last line, if it may be one of totals: it adds up the two or more lines above it, and another
    /// of its cells is new and no number.
    pub(super) fn totals(&self, records: impl Iterator<Item = Record>) -> Option<usize> {
        let (mut sums, mut above, mut totals) = (vec![0; self.place.1.len()], Vec::new(), None);
        for (index, (line, found)) in records.enumerate().take_while(|_| self.names.called_position().is_empty()) {
            let found = found.ok()?;
            let number = |at: usize| cells::whole(cell(&found, at)).parse::<u32>().map_or(0, u64::from);
            let is_new = |at: usize| !self.reads(at) && number(at) == 0 && cell(&found, at) != cell(&above, at);
            let adds_up = index > 1 && sums[0] > 0 && self.place.1.iter().map(|&at| number(at)).eq(sums.clone());
            totals = (adds_up && (0..found.len().max(above.len())).any(is_new)).then_some(line);
            sums.iter_mut().zip(&self.place.1).for_each(|(sum, &at)| *sum += number(at));
            above = found;
        }
        totals
    }
}
