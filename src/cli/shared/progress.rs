//! Shows how a run is going: a bar on a terminal, and sparse timestamped lines anywhere else.

use std::fmt::Display;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use indicatif::{ProgressBar, ProgressStyle};

use super::{console, watchdog};

const STEPS: u64 = 1000;
/// Lines start this often, and thin out as the run goes on.
const LINE_EVERY: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(600));
const WARN_EVERY: Duration = Duration::from_secs(60);

pub(in crate::cli) struct Meter {
    bar: ProgressBar,
    started: Instant,
    /// When the last line of progress, and the last warning, were written.
    last: Mutex<(Instant, Option<Instant>)>,
}

impl Meter {
    pub(in crate::cli) fn new() -> Self {
        let style = ProgressStyle::with_template("{percent:>3}% {bar:16} {wide_msg}");
        let bar = ProgressBar::new(STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, started: Instant::now(), last: Mutex::new((Instant::now(), None)) }
    }

    /// A line that stays.
    pub(in crate::cli) fn say(&self, message: impl Display) {
        if self.bar.is_hidden() {
            log(message);
        } else {
            self.bar.suspend(|| console::say(message));
        }
    }

    /// A line that may be given many times a second, and is written once a minute.
    pub(in crate::cli) fn warn(&self, message: impl Display) {
        watchdog::note_work_in_hand();
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if last.1.is_none_or(|warned| warned.elapsed() >= WARN_EVERY) {
            last.1 = Some(Instant::now());
            self.say(message);
        }
    }

    /// Shows the share that is done, from 0 to 1. It may be called many times a second.
    pub(in crate::cli) fn show(&self, fraction: f64, message: impl FnOnce() -> String) {
        watchdog::note_work_in_hand();
        if !self.bar.is_hidden() {
            self.bar.set_position((fraction * STEPS as f64) as u64);
            return self.bar.set_message(message());
        }
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if last.0.elapsed() >= (self.started.elapsed() / 3).clamp(LINE_EVERY.0, LINE_EVERY.1) {
            last.0 = Instant::now();
            self.say(format_args!("{:.1}% {}", 100.0 * fraction, message()));
        }
    }
}

/// A line with the time before it.
pub(in crate::cli) fn log(message: impl Display) {
    console::say(format_args!("{} {message}", humantime::format_rfc3339_seconds(SystemTime::now())));
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
