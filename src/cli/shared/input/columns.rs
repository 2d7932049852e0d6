//! Which columns hold the position: those that the user chose, or those that a header plainly names.

use std::char::REPLACEMENT_CHARACTER;

use crate::fault::{Fault, Result};

/// Labels that hold words, and labels that number the lines or measure the position.
const WORDS: &str = "name label note notes comment comments remark outcome";
const NUMBERS: &str = "id index no nr number squares";
/// What chomp's own tables have beside the height and the width of a board.
const BOARD_FACTS: &str = "npositions nppositions nwinningmoves winningmoves biterow bitecol eatenheight eatenwidth \
    positionleft runid strip secondstrip summaryonly complete nimvalue remoteness bestmove";
/// With a number after them, these name rows whatever else is in the table.
const ROW_STEMS: &str = "row r rowlength";
/// These name rows if all else is a label. The first is empty, for pandas' `0,1,2`.
const OTHER_STEMS: &str = " a l p v x λ lambda len length part";
const SERIES: [&str; 4] =
    ["a b c d e f g h i j k l m n o p q r s t u v w x y z", "p q r s t u v w x y z", "x y z", ORDINALS];
const ORDINALS: &str = "first second third fourth fifth sixth";
const SIDES: [[&str; 2]; 4] = [["height", "width"], ["rows", "cols"], ["rows", "columns"], ["h", "w"]];

/// What the columns that are read hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Position,
    Rows,
    /// The height and the width of a full board.
    Sides,
}

/// Where each line has its position. Columns count from 0.
pub(super) type Place = (Content, Vec<usize>);

/// The names in a header. A table with no header has none.
#[derive(Default)]
pub(super) struct Names {
    written: Vec<String>,
    simple: Vec<String>,
}

/// A name without its case, spaces and punctuation.
fn simplified(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != REPLACEMENT_CHARACTER, "")
}

impl Names {
    pub(super) fn new(written: Vec<String>) -> Self {
        Self { simple: written.iter().map(|name| simplified(name)).collect(), written }
    }

    pub(super) fn len(&self) -> usize {
        self.written.len()
    }

