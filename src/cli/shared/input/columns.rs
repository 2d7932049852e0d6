//! Which columns hold the position: those that the user chose, or those that a header plainly names.

use super::cells::{self, simplified};
use crate::Position;
use crate::fault::{Fault, Result};

/// Names of columns of words.
const WORDS: [&str; 8] = ["name", "label", "note", "notes", "comment", "comments", "remark", "outcome"];
/// Names of columns that number the lines, or measure the position.
const NUMBERS: [&str; 6] = ["id", "index", "no", "nr", "number", "squares"];
/// What chomp's own tables have beside the height and the width of a board.
const BOARD_FACTS: [&str; 17] = [
    "npositions",
    "nppositions",
    "nwinningmoves",
    "winningmoves",
    "biterow",
    "bitecol",
    "eatenheight",
    "eatenwidth",
    "positionleft",
    "runid",
    "strip",
    "secondstrip",
    "summaryonly",
    "complete",
    "nimvalue",
    "remoteness",
    "bestmove",
];
/// With a number after them, these name a row whatever else is in the table.
const ROW_STEMS: [&str; 3] = ["row", "r", "rowlength"];
/// With a number after them, these name rows if nothing else could.
const OTHER_STEMS: [&str; 10] = ["a", "l", "p", "v", "x", "λ", "lambda", "len", "length", "part"];
/// Unlike `i,j,k` or `m,n`, the beginnings of these are no index and no board.
const LETTERS: [&str; 2] = ["abcdefghijklmnopqrstuvwxyz", "pqrstuvwxyz"];
const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

/// Where each line has its position. Columns count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// In one cell, as `analyze` and `sql` write it.
    Cell(usize),
    /// One row in each of these cells, as `export` writes it.
    Rows(Vec<usize>),
    /// A full board, with its height and its width in these cells.
    Board([usize; 2]),
}

impl Place {
    pub(super) fn columns(&self) -> &[usize] {
        match self {
            Self::Cell(column) => std::slice::from_ref(column),
            Self::Rows(columns) => columns,
            Self::Board(sides) => sides,
        }
    }

    pub(super) fn position(&self, found: &[&str], line: &str) -> Result<Position> {
        let cell = |&column: &usize| found.get(column).copied().unwrap_or_default();
        match self {
            Self::Cell(column) if cell(column).is_empty() => {
                Err(Fault::Input(format!("column {} should hold a position, but is empty", column + 1)))
            }
            Self::Cell(column) => cells::position(cell(column)),
            Self::Rows(columns) => cells::from_cells(&columns.iter().map(cell).collect::<Vec<_>>(), line),
            Self::Board([height, width]) => Ok(format!("{}x{}", cell(height), cell(width)).parse()?),
        }
    }
}

/// The names in a header. A table with no header has none.
#[derive(Default)]
pub(super) struct Names {
    written: Vec<String>,
    simple: Vec<String>,
}

impl Names {
    pub(super) fn new(cells: &[&str]) -> Self {
        let simple = cells.iter().map(|name| simplified(name)).collect();
        Self { written: cells.iter().map(|&name| name.into()).collect(), simple }
    }

    pub(super) fn len(&self) -> usize {
        self.written.len()
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.len()
    }

    fn called(&self, wanted: &[&str]) -> Vec<usize> {
        self.all().filter(|&at| wanted.contains(&self.simple[at].as_str())).collect()
    }

    pub(super) fn holds_words(&self, column: usize) -> bool {
        self.simple.get(column).is_some_and(|name| WORDS.contains(&name.as_str()))
    }

    /// Whether the column surely holds no row length. pandas and R write their index first, with no name.
    fn is_label(&self, column: usize) -> bool {
        let is_unnamed = |name: &String| name.trim_end_matches(|c: char| c.is_ascii_digit()) == "unnamed";
        let is_index = self.simple[..=column].iter().all(|name| name.is_empty() || is_unnamed(name));
        is_index || self.holds_words(column) || NUMBERS.contains(&self.simple[column].as_str())
    }

    /// The columns named by this stem and a number, with their numbers, in the order of those.
    fn numbered(&self, stem: &str) -> Vec<(usize, usize)> {
        let number = |at: usize| Some((self.simple[at].strip_prefix(stem)?.parse().ok()?, at));
        let mut numbered: Vec<_> = self.all().filter_map(number).collect();
        numbered.sort_unstable();
        numbered
    }

    /// The columns of a stem, if their numbers count up from 0 or 1 with no gap or repeat.
    fn series(&self, stem: &str) -> Option<Vec<usize>> {
        let numbered = self.numbered(stem);
        let first = numbered.first().map(|first| first.0).filter(|&first| first <= 1)?;
        (first..).zip(numbered).map(|(due, (number, at))| (number == due).then_some(at)).collect()
    }

    /// These columns in the order of the rows, if their names together are one series.
    fn as_rows(&self, columns: &[usize]) -> Option<Vec<usize>> {
        let in_order = |series: &[&str]| {
            let column =
                |name: &&str| columns.iter().copied().find(|&at| self.simple[at].trim_end_matches("row") == *name);
            series.get(..columns.len())?.iter().map(column).collect::<Option<Vec<_>>>()
        };
        let by_letters = |letters: &str| in_order(&letters.split_inclusive(|_| true).collect::<Vec<_>>());
        let is_whole = |series: &Vec<usize>| series.len() == columns.len();
        (LETTERS.into_iter().chain((columns.len() == 3).then_some("xyz")).find_map(by_letters))
            .or_else(|| in_order(&ORDINALS))
            .or_else(|| OTHER_STEMS.iter().filter_map(|stem| self.series(stem)).find(is_whole))
    }

