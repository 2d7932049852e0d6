//! What a run will take, and what it did.

use crate::Position;
use crate::cost::estimate::MOST_POSITIONS_MEASURED;
use crate::cost::{self, Budget};
use crate::fault::Result;
use crate::rank::Strip;
use crate::sweep::Kernel;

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
    /// It needs a work folder, and adds at most so much to it.
    pub(super) uses_folder: bool,
    pub(crate) work_bytes: u64,
    /// The stored positions that it reads.
    pub(crate) read_bytes: u64,
    /// The least that its reading and writing take, however many threads there are.
    pub(crate) disk_seconds: f64,
    /// Its work is that of one of so many tasks.
    pub(crate) tasks_busy: f64,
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
            uses_folder: false,
            work_bytes: 0,
            read_bytes: 0,
            disk_seconds: 0.0,
            tasks_busy: 1.0,
        })
    }

    pub(crate) fn seconds(&self, cores: usize, kernel: Kernel) -> f64 {
        cost::seconds_here(self.work_left(0), cores, kernel).max(self.disk_seconds)
    }

    /// The most that it adds to the disk at once.
    pub(crate) fn disk_bytes(&self) -> u64 {
        self.lasting_bytes.saturating_add(self.passing_bytes + self.work_bytes)
    }

    /// In seconds of one thread on the reference machine, once so many of its positions are done.
    pub(crate) fn work_left(&self, done: u64) -> f64 {
        let shares = done as f64 / self.positions.max(1) as f64 * self.work.len() as f64;
        let [before, after] = [0, 1].map(|next| self.work.get(shares as usize + next).copied().unwrap_or(0.0));
        before + (after - before) * shares.fract()
    }
}

/// The time and the disk that are left for steps, on a machine with these cores and this kernel.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub(super) seconds: f64,
    pub(super) bytes: u64,
    pub(super) cores: usize,
    pub(super) kernel: Kernel,
}

impl Room {
    pub(super) fn holds(&self, step: &Estimate) -> bool {
        step.seconds(self.cores, self.kernel) <= self.seconds && step.disk_bytes() <= self.bytes
    }

    /// For a step that it holds.
    pub(super) fn spend(&mut self, step: &Estimate) {
        self.seconds -= step.seconds(self.cores, self.kernel);
        self.bytes -= step.lasting_bytes;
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
        self.steps.iter().map(|step| step.passing_bytes + step.work_bytes).max().unwrap_or(0)
    }

    pub(crate) fn read_bytes(&self) -> u64 {
        sum(self.steps.iter().map(|step| step.read_bytes))
    }

    fn disk_seconds(&self) -> f64 {
        self.steps.iter().map(|step| step.disk_seconds).sum()
    }
}

/// How far a run gets within its limits.
pub(crate) enum Reach {
    TheEnd,
    /// The last limit that it finishes, if any.
    Short(Option<Position>),
}

/// Before the run it has only the forecast.
pub(crate) struct Report {
    pub(crate) jobs: Vec<JobReport>,
    pub(crate) threads: usize,
    /// How many of them run at once.
    pub(crate) cores: usize,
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

    /// What a job is expected to take, on processors like this machine's.
    pub(crate) fn seconds_for(&self, job: &JobReport) -> f64 {
        cost::seconds_here(job.work(), self.cores, self.kernel).max(job.disk_seconds())
    }

    /// Each figure that goes past what has been measured, and why.
    pub(crate) fn extrapolated(&self) -> Vec<(&'static str, &'static str)> {
        let is_large = self.jobs.iter().flat_map(|job| &job.steps).any(|it| it.positions > MOST_POSITIONS_MEASURED);
        let waits_for_disk = self.jobs.iter().any(|job| job.disk_seconds() >= self.seconds_for(job));
        let large = "no strip so large has been solved";
        let reasons = [
            (
                self.cores > crate::machine::cores(),
                "seconds",
                "it takes each thread to be as fast as one of this machine's",
            ),
            (
                waits_for_disk,
                "seconds",
                "it waits for a disk that is taken to read 2 GB/s, and to write a database at 200 MB/s",
            ),
            (is_large, "seconds", large),
            (is_large, "disk_bytes", large),
        ];
        reasons.into_iter().filter_map(|(holds, figure, why)| holds.then_some((figure, why))).collect()
    }
}
