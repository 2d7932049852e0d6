//! The account of one strip: which ranks are finished, and any boards that follow from them.

use std::ops::Range;

use rusqlite::params;

use super::rows::row;
use super::tallies::first_moves;
use super::{Origin, Shelf, Store, record_board, unsigned};
use crate::fault::Result;
use crate::rank::{Intervals, Strip, Tally};
use crate::{Bite, Board, BoardSummary};

/// It mirrors the database, so it is of no use after a commit has failed.
pub(crate) struct Ledger<'a> {
    strip: &'a Strip,
    height: u32,
    finished: Intervals,
    /// The boards up to this width are recorded.
    width: u32,
    /// For each height from 1, the P-positions of exactly that height and at most that width.
    counts: Vec<u64>,
}

impl<'a> Ledger<'a> {
    pub(crate) fn read(store: &Store, strip: &'a Strip) -> Result<Self> {
        let height = strip.height() as u32;
        let width = store.strip_width(strip.id())?;
        let counts = vec![0; strip.height()];
        let mut ledger = Self { strip, height, finished: store.finished(strip.id())?, width, counts };
        if strip.id().is_shape() {
            return Ok(ledger);
        }
        ledger.add_counts(store, 1..width + 1)?;
        // The boards to come are built on these counts, so they must still give the last one.
        if width > 0 {
            let last = store.listed(Board::of(height, width))?.map(|summary| summary.p_positions);
            if last != Some(ledger.counts.iter().sum()) {
                return Err(store.edited(&format!("the tables boards and strip_counts disagree on {height}x{width}")));
            }
        }
        Ok(ledger)
    }

    pub(crate) fn width(&self) -> u32 {
        self.width
    }

    /// Notes newly classified ranks with their tally, and records each board that they finish.
    pub(crate) fn add(&mut self, store: &Store, ranks: &Intervals, tally: &Tally, run_id: i64) -> Result<()> {
        let (strip, shelf) = (self.strip.id(), Shelf::of(self.strip.id()));
        store.check_tallies(self.strip.layout(), self.width)?;
        ranks.iter().for_each(|range| self.finished.insert(range));
        store.delete(shelf.finished, "strip = ?", &[&strip])?;
        for range in self.finished.iter() {
            store.insert(shelf.finished, row![strip, range.start as i64, range.end as i64])?;
        }
        for (&(width, height), &count) in &tally.counts {
            if !store.insert(shelf.counts, row![strip, width, height, count as i64])? {
                let (set, key) = ("n_p_positions = n_p_positions + ?4", "(strip, width, height) = (?1, ?2, ?3)");
                store.update(shelf.counts, set, key, params![strip, width, height, count as i64])?;
            }
        }
        for hook in &tally.hooks {
            store.insert(shelf.hooks, row![strip, hook.top_width, hook.top_rows, hook.low_width, hook.low_rows])?;
        }
        let width = self.strip.width_below(self.finished.first_gap_from(0));
        store.delete(shelf.strips, "strip = ?", &[&strip])?;
        if strip.is_shape() {
            self.width = self.width.max(width);
            store.insert(shelf.strips, row![strip, self.width, self.strip.layout().to_string()])?;
        } else {
            while self.width < width {
                self.width += 1;
                self.record_boards(store, Origin { run_id, strip: Some(self.height) })?;
            }
            store.insert(shelf.strips, row![strip, self.width])?;
        }
        store.record_tally_checksum(self.strip.layout(), self.width)
    }

    fn add_counts(&mut self, store: &Store, widths: Range<u32>) -> Result<()> {
        let mut query = store.db.prepare_cached(
            "SELECT height, n_p_positions FROM main.strip_counts WHERE strip = ?1 AND width >= ?2 AND width < ?3",
        )?;
        let mut rows = query.query([self.height, widths.start, widths.end])?;
        while let Some(row) = rows.next()? {
            let count = self.counts.get_mut((row.get::<_, u32>(0)? as usize).wrapping_sub(1));
            let count = count.ok_or_else(|| store.impossible_row("strip_counts"))?;
            *count += unsigned(row, 1)?;
        }
        Ok(())
    }

    /// Records the boards of exactly the current width.
    fn record_boards(&mut self, store: &Store, origin: Origin) -> Result<()> {
        self.add_counts(store, self.width..self.width + 1)?;
        let mut query = store.db.prepare_cached(
            "SELECT top_rows + low_rows, top_rows + 1, low_width + 1 FROM main.strip_two_blocks
             WHERE strip = ? AND top_width = ? ORDER BY top_rows, low_width",
        )?;
        let moves =
            query.query_map([self.height, self.width], |row| Ok((row.get(0)?, Bite::new(row.get(1)?, row.get(2)?))))?;
        let moves: Vec<(u32, Bite)> = moves.collect::<Result<_, _>>()?;
        let mut p_positions = 0;
        for (height, count) in (1..).zip(&self.counts) {
            p_positions += count;
            let board = Board::of(height, self.width);
            let winning_moves = first_moves(board, moves.iter().filter(|(of, _)| *of == height).map(|&(_, bite)| bite));
            record_board(store, board, &BoardSummary { p_positions, winning_moves }, origin)?;
        }
        Ok(())
    }
}
