//! Where the P-positions of a sweep go. Each place is the engine's sink, and its source for pulling.

pub(super) mod database;
mod queue;
#[cfg(test)]
mod replay;
mod spill;
pub(super) mod tallies;
