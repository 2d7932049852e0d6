//! Checks what a database stores against the definition of the game, the theorems and the literature.
//!
//! It shares no solving code with the sweep, and believes only stored positions: never a mirror, a
//! theorem or a tally that the run made. docs/checking.md lists the checks.

mod definition;
mod findings;
mod first_moves;
mod full;
mod lookup;
mod nim_values;
mod pass;
mod profiles;
mod published;
mod samples;
mod shapes;
mod snapshot;
mod tables;
#[cfg(test)]
mod tests;
mod theorems;
mod workers;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

pub(crate) use findings::{Check, Findings, Score};
pub(crate) use full::{Checker, Limit, Round};

use crate::fault::Result;
use crate::rank::Strip;
use crate::store::Store;
use crate::{Board, Position};
use snapshot::{Snapshot, StoredStrip};
use workers::Workers;

/// Each has its own connection, and so its own open files.
pub(crate) const MAX_THREADS: u16 = 256;

#[derive(Default)]
pub(crate) struct Options {
    /// For each strip.
    pub(crate) samples: u64,
    pub(crate) seed: u64,
    /// Every position within these is checked by the definition.
    pub(crate) full: Vec<Limit>,
    pub(crate) threads: Option<usize>,
    /// The bytes that the full check may use, and when it is to stop.
    pub(crate) memory: Option<u64>,
    pub(crate) deadline: Option<Instant>,
    /// Whoever sets this stops all the checks.
    pub(crate) interrupted: Arc<AtomicBool>,
    /// A board with this many winning moves has its first moves checked again, one by one.
    pub(crate) notable_moves: usize,
}

impl Options {
    fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| crate::machine::cores().min(MAX_THREADS.into()))
    }
}

/// A board with many winning first moves.
pub(crate) struct Notable {
    pub(crate) board: Board,
    pub(crate) winning_moves: usize,
    /// The strips in which each of its first moves was checked.
    pub(crate) strips: Vec<u32>,
}

/// How many results lack their positions, and how many of those are recorded to have passed the full check.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unstored {
    pub(crate) all: u64,
    pub(crate) passed: u64,
}

impl Unstored {
    fn add(&mut self, has_passed: bool) {
        self.all += 1;
        self.passed += u64::from(has_passed);
    }
}

pub(crate) struct Report {
    pub(crate) findings: Findings,
    pub(crate) boards: u64,
    /// The squares that are not stored, and rest by theorem on a board that is.
    pub(crate) derived: Vec<Board>,
    pub(crate) summaries: Unstored,
    /// How many boards are packed summaries.
    pub(crate) packed: u64,
    pub(crate) shapes: u64,
    pub(crate) shape_summaries: Unstored,
    /// Strips whose chunks are damaged, and which were checked no further.
    pub(crate) damaged_strips: Vec<String>,
    pub(crate) notable: Vec<Notable>,
    pub(crate) full: full::Outcome,
    /// The limits within which every stored nim-value was recomputed.
    pub(crate) recomputed: Vec<Position>,
    /// The positions that a stopped run has stored past the widths of the strips.
    pub(crate) past_widths: u64,
}

/// Told what is being checked, and the share of that stage that is done.
pub(crate) type Watch<'a> = &'a dyn Fn(&dyn std::fmt::Display, f64);

/// A mismatch is in the report; an error means that the checks could not be made. `None` if it was
/// interrupted before the full check.
pub(crate) fn verify(database: &Path, options: &Options, watch: Watch) -> Result<Option<Report>> {
    match check(database, options, watch) {
        Err(_) if options.interrupted.load(Ordering::Relaxed) => Ok(None),
        checked => checked.map(Some),
    }
}

fn check(database: &Path, options: &Options, watch: Watch) -> Result<Report> {
    let (store, mut findings) = (&Store::open(database)?, Findings::default());
    let snapshot = &store.at_one_moment(|| Snapshot::read(store, &mut findings))?;
    options.full.iter().try_for_each(|limit| limit.admit(&snapshot.strips))?;
    let share = full::Share::of(options, &snapshot.strips, snapshot.boards.len())?;
    let workers = Workers::new(store.path(), share.threads, watch, &options.interrupted)?;
    let (derived, summaries) = tables::check_rows(snapshot, &mut findings);
    let shape_summaries = shapes::check_rows(snapshot, &mut findings);
    theorems::check_boards(snapshot, &mut findings);
    let packed = if snapshot.complaint.is_none() { store.unpacked(|_| true)?.len() as u64 } else { 0 };

    let (mut sound, mut damaged_strips, mut compared) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut pass = pass::Pass::new(store, &workers, &snapshot.strips)?;
    for stored in &snapshot.strips {
        let Some(contents) = pass.read(stored, &mut findings)? else {
            damaged_strips.push(stored.name.clone());
            continue;
        };
        tables::check_tallies(stored, &contents, &mut findings);
        if stored.is_board() {
            tables::check_boards(snapshot, stored, &contents, &mut compared, &mut findings);
        } else {
            shapes::check_verdicts(snapshot, stored, &contents, &mut findings);
        }
        theorems::check_positions(stored, &contents, &mut findings);
        sound.push(stored);
    }

    samples::check(&workers, &sound, options, &mut findings)?;
    let notable = check_notable(&workers, snapshot, &sound, options.notable_moves, &mut findings)?;
    published::check_boards(snapshot, &mut findings)?;
    sound.iter().try_for_each(|stored| published::check_positions(store, stored, &mut findings))?;
    let outcomes = sound.iter().filter(|stored| stored.width > 0);
    let outcomes: Vec<_> = outcomes.map(|stored| Strip::of(stored.strip.layout().clone(), stored.width)).collect();
    let recomputed = nim_values::check(store, &outcomes, options, &mut findings)?;
    // The checks above say it better, but they do not know the seals and the checksums.
    if let Some(what) = snapshot.complaint.clone().filter(|_| findings.mismatches() == 0) {
        findings.mismatch(Check::Rows, || what);
    }
    let full = full::check(store, &workers, &sound, (options, share), &mut findings)?;
    let past = |stored: &StoredStrip| {
        let whole = stored.strip.block(stored.strip.height(), stored.width);
        stored.finished.iter().map(|ranks| ranks.end.saturating_sub(ranks.start.max(whole))).sum::<u64>()
    };
    Ok(Report {
        findings,
        boards: snapshot.boards.len() as u64,
        derived,
        summaries,
        packed,
        shapes: snapshot.shapes.len() as u64,
        shape_summaries,
        damaged_strips,
        notable,
        full,
        recomputed,
        past_widths: snapshot.strips.iter().map(past).sum(),
    })
}

/// The pass has checked these first moves with all the others. This does it again in the plainest
/// way, since such boards are the ones that get into print.
fn check_notable(
    workers: &Workers,
    snapshot: &Snapshot,
    sound: &[&StoredStrip],
    least_moves: usize,
    findings: &mut Findings,
) -> Result<Vec<Notable>> {
    let notable = snapshot.boards.iter().filter(|(_, row)| row.moves.len() >= least_moves).map(|(&board, row)| {
        let mut strips = Vec::new();
        for stored in sound {
            if let Some(turned) = [board, board.transposed()].into_iter().find(|&turned| stored.holds(turned)) {
                definition::check_first_moves(workers, stored, turned, &row.moves_on(turned), findings)?;
                strips.push(stored.height);
            }
        }
        Ok(Notable { board, winning_moves: row.moves.len(), strips })
    });
    notable.collect()
}
