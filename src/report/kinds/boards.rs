//! The tables about the boards of a region. They need only summaries.

use std::io::Write;

use super::grid::{write_grid, write_sequence};
use crate::fault::Result;
use crate::report::table::{Cell, Format, Style, TableWriter};
use crate::report::{Convention, Coverage, prose};
use crate::{Bite, Board, BoardSummary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardTable {
    Grid,
    Moves,
    Multiple,
    Counts,
}

impl BoardTable {
    pub(crate) fn write(
        self,
        out: &mut dyn Write,
        coverage: &Coverage,
        convention: Convention,
        style: Style,
    ) -> Result<()> {
        let for_programs = style.format.is_data();
        if style.format == Format::Bfile {
            return match self {
                Self::Counts => write_sequence(out, coverage, style, |board| Some(coverage.get(board)?.p_positions)),
                _ => Err(super::no_sequence()),
            };
        }
        let style = style.described(self.caption(coverage, convention));
        if self == Self::Grid && !for_programs {
            return write_grid(out, coverage, style, |board| Some(moves_cell(board, coverage.get(board)?, convention)));
        }
        let mut table = TableWriter::new(out, style, self.columns(for_programs))?;
        if self == Self::Grid {
            for board in coverage.wanted() {
                table.row(record(board, coverage.get(board)))?;
            }
            return table.finish();
        }
        for &(board, summary) in &coverage.finished {
            let moves = &summary.winning_moves;
            let several = moves.len() > 1;
            let name = || Cell::notation(board.to_string(), several && self != Self::Multiple);
            match self {
                Self::Counts => {
                    let sides = [board.height(), board.width()].map(Cell::count);
                    let mut row = if for_programs { sides.into() } else { vec![name()] };
                    let positions = board.position_count().map_or(Cell::Null, Cell::count);
                    row.extend([positions, Cell::count(summary.p_positions), Cell::count(moves.len() as u64)]);
                    table.row(row)?;
                }
                Self::Moves if for_programs => {
                    for bite in moves {
                        table.row([board.height(), board.width(), bite.row, bite.col].map(Cell::count))?;
                    }
                }
                Self::Moves if moves.is_empty() => table.row([name(), Cell::Text("none".into()), Cell::Blank])?,
                Self::Moves => {
                    for &bite in moves {
                        let left = board.position().after(bite).map(|left| prose::rows(&left));
                        let left = left.map_or(Cell::Blank, |left| Cell::notation(left, false));
                        table.row([name(), Cell::notation(convention.first_move(bite, board), false), left])?;
                    }
                }
                _ if !several => {}
                _ if for_programs => table.row(record(board, Some(summary)))?,
                _ => {
                    let items = moves.iter().map(|&bite| convention.first_move(bite, board)).collect();
                    table.row([name(), Cell::count(moves.len() as u64), Cell::Notation { items, strong: false }])?;
                }
            }
        }
        table.finish()
    }

    fn columns(self, for_programs: bool) -> &'static [&'static str] {
        match (self, for_programs) {
            (Self::Moves, true) => &["height", "width", "bite_row", "bite_col"],
            (Self::Moves, false) => &["Board", "Winning move", "Position left"],
            (Self::Counts, true) => &["height", "width", "n_positions", "n_p_positions", "n_winning_moves"],
            (Self::Counts, false) => &["Board", "Positions", "P-positions", "Winning moves"],
            (_, true) => &["height", "width", "n_winning_moves", "winning_moves"],
            (_, false) => &["Board", "Number", "Winning moves"],
        }
    }

    fn caption(self, coverage: &Coverage, convention: Convention) -> String {
        let (boards, moves) =
            (coverage.boards() + ", with $h <= w$ for height $h$ and width $w$", convention.describe());
        let several = coverage.finished.iter().filter(|(_, summary)| summary.winning_moves.len() > 1).count();
        let star = if several > 0 { " A star marks a board with several winning moves." } else { "" };
        let caption = match self {
            Self::Grid => {
                let unsolved = if coverage.is_complete() { "" } else { " A question mark is an unsolved board." };
                format!("Winning first moves of the {boards}. {moves}{star}{unsolved}")
            }
            Self::Moves => format!("Winning first moves of the {boards}. {moves} {}{star}", prose::POSITIONS),
            Self::Multiple => format!(
                "Boards with several winning first moves: {} of the {} {}{boards}. {moves}",
                if several == 0 { "none".into() } else { several.to_string() },
                coverage.finished.len(),
                if coverage.is_complete() { "" } else { "finished " },
            ),
            Self::Counts => format!(
                "Counts for the {boards}: the positions that fit in the board (the empty one is not counted), those \
                 of them that the player to move loses (P-positions), and the winning first moves.{star}"
            ),
        };
        caption + &coverage.caveat()
    }
}

/// A board for programs. Null means unsolved.
fn record(board: Board, summary: Option<&BoardSummary>) -> [Cell; 4] {
    let of_moves = |moves: &[Bite]| [Cell::count(moves.len() as u64), Cell::bites(moves)];
    let [count, moves] = summary.map_or([Cell::Null, Cell::Null], |summary| of_moves(&summary.winning_moves));
    [Cell::count(board.height()), Cell::count(board.width()), count, moves]
}

fn moves_cell(board: Board, summary: &BoardSummary, convention: Convention) -> Cell {
    let items: Vec<String> = summary.winning_moves.iter().map(|&bite| convention.first_move(bite, board)).collect();
    if items.is_empty() { Cell::Text("none".into()) } else { Cell::Notation { strong: items.len() > 1, items } }
}
