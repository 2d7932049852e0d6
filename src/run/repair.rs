//! Mends a file: finds the ranks that have no sound chunk, so that a run can recompute them, and rebuilds the tables.
//!
//! While the tables are sound, the holes are never written down: they are what `finished` has and the
//! chunks lack. So a repair that is stopped loses nothing, and the next one finds what is left.

use super::Census;
use super::control::{Control, Event};
use super::plan::Plan;
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Layout, Strip};
use crate::store::values::remove_damaged_values;
use crate::store::{self, Recount, RunSettings, Store, Writer};
use crate::{Board, Position};

/// A larger summary is solved again only if the caller names it. 19x20 has two thirds as many positions.
const MOST_POSITIONS_UNASKED: u64 = 100_000_000_000;

/// Deletes every unsound chunk, and plans the run with all that must be computed again.
pub(super) fn plan_with_repairs(
    writer: &mut Writer,
    census: &Census,
    settings: &RunSettings,
    control: &Control,
) -> Result<Plan> {
    let say = |message: String| (control.report)(Event::Repair(&message));
    let patience = |obstacle| control.keeps_waiting(obstacle);
    let goes_on = || {
        control.tick();
        !control.is_stopping()
    };
    let mut recounts = Vec::new();
    for layout in writer.store().ignoring_seals(|| writer.store().traced_layouts())? {
        say(format!("checking the chunks of strip {layout}"));
        recounts.push(writer.store().recount(layout, u64::MAX, goes_on)?);
    }
    if control.is_stopping() {
        return Ok(Plan::default());
    }
    let complaint = writer.store().first_complaint()?;
    if complaint.is_none()
        && let Some(holes) = holes_alone(writer.store(), &recounts)?
    {
        let removed = writer.commit(&patience, |store| {
            recounts.iter().try_for_each(|it| store.delete_chunks(it.layout.id(), &it.unsound))?;
            store.delete_stray_chunks()?;
            remove_damaged_values(store)
        })?;
        removed.flatten().into_iter().for_each(say);
        let mut plan = Plan::new(census, Some(writer.store()))?;
        for (layout, holes) in holes {
            holes
                .iter()
                .for_each(|hole| say(format!("strip {layout}: recomputing ranks {}..{}", hole.start, hole.end)));
            plan.add_holes(writer.store(), layout, &holes)?;
        }
        return Ok(plan);
    }
    let mut audit = writer.store().audit()?;
    // If the tables agree among themselves but not with the chunks, either may be wrong. Only solving again can tell.
    for recount in recounts.iter_mut().filter(|_| complaint.is_none()) {
        let (store, layout) = (writer.store(), recount.layout.clone());
        let Some(width) = store.disputed_width(recount)? else { continue };
        say(format!("strip {layout}: its chunks and its tallies differ, so recomputing it from width {width}"));
        if layout.is_board() {
            audit.doubt(layout.height(), width..=store.strip_width(layout.id())?);
        }
        *recount = store.recount(layout.clone(), Strip::of(layout, width - 1).end(), goes_on)?;
    }
    if control.is_stopping() {
        return Ok(Plan::default());
    }
    let cause = complaint.map_or(String::new(), |what| format!(", since {what}"));
    say(format!("rebuilding the tables from the positions{cause}"));
    let rebuilt = writer.commit(&patience, |store| {
        let new_run =
            || store::begin_run(store, settings).and_then(|id| store::end_run(store, id, "done", 0.0).map(|()| id));
        let losses = store::rebuild(store, &audit, &recounts, new_run)?;
        let lost = losses.boards.iter().map(|board| board.position()).chain(losses.shapes.iter().cloned());
        let limits: Vec<String> = lost.filter(|limit| !may_solve(census, limit)).map(|it| it.as_limit()).collect();
        if limits.is_empty() { Ok(losses) } else { Err(Fault::LostSummary { path: store.path().to_owned(), limits }) }
    })?;
    let Some(losses) = rebuilt else { return Ok(Plan::default()) };
    losses.remarks.into_iter().for_each(say);
    let lost = losses.boards.iter().map(Board::to_string).chain(losses.shapes.iter().map(Position::short_name));
    lost.for_each(|limit| say(format!("solving {limit} again, since its summary is lost")));
    let shapes = losses.shapes.into_iter().filter(|shape| !census.shapes.contains(shape));
    let census = &Census { shapes: census.shapes.iter().cloned().chain(shapes).collect(), ..census.clone() };
    let mut plan = Plan::new(census, Some(writer.store()))?;
    let boards = losses.boards.iter().map(|board| Strip::new(board.height(), board.width()));
    losses.strips.into_iter().chain(boards).try_for_each(|strip| plan.add_lost(writer.store(), strip))?;
    Ok(plan)
}

/// The finished ranks of each strip that have no sound chunk. `None` if there are none, or if a sound chunk is unaccounted for.
fn holes_alone(store: &Store, recounts: &[Recount]) -> Result<Option<Vec<(Layout, Intervals)>>> {
    let mut all = Vec::new();
    for Recount { layout, sound, .. } in recounts {
        let finished = store.finished(layout.id())?;
        if sound.without(&finished) != Intervals::default() {
            return Ok(None);
        }
        all.push((layout.clone(), finished.without(sound)));
    }
    all.retain(|(_, holes)| *holes != Intervals::default());
    Ok(Some(all).filter(|all| !all.is_empty()))
}

fn may_solve(census: &Census, limit: &Position) -> bool {
    let is_in_region = census.region.as_ref().is_some_and(|region| region.contains(Board::around(limit)));
    limit.position_count().is_some_and(|positions| positions <= MOST_POSITIONS_UNASKED)
        || is_in_region && limit.is_board()
        || census.shapes.contains(limit)
}
