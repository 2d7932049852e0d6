//! The outcome and winning bites of any position.
//!
//! ```text
//! a question --> a theorem? --> a stored strip? --> a summary? --> small lower rows? --> small enough? --> unsolved
//!                (strategy)     (lookup, scan)      (store)        (long_rows)           (spot)
//! ```

mod cache;
mod first_moves;
mod found;
mod kept;
mod known;
mod listing;
mod long_rows;
mod lookup;
#[cfg(not(feature = "sqlite"))]
mod no_store;
#[cfg(feature = "sqlite")]
mod open;
mod public;
mod scan;
mod spot;
mod spot_values;
#[cfg(all(test, feature = "sqlite"))]
mod tests;
mod unsolved;
mod values;
mod window;

use std::cell::RefCell;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

pub(crate) use found::Found;
pub(crate) use listing::Listing;
pub(crate) use long_rows::Basis;
pub use public::Tablebase;
pub(crate) use scan::Scan;
pub(crate) use window::Window;

use self::kept::OpenClasses;
use self::listing::Batch;
use self::lookup::{Lookup, OpenChunk, Solved};
#[cfg(not(feature = "sqlite"))]
use self::no_store::Store;
use self::spot::Spot;
use self::spot_values::SpotValues;
use crate::families::Families;
use crate::fault::Result;
use crate::game::{Hook, KnownMoves, Searched, strategy};
use crate::interrupt::Interrupt;
use crate::rank::Strip;
#[cfg(feature = "sqlite")]
use crate::store::Store;
use crate::{Bite, Board, BoardSummary, Outcome, Position};

/// What a [`Tablebase`] knows, for one thread at a time, with its failures as data.
#[derive(Default)]
pub(crate) struct Oracle {
    store: Option<Store>,
    /// Where the census is, or would be.
    path: Option<PathBuf>,
    /// The store's strips, each as far as it was finished at the last look.
    stored: RefCell<Vec<Solved>>,
    searched: RefCell<Searched>,
    spot: RefCell<Spot>,
    families: RefCell<cache::Cache<Arc<Families>>>,
    chunk: RefCell<OpenChunk>,
    /// The store's strips of nim-values, at the last look.
    kept: RefCell<Vec<OpenClasses>>,
    /// By their measure.
    spot_values: [RefCell<SpotValues>; 2],
    /// The batches that are being listed.
    expected: RefCell<Vec<Weak<Batch>>>,
    pub(crate) interrupt: Interrupt,
}

impl Oracle {
    /// With no census. It answers by theorem, or on the spot.
    pub(crate) fn new(path: Option<PathBuf>) -> Self {
        Self { path, ..Self::default() }
    }

    pub(crate) fn heeding(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    /// Who wins the position with perfect play.
    pub(crate) fn outcome(&self, position: &Position) -> Result<Outcome> {
        if let Some(outcome) = strategy::outcome(position) {
            return Ok(outcome);
        }
        if let Some(outcome) = self.outcome_by_size(position)? {
            return Ok(outcome);
        }
        let is_p = match self.stored(|strip| Solved::fits(strip, position))? {
            Some(solved) => self.lookup(&solved).is_p(position)?,
            None => match self.is_p_hook(position)? {
                Some(is_p) => is_p,
                None => match self.winning_moves_by_family(position)? {
                    Some(moves) => moves.is_empty(),
                    None => self.lookup(&self.on_the_spot(position)?).is_p(position)?,
                },
            },
        };
        Ok(if is_p { Outcome::P } else { Outcome::N })
    }

    /// Every bite that leaves a P-position, sorted. The list is complete, so it is empty exactly for a P-position.
    pub(crate) fn winning_moves(&self, position: &Position) -> Result<Vec<Bite>> {
        if let Some(moves) = strategy::winning_moves(position) {
            return Ok(moves);
        }
        if let Some(moves) = self.winning_moves_by_size(position)? {
            return Ok(moves);
        }
        if let Some((solved, store)) = self.stored(|strip| Solved::settles(strip, position))?.zip(self.store.as_ref()) {
            return store.at_one_moment(|| self.lookup(&solved).winning_moves(position));
        }
        if position.is_board()
            && let Some(summary) = self.board(Board::around(position))?
        {
            return Ok(summary.winning_moves);
        }
        if position.is_board()
            && let known @ KnownMoves { is_complete: true, .. } = self.searched_moves(position)?
        {
            return Ok(known.bites());
        }
        if self.is_p_hook(position)? == Some(true) {
            return Ok(Vec::new());
        }
        if let Some(moves) = self.winning_moves_by_family(position)? {
            return Ok(moves);
        }
        self.lookup(&self.on_the_spot(position)?).winning_moves(position)
    }

    /// What the census has for a board, turned as the board is, or `None` if it has not finished it.
    pub(crate) fn board(&self, board: Board) -> Result<Option<BoardSummary>> {
        self.store.as_ref().map_or(Ok(None), |store| store.summary(board))
    }

    /// Every P-position that fits in the board as it stands. A small one that the census lacks is solved on the spot.
    ///
    /// They come in lexicographic order if one strip holds the board unturned.
    pub(crate) fn p_positions(&self, board: Board) -> Result<impl Iterator<Item = Result<Position>> + '_> {
        let mut scan = self.scan_or_solve(Window::new(board.position()))?;
        Ok(std::iter::from_fn(move || match scan.advance(self) {
            Ok(()) => scan.current().map(|found| found.position()),
            Err(error) => Some(Err(error)),
        }))
    }

