//! One value for each board: as a grid by height and width, or as a sequence.

use std::collections::BTreeSet;
use std::io::Write;

use crate::Board;
use crate::fault::Result;
use crate::report::Prose;
use crate::report::coverage::{Coverage, Finding};
use crate::report::table::{Cell, Style, TableWriter, write_matrix};

/// A run that stopped far short of its limit should not fill pages with question marks.
const MOST_UNSOLVED_COLUMNS: u32 = 32;

/// `value` is `None` for an unsolved board.
pub(super) fn write_grid<T: Finding>(
    out: &mut dyn Write,
    coverage: &Coverage<T>,
    style: Style,
    value: impl Fn(Board) -> Option<Cell>,
) -> Result<()> {
    let mut widths: Vec<u32> = coverage.wanted().map(Board::width).collect::<BTreeSet<_>>().into_iter().collect();
    let solved = widths.partition_point(|&width| width <= coverage.extent().1);
    widths.truncate(solved + MOST_UNSOLVED_COLUMNS as usize);
    let cell = |board: Board| match coverage.wants(board) {
        true => value(board).unwrap_or_else(|| Cell::Text("?".into())),
        false => Cell::Blank,
    };
    let row = |height: u32| {
        let widest = coverage.region.width_at(height);
        let widths = widths.iter().take_while(|&&width| width <= widest);
        std::iter::once(Cell::count(height)).chain(widths.map(|&width| cell(Board::of(height, width)))).collect()
    };
    let names = widths.iter().map(|width| Prose::Verbatim(width.to_string()));
    let columns = std::iter::once(Prose::Marked("$h$ \\ $w$".into())).chain(names).collect();
    write_matrix(out, style, columns, (1..=coverage.region.max_height()).map(row).collect())
}

/// The same values as a b-file. Nothing is written unless every board is solved.
pub(super) fn write_sequence<T: Finding>(
    out: &mut dyn Write,
    coverage: &Coverage<T>,
    style: Style,
    term: impl Fn(Board) -> Option<u64>,
) -> Result<()> {
    let boards = coverage.sequence()?;
    coverage.require_complete()?;
    let mut table = TableWriter::new(out, style, &["index", "term"])?;
    for (index, board) in boards {
        table.row([Cell::count(index), term(board).map_or(Cell::Null, Cell::count)])?;
    }
    table.finish()
}
