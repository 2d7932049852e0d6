//! Stored nim-values: those of the limits, those of every position of a strip, and a run's checkpoint.

mod checkpoint;
mod kept;
mod limits;

pub(crate) use checkpoint::{Checkpoint, CheckpointFile};
pub(crate) use kept::{clear_past, insert_class_chunk, record_kept};
pub(crate) use limits::{NimRow, record_nim_value};

use super::Store;
use crate::fault::{Fault, Result};

impl Store {
    fn has_nim_tables(&self) -> Result<bool> {
        Ok(self.format()? >= 2)
    }

    fn bad_values(&self, flaw: String) -> Fault {
        Fault::BadValues { path: self.path.clone(), flaw }
    }
}

/// Removes each nim-value and each kept strip that fails its checks, and says how many there were.
pub(crate) fn remove_damaged_values(store: &Store) -> Result<[u64; 2]> {
    Ok([limits::remove_damaged(store)?, kept::remove_damaged(store)?])
}
