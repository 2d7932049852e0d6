//! What a run will take, and what it did.

use super::Ending;
use crate::Position;
use crate::cost::{self, Budget};
use crate::fault::Result;
use crate::rank::Strip;
use crate::sweep::Kernel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JobKind {
    Outcomes,
    Hooks,
    NimValues,
}

impl JobKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Outcomes => "outcomes",
            Self::Hooks => "hooks",
            Self::NimValues => "nim-values",
        }
    }
}

/// What is left of one step of a job.
#[derive(Clone, Debug)]
pub(crate) struct Estimate {
    pub(crate) name: String,
    pub(crate) limit: Position,
    pub(crate) positions: u64,
    /// The work that is left before each of some equal shares of the positions.
    pub(super) work: Vec<f64>,
    pub(crate) memory_bytes: u64,
    /// What it adds to the database, and what it takes of the disk only while it lasts.
    pub(crate) lasting_bytes: u64,
    pub(super) passing_bytes: u64,
    /// The part of those without which it gets nowhere.
    pub(super) least_bytes: u64,
    /// It has too little memory to finish in any reasonable time.
    pub(super) crawls: bool,
}

impl Estimate {
    /// For a strip, with no disk yet.
    pub(super) fn new(strip: &Strip, budget: &Budget, positions: u64, work: Vec<f64>) -> Result<Self> {
        let (name, limit) = (strip.to_string(), Position::new(strip.outline())?);
        let (memory_bytes, crawls) = (budget.expected_bytes, budget.crawls);
        Ok(Self {
            name,
            limit,
            positions,
            work,
            memory_bytes,
            lasting_bytes: 0,
            passing_bytes: 0,
            least_bytes: 0,
            crawls,
        })
    }

    /// In seconds of one thread on the reference machine, once so many of its positions are done.
    pub(crate) fn work_left(&self, done: u64) -> f64 {
        let shares = done as f64 / self.positions.max(1) as f64 * self.work.len() as f64;
        let [before, after] = [0, 1].map(|next| self.work.get(shares as usize + next).copied().unwrap_or(0.0));
        before + (after - before) * shares.fract()
    }
}

/// An amount of a job.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Amount {
    pub(crate) steps: u64,
    pub(crate) positions: u64,
    pub(crate) seconds: f64,
}

#[derive(Clone)]
pub(crate) struct JobReport {
    pub(crate) kind: JobKind,
    /// The forecast, in order.
    pub(crate) steps: Vec<Estimate>,
    /// `None` until it is begun.
    pub(crate) done: Option<Amount>,
}

fn sum(amounts: impl Iterator<Item = u64>) -> u64 {
    amounts.fold(0, u64::saturating_add)
}

impl JobReport {
    pub(crate) fn positions(&self) -> u64 {
        sum(self.steps.iter().map(|step| step.positions))
    }

    pub(crate) fn work(&self) -> f64 {
        self.steps.iter().map(|step| step.work_left(0)).sum()
    }

    pub(crate) fn memory_bytes(&self) -> u64 {
        self.steps.iter().map(|step| step.memory_bytes).max().unwrap_or(0)
    }

    pub(crate) fn lasting_bytes(&self) -> u64 {
        sum(self.steps.iter().map(|step| step.lasting_bytes))
    }

    pub(crate) fn passing_bytes(&self) -> u64 {
        self.steps.iter().map(|step| step.passing_bytes).max().unwrap_or(0)
    }
}

/// Before the run it has only the forecast.
pub(crate) struct Report {
    pub(crate) jobs: Vec<JobReport>,
    pub(crate) threads: usize,
    pub(crate) kernel: Kernel,
    pub(crate) memory_budget: u64,
    pub(crate) free_disk: u64,
    /// What the empty tables of a new database take.
    pub(crate) schema_bytes: u64,
    pub(crate) ending: Ending,
    pub(crate) seconds: f64,
}

impl Report {
    /// The bytes that the run is expected to use at its peak.
    pub(crate) fn memory_bytes(&self) -> u64 {
        self.jobs.iter().map(JobReport::memory_bytes).max().unwrap_or(0)
    }

    /// The most that it is expected to have added to the disk at any moment.
    pub(crate) fn disk_bytes(&self) -> u64 {
        let passing = self.jobs.iter().map(JobReport::passing_bytes).max();
        sum(self.jobs.iter().map(JobReport::lasting_bytes).chain(passing).chain([self.schema_bytes]))
    }

    /// What so much work is expected to take on this machine.
    pub(crate) fn seconds_for(&self, work: f64) -> f64 {
        cost::seconds_here(work, self.threads.min(crate::machine::cores()), self.kernel)
    }
}
