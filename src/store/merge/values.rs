//! Merges the nim-values of limits, and the strips that keep those of every position.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

use super::{Merged, Take};
use crate::fault::{Fault, Result};
use crate::rank::Kept;
use crate::store::Store;
use crate::store::values::{NimRow, clear_past, insert_class_chunk, record_kept, record_nim_value};

/// What is to be taken from one source. A run only adds classes, so these can be read later.
#[derive(Default)]
pub(super) struct Offered {
    rows: Vec<NimRow>,
    kept: Vec<Kept>,
}

impl Offered {
    pub(super) fn read(source: &Store, take: Take) -> Result<Self> {
        Ok(match take {
            Take::Everything => Self { rows: source.nim_rows()?, kept: source.kept_strips()? },
            Take::Summaries | Take::Packed => Self { rows: source.nim_rows()?, kept: Vec::new() },
            _ => Self::default(),
        })
    }

    pub(super) fn bytes_to_add(&self, target: &Store, source: &Store) -> Result<u64> {
        let lacking = |kept| held(target, kept)?.map_or(Ok(0), |held| source.class_bytes(kept, held.values));
        self.kept.iter().map(lacking).sum()
    }

    /// `go_on` is asked before each class.
    pub(super) fn fold(
        &self,
        [target, source]: [&Store; 2],
        run_ids: &BTreeMap<i64, i64>,
        compare_overlap: bool,
        merged: &mut Merged,
        go_on: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        for row in &self.rows {
            let no_run = || source.edited(&format!("the nim-value of {} has no run", row.limit.short_name()));
            let row = NimRow { run_id: *run_ids.get(&row.run_id).ok_or_else(no_run)?, ..row.clone() };
            *(if record_nim_value(target, &row)? {
                &mut merged.nim_values_added
            } else {
                &mut merged.nim_values_compared
            }) += 1;
        }
        for offered in &self.kept {
            let Some(mut held) = held(target, offered)? else { continue };
            for value in (0..held.values.min(offered.values)).filter(|_| compare_overlap) {
                go_on()?;
                let (own, theirs) = (digest(target, &held, value)?, digest(source, offered, value)?);
                if own != theirs {
                    let strip = &held.strip;
                    return Err(Fault::Disagreement(format!(
                        "it disagrees on which positions of {strip} have the nim-value {value}"
                    )));
                }
                merged.position_values_compared += own.0;
            }
            if held.values < offered.values {
                let valued_before = held.valued;
                clear_past(target, &held)?;
                while held.values < offered.values {
                    go_on()?;
                    copy_next_class(target, source, &mut held)?;
                }
                source.confirm_valued(offered, held.valued)?;
                record_kept(target, &held)?;
                merged.position_values_added += held.valued - valued_before;
            }
        }
        Ok(())
    }
}

/// What the target has of the same strip, or `None` if it has all of it in a larger one.
fn held(target: &Store, offered: &Kept) -> Result<Option<Kept>> {
    let stored = target.kept_strips()?;
    let is_covered = stored.iter().any(|kept| kept.covers(offered.strip.outline()));
    let same = stored.into_iter().find(|kept| kept.key() == offered.key());
    Ok(same.or_else(|| (!is_covered).then(|| Kept::new(offered.strip.clone()))))
}

/// The size of a class and a hash of its ranks, however they are cut into chunks.
fn digest(store: &Store, kept: &Kept, value: u32) -> Result<(u64, u64)> {
    let mut hash = DefaultHasher::new();
    let positions = store.read_class(kept, value, |chunk, offsets| {
        offsets.iter().for_each(|&offset| hash.write_u64(chunk.ranks.start + u64::from(offset)));
    })?;
    Ok((positions, hash.finish()))
}

fn copy_next_class(target: &Store, source: &Store, held: &mut Kept) -> Result<()> {
    let (key, value, mut inserted) = (held.key(), held.values, Ok(()));
    let positions = source.read_class(held, value, |chunk, _| {
        if inserted.is_ok() {
            inserted = insert_class_chunk(target, key, value, chunk);
        }
    })?;
    (held.values, held.valued) = (value + 1, held.valued + positions);
    inserted
}
