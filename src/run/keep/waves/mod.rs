//! Solves a strip in a work folder, wave by wave, and commits what follows from it.
//!
//! ```text
//!          .-------- pulled, until no later wave reads them ---------.
//!          v                                                         |
//! a wave --+--> the threads, or tasks on many nodes --> pieces in the folder      solver, tasks
//!                                                          | the full check, if it is asked for
//!                                                          v
//!                                                       the tally --> boards, shapes and checks
//! ```
//!
//! If the positions are to be kept, they go on to the database once they have passed.

mod solver;
mod tasks;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

pub(crate) use tasks::do_share;

use self::solver::Solver;
use super::course::Course;
use super::database;
use super::folder::{Book, Place};
use super::plan::{Keep, StripPlan};
use crate::cost::estimate::BYTES_PER_BOARD;
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Strip};
use crate::run::Ending;
use crate::run::context::{COMMIT_EVERY, Run};
use crate::store::{self, FinishedShape, Store, Writer};
use crate::{Board, Position};

/// Commits take at most one part in so many of the time.
const SECONDS_PER_SECOND_OF_COMMITS: u32 = 30;
/// Of the time of a run with a check, the share that the sweep takes.
const SWEEP_SHARE: f64 = 0.35;

/// Says whether the strip is finished and committed, which it is unless the run is stopping. Each of the shapes is
/// solved in the first widths of the strip.
pub(super) fn solve(
    run: &Run,
    writer: &mut Writer,
    (plan, course): (&StripPlan, &Course),
    place: &Place,
    shapes: &[(Position, Strip)],
) -> Result<bool> {
    let book = Book::open(place, &plan.brief(), course.budget.sizes.tiles.waves)?;
    let (keeps, positions, next_commit) =
        (plan.keep == Keep::Positions, book.positions(), Instant::now() + COMMIT_EVERY);
    let mut results = Results { run, book: &book, plan, keeps, width: 0, first: positions, positions, next_commit };
    let is_done = if keeps {
        solve_and_keep(run, writer, course, &mut results)?
    } else {
        let stored = Intervals::default();
        let solver = Solver::new(run, &book, course, &stored)?;
        solver.saving(|| all_waves(run, &book, course, &solver), || results.keep_up(writer))?
    };
    if !(results.commit(writer, if is_done { shapes } else { &[] })? && is_done) {
        let is_full = run.control.why_stopped() == Some(Ending::DiskLimit) && !run.settings.is_open_ended();
        return if is_full && run.settings.work.is_some() { Err(Fault::disk_full(&place.path)) } else { Ok(false) };
    }
    book.remove().and_then(|()| run.disk.room_in(&place.path, || Ok(0))).map(|_| true)
}

fn all_waves(run: &Run, book: &Book, course: &Course, solver: &Solver) -> Result<bool> {
    while book.wave() < book.waves.count(&book.strip) {
        run.control.pace.note(|pace| pace.detail = wave_in_words(book));
        for ranks in Solver::steps(book) {
            match run.settings.tasks.as_ref().filter(|_| course.is_worth_sharing(&book.strip, &ranks)) {
                Some(tasks) => tasks::share(tasks, run, book, &ranks)?,
                None if solver.complete(&ranks)? => {}
                None => return Ok(false),
            }
        }
        if !book.finish_wave() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn wave_in_words(book: &Book) -> String {
    let count = book.waves.count(&book.strip);
    if count > 1 { format!(", wave {} of {count}", book.wave() + 1) } else { String::new() }
}

/// What the database holds already is checked where it lies.
fn solve_and_keep(run: &Run, writer: &mut Writer, course: &Course, results: &mut Results) -> Result<bool> {
    let book = results.book;
    for ranks in Solver::steps(book) {
        let plan = StripPlan::read(book.strip.clone(), Some(writer.store()))?;
        let solver = Solver::new(run, book, course, &plan.stored)?;
        if !solver.saving(|| solver.complete(&ranks), || results.keep_up(writer))? {
            return Ok(false);
        }
        book.save()?;
        if !database::copy(run, writer, &plan, course.budget, (&book.tiles, &ranks.without(&plan.stored)))? {
            return Ok(false);
        } else if book.held_and_tallied().0.without(&ranks).is_empty() {
            book.remove_tiles()?;
        }
    }
    Ok(true)
}

/// Commits the results of the widths that are finished.
struct Results<'a> {
    run: &'a Run<'a>,
    book: &'a Book,
    plan: &'a StripPlan,
    keeps: bool,
    /// Up to this, they are committed.
    width: u32,
    /// The positions that were tallied at first, and at the last commit.
    first: u64,
    positions: u64,
    next_commit: Instant,
}

impl Results<'_> {
    fn keep_up(&mut self, writer: &mut Writer) -> Result<()> {
        if self.book.checks {
            let checked = (self.book.positions() - self.first) as f64 / (self.book.strip.end() - self.first) as f64;
            let pace = &self.run.control.pace;
            let swept = if self.plan.missing() == 0 { checked } else { pace.share_of_step() };
            pace.note(|pace| pace.share_done = Some(SWEEP_SHARE * swept + (1.0 - SWEEP_SHARE) * checked));
        }
        if Instant::now() >= self.next_commit { self.commit(writer, &[]).map(drop) } else { Ok(()) }
    }

    /// Says whether it could. If not, the run is stopping.
    fn commit(&mut self, writer: &mut Writer, shapes: &[(Position, Strip)]) -> Result<bool> {
        let (Self { run, book, keeps, .. }, began) = (&*self, Instant::now());
        let (strip, positions) = (&book.strip, book.positions());
        // A board whose positions are on their way must not pass for a summary.
        let width = book.width().min(if *keeps { writer.store().strip_width(strip.id())? } else { u32::MAX });
        let whole =
            Board::new(strip.height() as u32, width).ok().filter(|_| strip.board().is_some() && width > self.width);
        let bytes = whole.map_or(0, |it| 2 * BYTES_PER_BOARD * u64::from(it.height()) * u64::from(width - self.width));
        let record = |store: &Store| {
            if let Some(whole) = whole {
                store::record_summaries(store, whole, self.width, &book.tally(width), run.id())?;
            }
            let finished = shapes.iter().map(|(shape, part)| {
                let finished = FinishedShape::tallied(shape, part, book.tally(part.width()), run.id())?;
                Ok(FinishedShape { has_positions: *keeps, ..finished })
            });
            store::record_shapes(store, &finished.collect::<Result<Vec<_>>>()?)?;
            if book.checks && (whole.is_some() || !shapes.is_empty()) {
                store::record_checks(store, &Strip::of(strip.layout().clone(), width), self.width, run.id())?;
            }
            // Stored positions are counted as they are stored.
            Ok(if *keeps { 0 } else { positions - self.positions })
        };
        if !(run.has_room(writer, bytes)? && run.commit(writer, bytes, record)?) {
            return Ok(false);
        }
        self.next_commit =
            began + COMMIT_EVERY.max(SECONDS_PER_SECOND_OF_COMMITS * began.elapsed()).min(Duration::from_secs(30));
        (self.width, self.positions) = (width.max(self.width), positions);
        Ok(true)
    }
}
