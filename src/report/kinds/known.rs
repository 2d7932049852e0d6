//! The table of every proved winning first move.

use std::io::Write;

use crate::fault::Result;
use crate::game::{Known, KnownMove, Scope};
use crate::report::table::{Cell, Column, Format, Style, TableWriter};
use crate::report::{Convention, Selection};

/// Every row says whether its board's list is complete, so that no cut of the table can hide that.
pub(crate) fn write_known(
    out: &mut dyn Write,
    known: &Known,
    (scope, selection): (Option<&Scope>, &Selection),
    convention: Convention,
    style: Style,
) -> Result<()> {
    let format = style.format;
    if format == Format::Bfile {
        return Err(super::no_sequence());
    }
    let names: &[&str] = match format.is_data() {
        true => &["height", "width", "bite_row", "bite_col", "complete", "hook"],
        false => &["Board", "Winning move", "Other moves", "Proved by"],
    };
    let style = style.described(caption(known, &selection.describe(scope), convention));
    let mut table = TableWriter::new(out, style, names.iter().copied().map(Column::new).collect())?;
    for (&board, list) in known {
        for KnownMove { bite, hook } in &list.moves {
            if format.is_data() {
                let complete = match format {
                    Format::Json => Cell::Json(list.is_complete.to_string()),
                    _ => Cell::count(list.is_complete),
                };
                let hook = hook.as_ref().map_or(Cell::Null, |hook| Cell::Text(hook.clone()));
                let numbers = [board.height(), board.width(), bite.row, bite.col].map(Cell::count);
                table.row(numbers.into_iter().chain([complete, hook]))?;
            } else {
                table.row([
                    Cell::notation(board.to_string(), list.moves.len() > 1),
                    Cell::notation(convention.first_move(*bite, board), false),
                    Cell::Text(if list.is_complete { "all listed" } else { "may exist" }.into()),
                    hook.as_ref()
                        .map_or(Cell::Text("census".into()), |hook| Cell::notation(format!("({hook})"), false)),
                ])?;
            }
        }
    }
    table.finish()
}

fn caption(known: &Known, boards: &str, convention: Convention) -> String {
    let incomplete = known.values().filter(|list| !list.is_complete).count();
    let has_several = known.values().any(|list| list.moves.len() > 1);
    format!(
        "Proved winning first moves of the {boards}, with $h <= w$ for height $h$ and width $w$. The list may be incomplete \
         for {incomplete} of the {} boards here, and a board that is missing has no proved move. {} A move is proved \
         by the census of its whole board, or by solving the hook shown: its row lengths, with powers for repeats.{}",
        known.len(),
        convention.describe(),
        if has_several { " A star marks a board with several proved moves." } else { "" }
    )
}
