//! The public way to ask for a run.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::jobs::Job;
use super::jobs::outcomes::Outcomes;
use super::jobs::values::Values;
use super::{Driver, Ending, Event, Progress, Settings};
use crate::engine::locked;
use crate::fault::{Fault, Result};
use crate::store::Store;
use crate::{Position, Region};

/// A run over a region, or a shape. It resumes whatever the database holds, and creates it if need be.
#[derive(Clone, Debug)]
pub struct Census {
    pub(crate) region: Option<Region>,
    /// Limits that are not boards.
    pub(crate) shapes: Vec<Position>,
    /// Solves the region in the strip of this height, even where its boards are known. A shape
    /// is solved as it stands, with so many rows above its leg.
    pub(crate) strip_height: Option<u32>,
    /// A board known only by its summary counts as missing.
    pub(crate) with_positions: bool,
    /// They are computed once the outcomes are.
    pub(crate) nim_values: Option<NimValues>,
    pub(crate) repair: bool,
    pub(crate) settings: Settings,
}

/// Which nim-values a run stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NimValues {
    /// Those of its shapes, and of every board that fits in a limit.
    OfLimits,
    OfEveryPosition,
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
        let (shapes, settings) = Default::default();
        Self { region, shapes, strip_height: None, with_positions: false, nim_values: None, repair: false, settings }
    }

    /// Uses this many threads.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = Some(threads);
        self
    }

    /// Keeps the resident memory within this many bytes.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.settings.memory = Some(bytes);
        self
    }

    /// Stops before the database and its log pass this many bytes.
    #[must_use]
    pub fn max_disk(mut self, bytes: u64) -> Self {
        self.settings.max_disk = Some(bytes);
        self
    }

    /// Stops after this much time awake.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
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
        let (mut census, watch) = (self.clone(), Mutex::new(watch));
        census.settings.interrupted = Arc::default();
        let listen = |event: Event| {
            if let Event::Progress(progress) = event {
                census.settings.interrupted.fetch_or(locked(&watch)(&progress).is_break(), Ordering::Relaxed);
            }
        };
        Ok(census.plan(database.as_ref())?.run(&listen)?.ending)
    }

    /// The outcomes, and then any nim-values.
    pub(crate) fn plan<'a>(&'a self, database: &'a Path) -> Result<Driver<'a>> {
        Driver::plan(&self.settings, database, self.limits(), || {
            let is_only_a_repair = self.region.is_none() && self.shapes.is_empty();
            let store = if is_only_a_repair { Some(Store::open(database)?) } else { Store::open_if_present(database)? };
            let mut jobs: Vec<Box<dyn Job>> = vec![Box::new(Outcomes::new(self))];
            jobs.extend(self.nim_values.map(|_| Box::new(Values::new(self, database)) as Box<dyn Job>));
            for job in &mut jobs {
                match job.plan_at_one_moment(store.as_ref()) {
                    // It is planned again once the tables are rebuilt.
                    Err(Fault::Unsound { is_repairable: true, .. } | Fault::BadValues { .. }) if self.repair => {}
                    planned => planned?,
                }
            }
            Ok(jobs)
        })
    }

    /// The words that name its limits.
    pub(crate) fn limits(&self) -> String {
        let shapes = self.shapes.iter().map(|shape| format!("{shape:#}"));
        crate::words::spaced(shapes.chain(self.region.as_ref().map(Region::arguments)))
    }
}
