//! Plots of a region. They need only summaries.

mod axes;
mod map;
mod scatter;

pub(crate) use map::map;
pub(crate) use scatter::{bites, default_height, tracks};
