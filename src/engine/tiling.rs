//! Cuts a strip into tiles, and says what each one needs.
//!
//! A tile is a prefix of parts, an interval of the next part, and every tail: one range of ranks.
//! Each part of the prefix passes its wins down in one of two ways. The first `pulled_rows` have
//! shadows too large for the memory, so their wins are *pulled* from stored P-positions. Each later
//! part keeps a *rolling* shadow, shared by all the tiles under the same parts: its [`Node`].

use std::ops::Range;

use super::shadowing::{Rolling, Shadowing};
use crate::rank::{Block, Intervals, Strip, Waves};
use crate::sweep::Band;

/// The sizes that decide a tiling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileSizes {
    /// The most positions in a tile, unless one last part alone has more.
    pub(crate) positions: u64,
    /// The same for a thin tile, whose bits are never copied. With 0 no tile is thin.
    pub(crate) thin_positions: u64,
    /// A block of pairs is thin from this cap on.
    pub(crate) thin_cap: u32,
    /// The most bits in the rolling shadows above any one tile.
    pub(crate) shadow_bits: u64,
    /// No rolling shadow spans two of their pieces.
    pub(crate) waves: Waves,
}

/// The block under one prefix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub(super) block: Block,
    pub(super) ranks: Range<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub(super) prefix: Vec<u32>,
    /// The level of the part after the prefix, and its first and last value.
    pub(super) level: usize,
    pub(super) first: u32,
    pub(super) last: u32,
    pub(crate) ranks: Range<u64>,
    pub(super) pulled_rows: usize,
    pub(super) is_thin: bool,
    /// The cap of the highest rolling node, whose later slices are too large to roll.
    top_cap: u32,
}

/// Stored P-positions that a tile pulls: as many ranks as the tile has, in the same order.
pub(super) struct Pull {
    pub(super) start: u64,
    /// The bite cuts to the length of the first rolling row, so it also serves the later slices.
    pub(super) rolls: bool,
}

impl Tile {
    pub(crate) fn len(&self) -> u64 {
        self.ranks.end - self.ranks.start
    }

    /// The rolling nodes from the top down. The last is the one whose slices the tile spans.
    pub(super) fn nodes<'a>(&'a self, strip: &'a Strip) -> impl Iterator<Item = Node> + 'a {
        let top = Block { level: strip.height() - self.pulled_rows, cap: self.top_cap };
        let (mut slices, start) =
            (self.prefix[self.pulled_rows..].iter(), strip.rank(&self.prefix[..self.pulled_rows]));
        let next = move |&(block, start): &(Block, u64)| {
            slices.next().map(|&slice| (strip.inner(block.level, slice), start + strip.slice_start(block.level, slice)))
        };
        std::iter::successors(Some((top, start)), next)
            .map(|(block, start)| Node { block, ranks: start..start + strip.block(block.level, block.cap) })
    }

    /// The ranks to wait for. A tile waits for all positions inside its own, but each of those
    /// lies inside one of these, whose tile has waited in turn.
    pub(crate) fn dependencies(&self, strip: &Strip) -> Vec<u64> {
        let mut ranks = Vec::new();
        for (at, &part) in self.prefix.iter().enumerate() {
            // A bite in the next part leaves more, unless that one is the first of the leg.
            let is_covered = self.prefix.get(at + 1) == Some(&part) && at + 1 != strip.height();
            if part > 0 && !is_covered {
                let greatest = self.prefix.iter().copied().chain([self.last]).chain(std::iter::repeat(u32::MAX));
                ranks.push(strip.locate(strip.root(), bitten(greatest, at, part - 1)));
            }
        }
        if self.first > 0 {
            ranks.push(self.ranks.start - 1);
        }
        ranks
    }

    /// One for each bite in a pulled row that spares the rolling parts.
    pub(super) fn pulls<'a>(&'a self, strip: &'a Strip) -> impl Iterator<Item = Pull> + 'a {
        let pulled = &self.prefix[..self.pulled_rows];
        let within = self.ranks.start - strip.rank(pulled);
        pulled.iter().enumerate().flat_map(move |(row, &length)| {
            let next_row = self.prefix[pulled.len()];
            (next_row..length).map(move |kept| Pull {
                start: strip.locate(strip.root(), bitten(pulled.iter().copied(), row, kept)) + within,
                rolls: kept == next_row,
            })
        })
    }
}

/// `Strip::locate` clips the parts that follow.
fn bitten(parts: impl Iterator<Item = u32>, at: usize, kept: u32) -> impl Iterator<Item = u32> {
    parts.enumerate().map(move |(index, part)| if index == at { kept } else { part })
}

/// The next stretch of a strip.
pub(crate) enum Cut {
    Tile(Tile),
    /// Stored already, and part of no shadow that is still needed.
    Skipped(Range<u64>),
}

/// A node part way through.
#[derive(Clone, Copy)]
struct Step {
    block: Block,
    start: u64,
    /// The next slice to cut, or the one that the steps below are in.
    slice: u32,
}

/// The tiles of a strip in rank order, made on demand: a large strip has millions.
pub(crate) struct Tiling<'a> {
    strip: &'a Strip,
    sizes: TileSizes,
    can_roll: Rolling,
    can_be_inside: Rolling,
    stored: &'a Intervals,
    path: Vec<Step>,
    /// The depth and cap of the highest rolling node, while inside it.
    rolling: Option<(usize, u32)>,
}

