//! `chomp export`: the P-positions of a board, for pandas and R.

use std::path::PathBuf;

use clap::ValueHint;

use super::shared::console;
use super::{Context, Exit};
use crate::fault::Result;
use crate::files::refuse_name_beside_a_database;
use crate::query::export;
use crate::report::table::{Cell, Format, Style, TableWriter};
use crate::tablebase::Oracle;
use crate::{Position, words};

/// Write the P-positions of a solved board or shape, with one integer column for each row
///
/// The columns are row1, row2 and so on, and hold 0 where a position has no such row. The number
/// of positions is said first, on standard error.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  chomp export 3x100 > three_rows.csv
  chomp export 8x8 --format json
  chomp export 4x100 --into positions.db     as the table p_positions_4x100")]
pub(super) struct Export {
    /// A board such as 4x100, or a shape such as 42^4,4^29; it is not turned, so 100x3 has a hundred columns
    #[arg(required = true, allow_negative_numbers = true, value_hint = ValueHint::Other)]
    board: Vec<String>,
    /// How to write them to standard output
    #[arg(long, value_enum, default_value = "csv")]
    format: DataFormat,
    /// Write them into this SQLite file instead, as the table p_positions_HEIGHTxWIDTH; its other tables are kept
    #[arg(long, value_name = "OTHER.db", conflicts_with = "format")]
    into: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum DataFormat {
    Csv,
    /// One object on each line
    Json,
}

impl Export {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let limit = Position::from_limit(&self.board.join(" "))?;
        let board = limit.short_name();
        self.into.as_deref().map_or(Ok(()), refuse_name_beside_a_database)?;
        let oracle = Oracle::open_if_present(&context.db)?;
        let export = export::Export::new(&oracle, limit, Oracle::scan)?;
        console::say(format_args!("{board} holds {}.", words::counted(export.count, "P-position")));
        if let Some(path) = &self.into {
            let table = export.table();
            export.into_table(path)?;
            console::say(format_args!("Wrote the table {table} in {}.", path.display()));
            return Ok(Exit::Done);
        }
        let style = Style::new(if matches!(self.format, DataFormat::Csv) { Format::Csv } else { Format::Json });
        console::stream(|out| {
            let mut table = TableWriter::new(out, style, &Vec::from_iter(export.columns()))?;
            export.for_each(|rows| table.row(rows.iter().map(|&length| Cell::count(length))))?;
            table.finish()
        })?;
        Ok(Exit::Done)
    }
}
