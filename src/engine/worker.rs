//! What one thread does with its tiles: fills in what each inherits, sweeps them together, and
//! passes on their P-positions.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::schedule::Assignment;
use super::shadow::Windows;
use super::share::Share;
use super::{Engine, Found};
use crate::codec::within;
use crate::fault::{Fault, Result};
use crate::rank::positions_in;
use crate::sweep::{Band, Sweeper, Tables, set_bits};

/// A tile that others may now build on.
pub(super) struct Done {
    pub(super) ranks: Range<u64>,
    /// How many of its positions were not stored before.
    pub(super) added: u64,
}

pub(super) struct Worker<'a> {
    engine: &'a Engine<'a>,
    sweeper: Sweeper<'a>,
    /// The chunk that is being pulled.
    offsets: Vec<u32>,
    /// The assignment in each lane of the sweeper.
    lanes: Vec<Option<Assignment<'a>>>,
}

/// The shadows are ORed together so many words at a time, which stay in the cache.
const WORDS_AT_ONCE: usize = 16384;

impl Engine<'_> {
    /// Replaces a tile's wins with what the rolling shadows above it say.
    fn inherit(&self, assignment: &Assignment, wins: &mut [u64]) {
        let shares: Vec<Share> = Share::above(assignment, self.strip).flatten().collect();
        self.kernel.accelerate(
            #[inline(always)]
            || {
                for (index, words) in wins.chunks_mut(WORDS_AT_ONCE).enumerate() {
                    words.fill(0);
                    for share in &shares {
                        share.read_into(self.strip, (64 * WORDS_AT_ONCE * index) as u64, words);
                    }
                }
            },
        );
    }

    /// Visits the P-positions of `count` ranks as (origin, offsets), each at `start + origin + offset`
    /// in wrapping arithmetic.
    #[inline(always)]
    fn pull(&self, start: u64, count: u64, offsets: &mut Vec<u32>, mut visit: impl FnMut(u64, &[u32])) -> Result<()> {
        let ranks = start..start + count;
        self.source.chunks(ranks.clone(), &mut |chunk| {
            self.kernel.accelerate(
                #[inline(always)]
                || {
                    chunk.unpack(offsets)?;
                    visit(chunk.ranks.start.wrapping_sub(start), within(chunk.ranks.start, offsets, &ranks));
                    Ok(())
                },
            )
        })
    }
}

impl<'a> Worker<'a> {
    pub(super) fn new(engine: &'a Engine<'a>, tables: &'a Tables<'a>) -> Self {
        let lanes = engine.sizes.lanes;
        let sweeper = Sweeper::new(tables, engine.kernel, lanes);
        Self { engine, sweeper, offsets: Vec::new(), lanes: (0..lanes).map(|_| None).collect() }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.lanes.iter().all(Option::is_none)
    }

    pub(super) fn free_lane(&self) -> Option<usize> {
        self.lanes.iter().position(Option::is_none)
    }

