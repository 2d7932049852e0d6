//! How far each strip of a plan is, read from its files. Slurm is not asked.

use std::path::Path;

use super::Folder;
use crate::Board;
use crate::fault::Result;
use crate::store::{Store, writer_is_alive};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Nothing is stored yet.
    Waiting,
    /// Some process is writing its database now.
    Running,
    Partial,
    Solved,
    Verified,
    /// The plan's own database has all its boards.
    Merged,
    /// With the reason.
    Unreadable(String),
}

impl Stage {
    /// The scripts act on these words.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Partial => "partial",
            Self::Solved => "solved",
            Self::Verified => "verified",
            Self::Merged => "merged",
            Self::Unreadable(_) => "unreadable",
        }
    }
}

pub(crate) struct StripState {
    pub(crate) strip: Board,
    pub(crate) stage: Stage,
    /// Its boards are finished up to this width.
    pub(crate) width: u32,
    pub(crate) positions: u64,
    pub(crate) positions_left: u64,
}

/// The largest finished boards of a database that need not exist.
pub(crate) fn finished_boards(database: &Path) -> Result<Vec<Board>> {
    Store::open_if_present(database)?.map_or(Ok(Vec::new()), |store| store.finished_corners())
}

impl StripState {
    /// `merged` is the `finished_boards` of the plan's own database.
    pub(crate) fn read(folder: Folder, strip: Board, merged: &[Board]) -> Self {
        let positions = strip.position_count().unwrap_or(0);
        let state = |stage, width, positions_left| Self { strip, stage, width, positions, positions_left };
        if merged.iter().any(|&board| strip.fits_in(board)) {
            return state(Stage::Merged, strip.width(), 0);
        }
        let database = folder.database(strip);
        let progress = Store::open_if_present(&database).and_then(|store| {
            let Some(store) = store else { return Ok((0, positions)) };
            store.at_one_moment(|| {
                let width = store.strip_width(strip.height())?;
                Ok((width.min(strip.width()), store.finished(strip.height())?.missing(1..positions + 1)))
            })
        });
        match progress {
            Err(error) => state(Stage::Unreadable(error.explained()), 0, positions),
            Ok((width, 0)) if folder.verified(strip).exists() => state(Stage::Verified, width, 0),
            Ok((width, 0)) => state(Stage::Solved, width, 0),
            Ok((width, left)) if writer_is_alive(&database) => state(Stage::Running, width, left),
            Ok((width, left)) => state(if left < positions { Stage::Partial } else { Stage::Waiting }, width, left),
        }
    }
}
