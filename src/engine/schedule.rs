//! Hands out the tiles of a strip as their dependencies finish, lowest rank first.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use super::Sizes;
use super::diagonal::Diagonal;
use super::shadow::{PAGE_BYTES, Pool, Shadow};
use super::shadowing::Shadowing;
use super::tiling::{Cut, Node, Tile, Tiling};
use crate::rank::{Intervals, Strip};
use crate::sweep::OpenWords;

/// A thin tile does little with each bit of the top shadow, so fetching it from memory would be most of its time.
/// Instead the same tile is swept under this many top rows in turn, a *relay*, while those bits are in the cache.
const RELAY: u32 = 8;

/// A rolling node above a tile. It has a shadow unless nothing is left that needs one.
pub(super) struct LiveNode<'a> {
    pub(super) node: Node,
    pub(super) shadow: Option<Shadow<'a>>,
    /// What the sweep remembers of the shadow, if the blocks inside are thin pairs.
    pub(super) open_words: OpenWords,
    /// If the node has three parts.
    pub(super) diagonal: Diagonal,
    /// If it has two: the shadow has taken in the diagonal of the node above, up to this slice.
    pub(super) diagonal_taken: AtomicU32,
    /// The last slice whose shadow is written out.
    pub(super) last_kept: u32,
}

/// One tile always gets its shadows, even when they pass the sizes.
pub(super) fn arena_bytes(strip: &Strip, sizes: Sizes) -> u64 {
    let shadowing = Shadowing::new(strip, sizes.tiles.thin_cap).in_waves(sizes.tiles.waves);
    let rolling = sizes.tiles.shadow_bits.max(shadowing.least_bits()).min(shadowing.all_bits()) / 8;
    let parts = u64::from(strip.layout().height() + strip.layout().leg_width());
    sizes.shadow_bytes.max(rolling + 2 * parts * PAGE_BYTES).next_multiple_of(PAGE_BYTES)
}

pub(crate) struct Assignment<'a> {
    pub(crate) tile: Tile,
    /// From the top down to the node whose slices the tile spans.
    pub(super) nodes: Vec<Arc<LiveNode<'a>>>,
    waits_for: Vec<u64>,
}

/// The order of the ready tiles: by relay, then by place under the top row, then by rank.
type Turn = (u32, u64, u64);

fn turn_of(tile: &Tile, strip: &Strip, relay: u32) -> Turn {
    let top_row = tile.prefix.first().copied().unwrap_or(tile.first);
    (top_row / relay, tile.ranks.start - strip.slice_start(strip.height(), top_row), tile.ranks.start)
}

pub(crate) struct Schedule<'a> {
    strip: &'a Strip,
    stored: &'a Intervals,
    sizes: Sizes,
    shadowing: Shadowing<'a>,
    pool: &'a Pool<'a>,
    cuts: Peekable<Tiling<'a>>,
    /// Nothing from here on is missing.
    end: u64,
    /// The nodes of the last tile cut.
    nodes: Vec<Arc<LiveNode<'a>>>,
    done: Intervals,
    /// The top rows in a relay.
    relay: u32,
    ready: BTreeMap<Turn, Assignment<'a>>,
    /// By one rank that they wait for.
    waiting: BTreeMap<u64, Vec<Assignment<'a>>>,
    unfinished: usize,
}

impl<'a> Schedule<'a> {
    pub(crate) fn new(strip: &'a Strip, stored: &'a Intervals, sizes: Sizes, pool: &'a Pool<'a>) -> Self {
        let shadowing = Shadowing::new(strip, sizes.tiles.thin_cap);
        let is_thin = shadowing.has_long_pairs() && sizes.tiles.thin_positions > 0;
        Self {
            strip,
            stored,
            sizes,
            shadowing,
            relay: if is_thin { RELAY } else { 1 },
            pool,
            cuts: Tiling::new(strip, sizes.tiles, stored).peekable(),
            end: stored.gaps(0..strip.end()).last().map_or(0, |gap| gap.end),
            nodes: Vec::new(),
            done: Intervals::default(),
            ready: BTreeMap::new(),
            waiting: BTreeMap::new(),
            unfinished: 0,
        }
    }

