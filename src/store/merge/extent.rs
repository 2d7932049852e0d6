//! How far a stored strip reaches, and how to read all of it without a long transaction.

use std::ops::Range;

use rusqlite::{OptionalExtension, params};

use crate::fault::Result;
use crate::rank::{Intervals, Strip};
use crate::store::Store;
use crate::{Board, Region};

impl Store {
    /// The narrowest strip of this height that holds all these ranks.
    pub(crate) fn strip_around(&self, height: u32, ranks: &Intervals) -> Result<Strip> {
        let last = ranks.iter().last().map_or(0, |range| range.end - 1);
        let counts = (1..=Region::MAX_WIDTH).map_while(|width| Board::of(height, width).position_count());
        let width = (1..).zip(counts).find(|&(_, count)| count >= last);
        let (width, _) = width.ok_or_else(|| self.edited("the table finished has an impossible row"))?;
        Ok(Strip::new(height, width))
    }

    /// Cuts finished ranks, at the ends of chunks, into batches of at most so many chunks.
    pub(crate) fn batches(
        &self,
        strip: u32,
        ranks: Range<u64>,
        chunks: u32,
    ) -> impl Iterator<Item = Result<Range<u64>>> {
        let batch_end = move |start: u64| {
            let mut query = self.db.prepare_cached(
                "SELECT end_rank FROM chunks
                 WHERE strip = ? AND end_rank > ? AND end_rank < ? AND typeof(end_rank) = 'integer'
                 ORDER BY end_rank LIMIT 1 OFFSET ?",
            )?;
            let values = params![strip, start as i64, ranks.end as i64, chunks - 1];
            let end: Option<i64> = query.query_row(values, |row| row.get(0)).optional()?;
            // SQLite takes the order of an index on trust, so a damaged one answers with a rank that was not asked for.
            match end.map(|end| end as u64) {
                Some(end) if end <= start || end >= ranks.end => {
                    Err(self.edited("the index of chunks is out of order"))
                }
                end => Ok(end.unwrap_or(ranks.end)),
            }
        };
        let mut next = ranks.start;
        std::iter::from_fn(move || {
            let start = Some(next).filter(|&start| start < ranks.end)?;
            let end: Result<u64> = batch_end(start);
            next = *end.as_ref().unwrap_or(&ranks.end);
            Some(end.map(|end| start..end))
        })
    }

    /// How many chunks end within these ranks. It reads only the index.
    pub(crate) fn count_chunks(&self, strip: u32, ranks: &Intervals) -> Result<u64> {
        const STEP: u32 = 1 << 16;
        let mut query =
            self.db.prepare_cached("SELECT count(*) FROM chunks WHERE strip = ? AND end_rank > ? AND end_rank <= ?")?;
        let counts = ranks.iter().flat_map(|range| self.batches(strip, range, STEP)).map(|batch| {
            let batch = batch?;
            let count: u32 = query.query_row(params![strip, batch.start as i64, batch.end as i64], |row| row.get(0))?;
            Ok(u64::from(count))
        });
        counts.sum()
    }
}
