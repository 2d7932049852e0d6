//! Merges the finished shapes and their verdicts.

use std::collections::BTreeMap;

use super::Merged;
use super::source::Source;
use crate::fault::Result;
use crate::store::shapes::{check_agreement, strips_of};
use crate::store::{FinishedShape, Store, record_shapes};

/// A new shape comes in as a summary, until the target is seen to hold its positions.
pub(super) fn fold(target: &Store, source: &Source, run_ids: &BTreeMap<i64, i64>, merged: &mut Merged) -> Result<()> {
    let mut shapes = Vec::new();
    for shape in &source.shapes {
        let no_run =
            || source.store.edited(&format!("the row of {:#} in the table shapes has no run", shape.verdicts.shape));
        let run_id = *run_ids.get(&shape.run_id).ok_or_else(no_run)?;
        let is_new = target.finished_shape(&shape.verdicts.shape)?.is_none();
        *(if is_new { &mut merged.shapes_added } else { &mut merged.shapes_compared }) += 1;
        shapes.push(FinishedShape { run_id, has_positions: false, ..shape.clone() });
    }
    if shapes.is_empty() {
        // The new boards have not met the old shapes.
        return check_agreement(target, &Vec::from_iter(target.shapes()?.into_iter().map(|shape| shape.verdicts)));
    }
    record_shapes(target, &shapes)
}

/// Records each shape whose positions are stored once more, from the tallies of those.
pub(super) fn note_positions(target: &Store) -> Result<()> {
    let (layouts, mut tallied) = (target.layouts()?, Vec::new());
    for finished in target.shapes()?.into_iter().filter(|finished| !finished.has_positions) {
        let shape = &finished.verdicts.shape;
        for strip in strips_of(shape, &layouts) {
            tallied.push(target.tallied_shape(shape, &strip, finished.run_id)?);
        }
    }
    record_shapes(target, &tallied)
}
