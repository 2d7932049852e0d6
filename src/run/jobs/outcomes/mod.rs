//! The outcome of every position of some limits, and the boards and shapes that follow from them.

mod repair;

use std::path::Path;

use super::{Job, Next};
use crate::cost::{Cost, Means, Need, strips_for};
use crate::fault::Result;
use crate::game::{Checked, maximal};
use crate::rank::{Intervals, Layout, Strip};
use crate::run::context::Run;
use crate::run::keep::{Begun, Keep, Place, Route, Solution, StripPlan, layout_of_height, strip_of_height};
use crate::run::report::{Estimate, Room};
use crate::run::{Census, JobKind};
use crate::store::{self, Store, Writer};
use crate::{Board, Position, Region};

/// A stored strip is checked for a board that it holds, unless that would take both longer than so many seconds and so
/// many times as long as solving the board again.
const STORED_CHECK: (f64, f64) = (60.0, 3.0);
/// A strip is narrowed so as to take this share of the time that is left.
const SHARE_OF_THE_TIME: f64 = 0.8;

pub(in crate::run) struct Outcomes<'a> {
    census: &'a Census,
    place: Place,
    begun: Option<Begun>,
    checked: Checked,
    /// How many boards the region has.
    boards: u64,
    /// The cheapest first, unless one is begun in the work folder.
    strips: Vec<StripPlan>,
    /// The side of a square to derive, by the square lemma, once the board one row lower is finished.
    square: Option<u32>,
    /// Each shape to record once its strip is finished.
    shapes: Vec<(Position, Strip)>,
}

impl<'a> Outcomes<'a> {
    pub(in crate::run) fn new(census: &'a Census, database: &Path) -> Self {
        let boards = census.region.as_ref().map_or(0, |region| region.scope().count_boards());
        let ways = [(census.results_only, " for its results"), (census.settings.checks, " with a check")];
        let ways: String = ways.into_iter().filter_map(|(is_so, words)| is_so.then_some(words)).collect();
        let height = census.strip_height.map_or(String::new(), |rows| format!(" in {rows} rows"));
        let place = Place::new(&census.settings, database, ".work", format!("{}{height}{ways}", census.limits()));
        let (begun, checked, strips, square, shapes) = Default::default();
        Self { census, place, begun, checked, boards, strips, square, shapes }
    }

    /// What is wanted of a strip whose results are lacking.
    fn keep(&self) -> Keep {
        if self.census.results_only { Keep::Results } else { Keep::Positions }
    }

    fn add_region(&mut self, region: &Region, store: Option<&Store>) -> Result<()> {
        let census = self.census;
        let corners = if census.repair { Store::sound_corners } else { Store::finished_corners };
        let known = store.map(corners).transpose()?.unwrap_or_default();
        let wants_stored = census.with_positions || census.settings.checks;
        let stored = store.filter(|_| wants_stored).map(Store::packed_boards).transpose()?.unwrap_or_default();
        let is_in = |boards: &[Board], board: Board| boards.iter().any(|&outer| board.fits_in(outer));
        let lacks = |board| {
            census.strip_height.is_some() || !is_in(if census.with_positions { &stored } else { &known }, board)
        };
        let is_unchecked = |board| census.settings.checks && !self.checked.holds_board(board);
        let needed = region.corners().iter().map(|corner| corner.rests_on());
        let boards = match census.strip_height {
            Some(height) => vec![strip_of_height(region, height)?],
            None => maximal(needed.filter(|&board| lacks(board) || is_unchecked(board))),
        };
        let mut plans = Vec::new();
        for board in boards {
            let (strip, keep) = match stored_part(&stored, board) {
                _ if lacks(board) => (board, self.keep()),
                Some(part) => (part, Keep::Positions),
                None => (board, Keep::Results),
            };
            let plan = StripPlan::read(Strip::new(strip.height(), strip.width()), store)?;
            let is_new = plan.missing() > 0 || keep != Keep::Positions;
            plans.push(plan.wanting(
                keep,
                census.settings.checks && (is_new || is_unchecked(board)),
                self.begun.as_ref(),
            ));
        }
        plans.into_iter().for_each(|plan| self.add_strip(plan));
        let square = region.corners().iter().find(|&&corner| corner.rests_on() != corner);
        let square =
            square.filter(|&&square| census.with_positions && !self.strips.is_empty() || !is_in(&known, square));
        self.square = square.map(|square| square.height());
        Ok(())
    }

