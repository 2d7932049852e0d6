//! Checks what a database stores against the definition of the game, the theorems and the literature.
//!
//! It shares no solving code with the sweep, and believes only stored positions: never a mirror, a
//! theorem or a tally that the run made. docs/checking.md lists the checks.

mod definition;
mod findings;
mod first_moves;
mod lookup;
mod pass;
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

pub(crate) use findings::{Check, Findings};

use crate::Board;
use crate::fault::Result;
use crate::store::Store;
use snapshot::{Snapshot, StoredStrip};
use workers::Workers;

pub(crate) struct Options {
    /// For each strip.
    pub(crate) samples: u64,
    pub(crate) seed: u64,
    /// Every position within these is checked by the definition.
    pub(crate) full: Vec<Board>,
    pub(crate) threads: usize,
    /// A board with this many winning moves has its first moves checked again, one by one.
    pub(crate) notable_moves: usize,
}

/// A board with many winning first moves.
pub(crate) struct Notable {
    pub(crate) board: Board,
    pub(crate) winning_moves: usize,
    /// The strips in which each of its first moves was checked.
    pub(crate) strips: Vec<u32>,
}

pub(crate) struct Report {
    pub(crate) findings: Findings,
    pub(crate) boards: u64,
    /// The squares that are not stored, and rest by theorem on a board that is.
    pub(crate) derived: Vec<Board>,
    /// How many boards were merged in without their positions.
    pub(crate) summaries: u64,
    /// Strips whose chunks are damaged, and which were checked no further.
    pub(crate) damaged_strips: Vec<u32>,
    pub(crate) notable: Vec<Notable>,
    /// Each strip, with the board whose every position was checked in it.
    pub(crate) full: Vec<(u32, Board)>,
}

/// Told what is being checked, and the share of that stage that is done.
pub(crate) type Watch<'a> = &'a dyn Fn(&dyn std::fmt::Display, f64);

/// A mismatch is in the report; an error means that the checks could not be made.
pub(crate) fn verify(database: &Path, options: &Options, watch: Watch) -> Result<Report> {
    let (store, mut findings) = (Store::open(database)?, Findings::default());
    let snapshot = store.at_one_moment(|| Snapshot::read(&store, &mut findings))?;
    definition::admit(&options.full, &snapshot.strips)?;
    let workers = Workers::new(database, options.threads, watch)?;
    let unstored = tables::check_rows(&snapshot, &mut findings);
    theorems::check_boards(&snapshot, &mut findings);

    let (mut sound, mut damaged_strips, mut compared) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut pass = pass::Pass::new(&store, &workers, &snapshot.strips)?;
    for stored in &snapshot.strips {
        let Some(contents) = pass.read(stored, &mut findings)? else {
            damaged_strips.push(stored.height);
            continue;
        };
        tables::check_tallies(stored, &contents, &mut findings);
        tables::check_boards(&snapshot, stored, &contents, &mut compared, &mut findings);
        theorems::check_positions(stored, &contents, &mut findings);
        sound.push(stored);
    }

    samples::check(&workers, &sound, options, &mut findings)?;
    let notable = check_notable(&workers, &snapshot, &sound, options.notable_moves, &mut findings)?;
    let full = definition::check_within(&workers, &sound, &options.full, &mut findings)?;
    published::check_boards(&snapshot, &mut findings)?;
    sound.iter().try_for_each(|stored| published::check_positions(&store, stored, &mut findings))?;
    let (boards, derived, summaries) = (snapshot.boards.len() as u64, unstored.derived, unstored.summaries);
    Ok(Report { findings, boards, derived, summaries, damaged_strips, notable, full })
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
