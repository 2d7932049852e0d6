//! Which strips a run of nim-values needs, given what is stored.

use std::collections::HashSet;
use std::path::Path;

use crate::cost::{Need, ValueCost, cheapest_strip};
use crate::fault::Result;
use crate::rank::{Kept, Strip};
use crate::run::keep::{layout_of_height, strip_of_height};
use crate::run::{Census, NimValues};
use crate::store::Store;
use crate::values::{CheckpointFile, Valued};
use crate::{Board, Position};

/// Classes are committed when this many bytes of them wait.
pub(super) const BATCH_BYTES: u64 = 8_000_000;

/// A board or shape whose nim-value a strip gives.
#[derive(Clone, Debug)]
pub(super) struct Target {
    /// As the strip holds it.
    pub(super) limit: Position,
    pub(super) rank: u64,
    /// The run goes on until it has this one. Any other is only recorded, or compared, if it turns up.
    pub(super) is_wanted: bool,
    pub(super) is_stored: bool,
}

pub(super) struct ValuePlan {
    pub(super) strip: Strip,
    /// A board that fits both ways is here both ways, and wanted only the narrow way.
    pub(super) targets: Vec<Target>,
    /// What is stored of its classes, if they are to be kept.
    pub(super) kept: Option<Kept>,
    /// As far as the stored classes or the checkpoint go: the strip that is still needed, the next
    /// value, and the positions valued.
    pub(super) start: (Strip, u32, u64),
    /// The strip whose memory it may need: a checkpoint that proves useless gives way to a wider start.
    pub(super) widest: Strip,
}

/// The boards and shapes whose nim-values are stored.
#[derive(Default)]
pub(super) struct Known(HashSet<Position>);

impl Known {
    pub(super) fn read(store: Option<&Store>) -> Result<Self> {
        Ok(Self(store.map(Store::nim_rows).transpose()?.into_iter().flatten().map(|row| row.limit).collect()))
    }

    fn has(&self, limit: &Position) -> bool {
        // The mirror of a long board has too many rows to write out for each.
        let other = if limit.is_board() { Board::around(limit).landscape().position() } else { limit.transposed() };
        self.0.contains(limit) || self.0.contains(&other)
    }

    /// Whether it has the limit, and every board that fits in it.
    pub(super) fn has_all_in(&self, limit: &Position) -> bool {
        self.has(limit) && boards_in(limit.rows()).all(|board| self.0.contains(&board.landscape().position()))
    }
}

fn boards_in(rows: &[u32]) -> impl Iterator<Item = Board> {
    (1..).zip(rows).flat_map(|(height, &length)| (1..=length).map(move |width| Board::of(height, width)))
}

/// The cheapest first.
pub(super) fn plan(census: &Census, database: &Path, store: Option<&Store>) -> Result<Vec<ValuePlan>> {
    let mut strips = Vec::new();
    if let Some(region) = &census.region {
        let boards = match census.strip_height {
            Some(height) => vec![strip_of_height(region, height)?],
            None => region.corners().to_vec(),
        };
        strips.extend(boards.iter().map(|board| (Strip::new(board.height(), board.width()), None)));
    }
    for shape in &census.shapes {
        let as_asked = |rows| Ok(Strip::of(layout_of_height(shape, rows)?, shape.width()));
        strips.push((census.strip_height.map_or_else(|| cheapest_strip(shape), as_asked)?, Some(shape)));
    }
    let (known, stored) = (Known::read(store)?, store.map(Store::kept_strips).transpose()?.unwrap_or_default());
    let mut plans: Vec<ValuePlan> = Vec::new();
    // A strip may give all that a smaller one would.
    strips.sort_by_key(|(strip, _)| std::cmp::Reverse(strip.end()));
    for (strip, shape) in strips {
        let outline = Position::new(strip.outline())?;
        let is_covered = stored.iter().any(|kept| kept.covers(strip.outline()))
            || plans.iter().any(|plan| plan.strip.rank_either_way(&outline).is_some());
        let kept = (census.nim_values == Some(NimValues::OfEveryPosition) && !is_covered).then(|| {
            let started = stored.iter().find(|kept| kept.key() == Kept::key_of(&strip));
            started.cloned().unwrap_or_else(|| Kept::new(strip.clone()))
        });
        let is_asked = |board| shape.is_some() || census.region.as_ref().is_some_and(|region| region.contains(board));
        let is_narrow = |board: Board| board.height() >= board.width() || outline.row(board.width()) < board.height();
        let boards = boards_in(strip.outline()).map(|board| (board.position(), is_asked(board) && is_narrow(board)));
        let targets = boards.chain(shape.map(|_| (outline.clone(), true))).map(|(limit, is_asked)| {
            let is_stored = known.has(&limit);
            let is_wanted = is_asked && (!is_stored || census.strip_height.is_some());
            Target { rank: strip.rank(limit.rows()), limit, is_wanted, is_stored }
        });
        let mut plan =
            ValuePlan { targets: targets.collect(), kept, start: (strip.clone(), 0, 0), widest: strip.clone(), strip };
        if plan.kept.is_some() || plan.targets.iter().any(|target| target.is_wanted) {
            plan.start = plan.start_in(database);
            let width = plan.start.0.width().max(plan.width_for(&plan.targets));
            plan.widest = Strip::of(plan.strip.layout().clone(), width);
            plans.push(plan);
        }
    }
    plans.reverse();
    Ok(plans)
}

impl ValuePlan {
    fn start_in(&self, database: &Path) -> (Strip, u32, u64) {
        let narrowed = |width| Strip::of(self.strip.layout().clone(), width);
        match (&self.kept, CheckpointFile::of(database, &self.strip).header()) {
            (Some(kept), _) => (self.strip.clone(), kept.values, kept.valued),
            (None, Some(saved)) => (narrowed(saved.width), saved.next_value, saved.valued),
            (None, None) => (narrowed(self.width_for(&self.targets)), 0, 0),
        }
    }

    /// The width that the sweeps need for those of these targets that are wanted.
    pub(super) fn width_for(&self, targets: &[Target]) -> u32 {
        let widest = targets.iter().filter(|target| target.is_wanted).map(|target| target.limit.width()).max();
        // The longest rows stay the longest, as the layout has them.
        let least = 1 + self.strip.outline().iter().find(|&&row| row < self.strip.width()).unwrap_or(&0);
        widest.filter(|_| self.kept.is_none()).map_or(self.strip.width(), |widest| widest.max(least))
    }

    /// At any width up to its widest. Beside the engine it holds its marks, a class, and those that wait for a commit.
    pub(super) fn need<'s>(&self, strip: &'s Strip) -> Need<'s> {
        let waiting = if self.kept.is_some() { 2 * BATCH_BYTES } else { 0 };
        let own_bytes = Valued::bytes(strip.end()) + ValueCost::of(strip).class_bytes() + waiting;
        Need { own_bytes, boards: self.targets.len() as u64, purpose: "the nim-values of ", ..Need::of(strip) }
    }

    /// In seconds of one thread on the reference machine, from this point on.
    pub(super) fn work_left(&self, strip: &Strip, values: u32, valued: u64) -> f64 {
        let whole = ValueCost::of(strip).seconds_left(values, valued);
        // A square has a low value, and the boards that are left fit in the half of it that is narrower.
        let will_narrow = self.kept.is_none() && strip.board().is_some_and(|board| board.height() == board.width());
        if will_narrow { whole * 0.6 } else { whole }
    }
}
