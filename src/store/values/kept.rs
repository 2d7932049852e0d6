//! The nim-value of every position of a strip, as one class of positions for each value.

use rusqlite::{Row, params};

use crate::fault::{Fault, Result};
use crate::rank::{ChunksOf, Kept, Layout, Strip};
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

    /// Refuses a strip whose classes were read to hold another number of positions than it has recorded.
    pub(crate) fn confirm_valued(&self, kept: &Kept, positions: u64) -> Result<()> {
        let flaw = || format!("{} has nim-values for {positions} positions, and records {}", kept.strip, kept.valued);
        if positions == kept.valued { Ok(()) } else { Err(self.bad_values(flaw())) }
    }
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
            let mut positions = 0;
            for value in 0..kept.values {
                store.each_rank(ChunksOf::Class(&kept, value), 0..kept.strip.end(), |_| positions += 1)?;
            }
            store.confirm_valued(&kept, positions)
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
