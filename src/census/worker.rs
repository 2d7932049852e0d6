//! What one thread does with its tiles: fills in what each inherits, sweeps them together, and
//! passes on their P-positions.

use std::ops::Range;
use std::path::Path;

use super::control::Control;
use super::outbox::{Outbox, Parcel};
use super::plan::StripPlan;
use super::pull::Reader;
use super::schedule::Job;
use super::seat::Seat;
use crate::codec::{self, within};
use crate::fault::{Fault, Result};
use crate::rank::{Tallier, Tally, positions_in};
use crate::sweep::{Band, Kernel, Sweeper, Tables, set_bit};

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

/// A tile that others may now build on.
pub(super) struct Done {
    pub(super) ranks: Range<u64>,
    /// How many of its positions were not stored before.
    pub(super) added: u64,
}

pub(super) struct Worker<'a> {
    shared: &'a Shared<'a>,
    sweeper: Sweeper<'a>,
    reader: Reader<'a>,
    /// The job in each lane of the sweeper.
    lanes: Vec<Option<Job<'a>>>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(shared: &'a Shared<'a>, lanes: usize) -> Self {
        let sweeper = Sweeper::new(shared.tables, shared.kernel, lanes);
        Self { shared, sweeper, reader: Reader::new(shared), lanes: (0..lanes).map(|_| None).collect() }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.lanes.iter().all(Option::is_none)
    }

    pub(super) fn free_lane(&self) -> Option<usize> {
        self.lanes.iter().position(Option::is_none)
    }

    /// Takes a tile in hand. Some are done at once.
    pub(super) fn begin(&mut self, lane: usize, job: Job<'a>) -> Result<Option<Done>> {
        let (Shared { plan, kernel, .. }, tile) = (self.shared, &job.tile);
        let (strip, rows) = (&plan.strip, plan.strip.height() - tile.prefix.len());
        let top = Seat::above(&job, strip).next().flatten().filter(|top| top.rolls);
        if let Some(top) = &top {
            for source in tile.sources(strip).filter(|source| source.rolls) {
                self.reader.pull(source.start, tile.len(), |origin, offsets| {
                    top.shadow.mark(origin.wrapping_add(top.bits.start), offsets);
                })?;
            }
        }
        if job.levels.last().is_some_and(|own| plan.stored.covers(&own.node.ranks)) {
            return self.replay(&job);
        }
        let keeps_shadow = Seat::own(&job, strip, tile.last).is_some_and(|own| own.rolls);
        let band = Band { rows, first: tile.first, last: tile.last, keeps_shadow };
        let is_swept = self.sweeper.begin(lane, band, |wins, shadow| {
            kernel.accelerate(
                #[inline(always)]
                || {
                    for seat in Seat::above(&job, strip).flatten() {
                        seat.shadow.read_into(seat.bits, wins);
                    }
                    if let Some(own) = Seat::own(&job, strip, tile.first) {
                        own.shadow.read_into(own.bits, shadow);
                    }
                },
            );
            if tile.ranks.start == 0 {
                // The empty position counts as N: the other player has just eaten the poison.
                set_bit(wins, 0);
            }
            for source in tile.sources(strip).filter(|source| !(source.rolls && top.is_some())) {
                self.reader.pull(source.start, tile.len(), |origin, offsets| {
                    offsets.iter().for_each(|&offset| set_bit(wins, offset.wrapping_add(origin as u32) as usize));
                })?;
            }
            Ok::<(), Fault>(())
        })?;
        self.lanes[lane] = Some(job);
        Ok(if is_swept { self.finish(lane) } else { None })
    }

    /// Sweeps until one tile is done. There is none if the run is stopping and has dropped it.
    pub(super) fn sweep(&mut self) -> Option<Done> {
        let lane = self.sweeper.finish_one()?;
        self.finish(lane)
    }

    /// A stored tile is not swept again, but its P-positions may be needed in the shadows above it.
    fn replay(&mut self, job: &Job) -> Result<Option<Done>> {
        let ranks = job.tile.ranks.clone();
        if Seat::above(job, &self.shared.plan.strip).flatten().any(|seat| seat.rolls) {
            let mut found = Vec::new();
            self.reader.pull(ranks.start, job.tile.len(), |origin, offsets| {
                found.extend(offsets.iter().map(|&offset| offset.wrapping_add(origin as u32)));
            })?;
            self.cast(job, &found, None);
        }
        Ok(Some(Done { ranks, added: 0 }))
    }

    fn finish(&mut self, lane: usize) -> Option<Done> {
        let (job, swept) = (self.lanes[lane].take()?, self.sweeper.swept(lane));
        self.cast(&job, swept.found, Some(swept.shadow));
        let (ranks, mut added) = (job.tile.ranks, 0);
        for missing in self.shared.plan.stored.gaps(ranks.clone()) {
            added += positions_in(&missing);
            self.shared
                .outbox
                .post(self.parcel(missing, ranks.start, swept.found), self.shared.control)
                .then_some(())?;
        }
        Some(Done { ranks, added })
    }

    /// Adds a tile's P-positions to every shadow that later slices will read.
    fn cast(&self, job: &Job, found: &[u32], own_shadow: Option<&[u64]>) {
        let strip = &self.shared.plan.strip;
        self.shared.kernel.accelerate(
            #[inline(always)]
            || {
                if let Some((own, bits)) = Seat::own(job, strip, job.tile.last).filter(|own| own.rolls).zip(own_shadow)
                {
                    own.shadow.write(own.bits.clone(), bits, 0);
                    own.widen(strip);
                }
                for seat in Seat::above(job, strip).flatten().filter(|seat| seat.rolls) {
                    seat.shadow.mark(seat.bits.start, found);
                    seat.widen(strip);
                }
            },
        );
    }

    fn parcel(&self, ranks: Range<u64>, origin: u64, found: &[u32]) -> Parcel {
        let Shared { plan, kernel, tallier, .. } = self.shared;
        let mut tally = Tally::default();
        // What a repair recomputes was tallied the first time.
        for fresh in plan.finished.gaps(ranks.clone()) {
            tally.absorb(&tallier.tally(origin, within(origin, found, &fresh)));
        }
        let chunks = kernel.accelerate(
            #[inline(always)]
            || codec::pack(plan.board.height(), ranks.clone(), origin, within(origin, found, &ranks)),
        );
        Parcel { ranks, chunks, tally }
    }
}
