//! The table of the boards and shapes that have passed the full check.

use std::sync::Arc;

use super::Store;
use super::rows::row;
use crate::fault::Result;
use crate::game::{Checked, maximal};
use crate::rank::Strip;
use crate::{Board, Position};

/// A row of `checks`.
pub(super) type Check = (String, String, i64);

impl Store {
    pub(super) fn check_rows(&self) -> Result<Vec<Check>> {
        self.rows("SELECT shape, layout, run_id FROM main.checks", [], |row| {
            row.try_into().map_err(|_| self.impossible_row("checks"))
        })
    }

    pub(crate) fn checked(&self) -> Result<Checked> {
        let (mut boards, mut shapes) = (Vec::new(), Vec::new());
        for (name, ..) in self.check_rows()? {
            match name.parse::<Board>().ok().filter(|_| name.contains('x')) {
                Some(board) => boards.push(board),
                None => shapes.push(name.parse().map_err(|_| self.impossible_row("checks"))?),
            }
        }
        Ok(Checked { boards: maximal(boards.into_iter()), shapes })
    }

    /// The same for a reader that asks often. It is read again once someone else has changed the file.
    pub(crate) fn cached_checked(&self) -> Result<Arc<Checked>> {
        self.pinned(|| {
            if let Some(checked) = self.passed()?.checked.clone() {
                return Ok(checked);
            }
            let checked = Arc::new(self.checked()?);
            self.passed()?.checked = Some(checked.clone());
            Ok(checked)
        })
    }
}

/// Every position of the strip has passed. It adds its boards past this width, and the finished shapes that it holds.
pub(crate) fn record_checks(store: &Store, strip: &Strip, past_width: u32, run_id: i64) -> Result<()> {
    let widths = (past_width + 1..=strip.width()).filter(|_| strip.board().is_some());
    let boards = widths.flat_map(|width| (1..=strip.height() as u32).map(move |it| Board::of(it, width).landscape()));
    let is_held = |shape: &Position| strip.rank_either_way(shape).is_some();
    let shapes = store.shapes()?.into_iter().map(|it| it.verdicts.shape).filter(is_held);
    for name in boards.map(|board| board.to_string()).chain(shapes.map(|shape| shape.as_limit())) {
        store.insert("checks", row![name, strip.layout().to_string(), run_id])?;
    }
    Ok(())
}
