//! Reads finished P-positions back, committed or not.

use std::ops::Range;

use super::worker::Shared;
use crate::codec::{Chunk, Flaw, within};
use crate::fault::{Fault, Result};
use crate::store::Store;

pub(super) struct Reader<'a> {
    shared: &'a Shared<'a>,
    store: Option<Store>,
    offsets: Vec<u32>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(shared: &'a Shared<'a>) -> Self {
        Self { shared, store: None, offsets: Vec::new() }
    }

    /// Visits those of `count` ranks as (origin, offsets), each at `start + origin + offset` in
    /// wrapping arithmetic.
    #[inline(always)]
    pub(super) fn pull(&mut self, start: u64, count: u64, mut visit: impl FnMut(u64, &[u32])) -> Result<()> {
        let Shared { plan, kernel, outbox, database, .. } = self.shared;
        let mut unpack = |chunk: &Chunk, wanted: &Range<u64>| -> Result<(), Flaw> {
            kernel.accelerate(
                #[inline(always)]
                || {
                    chunk.unpack(&mut self.offsets)?;
                    visit(chunk.ranks.start.wrapping_sub(start), within(chunk.ranks.start, &self.offsets, wanted));
                    Ok(())
                },
            )
        };
        let (ranks, mut next) = (start..start + count, start);
        let parcels = outbox.holding(&ranks);
        for parcel in parcels.iter().map(Some).chain([None]) {
            let committed = next..parcel.map_or(ranks.end, |parcel| parcel.ranks.start);
            if !committed.is_empty() {
                let store = match &self.store {
                    Some(store) => store,
                    None => self.store.insert(Store::open(database)?),
                };
                store.chunks(plan.board.height(), committed.clone(), |chunk| unpack(chunk, &committed))?;
            }
            let Some(parcel) = parcel else { break };
            for chunk in parcel.chunks.iter().filter(|chunk| chunk.ranks.start < ranks.end && chunk.ranks.end > start) {
                unpack(chunk, &ranks).map_err(|flaw| Fault::Internal(format!("a chunk in memory {flaw}")))?;
            }
            next = parcel.ranks.end;
        }
        Ok(())
    }
}
