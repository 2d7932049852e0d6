//! A file with one position on each line.

use super::header::{Layout, is_heading, is_rule};
use super::{Text, cells};
use crate::Position;
use crate::fault::{Fault, Result};

/// A file whose every line has been read once without fault. It keeps the text, which unlike the positions is bounded.
pub(in crate::cli) struct PositionFile {
    text: Text,
    /// The numbers of the lines above the first position that are titles or a header.
    headings: Vec<usize>,
    header: String,
    layout: Option<Layout>,
}

/// The numbered lines that hold more than a comment, without their comments.
fn lines(text: &Text) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.content.lines().map(cells::without_comment)).filter(|(_, line)| !cells::is_blank(line))
}

impl PositionFile {
    /// Refuses the whole file for one bad line, so that answers never fall out of step with their questions.
    pub(in crate::cli) fn check(text: Text) -> Result<Self> {
        let (mut headings, mut header, mut layout) = (Vec::new(), "", None::<Layout>);
        for (number, line) in lines(&text) {
            if !is_rule(line) {
                if !is_heading(line) || layout.as_ref().is_some_and(|layout| layout.claims(line)) {
                    break;
                }
                (header, layout) = (line, Layout::of(line));
            }
            headings.push(number);
        }
        let file = Self { headings, layout, header: header.to_owned(), text };
        if file.positions().try_fold(0_u64, |count, position| position.map(|_| count + 1))? == 0 {
            let cause = file.headings.last().map_or(String::new(), |line| format!(", and line {line} is not one"));
            let name = &file.text.name;
            return Err(Fault::Input(format!("{name} holds no position{cause}; write one on each line, like 5,5,2,2")));
        }
        Ok(file)
    }

    /// Says which lines and columns were passed over, in case they were meant to be read.
    pub(in crate::cli) fn remark(&self) -> Option<String> {
        let lines = match self.headings[..] {
            [] => return None,
            [line] => format!("line {line} is"),
            [first, .., last] => format!("lines {first} to {last} are"),
        };
        let columns = self.layout.as_ref().and_then(Layout::chosen_columns).map_or(String::new(), |columns| {
            let numbers: Vec<String> = columns.iter().map(usize::to_string).collect();
            format!(
                ", and the positions are read from {} {}",
                crate::words::plural(numbers.len() as u64, "column"),
                numbers.join(", ")
            )
        });
        Some(format!("{}: {lines} taken for a title or header{columns}.", self.text.name))
    }

    pub(in crate::cli) fn positions(&self) -> impl Iterator<Item = Result<Position>> {
        // Files that were joined repeat their header.
        let body = || lines(&self.text).skip(self.headings.len()).filter(|(_, line)| *line != self.header);
        // A table that does not start in the first column has the same empty cells before every position.
        let margin = body().map(|(_, line)| line.len() - line.trim_start_matches([',', ';', '|']).len()).min();
        body().map(move |(number, line)| {
            let position = match &self.layout {
                _ if line.matches('"').count() % 2 == 1 => {
                    Err(Fault::Input("a quote is not closed; close it, and keep each cell on one line".into()))
                }
                Some(layout) => layout.position(line),
                None => cells::position(line[margin.unwrap_or(0)..].trim()),
            };
            position.map_err(|error| Fault::Input(format!("{}, line {number}: {error}", self.text.name)))
        })
    }
}
