//! Reads and writes chunks, whichever positions they list.

use std::fmt::Display;
use std::ops::Range;

use rusqlite::{OptionalExtension, params};

use super::{SHELVES, Shelf, Store, unsigned};
use crate::codec::{Chunk, Flaw, MAX_BYTES, within};
use crate::fault::{Fault, Result};
use crate::rank::{ChunksOf, Intervals, StripId};

/// Where some chunks are in the file.
pub(super) struct Filed {
    pub(super) table: &'static str,
    /// It picks their rows, given the strip as `?1` and the value as `?2`.
    condition: &'static str,
    strip: StripId,
    value: Option<u32>,
}

impl Filed {
    pub(super) fn new(of: ChunksOf) -> Self {
        let (table, condition, strip, value) = match of {
            ChunksOf::Strip(strip) => (Shelf::of(strip).chunks, "strip = ?1", strip, None),
            ChunksOf::Class(kept, value) => ("nim_chunks", "strip = ?1 AND nim_value = ?2", kept.key(), Some(value)),
        };
        Self { table, condition, strip, value }
    }

    /// What their checksums cover.
    pub(super) fn key(&self) -> u64 {
        self.strip.key() + u64::from(self.value.unwrap_or(0))
    }
}

impl Store {
    /// Keeps so many bytes of the pages that it has read.
    pub(crate) fn with_cache(self, bytes: u64) -> Result<Self> {
        self.db.pragma_update(None, "cache_size", -((bytes / 1024) as i64))?;
        Ok(self)
    }

