//! Streams the stored P-positions of a window, reading only the chunks that it touches.

use super::lookup::{OpenChunk, stands_in};
use super::{Oracle, Window};
use crate::fault::Result;
use crate::rank::Strip;
use crate::store::Store;
use crate::{Board, Position};

/// A P-position as it is stored, which may be as its mirror.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    /// Padded with zeros.
    stored: &'a [u32],
    is_mirrored: bool,
}

impl Found<'_> {
    fn stored_column(self, col: u32) -> u32 {
        self.stored.partition_point(|&length| length >= col) as u32
    }

    /// The length of a row, counted from 1, or 0 where there is none.
    pub(crate) fn row(self, row: u32) -> u32 {
        if self.is_mirrored { self.stored_column(row) } else { self.stored.get(row as usize - 1).copied().unwrap_or(0) }
    }

    pub(crate) fn height(self) -> u32 {
        if self.is_mirrored { self.stored[0] } else { self.stored_column(1) }
    }

    pub(crate) fn squares(self) -> u32 {
        self.stored.iter().sum()
    }

    pub(crate) fn position(self) -> Result<Position> {
        Ok(Position::new((1..=self.height()).map(|row| self.row(row)).collect::<Vec<_>>())?)
    }
}

/// A cursor over P-positions. It holds no transaction between steps, so it never holds up a run.
pub(crate) struct Scan {
    /// The one in hand is last.
    walks: Vec<Walk>,
    /// A derived square ends with its hook, which no strip holds.
    hook: Option<Vec<u32>>,
    is_at_hook: bool,
    chunk: OpenChunk,
}

impl Oracle {
    /// A cursor before the first P-position of the window. The census must hold the window's whole board.
    pub(crate) fn scan(&self, window: Window) -> Result<Scan> {
        let (board, mut packed) = (window.board(), self.packed.borrow_mut());
        if let Some(store) = self.store.as_ref().filter(|_| !packed.holds(board)) {
            packed.refresh(store)?;
        }
        if !packed.holds(board.rests_on()) {
            return Err(self.board_not_solved(board));
        }
        let mut scan = Scan { walks: Vec::new(), hook: None, is_at_hook: false, chunk: OpenChunk::new()? };
        if packed.holds(board) {
            scan.walks.extend(Walk::new(&packed.strips, board, window));
            return Ok(scan);
        }
        // The positions of n x n have fewer rows, or all the rows and fewer columns, or equal arms.
        let (side, oblong) = (board.height(), board.rests_on());
        let (mut low, mut narrow) = (window.clone(), window.clone());
        low.narrow(side, 0..=0);
        narrow.narrow(side, 1..=side - 1);
        narrow.narrow(1, 1..=side - 1);
        scan.walks.extend(Walk::new(&packed.strips, oblong.transposed(), narrow));
        scan.walks.extend(Walk::new(&packed.strips, oblong, low));
        let hook: Vec<u32> = (0..side).map(|row| if row == 0 { side } else { 1 }).collect();
        scan.hook = Some(hook).filter(|hook| !window.is_empty() && window.misfit(hook).is_none());
        Ok(scan)
    }
}

impl Scan {
    /// Steps to the next P-position. After an error there are no more.
    pub(crate) fn advance(&mut self, oracle: &Oracle) -> Result<()> {
        while let Some((walk, store)) = self.walks.last_mut().zip(oracle.store.as_ref()) {
            match walk.advance(store, &mut self.chunk) {
                Ok(true) => return Ok(()),
                Ok(false) => drop(self.walks.pop()),
                Err(error) => {
                    (self.walks, self.hook) = (Vec::new(), None);
                    return Err(error);
                }
            }
        }
        if std::mem::replace(&mut self.is_at_hook, true) {
            self.hook = None;
        }
        Ok(())
    }

    /// Where `advance` has got to: `None` past the end.
    pub(crate) fn current(&self) -> Option<Found<'_>> {
        match self.walks.last() {
            Some(walk) => Some(Found { stored: &walk.rows, is_mirrored: walk.is_mirrored }),
            None => self.hook.as_deref().map(|stored| Found { stored, is_mirrored: false }),
        }
    }
}

/// One pass over one strip.
struct Walk {
    strip: Strip,
    /// Turned as the strip is.
    window: Window,
    is_mirrored: bool,
    rows: Vec<u32>,
    /// For each row, the rank of the rows above it.
    above: Vec<u64>,
    /// The ranks below this one are done with.
    next_rank: u64,
    /// Where that is in the open chunk, if it is known.
    next_index: Option<usize>,
}

impl Walk {
    /// Over the lowest strip that holds the board, unturned if possible. `None` if the window is empty.
    fn new(strips: &[Strip], board: Board, window: Window) -> Option<Self> {
        let holding = |board: Board| Some((strips.iter().find(|strip| stands_in(board, strip))?, board));
        let (strip, stored) = holding(board).or_else(|| holding(board.transposed())).filter(|_| !window.is_empty())?;
        let (height, is_mirrored) = (strip.height(), stored != board);
        Some(Self {
            strip: Strip::new(height as u32, stored.width()),
            window: if is_mirrored { window.transposed() } else { window }.with_rows(height),
            is_mirrored,
            rows: vec![0; height],
            above: vec![0; height],
            next_rank: 0,
            next_index: None,
        })
    }

    fn advance(&mut self, store: &Store, chunk: &mut OpenChunk) -> Result<bool> {
        loop {
            let index = match self.next_index.take() {
                Some(index) => index,
                None if self.seek() => {
                    chunk.turn_to(store, &self.strip, self.next_rank)?;
                    chunk.offsets.partition_point(|&offset| u64::from(offset) < self.next_rank - chunk.ranks.start)
                }
                None => return Ok(false),
            };
            let Some(&offset) = chunk.offsets.get(index) else {
                self.next_rank = chunk.ranks.end;
                continue;
            };
            self.next_rank = chunk.ranks.start + u64::from(offset);
            if self.next_rank < self.strip.end() {
                self.unrank_next();
                if self.window.misfit(&self.rows).is_none() {
                    self.next_index = Some(index + 1);
                    return Ok(true);
                }
            }
        }
    }

    /// Skips the ranks outside the window, and says whether any are left.
    fn seek(&mut self) -> bool {
        if self.next_rank >= self.strip.end() {
            return false;
        }
        self.unrank_next();
        if !self.window.seek(&mut self.rows) {
            return false;
        }
        self.next_rank = 0;
        for (row, (&length, above)) in self.rows.iter().zip(&mut self.above).enumerate() {
            *above = self.next_rank;
            self.next_rank += self.strip.slice_start(self.strip.height() - row, length);
        }
        true
    }

    /// Neighbours differ only in their last few rows, so the rest are kept.
    fn unrank_next(&mut self) {
        let (height, rank) = (self.rows.len(), self.next_rank);
        let keeps_above = |&row: &usize| rank - self.above[row] < self.strip.block(height - row, self.rows[row - 1]);
        let first = (1..height).rev().find(keeps_above).unwrap_or(0);
        let mut above = self.above[first];
        for row in first..height {
            self.above[row] = above;
            self.rows[row] = self.strip.slice_at(height - row, rank - above);
            above += self.strip.slice_start(height - row, self.rows[row]);
        }
    }
}
