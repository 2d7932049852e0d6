//! Sweeps some ranks of the wave in hand into a work folder and, under a check, puts them through it.

use std::ops::Range;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use crate::Error;
use crate::codec::{Chunk, Flaw};
use crate::engine::{Found, Sink, Source};
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Tallier, Tally, positions_in};
use crate::run::Ending;
use crate::run::context::Run;
use crate::run::keep::course::Course;
use crate::run::keep::database::Committed;
use crate::run::keep::folder::Book;
use crate::verify::{Checker, Round};

const SAVE_EVERY: Duration = Duration::from_millis(500);
/// A strip of one wave is checked in steps, so that a stopped run has boards to show. Each step first reads back all
/// that came before, so each is this many times as large as the last.
const GROWTH: u64 = 4;
const LEAST_STEP: u64 = 1 << 30;
/// The headers of a tile's chunks, and its share of the index.
const DISK_BYTES_PER_CHUNK: usize = 40;

pub(super) struct Solver<'a> {
    run: &'a Run<'a>,
    book: &'a Book,
    course: &'a Course,
    /// The ranks that the database holds, if they count.
    stored: &'a Intervals,
    committed: Committed<'a>,
    tallier: Tallier<'a>,
    /// The bytes that may still be written.
    room: AtomicI64,
}

impl<'a> Solver<'a> {
    pub(super) fn new(run: &'a Run<'a>, book: &'a Book, course: &'a Course, stored: &'a Intervals) -> Result<Self> {
        let (committed, tallier) =
            (Committed::new(run.database, book.strip.id(), &course.budget), Tallier::new(&book.strip));
        let solver = Self { run, book, course, stored, committed, tallier, room: 0.into() };
        let (held, tallied) = book.held_and_tallied();
        match tallied.without(&held).without(stored).iter().next() {
            Some(lost) => Err(book.tiles.folder.damaged(format_args!("the piece at rank {} is missing", lost.start))),
            None => solver.look_at_the_disk().map(|()| solver),
        }
    }

    /// Does the work on another thread. This one saves it as it goes, and then calls `keep_up`.
    pub(super) fn saving(
        &self,
        work: impl FnOnce() -> Result<bool> + Send,
        mut keep_up: impl FnMut() -> Result<()>,
    ) -> Result<bool> {
        let mut tend = || self.save().and_then(|()| keep_up());
        let is_done = self
            .run
            .control
            .beside(work, |goes_on| std::iter::from_fn(|| goes_on(SAVE_EVERY).then(&mut tend)).collect());
        if matches!(is_done, Ok(true)) {
            return is_done;
        }
        let saved = self.book.save();
        is_done.and_then(|is_done| saved.map(|()| is_done))
    }

    fn save(&self) -> Result<()> {
        self.book.save().and_then(|()| self.look_at_the_disk())
    }

    fn look_at_the_disk(&self) -> Result<()> {
        let folder = &self.book.tiles.folder;
        let room = self.run.disk.room_in(&folder.path, || folder.bytes())?;
        self.room.store(room.try_into().unwrap_or(i64::MAX), Relaxed);
        Ok(())
    }

    /// The sets of ranks in which to take the wave in hand.
    pub(super) fn steps(book: &Book) -> Vec<Intervals> {
        let strip = &book.strip;
        if book.waves.rows > 0 || !book.checks {
            return vec![book.waves.pieces(strip, book.wave()).into_iter().collect()];
        }
        let before = |&end: &u64| {
            Some(strip.block(strip.height(), strip.width_below(end / GROWTH))).filter(|&it| it >= LEAST_STEP)
        };
        let ends: Vec<u64> = std::iter::successors(Some(strip.end()), before).collect();
        ends.into_iter().rev().map(|end| (0..end).into()).collect()
    }

