//! Merges the nim-values of limits, and the strips that keep those of every position.

use super::Fold;
use crate::fault::Result;
use crate::rank::{ChunksOf, Kept};
use crate::store::Store;
use crate::store::values::{NimRow, clear_past, record_kept, record_nim_value};

impl Fold<'_> {
    pub(super) fn nim_values(&mut self) -> Result<()> {
        let (target, source) = (self.target, self.source);
        for row in &source.nim_rows {
            let run_id = self.run_id(row.run_id, || format!("the nim-value of {}", row.limit.short_name()))?;
            let is_new = record_nim_value(target, &NimRow { run_id, ..row.clone() })?;
            *(if is_new { &mut self.merged.nim_values_added } else { &mut self.merged.nim_values_compared }) += 1;
        }
        for offered in &source.kept {
            let Some(mut held) = held(target, offered)? else { continue };
            clear_past(target, &held)?;
            for value in 0..offered.values {
                let finished = [&offered.finished(value), &held.finished(value)];
                self.chunks(ChunksOf::Class(offered, value), &offered.strip, finished, |merged, part| {
                    let positions = part.offsets.len() as u64;
                    if part.is_new {
                        held.valued += positions;
                        merged.position_values_added += positions;
                    } else {
                        merged.position_values_compared += positions;
                    }
                })?;
            }
            if held.values < offered.values {
                source.store.confirm_valued(offered, held.valued)?;
                record_kept(target, offered)?;
            }
        }
        Ok(())
    }
}

/// What the target has of the same strip, or `None` if it has all of it in a larger one.
pub(super) fn held(target: &Store, offered: &Kept) -> Result<Option<Kept>> {
    let stored = target.kept_strips()?;
    let is_covered = stored.iter().any(|kept| kept.covers(offered.strip.outline()));
    let same = stored.into_iter().find(|kept| kept.key() == offered.key());
    Ok(same.or_else(|| (!is_covered).then(|| Kept::new(offered.strip.clone()))))
}
