//! The definition on every stored position. docs/checking.md has the argument.
//!
//! ```text
//! scope --> pieces, in rank order, to any thread --> the wins by bites in a piece's first parts   piece
//!                                                    the wins by bites in each later part         block
//!                                                    listed exactly if it has no win?             block
//! ```
//!
//! `bits`, `shadow`, `block`, `piece` and `three_rows` are the check. `round` shares out the pieces, for a run too. This
//! file does a database, and `place` remembers how far.

#![forbid(unsafe_code)]

mod bits;
mod block;
mod piece;
mod place;
mod round;
mod scope;
mod shadow;
#[cfg(test)]
mod tests;
mod three_rows;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::time::{Duration, Instant};

pub(crate) use block::Checker;
pub(crate) use round::Round;
pub(crate) use scope::Limit;

use self::place::{Digest, Places};
use self::scope::Scope;
use super::lookup::Lookup;
use super::snapshot::StoredStrip;
use super::workers::Workers;
use super::{Check, Findings, Options};
use crate::fault::{Fault, Result};
use crate::machine::{Allowance, Wish};
use crate::rank::{Intervals, positions_in};
use crate::store::Store;

/// The program with the other checks, the rows of each board, and each thread's stack and connection.
const OVERHEAD_BYTES: (u64, u64, u64) = (24_000_000, 600, 3_000_000);
const SAVE_EVERY: Duration = Duration::from_secs(10);

/// What the full check did.
#[derive(Default)]
pub(crate) struct Outcome {
    /// Each strip, with the limit whose every position passed in it.
    pub(crate) proved: Vec<(String, String)>,
    /// The positions that an earlier command had checked.
    pub(crate) resumed: u64,
    pub(crate) is_stopped: bool,
    /// Why it could not keep its place.
    pub(crate) unsaved: Option<Fault>,
}

/// How many threads check, and the bytes that each has for its pieces.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub(super) threads: usize,
    bytes: u64,
}

impl Share {
    /// Takes fewer threads if need be, unless their number was chosen.
    pub(super) fn of(options: &Options, strips: &[StoredStrip], boards: usize) -> Result<Self> {
        let tables = strips.iter().map(|stored| Checker::table_bytes(&stored.strip)).max().unwrap_or(0);
        let fixed = OVERHEAD_BYTES.0 + OVERHEAD_BYTES.1 * boards as u64 + tables;
        let least = |threads: usize| fixed + threads as u64 * (OVERHEAD_BYTES.2 + Round::LEAST_BYTES);
        let floor = |threads| if options.full.is_empty() { 0 } else { least(threads) };
        let threads = options.threads.unwrap_or(1)..=options.threads();
        let allowance = Allowance::fit(&Wish { threads, memory: options.memory, runs_elsewhere: false }, floor, least);
        let Allowance { threads, bytes, .. } = allowance;
        if bytes < floor(threads) {
            return Err(allowance.refusal("a full check".into(), least(threads)));
        }
        Ok(Self { threads, bytes: (bytes.saturating_sub(fixed) / threads as u64).saturating_sub(OVERHEAD_BYTES.2) })
    }
}

struct FullCheck<'a> {
    store: &'a Store,
    workers: &'a Workers<'a>,
    options: &'a Options,
    share: Share,
    places: Places,
    outcome: Outcome,
    saved_at: Instant,
    /// The positions of the scopes before the one in hand, and of all.
    positions: (u64, u64),
}

/// Checks every position within the limits, turned either way, in every strip that stores it.
pub(super) fn check(
    store: &Store,
    workers: &Workers,
    strips: &[&StoredStrip],
    (options, share): (&Options, Share),
    findings: &mut Findings,
) -> Result<Outcome> {
    let scopes: Vec<Scope> = strips.iter().flat_map(|stored| Scope::all_in(stored, &options.full)).collect();
    let positions = (0, scopes.iter().map(|scope| scope.strip.end()).sum());
    let (places, outcome, saved_at) = (Places::read(store.path()), Outcome::default(), Instant::now());
    let mut check = FullCheck { store, workers, options, share, places, outcome, saved_at, positions };
    for scope in &scopes {
        check.check(scope, findings)?;
        if check.outcome.is_stopped {
            check.save();
            return Ok(check.outcome);
        }
        check.positions.0 += scope.strip.end();
    }
    if scopes.iter().filter(|scope| check.places.remove(&name(scope))).count() > 0 {
        // There is no file if all went quickly. One that stays holds only what is true.
        let _ = check.places.write();
    }
    Ok(check.outcome)
}

