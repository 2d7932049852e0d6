//! `first_moves_of(board)`.

use std::ffi::c_int;

use rusqlite::Result;
use rusqlite::types::{Value, ValueRef};
use rusqlite::vtab::Context;

use super::moves_of::{estimate, require_few_bites};
use super::{Call, Function, Rows, misuse};
use crate::fault::{self, Fault};
use crate::game::FirstMoves;
use crate::query::oracle::SharedOracle;
use crate::{Bite, Board, Position};

/// The argument is not called `board`, so that `first_moves_of(board)` can mean the column of another table.
const SCHEMA: &str = "CREATE TABLE x(bite_row INTEGER, bite_col INTEGER, verdict TEXT, proved_by TEXT, checked INTEGER,
                                     board_bitten HIDDEN, PRIMARY KEY (bite_row, bite_col, board_bitten)) WITHOUT ROWID";
const USAGE: &str = "first_moves_of takes a board as text, as in first_moves_of('8x10')";

pub(super) struct Verdicts {
    argument: Value,
    moves: FirstMoves,
    bite: Bite,
}

pub(super) fn function() -> Function<Verdicts> {
    Function { name: c"first_moves_of", schema: SCHEMA.into(), arguments: 5..6, is_innocuous: false, estimate, start }
}

fn start(oracle: &SharedOracle, Call { values, mark, .. }: Call) -> Result<Option<Verdicts>> {
    let argument = values.iter().next().ok_or_else(|| misuse(USAGE))?;
    if argument == ValueRef::Null {
        return Ok(None);
    }
    let moves = oracle.ask(|tablebase| {
        let position = full_board(argument)?;
        require_few_bites("first_moves_of", &position, mark)?;
        tablebase.first_moves(Board::around(&position))
    })?;
    Ok(Some(Verdicts { argument: argument.try_into()?, moves, bite: Bite::new(1, 1) }))
}

fn full_board(argument: ValueRef) -> fault::Result<Position> {
    let ValueRef::Text(text) = argument else { return Err(Fault::input(USAGE)) };
    match Position::from_limit(&String::from_utf8_lossy(text))? {
        position if position.is_board() => Ok(position),
        position => Err(Fault::input(format!(
            "{USAGE}, and {} is not one; for the bites of any position, use moves_of and outcome",
            position.short_name()
        ))),
    }
}

impl Rows for Verdicts {
    fn advance(&mut self, _: &SharedOracle) -> Result<bool> {
        let (Bite { row, col }, board) = (self.bite, self.moves.board);
        self.bite = if col < board.width() { Bite::new(row, col + 1) } else { Bite::new(row + 1, 1) };
        Ok(self.bite.row <= board.height())
    }

    fn column(&self, _: &SharedOracle, result: &mut Context, column: c_int) -> Result<()> {
        let proof = || self.moves.proof(self.bite);
        match column {
            0 => result.set_result(self.bite.row),
            1 => result.set_result(self.bite.col),
            2 => result.set_result(self.moves.verdict(self.bite).name()),
            3 => result.set_result(proof().map(|proof| proof.name.as_str())),
            4 => result.set_result(proof().is_some_and(|proof| proof.is_checked)),
            _ => result.set_result(&self.argument),
        }
    }
}
