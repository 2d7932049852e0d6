//! The main job: plans what is missing, sweeps it in parallel, and commits it as it goes.

mod budget;
mod committer;
mod control;
mod crew;
pub(crate) mod estimate;
mod outbox;
#[cfg(test)]
mod parallelism;
mod plan;
mod prepare;
mod pull;
mod repair;
mod run;
mod schedule;
mod seat;
mod shadow;
mod strip_run;
#[cfg(test)]
mod tests;
mod worker;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use control::Ending;
pub(crate) use control::{Event, Progress};
pub(crate) use plan::Plan;
pub(crate) use prepare::Prepared;
pub(crate) use run::Outturn;

use crate::Region;
use crate::rank::TileSizes;
use crate::store::Journal;
use crate::sweep::Kernel;

/// A run over a region. It resumes whatever the database holds, and creates it if need be.
#[derive(Clone, Debug)]
pub struct Census {
    pub(crate) region: Option<Region>,
    pub(crate) threads: Option<usize>,
    pub(crate) memory: Option<u64>,
    pub(crate) max_disk: Option<u64>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) journal: Option<Journal>,
    /// Solves the region in the strip of this height, even where its boards are known.
    pub(crate) strip_height: Option<u32>,
    /// A board known only by its summary counts as missing.
    pub(crate) with_positions: bool,
    pub(crate) repair: bool,
    pub(crate) kernel: Option<Kernel>,
    pub(crate) tile_sizes: Option<TileSizes>,
    /// For the table of runs.
    pub(crate) command: String,
    /// Whoever sets this stops the run.
    pub(crate) interrupted: Arc<AtomicBool>,
}

impl Census {
    /// A run on every core, with half the memory that the process may use.
    pub fn new(region: Region) -> Self {
        Self::over(Some(region))
    }

    /// With no region there is nothing to do but repairs.
    pub(crate) fn over(region: Option<Region>) -> Self {
        Self {
            region,
            threads: None,
            memory: None,
            max_disk: None,
            time_limit: None,
            journal: None,
            strip_height: None,
            with_positions: false,
            repair: false,
            kernel: None,
            tile_sizes: None,
            command: "(library)".into(),
            interrupted: Arc::default(),
        }
    }

    /// Uses this many threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Keeps the resident memory within this many bytes.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops before the database and its log pass this many bytes.
    #[must_use]
    pub fn max_disk(self, bytes: u64) -> Self {
        Self { max_disk: Some(bytes), ..self }
    }

    /// Stops after this much time awake.
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Solves what the database lacks of the region.
    pub fn run(&self, database: impl AsRef<Path>) -> crate::Result<Ending> {
        Ok(self.prepare(database.as_ref())?.execute(&|_| {})?.ending)
    }
}
