//! The main job: plans what is missing, has the engine sweep it, and commits it as it goes.
//!
//! ```text
//! Census --plan--> strips --prepare--> budgets --execute--> for each strip:
//!
//!     engine --sink--> database --> queue --> commit --> the file
//!        ^                |           |                     |
//!        '----source------'<----------'---------------------'
//! ```
//!
//! The threads of the engine pack and tally what they find, one thread commits, and the calling
//! thread reports the progress. `control` tells them all when to stop.

mod commit;
mod control;
mod database;
mod execute;
mod plan;
mod prepare;
mod queue;
mod repair;
#[cfg(test)]
mod replay;
mod search;
mod strip;
#[cfg(test)]
mod tests;
mod values;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(crate) use control::Event;
pub use control::{Ending, Progress};
pub(crate) use execute::Report;
pub(crate) use plan::Plan;
pub(crate) use prepare::Prepared;
pub(crate) use search::{PreparedSearch, Search, SearchReport};
pub(crate) use values::{NimValues, PreparedValues};

use crate::engine::{TileSizes, locked};
use crate::store::Journal;
use crate::sweep::Kernel;
use crate::{Position, Region};

/// A run over a region, or a shape. It resumes whatever the database holds, and creates it if need be.
#[derive(Clone, Debug)]
pub struct Census {
    pub(crate) region: Option<Region>,
    /// Limits that are not boards.
    pub(crate) shapes: Vec<Position>,
    pub(crate) threads: Option<usize>,
    pub(crate) memory: Option<u64>,
    /// It is planned for another machine, so the limits on this process do not bind it.
    pub(crate) runs_elsewhere: bool,
    pub(crate) max_disk: Option<u64>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) journal: Option<Journal>,
    /// Solves the region in the strip of this height, even where its boards are known. A shape
    /// is solved as it stands, with so many rows above its leg.
    pub(crate) strip_height: Option<u32>,
    /// A board known only by its summary counts as missing.
    pub(crate) with_positions: bool,
    /// The square lemma, which holds for outcomes only: n x n is derived from (n - 1) x n, not swept.
    pub(crate) derives_squares: bool,
    /// They are computed once the outcomes are.
    pub(crate) nim_values: Option<NimValues>,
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

    /// The same for every position that fits in a shape, such as `42^4,4^29`.
    pub fn of_shape(shape: Position) -> Self {
        let board = Region::new(&[crate::Board::around(&shape)], None).ok().filter(|_| shape.is_board());
        board.map_or_else(|| Self { shapes: vec![shape], ..Self::over(None) }, Self::new)
    }

    /// With no region and no shape there is nothing to do but repairs.
    pub(crate) fn over(region: Option<Region>) -> Self {
        Self {
            region,
            shapes: Vec::new(),
            threads: None,
            memory: None,
            runs_elsewhere: false,
            max_disk: None,
            time_limit: None,
            journal: None,
            strip_height: None,
            with_positions: false,
            derives_squares: true,
            nim_values: None,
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

    /// Also stores the nim-value of every board, and of the shape if it is one.
    #[must_use]
    pub fn nim_values(self) -> Self {
        Self { nim_values: self.nim_values.or(Some(NimValues::OfLimits)), ..self }
    }

    /// Also stores the nim-value of every position.
    #[must_use]
    pub fn nim_values_of_every_position(self) -> Self {
        Self { nim_values: Some(NimValues::OfEveryPosition), ..self }
    }

    /// Solves what the database lacks.
    pub fn run(&self, database: impl AsRef<Path>) -> crate::Result<Ending> {
        self.run_watched(database, |_| ControlFlow::Continue(()))
    }

    /// As `run`, and tells `watch` several times a second how far it has got. If that breaks, the run
    /// commits what it has done and ends with [`Ending::Signal`].
    pub fn run_watched(
        &self,
        database: impl AsRef<Path>,
        watch: impl FnMut(&Progress) -> ControlFlow<()> + Send,
    ) -> crate::Result<Ending> {
        let census = Self { interrupted: Arc::default(), ..self.clone() };
        let watch = Mutex::new((watch, Progress::default()));
        let report = |event: Event| {
            let (watch, last) = &mut *locked(&watch);
            if let Event::Progress(progress) = event {
                *last = progress;
            }
            census.interrupted.fetch_or(watch(last).is_break(), Ordering::Relaxed);
        };
        Ok(census.run_reporting(database.as_ref(), &report)?)
    }

    /// The outcomes, and then any nim-values.
    pub(crate) fn run_reporting(
        &self,
        database: &Path,
        report: &(dyn Fn(Event) + Sync),
    ) -> crate::fault::Result<Ending> {
        let prepared = self.prepare(database)?;
        let values = prepared.values()?;
        values.iter().try_for_each(|values| values.check_room(prepared.disk_bytes()))?;
        let ran = prepared.execute(report)?;
        match values.filter(|_| ran.ending == Ending::Done) {
            Some(values) => Ok(values.execute(ran.seconds, report)?.ending),
            None => Ok(ran.ending),
        }
    }

    /// The words that name its limits.
    pub(crate) fn limits(&self) -> String {
        let shapes = self.shapes.iter().map(|shape| format!("{shape:#}"));
        shapes.chain(self.region.as_ref().map(Region::to_string)).collect::<Vec<_>>().join(" ")
    }
}
