//! An exhaustive, checkable solver of the game Chomp.

mod cli;
mod error;
mod game;
mod rank;
mod reference;
mod report;

pub use cli::run_command_line;
pub use error::{Error, Result};
pub use game::{Bite, Board, BoardSummary, Outcome, Position, Region};
