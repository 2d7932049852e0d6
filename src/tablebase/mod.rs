//! The outcome and winning bites of any position: by theorem, from a census, or solved on the spot.

mod lookup;
mod public;
mod scan;
mod spot;
#[cfg(test)]
mod tests;
mod unsolved;
mod window;

use std::cell::RefCell;
use std::fmt;
use std::path::{Path, PathBuf};

pub use public::Tablebase;
pub(crate) use scan::{Found, Scan};
pub(crate) use window::Window;

use self::lookup::{Lookup, Packed};
use self::spot::Solutions;
use crate::fault::Result;
use crate::game::strategy;
use crate::store::Store;
use crate::{Bite, Board, BoardSummary, Outcome, Position};

/// What a [`Tablebase`] knows, for one thread at a time, with its failures as data.
pub(crate) struct Oracle {
    path: PathBuf,
    store: Option<Store>,
    packed: RefCell<Packed>,
    solutions: RefCell<Solutions>,
}

impl Oracle {
    /// Opens a census for reading. The file must exist.
    pub(crate) fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::over(path.as_ref(), Some(Store::open(path.as_ref())?))
    }

    /// As `open`, but with no file it answers what needs no census, and creates nothing.
    pub(crate) fn open_if_present(path: impl AsRef<Path>) -> Result<Self> {
        Self::over(path.as_ref(), Store::open_if_present(path.as_ref())?)
    }

    fn over(path: &Path, store: Option<Store>) -> Result<Self> {
        let mut packed = Packed::new()?;
        store.iter().try_for_each(|store| packed.refresh(store))?;
        Ok(Self { path: path.to_owned(), store, packed: packed.into(), solutions: RefCell::default() })
    }

    /// Who wins the position with perfect play.
    pub(crate) fn outcome(&self, position: &Position) -> Result<Outcome> {
        if let Some(outcome) = strategy::outcome(position) {
            return Ok(outcome);
        }
        let board = Board::around(position);
        let is_p = |lookup: &mut Lookup| lookup.is_p(position);
        let mut found = self.in_census(board, is_p)?;
        if found.is_none() {
            found = self.two_blocks_are_p(position)?;
        }
        let is_p = found.map_or_else(|| self.on_the_spot(board, position, is_p), Ok)?;
        Ok(if is_p { Outcome::P } else { Outcome::N })
    }

    /// Every bite that leaves a P-position, sorted. The list is complete, so it is empty exactly for a P-position.
    pub(crate) fn winning_moves(&self, position: &Position) -> Result<Vec<Bite>> {
        if let Some(moves) = strategy::winning_moves(position) {
            return Ok(moves);
        }
        let board = Board::around(position);
        let moves = |lookup: &mut Lookup| lookup.winning_moves(position);
        let read = |store: &Store| store.at_one_moment(|| self.in_census(board.rests_on(), moves));
        if let Some(moves) = self.store.as_ref().map(read).transpose()?.flatten() {
            return Ok(moves);
        }
        if position.rows().last() == Some(&board.width())
            && let Some(summary) = self.board(board)?
        {
            return Ok(summary.winning_moves);
        }
        if self.two_blocks_are_p(position)? == Some(true) {
            return Ok(Vec::new());
        }
        self.on_the_spot(board, position, moves)
    }

    /// What the census has for a board, turned as the board is, or `None` if it has not finished it.
    pub(crate) fn board(&self, board: Board) -> Result<Option<BoardSummary>> {
        self.store.as_ref().map_or(Ok(None), |store| store.summary(board))
    }

    /// Every P-position that fits in the board as it stands. The census must hold them: nothing is solved on the spot.
    ///
    /// They come in lexicographic order if one strip holds the board unturned.
    pub(crate) fn p_positions(&self, board: Board) -> Result<impl Iterator<Item = Result<Position>> + '_> {
        let mut scan = self.scan(Window::new(board))?;
        Ok(std::iter::from_fn(move || match scan.advance(self) {
            Ok(()) => scan.current().map(|found| found.position()),
            Err(error) => Some(Err(error)),
        }))
    }

    /// How many P-positions fit in the board, by the summaries alone.
    pub(crate) fn count_p_positions(&self, board: Board) -> Result<u64> {
        let count = |board| self.board(board).map(|found| found.map(|summary| summary.p_positions));
        if let Some(count) = count(board)? {
            return Ok(count);
        }
        // A square has no row until a run asks for it, though the board that it rests on may have one.
        let oblong = board.rests_on();
        match count(oblong)?.zip(count(Board::of(oblong.height(), oblong.height()))?) {
            Some((oblong, smaller)) => Ok(strategy::p_positions_of_square(oblong, smaller)),
            None => Err(self.board_not_solved(board)),
        }
    }

    /// Asks a stored strip that holds the board, if there is one.
    fn in_census<T>(&self, board: Board, ask: impl FnOnce(&mut Lookup) -> Result<T>) -> Result<Option<T>> {
        let Some(store) = &self.store else { return Ok(None) };
        let mut packed = self.packed.borrow_mut();
        // A run may have got further since the last look.
        if !packed.holds(board) && !self.solutions.borrow().holds(board) {
            packed.refresh(store)?;
        }
        packed.lookup(store, board).as_mut().map(ask).transpose()
    }

    /// (w^a, t^b) is what a first move leaves, so a board's summary settles it.
    fn two_blocks_are_p(&self, position: &Position) -> Result<Option<bool>> {
        let rows = position.rows();
        let top_rows = rows.partition_point(|&length| length == position.width());
        let Some(&low_width) = rows.get(top_rows).filter(|&length| rows.last() == Some(length)) else {
            return Ok(None);
        };
        let bite = Bite::new(top_rows as u32 + 1, low_width + 1);
        Ok(self.board(Board::around(position))?.map(|summary| summary.winning_moves.contains(&bite)))
    }

    fn on_the_spot<T>(&self, board: Board, about: &Position, ask: impl FnOnce(&mut Lookup) -> Result<T>) -> Result<T> {
        match self.solutions.borrow_mut().lookup(board.rests_on())? {
            Some(mut lookup) => ask(&mut lookup),
            None => Err(self.position_not_solved(about)),
        }
    }
}

impl fmt::Debug for Oracle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Oracle").field("path", &self.path).finish_non_exhaustive()
    }
}
