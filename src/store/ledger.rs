//! The account of one strip: which ranks are finished, and any boards that follow from them.

use rusqlite::params;

use super::boards::{Origin, record_board};
use super::rows::row;
use super::tallies::boards_of;
use super::{Shelf, Store};
use crate::fault::Result;
use crate::rank::{Intervals, Strip, Tally};

/// It mirrors the database, so it is of no use after a commit has failed.
pub(crate) struct Ledger<'a> {
    strip: &'a Strip,
    finished: Intervals,
    /// The boards up to this width are recorded.
    width: u32,
    /// For each height from 1, the P-positions of exactly that height and at most that width.
    counts: Vec<u64>,
}

impl<'a> Ledger<'a> {
    pub(crate) fn read(store: &Store, strip: &'a Strip) -> Result<Self> {
        let (width, mut counts) = (store.strip_width(strip.id())?, vec![0; strip.height()]);
        // The boards to come are built on these counts, so they must still give the last one.
        if !strip.id().is_shape()
            && let Some((last, tallied)) =
                boards_of(&store.tally_past(strip.id(), None)?, 1..=width, &mut counts).last()
            && store.listed(last)?.is_none_or(|listed| listed.p_positions != tallied.p_positions)
        {
            return Err(store.edited(&format!("the tables boards and strip_counts disagree on {last}")));
        }
        Ok(Self { strip, finished: store.finished(strip.id())?, width, counts })
    }

    pub(crate) fn strip(&self) -> &Strip {
        self.strip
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
        let before = self.width;
        self.width = before.max(self.strip.width_below(self.finished.first_gap_from(0)));
        store.delete(shelf.strips, "strip = ?", &[&strip])?;
        if strip.is_shape() {
            store.insert(shelf.strips, row![strip, self.width, self.strip.layout().to_string()])?;
        } else {
            store.insert(shelf.strips, row![strip, self.width])?;
            let origin = Origin { run_id, strip: Some(self.strip.height() as u32) };
            if self.width > before {
                boards_of(&store.tally_past(strip, Some(before))?, before + 1..=self.width, &mut self.counts)
                    .try_for_each(|(board, summary)| record_board(store, board, &summary, origin))?;
            }
        }
        store.record_tally_checksum(self.strip.layout(), self.width)
    }
}
