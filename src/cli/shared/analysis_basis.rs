//! What `analyze` says of the family on which an answer rests.

use crate::families::Pattern;
use crate::report::table::Cell;
use crate::tablebase::Basis;
use crate::words;

/// Past this many, the offsets are left to the table.
const MOST_OFFSETS_NAMED: usize = 24;

pub(in crate::cli) fn prose(Basis { lower_rows, is_mirrored, pattern }: &Basis) -> String {
    let Pattern { start, offsets } = pattern;
    let longer = "a P-position's top row is longer than its second by";
    let holds = match offsets.len() {
        0 => "there is no P-position".into(),
        1 => format!("{longer} {}", offsets[0]),
        2..=MOST_OFFSETS_NAMED => format!("{longer} {} in turn", words::spaced(offsets).replace(' ', ", ")),
        period => format!("{longer} amounts that repeat with period {period}"),
    };
    format!(
        "This rests on the families within {}lower rows {lower_rows:#}, which `chomp table families {}` proves.\n\
         Under those rows, from a second row of {start} on, {holds}.\n",
        if *is_mirrored { "its mirror's " } else { "the " },
        super::advice::limit_word(&format!("{lower_rows:#}"))
    )
}

pub(in crate::cli) fn json(Basis { lower_rows, is_mirrored, pattern }: &Basis) -> Cell {
    let (start, period, offsets) = (pattern.start, pattern.period(), &pattern.offsets);
    let family = serde_json::json!({
        "lower_rows": lower_rows.rows(), "mirrored": is_mirrored, "start": start, "period": period, "offsets": offsets
    });
    Cell::Json(family.to_string())
}
