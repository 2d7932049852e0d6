//! The lexicographic order of the positions of a layout.
//!
//! A *block* is the run of all tails that can follow some first parts. It is cut into slices
//! v = 0..=cap, slice v being the part v followed by a block of the level below. Here is a block of
//! two rows with cap 3:
//!
//! ```text
//! slice     0 |  1    |  2       |  3
//! tail     00 | 10 11 | 20 21 22 | 30 31 32 33
//! rank      0 |  1  2 |  3  4  5 |  6  7  8  9
//! ```
//!
//! Every bite lowers the rank, and no rank depends on the width, so a wider strip only appends.
//!
//! Level r is that of the blocks of r rows. The leg under a last row of length k has only k columns,
//! so each k has its own run of levels, after those of the rows:
//!
//! ```text
//! level     0 1 2 | 3 4 | 5 6 | 7 8 9         for two rows over a leg of two columns
//! parts     0 1 2 | 0 1 | 0 1 | 0 1 2
//!           rows  | k=0 | k=1 | k=2           k = 0 has one column, of height 0
//! ```

use std::fmt;
use std::ops::Range;

use super::{Layout, StripId};
use crate::{Board, Position};

/// The tails of one level whose first part is at most `cap`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    pub(crate) level: usize,
    pub(crate) cap: u32,
}

#[derive(Clone, Debug)]
struct Level {
    /// The rows, or the columns, that are left.
    parts: usize,
    /// Where each slice starts, and where the last ends. Level 0 has instead the size of the leg under each row.
    starts: Vec<u64>,
}

impl Level {
    fn point() -> Self {
        Self { parts: 0, starts: vec![0, 1] }
    }

    fn cap(&self) -> u32 {
        self.starts.len() as u32 - 2
    }

    fn size(&self, cap: u32) -> u64 {
        self.starts[cap.min(self.cap()) as usize + 1]
    }

    /// Appends a level above the last for each cap, from the lowest part up.
    fn stack(levels: &mut Vec<Self>, bottom: Self, caps: impl Iterator<Item = u32>) {
        levels.push(bottom);
        for cap in caps {
            let below = &levels[levels.len() - 1];
            let ends = (0..=cap).scan(0_u64, |end, slice| {
                *end = end.saturating_add(below.size(slice));
                Some(*end)
            });
            levels.push(Self { parts: below.parts + 1, starts: std::iter::once(0).chain(ends).collect() });
        }
    }
}

/// All positions of a layout that are at most `width` wide. Rank 0 is the empty position.
#[derive(Clone, Debug)]
pub(crate) struct Strip {
    layout: Layout,
    id: StripId,
    height: usize,
    width: u32,
    outline: Vec<u32>,
    levels: Vec<Level>,
    /// The top level of the leg, by its number of columns. It is empty if there is no leg.
    legs: Vec<usize>,
}

impl Strip {
    pub(crate) const MAX_HEIGHT: u32 = Layout::MAX_ROWS;

    /// The strip of a board.
    pub(crate) fn new(height: u32, width: u32) -> Self {
        Self::of(Layout::of_height(height), width)
    }

