//! A file with one position on each line.

use super::columns::Names;
use super::header::{Line, Preamble};
use super::table::{Table, check_quotes};
use super::{Text, cells};
use crate::Position;
use crate::fault::{Fault, Result};

/// A file whose every line has been read once without fault. It keeps the text, which unlike the positions is bounded.
pub(in crate::cli) struct PositionFile {
    text: Text,
    /// The numbers of the lines above the first position that are titles or a header.
    headings: Vec<usize>,
    /// Without one, each line is a position and nothing else.
    table: Option<Table>,
}

impl Text {
    fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        (1..).zip(self.content.lines()).filter(|(_, line)| !cells::is_blank(line))
    }

    /// For `map_err`: says where.
    fn at(&self, line: usize) -> impl Fn(Fault) -> Fault {
        move |fault| Fault::Input(format!("{}, line {line}: {fault}", self.name))
    }
}

impl PositionFile {
    /// Refuses the whole file for one bad line, so that answers never fall out of step with their questions.
    /// `choices` are the words of `--columns`, if any.
    pub(in crate::cli) fn check(text: Text, choices: &[String]) -> Result<Self> {
        let Preamble { headings, header } = Preamble::of(text.lines(), choices);
        let number = header.as_ref().map_or(0, |header| header.number);
        let table = header.map(|header| Table::under(header, choices)).transpose().map_err(text.at(number))?;
        let mut file = Self { text, headings, table };
        if file.table.is_none() && !choices.is_empty() {
            file.table = file.table_without_header(choices)?;
        }
        file.check_lines()?;
        Ok(file)
    }

    fn table_without_header(&self, choices: &[String]) -> Result<Option<Table>> {
        // A lone name heads the only column.
        let heading = self.last_heading().map(|line| Names::new(&[cells::without_comment(line).trim()]));
        if matches!(choices, [name] if name.trim() != "1" && heading.is_some_and(|names| names.find(name).is_ok())) {
            return Ok(None);
        }
        let parted = |line| [cells::delimiter(line), ' '].into_iter().find(|&by| cells::split(line, by).len() > 1);
        let delimiter = self.body().find_map(|(_, line)| parted(cells::without_comment(line))).unwrap_or(',');
        let refuse = |cause: String| Fault::Input(format!("{}: {cause}", self.text.name));
        let table = Table::chosen(delimiter, Names::default(), choices).map_err(|fault| refuse(fault.to_string()))?;
        let last = table.last_read();
        if self.body().all(|(_, line)| cells::column_at(line, delimiter, line.len()) < last) {
            return Err(refuse(format!("no line has a column {}; give --columns lower numbers", last + 1)));
        }
        Ok(Some(table))
    }

    fn check_lines(&self) -> Result<()> {
        let (mut count, mut sums, mut is_sum) = (0_u64, Vec::<u64>::new(), false);
        for position in self.positions() {
            let position = position?;
            let rows = position.rows().iter().map(|&row| u64::from(row));
            is_sum = count > 1 && rows.clone().eq(sums.iter().copied());
            sums.resize(sums.len().max(rows.len()), 0);
            sums.iter_mut().zip(rows).for_each(|(sum, row)| *sum += row);
            count += 1;
        }
        if count == 0 {
            let cause = self.headings.last().map_or(String::new(), |line| format!(", and line {line} is not one"));
            let name = &self.text.name;
            return Err(Fault::Input(format!("{name} holds no position{cause}; write one on each line, like 5,5,2,2")));
        }
        if let Some(table) = self.table.as_ref().filter(|_| is_sum) {
            let [(_, above), (number, last)] = self.body().fold([(0, ""); 2], |[_, above], last| [above, last]);
            table.check_sum_line(above, last).map_err(self.text.at(number))?;
        }
        Ok(())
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

    fn last_heading(&self) -> Option<&str> {
        let end = self.headings.last().copied().unwrap_or(0);
        let above = self.text.lines().take_while(|line| line.0 <= end).map(|line| line.1);
        above.filter(|line| line.contains(char::is_alphanumeric)).last()
    }

    /// The lines that should hold a position.
    fn body(&self) -> impl Iterator<Item = Line<'_>> {
        let is_comment = |line| self.table.as_ref().map_or_else(|| cells::is_comment(line), |it| it.is_comment(line));
        // Files that were joined repeat their header.
        let (end, header) = (self.headings.last().copied().unwrap_or(0), self.last_heading());
        self.text.lines().filter(move |&(number, line)| number > end && Some(line) != header && !is_comment(line))
    }

    pub(in crate::cli) fn positions(&self) -> impl Iterator<Item = Result<Position>> {
        // A list that does not start in the first column has the same empty cells before every position.
        let margin = self.body().map(|(_, line)| line.len() - line.trim_start_matches([',', ';', '|']).len()).min();
        let whole = move |line: &str| {
            let line = cells::without_comment(line);
            check_quotes(line).and_then(|()| cells::position(line[margin.unwrap_or(0)..].trim()))
        };
        self.body().map(move |(number, line)| {
            self.table.as_ref().map_or_else(|| whole(line), |table| table.position(line)).map_err(self.text.at(number))
        })
    }
}
