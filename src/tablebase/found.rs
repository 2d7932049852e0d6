//! A position that is read where it lies, without a copy.

use crate::Position;
use crate::fault::Result;

/// A P-position as it is stored, which may be as its mirror.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    /// Padded with zeros.
    pub(super) stored: &'a [u32],
    pub(super) is_mirrored: bool,
}

impl<'a> Found<'a> {
    pub(crate) fn of(rows: &'a [u32]) -> Self {
        Self { stored: rows, is_mirrored: false }
    }

    fn stored_column(self, col: u32) -> u32 {
        self.stored.partition_point(|&length| length >= col) as u32
    }

    /// The length of a row, counted from 1, or 0 where there is none.
    pub(crate) fn row(self, row: u32) -> u32 {
        if self.is_mirrored { self.stored_column(row) } else { self.stored.get(row as usize - 1).copied().unwrap_or(0) }
    }

    /// Its first so many rows, with zeros where there are none.
    pub(crate) fn padded(self, height: u32, spare: &'a mut Vec<u32>) -> &'a [u32] {
        self.stored.get(..height as usize).filter(|_| !self.is_mirrored).unwrap_or_else(|| {
            spare.clear();
            spare.extend((1..=height).map(|row| self.row(row)));
            spare
        })
    }

    pub(crate) fn height(self) -> u32 {
        if self.is_mirrored { self.stored[0] } else { self.stored_column(1) }
    }

    pub(crate) fn squares(self) -> u32 {
        self.stored.iter().sum()
    }

    pub(crate) fn position(self) -> Result<Position> {
        Ok(Position::new((1..=self.height()).map(|row| self.row(row)).collect::<Vec<_>>())?)
    }
}
