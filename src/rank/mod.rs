//! Strips, and the ranks of positions in them.

mod intervals;
mod kept;
mod layout;
mod strip;
mod tally;
mod waves;
mod widening;

pub(crate) use intervals::Intervals;
pub(crate) use kept::{ChunksOf, Kept};
pub(crate) use layout::{Layout, StripId};
pub(crate) use strip::{Block, Strip, positions_in};
pub(crate) use tally::{Tallier, Tally, pair_at};
pub(crate) use waves::Waves;

/// The shape as it stands, in each layout that it can have.
#[cfg(test)]
pub(crate) fn every_strip(shape: &crate::Position) -> Vec<Strip> {
    let layouts = (1..=shape.height()).filter_map(|rows| Layout::of_shape(shape, rows));
    layouts.map(|layout| Strip::of(layout, shape.width())).collect()
}
