//! How far a stored strip reaches, and how to read all of it without a long transaction.

use std::ops::Range;

use rusqlite::{OptionalExtension, params};

use crate::Region;
use crate::fault::Result;
use crate::rank::{Intervals, Layout, Strip, StripId};
use crate::store::{Shelf, Store};

impl Store {
    /// The narrowest strip of this layout that holds all these ranks.
    pub(crate) fn strip_around(&self, layout: impl Into<Layout>, ranks: &Intervals) -> Result<Strip> {
        let (layout, last) = (layout.into(), ranks.iter().last().map_or(0, |range| range.end - 1));
        let widths = std::iter::successors(Some(16), |&width| {
            (width < Region::MAX_WIDTH).then(|| Region::MAX_WIDTH.min(4 * width))
        });
        let wide = widths.map(|width| Strip::of(layout.clone(), width)).find(|strip| strip.end() > last);
        let narrow = wide.map(|wide| Strip::of(layout, wide.slice_at(wide.height(), last).max(1)));
        narrow.filter(|strip| strip.end() <= 1 << 63).ok_or_else(|| self.impossible_row("finished"))
    }

    /// Cuts finished ranks, at the ends of chunks, into batches of at most so many chunks.
    pub(crate) fn batches(
        &self,
        strip: impl Into<StripId>,
        ranks: Range<u64>,
        chunks: u32,
    ) -> impl Iterator<Item = Result<Range<u64>>> {
        let strip = strip.into();
        let batch_end = move |start: u64| {
            let mut query = self.db.prepare_cached(&format!(
                "SELECT end_rank FROM main.{}
                 WHERE strip = ? AND end_rank > ? AND end_rank < ? AND typeof(end_rank) = 'integer'
                 ORDER BY end_rank LIMIT 1 OFFSET ?",
                Shelf::of(strip).chunks
            ))?;
            let values = params![strip, start as i64, ranks.end as i64, chunks - 1];
            let end: Option<i64> = query.query_row(values, |row| row.get(0)).optional()?;
            // SQLite takes the order of an index on trust, so a damaged one answers with a rank that was not asked for.
            match end.map(|end| end as u64) {
                Some(end) if end <= start || end >= ranks.end => {
                    Err(self.broken("the index of chunks is out of order"))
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
    pub(crate) fn count_chunks(&self, strip: impl Into<StripId>, ranks: &Intervals) -> Result<u64> {
        const STEP: u32 = 1 << 16;
        let strip = strip.into();
        let mut query = self.db.prepare_cached(&format!(
            "SELECT count(*) FROM main.{} WHERE strip = ? AND end_rank > ? AND end_rank <= ?",
            Shelf::of(strip).chunks
        ))?;
        let counts = ranks.iter().flat_map(|range| self.batches(strip, range, STEP)).map(|batch| {
            let batch = batch?;
            let count: u32 = query.query_row(params![strip, batch.start as i64, batch.end as i64], |row| row.get(0))?;
            Ok(u64::from(count))
        });
        counts.sum()
    }
}
