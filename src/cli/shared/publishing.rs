//! What the commands that make tables, figures and teaching material read.

use crate::Region;
use crate::cli::Context;
use crate::fault::Result;
use crate::game::Summaries;
use crate::report::{Coverage, Selection};
use crate::store::Store;
use crate::tablebase::Oracle;

pub(in crate::cli) fn oracle(context: &Context) -> Result<Oracle> {
    Oracle::open_if_present(&context.db)
}

/// Publishes the selected boards of the region, or with none of all that is finished.
///
/// Unfinished boards are shown as such, and then fail the command.
pub(in crate::cli) fn publish(
    context: &Context,
    region: Option<Region>,
    selection: Selection,
    write: impl FnOnce(&Coverage) -> Result<()>,
) -> Result<()> {
    let summaries: Summaries = Store::open(&context.db)?.summaries()?;
    let coverage = match region {
        Some(region) => Coverage::new(region, &summaries),
        None => Coverage::everything(&summaries)?,
    }
    .narrowed(selection)?;
    write(&coverage)?;
    coverage.require_complete()
}
