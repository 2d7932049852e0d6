//! Mends a file: finds the ranks that have no sound chunk, so that a run can recompute them, and rebuilds the tables.
//!
//! While the tables are sound, the holes are never written down: they are what `finished` has and the
//! chunks lack. So a repair that is stopped loses nothing, and the next one finds what is left.

use super::{Job, Outcomes};
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Layout, Strip};
use crate::run::Census;
use crate::run::context::Run;
use crate::store::values::remove_damaged_values;
use crate::store::{self, Recount, Store, Writer};
use crate::{Board, Position};

/// A larger summary is solved again only if the caller names it. 19x20 has two thirds as many positions.
const MOST_POSITIONS_UNASKED: u64 = 100_000_000_000;

/// Deletes every unsound chunk, and plans the job with all that must be computed again, unless the run stops first.
pub(super) fn mend(job: &mut Outcomes, run: &Run, writer: &mut Writer) -> Result<()> {
    let (control, store) = (run.control, writer.store());
    store.restore_schema()?.iter().for_each(|what| control.remark(format!("{what}, so it is made again")));
    let mut recounts = Vec::new();
    for layout in store.ignoring_seals(|| store.traced_layouts())? {
        control.remark(format!("checking the chunks of strip {layout}"));
        recounts.push(store.recount(layout, u64::MAX, || !control.is_stopping())?);
    }
    if control.is_stopping() {
        return Ok(());
    }
    let complaint = store.first_complaint()?;
    match complaint.is_none().then(|| holes_alone(store, &recounts)).transpose()?.flatten() {
        Some(holes) => plan_holes(job, run, writer, &recounts, holes),
        None => rebuild(job, run, writer, recounts, complaint),
    }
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

fn plan_holes(
    job: &mut Outcomes,
    run: &Run,
    writer: &mut Writer,
    recounts: &[Recount],
    holes: Vec<(Layout, Intervals)>,
) -> Result<()> {
    let removed = run.change(writer, |store| {
        recounts.iter().try_for_each(|it| store.delete_chunks(it.layout.id(), &it.unsound))?;
        store.delete_stray_chunks()?;
        remove_damaged_values(store)
    })?;
    removed.iter().flatten().for_each(|what| run.control.remark(what));
    job.plan(Some(writer.store()))?;
    holes.into_iter().try_for_each(|(layout, holes)| {
        for hole in holes.iter() {
            run.control.remark(format!("strip {layout}: recomputing ranks {}..{}", hole.start, hole.end));
        }
        job.add_holes(writer.store(), layout, &holes)
    })
}

fn rebuild(
    job: &mut Outcomes,
    run: &Run,
    writer: &mut Writer,
    mut recounts: Vec<Recount>,
    complaint: Option<String>,
) -> Result<()> {
    let (control, store) = (run.control, writer.store());
    let mut audit = store.audit()?;
    // If the tables agree among themselves but not with the chunks, either may be wrong. Only solving again can tell.
    for recount in recounts.iter_mut().filter(|_| complaint.is_none()) {
        let layout = recount.layout.clone();
        let Some(width) = store.disputed_width(recount)? else { continue };
        control
            .remark(format!("strip {layout}: its chunks and its tallies differ, so recomputing it from width {width}"));
        if layout.is_board() {
            audit.doubt(layout.height(), width..=store.strip_width(layout.id())?);
        }
        *recount = store.recount(layout.clone(), Strip::of(layout, width - 1).end(), || !control.is_stopping())?;
    }
    if control.is_stopping() {
        return Ok(());
    }
    let cause = complaint.map_or(String::new(), |what| format!(", since {what}"));
    control.remark(format!("rebuilding the tables from the positions{cause}"));
    let rebuilt = run.change(writer, |store| {
        let new_run = || run.add_row(store, 0).and_then(|id| store::end_run(store, id, "done", 0.0).map(|()| id));
        let losses = store::rebuild(store, &audit, &recounts, new_run)?;
        let lost = losses.boards.iter().map(|board| board.position()).chain(losses.shapes.iter().cloned());
        let limits: Vec<String> = lost.filter(|limit| !may_solve(job.census, limit)).map(|it| it.as_limit()).collect();
        if limits.is_empty() { Ok(losses) } else { Err(Fault::LostSummary { path: store.path().to_owned(), limits }) }
    })?;
    let (Some(losses), store) = (rebuilt, writer.store()) else { return Ok(()) };
    losses.remarks.iter().for_each(|what| control.remark(what));
    let lost = losses.boards.iter().map(Board::to_string).chain(losses.shapes.iter().map(Position::short_name));
    lost.for_each(|limit| control.remark(format!("solving {limit} again, since its summary is lost")));
    job.plan(Some(store))?;
    losses.shapes.iter().try_for_each(|shape| job.add_shape(shape, Some(store)))?;
    let boards = losses.boards.iter().map(|board| Strip::new(board.height(), board.width()));
    losses.strips.into_iter().chain(boards).try_for_each(|strip| job.add_lost(store, strip))
}

fn may_solve(census: &Census, limit: &Position) -> bool {
    let is_in_region = census.region.as_ref().is_some_and(|region| region.contains(Board::around(limit)));
    limit.position_count().is_some_and(|positions| positions <= MOST_POSITIONS_UNASKED)
        || is_in_region && limit.is_board()
        || census.shapes.contains(limit)
}
