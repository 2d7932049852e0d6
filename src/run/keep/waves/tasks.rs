//! Shares one wave among tasks, which have nothing in common but the work folder.
//!
//! The run starts them all by one command, and waits. Each works out its own share, so they need no word with each
//! other. When their standard input ends, they stop.

use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::solver::Solver;
use crate::cost::{self, Need};
use crate::engine::Threads;
use crate::fault::{Fault, Result};
use crate::rank::Intervals;
use crate::run::context::{Disk, Run};
use crate::run::control::Control;
use crate::run::keep::course::Course;
use crate::run::keep::folder::Book;
use crate::run::{Ending, Settings, Tasks};
use crate::sweep::Kernel;

/// Tasks that were killed are started again, unless so many starts in a row have brought nothing.
const MOST_IDLE_STARTS: u32 = 8;
/// The exit codes of a task that has said what is wrong.
const FAILED: [i32; 2] = [1, 2];

/// Has them do the wave in hand, unless the run stops first.
pub(super) fn share(tasks: &Tasks, run: &Run, book: &Book, wave: &Intervals) -> Result<()> {
    let mut idle_starts = 0;
    while !run.control.is_stopping() && !wave.without(&book.held_and_tallied().1).is_empty() {
        let before = (book.positions(), book.held_and_tallied().0);
        book.save()?;
        let status = start_and_wait(tasks, run.control)?;
        book.tiles.folder.require_no_tasks().and_then(|()| book.read_indexes())?;
        run.control.pace.gauge.added.fetch_add(book.positions() - before.0, Relaxed);
        idle_starts = if before == (book.positions(), book.held_and_tallied().0) { idle_starts + 1 } else { 0 };
        let has_failed = status.code().is_some_and(|code| FAILED.contains(&code)) || idle_starts == MOST_IDLE_STARTS;
        if has_failed && !run.control.is_stopping() {
            return Err(Fault::database(format!(
                "the tasks of wave {} have failed ({status}); mend the cause above, and run the same command again: \
                     earlier work is kept",
                book.wave()
            )));
        }
    }
    Ok(())
}

fn start_and_wait(tasks: &Tasks, control: &Control) -> Result<ExitStatus> {
    let cannot = || Fault::io("run", Path::new(&tasks.program));
    let mut command = Command::new(&tasks.program);
    let mut child =
        command.args(&tasks.arguments).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().map_err(cannot())?;
    loop {
        if let Some(status) = child.try_wait().map_err(cannot())? {
            return Ok(status);
        } else if control.is_stopping() {
            child.stdin = None;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Does one share of the wave in hand. The tasks are numbered from 0.
pub(crate) fn do_share(folder: &Path, settings: &Settings, number: u32) -> Result<Ending> {
    let book = &Book::join(folder, number + 1)?;
    let means = &settings.means_for(&[Need { waves: book.waves, ..Need::of(&book.strip) }])?;
    let disk = Disk::new(folder, settings);
    let course = Course::new((&book.strip, book.waves), book.checks, (means, settings), 0, u64::MAX)?;
    let (control, threads) = (&Control::new(settings, Duration::ZERO, &|_| {}), Threads::new(means.allowance.threads)?);
    let (kernel, row, stored) = (Kernel::chosen()?, Default::default(), Intervals::default());
    let run = Run { settings, database: folder, limits: "", means, kernel, control, threads, disk, row };
    let shares = cost::shares(&book.strip, book.waves, book.wave(), settings.tasks());
    let (share, solver) =
        (shares.into_iter().nth(number as usize).unwrap_or_default(), Solver::new(&run, book, &course, &stored)?);
    let is_done = control.watch(|| solver.saving(|| solver.complete(&share), || Ok(())))?;
    book.save()?;
    match control.why_stopped().filter(|_| !is_done) {
        Some(Ending::DiskLimit) => Err(Fault::disk_full(folder)),
        why => Ok(why.unwrap_or(Ending::Done)),
    }
}
