//! Sweeps one strip value by value, commits what it finds, and saves its place.
//!
//! Part way through a sweep the marks hold some of its value too, and cannot be resumed from. So a run that is
//! stopping finishes the sweep and saves the marks only if that is quick, and otherwise falls back on its last checkpoint.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::plan::{BATCH_BYTES, Target, ValuePlan};
use crate::engine::locked;
use crate::fault::Result;
use crate::rank::{ChunksOf, Kept, Strip};
use crate::run::context::{COMMIT_EVERY, Run};
use crate::run::control::GRACE;
use crate::store::values::{NimRow, clear_past, record_kept, record_nim_value};
use crate::store::{Store, Writer};
use crate::values::{CheckpointFile, Class, Sweeps, Valued};

/// Between two checkpoints the sweeps get so many times as long as writing one takes.
const SWEEPING_PER_SAVING: u32 = 20;
/// Until one has been timed.
const SAVED_BYTES_PER_SECOND: f64 = 1e9;

/// What has been found since the last commit.
#[derive(Default)]
struct Batch {
    rows: Vec<NimRow>,
    /// Empty unless they are kept.
    classes: Vec<Class>,
    bytes: u64,
    positions: u64,
}

/// Returns whether the strip is finished, which it is unless the run is stopping.
pub(super) fn solve(plan: &ValuePlan, run: &Run, writer: &mut Writer) -> Result<bool> {
    let (control, checkpoint) = (run.control, CheckpointFile::of(run.database, &plan.strip));
    let (mut kept, mut batch) = (plan.kept.clone(), Batch::default());
    locked(&run.row).strip = plan.strip.board().map(|board| board.height());
    let mut sweeps = match &kept {
        Some(kept) => match read_back(plan, run, writer.store(), kept, &mut batch.rows)? {
            Some(sweeps) => sweeps,
            None => return Ok(false),
        },
        None => resume(plan, run, &checkpoint),
    };
    let mut targets: Vec<Target> = plan.targets.iter().filter(|it| is_open(&sweeps, it)).cloned().collect();
    let (mut valued, mut budget) = (sweeps.valued().count(), run.means.budget(&plan.need(sweeps.strip()))?);
    let mut saving = Duration::from_secs_f64(Valued::bytes(sweeps.strip().end()) as f64 / SAVED_BYTES_PER_SECOND);
    let (mut committed_at, mut saved_at, mut saved_value) = (Instant::now(), Instant::now(), sweeps.next_value());
    loop {
        let is_done =
            if kept.is_some() { valued + 1 == plan.strip.end() } else { !targets.iter().any(|it| it.is_wanted) };
        if !is_done && plan.width_for(&targets) < sweeps.strip().width() {
            sweeps.narrow(plan.width_for(&targets));
            targets.retain(|target| is_open(&sweeps, target));
            (valued, budget) = (sweeps.valued().count(), run.means.budget(&plan.need(sweeps.strip()))?);
        }
        let (value, is_ending) = (sweeps.next_value(), is_done || control.is_stopping());
        control.pace.note(|pace| {
            let left = if is_done { 0.0 } else { plan.work_left(sweeps.strip(), value, valued) };
            (pace.work_left, pace.detail) =
                (Some(left.min(pace.work_left.unwrap_or(left))), format!(" at the nim-value {value}"));
        });
        if is_ending || committed_at.elapsed() >= COMMIT_EVERY || batch.bytes >= BATCH_BYTES {
            if !std::mem::take(&mut batch).commit(run, writer, kept.as_mut())? {
                return Ok(false);
            }
            // The values of the limits go first, since the marks no longer say what they were.
            let is_due = if is_ending { saving < GRACE } else { saved_at.elapsed() >= saving * SWEEPING_PER_SAVING };
            if kept.is_none() && !is_done && is_due && value > saved_value {
                let started = Instant::now();
                checkpoint.save(&sweeps, &|| control.is_overdue() && !is_ending)?;
                (saving, saved_at, saved_value) = (started.elapsed(), Instant::now(), value);
            }
            committed_at = Instant::now();
        }
        if is_done {
            checkpoint.remove();
        }
        if is_ending {
            return Ok(is_done);
        }
        let (means, key) = ((&run.threads, run.kernel, budget.sizes), kept.as_ref().map(|it| it.class_key(value)));
        let Some(class) = sweeps.sweep(means, key, &|_| (), &|| control.is_overdue())? else {
            return batch.commit(run, writer, kept.as_mut()).map(|_| false);
        };
        let found = targets.extract_if(.., |target| !is_open(&sweeps, target));
        batch.rows.extend(found.map(|target| NimRow { limit: target.limit, value, run_id: run.id() }));
        (valued, batch.positions) = (valued + class.positions, batch.positions + class.positions);
        control.pace.gauge.added.fetch_add(class.positions, Relaxed);
        if kept.is_some() {
            batch.bytes += class.packed.bytes();
            batch.classes.push(class);
        }
    }
}

