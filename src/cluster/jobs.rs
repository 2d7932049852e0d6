//! What each job needs, from the estimates behind `enumerate --dry-run`, and what it asks Slurm for.

use super::{Piece, Request};
use crate::fault::Fault;
use crate::run::Settings;
use crate::{Position, words};

/// For estimates, when a job takes a whole node of unknown size.
pub(crate) const ASSUMED_CPUS: usize = 32;
/// A job asks for this many times its estimate, and these seconds more. One that runs out is requeued.
const TIME_MARGIN: (f64, f64) = (3.0, 600.0);
/// Memory beyond the budget of `enumerate`: for a merge beside it, and for each thread of `verify`.
const SPARE_MEMORY: (u64, u64) = (300_000_000, 8_000_000);

/// The job that solves and verifies one piece.
pub(crate) struct SlurmJob {
    pub(crate) piece: Piece,
    /// Those of a share.
    pub(super) hooks: Vec<Position>,
    /// What is left to do, and the disk that it adds.
    pub(crate) positions: u64,
    pub(crate) seconds: f64,
    pub(crate) cpu_seconds: f64,
    pub(crate) bytes_to_add: u64,
    /// The size of the finished strip.
    pub(super) bytes: u64,
    /// The `--memory` of `enumerate`, and that of the whole job.
    pub(super) budget: u64,
    pub(crate) memory: u64,
    /// The jobs of one lane run one after another.
    pub(super) lane: usize,
    pub(crate) read_bytes: u64,
}

impl Request {
    /// The time that a job with this estimate asks for.
    pub(crate) fn minutes_for(&self, seconds: f64) -> u64 {
        (((seconds * TIME_MARGIN.0 + TIME_MARGIN.1) / 60.0).ceil() as u64).min(self.time_limit.as_secs() / 60)
    }
}

/// The most that a job may ask for, with its memory split between its solver and the rest.
pub(super) struct Resources {
    pub(super) cpus: usize,
    most: u64,
    spare: u64,
}

impl Resources {
    pub(super) fn new(request: &Request) -> Self {
        let cpus = request.cpus.unwrap_or(ASSUMED_CPUS);
        let spare = SPARE_MEMORY.0 + SPARE_MEMORY.1 * cpus as u64;
        // On the first of several nodes, the run itself waits beside a task.
        let spare = spare + request.nodes.map_or(0, |_| request.memory / 5);
        Self { cpus, most: request.memory.saturating_sub(spare), spare }
    }

    /// For a forecast of the solver's run.
    pub(super) fn settings(&self) -> Settings {
        Settings { threads: Some(self.cpus), memory: Some(self.most), runs_elsewhere: true, ..Settings::default() }
    }

    /// With no work yet, for a solver that is expected to use so many bytes.
    pub(super) fn job(&self, piece: Piece, expected: u64) -> SlurmJob {
        let budget = expected.saturating_mul(2).saturating_add(SPARE_MEMORY.0).min(self.most);
        let (hooks, positions, seconds, cpu_seconds, bytes_to_add, bytes, lane) = Default::default();
        SlurmJob {
            piece,
            hooks,
            positions,
            seconds,
            cpu_seconds,
            bytes_to_add,
            bytes,
            budget,
            memory: budget + self.spare,
            lane,
            read_bytes: 0,
        }
    }

    pub(super) fn explain(&self, fault: Fault) -> Fault {
        match fault {
            Fault::TooLittleMemory { least_megabytes, .. } => Fault::input(format!(
                "--memory is too low, since a job keeps {} of it for its other steps: {fault}; the least that will do is --memory {}M",
                words::size(self.spare),
                least_megabytes + self.spare.div_ceil(1_000_000)
            )),
            other => other,
        }
    }
}
