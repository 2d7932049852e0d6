//! Slurm scripts for a census: one job for each strip, and one that merges them.
//!
//! The scripts only call `chomp enumerate`, `verify` and `merge`. All that they know of each
//! other is in the files of the plan's folder. docs/cluster.md is the manual.

mod folder;
mod jobs;
mod scratch;
mod scripts;
mod state;

use std::path::PathBuf;
use std::time::Duration;

pub(crate) use folder::{Folder, Manifest};
pub(crate) use jobs::{ASSUMED_CPUS, Schedule};
pub(crate) use scratch::Scratch;
pub(crate) use scripts::write_plan;
pub(crate) use state::{Stage, StripState, finished_boards};

use crate::Region;

/// What the user asks of the cluster.
pub(crate) struct Request {
    pub(crate) region: Region,
    /// Where the strips are merged, and where the tables go.
    pub(crate) database: PathBuf,
    pub(crate) out: PathBuf,
    pub(crate) summary_only: bool,
    /// Each strip is checked by the definition on every position, and not only on samples.
    pub(crate) checks_in_full: bool,
    /// The `chomp` that the nodes run.
    pub(crate) program: PathBuf,
    pub(crate) scratch: Option<Scratch>,
    pub(crate) partition: Option<String>,
    pub(crate) account: Option<String>,
    pub(crate) sbatch_options: Vec<String>,
    /// The most that one job may ask for.
    pub(crate) time_limit: Duration,
    pub(crate) memory: u64,
    /// `None` for a whole node.
    pub(crate) cpus: Option<usize>,
    pub(crate) max_jobs: Option<usize>,
}
