//! Full rectangles.

use std::fmt;

use super::{Bite, Position};
use crate::{Error, Result};

/// A full rectangle, written HEIGHTxWIDTH. Boards sort by height, then width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board {
    height: u32,
    width: u32,
}

impl Board {
    /// The board of this size. Each side is from 1 to [`Position::MAX_SIDE`].
    pub fn new(height: u32, width: u32) -> Result<Self> {
        if height.min(width) == 0 || height.max(width) > Position::MAX_SIDE {
            return Err(Error::Input(format!("each side of a board must be from 1 to {}", Position::MAX_SIDE)));
        }
        Ok(Self { height, width })
    }

    /// For sides already known to be in range.
    pub(crate) const fn of(height: u32, width: u32) -> Self {
        debug_assert!(height > 0 && width > 0);
        Self { height, width }
    }

    /// The smallest board that the position fits in.
    pub fn around(position: &Position) -> Self {
        Self::of(position.height(), position.width())
    }

    /// The number of rows.
    pub const fn height(self) -> u32 {
        self.height
    }

    /// The number of columns.
    pub const fn width(self) -> u32 {
        self.width
    }

    /// The board with rows and columns swapped.
    pub const fn transposed(self) -> Self {
        Self::of(self.width, self.height)
    }

    /// The board turned, if need be, so that height <= width, as in the literature.
    pub fn landscape(self) -> Self {
        Self::of(self.height.min(self.width), self.height.max(self.width))
    }

    /// Turns a bite on the board into the same on its landscape, or back.
    pub(crate) fn turned(self, bite: Bite) -> Bite {
        if self.height <= self.width { bite } else { bite.transposed() }
    }

    /// Whether the board fits in `other`, turned either way.
    pub fn fits_in(self, other: Self) -> bool {
        let (inner, outer) = (self.landscape(), other.landscape());
        inner.height <= outer.height && inner.width <= outer.width
    }

    /// The board whose positions settle this one's: n x n follows from (n - 1) x n and its mirror.
    pub(crate) fn rests_on(self) -> Self {
        let is_derived = self.height == self.width && self.height > 1;
        Self::of(self.height - u32::from(is_derived), self.width)
    }

    /// The position at the start of a game on this board.
    pub fn position(self) -> Position {
        Position::of_rows(vec![self.width; self.height as usize])
    }

    /// How many positions fit in the board, or `None` if they outnumber the 63-bit ranks.
    pub fn position_count(self) -> Option<u64> {
        let Self { height, width } = self.landscape();
        let mut binomial: u128 = 1;
        for row in 1..=u128::from(height) {
            binomial = binomial * (u128::from(width) + row) / row;
            i64::try_from(binomial).ok()?;
        }
        Some(binomial as u64 - 1)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.height, self.width))
    }
}

/// The boards that fit in no other one, with height <= width, lowest first.
pub(crate) fn maximal(boards: impl Iterator<Item = Board>) -> Vec<Board> {
    let mut sorted: Vec<Board> = boards.map(Board::landscape).collect();
    sorted.sort_unstable();
    let mut kept: Vec<Board> = Vec::new();
    for board in sorted {
        while kept.pop_if(|last| last.fits_in(board)).is_some() {}
        kept.push(board);
    }
    kept
}

/// The largest boards of a set that has every board in them too. It is asked with height <= width.
pub(crate) fn whole_corners(has: impl Fn(Board) -> bool) -> Vec<Board> {
    let widest = (1..).scan(Position::MAX_SIDE, |widest, height| {
        *widest = (height..=*widest).take_while(|&width| has(Board::of(height, width))).last()?;
        Some(Board::of(height, *widest))
    });
    maximal(widest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_are_counted_up_to_the_63_bit_ranks() {
        assert_eq!(Board::of(1, 1).position_count(), Some(1));
        assert_eq!(Board::of(42, 10).position_count(), Some(15_820_024_219));
        assert_eq!(Board::of(33, 33).position_count(), Some(7_219_428_434_016_265_739));
        assert_eq!(Board::of(33, 34).position_count(), None);
        assert_eq!(Board::of(1_000_000, 1_000_000).position_count(), None);
    }
}
