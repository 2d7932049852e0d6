//! What each job needs, from the estimates behind `enumerate --dry-run`, and what it asks Slurm for.

use super::{Folder, Piece, Request, Work, shares};
use crate::cost::Cost;
use crate::fault::{Fault, Result};
use crate::run::{Census, Plan};
use crate::store::Store;
use crate::words;
use crate::{Board, Position, Region};

/// For estimates, when a job takes a whole node of unknown size.
pub(crate) const ASSUMED_CPUS: usize = 32;
/// The rate at which one process writes, verifies or merges a database: about that of a merge in docs/performance.md.
const BYTES_PER_SECOND: f64 = 200e6;
/// A job asks for this many times its estimate, and these seconds more. One that runs out is requeued.
const TIME_MARGIN: (f64, f64) = (3.0, 600.0);
/// A check of every position is taken to cost this many sweeps.
const SWEEPS_PER_FULL_CHECK: f64 = 3.0;
/// Memory beyond the budget of `enumerate`: for a merge beside it, and for each thread of `verify`.
const SPARE_MEMORY: (u64, u64) = (300_000_000, 8_000_000);
const MERGE_MEMORY: u64 = 1_000_000_000;

/// The job that solves and verifies one piece.
pub(crate) struct Job {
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
}

pub(crate) struct Schedule {
    /// The longest first.
    pub(crate) jobs: Vec<Job>,
    pub(crate) lanes: usize,
    /// Until the last strip is verified, if no job has to wait for a node.
    pub(crate) seconds: f64,
    pub(crate) merge_seconds: f64,
    pub(crate) merge_bytes: u64,
    pub(super) merge_memory: u64,
}

impl Request {
    /// The time that a job with this estimate asks for.
    pub(crate) fn minutes_for(&self, seconds: f64) -> u64 {
        (((seconds * TIME_MARGIN.0 + TIME_MARGIN.1) / 60.0).ceil() as u64).min(self.time_limit.as_secs() / 60)
    }
}

impl Schedule {
    /// Plans the work that the request's database lacks. It writes nothing.
    pub(crate) fn new(request: &Request, folder: Folder) -> Result<Self> {
        let (mut jobs, bytes) = match &request.work {
            Work::Census(region) => strip_jobs(request, region, folder)?,
            Work::Search(goal) => {
                let jobs = shares::jobs(request, goal, folder)?;
                let bytes = jobs.iter().map(|job| job.bytes_to_add as f64).sum();
                (jobs, bytes)
            }
        };
        jobs.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        let mut lanes = vec![0.0_f64; request.max_jobs.unwrap_or(usize::MAX).min(jobs.len())];
        for job in &mut jobs {
            if let Some((lane, busy)) = lanes.iter_mut().enumerate().min_by(|a, b| a.1.total_cmp(b.1)) {
                (job.lane, *busy) = (lane, *busy + job.seconds);
            }
        }
        let merge_bytes = if request.summary_only { 0.0 } else { bytes };
        Ok(Self {
            jobs,
            lanes: lanes.len(),
            seconds: lanes.into_iter().fold(0.0, f64::max),
            merge_seconds: merge_bytes / BYTES_PER_SECOND,
            merge_bytes: merge_bytes as u64,
            merge_memory: MERGE_MEMORY.min(request.memory),
        })
    }
}

/// One job for each strip, and the bytes that the strips add to the request's database.
fn strip_jobs(request: &Request, region: &Region, folder: Folder) -> Result<(Vec<Job>, f64)> {
    let census = Census::new(region.clone());
    let plan = match Store::open_if_present(&request.database)? {
        Some(store) => store.at_one_moment(|| Plan::new(&census, Some(&store)))?,
        None => Plan::new(&census, None)?,
    };
    let strips = plan.strips.iter().filter_map(|plan| plan.strip.board());
    Ok((strips.map(|strip| Job::of_strip(request, folder, strip)).collect::<Result<_>>()?, plan.disk_bytes()))
}

/// How the most that a job may ask for is split between its solver and the rest.
pub(super) struct Memory {
    pub(super) most: u64,
    pub(super) spare: u64,
}

impl Memory {
    pub(super) fn new(request: &Request) -> Self {
        let spare = SPARE_MEMORY.0 + SPARE_MEMORY.1 * request.cpus.unwrap_or(ASSUMED_CPUS) as u64;
        Self { most: request.memory.saturating_sub(spare), spare }
    }

    /// For a solver that is expected to use so many bytes.
    pub(super) fn budget(&self, expected: u64) -> u64 {
        expected.saturating_mul(2).saturating_add(SPARE_MEMORY.0).min(self.most)
    }

    pub(super) fn explain(&self, fault: Fault) -> Fault {
        match fault {
            Fault::TooLittleMemory { least_megabytes, .. } => Fault::input(format!(
                "--memory is too low, since a job keeps {} of it for verify and merge: {fault}; the least that will do is --memory {}M",
                words::size(self.spare),
                least_megabytes + self.spare.div_ceil(1_000_000)
            )),
            other => other,
        }
    }
}

impl Job {
    fn of_strip(request: &Request, folder: Folder, strip: Board) -> Result<Self> {
        let (cpus, memory) = (request.cpus.unwrap_or(ASSUMED_CPUS), Memory::new(request));
        let census = Census::new(Region::new(&[strip], None)?).threads(cpus).memory(memory.most);
        let census = Census { runs_elsewhere: true, ..census };
        let own_database = folder.database(Piece::Strip(strip));
        let too_little = |fault| memory.explain(fault);
        // A job starts from its own database together with the shared one.
        let own = census.prepare(&own_database).map_err(too_little)?;
        let shared = census.prepare(&request.database).map_err(too_little)?;
        let ahead = if own.plan.positions() <= shared.plan.positions() { &own_database } else { &request.database };
        let one_thread = census.clone().threads(1);
        let ahead = one_thread.prepare(ahead)?;
        let (bytes, bytes_to_add) = (Cost::of_board(strip).disk_bytes, own.plan.disk_bytes());
        let cpu_seconds = ahead.seconds();
        let full_check = if request.checks_in_full {
            SWEEPS_PER_FULL_CHECK * one_thread.prepare(&request.database)?.seconds() / cpus as f64
        } else {
            0.0
        };
        let solving = (cpu_seconds / cpus as f64).max(bytes_to_add / BYTES_PER_SECOND);
        let budget = memory.budget(shared.peak_memory()?);
        Ok(Self {
            piece: Piece::Strip(strip),
            hooks: Vec::new(),
            positions: ahead.plan.positions(),
            seconds: solving + bytes / BYTES_PER_SECOND + full_check,
            cpu_seconds,
            bytes_to_add: bytes_to_add as u64,
            bytes: bytes as u64,
            budget,
            memory: budget + memory.spare,
            lane: 0,
        })
    }
}