fn name(scope: &Scope) -> String {
    format!("{} in strip {}", scope.strip, scope.stored.name)
}

impl FullCheck<'_> {
    fn save(&mut self) {
        self.saved_at = Instant::now();
        self.outcome.unsaved = self.places.write().err();
    }

    fn check(&mut self, scope: &Scope, findings: &mut Findings) -> Result<()> {
        let (store, name, end, mut digest) = (self.store, name(scope), scope.strip.end(), Digest::default());
        let digest_to =
            |digest: &mut Digest, rank| digest.up_to(store, scope.stored.id(), scope.stored_rank(rank), rank);
        let mut start = 0;
        if let Some((rank, sealed)) = self.places.get(&name).filter(|&(rank, _)| rank <= end) {
            if digest_to(&mut digest, rank)? == sealed { start = rank } else { digest = Digest::default() }
        }
        self.outcome.resumed += positions_in(&(0..start));

        let (workers, interrupted) = (self.workers, &self.options.interrupted);
        let is_interrupted = || interrupted.load(Relaxed);
        let checker = Checker::new(&scope.strip, &is_interrupted);
        let round = Round::new(&checker, &(start..end).into(), self.share.threads, self.share.bytes);
        let (passed, breached) = check_from(workers, scope, start, &round, &mut |passed| {
            workers.show(format_args!("checking all of {name}"), self.positions.0 + passed, self.positions.1);
            if self.saved_at.elapsed() >= SAVE_EVERY {
                self.places.set(&name, passed, digest_to(&mut digest, passed)?);
                self.save();
            }
            // Each command gets somewhere, however short its time.
            let has_advanced = positions_in(&(start..passed)) > 0;
            let is_late = has_advanced && self.options.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            Ok(!is_late && !is_interrupted())
        })?;
        self.places.set(&name, passed, digest_to(&mut digest, passed)?);
        findings.count(Check::Full, positions_in(&(0..breached.map_or(passed, |rank| rank + 1))));
        match breached {
            Some(rank) => {
                let described = round::describe(&mut Lookup::new(store, scope.stored), scope.stored_rank(rank))?;
                findings.mismatch(Check::Full, || described);
            }
            None if passed < end => self.outcome.is_stopped = true,
            None => self.outcome.proved.push((scope.stored.name.clone(), scope.strip.to_string())),
        }
        Ok(())
    }
}

/// Gives the rank below which all has passed, and the first that breaks the definition, if it has found one.
/// `goes_on` is told the first of those after each piece.
fn check_from(
    workers: &Workers,
    scope: &Scope,
    start: u64,
    round: &Round,
    goes_on: &mut dyn FnMut(u64) -> Result<bool>,
) -> Result<(u64, Option<u64>)> {
    let (sender, results) = mpsc::sync_channel(0);
    let work = move |store: &Store| {
        let mut lookup = Lookup::new(store, scope.stored);
        let send = |ranks, found: Result<&[usize], u64>| _ = sender.send(Ok((ranks, found.err())));
        if let Err(fault) = round.work(&mut |ranks, visit| scope.list(&mut lookup, ranks, visit), send) {
            _ = sender.send(Err(fault));
        }
    };
    let (mut passed, mut breaches) = (Intervals::from(0..start), Vec::new());
    // Pieces are taken in order and always finished, so the least breach of all is among those found.
    workers.on_every_thread(work, || {
        results.into_iter().try_for_each(|result| {
            match result? {
                (ranks, None) => passed.insert(ranks),
                (_, Some(rank)) => breaches.push(rank),
            }
            let goes_on = goes_on(passed.first_gap_from(0));
            if !matches!(goes_on, Ok(true)) {
                round.stop();
            }
            goes_on.map(drop)
        })
    })?;
    Ok((passed.first_gap_from(0), breaches.into_iter().min()))
}
