//! Keeps two promises for every command: it is not silent for long, and it stops promptly when it is asked to.
//!
//! Work that shows its own progress also heeds a stop, and keeps what it has done. Before that a command only
//! reads and plans, so it can simply be ended.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(100);
const SILENCE: Duration = Duration::from_secs(2);
/// How long a command may take to notice a stop by itself.
pub(in crate::cli) const GRACE: Duration = Duration::from_secs(1);

/// Whoever sets this asks the command to stop.
pub(in crate::cli) static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static TIME_LIMIT: OnceLock<Duration> = OnceLock::new();
static HAS_NEWS: AtomicBool = AtomicBool::new(false);
static HAS_WORK_IN_HAND: AtomicBool = AtomicBool::new(false);
static IS_WAITING: AtomicBool = AtomicBool::new(false);

/// What the watchdog asks of the command line.
pub(in crate::cli) enum Alarm {
    /// Say that the command is still at work, after so long.
    Silent(Duration),
    /// End the process.
    Overdue { is_time_limit: bool },
}

/// The user has just been told something.
pub(super) fn note_news() {
    HAS_NEWS.store(true, Relaxed);
}

/// From now on the command has something to keep, and stops by itself.
pub(in crate::cli) fn note_work_in_hand() {
    HAS_WORK_IN_HAND.store(true, Relaxed);
    note_news();
}

pub(in crate::cli) fn limit_time(limit: Option<Duration>) {
    limit.inspect(|&limit| _ = TIME_LIMIT.set(limit));
}

/// Runs a command. If no thread can be had, it runs unwatched.
pub(in crate::cli) fn watching<T>(alarm: impl Fn(Alarm) + Sync, command: impl FnOnce() -> T) -> T {
    let (running, ended) = mpsc::channel::<()>();
    let alarm = &alarm;
    let watch = move || {
        // Ticks are counted, so that time asleep is not.
        let (started, mut awake, mut quiet, mut stopping) =
            (Instant::now(), Duration::ZERO, Duration::ZERO, Duration::ZERO);
        let mut patience = SILENCE;
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            awake += TICK;
            stopping += TICK * u32::from(STOP.load(Relaxed));
            let is_time_limit = TIME_LIMIT.get().is_some_and(|&limit| awake >= limit.saturating_add(GRACE));
            if (is_time_limit || stopping >= GRACE) && !HAS_WORK_IN_HAND.load(Relaxed) {
                alarm(Alarm::Overdue { is_time_limit });
            }
            quiet += TICK;
            if HAS_NEWS.swap(false, Relaxed) || IS_WAITING.load(Relaxed) {
                (quiet, patience) = (Duration::ZERO, SILENCE);
            } else if quiet >= patience {
                alarm(Alarm::Silent(started.elapsed()));
                HAS_NEWS.store(false, Relaxed);
                patience = quiet + (quiet / 3).max(SILENCE);
            }
        }
    };
    std::thread::scope(|threads| {
        let _running = running;
        _ = std::thread::Builder::new().stack_size(1 << 17).spawn_scoped(threads, watch);
        command()
    })
}

/// A standard stream. Time spent waiting for the user, or for a pager, is not silence.
pub(in crate::cli) struct Patient<S>(pub(in crate::cli) S);

pub(in crate::cli) fn waiting<T>(wait: impl FnOnce() -> T) -> T {
    IS_WAITING.store(true, Relaxed);
    let result = wait();
    IS_WAITING.store(false, Relaxed);
    result
}

impl<S: Read> Read for Patient<S> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        waiting(|| self.0.read(bytes))
    }
}

impl<S: Write + io::IsTerminal> Write for Patient<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        HAS_NEWS.fetch_or(self.0.is_terminal(), Relaxed);
        waiting(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        waiting(|| self.0.flush())
    }
}