    /// How many P-positions fit in the limit, if the summaries say.
    pub(crate) fn count_p_positions(&self, limit: &Position) -> Result<Option<u64>> {
        let (Some(store), board) = (&self.store, Board::around(limit)) else { return Ok(None) };
        if !limit.is_board() {
            return Ok(store.verdicts_of(limit)?.map(|verdicts| verdicts.p_positions));
        }
        let count = |board| self.board(board).map(|found| found.map(|summary| summary.p_positions));
        if let Some(count) = count(board)? {
            return Ok(Some(count));
        }
        // A square has no row until a run asks for it, though the board that it rests on may have one.
        let oblong = board.rests_on();
        let counts = count(oblong)?.zip(count(Board::of(oblong.height(), oblong.height()))?);
        Ok(counts.map(|(oblong, smaller)| strategy::p_positions_of_square(oblong, smaller)))
    }

    /// The first stored strip that will do.
    fn stored(&self, will_do: impl Fn(&Strip) -> bool) -> Result<Option<Solved>> {
        let find = || self.stored.borrow().iter().find(|solved| will_do(&solved.strip)).cloned();
        // A run may have got further since the last look.
        if find().is_none() && self.spot.borrow().find(&will_do).is_none() {
            self.refresh()?;
        }
        Ok(find())
    }

    fn refresh(&self) -> Result<()> {
        let Some(store) = &self.store else { return Ok(()) };
        let (mut packed, mut stored) = (store.layouts()?, self.stored.borrow_mut());
        packed.retain(|&(_, width)| width > 0);
        let known = stored.iter().map(|solved| (solved.strip.layout(), solved.strip.width()));
        if !known.eq(packed.iter().map(|(layout, width)| (layout, *width))) {
            let solved = |(layout, width)| Solved { strip: Strip::of(layout, width).into(), memory: None };
            *stored = packed.into_iter().map(solved).collect();
        }
        Ok(())
    }

    fn lookup<'a>(&'a self, solved: &'a Solved) -> Lookup<'a> {
        Lookup { solved, store: self.store.as_ref(), chunk: self.chunk.borrow_mut() }
    }

    /// A hook is what a first move leaves, so a board's summary settles it, or a shape's.
    fn is_p_hook(&self, position: &Position) -> Result<Option<bool>> {
        let Some(hook) = Hook::of(position) else { return Ok(None) };
        let (board, bite) = hook.first_move();
        match self.board(board)? {
            Some(summary) => Ok(Some(summary.winning_moves.contains(&bite))),
            None => Ok(self.searched()?.is_p(hook)),
        }
    }

    /// A strip in memory that settles the position.
    fn on_the_spot(&self, position: &Position) -> Result<Solved> {
        self.spot.borrow_mut().solve(position, &self.interrupt)?.ok_or_else(|| self.not_solved(position))
    }
}

impl fmt::Debug for Oracle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Oracle").field("path", &self.path).finish_non_exhaustive()
    }
}