    fn add_shape(&mut self, shape: &Position, store: Option<&Store>) -> Result<()> {
        let (census, mut strips) = (self.census, strips_for(shape)?);
        let rows = census.strip_height.filter(|_| census.shapes.contains(shape));
        if let Some(rows) = rows {
            strips = vec![Strip::of(layout_of_height(shape, rows)?, shape.width())];
        }
        let plan = StripPlan::fastest(strips, store, &census.settings, self.begun.as_ref())?;
        let recorded = store.map(|store| store.finished_shape(shape)).transpose()?.flatten();
        let keep = if plan.missing() == 0 { Keep::Positions } else { self.keep() };
        let lacks = match (keep, &recorded) {
            (_, None) => true,
            (Keep::Positions, Some(recorded)) => plan.missing() > 0 || !recorded.has_positions,
            (_, Some(recorded)) => rows.is_some() && !recorded.layouts.contains(&plan.strip.layout().to_string()),
        };
        let is_new = lacks && plan.missing() > 0;
        let checks = census.settings.checks && (is_new || !self.checked.shapes.contains(shape));
        if lacks || checks {
            self.shapes.push((shape.clone(), plan.strip.clone()));
            self.add_strip(plan.wanting(keep, checks, self.begun.as_ref()));
        }
        Ok(())
    }

    /// Of two strips in one layout, the wider holds the other.
    fn add_strip(&mut self, plan: StripPlan) {
        match self.strips.iter_mut().find(|other| other.strip.id() == plan.strip.id() && other.keep == plan.keep) {
            Some(other) if other.strip.width() < plan.strip.width() && plan.has_work() => *other = plan,
            None if plan.has_work() => self.strips.push(plan),
            _ => {}
        }
    }

    /// Adds finished ranks of a strip that have lost their chunks.
    fn add_holes(&mut self, store: &Store, layout: Layout, holes: &Intervals) -> Result<()> {
        let around = store.strip_around(layout, holes)?;
        let planned = self.strips.iter().position(|plan| plan.strip.id() == around.id());
        let planned = planned.map(|at| self.strips.remove(at).strip).filter(|strip| strip.width() > around.width());
        let mut plan = StripPlan::read(planned.unwrap_or(around), Some(store))?;
        plan.stored = plan.finished.without(holes);
        self.strips.insert(0, plan);
        Ok(())
    }

    /// Adds a strip that a repair has found to be unfinished.
    fn add_lost(&mut self, store: &Store, strip: Strip) -> Result<()> {
        let plan = StripPlan::read(strip, Some(store))?;
        if plan.missing() > 0 {
            self.shapes.extend(store.shapes_in(&plan.strip)?);
            self.add_strip(plan);
        }
        Ok(())
    }

    fn route(&self, plan: &StripPlan, means: &Means) -> Result<Route> {
        Route::of(plan, (means, &self.census.settings), &self.place, self.boards)
    }

    fn solve(&self, plan: &StripPlan, run: &Run, writer: &mut Writer) -> Result<bool> {
        let is_in_it = |strip: &Strip| strip.id() == plan.strip.id() && strip.width() <= plan.strip.width();
        let shapes: Vec<_> = self.shapes.iter().filter(|(_, strip)| is_in_it(strip)).cloned().collect();
        let solution = self.route(plan, run.means)?.solve((run, writer), (plan, &self.place), &shapes, |_| Ok(()))?;
        Ok(!matches!(solution, Solution::Unfinished))
    }

    /// Waves finish no wide board before their end. So a run that will not get so far first solves as much as it can.
    fn first_part(&self, index: usize, run: &Run, store: &Store) -> Result<Option<StripPlan>> {
        let plan = &self.strips[index];
        if !run.settings.is_open_ended()
            || plan.begun.is_some()
            || plan.strip.board().is_none()
            || !self.route(plan, run.means)?.has_waves()
        {
            return Ok(None);
        }
        let seconds =
            run.settings.time_limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64() - run.control.seconds());
        let (cores, bytes) =
            (run.means.allowance.threads.min(crate::machine::cores()), run.disk.room_in(&self.place.path, || Ok(0))?);
        let room = Room { seconds: SHARE_OF_THE_TIME * seconds, bytes, cores, kernel: run.kernel };
        let (part, known) = (self.widest_part(index, run.means, room)?, store.finished_corners()?);
        let is_news = |part: &Position| !known.iter().any(|&corner| Board::around(part).fits_in(corner));
        Ok(part
            .filter(|part| part.width() < plan.strip.width() && is_news(part))
            .map(|part| plan.narrowed(part.width())))
    }
}

