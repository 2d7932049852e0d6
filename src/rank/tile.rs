//! Cuts a strip into tiles, and says what each one needs.
//!
//! A tile is a prefix of rows, an interval of the next row, and every tail: one range of ranks.
//! Each prefix row passes its wins down in one of two ways. The first `pulled_rows` rows have
//! shadows too large for the memory, so their wins are *pulled* from stored P-positions. Each later
//! row keeps a *rolling* shadow, shared by all the tiles under the same rows: its [`Node`].

use std::ops::Range;

use super::Strip;

/// The two sizes that decide a tiling. They change the speed and the memory, never a result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileSizes {
    /// The most positions in a tile, unless one last row alone has more.
    pub(crate) positions: u64,
    /// The most bits in the rolling shadows above any one tile.
    pub(crate) shadow_bits: u64,
}

/// The positions under one prefix whose next row is at most `cap`: a Block(rows, cap).
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) rows: usize,
    pub(crate) cap: u32,
    pub(crate) ranks: Range<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub(crate) prefix: Vec<u32>,
    /// The first and last length of the row after the prefix.
    pub(crate) first: u32,
    pub(crate) last: u32,
    pub(crate) ranks: Range<u64>,
    pub(crate) pulled_rows: usize,
    /// The cap of the highest rolling node, whose later slices are too large to roll.
    top_cap: u32,
}

/// Stored P-positions that a tile pulls: as many ranks as the tile has, in the same order.
pub(crate) struct Source {
    pub(crate) start: u64,
    /// The bite cuts to the length of the first rolling row, so it also serves the later slices.
    pub(crate) rolls: bool,
}

impl Tile {
    pub(crate) fn len(&self) -> u64 {
        self.ranks.end - self.ranks.start
    }

    /// The rolling nodes from the top down. The last is the one whose slices the tile spans.
    pub(crate) fn nodes<'a>(&'a self, strip: &'a Strip) -> impl Iterator<Item = Node> + 'a {
        (self.pulled_rows..=self.prefix.len()).map(|depth| {
            let rows = strip.height() - depth;
            let cap = if depth == self.pulled_rows { self.top_cap } else { self.prefix[depth - 1] };
            let start = strip.rank(&self.prefix[..depth]);
            Node { rows, cap, ranks: start..start + strip.block(rows, cap) }
        })
    }

    /// The ranks to wait for. A tile waits for all positions below its own, but each of those
    /// lies below one of these, whose tile has waited in turn.
    pub(crate) fn dependencies(&self, strip: &Strip) -> Vec<u64> {
        let mut ranks = Vec::new();
        for (row, &length) in self.prefix.iter().enumerate() {
            if length > 0 && self.prefix.get(row + 1) != Some(&length) {
                let greatest = self.prefix.iter().copied().chain(std::iter::repeat(self.last));
                ranks.push(strip.offset(strip.height(), bitten(greatest, row, length - 1)));
            }
        }
        if self.first > 0 {
            ranks.push(self.ranks.start - 1);
        }
        ranks
    }

    /// One source for each bite in a pulled row that spares the rolling rows.
    pub(crate) fn sources<'a>(&'a self, strip: &'a Strip) -> impl Iterator<Item = Source> + 'a {
        let pulled = &self.prefix[..self.pulled_rows];
        let within = self.ranks.start - strip.rank(pulled);
        pulled.iter().enumerate().flat_map(move |(row, &length)| {
            let next_row = self.prefix[pulled.len()];
            (next_row..length).map(move |kept| Source {
                start: strip.offset(strip.height(), bitten(pulled.iter().copied(), row, kept)) + within,
                rolls: kept == next_row,
            })
        })
    }
}

fn bitten(rows: impl Iterator<Item = u32>, from_row: usize, kept: u32) -> impl Iterator<Item = u32> {
    rows.enumerate().map(move |(row, length)| if row < from_row { length } else { length.min(kept) })
}

/// The last slice up to `cap` whose shadow, with all those below it, has at most `bits` bits.
fn last_slice_within(strip: &Strip, rows: usize, cap: u32, bits: u64) -> u32 {
    if rows <= 2 {
        return cap;
    }
    strip.slice_at(rows - 1, bits).saturating_sub(2).min(cap)
}

/// How many rows the tile that holds this position pulls, and from how many sources.
pub(crate) fn pulls(strip: &Strip, position: &[u32], shadow_bits: u64) -> (usize, u32) {
    let rolls = |&row: &usize| position[row] <= last_slice_within(strip, position.len() - row, u32::MAX, shadow_bits);
    let pulled = (0..position.len()).find(rolls).unwrap_or(0);
    (pulled, position[..pulled].iter().map(|length| length - position[pulled]).sum())
}

