//! Streams the stored P-positions of a window, reading only the chunks that it touches.

use std::sync::Arc;

use super::listing::Batch;
use super::lookup::{OpenChunk, Solved};
use super::{Found, Oracle, Window};
use crate::fault::Result;
use crate::rank::pair_at;
use crate::{Board, Position};

/// A cursor over P-positions. It holds no transaction between steps, so it never holds up a run.
pub(crate) struct Scan {
    /// The one in hand is last.
    walks: Vec<Walk>,
    /// A derived square ends with its L, which no strip holds.
    ell: Option<Vec<u32>>,
    is_at_ell: bool,
    chunk: OpenChunk,
    _expected: Option<Arc<Batch>>,
}

impl Oracle {
    /// A cursor before the first P-position of the window. The census must hold the window's whole limit.
    pub(crate) fn scan(&self, window: Window) -> Result<Scan> {
        if !self.holds_positions_of(&window.limit)? {
            return Err(self.not_solved(&window.limit));
        }
        Ok(self.scan_of(&self.stored.borrow(), window))
    }

    /// The same, but a small limit that the census lacks is solved on the spot.
    pub(crate) fn scan_or_solve(&self, window: Window) -> Result<Scan> {
        if self.holds_positions_of(&window.limit)? {
            return Ok(self.scan_of(&self.stored.borrow(), window));
        }
        Ok(self.scan_of(&[self.on_the_spot(&window.limit)?], window))
    }

    fn holds_positions_of(&self, limit: &Position) -> Result<bool> {
        // A run may have got further since the last look. What was solved on the spot meanwhile does not serve here.
        if !self.stored.borrow().iter().any(|solved| Solved::fits(&solved.strip, limit)) {
            self.refresh()?;
        }
        Ok(self.stored.borrow().iter().any(|solved| Solved::settles(&solved.strip, limit)))
    }

    /// One of the strips settles the window's limit.
    fn scan_of(&self, strips: &[Solved], window: Window) -> Scan {
        let (limit, _expected) = (window.limit.clone(), self.expect_window(&window));
        let mut scan = Scan { walks: Vec::new(), ell: None, is_at_ell: false, chunk: OpenChunk::default(), _expected };
        if strips.iter().any(|solved| Solved::fits(&solved.strip, &limit)) {
            scan.walks.extend(Walk::new(strips, &limit, window));
            return scan;
        }
        // The positions of n x n have fewer rows, or all the rows and fewer columns, or equal arms.
        let (side, oblong) = (limit.height(), Board::around(&limit).rests_on());
        let (mut low, mut narrow) = (window.clone(), window.clone());
        low.narrow(side, 0..=0);
        narrow.narrow(side, 1..=side - 1);
        narrow.narrow(1, 1..=side - 1);
        scan.walks.extend(Walk::new(strips, &oblong.transposed().position(), narrow));
        scan.walks.extend(Walk::new(strips, &oblong.position(), low));
        let ell: Vec<u32> = (0..side).map(|row| if row == 0 { side } else { 1 }).collect();
        scan.ell = Some(ell).filter(|ell| !window.is_empty() && window.misfit(ell).is_none());
        scan
    }
}

impl Scan {
    /// Steps to the next P-position. After an error there are no more.
    pub(crate) fn advance(&mut self, oracle: &Oracle) -> Result<()> {
        while let Some(walk) = self.walks.last_mut() {
            match walk.advance(oracle, &mut self.chunk) {
                Ok(true) => return Ok(()),
                Ok(false) => drop(self.walks.pop()),
                Err(error) => {
                    (self.walks, self.ell) = (Vec::new(), None);
                    return Err(error);
                }
            }
        }
        if std::mem::replace(&mut self.is_at_ell, true) {
            self.ell = None;
        }
        Ok(())
    }

    /// Where `advance` has got to: `None` past the end.
    pub(crate) fn current(&self) -> Option<Found<'_>> {
        match self.walks.last() {
            Some(walk) => Some(Found { stored: &walk.rows, is_mirrored: walk.is_mirrored }),
            None => self.ell.as_deref().map(|stored| Found { stored, is_mirrored: false }),
        }
    }
}

/// One pass over one strip.
struct Walk {
    solved: Solved,
    /// The first rank that is too wide for the window.
    end: u64,
    /// Turned as the strip is.
    window: Window,
    is_mirrored: bool,
    /// The position in hand, with the rows of its leg, and that leg's columns.
    rows: Vec<u32>,
    columns: [Vec<u32>; 2],
    /// For each row above the leg, the rank of the rows above it.
    above: Vec<u64>,
    /// The ranks below this one are done with.
    next_rank: u64,
    /// Where that is in the open chunk, if it is known.
    next_index: Option<usize>,
}