    /// The columns that are named as rows, if they leave no doubt once those `aside` are left out.
    fn rows(&self, aside: &[usize]) -> Option<Vec<usize>> {
        let stems: Vec<_> = ROW_STEMS.iter().filter(|stem| !self.numbered(stem).is_empty()).collect();
        match stems[..] {
            [] => self.as_rows(&self.unlabelled(aside)).filter(|columns| columns.len() > 1),
            [stem] => self.series(stem),
            _ => None,
        }
    }

    fn unlabelled(&self, aside: &[usize]) -> Vec<usize> {
        self.all().filter(|at| !self.is_label(*at) && !aside.contains(at)).collect()
    }

    /// The height and the width among these columns.
    fn sides(&self, among: &[usize]) -> Option<[usize; 2]> {
        let one = |name: &str| match self.called(&[name])[..] {
            [column] if among.contains(&column) => Some(column),
            _ => None,
        };
        let pairs = [["height", "width"], ["rows", "cols"], ["rows", "columns"], ["h", "w"]];
        pairs.iter().find_map(|[height, width]| Some([one(height)?, one(width)?]))
    }

    /// Whether any name speaks of a position, so that the line is surely a header and not a title.
    pub(super) fn speak_of_positions(&self) -> bool {
        let has_run = |names: &[String]| matches!(names, [a, b] if a == "a" && b == "b");
        !self.called(&["position"]).is_empty()
            || self.sides(&self.all().collect::<Vec<_>>()).is_some()
            || ROW_STEMS.iter().chain(&OTHER_STEMS).any(|stem| self.numbered(stem).len() > 1)
            || self.simple.windows(2).any(has_run)
            || self.rows(&[]).is_some()
    }

    /// `None` if the names leave any doubt.
    pub(super) fn place(&self) -> Option<Place> {
        match self.called(&["position"])[..] {
            [] => {}
            [column] => return Some(Place::Cell(column)),
            _ => return None,
        }
        if ROW_STEMS.iter().any(|stem| !self.numbered(stem).is_empty()) {
            return self.rows(&[]).map(Place::Rows);
        }
        if let [column] = self.unlabelled(&[])[..] {
            return Some(Place::Cell(column));
        }
        let others = self.unlabelled(&self.called(&BOARD_FACTS));
        self.rows(&[]).map(Place::Rows).or_else(|| self.sides(&others).filter(|_| others.len() == 2).map(Place::Board))
    }

    /// Rows that are named beside a column `position`, which may then be only a place in a list.
    pub(super) fn rival(&self) -> Option<Place> {
        let position = self.called(&["position"]);
        self.rows(&position).filter(|_| !position.is_empty()).map(Place::Rows)
    }

    /// The column that the user means by a name, or else by a number from 1.
    pub(super) fn find(&self, choice: &str) -> Result<usize> {
        let (choice, simple) = (choice.trim(), simplified(choice));
        let exact: Vec<usize> = self.all().filter(|&at| self.written[at] == choice).collect();
        let found = if exact.is_empty() && !simple.is_empty() { self.called(&[&simple]) } else { exact };
        let number = choice.parse::<usize>().ok().filter(|&number| number > 0);
        match (&found[..], number) {
            (&[column], _) => Ok(column),
            ([], Some(number)) if self.len() == 0 || number <= self.len() => Ok(number - 1),
            ([], _) if self.len() == 0 => Err(Fault::Input(format!(
                "no header names a column {choice:?}; give --columns the numbers of the columns, from 1"
            ))),
            ([], _) => Err(Fault::Input(format!(
                "there is no column {choice:?}; give --columns some of {}",
                self.listed(self.all())
            ))),
            _ => Err(Fault::Input(format!("several columns are called {choice:?}; give --columns their numbers"))),
        }
    }

    /// What `--columns` asks for.
    pub(super) fn chosen(&self, choices: &[String]) -> Result<Place> {
        let columns = choices.iter().map(|choice| self.find(choice)).collect::<Result<Vec<_>>>()?;
        if let Some(at) = (1..columns.len()).find(|&at| columns[..at].contains(&columns[at])) {
            return Err(Fault::Input(format!("--columns names {} twice", self.listed([columns[at]]))));
        }
        Ok(match (&columns[..], self.sides(&columns)) {
            (&[column], _) => Place::Cell(column),
            ([_, _], Some(sides)) => Place::Board(sides),
            _ => Place::Rows(columns),
        })
    }

    /// `"id" (1), "a" (2)`, with the middle of a long list left out.
    pub(super) fn listed(&self, columns: impl IntoIterator<Item = usize>) -> String {
        const MOST: usize = 12;
        let name = |column: usize| match self.written.get(column).filter(|name| !name.is_empty()) {
            Some(name) => format!("{:?} ({})", name.chars().take(40).collect::<String>(), column + 1),
            None => (column + 1).to_string(),
        };
        let mut names: Vec<String> = columns.into_iter().map(name).collect();
        if names.len() > MOST {
            names.splice(MOST - 2..names.len() - 1, ["...".into()]);
        }
        names.join(", ")
    }

    /// Asks the user to choose.
    pub(super) fn doubt(&self, cause: &str) -> String {
        format!(
            "{cause}. The columns are {}; name those that hold the position with --columns",
            self.listed(self.all())
        )
    }
}
