//! The public way to ask for a run.

use std::path::Path;
use std::time::Duration;

use super::Settings;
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
    pub(crate) results_only: bool,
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
        let (shapes, strip_height, with_positions, results_only, nim_values, repair, settings) = Default::default();
        Self { region, shapes, strip_height, with_positions, results_only, nim_values, repair, settings }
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

    /// Stores the boards, their winning moves and counts, and the verdicts of a shape, but no positions.
    #[must_use]
    pub fn results_only(self) -> Self {
        Self { results_only: true, ..self }
    }

    /// Commits nothing until all that it rests on has passed the full check, and checks what is solved already.
    #[must_use]
    pub fn check(mut self) -> Self {
        self.settings.checks = true;
        self
    }

    /// Keeps the positions that are on their way in this folder, instead of one beside the database.
    #[must_use]
    pub fn work(mut self, folder: impl AsRef<Path>) -> Self {
        self.settings.work = Some(folder.as_ref().to_owned());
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

    /// The words that name its limits.
    pub(crate) fn limits(&self) -> String {
        let shapes = self.shapes.iter().map(|shape| format!("{shape:#}"));
        crate::words::spaced(shapes.chain(self.region.as_ref().map(Region::arguments)))
    }
}
