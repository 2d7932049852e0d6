//! What one thread does with one tile.

use std::ops::Range;
use std::path::Path;

use super::control::Control;
use super::outbox::{Outbox, Parcel};
use super::plan::StripPlan;
use super::schedule::{Job, Level};
use super::shadow::Shadow;
use crate::codec::{self, Chunk, Flaw};
use crate::rank::{Strip, Tallier, Tally, Tile};
use crate::store::Store;
use crate::sweep::{Band, Kernel, Sweeper, Tables, set_bit};
use crate::{Error, Result};

/// What the workers of one strip share.
pub(super) struct Shared<'a> {
    pub(super) plan: &'a StripPlan,
    pub(super) tables: &'a Tables,
    pub(super) tallier: &'a Tallier<'a>,
    pub(super) kernel: Kernel,
    pub(super) database: &'a Path,
    pub(super) outbox: &'a Outbox,
    pub(super) control: &'a Control<'a>,
}

pub(super) struct Worker<'a> {
    shared: &'a Shared<'a>,
    sweeper: Sweeper<'a>,
    reader: Reader<'a>,
    /// The tile's P-positions, as offsets from its first rank.
    found: Vec<u32>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(shared: &'a Shared<'a>) -> Self {
        let reader = Reader { shared, store: None, offsets: Vec::new() };
        Self { shared, sweeper: Sweeper::new(shared.tables, shared.kernel), reader, found: Vec::new() }
    }

    /// Returns how many positions it added, or `None` if the run is stopping and they were dropped.
    pub(super) fn run(&mut self, job: &Job) -> Result<Option<u64>> {
        let Shared { plan, kernel, .. } = self.shared;
        let Some((own, above)) = job.levels.split_last() else { return Ok(Some(0)) };
        let tile = &job.tile;
        let seats: Vec<Seat> = above
            .iter()
            .zip(&tile.prefix[tile.pulled_rows..])
            .filter_map(|(level, &slice)| Seat::new(&plan.strip, level, slice, tile))
            .collect();
        let rolling: Vec<&Seat> = seats.iter().filter(|seat| seat.slice < seat.level.node.cap).collect();
        let top = rolling.first().filter(|seat| seat.level.node == job.levels[0].node).copied();
        if let Some(top) = top {
            for source in tile.sources(&plan.strip).filter(|source| source.rolls) {
                self.reader.pull(source.start, tile.len(), |origin, offsets| {
                    top.shadow.mark(origin.wrapping_add(top.bits.start), offsets);
                })?;
            }
        }
        if !plan.stored.covers(&own.node.ranks) {
            self.sweep(tile, own, &seats, top.is_some())?;
        } else if !rolling.is_empty() {
            self.found.clear();
            self.reader.pull(tile.ranks.start, tile.len(), |origin, offsets| {
                self.found.extend(offsets.iter().map(|&offset| offset.wrapping_add(origin as u32)));
            })?;
        }
        kernel.accelerate(
            #[inline(always)]
            || {
                for seat in rolling {
                    seat.shadow.mark(seat.bits.start, &self.found);
                    widen(&plan.strip, seat.level, seat.slice, &seat.bits);
                }
            },
        );
        let mut added = 0;
        for ranks in plan.stored.gaps(tile.ranks.clone()) {
            added += ranks.end - ranks.start;
            if !self.shared.outbox.post(self.parcel(tile.ranks.start, ranks), self.shared.control) {
                return Ok(None);
            }
        }
        Ok(Some(added))
    }

    fn sweep(&mut self, tile: &Tile, own: &Level, seats: &[Seat], top_rolls: bool) -> Result<()> {
        let (strip, kernel, rows) = (&self.shared.plan.strip, self.shared.kernel, own.node.rows);
        let band = Band { rows, first: tile.first, last: tile.last, keeps_shadow: tile.last < own.node.cap };
        let shadow = self.sweeper.sweep(band, &mut self.found, |wins, shadow| {
            kernel.accelerate(
                #[inline(always)]
                || {
                    for seat in seats {
                        seat.shadow.read_into(seat.bits.clone(), wins);
                    }
                    if let Some(kept) = &own.shadow {
                        kept.read_into(0..strip.block(rows - 1, tile.first), shadow);
                    }
                },
            );
            if tile.ranks.start == 0 {
                // The empty position counts as N: the other player has just eaten the poison.
                set_bit(wins, 0);
            }
            for source in tile.sources(strip).filter(|source| !(source.rolls && top_rolls)) {
                self.reader.pull(
                    source.start,
                    tile.len(),
                    #[inline(always)]
                    |origin, offsets| {
                        for &offset in offsets {
                            set_bit(wins, offset.wrapping_add(origin as u32) as usize);
                        }
                    },
                )?;
            }
            Ok::<(), Error>(())
        })?;
        if let Some(kept) = own.shadow.as_ref().filter(|_| band.keeps_shadow) {
            let bits = 0..strip.block(rows - 1, tile.last);
            kernel.accelerate(
                #[inline(always)]
                || {
                    kept.write(bits.clone(), shadow, 0);
                    widen(strip, own, tile.last, &bits);
                },
            );
        }
        Ok(())
    }

    fn parcel(&self, origin: u64, ranks: Range<u64>) -> Parcel {
        let Shared { plan, kernel, tallier, .. } = self.shared;
        let mut tally = Tally::default();
        // What a repair recomputes was tallied the first time.
        for fresh in plan.finished.gaps(ranks.clone()) {
            tally.absorb(&tallier.tally(origin, within(origin, &self.found, &fresh)));
        }
        let offsets = within(origin, &self.found, &ranks);
        let chunks = kernel.accelerate(
            #[inline(always)]
            || codec::pack(plan.board.height(), ranks.clone(), origin, offsets),
        );
        Parcel { ranks, chunks, tally }
    }
}

