//! The tables that every run ends by writing.

use std::path::Path;

use rayon::prelude::*;

use super::kinds::BoardTable;
use super::table::{Format, Style};
use super::{Convention, Coverage, replace_file};
use crate::Region;
use crate::fault::Result;
use crate::game::Summaries;

const FILES: [(&str, BoardTable, Format); 6] = [
    ("winning_moves.csv", BoardTable::Moves, Format::Csv),
    ("counts.csv", BoardTable::Counts, Format::Csv),
    ("grid.md", BoardTable::Grid, Format::Markdown),
    ("grid.tex", BoardTable::Grid, Format::Latex),
    ("multiple.md", BoardTable::Multiple, Format::Markdown),
    ("multiple.tex", BoardTable::Multiple, Format::Latex),
];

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