    fn columns(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.len()).filter(|&at| is_wanted(at)).collect()
    }

    fn is_among(&self, column: usize, names: &str) -> bool {
        self.simple.get(column).is_some_and(|own| names.split(' ').any(|name| name == own))
    }

    pub(super) fn holds_words(&self, column: usize) -> bool {
        self.is_among(column, WORDS)
    }

    pub(super) fn holds_numbers(&self, column: usize) -> bool {
        self.is_among(column, NUMBERS)
    }

    pub(super) fn called_position(&self) -> Vec<usize> {
        self.columns(|at| self.simple[at] == "position")
    }

    /// The columns that are neither labels nor called so. pandas and R write their index first, with no name.
    fn besides(&self, names: &str) -> Vec<usize> {
        let index = self.simple.iter().take_while(|name| name.is_empty() || name.starts_with("unnamed")).count();
        self.columns(|at| at >= index && ![WORDS, NUMBERS, names].iter().any(|names| self.is_among(at, names)))
    }

    /// For each stem that is used, its columns in order, or `None` unless their numbers count up from 0 or 1.
    fn numbered(&self, stems: &str) -> Vec<Option<Vec<usize>>> {
        let series = |stem: &str| {
            let number = |at: usize| Some((self.simple[at].strip_prefix(stem)?.parse::<usize>().ok()?, at));
            let mut found: Vec<_> = (0..self.len()).filter_map(number).collect();
            found.sort_unstable();
            let first = found.first()?.0.min(1);
            Some((first..).zip(found).map(|(due, (number, at))| (number == due).then_some(at)).collect())
        };
        stems.split(' ').filter_map(series).collect()
    }

    /// Each series of two or more columns that could be rows, in their order.
    fn series(&self) -> impl Iterator<Item = Vec<usize>> {
        let column = |name: &str| self.simple.iter().position(|own| own.trim_end_matches("row") == name);
        let named = SERIES.into_iter().map(move |names| names.split(' ').map_while(column).collect::<Vec<_>>());
        // Two columns x and y may as well be a board.
        let is_series =
            |columns: &Vec<usize>| columns.len() > 2 || (columns.len() == 2 && self.simple[columns[0]] != "x");
        named.chain(self.numbered(OTHER_STEMS).into_iter().flatten()).filter(is_series)
    }

    /// The columns that are named as rows, beyond doubt.
    pub(super) fn rows(&self) -> Option<Place> {
        let rows = match &self.numbered(ROW_STEMS)[..] {
            [] => self.series().find(|series| series.len() == self.besides("position").len()),
            [rows] => rows.clone(),
            _ => None,
        };
        rows.map(|rows| (Content::Rows, rows))
    }

    fn sides(&self, among: &[usize]) -> Option<Place> {
        let column = |name: &&str| among.iter().copied().find(|&at| self.is_among(at, name));
        SIDES.iter().find_map(|names| names.iter().map(column).collect()).map(|sides| (Content::Sides, sides))
    }

    /// Whether it names rows or sides, as no title does.
    pub(super) fn name_lengths(&self) -> bool {
        let has_sides = self.sides(&self.columns(|_| true)).is_some();
        has_sides || self.series().next().is_some() || !self.numbered(ROW_STEMS).is_empty()
    }

    /// `None` if the names leave any doubt.
    pub(super) fn place(&self) -> Option<Place> {
        let (position, lone, sides) = (self.called_position(), self.besides("position"), self.besides(BOARD_FACTS));
        if !position.is_empty() {
            return (position.len() == 1).then_some((Content::Position, position));
        }
        let is_lone = lone.len() == 1 && self.numbered(ROW_STEMS).is_empty();
        let board = self.sides(&sides).filter(|_| sides.len() == 2);
        self.rows().or(board).or(is_lone.then_some((Content::Position, lone)))
    }

    /// The columns that have this name: as it is written, or else nearly so.
    pub(super) fn called(&self, name: &str) -> Vec<usize> {
        let (exact, simple) = (self.columns(|at| self.written[at] == name.trim()), simplified(name));
        if exact.is_empty() && !simple.is_empty() { self.columns(|at| self.simple[at] == simple) } else { exact }
    }

    /// What `--columns` asks for: each column by its name, or else by its number from 1.
    pub(super) fn chosen(&self, choices: &[String]) -> Result<Place> {
        let mut columns = Vec::new();
        for choice in choices {
            let number =
                choice.trim().parse::<usize>().ok().filter(|&it| it > 0 && (self.len() == 0 || it <= self.len()));
            let column = match (&self.called(choice)[..], number) {
                (&[column], _) => Ok(column),
                ([], Some(number)) => Ok(number - 1),
                ([], _) if self.len() == 0 => Err(format!("no header names a column {choice:?}; give numbers from 1")),
                ([], _) => Err(self.doubt(&format!("there is no column {choice:?}"))),
                _ => Err(format!("several columns are called {choice:?}; give --columns their numbers")),
            };
            let column = column.map_err(Fault::input)?;
            if columns.contains(&column) {
                return Err(Fault::input(format!("--columns names {} twice", self.listed(&[column]))));
            }
            columns.push(column);
        }
        let content = if columns.len() == 1 { Content::Position } else { Content::Rows };
        Ok(self.sides(&columns).filter(|_| columns.len() == 2).unwrap_or((content, columns)))
    }

    /// `"id" (1), "a" (2)`, with the middle of a long list left out.
    pub(super) fn listed(&self, columns: &[usize]) -> String {
        const MOST: usize = 12;
        let name = |&column: &usize| match self.written.get(column).filter(|name| !name.is_empty()) {
            Some(name) => format!("{:?} ({})", format!("{name:.40}"), column + 1),
            None => (column + 1).to_string(),
        };
        let mut names: Vec<String> = columns.iter().map(name).collect();
        if names.len() > MOST {
            names.splice(MOST - 2..names.len() - 1, ["...".into()]);
        }
        names.join(", ")
    }

    /// Asks the user to choose.
    pub(super) fn doubt(&self, cause: &str) -> String {
        let all = self.listed(&self.columns(|_| true));
        format!("{cause}. The columns are {all}; name those that hold the position with --columns")
    }
}
