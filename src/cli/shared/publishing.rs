//! What the commands that make tables, figures and teaching material read.

use std::collections::BTreeMap;

use super::args::RegionArgs;
use crate::cli::Context;
use crate::fault::Result;
use crate::game::{Checked, Known, Scope, Summaries};
use crate::report::{Coverage, Finding, Selection};
use crate::store::Store;
use crate::tablebase::Oracle;
use crate::{Board, Region};

pub(in crate::cli) fn oracle(context: &Context) -> Result<Oracle> {
    Oracle::open_if_present(&context.db)
}

/// Publishes the selected boards of the region, or with none of all that is finished.
///
/// Unfinished boards are shown as such, and then fail the command.
pub(in crate::cli) fn publish<T: Finding>(
    findings: &BTreeMap<Board, T>,
    region: Option<Region>,
    selection: Selection,
    write: impl FnOnce(&Coverage<T>) -> Result<()>,
) -> Result<()> {
    let coverage = match region {
        Some(region) => Coverage::new(region, findings),
        None => Coverage::everything(findings)?,
    }
    .narrowed(selection)?;
    write(&coverage)?;
    coverage.require_complete()
}

/// The finished boards of the scope, and its other boards that have a proved move. No scope means every board.
pub(in crate::cli) fn finished_and_searched(context: &Context, scope: Option<&Scope>) -> Result<(Summaries, Known)> {
    let store = Store::open(&context.db)?;
    store.at_one_moment(|| {
        let mut finished = store.summaries()?;
        let mut searched = store.searched_boards(&finished)?;
        if let Some(scope) = scope {
            finished.retain(|&board, _| scope.contains(board));
            searched.retain(|&board, _| scope.contains(board));
        }
        Ok((finished, searched))
    })
}

pub(in crate::cli) fn checked(context: &Context) -> Result<Checked> {
    Ok(Store::open_if_present(&context.db)?.map(|store| store.checked()).transpose()?.unwrap_or_default())
}

/// As `publish`, with the searched boards too. If there are any, the limits may be too large for a region: they
/// then stand for what is known within them.
pub(in crate::cli) fn publish_with_searched(
    context: &Context,
    limits: &RegionArgs,
    write: impl FnOnce(&Coverage) -> Result<()>,
) -> Result<()> {
    let found = limits.scope().and_then(|scope| finished_and_searched(context, scope.as_ref()));
    let has_searched = found.as_ref().is_ok_and(|(_, searched)| !searched.is_empty());
    let region = if has_searched { limits.region().unwrap_or(None) } else { limits.region()? };
    let (finished, searched) = found?;
    let mut coverage = match region {
        Some(region) => Coverage::new(region, &finished),
        None if has_searched && finished.is_empty() => Coverage::nothing(&finished)?,
        None => Coverage::everything(&finished)?,
    };
    coverage.searched = searched;
    write(&coverage)?;
    coverage.require_complete()
}