    /// Says whether they are all tallied, which they are unless the run is stopping.
    pub(super) fn complete(&self, ranks: &Intervals) -> Result<bool> {
        let (strip, (held, tallied)) = (&self.book.strip, self.book.held_and_tallied());
        let missing = ranks.without(if self.book.checks { &held } else { &tallied }).without(self.stored);
        let all_else = Intervals::from(0..strip.end()).without(&missing);
        if !missing.is_empty() && !self.run.sweep(strip, &all_else, self.course.budget.sizes, self)? {
            return Ok(false);
        } else if self.book.checks {
            self.check(&ranks.without(&tallied), missing.is_empty())?;
        }
        Ok(ranks.without(&self.book.held_and_tallied().1).is_empty())
    }

    fn check(&self, ranks: &Intervals, is_news: bool) -> Result<()> {
        let (control, threads) = (self.run.control, &self.run.threads);
        let is_overdue = || control.is_overdue();
        let checker = Checker::new(&self.book.strip, &is_overdue);
        let round = Round::new(&checker, ranks, threads.count(), self.course.check_bytes / threads.count() as u64);
        let read = |ranks, visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>| {
            if is_overdue() { Err(Fault::Interrupted) } else { self.chunks(ranks, visit) }
        };
        let pass = |ranks: Range<u64>, listed: &[usize]| {
            control.pace.gauge.added.fetch_add(if is_news { positions_in(&ranks) } else { 0 }, Relaxed);
            self.book.add_checked(ranks.clone(), self.tally_of(ranks.start, listed));
            !control.is_stopping()
        };
        let found = threads.on_each(|| round.check(&read, pass)).into_iter().collect::<Result<Vec<_>>>()?;
        // Pieces are taken in order, so the first wrong position of all is among those found.
        let Some((rank, what)) = found.into_iter().flatten().min() else { return Ok(()) };
        let (place, fix) = match self.stored.contains(rank) {
            true => (self.run.database, "keep the file for a report, and enumerate into a new one"),
            false => {
                (&*self.book.tiles.folder.path, "keep the folder for a report, or delete it to compute the strip again")
            }
        };
        Err(Fault::Plain(Error::Damaged(format!(
            "the full check fails in {}, {what}. Nothing that rests on it was committed. It is a fault in chomp or in \
             the machine: {fix}",
            place.display()
        ))))
    }

    /// So the results come from the very positions that have passed.
    fn tally_of(&self, start: u64, listed: &[usize]) -> Tally {
        let mut tally = Tally::default();
        for run in listed.chunks(1 << 16).flat_map(|some| some.chunk_by(|a, b| a >> 31 == b >> 31)) {
            let offsets: Vec<u32> = run.iter().map(|at| (at - run[0]) as u32).collect();
            tally.absorb(&self.tallier.tally(start + run[0] as u64, &offsets));
        }
        tally
    }
}

impl Sink for Solver<'_> {
    fn take(&self, found: Found) -> Result<bool> {
        let chunks = found.packed(self.book.strip.id());
        let bytes = chunks.iter().map(|chunk| chunk.data.len() + DISK_BYTES_PER_CHUNK).sum::<usize>() as i64;
        let has_room = || self.room.fetch_sub(bytes, Relaxed) >= bytes;
        // A save may delete some pieces.
        if !(has_room() || self.save().map(|()| has_room())?) {
            self.run.control.stop(Ending::DiskLimit);
            return Ok(false);
        }
        let tally = (!self.book.checks).then(|| self.tallier.tally(found.origin, found.offsets));
        self.book.add_tile(found.ranks, &chunks, tally, self.run.settings.tasks()).map(|()| true)
    }
}

impl Source for Solver<'_> {
    fn chunks(&self, ranks: Range<u64>, visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()> {
        let mut next = ranks.start;
        for gap in self.stored.gaps(ranks.clone()) {
            self.committed.chunks(next..gap.start, visit)?;
            next = gap.end;
            self.book.tiles.chunks(gap, visit)?;
        }
        self.committed.chunks(next..ranks.end, visit)
    }
}
