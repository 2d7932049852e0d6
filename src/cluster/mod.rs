//! Slurm scripts for a census or a search: one job for each piece of the work, and one that merges them.
//!
//! For results alone there is one job instead, whose nodes share each strip.
//!
//! The scripts only call `chomp enumerate` or `search`, `verify` and `merge`. All that they know of each
//! other is in the files of the plan's folder. docs/cluster.md is the manual.

mod folder;
mod jobs;
mod schedule;
mod scratch;
mod scripts;
mod shares;
mod state;
mod strips;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) use folder::{Folder, Manifest};
pub(crate) use jobs::ASSUMED_CPUS;
pub(crate) use schedule::Schedule;
pub(crate) use scratch::Scratch;
pub(crate) use scripts::write_plan;
pub(crate) use state::{PieceState, Stage};

use crate::game::Scope;
use crate::search::Goal;
use crate::{Board, Region};

/// What a plan is for.
#[derive(Clone)]
pub(crate) enum Work {
    Census(Region),
    Search(Goal),
}

impl Work {
    pub(crate) fn scope(&self) -> Scope {
        match self {
            Self::Census(region) => region.scope(),
            Self::Search(goal) => goal.scope(),
        }
    }

    /// What one job does.
    pub(crate) fn piece(&self) -> &'static str {
        if matches!(self, Self::Census(_)) { "strip" } else { "share" }
    }
}

/// The work of one job: a strip, or a share of the hooks of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Piece {
    Strip(Board),
    /// Numbered from 1.
    Share(usize),
}

impl Piece {
    fn share(index: usize) -> Self {
        Self::Share(index + 1)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Strip(strip) => strip.fmt(f),
            Self::Share(number) => f.pad(&format!("share-{number}")),
        }
    }
}

/// What the user asks of the cluster.
pub(crate) struct Request {
    pub(crate) work: Work,
    /// Where the strips are merged, and where the tables go.
    pub(crate) database: PathBuf,
    pub(crate) out: PathBuf,
    pub(crate) summary_only: bool,
    /// Each strip is checked by the definition on every position, and not only on samples.
    pub(crate) checks_in_full: bool,
    /// So many nodes share each strip, in one job that keeps only the results.
    pub(crate) nodes: Option<u16>,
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
