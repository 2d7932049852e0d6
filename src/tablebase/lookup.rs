//! Finds positions among the P-positions of one strip, stored or in memory.

use std::cell::RefMut;
use std::ops::Range;
use std::sync::Arc;

use super::Store;
use crate::codec::{Chunk, Flaw};
use crate::engine::{Memory, Source};
use crate::fault::{Fault, Result};
use crate::rank::{ChunksOf, Strip, StripId};
use crate::sweep::Kernel;
use crate::{Bite, Board, Position};

/// A finished strip. Its P-positions are in memory, or else in the store.
#[derive(Clone)]
pub(super) struct Solved {
    pub(super) strip: Arc<Strip>,
    pub(super) memory: Option<Arc<Memory>>,
}

impl Solved {
    /// Whether the strip holds the position, turned either way.
    pub(super) fn fits(strip: &Strip, position: &Position) -> bool {
        position.fits_either_way(strip.outline())
    }

    /// Whether it gives all the position's winning bites. With equal arms of n, the board (n - 1) x n does.
    pub(super) fn settles(strip: &Strip, position: &Position) -> bool {
        let oblong = Board::around(position).rests_on();
        Self::fits(strip, position) || strip.board().is_some_and(|board| oblong.fits_in(board))
    }
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(&Chunk) -> Result<(), Flaw>;

/// The chunk that was read last, unpacked.
#[derive(Clone, Default)]
pub(super) struct OpenChunk {
    strip: Option<StripId>,
    pub(super) ranks: Range<u64>,
    /// The positions that it lists, from its first rank.
    pub(super) offsets: Vec<u32>,
}

impl OpenChunk {
    /// Becomes the chunk that holds this finished rank.
    pub(super) fn turn_to(&mut self, solved: &Solved, store: Option<&Store>, rank: u64) -> Result<()> {
        let strip = solved.strip.id();
        if self.strip.replace(strip) != Some(strip) {
            self.ranks = 0..0;
        }
        self.turn_by(rank, |ranks, visit| match (&solved.memory, store) {
            (Some(memory), _) => memory.chunks(ranks, visit),
            (None, Some(store)) => store.chunks(ChunksOf::Strip(strip), ranks, visit),
            (None, None) => Err(Fault::internal("a stored strip has no store")),
        })
    }

    /// The same, where `read` always visits the chunks of the same positions.
    pub(super) fn turn_by(&mut self, rank: u64, read: impl FnOnce(Range<u64>, Visit) -> Result<()>) -> Result<()> {
        if self.ranks.contains(&rank) {
            return Ok(());
        }
        // Until the new one has passed its checks, no rank is held.
        self.ranks = 0..0;
        let kernel = Kernel::chosen()?;
        read(rank..rank + 1, &mut |chunk| {
            kernel.accelerate(
                #[inline(always)]
                || chunk.unpack(&mut self.offsets),
            )?;
            self.ranks = chunk.ranks.clone();
            Ok(())
        })
    }

    /// The rank is one of its own.
    pub(super) fn lists(&self, rank: u64) -> bool {
        self.offsets.binary_search(&((rank - self.ranks.start) as u32)).is_ok()
    }
}

pub(super) struct Lookup<'a> {
    pub(super) solved: &'a Solved,
    pub(super) store: Option<&'a Store>,
    pub(super) chunk: RefMut<'a, OpenChunk>,
}

impl Lookup<'_> {
    /// The position fits in the strip, one way or the other.
    pub(super) fn is_p(&mut self, position: &Position) -> Result<bool> {
        let rank = self.solved.strip.rank_either_way(position);
        self.has(rank.ok_or_else(|| Fault::internal(format!("{} lacks {position}", self.solved.strip)))?)
    }

    /// The strip settles the position.
    pub(super) fn winning_moves(&mut self, position: &Position) -> Result<Vec<Bite>> {
        let mut moves = if self.solved.strip.holds(position) {
            self.moves_as_it_stands(position)?
        } else if Solved::fits(&self.solved.strip, position) {
            self.moves_as_it_stands(&position.transposed())?.into_iter().map(Bite::transposed).collect()
        } else {
            self.moves_with_equal_arms(position)?
        };
        moves.sort_unstable();
        Ok(moves)
    }

    fn has(&mut self, rank: u64) -> Result<bool> {
        self.chunk.turn_to(self.solved, self.store, rank)?;
        Ok(self.chunk.lists(rank))
    }

    /// Tries the bites by falling rank, so that no chunk is read twice. Each bite lowers one part.
    ///
    /// A bite that takes in a winning one could follow it, and so leaves an N-position. The rows
    /// above a winning bite therefore need only the columns to its right, and likewise in the leg.
    fn moves_as_it_stands(&mut self, position: &Position) -> Result<Vec<Bite>> {
        let (strip, mut moves) = (&self.solved.strip, Vec::new());
        let (parts, rows) = (Vec::from_iter(strip.parts_of(position.rows())), strip.height());
        if self.has(strip.rank(position.rows()))? {
            return Ok(moves);
        }
        let mut least_kept = 0;
        for at in (0..parts.len()).rev() {
            least_kept = if at + 1 == rows { 0 } else { least_kept };
            for kept in (least_kept.max(u32::from(at == 0))..parts[at]).rev() {
                let bitten = parts.iter().enumerate().map(|(index, &part)| if index == at { kept } else { part });
                if self.has(strip.locate(strip.root(), bitten))? {
                    moves.push(match at.checked_sub(rows) {
                        None => Bite::new(at as u32 + 1, kept + 1),
                        Some(column) => Bite::new(rows as u32 + kept + 1, column as u32 + 1),
                    });
                    least_kept = kept + 1;
                    break;
                }
            }
        }
        Ok(moves)
    }

    /// While the arms stay equal only the bare L is P. Any other winning bite shortens an arm.
    fn moves_with_equal_arms(&mut self, position: &Position) -> Result<Vec<Bite>> {
        let mut moves = vec![Bite::new(2, 2)];
        for bite in (3..=position.height()).flat_map(|at| [Bite::new(1, at), Bite::new(at, 1)]) {
            if let Some(left) = position.after(bite)
                && self.is_p(&left)?
            {
                moves.push(bite);
            }
        }
        Ok(moves)
    }
}