impl Walk {
    /// Over the first strip that holds the limit, unturned if possible. `None` if the window is empty.
    fn new(strips: &[Solved], limit: &Position, window: Window) -> Option<Self> {
        let holding = |limit: &Position| Some((strips.iter().find(|solved| solved.strip.holds(limit))?, limit.width()));
        let found = holding(limit).map(|found| (found, false)).or_else(|| Some((holding(&limit.transposed())?, true)));
        let ((solved, width), is_mirrored) = found.filter(|_| !window.is_empty())?;
        let (strip, rows) = (&solved.strip, solved.strip.outline().len());
        Some(Self {
            solved: solved.clone(),
            end: strip.block(strip.height(), width),
            window: if is_mirrored { window.transposed() } else { window }.with_rows(rows),
            is_mirrored,
            rows: vec![0; rows],
            columns: [0, 1].map(|_| vec![0; strip.layout().leg_width() as usize]),
            above: vec![0; strip.height()],
            next_rank: 0,
            next_index: None,
        })
    }

    fn advance(&mut self, oracle: &Oracle, chunk: &mut OpenChunk) -> Result<bool> {
        loop {
            let index = match self.next_index.take() {
                Some(index) => index,
                None if self.seek() => {
                    oracle.interrupt.check()?;
                    chunk.turn_to(&self.solved, oracle.store.as_ref(), self.next_rank)?;
                    chunk.offsets.partition_point(|&offset| u64::from(offset) < self.next_rank - chunk.ranks.start)
                }
                None => return Ok(false),
            };
            let Some(&offset) = chunk.offsets.get(index) else {
                self.next_rank = chunk.ranks.end;
                continue;
            };
            self.next_rank = chunk.ranks.start + u64::from(offset);
            if self.next_rank < self.end {
                self.unrank_next();
                let misfit = self.window.misfit(&self.rows);
                // Legs are not in the order of their rows, so one is read to its end.
                self.next_index = misfit.is_none_or(|row| row >= self.above.len()).then_some(index + 1);
                if misfit.is_none() {
                    return Ok(true);
                }
            }
        }
    }

    /// Skips the ranks whose rows above the leg are outside the window, and says whether any are left.
    fn seek(&mut self) -> bool {
        if self.next_rank >= self.end {
            return false;
        }
        self.unrank_next();
        let (strip, rows) = (&self.solved.strip, &mut self.rows[..self.above.len()]);
        if !self.window.seek(rows) {
            return false;
        }
        let mut rank = 0;
        for (row, (&length, above)) in rows.iter().zip(&mut self.above).enumerate() {
            *above = rank;
            rank += strip.slice_start(strip.height() - row, length);
        }
        self.next_rank = self.next_rank.max(rank);
        true
    }

    /// Neighbours differ only in their last few parts, so the rest are kept.
    fn unrank_next(&mut self) {
        let (strip, height, rank) = (&self.solved.strip, self.above.len(), self.next_rank);
        let keeps_above = |&row: &usize| rank - self.above[row] < strip.block(height - row, self.rows[row - 1]);
        // A formula gives the last two rows of a board.
        let searched = if strip.layout().is_board() && height >= 2 { height - 2 } else { height };
        let first = (1..height.min(searched + 1)).rev().find(keeps_above).unwrap_or(0);
        let mut above = self.above[first];
        for row in first..searched {
            self.above[row] = above;
            self.rows[row] = strip.slice_at(height - row, rank - above);
            above += strip.slice_start(height - row, self.rows[row]);
        }
        if searched < height {
            let (upper, lower) = pair_at(rank - above);
            self.rows[searched..].copy_from_slice(&[upper, lower]);
            self.above[searched..].copy_from_slice(&[above, rank - u64::from(lower)]);
            return;
        }
        self.columns.swap(0, 1);
        strip.unrank_leg(self.rows[height - 1], rank - above, &mut self.columns[0]);
        for (&new, &old) in self.columns[0].iter().zip(&self.columns[1]) {
            let changed = &mut self.rows[height..][new.min(old) as usize..new.max(old) as usize];
            changed.iter_mut().for_each(|length| *length = if new > old { *length + 1 } else { *length - 1 });
        }
    }
}
