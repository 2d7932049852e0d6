//! Hands out the tiles of a strip as their dependencies finish, lowest rank first.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::ops::Range;
use std::sync::Arc;

use super::budget::Budget;
use super::shadow::{Pool, Shadow};
use crate::rank::{Cut, Intervals, Node, Strip, Tile, Tiling};

/// A rolling node above a tile. It has a shadow unless nothing is left that needs one.
pub(super) struct Level<'a> {
    pub(super) node: Node,
    pub(super) shadow: Option<Shadow<'a>>,
}

pub(super) struct Job<'a> {
    pub(super) tile: Tile,
    /// From the top down to the node whose slices the tile spans.
    pub(super) levels: Vec<Arc<Level<'a>>>,
    waits_for: Vec<u64>,
}

pub(super) struct Schedule<'a> {
    strip: &'a Strip,
    stored: &'a Intervals,
    budget: Budget,
    pool: &'a Pool<'a>,
    cuts: Peekable<Tiling<'a>>,
    /// Nothing from here on is missing.
    end: u64,
    /// The levels of the last tile cut.
    levels: Vec<Arc<Level<'a>>>,
    done: Intervals,
    ready: BTreeMap<u64, Job<'a>>,
    /// By one rank that they wait for.
    waiting: BTreeMap<u64, Vec<Job<'a>>>,
    unfinished: usize,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(strip: &'a Strip, stored: &'a Intervals, budget: Budget, pool: &'a Pool<'a>) -> Self {
        Self {
            strip,
            stored,
            budget,
            pool,
            cuts: Tiling::new(strip, budget.tiles, stored.first_gap_from(0)).peekable(),
            end: stored.gaps(0..strip.end()).last().map_or(0, |gap| gap.end),
            levels: Vec::new(),
            done: Intervals::default(),
            ready: BTreeMap::new(),
            waiting: BTreeMap::new(),
            unfinished: 0,
        }
    }

    /// A tile that can run now. More are cut only when none is ready, to keep few shadows alive.
    pub(super) fn next(&mut self) -> Option<Job<'a>> {
        while self.ready.is_empty() && self.unfinished < self.budget.lookahead && self.cut() {}
        self.ready.pop_first().map(|(_, job)| job)
    }

    /// The job must be dropped first, so that the memory of its shadows counts as free.
    pub(super) fn finish(&mut self, ranks: Range<u64>) {
        self.unfinished -= 1;
        self.done.insert(ranks.clone());
        let woken: Vec<Job> = self.waiting.extract_if(ranks, |_, _| true).flat_map(|(_, jobs)| jobs).collect();
        woken.into_iter().for_each(|job| self.enqueue(job));
    }

    /// Every rank below this is done.
    pub(super) fn done_below(&self) -> u64 {
        self.done.first_gap_from(0)
    }

    fn enqueue(&mut self, mut job: Job<'a>) {
        job.waits_for.retain(|&rank| !self.done.contains(rank));
        match job.waits_for.last() {
            Some(&rank) => self.waiting.entry(rank).or_default().push(job),
            None => drop(self.ready.insert(job.tile.ranks.start, job)),
        }
    }

    /// Takes the next cut, unless there is none or its shadows must wait for memory.
    fn cut(&mut self) -> bool {
        if let Some(Cut::Tile(tile)) = self.cuts.peek() {
            if tile.ranks.start >= self.end {
                return false;
            }
            let nodes: Vec<Node> = tile.nodes(self.strip).collect();
            let kept = self.levels.iter().zip(&nodes).take_while(|(level, node)| level.node == **node).count();
            self.levels.truncate(kept);
            let bits = |node: &Node| {
                let is_needed = node.ranks != tile.ranks && !self.stored.covers(&node.ranks);
                is_needed.then(|| self.strip.block(node.rows - 1, node.cap))
            };
            let bytes: u64 = nodes[kept..].iter().filter_map(bits).map(Shadow::bytes).sum();
            if self.unfinished > 0 && bytes > 0 && self.pool.promised() + bytes > self.budget.shadow_bytes {
                return false;
            }
            for node in nodes.into_iter().skip(kept) {
                let shadow = bits(&node).map(|bits| Shadow::new(bits, self.pool));
                self.levels.push(Arc::new(Level { node, shadow }));
            }
        }
        match self.cuts.next() {
            Some(Cut::Tile(tile)) => {
                self.unfinished += 1;
                self.enqueue(Job { waits_for: tile.dependencies(self.strip), levels: self.levels.clone(), tile });
            }
            Some(Cut::Skipped(ranks)) => self.done.insert(ranks),
            None => return false,
        }
        true
    }
}
