//! The nim-value of every position of a strip, as one class of positions for each value.

use std::ops::Range;

use rusqlite::{Row, params};

use crate::codec::{Chunk, Flaw, MAX_BYTES};
use crate::fault::{Fault, Result};
use crate::rank::{Kept, Layout, Strip, StripId};
use crate::store::chunks::chunk_of;
use crate::store::rows::row;
use crate::store::{Store, unsigned};
use crate::{Position, Region};

const STRIPS: &str = "SELECT strip, layout, width, n_values, n_valued, checksum FROM main.nim_strips ORDER BY strip";

fn checksum(Kept { strip, values, valued }: &Kept) -> u32 {
    crc32fast::hash(format!("{} {} {values} {valued}", strip.layout(), strip.width()).as_bytes())
}

fn checked(row: &Row) -> Option<Kept> {
    let (name, width): (String, u32) = (row.get(1).ok()?, row.get(2).ok()?);
    let height = name.parse().ok().filter(|height| (1..=Layout::MAX_ROWS).contains(height));
    let layout = height.map(Layout::of_height).or_else(|| name.parse().ok())?;
    Position::new(layout.outline(width)).ok().filter(|_| width <= Region::MAX_WIDTH)?.position_count()?;
    let kept = Kept { strip: Strip::of(layout, width), values: row.get(3).ok()?, valued: unsigned(row, 4).ok()? };
    (unsigned(row, 0) == Ok(kept.key().key()) && row.get(5) == Ok(checksum(&kept))).then_some(kept)
}

impl Store {
    /// Finished or not.
    pub(crate) fn kept_strips(&self) -> Result<Vec<Kept>> {
        let flaw = || self.bad_values("a row of the table nim_strips fails its checksum".into());
        self.rows(STRIPS, [], |row| checked(row).ok_or_else(flaw))
    }

    /// Visits the chunks of one class that cover these ranks, in order. The first and last may reach past them.
    pub(crate) fn chunks_of_class(
        &self,
        kept: &Kept,
        value: u32,
        ranks: Range<u64>,
        visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>,
    ) -> Result<()> {
        let mut query = self.db.prepare_cached(
            "SELECT first_rank, end_rank, checksum, CASE WHEN length(data) <= ?4 THEN data END FROM main.nim_chunks
             WHERE strip = ?1 AND nim_value = ?2 AND end_rank > ?3 ORDER BY end_rank",
        )?;
        let (key, mut next) = (kept.class_key(value), ranks.start);
        let mut rows = query.query(params![kept.key(), value, next as i64, MAX_BYTES as i64])?;
        while next < ranks.end {
            let flaw = |flaw: &dyn std::fmt::Display| {
                self.bad_values(format!("the chunk of {} for the nim-value {value} at rank {next} {flaw}", kept.strip))
            };
            let chunk = rows.next()?.map(|row| chunk_of(key, row)).transpose()?;
            let follows =
                |chunk: &Chunk| chunk.ranks.contains(&next) && (next == ranks.start || next == chunk.ranks.start);
            let chunk = chunk.filter(follows).ok_or_else(|| flaw(&"is missing"))?;
            if chunk.ranks.end > kept.strip.end() {
                return Err(flaw(&Flaw::Malformed));
            }
            visit(&chunk).map_err(|cause| flaw(&cause))?;
            next = chunk.ranks.end;
        }
        Ok(())
    }

    /// Visits a whole class a chunk at a time, with the offsets of its positions from the chunk's first rank.
    /// Returns how many there are.
    pub(crate) fn read_class(&self, kept: &Kept, value: u32, mut visit: impl FnMut(&Chunk, &[u32])) -> Result<u64> {
        let (mut offsets, mut positions) = (Vec::new(), 0);
        self.chunks_of_class(kept, value, 0..kept.strip.end(), &mut |chunk| {
            chunk.unpack(&mut offsets)?;
            positions += offsets.len() as u64;
            visit(chunk, &offsets);
            Ok(())
        })?;
        Ok(positions)
    }

    /// Refuses a strip whose classes were read to hold another number of positions than it has recorded.
    pub(crate) fn confirm_valued(&self, kept: &Kept, positions: u64) -> Result<()> {
        let flaw = || format!("{} has nim-values for {positions} positions, and records {}", kept.strip, kept.valued);
        if positions == kept.valued { Ok(()) } else { Err(self.bad_values(flaw())) }
    }

    /// About how much of the file the classes of a strip take, from one value on.
    pub(crate) fn class_bytes(&self, kept: &Kept, from_value: u32) -> Result<u64> {
        let query =
            "SELECT coalesce(sum(length(data) + 80), 0) FROM main.nim_chunks WHERE strip = ? AND nim_value >= ?";
        Ok(self.db.query_row(query, params![kept.key(), from_value], |row| unsigned(row, 0))?)
    }
}

pub(crate) fn insert_class_chunk(store: &Store, key: StripId, value: u32, chunk: &Chunk) -> Result<()> {
    let mut insert = store.db.prepare_cached(
        "INSERT INTO main.nim_chunks (strip, nim_value, first_rank, end_rank, checksum, data) VALUES (?, ?, ?, ?, ?, ?)",
    )?;
    let (first, end) = (chunk.ranks.start as i64, chunk.ranks.end as i64);
    insert.execute(params![key, value, first, end, chunk.checksum, &*chunk.data])?;
    Ok(())
}

/// Once it is finished, the strips that it covers are removed.
pub(crate) fn record_kept(store: &Store, kept: &Kept) -> Result<()> {
    let Kept { strip, values, valued } = kept;
    store.delete("nim_strips", "strip = ?", &[&kept.key()])?;
    let (layout, valued) = (strip.layout().to_string(), *valued as i64);
    store.insert("nim_strips", row![kept.key(), layout, strip.width(), *values, valued, checksum(kept)])?;
    let covered = |other: &&Kept| other.key() != kept.key() && kept.covers(other.strip.outline());
    store.kept_strips()?.iter().filter(covered).try_for_each(|other| remove(store, other.key().key() as i64))
}

fn remove(store: &Store, key: i64) -> Result<()> {
    store.db.execute("DELETE FROM main.nim_chunks WHERE strip = ?", [key])?;
    store.delete("nim_strips", "strip = ?", &[&key]).map(drop)
}

pub(super) fn remove_damaged(store: &Store) -> Result<u64> {
    let mut query = store.db.prepare(STRIPS)?;
    let strips = query.query_map([], |row| Ok((row.get(0)?, checked(row))))?.collect::<Result<Vec<_>, _>>()?;
    let mut removed = 0;
    for (key, kept) in strips {
        let check = |kept: Kept| {
            let positions = (0..kept.values).map(|value| store.read_class(&kept, value, |_, _| ()));
            store.confirm_valued(&kept, positions.sum::<Result<u64>>()?)
        };
        match kept.map(check) {
            None | Some(Err(Fault::BadValues { .. })) => removed += remove(store, key).map(|()| 1)?,
            Some(checked) => checked?,
        }
    }
    Ok(removed)
}

/// Chunks that no row of `nim_strips` accounts for would be in the way of the next class.
pub(crate) fn clear_past(store: &Store, kept: &Kept) -> Result<()> {
    let delete = "DELETE FROM main.nim_chunks WHERE strip = ? AND nim_value >= ?";
    Ok(store.db.execute(delete, params![kept.key(), kept.values]).map(drop)?)
}
