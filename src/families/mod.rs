//! Infinite families of P-positions, and the proofs that they end or repeat. docs/algorithm.md has the method.
//!
//! The *lower rows* of a position are those from the third on. The P-positions that share them are a *family*, with at
//! most one for each second row. Its *offset* there is how much longer the top row is:
//!
//! ```text
//! second row    6  7  8  9 | 10 11 12 13 14 15 16 17 | 18 19 ...       for the lower rows 6,3
//!                 the lead | a period, from the start | the same again
//! ```

mod earlier;
mod family;
mod follow;
mod solved;
mod solver;
mod taken;
#[cfg(test)]
mod tests;

pub(crate) use family::{Family, Pattern};
pub(crate) use solved::{Families, MOST_FAMILIES, MOST_THIRD_ROW};
pub(crate) use solver::{Limits, Solver};
