//! The table of the boards' nim-values.

use std::io::Write;

use super::grid::{write_grid, write_sequence};
use crate::fault::Result;
use crate::report::Coverage;
use crate::report::table::{Cell, Format, Style, TableWriter};

/// A grid for people, a sequence as a b-file, and a row for each board for other programs.
pub(crate) fn write_nim_values(out: &mut dyn Write, coverage: &Coverage<u32>, style: Style) -> Result<()> {
    let cell = |board| coverage.get(board).map(|&value| Cell::count(value));
    if style.format == Format::Bfile {
        return write_sequence(out, coverage, style, |board| coverage.get(board).map(|&value| value.into()));
    }
    if style.format.is_data() {
        let mut table = TableWriter::new(out, style, &["height", "width", "nim_value"])?;
        for board in coverage.wanted() {
            table.row([Cell::count(board.height()), Cell::count(board.width()), cell(board).unwrap_or(Cell::Null)])?;
        }
        return table.finish();
    }
    let caption = format!(
        "Nim-values of the {}, with $h <= w$ for height $h$ and width $w$. The poison is never eaten, so $1x1$ has \
         the value 0.{}{}",
        coverage.boards(),
        if coverage.is_complete() { "" } else { " A question mark is an unsolved board." },
        coverage.caveat()
    );
    write_grid(out, coverage, style.described(caption), cell)
}
