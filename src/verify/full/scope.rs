//! What a full check covers, and how it reads the stored positions of that.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::fault::{Fault, Result};
use crate::rank::Strip;
use crate::verify::lookup::Lookup;
use crate::verify::snapshot::StoredStrip;
use crate::{Board, Position};

/// What `--full` was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    All,
    Within(Position),
}

/// The positions of one stored strip that fit in some limit.
pub(super) struct Scope<'a> {
    pub(super) stored: &'a StoredStrip,
    /// Those positions, under ranks of their own that have no gaps.
    pub(super) strip: Strip,
}

impl Limit {
    /// Refuses a limit that the strips do not hold.
    pub(in crate::verify) fn admit(&self, strips: &[StoredStrip]) -> Result<()> {
        let Self::Within(limit) = self else {
            return strips.iter().find(|stored| stored.width > 0).map(drop).ok_or(Fault::NoPositions);
        };
        // A derived square is checked through what it rests on.
        let board = Board::around(limit);
        let needed = if limit.is_board() { board.rests_on().position() } else { limit.clone() };
        if strips.iter().any(|stored| stored.holds_all(&needed) || stored.holds_all(&needed.transposed())) {
            return Ok(());
        }
        Err(Fault::NotStored(if limit.is_board() { board.landscape().to_string() } else { format!("{limit:#}") }))
    }

    /// What to check of the strip, as its rows and width. A shape is checked through the least such part around it.
    fn parts_of(&self, stored: &StoredStrip) -> Vec<(u32, u32)> {
        let Self::Within(limit) = self else { return vec![(stored.height, stored.width)] };
        let part = |limit: Position| {
            if stored.is_board() && (limit.is_board() || stored.holds_all(&limit)) {
                Some((limit.height().min(stored.height), limit.width().min(stored.width)))
            } else {
                stored.holds_all(&limit).then_some((stored.height, limit.width()))
            }
        };
        let turned = [limit.clone(), limit.transposed()];
        let oblongs = limit.is_board().then(|| Board::around(limit).rests_on()).filter(|_| !stored.is_board());
        let oblongs = oblongs.into_iter().flat_map(|oblong| [oblong.position(), oblong.transposed().position()]);
        turned.into_iter().chain(oblongs).filter_map(part).collect()
    }
}

impl<'a> Scope<'a> {
    /// The largest parts of the strip that the limits ask for.
    pub(super) fn all_in(stored: &'a StoredStrip, limits: &[Limit]) -> Vec<Self> {
        let parts: BTreeSet<(u32, u32)> = limits.iter().flat_map(|limit| limit.parts_of(stored)).collect();
        let is_inside = |a: &(u32, u32), b: &(u32, u32)| a != b && a.0 <= b.0 && a.1 <= b.1;
        let largest = parts.iter().filter(|part| part.1 > 0 && !parts.iter().any(|other| is_inside(part, other)));
        let layout = |rows: u32| if rows < stored.height { rows.into() } else { stored.strip.layout().clone() };
        largest.map(|&(rows, width)| Self { stored, strip: Strip::of(layout(rows), width) }).collect()
    }

    fn is_lower(&self) -> bool {
        self.strip.height() < self.stored.strip.height()
    }

    /// The stored rank of one of its own, or the end of its width.
    pub(super) fn stored_rank(&self, rank: u64) -> u64 {
        if !self.is_lower() {
            return rank;
        } else if rank >= self.strip.end() {
            return self.stored.strip.block(self.stored.strip.height(), self.strip.width());
        }
        let mut rows = vec![0; self.strip.height()];
        self.strip.unrank(rank, &mut rows);
        self.stored.strip.rank(&rows)
    }

    /// A `Listing`.
    pub(super) fn list(
        &self,
        lookup: &mut Lookup,
        ranks: Range<u64>,
        visit: &mut dyn FnMut(u64, &[u32]),
    ) -> Result<()> {
        if !self.is_lower() {
            return lookup.each_run(ranks, visit);
        }
        let (mut next, end) = (self.stored_rank(ranks.start), self.stored_rank(ranks.end - 1) + 1);
        let mut rows = vec![0; self.stored.strip.height()];
        while next < end {
            let Some(found) = lookup.p_from(next)?.filter(|&found| found < end) else {
                next = lookup.end_of_chunk();
                continue;
            };
            self.stored.strip.unrank(found, &mut rows);
            let rank = self.strip.rank(&rows[..self.strip.height()]);
            if rows[self.strip.height()] == 0 {
                visit(rank, &[0]);
            }
            // All others with the same first rows are too high.
            next = self.stored_rank(rank + 1);
        }
        Ok(())
    }
}
