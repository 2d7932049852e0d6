//! How far a run has got. *Work* is in seconds of one thread on the reference machine.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::report::Estimate;
use crate::engine::{Gauge, locked};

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
    /// What is in hand, such as `10x42 to width 30`. It is empty before the first step.
    pub(crate) step: String,
    /// While it only reads stored P-positions back into the shadows: the share of them read.
    pub(crate) resuming: Option<f64>,
}

#[derive(Default)]
pub(super) struct Pace {
    /// Of the step in hand.
    pub(super) gauge: Gauge,
    state: Mutex<State>,
}

#[derive(Default)]
pub(super) struct State {
    step: Option<Estimate>,
    /// Words to follow the step's name.
    pub(super) detail: String,
    /// The ranks that the step reads back before it sweeps.
    pub(super) stored: u64,
    /// The work that the step has left, if its positions do not tell.
    pub(super) work_left: Option<f64>,
    /// Or the share of its work that is done.
    pub(super) share_done: Option<f64>,
    positions_before: u64,
    work_before: f64,
    work_after: f64,
    /// The first sight of new positions, as (seconds, positions, work): rates leave out the resuming.
    start: Option<(f64, u64, f64)>,
}

impl State {
    fn work_left_after(&self, positions: u64) -> f64 {
        self.step.as_ref().map_or(0.0, |step| step.work_left(positions))
    }
}

impl Pace {
    /// The step before it is done.
    pub(super) fn begin(&self, step: &Estimate, work_after: f64) {
        let mut state = locked(&self.state);
        self.gauge.done_below.store(0, Relaxed);
        *state = State {
            step: Some(step.clone()),
            positions_before: state.positions_before + self.gauge.added.swap(0, Relaxed),
            work_before: state.work_before + state.work_left_after(0),
            work_after,
            start: state.start,
            ..State::default()
        };
    }

    pub(super) fn note(&self, change: impl FnOnce(&mut State)) {
        change(&mut locked(&self.state));
    }

    /// The share of the step's positions that are swept.
    pub(super) fn share_of_step(&self) -> f64 {
        let positions = locked(&self.state).step.as_ref().map_or(1, |step| step.positions.max(1));
        (self.gauge.added.load(Relaxed) as f64 / positions as f64).min(1.0)
    }

    pub(super) fn progress(&self, seconds: f64) -> Progress {
        let (mut state, added) = (locked(&self.state), self.gauge.added.load(Relaxed));
        let whole_step = state.work_left_after(0);
        let left = state
            .work_left
            .or(state.share_done.map(|share| whole_step * (1.0 - share).max(0.0)))
            .unwrap_or_else(|| state.work_left_after(added))
            .min(whole_step);
        let now = (seconds, state.positions_before + added, state.work_before + whole_step - left);
        let start = if now.1 == 0 { now } else { *state.start.get_or_insert(now) };
        let (seconds, work, left) = (now.0 - start.0, now.2 - start.2, left + state.work_after);
        let read_back = self.gauge.done_below.load(Relaxed) as f64 / state.stored as f64;
        Progress {
            fraction: now.2 / (now.2 + left).max(f64::MIN_POSITIVE),
            positions_per_second: now.1.saturating_sub(start.1) as f64 / seconds.max(1e-3),
            seconds_left: (seconds > 0.25 && work > 0.0).then(|| left * seconds / work),
            step: state.step.as_ref().map_or(String::new(), |step| format!("{}{}", step.name, state.detail)),
            resuming: (added == 0 && state.stored > 0).then(|| read_back.min(1.0)),
        }
    }
}