/// Where a tile lies in the shadow of a node above it.
struct Seat<'j, 'a> {
    level: &'j Level<'a>,
    shadow: &'j Shadow<'a>,
    slice: u32,
    bits: Range<u64>,
}

impl<'j, 'a> Seat<'j, 'a> {
    fn new(strip: &Strip, level: &'j Level<'a>, slice: u32, tile: &Tile) -> Option<Self> {
        let start = tile.ranks.start - level.node.ranks.start - strip.slice_start(level.node.rows, slice);
        Some(Self { level, shadow: level.shadow.as_ref()?, slice, bits: start..start + tile.len() })
    }
}

/// Does these bits' part in widening a shadow from this slice to the next.
#[inline(always)]
fn widen(strip: &Strip, level: &Level, slice: u32, bits: &Range<u64>) {
    let Some(shadow) = &level.shadow else { return };
    for (source, target) in strip.widening(level.node.rows - 1, slice) {
        let start = source.start.max(bits.start);
        shadow.copy(start..source.end.min(bits.end), target + (start - source.start));
    }
}

/// The offsets for which `origin + offset` is one of these ranks.
fn within<'a>(origin: u64, offsets: &'a [u32], ranks: &Range<u64>) -> &'a [u32] {
    let below = |rank| offsets.partition_point(|&offset| origin + u64::from(offset) < rank);
    &offsets[below(ranks.start)..below(ranks.end)]
}

/// Reads finished P-positions, committed or not.
struct Reader<'a> {
    shared: &'a Shared<'a>,
    store: Option<Store>,
    offsets: Vec<u32>,
}

impl Reader<'_> {
    /// Visits those of `count` ranks as (origin, offsets), each at `start + origin + offset` in
    /// wrapping arithmetic.
    #[inline(always)]
    fn pull(&mut self, start: u64, count: u64, mut visit: impl FnMut(u64, &[u32])) -> Result<()> {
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
                unpack(chunk, &ranks).map_err(|flaw| Error::Internal(format!("a chunk in memory {flaw}")))?;
            }
            next = parcel.ranks.end;
        }
        Ok(())
    }
}
