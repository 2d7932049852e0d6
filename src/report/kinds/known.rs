//! The table of every proved winning first move.

use std::io::Write;

use crate::fault::Result;
use crate::game::{Checked, Known, KnownMove, Scope};
use crate::report::table::{Cell, Format, Style, TableWriter};
use crate::report::{Convention, Selection};

/// Every row says whether its board's list is complete, so that no cut of the table can hide that.
pub(crate) fn write_known(
    out: &mut dyn Write,
    (known, checked): (&Known, &Checked),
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
    let has_checks = known.iter().any(|(&board, list)| list.moves.iter().any(|it| checked.backs(board, it.bite)));
    let names =
        names.iter().copied().chain(has_checks.then_some(if format.is_data() { "checked" } else { "Fully checked" }));
    let style = style.described(caption(known, &selection.describe(scope), convention));
    let mut table = TableWriter::new(out, style, &Vec::from_iter(names))?;
    let truth = |is_so: bool| if format == Format::Json { Cell::Json(is_so.to_string()) } else { Cell::count(is_so) };
    for (&board, list) in known {
        for KnownMove { bite, hook } in &list.moves {
            let is_checked = has_checks.then(|| checked.backs(board, *bite));
            if format.is_data() {
                let hook = hook.as_ref().map_or(Cell::Null, |hook| Cell::Text(hook.clone()));
                let numbers = [board.height(), board.width(), bite.row, bite.col].map(Cell::count);
                table.row(numbers.into_iter().chain([truth(list.is_complete), hook]).chain(is_checked.map(truth)))?;
            } else {
                let cells = [
                    Cell::notation(board.to_string(), list.moves.len() > 1),
                    Cell::notation(convention.first_move(*bite, board), false),
                    Cell::Text(if list.is_complete { "all listed" } else { "may exist" }.into()),
                    hook.as_ref()
                        .map_or(Cell::Text("census".into()), |hook| Cell::notation(format!("({hook})"), false)),
                ];
                table.row(
                    cells.into_iter().chain(is_checked.map(|it| Cell::Text(if it { "yes" } else { "no" }.into()))),
                )?;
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
