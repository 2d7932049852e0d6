//! What a strip will cost, and how best to solve it.
//!
//! ```text
//! a shape --layouts--> a strip --estimate--> positions, seconds, disk
//!                         |                         |
//!                         '------> budget <---------'     with the threads and the memory
//!                                    '--> the engine's sizes
//! ```

mod budget;
pub(crate) mod estimate;
mod layouts;
mod means;
#[cfg(test)]
mod parallelism;
mod pulling;
mod trial;
mod values;
mod waves;

pub(crate) use budget::{Budget, Buffering, setting};
pub(crate) use estimate::Cost;
pub(crate) use layouts::{cheapest_strip, strips_for};
pub(crate) use means::{Means, Need};
pub(crate) use pulling::Pulling;
pub(crate) use trial::seconds_here;
pub(crate) use values::ValueCost;
pub(crate) use waves::{SECONDS_PER_SHARED_WAVE, Tide, shares};
