//! Seeded random checks: the definition in every strip, and agreement where a position is stored twice.

use fastrand::Rng;

use super::definition::{breach, winning_bite};
use super::lookup::Lookup;
use super::snapshot::{StoredStrip, named};
use super::workers::Workers;
use super::{Check, Findings, Options};
use crate::fault::Result;
use crate::rank::Strip;
use crate::store::Store;
use crate::{Board, Position};

enum Sample<'a> {
    /// A finished rank, or with `true` the next P-position in its chunk: they are too rare to hit.
    Definition(&'a StoredStrip, u64, bool),
    /// A position that both of the pair hold.
    Agreement(Pair<'a>, Vec<u32>),
}

/// Two places where the same positions are stored. The second may hold them mirrored.
#[derive(Clone, Copy)]
struct Pair<'a> {
    first: &'a StoredStrip,
    second: &'a StoredStrip,
    mirrored: bool,
}

pub(super) fn check(
    workers: &Workers,
    strips: &[&StoredStrip],
    options: &Options,
    findings: &mut Findings,
) -> Result<()> {
    let mut rng = Rng::with_seed(options.seed);
    let (mut done, per_pair) = (0, options.samples.div_ceil(4));
    let total = (options.samples + 3 * per_pair).saturating_mul(strips.len() as u64);
    for (at, &first) in strips.iter().enumerate() {
        // Strips of neighbouring heights share the most.
        let next = strips
            .get(at + 1)
            .into_iter()
            .filter(|next| next.is_board())
            .flat_map(|&next| [(next, false), (next, true)]);
        let pairs = next.chain(first.is_board().then_some((first, true))).map(|(second, mirrored)| Pair {
            first,
            second,
            mirrored,
        });
        let mut pair_rng = rng.fork();
        let agreements = pairs.flat_map(|pair| pair.samples(per_pair, pair_rng.fork()));
        let samples = finished_ranks(first, options.samples, rng.fork()).chain(agreements);
        workers.run(samples.map(Ok), check_one, |found| {
            findings.absorb(found);
            done += 1;
            workers.show(format_args!("sampling strip {}", first.name), done, total);
        })?;
    }
    Ok(())
}

fn finished_ranks(stored: &StoredStrip, count: u64, mut rng: Rng) -> impl Iterator<Item = Sample<'_>> {
    let ranges: Vec<_> = stored.finished.iter().map(|range| range.start.max(1)..range.end).collect();
    let total: u64 = ranges.iter().map(|range| range.end - range.start).sum();
    (0..count).take_while(move |_| total > 0).filter_map(move |index| {
        let mut place = rng.u64(..total);
        for range in &ranges {
            if place < range.end - range.start {
                return Some(Sample::Definition(stored, range.start + place, index % 2 == 1));
            }
            place -= range.end - range.start;
        }
        None
    })
}

fn check_one(store: &Store, sample: Sample) -> Result<Findings> {
    let mut found = Findings::default();
    match sample {
        Sample::Definition(stored, rank, wants_p) => {
            let mut lookup = Lookup::new(store, stored);
            let rank = if wants_p { lookup.p_from(rank)?.unwrap_or(rank) } else { rank };
            // Past the strip's width, a bite may leave what is not finished.
            let mut is_known = true;
            let fault = breach(&stored.strip, rank, |rank| {
                is_known &= stored.finished.contains(rank);
                Ok(is_known && lookup.is_p(rank)?)
            })?;
            if is_known {
                found.expect(Check::Samples, fault.is_none(), || fault.unwrap_or_default());
            }
        }
        Sample::Agreement(pair, rows) => {
            pair.compare(store, &rows, &mut found)?;
            // That one was nearly sure to be N. What its winning bite leaves is P.
            let mut lookup = Lookup::new(store, pair.first);
            if let Some((_, rank)) = winning_bite(&pair.first.strip, &rows, |rank| lookup.is_p(rank))? {
                pair.compare(store, &pair.first.rows(rank), &mut found)?;
            }
        }
    }
    Ok(found)
}

impl<'a> Pair<'a> {
    fn samples(self, count: u64, mut rng: Rng) -> impl Iterator<Item = Sample<'a>> {
        let held = Board::new(self.second.height, self.second.width).ok();
        let shared = held.and_then(|held| self.first.clip(if self.mirrored { held.transposed() } else { held }));
        let shared = shared.map(|board| Strip::new(board.height(), board.width()));
        (0..count).map_while(move |_| {
            let shared = shared.as_ref()?;
            let mut rows = vec![0; shared.height()];
            shared.unrank(rng.u64(1..shared.end()), &mut rows);
            Some(Sample::Agreement(self, rows))
        })
    }

    fn compare(self, store: &Store, rows: &[u32], findings: &mut Findings) -> Result<()> {
        let position = Position::new(rows)?;
        let other = if self.mirrored { position.transposed() } else { position.clone() };
        if std::ptr::eq(self.first, self.second) && other == position {
            return Ok(());
        }
        let is_p = Lookup::new(store, self.first).has_p_rows(position.rows())?;
        let agrees = Lookup::new(store, self.second).has_p_rows(other.rows())? == is_p;
        findings.expect(if self.mirrored { Check::Mirrors } else { Check::Overlaps }, agrees, || {
            let (here, there) = if is_p { ("P", "N") } else { ("N", "P") };
            let (first, second) = (self.first.height, self.second.height);
            format!("strip {first} stores {} as {here}, but strip {second} stores {other:#} as {there}", named(rows))
        });
        Ok(())
    }
}
