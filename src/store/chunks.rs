//! Reads and writes the packed P-positions.

use std::fmt::Display;
use std::ops::Range;

use rusqlite::{Row, params};

use super::{SHELVES, Shelf, Store};
use crate::codec::{Chunk, Flaw, MAX_BYTES};
use crate::fault::{Fault, Result};
use crate::rank::StripId;

/// A value of the wrong type reads as one that fails the checksum.
pub(super) fn chunk_of<'a>(strip: StripId, row: &'a Row) -> Result<Chunk<'a>> {
    let number = |column: usize| row.get_ref(column).map(|value| value.as_i64().unwrap_or(-1) as u64);
    let data = row.get_ref(3)?.as_blob().unwrap_or_default();
    let checksum = u32::try_from(number(2)?).unwrap_or(0);
    Ok(Chunk { strip: strip.key(), ranks: number(0)?..number(1)?, checksum, data: data.into() })
}

impl Store {
    /// Visits each row of a strip that ends after this rank, in order and unchecked, with its
    /// `chunk_id`, for as long as the visitor returns `true`.
    pub(crate) fn raw_chunks(
        &self,
        strip: impl Into<StripId>,
        from: u64,
        mut visit: impl FnMut(i64, &Chunk) -> Result<bool>,
    ) -> Result<()> {
        let strip = strip.into();
        // A blob is not even loaded if it is too long to be a chunk.
        let mut query = self.db.prepare_cached(&format!(
            "SELECT first_rank, end_rank, checksum, CASE WHEN length(data) <= ?3 THEN data END, chunk_id FROM main.{}
             WHERE strip = ?1 AND end_rank > ?2 ORDER BY end_rank",
            Shelf::of(strip).chunks
        ))?;
        let mut rows = query.query(params![strip, from as i64, MAX_BYTES as i64])?;
        while let Some(row) = rows.next()?
            && visit(row.get(4)?, &chunk_of(strip, row)?)?
        {}
        Ok(())
    }

    /// Visits the chunks that cover these finished ranks, in order. The first and last may reach
    /// past them. A gap, or a flaw that the visitor meets in unpacking, is an error that names it.
    pub(crate) fn chunks(
        &self,
        strip: impl Into<StripId>,
        ranks: Range<u64>,
        mut visit: impl FnMut(&Chunk) -> Result<(), Flaw>,
    ) -> Result<()> {
        let (strip, mut next, mut gap_end) = (strip.into(), ranks.start, ranks.end);
        if ranks.is_empty() {
            return Ok(());
        }
        self.raw_chunks(strip, next, |_, chunk| {
            let overlaps = next > ranks.start && chunk.ranks.start < next;
            if overlaps || chunk.ranks.start > next {
                if chunk.checksum != chunk.true_checksum() {
                    return Err(self.damaged(strip, &chunk.ranks, Flaw::Checksum));
                } else if overlaps {
                    return Err(self.damaged(strip, &chunk.ranks, "overlaps the one before it"));
                }
                gap_end = chunk.ranks.start;
                return Ok(false);
            }
            visit(chunk).map_err(|flaw| self.damaged(strip, &chunk.ranks, flaw))?;
            next = chunk.ranks.end;
            Ok(next < ranks.end)
        })?;
        if next < ranks.end { Err(self.damaged(strip, &(next..gap_end), "is missing")) } else { Ok(()) }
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

    pub(crate) fn damaged(&self, strip: impl Into<StripId>, ranks: &Range<u64>, fault: impl Display) -> Fault {
        let (strip, layouts) = (strip.into(), self.layouts().unwrap_or_default());
        let layout = layouts.iter().find(|(layout, _)| layout.id() == strip);
        Fault::BadChunk {
            path: self.path.clone(),
            strip: layout.map_or_else(|| strip.key().to_string(), |(layout, _)| layout.to_string()),
            ranks: ranks.clone(),
            flaw: fault.to_string(),
        }
    }
}

pub(crate) fn insert_chunk(store: &Store, chunk: &Chunk) -> Result<()> {
    insert_chunks(store, &[chunk])
}

/// They must be of one strip. After a failure the transaction must be rolled back.
pub(crate) fn insert_chunks(store: &Store, chunks: &[&Chunk]) -> Result<()> {
    /// A statement of many rows finds the ends of the table and of its index once.
    const ROWS: usize = 16;
    let Some(strip) = chunks.first().map(|chunk| StripId::of_key(chunk.strip)) else { return Ok(()) };
    let (many, rest) = chunks.split_at(chunks.len() / ROWS * ROWS);
    for (chunks, rows) in [(many, ROWS), (rest, 1)].into_iter().filter(|(chunks, _)| !chunks.is_empty()) {
        // With FAIL, SQLite keeps no journal to undo the statement alone.
        let mut insert = store.db.prepare_cached(&format!(
            "INSERT OR FAIL INTO main.{} (strip, first_rank, end_rank, checksum, data) VALUES {}",
            Shelf::of(strip).chunks,
            vec!["(?, ?, ?, ?, ?)"; rows].join(", ")
        ))?;
        for group in chunks.chunks(rows) {
            for (chunk, before) in group.iter().zip((0..).step_by(5)) {
                let (first, end) = (chunk.ranks.start as i64, chunk.ranks.end as i64);
                for (value, column) in params![strip, first, end, chunk.checksum, &*chunk.data].iter().zip(1_usize..) {
                    insert.raw_bind_parameter(before + column, value)?;
                }
            }
            insert.raw_execute()?;
        }
    }
    Ok(())
}
