//! Where the P-positions of a sweep go. Each place is the engine's sink, and its source for pulling.
//!
//! ```text
//! a plan --route--+--> the database        they are kept, and need no check
//!                 +--> a work folder       they wait for a check, or for the waves that read them
//!                 '--> nowhere             a hook that pulls nothing
//! ```

mod course;
mod database;
mod folder;
mod nowhere;
mod plan;
mod queue;
#[cfg(test)]
mod replay;
mod route;
mod waves;

pub(crate) use folder::progress_in;
pub(super) use folder::{Begun, Place};
pub(super) use plan::{Keep, StripPlan, layout_of_height, strip_of_height};
pub(super) use route::{Route, Solution};
pub(crate) use waves::do_share;
