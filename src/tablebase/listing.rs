//! Lists every position of a batch, and remembers that questions about all of them are coming.

use std::sync::Arc;

use super::lookup::Solved;
use super::{Found, Oracle, Window};
use crate::Position;
use crate::fault::{Fault, Result};
use crate::values::BySize;

/// Positions that can be solved together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Batch {
    /// Those that fit in a shape.
    Within(Position),
    /// Those of at most so many squares.
    BySize(u32),
}

impl Batch {
    pub(super) fn holds(&self, position: &Position) -> bool {
        match self {
            Self::Within(shape) => position.fits_either_way(shape.rows()),
            Self::BySize(squares) => position.squares() <= u64::from(*squares),
        }
    }
}

/// Changes the rows of one position into those of the next, and says whether there is one.
type Advance = Box<dyn FnMut(&mut Vec<u32>) -> bool + Send>;

/// Positions in lexicographic order. While it lives, a question about one of them solves them all.
pub(crate) struct Listing {
    rows: Vec<u32>,
    /// `None` past the end.
    step: Option<Advance>,
    _expected: Option<Arc<Batch>>,
}

impl Listing {
    pub(crate) fn advance(&mut self) {
        self.step.take_if(|step| !step(&mut self.rows));
    }

    /// Where `advance` has got to: `None` past the end.
    pub(crate) fn current(&self) -> Option<Found<'_>> {
        self.step.as_ref().map(|_| Found::of(&self.rows))
    }
}

impl Iterator for Listing {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        self.advance();
        self.current()?.position().ok()
    }
}

impl Oracle {
    /// Every position of the window. It is refused unless the outcomes of all that fit in its limit can be had.
    pub(crate) fn positions(&self, window: Window) -> Result<Listing> {
        if self.stored(|strip| Solved::settles(strip, &window.limit))?.is_none() {
            self.on_the_spot(&window.limit)?;
        }
        let _expected = self.expect_window(&window);
        Ok(Listing { rows: Vec::new(), step: Some(Box::new(move |rows| window.step(rows))), _expected })
    }

    /// Every position of exactly so many squares.
    pub(crate) fn positions_of_size(&self, squares: u32) -> Result<Listing> {
        if squares > BySize::MAX_SQUARES {
            return Err(Fault::input(format!("positions are listed by size up to {} squares", BySize::MAX_SQUARES)));
        }
        let _expected = Some(self.expect(Batch::BySize(squares)));
        let mut positions = BySize::exactly(squares);
        let step = move |rows: &mut Vec<u32>| positions.next().map(|next| next.rows().clone_into(rows)).is_some();
        Ok(Listing { rows: Vec::new(), step: Some(Box::new(step)), _expected })
    }

    pub(super) fn expect_window(&self, window: &Window) -> Option<Arc<Batch>> {
        window.largest().map(|shape| self.expect(Batch::Within(shape)))
    }

    fn expect(&self, batch: Batch) -> Arc<Batch> {
        let (batch, mut expected) = (Arc::new(batch), self.expected.borrow_mut());
        expected.retain(|batch| batch.strong_count() > 0);
        expected.push(Arc::downgrade(&batch));
        batch
    }

    /// The batches that are being listed and hold the position, the outermost first.
    pub(super) fn expected_with(&self, position: &Position) -> Vec<Arc<Batch>> {
        self.expected.borrow().iter().filter_map(|batch| batch.upgrade()).filter(|it| it.holds(position)).collect()
    }
}