    /// Visits each row that ends after this rank, in order and unchecked, with its `chunk_id`, for as long as the
    /// visitor returns `true`.
    pub(crate) fn raw_chunks<'a>(
        &self,
        of: impl Into<ChunksOf<'a>>,
        from: u64,
        mut visit: impl FnMut(i64, &Chunk) -> Result<bool>,
    ) -> Result<()> {
        let filed @ Filed { table, condition, strip, value } = Filed::new(of.into());
        // A blob is not even loaded if it is too long to be a chunk.
        let mut query = self.db.prepare_cached(&format!(
            "SELECT first_rank, end_rank, checksum, CASE WHEN length(data) <= ?4 THEN data END, chunk_id
             FROM main.{table} WHERE {condition} AND end_rank > ?3 ORDER BY end_rank"
        ))?;
        let mut rows = query.query(params![strip, value, from as i64, MAX_BYTES as i64])?;
        while let Some(row) = rows.next()? {
            // A value of the wrong type reads as one that fails the checksum.
            let number = |column: usize| row.get_ref(column).map(|value| value.as_i64().unwrap_or(-1) as u64);
            let (ranks, checksum) = (number(0)?..number(1)?, u32::try_from(number(2)?).unwrap_or(0));
            let data = row.get_ref(3)?.as_blob().unwrap_or_default().into();
            if !visit(row.get(4)?, &Chunk { strip: filed.key(), ranks, checksum, data })? {
                break;
            }
        }
        Ok(())
    }

    /// Visits the chunks that cover these finished ranks, in order. The first and last may reach
    /// past them. A gap, or a flaw that the visitor meets in unpacking, is an error that names it.
    pub(crate) fn chunks<'a>(
        &self,
        of: impl Into<ChunksOf<'a>>,
        ranks: Range<u64>,
        mut visit: impl FnMut(&Chunk) -> Result<(), Flaw>,
    ) -> Result<()> {
        let (of, mut next, mut gap_end) = (of.into(), ranks.start, ranks.end);
        if ranks.is_empty() {
            return Ok(());
        }
        self.raw_chunks(of, next, |_, chunk| {
            let overlaps = next > ranks.start && chunk.ranks.start < next;
            if overlaps || chunk.ranks.start > next {
                if chunk.checksum != chunk.true_checksum() {
                    return Err(self.damaged(of, &chunk.ranks, Flaw::Checksum));
                } else if overlaps {
                    return Err(self.damaged(of, &chunk.ranks, "overlaps the one before it"));
                }
                gap_end = chunk.ranks.start;
                return Ok(false);
            }
            // A strip of P-positions may have grown since, but a kept one never does.
            if matches!(of, ChunksOf::Class(kept, _) if chunk.ranks.end > kept.strip.end()) {
                return Err(self.damaged(of, &chunk.ranks, Flaw::Malformed));
            }
            visit(chunk).map_err(|flaw| self.damaged(of, &chunk.ranks, flaw))?;
            next = chunk.ranks.end;
            Ok(next < ranks.end)
        })?;
        if next < ranks.end { Err(self.damaged(of, &(next..gap_end), "is missing")) } else { Ok(()) }
    }

    /// Visits the ranks that the chunks list among these, in order.
    pub(crate) fn each_rank<'a>(
        &self,
        of: impl Into<ChunksOf<'a>>,
        ranks: Range<u64>,
        mut visit: impl FnMut(u64),
    ) -> Result<()> {
        let mut offsets = Vec::new();
        self.chunks(of, ranks.clone(), |chunk| {
            chunk.unpack(&mut offsets)?;
            within(chunk.ranks.start, &offsets, &ranks).iter().for_each(|&at| visit(chunk.ranks.start + u64::from(at)));
            Ok(())
        })
    }

    /// Cuts finished ranks, at the ends of chunks, into batches of at most so many chunks. So all can be read without
    /// a long transaction.
    pub(crate) fn batches<'a>(
        &self,
        of: impl Into<ChunksOf<'a>>,
        ranks: Range<u64>,
        chunks: u32,
    ) -> impl Iterator<Item = Result<Range<u64>>> {
        let Filed { table, condition, strip, value } = Filed::new(of.into());
        let batch_end = move |start: u64| {
            let mut query = self.db.prepare_cached(&format!(
                "SELECT end_rank FROM main.{table}
                 WHERE {condition} AND end_rank > ?3 AND end_rank < ?4 AND typeof(end_rank) = 'integer'
                 ORDER BY end_rank LIMIT 1 OFFSET ?5"
            ))?;
            let values = params![strip, value, start as i64, ranks.end as i64, chunks - 1];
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
    pub(crate) fn count_chunks<'a>(&self, of: impl Into<ChunksOf<'a>>, ranks: &Intervals) -> Result<u64> {
        const STEP: u32 = 1 << 16;
        let of = of.into();
        let Filed { table, condition, strip, value } = Filed::new(of);
        let sql = format!("SELECT count(*) FROM main.{table} WHERE {condition} AND end_rank > ?3 AND end_rank <= ?4");
        let mut query = self.db.prepare_cached(&sql)?;
        let counts = ranks.iter().flat_map(|range| self.batches(of, range, STEP)).map(|batch| {
            let Range { start, end } = batch?;
            Ok(query.query_row(params![strip, value, start as i64, end as i64], |row| unsigned(row, 0))?)
        });
        counts.sum()
    }

    /// After a failure the transaction must be rolled back.
    pub(crate) fn insert_chunks<'a, 'c>(
        &self,
        of: impl Into<ChunksOf<'a>>,
        chunks: impl IntoIterator<Item = &'c Chunk<'c>>,
    ) -> Result<()> {
        /// A statement of many rows finds the ends of the table and of its index once.
        const ROWS: usize = 16;
        let (Filed { table, strip, value, .. }, mut chunks) = (Filed::new(of.into()), Vec::from_iter(chunks));
        let (more, columns) = if value.is_some() { (", nim_value", 6) } else { ("", 5) };
        // Full chunks fill their pages exactly, unless short ones come between them. Neighbours are read together.
        chunks.sort_by_key(|chunk| (!chunk.is_full(), chunk.ranks.start));
        let (many, rest) = chunks.split_at(chunks.len() / ROWS * ROWS);
        for (chunks, rows) in [(many, ROWS), (rest, 1)].into_iter().filter(|(chunks, _)| !chunks.is_empty()) {
            // With FAIL, SQLite keeps no journal to undo the statement alone.
            let mut insert = self.db.prepare_cached(&format!(
                "INSERT OR FAIL INTO main.{table} (strip, first_rank, end_rank, checksum, data{more}) VALUES {}",
                vec![format!("(?{})", ", ?".repeat(columns - 1)); rows].join(", ")
            ))?;
            for group in chunks.chunks(rows) {
                for (chunk, first) in group.iter().zip((1_usize..).step_by(columns)) {
                    let (start, end) = (chunk.ranks.start as i64, chunk.ranks.end as i64);
                    let row = params![strip, start, end, chunk.checksum, &*chunk.data, value];
                    (first..).zip(&row[..columns]).try_for_each(|(at, value)| insert.raw_bind_parameter(at, value))?;
                }
                insert.raw_execute()?;
            }
        }
        Ok(())
    }

    pub(crate) fn delete_chunks(&self, strip: StripId, ids: &[i64]) -> Result<()> {
        let mut delete =
            self.db.prepare(&format!("DELETE FROM main.{} WHERE chunk_id = ?", Shelf::of(strip).chunks))?;
        Ok(ids.iter().try_for_each(|id| delete.execute([id]).map(drop))?)
    }

    /// Deletes the chunks of strips that the file does not list.
    pub(crate) fn delete_stray_chunks(&self) -> Result<()> {
        for (chunks, strips) in
            SHELVES.map(|it| (it.chunks, it.strips)).into_iter().chain([("nim_chunks", "nim_strips")])
        {
            let sql = format!("DELETE FROM main.{chunks} WHERE strip NOT IN (SELECT strip FROM main.{strips})");
            self.db.execute(&sql, [])?;
        }
        Ok(())
    }

    pub(super) fn damaged<'a>(&self, of: impl Into<ChunksOf<'a>>, ranks: &Range<u64>, flaw: impl Display) -> Fault {
        let strip = match of.into() {
            ChunksOf::Strip(strip) => strip,
            ChunksOf::Class(kept, value) => {
                let (strip, rank) = (&kept.strip, ranks.start as i64);
                return self
                    .bad_values(format!("the chunk of {strip} for the nim-value {value} at rank {rank} {flaw}"));
            }
        };
        let layout = self.layouts().unwrap_or_default().into_iter().find(|(layout, _)| layout.id() == strip);
        let strip = layout.map_or_else(|| strip.key().to_string(), |(layout, _)| layout.to_string());
        Fault::BadChunk { path: self.path.clone(), strip, ranks: ranks.clone(), flaw: flaw.to_string() }
    }
}
