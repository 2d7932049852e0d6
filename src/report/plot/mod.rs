//! Plots of a region. They need only summaries.

mod axis;
mod frame;
mod looks;
mod map;
mod scatter;

pub(super) use axis::Axis;
pub(super) use frame::Plot;
pub(crate) use map::map;
pub(crate) use scatter::{bites, default_height, tracks};
