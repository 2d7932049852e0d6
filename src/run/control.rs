//! What the threads of a run share: the clock, the reason to stop, and the events that they report.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::pace::{Pace, Progress};
use super::{Ending, JobReport, Settings};
use crate::engine::locked;
use crate::fault::{Fault, Result};
use crate::store::Obstacle;
use crate::{Bite, Board};

const TICK: Duration = Duration::from_millis(100);
/// A longer gap between two looks at the clock means that the machine or the process slept.
const LONGEST_TICK: Duration = Duration::from_secs(1);
/// How long a run that is stopping may go on for the sake of work that it would otherwise lose.
pub(super) const GRACE: Duration = Duration::from_secs(1);
/// Planning counts against the time limit, but always leaves a run this long, so that it gets somewhere.
const LEAST_TIME: Duration = Duration::from_millis(500);

pub(crate) enum Event<'a> {
    /// Several times a second, on the thread that began the run.
    Progress(Progress),
    /// Several times a second, for as long as it lasts.
    Waiting(Obstacle),
    JobBegun(&'a JobReport),
    /// One of several strips.
    Finished(&'a str),
    /// Something that the run has found wrong, or is doing about it.
    Remark(&'a str),
    /// A board has gained a move and now has these, which are committed.
    SeveralMoves(Board, &'a [Bite]),
}

pub(super) type Listener<'a> = &'a (dyn Fn(Event) + Sync);

pub(super) struct Control<'a> {
    interrupted: &'a AtomicBool,
    time_limit: Option<Duration>,
    pub(super) tell: Listener<'a>,
    pub(super) pace: Pace,
    /// The last look at the clock, and the time awake until then.
    clock: Mutex<(Instant, Duration)>,
    stopping: AtomicBool,
    stopped: OnceLock<(Ending, Instant)>,
    failure: Mutex<Option<Fault>>,
}

impl<'a> Control<'a> {
    pub(super) fn new(settings: &'a Settings, planning: Duration, tell: Listener<'a>) -> Self {
        let time_limit = settings.time_limit.map(|limit| limit.saturating_sub(planning).max(limit.min(LEAST_TIME)));
        let (pace, stopping, stopped, failure) = Default::default();
        let clock = Mutex::new((Instant::now(), Duration::ZERO));
        Self { interrupted: &settings.interrupted, time_limit, tell, pace, clock, stopping, stopped, failure }
    }

    /// Does the work on another thread, and meanwhile keeps the clock and reports the progress.
    pub(super) fn watch<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.beside(work, |goes_on| {
            while goes_on(TICK) {
                (self.tell)(Event::Progress(self.progress()));
            }
            Ok(())
        })
    }

    /// Does the work on another thread and `meanwhile` on this one, which can wait up to some time for the work to end,
    /// and learn whether it still goes on. If either fails, the run stops.
    pub(super) fn beside<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T> + Send,
        meanwhile: impl FnOnce(&dyn Fn(Duration) -> bool) -> Result<()>,
    ) -> Result<T> {
        let (working, ended) = mpsc::channel::<()>();
        let work = || {
            let _working = working;
            self.guard(work)
        };
        let result = std::thread::scope(|threads| -> Result<_> {
            let worker = std::thread::Builder::new().spawn_scoped(threads, work).map_err(Fault::no_threads)?;
            self.guard(|| meanwhile(&|time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout)));
            Ok(worker.join().ok().flatten())
        })?;
        let failure = locked(&self.failure).take();
        failure.map_or_else(|| result.ok_or_else(thread_failed), Err)
    }

    /// The first error or panic is kept.
    fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Option<T> {
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        let fail = |fault| {
            locked(&self.failure).get_or_insert(fault);
            self.stopping.store(true, Ordering::Relaxed);
        };
        result.unwrap_or_else(|_| Err(thread_failed())).map_err(fail).ok()
    }

    /// The seconds awake. Each look at the clock acts on the time limit and on signals.
    pub(super) fn seconds(&self) -> f64 {
        let mut clock = locked(&self.clock);
        let now = Instant::now();
        *clock = (now, clock.1 + (now - clock.0).min(LONGEST_TICK));
        if self.interrupted.load(Ordering::Relaxed) {
            self.stop(Ending::Signal);
        } else if self.time_limit.is_some_and(|limit| clock.1 >= limit) {
            self.stop(Ending::TimeLimit);
        }
        clock.1.as_secs_f64()
    }

    pub(super) fn progress(&self) -> Progress {
        self.pace.progress(self.seconds())
    }

    pub(super) fn remark(&self, what: impl AsRef<str>) {
        (self.tell)(Event::Remark(what.as_ref()));
    }

    pub(super) fn stop(&self, why: Ending) {
        self.stopped.get_or_init(|| (why, Instant::now()));
        self.stopping.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    /// Whether it is stopping, and may go on no longer.
    pub(super) fn is_overdue(&self) -> bool {
        self.is_stopping() && self.stopped.get().is_none_or(|(_, since)| since.elapsed() >= GRACE)
    }

    pub(super) fn why_stopped(&self) -> Option<Ending> {
        self.stopped.get().map(|&(why, _)| why)
    }

    /// A run waits for readers without end, but one that is stopping waits only briefly, and only to commit.
    pub(super) fn keeps_waiting(&self, obstacle: Obstacle) -> bool {
        (self.tell)(Event::Waiting(obstacle));
        if obstacle == Obstacle::Commit { !self.is_overdue() } else { !self.is_stopping() }
    }
}

fn thread_failed() -> Fault {
    Fault::internal("a thread of the run failed")
}