    /// A tile that can run now. More are cut only when none is ready or a relay is not whole, to keep few shadows alive.
    pub(crate) fn next(&mut self) -> Option<Assignment<'a>> {
        while self.wants_more() && self.unfinished < self.sizes.lookahead && self.cut() {}
        self.ready.pop_first().map(|(_, assignment)| assignment)
    }

    fn wants_more(&mut self) -> bool {
        let Some((&(first_relay, ..), _)) = self.ready.first_key_value() else { return true };
        let (strip, relay) = (self.strip, self.relay);
        relay > 1 && matches!(self.cuts.peek(), Some(Cut::Tile(tile)) if turn_of(tile, strip, relay).0 == first_relay)
    }

    /// The assignment must be dropped first, so that the memory of its shadows counts as free.
    pub(crate) fn finish(&mut self, ranks: Range<u64>) {
        self.unfinished -= 1;
        self.done.insert(ranks.clone());
        let woken: Vec<Assignment> =
            self.waiting.extract_if(ranks, |_, _| true).flat_map(|(_, assignments)| assignments).collect();
        woken.into_iter().for_each(|assignment| self.enqueue(assignment));
    }

    /// Every rank below this is done.
    pub(crate) fn done_below(&self) -> u64 {
        self.done.first_gap_from(0)
    }

    pub(super) fn is_finished(&self) -> bool {
        self.done_below() >= self.end
    }

    fn enqueue(&mut self, mut assignment: Assignment<'a>) {
        assignment.waits_for.retain(|&rank| !self.done.contains(rank));
        match assignment.waits_for.last() {
            Some(&rank) => self.waiting.entry(rank).or_default().push(assignment),
            None => drop(self.ready.insert(turn_of(&assignment.tile, self.strip, self.relay), assignment)),
        }
    }

    /// Takes the next cut, unless there is none or its shadows must wait for memory.
    fn cut(&mut self) -> bool {
        if let Some(Cut::Tile(tile)) = self.cuts.peek() {
            if tile.ranks.start >= self.end {
                return false;
            }
            let nodes: Vec<Node> = tile.nodes(self.strip).collect();
            let kept = self.nodes.iter().zip(&nodes).take_while(|(live, node)| live.node == **node).count();
            self.nodes.truncate(kept);
            let bits = |node: &Node| {
                let is_needed = node.ranks != tile.ranks && !self.stored.covers(&node.ranks);
                is_needed.then(|| self.shadowing.bits(node.block))
            };
            let bytes: u64 = nodes[kept..].iter().filter_map(bits).map(Shadow::bytes).sum();
            if self.unfinished > 0 && bytes > 0 && self.pool.promised() + bytes > self.sizes.shadow_bytes {
                return false;
            }
            for node in nodes.into_iter().skip(kept) {
                let shadow = bits(&node).map(|bits| Shadow::new(bits, self.pool));
                let tails = self.strip.inner(node.block.level, node.block.cap);
                // A tile's own node has no tile under it, unless its later slices are too large for one.
                let has_tiles_under = node.block.level != tile.level || tile.last < node.block.cap;
                let can_be_thin = has_tiles_under && self.sizes.tiles.thin_positions > 0;
                let thin_cap = if can_be_thin { self.sizes.tiles.thin_cap } else { u32::MAX };
                let (open_words, last_kept) =
                    (OpenWords::new(self.strip, tails, thin_cap), self.shadowing.last_kept(node.block));
                self.nodes.push(Arc::new(LiveNode {
                    node,
                    shadow,
                    open_words,
                    diagonal: Diagonal::default(),
                    diagonal_taken: 0.into(),
                    last_kept,
                }));
            }
        }
        match self.cuts.next() {
            Some(Cut::Tile(tile)) => {
                self.unfinished += 1;
                self.enqueue(Assignment { waits_for: tile.dependencies(self.strip), nodes: self.nodes.clone(), tile });
            }
            Some(Cut::Skipped(ranks)) => self.done.insert(ranks),
            None => return false,
        }
        true
    }
}
