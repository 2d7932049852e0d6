//! How fast this machine is, beside the reference machine.

use std::sync::OnceLock;
use std::time::Instant;

use super::Budget;
use crate::engine::{Memory, Threads};
use crate::rank::Strip;
use crate::sweep::Kernel;

const SECONDS_TO_START: f64 = 0.02;
/// The height and width of a trial strip, and its seconds on the reference machine.
const TRIAL: (u32, u32, f64) = (10, 16, 2.9e-3);

/// The seconds that this machine would take for some work. The first call times a small trial.
pub(crate) fn seconds_here(work: f64, threads: usize, kernel: Kernel) -> f64 {
    static SLOWNESS: OnceLock<f64> = OnceLock::new();
    let slowness = SLOWNESS.get_or_init(|| {
        let strip = Strip::new(TRIAL.0, TRIAL.1);
        let time = |_| {
            let (sizes, started) = (Budget::new(&strip, 1, 1 << 30, 0)?.sizes, Instant::now());
            Memory::solve(&strip, kernel, sizes, &Threads::new(1).ok()?, &|| false).ok()?;
            Some(started.elapsed().as_secs_f64() / TRIAL.2)
        };
        (0..5).filter_map(time).reduce(f64::min).unwrap_or(1.0)
    });
    SECONDS_TO_START + work * slowness / threads as f64
}
