//! The positions that lie between two shapes.

use std::ops::RangeInclusive;

use crate::Position;

/// The positions that fit in a limit and whose rows have lengths in given ranges.
///
/// Rows never grow, so these are the positions that cover one shape and fit in another. Mirroring
/// both shapes mirrors the window.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub(super) limit: Position,
    /// The least and greatest length of each row of the limit. Neither list grows.
    least: Vec<u32>,
    most: Vec<u32>,
    /// A row that the limit lacks was asked for.
    is_impossible: bool,
}

impl Window {
    pub(crate) fn new(limit: Position) -> Self {
        Self { least: vec![0; limit.rows().len()], most: limit.rows().to_vec(), limit, is_impossible: false }
    }

    /// Keeps the positions in which this row, counted from 1, has one of these lengths.
    pub(crate) fn narrow(&mut self, row: u32, lengths: RangeInclusive<u32>) {
        let (row, (least, most)) = (row as usize, lengths.into_inner());
        self.is_impossible |= least > most || (least > 0 && row > self.least.len());
        self.least.iter_mut().take(row).for_each(|length| *length = least.max(*length));
        self.most.iter_mut().skip(row - 1).for_each(|length| *length = most.min(*length));
    }

    /// Keeps only this position.
    pub(crate) fn narrow_to(&mut self, position: &Position) {
        let mut rows = 0;
        for run in position.rows().chunk_by(|a, b| a == b) {
            self.narrow(rows + 1, 0..=run[0]);
            rows += run.len() as u32;
            self.narrow(rows, run[0]..=run[0]);
        }
        self.narrow(rows + 1, 0..=0);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.is_impossible || self.least.iter().zip(&self.most).any(|(least, most)| least > most)
    }

    /// The position that all of its own fit in, unless it has none.
    pub(super) fn largest(&self) -> Option<Position> {
        Position::new(self.most.as_slice()).ok().filter(|_| !self.is_empty())
    }

    /// Moves on to the next of them in lexicographic order, or from no rows to the first. Says whether there is one.
    ///
    /// The rows have no zeros and change in place, so that a step does not cost the height of the limit.
    pub(super) fn step(&self, rows: &mut Vec<u32>) -> bool {
        let least = &self.least[..self.least.partition_point(|&length| length > 0)];
        if rows.is_empty() && self.is_empty() {
            return false;
        }
        if !rows.is_empty() || least.is_empty() {
            let length = |row: usize| rows.get(row).copied().unwrap_or(0);
            let can_grow = |&row: &usize| length(row) < self.most[row] && (row == 0 || length(row) < rows[row - 1]);
            let Some(row) = (0..self.most.len().min(rows.len() + 1)).rev().find(can_grow) else { return false };
            rows.resize(row + 1, 0);
            rows[row] += 1;
        }
        rows.extend(least.get(rows.len()..).unwrap_or_default());
        true
    }

    /// The window must not be empty.
    pub(super) fn transposed(&self) -> Self {
        let columns = |rows: &[u32]| {
            (1..=self.limit.width()).map(|col| rows.partition_point(|&length| length >= col) as u32).collect()
        };
        Self { limit: self.limit.transposed(), least: columns(&self.least), most: columns(&self.most), ..*self }
    }

    /// The same window over exactly this many rows, of which it uses no more.
    pub(super) fn with_rows(mut self, rows: usize) -> Self {
        self.least.resize(rows, 0);
        self.most.resize(rows, 0);
        self
    }

    /// The first of these rows whose length is out of range.
    pub(super) fn misfit(&self, rows: &[u32]) -> Option<usize> {
        let ranges = self.least.iter().zip(&self.most);
        rows.iter().zip(ranges).position(|(length, (least, most))| length < least || length > most)
    }

    /// Moves on to the first rows that the window allows and that are not before these, if there are any.
    /// They may be only the first rows of a position.
    pub(super) fn seek(&self, rows: &mut [u32]) -> bool {
        let Some(misfit) = self.misfit(rows) else { return true };
        let can_grow = |&row: &usize| rows[row] < self.most[row] && (row == 0 || rows[row] < rows[row - 1]);
        let Some(row) = (0..=misfit).rev().find(can_grow) else { return false };
        rows[row] = self.least[row].max(rows[row] + 1);
        let count = rows.len();
        rows[row + 1..].copy_from_slice(&self.least[row + 1..count]);
        true
    }
}