impl<'a> Tiling<'a> {
    pub(crate) fn new(strip: &'a Strip, sizes: TileSizes, stored: &'a Intervals) -> Self {
        let can_roll = Shadowing::new(strip, sizes.thin_cap).in_waves(sizes.waves).within(sizes.shadow_bits);
        let mut can_be_inside = Shadowing::whole(strip).within(sizes.positions);
        if strip.parts(1).is_none() {
            let has_room = |&slice: &u32| strip.block(0, slice) <= sizes.positions;
            let last = (0..=strip.layout().leg_width()).take_while(has_room).last().unwrap_or(0);
            can_be_inside.0[1] = if last == strip.layout().leg_width() { u32::MAX } else { last };
        }
        let path = vec![Step { block: strip.root(), start: 0, slice: 0 }];
        Self { strip, sizes, can_roll, can_be_inside, stored, path, rolling: None }
    }

    /// Where the piece in hand starts, unless the path is still above the pieces. Tiles rely on what is skipped having
    /// waited for all below it, so nothing is skipped after a gap in its piece.
    fn piece_start(&self) -> Option<u64> {
        let long_rows = self.sizes.waves.long_rows(self.path.iter().map(|step| step.slice));
        self.path.get(long_rows).map(|step| step.start)
    }

    /// The first slice of a block from which its tiles are thin, if any is.
    fn first_thin(&self, Block { level, cap }: Block) -> Option<u32> {
        let (strip, least) = (self.strip, self.sizes.thin_cap);
        let pairs = Band { level, first: cap, last: cap, keeps_shadow: false }.pairs(strip)?;
        // Half as much again, so that the thin part is worth a tile of its own.
        let is_long = pairs.cap.min(strip.cap(pairs.level - 1)) >= least + least / 2;
        let first = if pairs.level == level {
            0
        } else if strip.parts(level).is_none() {
            2
        } else {
            least
        };
        (is_long && self.sizes.thin_positions > 0).then_some(first)
    }

    /// The tile that starts at this step, unless its slice is too large for one.
    fn tile(&self, Step { block, start, slice: first }: Step, (pulled_rows, top_cap): (usize, u32)) -> Option<Tile> {
        let (strip, level, depth) = (self.strip, block.level, self.path.len() - 1);
        // What the sweep remembers of the shadow above is laid out for the last block under it.
        let is_like_last = |above: &Step| {
            let last = strip.inner(above.block.level, above.block.cap);
            last.level == level && self.first_thin(last).is_some()
        };
        let can_be_thin = pulled_rows == 0 && start > 0 && self.path[..depth].last().is_some_and(is_like_last);
        let first_thin = self.first_thin(block).filter(|_| can_be_thin).unwrap_or(u32::MAX);
        let is_thin = first >= first_thin;
        let last = if strip.parts(level) == Some(1) {
            block.cap
        } else {
            let last_small = self.can_be_inside.0[level].min(block.cap);
            // Pulled bits enter the top shadow between its slices, so no tile spans two of them.
            if depth == pulled_rows || first > last_small {
                return None;
            }
            let (positions, last_alike) =
                if is_thin { (self.sizes.thin_positions, u32::MAX) } else { (self.sizes.positions, first_thin - 1) };
            let beyond = strip.slice_at(level, strip.slice_start(level, first) + positions);
            beyond.saturating_sub(1).clamp(first, last_small.min(last_alike))
        };
        let ranks = start + strip.slice_start(level, first)..start + strip.block(level, last);
        let prefix = self.path[..depth].iter().map(|step| step.slice).collect();
        Some(Tile { prefix, level, first, last, ranks, pulled_rows, is_thin, top_cap })
    }
}

impl Iterator for Tiling<'_> {
    type Item = Cut;

    fn next(&mut self) -> Option<Cut> {
        loop {
            let (step, strip) = (*self.path.last()?, self.strip);
            let (Step { block: Block { level, cap }, start, slice }, depth) = (step, self.path.len() - 1);
            if self.rolling.is_some_and(|(top, top_cap)| top == depth && slice > top_cap) {
                self.rolling = None;
            }
            if slice > cap {
                self.path.pop();
                self.path.last_mut()?.slice += 1;
                continue;
            }
            let slice_start = start + strip.slice_start(level, slice);
            if self.rolling.is_none() {
                let last = if slice == 0 { self.can_roll.0[level].min(cap) } else { slice };
                let ranks = slice_start..start + strip.block(level, last);
                if self.stored.covers(&(self.piece_start().unwrap_or(slice_start)..ranks.end)) {
                    self.path[depth].slice = last + 1;
                    return Some(Cut::Skipped(ranks));
                }
                self.rolling = (slice == 0).then_some((depth, last));
            }
            if let Some(tile) = self.rolling.and_then(|rolling| self.tile(step, rolling)) {
                self.path[depth].slice = tile.last + 1;
                return Some(Cut::Tile(tile));
            }
            self.path.push(Step { block: strip.inner(level, slice), start: slice_start, slice: 0 });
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
                let sizes =
                    TileSizes { positions, thin_positions: positions, thin_cap: 4, shadow_bits, waves: Waves::NONE };
                for cut in Tiling::new(&strip, sizes, &Intervals::default()) {
                    let Cut::Tile(tile) = cut else { panic!("nothing is stored") };
                    assert_eq!(tile.ranks.start, next);
                    assert!(tile.len() <= positions.max(u64::from(width) + 1));
                    assert!(tile.dependencies(&strip).iter().all(|&rank| rank < next));
                    assert!(tile.pulls(&strip).all(|pull| pull.start + tile.len() <= next));
                    let bits: u64 = tile.nodes(&strip).map(|node| Shadowing::new(&strip, 4).bits(node.block)).sum();
                    assert!(bits <= shadow_bits.max(u64::from(height + width)), "{tile:?}");
                    next = tile.ranks.end;
                }
                assert_eq!(next, strip.end());
            }
        }
    }
}
