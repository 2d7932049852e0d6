//! The tables about the positions of one board. They need the oracle.

use std::io::Write;

use crate::fault::{Fault, Result};
use crate::report::Convention;
use crate::report::prose::{self, counted, listed};
use crate::report::table::{Cell, Format, Style, TableWriter};
use crate::tablebase::Oracle;
use crate::{Bite, Board, Position};

/// Enough for 13x13 and 3x400.
const MOST_POSITIONS: u64 = 20_000_000;
const MOST_BITES: u64 = 10_000;

/// Every P-position that fits in a small board, in lexicographic order.
pub(in crate::report) fn p_positions(oracle: &Oracle, board: Board) -> Result<Vec<Position>> {
    if board.position_count().is_none_or(|count| count > MOST_POSITIONS) {
        return Err(Fault::input(format!("{board} has more than {MOST_POSITIONS} positions, too many for a table"))
            .then_run(format!("export {board}")));
    }
    let mut positions: Vec<Position> = oracle.p_positions(board)?.collect::<Result<_>>()?;
    positions.sort_unstable();
    Ok(positions)
}

pub(super) fn position_cell(position: &Position, style: &Style) -> Cell {
    match style.format {
        Format::Json => Cell::Json(format!("[{position}]")),
        format if format.is_data() => Cell::Text(position.to_string()),
        _ => Cell::notation(prose::rows(position), false),
    }
}

pub(crate) fn write_p_positions(out: &mut dyn Write, oracle: &Oracle, board: Board, style: Style) -> Result<()> {
    let positions = p_positions(oracle, board)?;
    let names = match style.format.is_data() {
        true => ["position", "height", "width", "squares"],
        false => ["Position", "Rows", "Columns", "Squares"],
    };
    let caption = format!(
        "The {} within ${board}$, where the player to move loses. {}",
        counted(positions.len(), "P-position"),
        prose::POSITIONS
    );
    let mut table = TableWriter::new(out, style.clone().described(caption), &names)?;
    for position in &positions {
        let sizes = [position.height().into(), position.width().into(), position.squares()].map(Cell::count);
        table.row([position_cell(position, &style)].into_iter().chain(sizes))?;
    }
    table.finish()
}

/// Each losing bite but the poison, with every reply that wins.
pub(crate) fn write_replies(
    out: &mut dyn Write,
    oracle: &Oracle,
    position: &Position,
    convention: Convention,
    style: Style,
) -> Result<()> {
    if position.squares() > MOST_BITES {
        return Err(Fault::input(format!("a table of replies is for positions of at most {MOST_BITES} squares")));
    }
    let winning = oracle.winning_moves(position)?;
    let mut losing: Vec<(Bite, Position, Vec<Bite>)> = Vec::new();
    for bite in position.bites().filter(|bite| !winning.contains(bite)) {
        if let Some(left) = position.after(bite) {
            let replies = oracle.winning_moves(&left)?;
            losing.push((bite, left, replies));
        }
    }
    let names: &[&str] = match style.format.is_data() {
        true => &["bite_row", "bite_col", "position", "reply_row", "reply_col"],
        false => &["Losing bite", "Position left", "Winning replies"],
    };
    let winners = listed(winning.iter().map(|&bite| format!("${}$", convention.name(bite, position))), "and");
    let caption = format!(
        "The losing bites from the {}, and every reply that refutes them. {} {} {}",
        prose::subject(position),
        if winning.is_empty() { "No bite wins.".into() } else { format!("Only {winners} would win.") },
        convention.describe_play(position),
        prose::POSITIONS
    );
    let mut table = TableWriter::new(out, style.clone().described(caption), names)?;
    for (bite, left, replies) in losing {
        let left = position_cell(&left, &style);
        if style.format.is_data() {
            for reply in replies {
                let [row, col, reply_row, reply_col] = [bite.row, bite.col, reply.row, reply.col].map(Cell::count);
                table.row([row, col, left.clone(), reply_row, reply_col])?;
            }
        } else {
            let items = replies.iter().map(|&reply| convention.square(reply)).collect();
            let name = Cell::notation(convention.name(bite, position), false);
            table.row([name, left, Cell::Notation { items, strong: false }])?;
        }
    }
    table.finish()
}
