//! The nouns of the game, how people write them, and the strategies that have proofs.

mod board;
mod notation;
mod position;
mod region;
pub(crate) mod strategy;
mod summary;
mod verdicts;

pub use board::Board;
pub(crate) use notation::TIMES;
pub use position::{Bite, Outcome, Position};
pub use region::Region;
pub(crate) use region::maximal;
pub use summary::BoardSummary;
pub(crate) use summary::Summaries;
pub(crate) use verdicts::{Hook, Verdicts};
