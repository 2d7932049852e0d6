//! The definition on every stored position. docs/checking.md has the argument.
//!
//! ```text
//! scope --> pieces, in rank order, to any thread --> the wins by bites in a piece's first parts   piece
//!                                                    the wins by bites in each later part         block
//!                                                    listed exactly if it has no win?             block
//! ```
//!
//! `bits`, `shadow`, `block`, `piece` and `three_rows` are the check. This file shares out the pieces, and `place`
//! remembers how far.

#![forbid(unsafe_code)]

mod bits;
mod block;
mod piece;
mod place;
mod scope;
mod shadow;
#[cfg(test)]
mod tests;
mod three_rows;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

pub(crate) use scope::Limit;

use self::block::Checker;
use self::piece::{Bench, Piece};
use self::place::{Digest, Places};
use self::scope::Scope;
use super::definition::breach;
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
/// With less, a thread would spend its time finding chunks.
const LEAST_BYTES_PER_THREAD: u64 = 4_000_000;
/// A piece may always have the first number of positions, and never more than the second, so that a stop is prompt.
const PIECE_POSITIONS: (u64, u64) = (1 << 22, 1 << 35);
/// So that the threads end together.
const PIECES_PER_THREAD: u64 = 16;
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
        let least = |threads: usize| fixed + threads as u64 * (OVERHEAD_BYTES.2 + LEAST_BYTES_PER_THREAD);
        let floor = |threads| if options.full.is_empty() { 0 } else { least(threads) };
        let threads = options.threads.unwrap_or(1)..=options.threads();
        let allowance = Allowance::fit(&Wish { threads, memory: options.memory, runs_elsewhere: false }, floor, least);
        let Allowance { threads, bytes, .. } = allowance;
        if bytes < floor(threads) {
            return Err(allowance.refusal("a full check".into(), least(threads)));
        }
        Ok(Self { threads, bytes: (bytes.saturating_sub(fixed) / threads as u64).saturating_sub(OVERHEAD_BYTES.2) })
    }

    /// The most positions and words of a piece. A quarter of the bytes is for its listed positions:
    /// at a byte for every eight positions, that allows one in 64 to be P.
    fn piece_limits(self, positions: u64) -> (u64, usize) {
        let fair = (positions / (PIECES_PER_THREAD * self.threads as u64)).clamp(PIECE_POSITIONS.0, PIECE_POSITIONS.1);
        (fair.min(self.bytes / 4 * 8), (self.bytes / 4 * 3 / 8) as usize)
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

        let (workers, limits) = (self.workers, self.share.piece_limits(end));
        let (passed, breached) = check_from(workers, scope, start, limits, &mut |passed| {
            workers.show(format_args!("checking all of {name}"), self.positions.0 + passed, self.positions.1);
            if self.saved_at.elapsed() >= SAVE_EVERY {
                self.places.set(&name, passed, digest_to(&mut digest, passed)?);
                self.save();
            }
            // Each command gets somewhere, however short its time.
            let is_late = passed > start && self.options.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            Ok(!is_late && !self.options.interrupted.load(Relaxed))
        })?;
        self.places.set(&name, passed, digest_to(&mut digest, passed)?);
        findings.count(Check::Full, positions_in(&(0..breached.map_or(passed, |rank| rank + 1))));
        match breached {
            Some(rank) => {
                let described = describe(store, scope, rank)?;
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
    (most_positions, most_words): (u64, usize),
    goes_on: &mut dyn FnMut(u64) -> Result<bool>,
) -> Result<(u64, Option<u64>)> {
    let (checker, next, is_stopping) = (&Checker::new(&scope.strip), Mutex::new(start), AtomicBool::new(false));
    let take = || {
        let mut next = next.lock().unwrap_or_else(PoisonError::into_inner);
        let is_wanted = *next < scope.strip.end() && !is_stopping.load(Relaxed);
        let piece = is_wanted.then(|| Piece::around(checker, *next, most_positions, most_words))?;
        *next = piece.ranks.end;
        Some(piece)
    };
    let (sender, results) = mpsc::sync_channel(0);
    let work = move |store: &Store| {
        let (mut bench, mut lookup) = (Bench::default(), Lookup::new(store, scope.stored));
        while let Some(piece) = take() {
            let ranks = piece.ranks.clone();
            let found = bench.check(checker, piece, &mut |ranks, visit| scope.list(&mut lookup, ranks, visit));
            if sender.send(found.map(|breached| (ranks, breached))).is_err() {
                return;
            }
        }
    };
    let (mut passed, mut breaches) = (Intervals::from_iter(std::iter::once(0..start)), Vec::new());
    // Pieces are taken in order and always finished, so the least breach of all is among those found.
    workers.on_every_thread(work, || {
        results.into_iter().try_for_each(|result| {
            match result? {
                (ranks, None) => passed.insert(ranks),
                (_, Some(rank)) => breaches.push(rank),
            }
            is_stopping.fetch_or(!goes_on(passed.first_gap_from(0))? || !breaches.is_empty(), Relaxed);
            Ok::<_, Fault>(())
        })
    })?;
    Ok((passed.first_gap_from(0), breaches.into_iter().min()))
}

/// Looks the position and each of its bites up, one by one, which must confirm the breach.
fn describe(store: &Store, scope: &Scope, rank: u64) -> Result<String> {
    let (mut lookup, rank) = (Lookup::new(store, scope.stored), scope.stored_rank(rank));
    let described = breach(scope.stored, rank, |rank| lookup.is_p(rank))?;
    described.ok_or_else(|| Fault::internal(format!("two checks of rank {rank} of strip {} differ", scope.stored.name)))
}
