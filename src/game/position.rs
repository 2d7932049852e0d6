//! Positions, bites and outcomes.

use std::fmt;

use crate::{Error, Result};

/// Who wins with perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The previous player wins: the player to move loses.
    P,
    /// The next player, the one to move, wins.
    N,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::P => "P",
            Self::N => "N",
        })
    }
}

/// A square to eat with all below and right of it, counted from the poison at (1, 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bite {
    /// The row, from 1 at the top.
    pub row: u32,
    /// The column, from 1 at the left.
    pub col: u32,
}

impl Bite {
    /// The bite at this row and column.
    pub const fn new(row: u32, col: u32) -> Self {
        Self { row, col }
    }

    /// The same bite on the mirrored position.
    pub const fn transposed(self) -> Self {
        Self::new(self.col, self.row)
    }
}

impl fmt::Display for Bite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
    }
}

/// What is left of the bar, as row lengths with the longest first. It always holds the poison.
///
/// ```
/// use chomp_census::{Bite, Position};
///
/// // X # # # #      X # # # #
/// // # # # # #  ->  # # # # #
/// // # # # # #      # #
/// // # # # # #      # #
/// let board: Position = "4x5".parse()?;
/// assert_eq!(board.after(Bite::new(3, 3)), Some("5,5,2,2".parse()?));
/// # Ok::<(), chomp_census::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    rows: Vec<u32>,
}

impl Position {
    /// The most rows, and the most columns, that a position may have.
    pub const MAX_SIDE: u32 = 1_000_000;

    /// The position with these row lengths. Zeros at the end are dropped.
    pub fn new(rows: impl Into<Vec<u32>>) -> Result<Self> {
        let mut rows: Vec<u32> = rows.into();
        if let Some(at) = rows.windows(2).position(|pair| pair[0] < pair[1]) {
            return Err(Error::Input(format!(
                "row {} has {} squares but the row before it has only {}; list the rows longest first, \
                 or write a whole board as HEIGHTxWIDTH",
                at + 2,
                rows[at + 1],
                rows[at]
            )));
        }
        rows.truncate(rows.partition_point(|&length| length > 0));
        match rows.first() {
            None => Err(Error::Input("a position needs at least the poisoned square, as in 5,5,2,2".into())),
            Some(&width) if width > Self::MAX_SIDE || rows.len() > Self::MAX_SIDE as usize => Err(Self::too_large()),
            Some(_) => Ok(Self { rows }),
        }
    }

    pub(crate) fn too_large() -> Error {
        Error::Input(format!("a position may have at most {0} rows and {0} columns", Self::MAX_SIDE))
    }

    /// For rows already known to make a position.
    pub(super) fn of_rows(rows: Vec<u32>) -> Self {
        debug_assert!(rows.is_sorted_by(|upper, lower| upper >= lower) && rows.last() > Some(&0));
        Self { rows }
    }

    /// The row lengths, longest first, none of them zero.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.rows.len() as u32
    }

    /// The length of the top row.
    pub fn width(&self) -> u32 {
        self.rows[0]
    }

    /// The length of a row, counted from 1, or 0 where there is none.
    pub(crate) fn row(&self, row: u32) -> u32 {
        self.rows.get((row as usize).wrapping_sub(1)).copied().unwrap_or(0)
    }

    /// The height of a column, counted from 1.
    pub(crate) fn column(&self, col: u32) -> u32 {
        self.rows.partition_point(|&length| length >= col) as u32
    }

    pub(crate) fn is_board(&self) -> bool {
        self.rows.last() == Some(&self.width())
    }

    /// Whether no row is longer than the same one of these.
    pub(crate) fn fits_under(&self, rows: &[u32]) -> bool {
        self.rows.len() <= rows.len() && self.rows.iter().zip(rows).all(|(own, other)| own <= other)
    }

    /// The same for its mirror image.
    pub(crate) fn mirror_fits_under(&self, rows: &[u32]) -> bool {
        self.rows.iter().zip(1..).all(|(&length, col)| rows.get(length as usize - 1).is_some_and(|&row| row >= col))
    }

    pub(crate) fn fits_either_way(&self, rows: &[u32]) -> bool {
        self.fits_under(rows) || self.mirror_fits_under(rows)
    }

    /// How many positions fit in it, or `None` if they outnumber the 63-bit ranks.
    pub(crate) fn position_count(&self) -> Option<u64> {
        // For each length of the row in hand, the tails that start with a row no longer than that.
        let mut tails = vec![1_u64];
        for &length in self.rows.iter().rev() {
            tails.resize(length as usize + 1, tails[tails.len() - 1]);
            for slice in 1..tails.len() {
                tails[slice] = tails[slice].checked_add(tails[slice - 1]).filter(|&sum| sum <= i64::MAX as u64)?;
            }
        }
        tails.last().map(|count| count - 1)
    }

    /// The number of squares, the poison included.
    pub fn squares(&self) -> u64 {
        self.rows.iter().map(|&length| u64::from(length)).sum()
    }

    /// Whether the square is still there.
    pub fn contains(&self, bite: Bite) -> bool {
        (1..=self.row(bite.row)).contains(&bite.col)
    }

    /// What the bite leaves: `None` if it eats the poison, or its square is not there.
    pub fn after(&self, bite: Bite) -> Option<Self> {
        if !self.contains(bite) || bite == Bite::new(1, 1) {
            return None;
        }
        let mut rows = self.rows.clone();
        for length in &mut rows[bite.row as usize - 1..] {
            *length = (*length).min(bite.col - 1);
        }
        rows.truncate(rows.partition_point(|&length| length > 0));
        Some(Self { rows })
    }

    /// Every bite but the poison, by row and then by column.
    pub fn bites(&self) -> impl Iterator<Item = Bite> + '_ {
        let rows = (1..).zip(&self.rows);
        rows.flat_map(|(row, &length)| (1..=length).map(move |col| Bite::new(row, col))).skip(1)
    }

    /// The mirror image in the diagonal through the poison. It has the same outcome.
    pub fn transposed(&self) -> Self {
        Self { rows: (1..=self.width()).map(|col| self.column(col)).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bite_cuts_its_row_and_all_later_ones() {
        let position = Position::new([5, 5, 4, 2]).unwrap();
        assert_eq!(position.after(Bite::new(2, 4)).unwrap().rows(), [5, 3, 3, 2]);
        assert_eq!(position.after(Bite::new(3, 1)).unwrap().rows(), [5, 5]);
        for gone in [Bite::new(1, 1), Bite::new(4, 3), Bite::new(5, 1), Bite::new(0, 1), Bite::new(1, 0)] {
            assert_eq!(position.after(gone), None);
        }
        assert_eq!(position.bites().count(), 15);
    }

    #[test]
    fn biting_commutes_with_mirroring() {
        let position = Position::new([6, 4, 4, 1]).unwrap();
        assert_eq!(position.transposed().rows(), [4, 3, 3, 3, 1, 1]);
        for bite in position.bites() {
            let mirrored = position.transposed().after(bite.transposed());
            assert_eq!(position.after(bite).map(|left| left.transposed()), mirrored);
        }
    }
}
