//! Lists every position of a family, and remembers that questions about all of them are coming.

use std::sync::Arc;

use super::lookup::Solved;
use super::{Oracle, Window};
use crate::Position;
use crate::fault::{Fault, Result};
use crate::values::BySize;

/// Positions that can be solved together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// Those that fit in a shape.
    Within(Position),
    /// Those of at most so many squares.
    BySize(u32),
}

impl Family {
    pub(super) fn holds(&self, position: &Position) -> bool {
        match self {
            Self::Within(shape) => position.fits_under(shape.rows()) || position.mirror_fits_under(shape.rows()),
            Self::BySize(squares) => position.squares() <= u64::from(*squares),
        }
    }
}

/// Positions in lexicographic order. While it lives, a question about one of them solves them all.
pub(crate) struct Listing {
    positions: Box<dyn Iterator<Item = Position> + Send>,
    _expected: Option<Arc<Family>>,
}

impl Iterator for Listing {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        self.positions.next()
    }
}

impl Oracle {
    /// Every position of the window. It is refused unless the outcomes of all that fit in its limit can be had.
    pub(crate) fn positions(&self, window: Window) -> Result<Listing> {
        if self.stored(|strip| Solved::settles(strip, window.limit()))?.is_none() {
            self.on_the_spot(window.limit())?;
        }
        let _expected = self.expect_window(&window);
        Ok(Listing { positions: Box::new(window.positions()), _expected })
    }

    /// Every position of exactly so many squares.
    pub(crate) fn positions_of_size(&self, squares: u32) -> Result<Listing> {
        if squares > BySize::MAX_SQUARES {
            return Err(Fault::Input(format!("positions are listed by size up to {} squares", BySize::MAX_SQUARES)));
        }
        let _expected = Some(self.expect(Family::BySize(squares)));
        Ok(Listing { positions: Box::new(BySize::exactly(squares)), _expected })
    }

    pub(super) fn expect_window(&self, window: &Window) -> Option<Arc<Family>> {
        window.largest().map(|shape| self.expect(Family::Within(shape)))
    }

    fn expect(&self, family: Family) -> Arc<Family> {
        let (family, mut expected) = (Arc::new(family), self.expected.borrow_mut());
        expected.retain(|family| family.strong_count() > 0);
        expected.push(Arc::downgrade(&family));
        family
    }

    /// The families that are being listed and hold the position, the outermost first.
    pub(super) fn expected_with(&self, position: &Position) -> Vec<Arc<Family>> {
        self.expected.borrow().iter().filter_map(|family| family.upgrade()).filter(|it| it.holds(position)).collect()
    }
}
