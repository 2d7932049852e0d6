//! Puts the jobs of a plan in lanes, and says how long they take together.

use super::jobs::SlurmJob;
use super::{Folder, Request, Work, shares, strips};
use crate::cost::estimate::WRITER_BYTES_PER_SECOND;
use crate::fault::Result;

const MERGE_MEMORY: u64 = 1_000_000_000;

pub(crate) struct Schedule {
    /// The longest first.
    pub(crate) jobs: Vec<SlurmJob>,
    pub(crate) lanes: usize,
    /// Until the last strip is verified, if no job has to wait for a node.
    pub(crate) seconds: f64,
    pub(crate) merge_seconds: f64,
    pub(crate) merge_bytes: u64,
    pub(super) merge_memory: u64,
}

impl Schedule {
    /// Plans the work that the request's database lacks. It writes nothing.
    pub(crate) fn new(request: &Request, folder: Folder) -> Result<Self> {
        let (mut jobs, bytes) = match &request.work {
            Work::Census(region) if let Some(nodes) = request.nodes => {
                (strips::in_waves(request, region, folder, nodes)?, 0.0)
            }
            Work::Census(region) => strips::jobs(request, region, folder)?,
            Work::Search(goal) => {
                let jobs = shares::jobs(request, goal, folder)?;
                let bytes = jobs.iter().map(|job| job.bytes_to_add as f64).sum();
                (jobs, bytes)
            }
        };
        jobs.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        let mut lanes =
            vec![0.0_f64; request.nodes.map(|_| 1).or(request.max_jobs).unwrap_or(usize::MAX).min(jobs.len())];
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
            merge_seconds: merge_bytes / WRITER_BYTES_PER_SECOND,
            merge_bytes: merge_bytes as u64,
            merge_memory: MERGE_MEMORY.min(request.memory),
        })
    }
}
