//! How far each piece of a plan is, read from its files. Slurm is not asked.

use super::{Folder, Manifest, Piece};
use crate::fault::Result;
use crate::run::progress_in;
use crate::search::Solved;
use crate::store::{Store, writer_is_alive};
use crate::{Board, Position};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Nothing is stored yet.
    Waiting,
    /// Some process is writing its database now.
    Running,
    Partial,
    Solved,
    Verified,
    /// The plan's own database has all its boards, or all its hooks.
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

/// How far one job is.
pub(crate) struct PieceState {
    pub(crate) piece: Piece,
    pub(crate) stage: Stage,
    /// The width up to which a strip's boards are finished, or how many hooks of a share are.
    pub(crate) reached: u32,
    pub(crate) positions: u64,
    pub(crate) positions_left: u64,
}

impl Manifest {
    /// The state of each piece that is wanted. Unless it reads the plan's own database, none is merged.
    pub(crate) fn states(
        &self,
        folder: Folder,
        reads_database: bool,
        is_wanted: impl Fn(Piece) -> bool,
    ) -> Result<Vec<PieceState>> {
        let store = if reads_database { Store::open_if_present(&self.database)? } else { None };
        if self.shares.is_empty() {
            let merged = store.map_or(Ok(Vec::new()), |store| store.finished_corners())?;
            let strips = self.strips.iter().filter(|&&strip| is_wanted(Piece::Strip(strip)));
            let mut states: Vec<_> = strips.map(|&strip| PieceState::of_strip(folder, strip, &merged)).collect();
            let begun = if self.is_in_waves { progress_in(&folder.work())? } else { None };
            for (strip, done) in begun.iter().filter_map(|(strip, done)| Some((strip.board()?, done))) {
                for state in states.iter_mut().filter(|state| state.piece == Piece::Strip(strip)) {
                    let width = (1..=strip.width())
                        .take_while(|&it| merged.iter().any(|&corner| Board::of(strip.height(), it).fits_in(corner)));
                    state.stage = if writer_is_alive(&self.database) { Stage::Running } else { Stage::Partial };
                    (state.reached, state.positions_left) =
                        (width.count() as u32, state.positions.saturating_sub(*done));
                }
            }
            return Ok(states);
        }
        let merged = Solved::read(store.as_ref())?;
        let shares = self.shares.iter().enumerate().map(|(index, hooks)| (Piece::share(index), hooks));
        let shares = shares.filter(|&(piece, _)| is_wanted(piece));
        Ok(shares.map(|(piece, hooks)| PieceState::of_share(folder, piece, hooks, &merged)).collect())
    }
}

impl PieceState {
    /// `merged` has the largest finished boards of the plan's own database.
    fn of_strip(folder: Folder, strip: Board, merged: &[Board]) -> Self {
        let (piece, positions) = (Piece::Strip(strip), strip.position_count().unwrap_or(0));
        if merged.iter().any(|&board| strip.fits_in(board)) {
            return Self { piece, stage: Stage::Merged, reached: strip.width(), positions, positions_left: 0 };
        }
        Self::read(folder, piece, positions, |store| {
            let width = store.strip_width(strip.height())?;
            Ok((width.min(strip.width()), store.finished(strip.height())?.missing(1..positions + 1)))
        })
    }

    fn of_share(folder: Folder, piece: Piece, hooks: &[Position], merged: &Solved) -> Self {
        let size = |hooks: &[&Position]| {
            hooks.iter().fold(0, |sum: u64, hook| sum.saturating_add(hook.position_count().unwrap_or(0)))
        };
        let positions = size(&hooks.iter().collect::<Vec<_>>());
        if hooks.iter().all(|hook| merged.holds(hook)) {
            return Self { piece, stage: Stage::Merged, reached: hooks.len() as u32, positions, positions_left: 0 };
        }
        Self::read(folder, piece, positions, |store| {
            let own = Solved::read(Some(store))?;
            let left: Vec<&Position> = hooks.iter().filter(|hook| !own.holds(hook)).collect();
            Ok(((hooks.len() - left.len()) as u32, size(&left)))
        })
    }

    /// `progress` reads from the piece's own database how far it has reached, and the positions that are left.
    fn read(folder: Folder, piece: Piece, positions: u64, progress: impl Fn(&Store) -> Result<(u32, u64)>) -> Self {
        let state = |stage, reached, positions_left| Self { piece, stage, reached, positions, positions_left };
        let database = folder.database(piece);
        let progress = Store::open_if_present(&database)
            .and_then(|store| store.map_or(Ok((0, positions)), |store| store.at_one_moment(|| progress(&store))));
        match progress {
            Err(error) => state(Stage::Unreadable(error.explained()), 0, positions),
            Ok((reached, 0)) if folder.verified(piece).exists() => state(Stage::Verified, reached, 0),
            Ok((reached, 0)) => state(Stage::Solved, reached, 0),
            Ok((reached, left)) if writer_is_alive(&database) => state(Stage::Running, reached, left),
            Ok((reached, left)) => state(if left < positions { Stage::Partial } else { Stage::Waiting }, reached, left),
        }
    }
}
