//! Merges the finished shapes and their verdicts.

use super::Fold;
use crate::fault::Result;
use crate::store::rows::row;
use crate::store::shapes::{check_agreement, strips_of};
use crate::store::{FinishedShape, Store, record_shapes};

impl Fold<'_> {
    /// A new shape comes in as a summary, until the target is seen to hold its positions.
    pub(super) fn shapes(&mut self) -> Result<()> {
        let (target, mut shapes) = (self.target, Vec::new());
        for shape in &self.source.shapes {
            let run_id =
                self.run_id(shape.run_id, || format!("the row of {:#} in the table shapes", shape.verdicts.shape))?;
            let is_new = target.finished_shape(&shape.verdicts.shape)?.is_none();
            *(if is_new { &mut self.merged.shapes_added } else { &mut self.merged.shapes_compared }) += 1;
            shapes.push(FinishedShape { run_id, has_positions: false, ..shape.clone() });
        }
        // With none, the new boards have still to meet the old shapes.
        if shapes.is_empty() { check_agreement(target, &target.verdicts()?) } else { record_shapes(target, &shapes) }
    }

    /// The results that they speak of have been compared.
    pub(super) fn checks(&self) -> Result<()> {
        self.source.checks.iter().try_for_each(|(name, layout, run_id)| {
            let run_id = self.run_id(*run_id, || format!("the row of {name} in the table checks"))?;
            self.target.insert("checks", row![name.clone(), layout.clone(), run_id]).map(drop)
        })
    }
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
