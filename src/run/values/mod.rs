//! The run of nim-values, which follows the run of outcomes.
//!
//! ```text
//! Census --jobs--> a strip for each limit --prepare--> budgets --execute--> for each strip, sweeping:
//!
//!     a value's sweep --> the limits that have that value --> the database
//!          ^    |    '--> its class, if all are kept -------'
//!          |    v
//!        the marks <----> the checkpoint, if no class is kept
//! ```

mod execute;
mod jobs;
mod prepare;
mod sweeping;
#[cfg(test)]
mod tests;

pub(crate) use prepare::PreparedValues;

/// Which nim-values a run stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NimValues {
    /// Those of its shapes, and of every board that fits in a limit.
    OfLimits,
    OfEveryPosition,
}