    /// Takes a tile in hand. Some are done at once.
    pub(super) fn begin(&mut self, lane: usize, assignment: Assignment<'a>) -> Result<Option<Done>> {
        let (engine, strip, tile) = (self.engine, self.engine.strip, &assignment.tile);
        let top = Share::above(&assignment, strip).next().flatten().filter(|top| top.rolls);
        if let Some(top) = &top {
            for pull in tile.pulls(strip).filter(|pull| pull.rolls) {
                engine.pull(
                    pull.start,
                    tile.len(),
                    &mut self.offsets,
                    #[inline(always)]
                    |origin, offsets| {
                        top.shadow.mark(origin.wrapping_add(top.bits.start), offsets);
                    },
                )?;
            }
        }
        if assignment.nodes.last().is_some_and(|own| engine.stored.covers(&own.node.ranks)) {
            return self.replay(&assignment);
        }
        let keeps_shadow = Share::own(&assignment, strip, tile.last).is_some_and(|own| own.rolls);
        let band = Band { level: tile.level, first: tile.first, last: tile.last, keeps_shadow };
        let read_own = |shadow: &mut [u64]| {
            if let Some(own) = Share::own(&assignment, strip, tile.first).filter(|_| tile.first > 0) {
                engine.kernel.accelerate(
                    #[inline(always)]
                    || own.read_into(strip, 0, shadow),
                );
            }
        };
        let is_swept = if tile.is_thin {
            let mut windows =
                Windows::new(Share::above(&assignment, strip).flatten().map(|share| (share.shadow, share.bits.start)));
            let [.., parent, own] = &assignment.nodes[..] else { unreachable!("a thin tile has a node above its own") };
            self.sweeper.sweep_thin(lane, band, &mut windows, &parent.open_words, |shadow| {
                read_own(shadow);
                parent.diagonal.mark(own.diagonal_taken.swap(tile.first, Relaxed)..tile.first, shadow);
            });
            true
        } else {
            self.sweeper.begin(lane, band, |wins, shadow| {
                engine.inherit(&assignment, wins);
                read_own(shadow);
                if tile.ranks.start < engine.marks.end() {
                    engine.marks.mark(tile.ranks.clone(), wins);
                }
                for pull in tile.pulls(strip).filter(|pull| !(pull.rolls && top.is_some())) {
                    engine.pull(
                        pull.start,
                        tile.len(),
                        &mut self.offsets,
                        #[inline(always)]
                        |origin, offsets| {
                            set_bits(wins, origin as u32, offsets);
                        },
                    )?;
                }
                Ok::<(), Fault>(())
            })?
        };
        self.lanes[lane] = Some(assignment);
        if is_swept { self.finish(lane) } else { Ok(None) }
    }

    /// Sweeps until one tile is done. There is none if the run is stopping and has dropped it.
    pub(super) fn sweep(&mut self) -> Result<Option<Done>> {
        self.sweeper.finish_one().map_or(Ok(None), |lane| self.finish(lane))
    }

    /// A stored tile is not swept again, but its P-positions may be needed in the shadows above it.
    fn replay(&mut self, assignment: &Assignment) -> Result<Option<Done>> {
        let ranks = assignment.tile.ranks.clone();
        if Share::above(assignment, self.engine.strip).flatten().any(|share| share.rolls) {
            let mut found = Vec::new();
            self.engine.pull(ranks.start, assignment.tile.len(), &mut self.offsets, |origin, offsets| {
                found.extend(offsets.iter().map(|&offset| offset.wrapping_add(origin as u32)));
            })?;
            self.cast(assignment, &found, None);
        }
        Ok(Some(Done { ranks, added: 0 }))
    }

    fn finish(&mut self, lane: usize) -> Result<Option<Done>> {
        let Some(assignment) = self.lanes[lane].take() else { return Ok(None) };
        let (swept, Engine { stored, sink, kernel, .. }) = (self.sweeper.swept(lane), self.engine);
        self.cast(&assignment, swept.found, Some(swept.shadow));
        let (origin, mut added) = (assignment.tile.ranks.start, 0);
        for ranks in stored.gaps(assignment.tile.ranks.clone()) {
            added += positions_in(&ranks);
            if !sink.take(Found { offsets: within(origin, swept.found, &ranks), ranks, origin, kernel: *kernel })? {
                return Ok(None);
            }
        }
        Ok(Some(Done { ranks: assignment.tile.ranks, added }))
    }

    /// Adds a tile's P-positions to every shadow that later slices will read.
    fn cast(&self, assignment: &Assignment, found: &[u32], own_shadow: Option<&[u64]>) {
        let strip = self.engine.strip;
        if let [.., parent, own] = &assignment.nodes[..]
            && strip.parts(parent.node.block.level) == Some(3)
            && strip.parts(own.node.block.level) == Some(2)
        {
            parent.diagonal.note(strip, &assignment.tile, found);
        }
        self.engine.kernel.accelerate(
            #[inline(always)]
            || {
                if let Some((own, bits)) =
                    Share::own(assignment, strip, assignment.tile.last).filter(|own| own.rolls).zip(own_shadow)
                {
                    own.shadow.write(own.bits.clone(), bits, 0);
                    own.widen(strip);
                }
                for share in Share::above(assignment, strip).flatten().filter(|share| share.rolls) {
                    share.shadow.mark(share.bits.start, found);
                    share.widen(strip);
                }
            },
        );
    }
}
