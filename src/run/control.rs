//! What the threads of a run share: the reason to stop, the clock, and the events that they report.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use crate::engine::locked;
use crate::fault::{Fault, Result};
use crate::store::Obstacle;

/// A longer gap between two looks at the clock means that the machine or the process slept.
const LONGEST_TICK: Duration = Duration::from_secs(1);

/// How a run ended. After any but the first, the same run resumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Every board of the region is finished.
    Done,
    /// A signal stopped it, or the caller did.
    Signal,
    /// It reached its time limit.
    TimeLimit,
    /// It reached its disk limit, or the disk is nearly full.
    DiskLimit,
}

impl Ending {
    /// As in the table of runs.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Signal => "signal",
            Self::TimeLimit => "time limit",
            Self::DiskLimit => "disk limit",
        }
    }
}

/// Where a run stands.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The share of this run's work that is done, from 0 to 1.
    pub fraction: f64,
    /// How fast it has gone so far.
    pub positions_per_second: f64,
    /// An estimate, once the run has a pace to go by.
    pub seconds_left: Option<f64>,
    /// The limit of the strip in hand, and the width up to which it is finished.
    pub(crate) strip: String,
    pub(crate) width: u32,
    /// While it only reads stored P-positions back into the shadows: the share of them read.
    pub(crate) resuming: Option<f64>,
}

pub(crate) enum Event<'a> {
    /// Several times a second.
    Progress(Progress),
    /// Several times a second, for as long as it lasts.
    Waiting(Obstacle),
    StripFinished(&'a str),
    /// Something that a repair has found or is doing.
    Repair(&'a str),
}

pub(super) struct Control<'a> {
    interrupted: &'a AtomicBool,
    time_limit: Option<Duration>,
    pub(super) report: &'a (dyn Fn(Event) + Sync),
    /// The last look at the clock, and the time awake until then.
    clock: Mutex<(Instant, Duration)>,
    stopping: AtomicBool,
    stopped: OnceLock<(Ending, Instant)>,
    failure: Mutex<Option<Fault>>,
}

impl<'a> Control<'a> {
    pub(super) fn new(
        interrupted: &'a AtomicBool,
        time_limit: Option<Duration>,
        report: &'a (dyn Fn(Event) + Sync),
    ) -> Self {
        let clock = Mutex::new((Instant::now(), Duration::ZERO));
        Self {
            interrupted,
            time_limit,
            report,
            clock,
            stopping: false.into(),
            stopped: OnceLock::new(),
            failure: None.into(),
        }
    }

    /// The seconds awake. It must be called several times a second, and acts on limits and signals.
    pub(super) fn tick(&self) -> f64 {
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

    pub(super) fn stop(&self, why: Ending) {
        self.stopped.get_or_init(|| (why, Instant::now()));
        self.stopping.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    pub(super) fn why_stopped(&self) -> Option<Ending> {
        self.stopped.get().map(|&(why, _)| why)
    }

    /// Runs part of the job. Its error or panic stops the run, and the first is kept.
    pub(super) fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Option<T> {
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        let result = result.unwrap_or_else(|_| Err(Fault::internal("a thread of the run failed")));
        let fail = |error| {
            locked(&self.failure).get_or_insert(error);
            self.stopping.store(true, Ordering::Relaxed);
        };
        result.map_err(fail).ok()
    }

    pub(super) fn take_failure(&self) -> Result<()> {
        locked(&self.failure).take().map_or(Ok(()), Err)
    }

    /// A run waits for readers without end, but one that is stopping waits only briefly.
    pub(super) fn keeps_waiting(&self, obstacle: Obstacle) -> bool {
        self.tick();
        (self.report)(Event::Waiting(obstacle));
        let in_grace = |&(_, since): &(Ending, Instant)| obstacle == Obstacle::Commit && since.elapsed().as_secs() < 2;
        !self.is_stopping() || self.stopped.get().is_some_and(in_grace)
    }
}