/// The next stretch of a strip.
pub(crate) enum Cut {
    Tile(Tile),
    /// Stored already, and part of no shadow that is still needed.
    Skipped(Range<u64>),
}

/// The tiles of a strip in rank order, made on demand: a large strip has millions.
pub(crate) struct Tiling<'a> {
    strip: &'a Strip,
    sizes: TileSizes,
    stored_below: u64,
    /// The row lengths so far. The last is the next slice to cut under the others.
    path: Vec<u32>,
    /// The depth and cap of the highest rolling node, while inside it.
    rolling: Option<(usize, u32)>,
}

impl<'a> Tiling<'a> {
    pub(crate) fn new(strip: &'a Strip, sizes: TileSizes, stored_below: u64) -> Self {
        Self { strip, sizes, stored_below, path: vec![0], rolling: None }
    }

    /// Moves on to slice `next` of the current node.
    fn advance_to(&mut self, next: u32) {
        self.path.pop();
        self.path.push(next);
    }

    /// The tile that starts at the current slice, unless that slice is too large for one.
    fn band(&self, rows: usize, cap: u32, (pulled_rows, top_cap): (usize, u32)) -> Option<Tile> {
        let (&first, prefix) = self.path.split_last()?;
        let strip = self.strip;
        let last = if rows == 1 {
            cap
        } else {
            let last_small = last_slice_within(self.strip, rows, cap, self.sizes.positions);
            // Pulled bits enter the top shadow between its slices, so no tile spans two of them.
            if prefix.len() == pulled_rows || first > last_small {
                return None;
            }
            let beyond = strip.slice_at(rows, strip.slice_start(rows, first) + self.sizes.positions);
            beyond.saturating_sub(1).clamp(first, last_small)
        };
        let ranks = strip.rank(&self.path)..strip.rank(prefix) + strip.block(rows, last);
        Some(Tile { prefix: prefix.to_vec(), first, last, ranks, pulled_rows, top_cap })
    }
}

impl Iterator for Tiling<'_> {
    type Item = Cut;

    fn next(&mut self) -> Option<Cut> {
        loop {
            let (&slice, prefix) = self.path.split_last()?;
            let (depth, rows) = (prefix.len(), self.strip.height() - prefix.len());
            let cap = prefix.last().copied().unwrap_or(self.strip.width());
            if self.rolling.is_some_and(|(top, top_cap)| top == depth && slice > top_cap) {
                self.rolling = None;
            }
            if slice > cap {
                self.path.pop();
                *self.path.last_mut()? += 1;
                continue;
            }
            if self.rolling.is_none() {
                let last =
                    if slice == 0 { last_slice_within(self.strip, rows, cap, self.sizes.shadow_bits) } else { slice };
                let ranks = self.strip.rank(&self.path)..self.strip.rank(prefix) + self.strip.block(rows, last);
                if ranks.end <= self.stored_below {
                    self.advance_to(last + 1);
                    return Some(Cut::Skipped(ranks));
                }
                self.rolling = (slice == 0).then_some((depth, last));
            }
            if let Some(tile) = self.rolling.and_then(|rolling| self.band(rows, cap, rolling)) {
                self.advance_to(tile.last + 1);
                return Some(Cut::Tile(tile));
            }
            self.path.push(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_cover_the_strip_in_order_within_their_sizes() {
        for (height, width) in [(1, 9), (2, 30), (3, 20), (7, 8), (12, 3)] {
            let strip = Strip::new(height, width);
            for (positions, shadow_bits) in [(1, 1), (40, 100), (40, 1 << 20), (1000, 50), (1 << 20, 1 << 20)] {
                let mut next = 0;
                for cut in Tiling::new(&strip, TileSizes { positions, shadow_bits }, 0) {
                    let Cut::Tile(tile) = cut else { panic!("nothing is stored") };
                    assert_eq!(tile.ranks.start, next);
                    assert!(tile.len() <= positions.max(u64::from(width) + 1));
                    assert!(tile.dependencies(&strip).iter().all(|&rank| rank < next));
                    assert!(tile.sources(&strip).all(|source| source.start + tile.len() <= next));
                    let bits: u64 = tile.nodes(&strip).map(|node| strip.block(node.rows - 1, node.cap)).sum();
                    assert!(bits <= shadow_bits.max(u64::from(height + width)), "{tile:?}");
                    next = tile.ranks.end;
                }
                assert_eq!(next, strip.end());
            }
        }
    }
}
