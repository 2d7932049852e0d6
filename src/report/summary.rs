//! The tables that every run ends by writing.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::Purpose::{self, CountsCsv, KnownCsv, Latex, Markdown, MovesCsv, NimValuesCsv};
use super::kinds::{BoardTable, write_known, write_nim_values};
use super::table::{Format, Style};
use super::{Convention, Coverage, Outputs, Selection};
use crate::fault::Result;
use crate::game::{Known, Scope, Summaries};
use crate::{Board, Region};

/// A name, what the file is for, and which table of its set it has. The CSV comes first.
type File<T> = (&'static str, Purpose, T);

const CENSUS: [File<BoardTable>; 6] = [
    ("winning_moves.csv", MovesCsv, BoardTable::Moves),
    ("counts.csv", CountsCsv, BoardTable::Counts),
    ("grid.md", Markdown("Winning first moves of the "), BoardTable::Grid),
    ("grid.tex", Latex("Winning first moves of the "), BoardTable::Grid),
    ("multiple.md", Markdown("Boards with several winning first moves: "), BoardTable::Multiple),
    ("multiple.tex", Latex("Boards with several winning first moves: "), BoardTable::Multiple),
];

const NIM_VALUES: [File<()>; 3] = [
    ("nim_values.csv", NimValuesCsv, ()),
    ("nim_values.md", Markdown("Nim-values of the "), ()),
    ("nim_values.tex", Latex("Nim-values of the "), ()),
];

const KNOWN: [File<()>; 3] = [
    ("known_winning_moves.csv", KnownCsv, ()),
    ("known.md", Markdown("Proved winning first moves of the "), ()),
    ("known.tex", Latex("Proved winning first moves of the "), ()),
];

/// The folder for the tables of a run. Each `check` is for before the run, and fails if its `write` must.
pub(crate) struct Tables<'a> {
    pub(crate) folder: PathBuf,
    database: &'a Path,
}

impl<'a> Tables<'a> {
    /// The folder that the user names, or else the usual one for the region with this slug.
    pub(crate) fn new(named: Option<&Path>, slug: &str, database: &'a Path) -> Self {
        Self { folder: named.map_or_else(|| Path::new("results").join(slug), Path::to_owned), database }
    }

    pub(crate) fn check_census(&self, region: &Region) -> Result<()> {
        self.outputs(&CENSUS).check(|board| region.contains(board))
    }

    /// Their bytes depend only on the region and its finished boards.
    pub(crate) fn write_census(&self, region: &Region, finished: &Summaries) -> Result<()> {
        let coverage = Coverage::new(region.clone(), finished);
        self.write(&CENSUS, |out, table, style| table.write(out, &coverage, Convention::default(), style))
    }

    pub(crate) fn check_nim_values(&self, region: &Region) -> Result<()> {
        self.outputs(&NIM_VALUES).check(|board| region.contains(board))
    }

    pub(crate) fn write_nim_values(&self, region: &Region, values: &BTreeMap<Board, u32>) -> Result<()> {
        let coverage = Coverage::new(region.clone(), values);
        self.write(&NIM_VALUES, |out, (), style| write_nim_values(out, &coverage, style))
    }

    pub(crate) fn check_known(&self, scope: &Scope, selection: &Selection) -> Result<()> {
        self.outputs(&KNOWN).check(|board| scope.contains(board) && selection.admits(board))
    }

    pub(crate) fn write_known(
        &self,
        known: (&Known, &crate::game::Checked),
        scope: &Scope,
        selection: &Selection,
    ) -> Result<()> {
        let boards = (Some(scope), selection);
        self.write(&KNOWN, |out, (), style| write_known(out, known, boards, Convention::default(), style))
    }

    fn outputs<T>(&self, files: &[File<T>]) -> Outputs {
        let files = files.iter().map(|&(name, purpose, _)| (self.folder.join(name), purpose));
        Outputs::new(files.collect(), self.database, "--out")
    }

    fn write<T: Copy + Sync>(
        &self,
        files: &[File<T>],
        write: impl Fn(&mut dyn Write, T, Style) -> Result<()> + Sync,
    ) -> Result<()> {
        self.outputs(files).replace(|at| {
            let ((_, purpose, table), mut text) = (files[at], Vec::new());
            let format = match purpose {
                Markdown(_) => Format::Markdown,
                Latex(_) => Format::Latex,
                _ => Format::Csv,
            };
            write(&mut text, table, Style::new(format))?;
            Ok(String::from_utf8_lossy(&text).into_owned())
        })
    }
}