    pub(crate) fn of(layout: Layout, width: u32) -> Self {
        let (height, outline) = (layout.height() as usize, layout.outline(width));
        let (mut leg_levels, mut legs, mut under_rows) = (Vec::new(), Vec::new(), Level::point());
        if layout.leg_width() > 0 {
            under_rows.starts.truncate(1);
            for columns in 0..=layout.columns.len() {
                let caps = if columns == 0 { &[0] } else { &layout.columns[..columns] };
                Level::stack(&mut leg_levels, Level::point(), caps.iter().rev().copied());
                legs.push(height + leg_levels.len());
                under_rows.starts.push(leg_levels[leg_levels.len() - 1].size(u32::MAX));
            }
        }
        let mut levels = Vec::new();
        Level::stack(&mut levels, under_rows, outline[..height].iter().rev().copied());
        levels.append(&mut leg_levels);
        Self { id: layout.id(), layout, height, width, outline, levels, legs }
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn id(&self) -> StripId {
        self.id
    }

    /// How many parts are rows. It is also the top level.
    pub(crate) fn height(&self) -> usize {
        self.height
    }

    pub(crate) fn width(&self) -> u32 {
        self.width
    }

    /// The rows of its largest position.
    pub(crate) fn outline(&self) -> &[u32] {
        &self.outline
    }

    /// The board, never turned, if it is one.
    pub(crate) fn board(&self) -> Option<Board> {
        Board::new(self.height as u32, self.width).ok().filter(|_| self.layout.is_board())
    }

    /// Whether the position fits in it as it stands.
    pub(crate) fn holds(&self, position: &Position) -> bool {
        position.fits_under(&self.outline)
    }

    /// One more than the last rank. It saturates.
    pub(crate) fn end(&self) -> u64 {
        self.block(self.height, self.width)
    }

    pub(crate) fn levels(&self) -> Range<usize> {
        0..self.levels.len()
    }

    /// The greatest first part of a block of this level.
    #[inline]
    pub(crate) fn cap(&self, level: usize) -> u32 {
        self.levels[level].cap()
    }

    /// How many parts a tail of this level has, unless a leg follows them.
    #[inline]
    pub(crate) fn parts(&self, level: usize) -> Option<usize> {
        (self.legs.is_empty() || level > self.height).then(|| self.levels[level].parts)
    }

    /// The block of all its positions.
    pub(crate) fn root(&self) -> Block {
        Block { level: self.height, cap: self.width }
    }

    /// The leg under a last row of this length.
    pub(crate) fn leg(&self, last_row: u32) -> Option<Block> {
        let level = *self.legs.get(last_row.min(self.layout.leg_width()) as usize)?;
        Some(Block { level, cap: self.cap(level) })
    }

    /// The block of the tails in one slice.
    #[inline]
    pub(crate) fn inner(&self, level: usize, slice: u32) -> Block {
        let leg = if level == 1 { self.leg(slice) } else { None };
        leg.unwrap_or_else(|| Block { level: level - 1, cap: slice.min(self.cap(level - 1)) })
    }

    /// The size of a block. For a board it is C(level + cap, level).
    #[inline]
    pub(crate) fn block(&self, level: usize, cap: u32) -> u64 {
        self.levels[level].size(cap)
    }

    /// Where a slice starts in a block of this level. Slices past the level's cap are empty.
    #[inline]
    pub(crate) fn slice_start(&self, level: usize, slice: u32) -> u64 {
        let starts = self.slice_starts(level);
        starts[(slice as usize).min(starts.len() - 1)]
    }

    /// `slice_start` for every slice, and the end of the last.
    #[inline]
    pub(crate) fn slice_starts(&self, level: usize) -> &[u64] {
        &self.levels[level].starts
    }

    /// The slice that holds this offset of a block of this level.
    #[inline]
    pub(crate) fn slice_at(&self, level: usize, offset: u64) -> u32 {
        self.slice_starts(level).partition_point(|&start| start <= offset) as u32 - 1
    }

    /// The offset in a block of the tail with these first parts, and zeros after them. Each part is cut
    /// to what can follow those before it, so that lowering one part is a bite.
    pub(crate) fn locate(&self, mut block: Block, parts: impl IntoIterator<Item = u32>) -> u64 {
        let mut offset = 0;
        for part in parts {
            if self.levels[block.level].parts == 0 {
                break;
            }
            let slice = part.min(block.cap);
            offset += self.slice_start(block.level, slice);
            block = self.inner(block.level, slice);
        }
        offset
    }

    /// The parts of the position with these rows.
    pub(crate) fn parts_of<'a>(&self, rows: &'a [u32]) -> impl Iterator<Item = u32> + Clone + use<'a> {
        let (above, leg) = rows.split_at(rows.len().min(self.height));
        let columns = 1..=leg.first().copied().unwrap_or(0);
        above.iter().copied().chain(columns.map(|col| leg.partition_point(|&length| length >= col) as u32))
    }

    /// The rank of the position with these rows, which it must hold.
    pub(crate) fn rank(&self, rows: &[u32]) -> u64 {
        self.locate(self.root(), self.parts_of(rows))
    }

    /// The rank of the position, or else of its mirror image, if it holds either.
    pub(crate) fn rank_either_way(&self, position: &Position) -> Option<u64> {
        if self.holds(position) {
            return Some(self.rank(position.rows()));
        }
        position.mirror_fits_under(&self.outline).then(|| self.rank(position.transposed().rows()))
    }

    /// Fills in the first parts of the tail at this offset of a block, and returns its offset under them.
    pub(crate) fn unrank_in(&self, level: usize, mut offset: u64, parts: &mut [u32]) -> u64 {
        for (level, part) in (1..=level).rev().zip(parts) {
            *part = self.slice_at(level, offset);
            offset -= self.slice_start(level, *part);
        }
        offset
    }

    /// Fills in the rows at this offset of a block of `rows.len()` rows. For a strip with no leg.
    pub(crate) fn unrank(&self, offset: u64, rows: &mut [u32]) {
        debug_assert!(self.legs.is_empty());
        self.unrank_in(rows.len(), offset, rows);
    }

    /// Fills in the columns at this offset of the leg under a last row, and zeros after them.
    pub(crate) fn unrank_leg(&self, last_row: u32, offset: u64, columns: &mut [u32]) {
        // Filling an empty vector can cost a hundred nanoseconds: it makes a masked store to no page.
        if columns.is_empty() {
            return;
        }
        let (present, absent) = columns.split_at_mut(last_row.min(self.layout.leg_width()) as usize);
        absent.fill(0);
        self.leg(last_row).inspect(|leg| _ = self.unrank_in(leg.level, offset, present));
    }

    /// The position of this rank, unless it is the empty one.
    pub(crate) fn position(&self, rank: u64) -> Option<Position> {
        let (mut rows, mut columns) = (vec![0; self.height], vec![0; self.layout.columns.len()]);
        let in_leg = self.unrank_in(self.height, rank, &mut rows);
        self.unrank_leg(rows[self.height - 1], in_leg, &mut columns);
        rows.extend(Position::new(columns).iter().flat_map(|leg| leg.transposed().rows().to_vec()));
        Position::new(rows).ok()
    }

    /// The greatest width whose positions all have ranks below `end`.
    pub(crate) fn width_below(&self, end: u64) -> u32 {
        self.width_of_block(self.height, end)
    }

    /// The greatest cap of a block of this level that has at most this size.
    pub(crate) fn width_of_block(&self, level: usize, size: u64) -> u32 {
        self.slice_at(level, size).saturating_sub(1)
    }
}

