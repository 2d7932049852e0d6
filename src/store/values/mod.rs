//! Stored nim-values: those of the limits, and those of every position of a strip.

mod kept;
mod limits;

pub(crate) use kept::{clear_past, record_kept};
pub(crate) use limits::{NimRow, record_nim_value};

use super::Store;
use crate::fault::Result;
use crate::words::counted;

/// Removes each nim-value and each kept strip that fails its checks, and says so if there are any.
pub(crate) fn remove_damaged_values(store: &Store) -> Result<Option<String>> {
    let (rows, strips) = (limits::remove_damaged(store)?, kept::remove_damaged(store)?);
    Ok((rows + strips > 0).then(|| {
        let (rows, strips) = (counted(rows, "damaged nim-value"), counted(strips, "damaged strip"));
        format!("removed {rows}, and {strips} of nim-values; a run of nim-values over them computes them again")
    }))
}
