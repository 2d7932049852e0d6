//! The lexicographic order of positions with a fixed number of rows.
//!
//! Block(r, c) is the run of all r-row tails whose rows are at most c. It is cut into slices
//! v = 0..=c, slice v being "first row v" followed by Block(r - 1, v). Here is Block(2, 3):
//!
//! ```text
//! slice     0 |  1    |  2       |  3
//! tail     00 | 10 11 | 20 21 22 | 30 31 32 33
//! rank      0 |  1  2 |  3  4  5 |  6  7  8  9
//! ```
//!
//! Every bite lowers the rank, and no rank depends on the width, so a wider strip only appends.

use std::ops::Range;

/// All positions of at most `height` rows and `width` columns. Rank 0 is the empty position.
#[derive(Clone, Debug)]
pub(crate) struct Strip {
    height: usize,
    width: u32,
    /// `starts[r][v]` is where slice v starts in a block of r rows, for v up to `width + 2`.
    starts: Vec<Vec<u64>>,
}

impl Strip {
    /// The most rows that a strip may have. Only a strip asked for by height has more than 33.
    pub(crate) const MAX_HEIGHT: u32 = 250;

    pub(crate) fn new(height: u32, width: u32) -> Self {
        let mut row = vec![1_u64; width as usize + 3];
        row[0] = 0;
        let mut starts = vec![row.clone()];
        for _ in 0..height {
            for v in 1..row.len() {
                row[v] = row[v].saturating_add(row[v - 1]);
            }
            starts.push(row.clone());
        }
        Self { height: height as usize, width, starts }
    }

    pub(crate) fn height(&self) -> usize {
        self.height
    }

    pub(crate) fn width(&self) -> u32 {
        self.width
    }

    /// One more than the last rank.
    pub(crate) fn end(&self) -> u64 {
        self.block(self.height, self.width)
    }

    /// The size of Block(rows, cap): C(rows + cap, rows).
    #[inline]
    pub(crate) fn block(&self, rows: usize, cap: u32) -> u64 {
        self.starts[rows][cap as usize + 1]
    }

    /// Where a slice starts in a block of this many rows.
    #[inline]
    pub(crate) fn slice_start(&self, rows: usize, slice: u32) -> u64 {
        self.starts[rows][slice as usize]
    }

    /// `slice_start` for every slice.
    #[inline]
    pub(crate) fn slice_starts(&self, rows: usize) -> &[u64] {
        &self.starts[rows]
    }

    /// The slice that holds this offset of a block of this many rows.
    #[inline]
    pub(crate) fn slice_at(&self, rows: usize, offset: u64) -> u32 {
        self.starts[rows].partition_point(|&start| start <= offset) as u32 - 1
    }

    /// The rank of the first position that starts with these rows: theirs, padded with zeros.
    pub(crate) fn rank(&self, prefix: &[u32]) -> u64 {
        self.offset(self.height, prefix.iter().copied())
    }

    /// The offset of a tail in a block of this many rows.
    pub(crate) fn offset(&self, rows: usize, tail: impl Iterator<Item = u32>) -> u64 {
        (1..=rows).rev().zip(tail).map(|(rows, length)| self.slice_start(rows, length)).sum()
    }

    /// Fills in the tail at this offset of a block of `tail.len()` rows.
    pub(crate) fn unrank(&self, mut offset: u64, tail: &mut [u32]) {
        for (rows, length) in (1..=tail.len()).rev().zip(tail) {
            *length = self.slice_at(rows, offset);
            offset -= self.slice_start(rows, *length);
        }
    }

    /// The greatest width whose positions all have ranks below `end`.
    pub(crate) fn width_below(&self, end: u64) -> u32 {
        self.width_of_block(self.height, end)
    }

    /// The greatest cap, up to the width, of a block of this many rows and at most this size.
    pub(crate) fn width_of_block(&self, rows: usize, size: u64) -> u32 {
        self.slice_at(rows, size).saturating_sub(1).min(self.width)
    }

    /// Widening Block(rows, cap) to Block(rows, cap + 1) appends copies of ever shorter ends of
    /// it. This lists them as (source, where the copy starts).
    pub(crate) fn widening(&self, rows: usize, cap: u32) -> impl Iterator<Item = (Range<u64>, u64)> + '_ {
        let end = self.block(rows, cap);
        (0..rows).rev().scan(end, move |target, shorter| {
            let length = self.block(shorter, cap);
            *target += length;
            Some((end - length..end, *target - length))
        })
    }
}

/// How many positions have these ranks. The empty one is never counted.
pub(crate) fn positions_in(ranks: &Range<u64>) -> u64 {
    ranks.end.saturating_sub(ranks.start.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;

    #[test]
    fn ranks_count_the_positions_in_lexicographic_order() {
        let strip = Strip::new(4, 6);
        let mut rows = [0; 4];
        for (rank, position) in (1..).zip(crate::reference::positions_in(Board::of(4, 6))) {
            assert_eq!(strip.rank(position.rows()), rank);
            strip.unrank(rank, &mut rows);
            assert_eq!(crate::Position::new(rows).unwrap(), position);
        }
        assert_eq!(strip.end(), 210);
        assert_eq!([0, 1, 4, 5, 209, 210, 999].map(|end| strip.width_below(end)), [0, 0, 0, 1, 5, 6, 6]);
    }

    #[test]
    fn widening_is_clipping() {
        let strip = Strip::new(4, 6);
        let mut tail = [0; 4];
        let mut copied = strip.block(4, 3);
        for (source, target) in strip.widening(4, 3) {
            assert_eq!(target, copied);
            for from in source {
                strip.unrank(copied, &mut tail);
                assert_eq!(strip.rank(&tail.map(|length| length.min(3))), from);
                copied += 1;
            }
        }
        assert_eq!(copied, strip.block(4, 4));
    }
}