/// From the checkpoint, if that is sound and has passed no value that the database lacks.
fn resume(plan: &ValuePlan, run: &Run, checkpoint: &CheckpointFile) -> Sweeps {
    let missing = || plan.targets.iter().filter(|target| target.is_wanted && !target.is_stored);
    checkpoint.load().filter(|sweeps| missing().all(|target| is_open(sweeps, target))).unwrap_or_else(|| {
        if checkpoint.path().exists() {
            let (path, strip) = (checkpoint.path().display(), &plan.strip);
            run.control.remark(format!("{path} is damaged or does not match the database, so {strip} starts again"));
        }
        Sweeps::new(Strip::of(plan.strip.layout().clone(), plan.width_for(&plan.targets)))
    })
}

/// Marks the stored classes, and lists the limits in them that lack a row. `None` if the run is stopping.
fn read_back(
    plan: &ValuePlan,
    run: &Run,
    store: &Store,
    kept: &Kept,
    rows: &mut Vec<NimRow>,
) -> Result<Option<Sweeps>> {
    let (valued, mut offsets) = (Valued::new(kept.strip.end()), Vec::new());
    let mut missing: Vec<&Target> = plan.targets.iter().filter(|target| !target.is_stored).collect();
    for value in 0..kept.values {
        if run.control.is_stopping() {
            return Ok(None);
        }
        run.control.pace.note(|pace| pace.detail = format!(": reading back the nim-value {value}"));
        store.chunks(ChunksOf::Class(kept, value), 0..kept.strip.end(), |chunk| {
            chunk.unpack(&mut offsets).map(|()| valued.add(chunk.ranks.start, &offsets))
        })?;
        let found = missing.extract_if(.., |target| valued.contains(target.rank));
        rows.extend(found.map(|target| NimRow { limit: target.limit.clone(), value, run_id: run.id() }));
    }
    store.confirm_valued(kept, valued.count())?;
    Ok(Some(Sweeps::resumed(valued, kept.strip.clone(), kept.values)))
}

/// Whether the sweeps are still to come to its value.
fn is_open(sweeps: &Sweeps, target: &Target) -> bool {
    target.rank < sweeps.strip().end() && !sweeps.valued().contains(target.rank)
}

impl Batch {
    /// Returns `false` if the run is stopping, and the batch was dropped.
    fn commit(self, run: &Run, writer: &mut Writer, kept: Option<&mut Kept>) -> Result<bool> {
        let record = |store: &Store| {
            self.rows.iter().try_for_each(|row| record_nim_value(store, row).map(drop))?;
            kept.into_iter().try_for_each(|kept| add_classes(store, kept, &self.classes))?;
            Ok(self.positions)
        };
        Ok(run.has_room(writer, self.bytes)? && run.commit(writer, self.bytes, record)?)
    }
}

fn add_classes(store: &Store, kept: &mut Kept, classes: &[Class]) -> Result<()> {
    clear_past(store, kept)?;
    for class in classes {
        store.insert_chunks(ChunksOf::Class(kept, class.value), class.packed.all().iter().map(|chunk| &**chunk))?;
        (kept.values, kept.valued) = (class.value + 1, kept.valued + class.positions);
    }
    record_kept(store, kept)
}
