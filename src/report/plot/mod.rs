//! Plots: those of a region, which need only summaries, and sheets.

mod axis;
mod frame;
mod looks;
mod map;
mod scatter;
mod sheet;

pub(super) use axis::Axis;
pub(crate) use frame::Plot;
pub(crate) use map::map;
pub(crate) use scatter::{bites, default_height, tracks};
pub(crate) use sheet::Sheet;