/// The least part of a stored strip that holds the board, if it is worth checking for it.
fn stored_part(stored: &[Board], board: Board) -> Option<Board> {
    let parts = stored.iter().flat_map(|strip| {
        let holds = |way: &Board| way.height() <= strip.height() && way.width() <= strip.width();
        [board, board.transposed()].into_iter().filter(holds).map(|way| Board::of(strip.height(), way.width()))
    });
    let seconds = |board| Cost::of_board(board).seconds;
    parts
        .min_by_key(|part| part.position_count())
        .filter(|&it| seconds(it) <= STORED_CHECK.0.max(STORED_CHECK.1 * seconds(board)))
}

impl Job for Outcomes<'_> {
    fn kind(&self) -> JobKind {
        JobKind::Outcomes
    }

    fn plan(&mut self, store: Option<&Store>) -> Result<()> {
        let census = self.census;
        (self.strips, self.square, self.shapes) = Default::default();
        store.filter(|_| !census.repair).map(Store::check_for_writing).transpose()?;
        self.checked = store.filter(|_| census.settings.checks).map(Store::checked).transpose()?.unwrap_or_default();
        self.begun = self.place.begun()?;
        census.region.iter().try_for_each(|region| self.add_region(region, store))?;
        census.shapes.iter().try_for_each(|shape| self.add_shape(shape, store))?;
        if let Some(begun @ Begun { brief, .. }) = self.begun.as_ref().filter(|begun| !begun.brief.keeps) {
            // It was narrowed to fit a limit.
            let whole =
                self.strips.iter().find(|it| it.strip.layout() == &brief.layout && it.strip.width() > brief.width);
            self.strips
                .extend(whole.map(|it| it.narrowed(brief.width).wanting(Keep::Results, brief.checks, Some(begun))));
        }
        let turn = |plan: &StripPlan| if plan.begun.is_some() { -1.0 } else { plan.left(0).seconds };
        self.strips.sort_by(|a, b| turn(a).total_cmp(&turn(b)));
        Ok(())
    }

    fn plan_under_lock(&mut self, run: &Run, writer: &mut Writer) -> Result<bool> {
        if self.census.repair { repair::mend(self, run, writer) } else { self.plan(Some(writer.store())) }?;
        if self.begun.is_some() && self.strips.iter().all(|plan| plan.begun.is_none()) {
            self.place.clear()?;
        }
        Ok(true)
    }

    fn has_work(&self) -> bool {
        !self.strips.is_empty() || self.square.is_some() || !self.shapes.is_empty()
    }

    fn must_write(&self) -> bool {
        self.has_work() || self.census.repair || self.begun.is_some()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        self.strips.iter().map(|plan| Need { boards: self.boards, ..Need::of(&plan.strip) }).collect()
    }

    fn estimates(&self, means: &Means) -> Result<Vec<Estimate>> {
        self.strips.iter().map(|plan| self.route(plan, means)?.estimate(plan, means)).collect()
    }

    fn widest_part(&self, index: usize, means: &Means, room: Room) -> Result<Option<Position>> {
        let plan = &self.strips[index];
        let has_parts = plan.strip.board().is_some() && plan.begun.as_ref().is_none_or(|begun| begun.waves.rows == 0);
        let (mut allowed, mut too_wide) = (0, if has_parts { plan.strip.width() + 1 } else { 0 });
        while allowed + 1 < too_wide {
            let part = plan.narrowed(u32::midpoint(allowed, too_wide));
            let fits = room.holds(&self.route(&part, means)?.estimate(&part, means)?);
            *(if fits { &mut allowed } else { &mut too_wide }) = part.strip.width();
        }
        Ok(Board::new(plan.strip.height() as u32, allowed).ok().map(Board::position))
    }

    fn place(&self) -> Option<&Place> {
        Some(&self.place)
    }

    fn step(&mut self, index: usize, run: &Run, writer: &mut Writer) -> Result<Next> {
        for plan in self.first_part(index, run, writer.store())?.iter().chain([&self.strips[index]]) {
            if !self.solve(plan, run, writer)? {
                return Ok(Next::Stop);
            }
        }
        Ok(Next::Step)
    }

    fn finish(&mut self, run: &Run, writer: &mut Writer) -> Result<bool> {
        let mut is_whole = true;
        if let Some(side) = self.square {
            is_whole &= run.change(writer, |store| store::derive_square(store, side, run.id()))? == Some(true);
        }
        for (shape, strip) in &self.shapes {
            if writer.store().strip_width(strip.id())? >= strip.width() {
                let record = |store: &Store| store::record_shape(store, &store.tallied_shape(shape, strip, run.id())?);
                is_whole &= run.change(writer, record)?.is_some();
            }
        }
        Ok(is_whole)
    }
}
