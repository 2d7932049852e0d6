//! The table of infinite families, and the words for one.

use std::io::Write;

use super::positions::position_cell;
use crate::Position;
use crate::families::Pattern;
use crate::fault::{Fault, Result};
use crate::report::prose;
use crate::report::table::{Cell, Format, Style, TableWriter};
use crate::words;

/// Each family by its lower rows, with its pattern if that is proved.
type Listed<'a> = &'a [(Position, Option<Pattern>)];

/// It says so before the work, and not after.
pub(crate) fn require_format_for_families(limit: &Position, style: &Style) -> Result<()> {
    if style.format == Format::Bfile && limit.height() > 1 {
        return Err(Fault::input(
            "only the periods for one lower row are a sequence; name one, as in `chomp table families 500`, \
             or choose two columns with `chomp sql`",
        ));
    }
    Ok(())
}

pub(crate) fn write_families(
    out: &mut dyn Write,
    (limit, second_row): (&Position, u32),
    families: Listed,
    style: Style,
) -> Result<()> {
    let format = style.format;
    let names: &[&str] = match format {
        Format::Bfile => &["third_row", "period"],
        _ if format.is_data() => &["lower_rows", "start", "period", "offsets"],
        _ => &["Lower rows", "Start", "Period", "Offsets"],
    };
    let mut table = TableWriter::new(out, style.clone().described(caption(limit, second_row, families)), names)?;
    for (lower_rows, pattern) in families {
        let [start, period, offsets] = match pattern {
            None if format.is_data() => [Cell::Null, Cell::Null, Cell::Null],
            None => [Cell::Blank, Cell::Blank, Cell::Text("not proved".into())],
            Some(pattern) => [Cell::count(pattern.start), Cell::count(pattern.period()), offsets_cell(pattern, format)],
        };
        match format {
            Format::Bfile => table.row([Cell::count(lower_rows.width()), period]),
            _ => table.row([position_cell(lower_rows, &style), start, period, offsets]),
        }?;
    }
    table.finish()
}

fn offsets_cell(Pattern { offsets, .. }: &Pattern, format: Format) -> Cell {
    match format.is_data() {
        true => Cell::Json(serde_json::json!(offsets).to_string()),
        false if offsets.is_empty() => Cell::Text("ends".into()),
        false => Cell::Text(words::spaced(offsets)),
    }
}

fn caption(limit: &Position, second_row: u32, families: Listed) -> String {
    let unproved = match families.iter().filter(|(_, pattern)| pattern.is_none()).count() {
        0 => "Every line is proved.".into(),
        count => format!(
            "Second rows up to {} leave {count} of the {} unproved.",
            words::count(second_row.into()),
            families.len()
        ),
    };
    format!(
        "The families of P-positions whose lower rows, from the third on, fit in ${}$. An offset is how much longer the top \
         row is than the second. For second rows from the start on, the offsets repeat for ever. A family that ends has no \
         P-position from its start on. {unproved}",
        prose::rows(limit)
    )
}