/// Its limit: `10x42`, or `42^4,4^29`.
impl fmt::Display for Strip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Position::new(self.outline()).ok().filter(|_| !self.layout.is_board()) {
            Some(shape) => write!(f, "{shape:#}"),
            None => write!(f, "{}x{}", self.height, self.width),
        }
    }
}

/// How many positions have these ranks. The empty one is never counted.
pub(crate) fn positions_in(ranks: &Range<u64>) -> u64 {
    ranks.end.saturating_sub(ranks.start.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::every_strip;
    use crate::reference::positions_within;

    #[test]
    fn ranks_count_the_positions_in_lexicographic_order() {
        let strip = Strip::new(4, 6);
        let mut rows = [0; 4];
        for (rank, position) in (1..).zip(crate::reference::positions_in(Board::of(4, 6))) {
            assert_eq!(strip.rank(position.rows()), rank);
            strip.unrank(rank, &mut rows);
            assert_eq!(Position::new(rows).unwrap(), position);
        }
        assert_eq!(strip.end(), 210);
        assert_eq!([0, 1, 4, 5, 209, 210, 999].map(|end| strip.width_below(end)), [0, 0, 0, 1, 5, 6, 6]);
    }

    #[test]
    fn in_any_layout_each_position_has_one_rank_which_bites_lower_and_width_leaves_alone() {
        let shape: Position = "7,7,4,3,3,2,1,1".parse().unwrap();
        for strip in every_strip(&shape) {
            let (wider, mut count) = (Strip::of(strip.layout().clone(), 9), 1);
            for position in positions_within(&shape) {
                let rank = strip.rank(position.rows());
                assert_eq!((strip.position(rank), wider.rank(position.rows())), (Some(position.clone()), rank));
                assert!(position.bites().all(|bite| strip.rank(position.after(bite).unwrap().rows()) < rank));
                count += 1;
            }
            assert_eq!((strip.end(), shape.position_count()), (count, Some(count - 1)));
        }
    }
}
