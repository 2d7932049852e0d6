//! An exhaustive, checkable solver of the game Chomp.

mod census;
mod cli;
mod cluster;
mod codec;
mod error;
mod game;
mod query;
mod rank;
mod reference;
mod report;
mod store;
mod sweep;
mod tablebase;
mod verify;

pub use census::{Census, Ending};
pub use cli::run_command_line;
pub use error::{Error, Result};
pub use game::{Bite, Board, BoardSummary, Outcome, Position, Region};
