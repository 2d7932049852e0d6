//! The nouns of the game, how people write them, and the strategies that have proofs.

mod agreement;
mod board;
mod checked;
mod first_moves;
mod known;
mod notation;
mod position;
mod region;
mod scope;
pub(crate) mod strategy;
mod summary;
mod verdicts;

pub(crate) use agreement::{Conflict, conflicts};
pub use board::Board;
pub(crate) use board::{maximal, whole_corners};
pub(crate) use checked::Checked;
pub(crate) use first_moves::{FirstMove, FirstMoves, Proof};
pub(crate) use known::{Known, KnownMove, KnownMoves, Searched, open_bites};
pub(crate) use notation::{EqualRows, TIMES};
pub use position::{Bite, Outcome, Position};
pub use region::Region;
pub(crate) use scope::Scope;
pub use summary::BoardSummary;
pub(crate) use summary::Summaries;
pub(crate) use verdicts::{Hook, Verdicts};
