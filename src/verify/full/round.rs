//! Hands the pieces of some ranks to any threads, in rank order.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::block::Checker;
use super::piece::{Bench, Listing, Piece};
use crate::fault::{Fault, Result};
use crate::rank::Intervals;
use crate::verify::definition::breach;
use crate::verify::lookup::{Chunks, Lookup};

/// A piece may always have the first number of positions, and never more than the second, so that a stop loses little.
const PIECE_POSITIONS: (u64, u64) = (1 << 22, 1 << 35);
/// So that the threads end nearly together. Smaller pieces read each listed position more often.
const PIECES_PER_THREAD: u64 = 4;
/// Where neighbouring rows differ little, smaller pieces read little more, and fresh memory costs more than that. So a
/// piece then has at most the first number of positions, or one in the second number of them all.
const STOCKY: (u64, u64) = (1 << 29, 128);

/// It reads only these ranks, and those to which a bite leads from them.
pub(crate) struct Round<'a> {
    checker: &'a Checker<'a>,
    left: Mutex<VecDeque<Range<u64>>>,
    most_positions: u64,
    most_words: usize,
}

impl<'a> Round<'a> {
    /// With less, a thread would spend its time finding chunks.
    pub(crate) const LEAST_BYTES: u64 = 4_000_000;

    /// Each thread has so many bytes. A quarter of them is for the listed positions of its piece: at a byte for every
    /// eight positions, that allows one in 64 to be P.
    pub(crate) fn new(checker: &'a Checker<'a>, ranks: &Intervals, threads: usize, bytes: u64) -> Self {
        let most_positions = Self::most_positions(ranks.positions(), threads).min(bytes / 4 * 8);
        let is_stocky = (checker.strip.width() as usize) < 2 * checker.strip.height();
        let worthwhile = if is_stocky { (ranks.positions() / STOCKY.1).max(STOCKY.0) } else { u64::MAX };
        let most_positions = most_positions.min(worthwhile);
        Self {
            checker,
            left: Mutex::new(ranks.iter().collect()),
            most_positions,
            most_words: (bytes / 4 * 3 / 8) as usize,
        }
    }

    /// In one piece, among so many, if there is memory enough.
    pub(crate) fn most_positions(positions: u64, threads: usize) -> u64 {
        (positions / (PIECES_PER_THREAD * threads as u64)).clamp(PIECE_POSITIONS.0, PIECE_POSITIONS.1)
    }

    fn left(&self) -> MutexGuard<'_, VecDeque<Range<u64>>> {
        self.left.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The pieces in hand are still finished.
    pub(super) fn stop(&self) {
        self.left().clear();
    }

    fn take(&self) -> Option<Piece> {
        let mut left = self.left();
        let next = left.front_mut()?;
        let piece = Piece::first_of(self.checker, next.clone(), self.most_positions, self.most_words);
        next.start = piece.ranks.end;
        left.pop_front_if(|next| next.is_empty());
        Some(piece)
    }

    /// One thread's part. `tell` gets the ranks of each piece, and either the offsets of its P-positions or the first
    /// rank that breaks the definition, which ends the round.
    pub(super) fn work(
        &self,
        listing: &mut Listing,
        mut tell: impl FnMut(Range<u64>, Result<&[usize], u64>),
    ) -> Result<()> {
        let mut bench = Bench::within(self.most_words);
        while let Some(piece) = self.take() {
            let (ranks, found) = (piece.ranks.clone(), bench.check(self.checker, piece, listing));
            if (self.checker.is_abandoned)() {
                break;
            } else if !matches!(found, Ok(None)) {
                self.stop();
            }
            tell(ranks, found?.map_or(Ok(&bench.listed), Err));
        }
        Ok(())
    }

    /// The same for a run, which is told of each piece that passes, and says whether to go on. It returns the rank that
    /// breaks the definition, and how, if it has found one.
    pub(crate) fn check(
        &self,
        chunks: &Chunks,
        pass: impl Fn(Range<u64>, &[usize]) -> bool,
    ) -> Result<Option<(u64, String)>> {
        let (mut lookup, mut breached) = (Lookup::of(self.checker.strip, Box::new(chunks)), None);
        self.work(&mut |ranks, visit| lookup.each_run(ranks, visit), |ranks, found| match found {
            Ok(listed) if pass(ranks, listed) => {}
            Ok(_) => self.stop(),
            Err(rank) => breached = Some(rank),
        })?;
        breached.map(|rank| Ok((rank, describe(&mut lookup, rank)?))).transpose()
    }
}

/// Looks the position and each of its bites up, one by one, which must confirm the breach.
pub(super) fn describe(lookup: &mut Lookup, rank: u64) -> Result<String> {
    let strip = lookup.strip;
    let described = breach(strip, rank, |rank| lookup.is_p(rank))?;
    described.ok_or_else(|| Fault::internal(format!("two checks of rank {rank} of strip {} differ", strip.layout())))
}
