//! Nim-values and remoteness. docs/values.md defines them and explains the methods.
//!
//! ```text
//! valued --marks--> engine --sink--> the class of one value      sweeps: nim-values, at any size
//!    ^                                    |
//!    '------------------------------------'
//!
//! a shape    --> remoteness --.
//! a shape    --> sweeps ------+--> a table in memory, with the value of every position
//! so many squares --> by_size '
//! ```

mod by_size;
#[cfg(feature = "sqlite")]
mod checkpoint;
mod remoteness;
mod sweeps;
mod table;
#[cfg(test)]
mod tests;
mod valued;

pub(crate) use by_size::BySize;
#[cfg(feature = "sqlite")]
pub(crate) use checkpoint::{Checkpoint, CheckpointFile};
pub(crate) use sweeps::{Class, Sweeps};
pub(crate) use table::Table;
pub(crate) use valued::Valued;

use crate::fault::{Fault, Result};

/// Asked now and then, on the calling thread. An error from it ends the work.
pub(crate) type GoOn<'a> = &'a dyn Fn() -> Result<()>;

/// An entry for each position, or an error if there is no memory for them.
fn zeros<T: Clone + Default>(count: u64) -> Result<Vec<T>> {
    let (mut entries, bytes) = (Vec::new(), count * size_of::<T>() as u64);
    entries.try_reserve_exact(count as usize).map_err(|error| Fault::CannotReserve { bytes, source: error.into() })?;
    entries.resize(count as usize, T::default());
    Ok(entries)
}

/// A number that says more of a position than who wins it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Measure {
    #[error("nim-value")]
    NimValue,
    #[error("remoteness")]
    Remoteness,
}
