//! Strips, the ranks of positions in them, and how a strip is cut into tiles.

mod intervals;
mod strip;
mod tally;
mod tile;

pub(crate) use intervals::Intervals;
pub(crate) use strip::{Strip, positions_in};
pub(crate) use tally::{Tallier, Tally};
pub(crate) use tile::{Cut, Node, Tile, TileSizes, Tiling, pulls};
