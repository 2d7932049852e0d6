//! The tables that every run ends by writing.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::kinds::{BoardTable, write_known, write_nim_values};
use super::table::{Format, Style};
use super::{Convention, Coverage, Selection, replace_file};
use crate::fault::Result;
use crate::game::{Known, Scope, Summaries};
use crate::{Board, Region};

const FILES: [(&str, BoardTable, Format); 6] = [
    ("winning_moves.csv", BoardTable::Moves, Format::Csv),
    ("counts.csv", BoardTable::Counts, Format::Csv),
    ("grid.md", BoardTable::Grid, Format::Markdown),
    ("grid.tex", BoardTable::Grid, Format::Latex),
    ("multiple.md", BoardTable::Multiple, Format::Markdown),
    ("multiple.tex", BoardTable::Multiple, Format::Latex),
];

const KNOWN_FILES: [(&str, Format); 3] =
    [("known_winning_moves.csv", Format::Csv), ("known.md", Format::Markdown), ("known.tex", Format::Latex)];

/// Replaces the tables of a search in `dir`.
pub(crate) fn write_known_tables(dir: &Path, known: &Known, scope: &Scope, selection: &Selection) -> Result<()> {
    KNOWN_FILES.iter().try_for_each(|&(name, format)| {
        let boards = (Some(scope), selection);
        replace_file(&dir.join(name), |out| write_known(out, known, boards, Convention::default(), Style::new(format)))
    })
}

/// Replaces the summary tables in `dir`. Their bytes depend only on the region and its finished boards.
pub(crate) fn write_summary_tables(dir: &Path, region: &Region, finished: &Summaries) -> Result<()> {
    let coverage = Coverage::new(region.clone(), finished);
    let write = |&(name, kind, format): &(&str, BoardTable, Format)| {
        replace_file(&dir.join(name), |out| kind.write(out, &coverage, Convention::default(), Style::new(format)))
    };
    // Each waits for the disk, so they go side by side.
    let written: Vec<Result<()>> = match rayon::ThreadPoolBuilder::new().num_threads(FILES.len()).build() {
        Ok(threads) => threads.install(|| FILES.par_iter().map(write).collect()),
        Err(_) => FILES.iter().map(write).collect(),
    };
    written.into_iter().collect()
}

/// The same for the tables that a run of nim-values adds.
pub(crate) fn write_nim_value_tables(dir: &Path, region: &Region, values: &BTreeMap<Board, u32>) -> Result<()> {
    let coverage = Coverage::new(region.clone(), values);
    let files =
        [("nim_values.csv", Format::Csv), ("nim_values.md", Format::Markdown), ("nim_values.tex", Format::Latex)];
    let write =
        |(name, format)| replace_file(&dir.join(name), |out| write_nim_values(out, &coverage, Style::new(format)));
    files.into_iter().try_for_each(write)
}
