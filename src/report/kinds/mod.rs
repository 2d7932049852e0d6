//! What each kind of table holds.

mod boards;
mod grid;
mod positions;

pub(crate) use boards::BoardTable;
pub(super) use positions::p_positions;
pub(crate) use positions::{write_p_positions, write_replies};
