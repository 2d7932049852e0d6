//! Sweeps one strip value by value, commits what it finds, and saves its place.
//!
//! It stops only between sweeps: part way through one, the marks hold some of its value too, and
//! cannot be resumed from.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::PreparedValues;
use super::jobs::{Job, Target};
use super::prepare::BATCH_BYTES;
use crate::engine::{Threads, locked};
use crate::fault::Result;
use crate::rank::{Kept, Strip};
use crate::run::commit::Disk;
use crate::run::control::Control;
use crate::run::execute::disk_is_full;
use crate::run::{Ending, Event, Progress};
use crate::store::values::{CheckpointFile, NimRow, clear_past, insert_class_chunk, record_kept, record_nim_value};
use crate::store::{self, RunProgress, Store, Writer};
use crate::values::{Class, Sweeps, Valued};

const COMMIT_EVERY: Duration = Duration::from_secs(1);
/// Between two checkpoints the sweeps get so many times as long as writing one takes.
const SWEEPING_PER_SAVING: u32 = 20;
/// Until one has been timed.
const SAVED_BYTES_PER_SECOND: f64 = 1e9;

/// How far the run has got.
pub(super) struct Pace {
    /// In seconds on the reference machine.
    all_work: f64,
    work_left: f64,
    pub(super) valued: u64,
    in_hand: String,
}

impl Pace {
    pub(super) fn new(all_work: f64) -> Self {
        Self { all_work, work_left: all_work, valued: 0, in_hand: "nim-values".into() }
    }

    pub(super) fn progress(&self, seconds: f64) -> Progress {
        let done = (self.all_work - self.work_left).max(0.0);
        Progress {
            fraction: done / self.all_work,
            positions_per_second: self.valued as f64 / seconds.max(1e-3),
            seconds_left: (done > 0.0).then(|| self.work_left * seconds / done),
            strip: self.in_hand.clone(),
            ..Progress::default()
        }
    }
}

pub(super) struct Sweeping<'a> {
    pub(super) run: &'a PreparedValues<'a>,
    pub(super) run_id: i64,
    pub(super) job: &'a Job,
    pub(super) threads: &'a Threads,
    pub(super) control: &'a Control<'a>,
    pub(super) pace: &'a Mutex<Pace>,
    /// That of the strips after this one.
    pub(super) later_work: f64,
}

/// What has been found since the last commit.
#[derive(Default)]
struct Batch {
    rows: Vec<NimRow>,
    /// Empty unless they are kept.
    classes: Vec<Class>,
    bytes: u64,
    positions: u64,
}

impl Sweeping<'_> {
    /// Returns whether the job is finished, which it is unless the run is stopping.
    pub(super) fn run(&self, writer: &mut Writer) -> Result<bool> {
        let (job, checkpoint) = (self.job, CheckpointFile::of(self.run.database, &self.job.strip));
        let (mut kept, mut batch) = (job.kept.clone(), Batch::default());
        let mut sweeps = match &kept {
            Some(kept) => match self.read_back(writer.store(), kept, &mut batch.rows)? {
                Some(sweeps) => sweeps,
                None => return Ok(false),
            },
            None => self.resume(&checkpoint),
        };
        let mut targets: Vec<Target> = job.targets.iter().filter(|it| is_open(&sweeps, it)).cloned().collect();
        let (mut valued, mut budget) = (sweeps.valued().count(), self.run.budget(job, sweeps.strip())?);
        let saving = Duration::from_secs_f64(Valued::bytes(sweeps.strip().end()) as f64 / SAVED_BYTES_PER_SECOND);
        let (mut commit_at, mut save_at) =
            (Instant::now() + COMMIT_EVERY, Instant::now() + saving * SWEEPING_PER_SAVING);
        let mut saved_value = sweeps.next_value();
        loop {
            let is_done =
                if kept.is_some() { valued + 1 == job.strip.end() } else { !targets.iter().any(|it| it.is_wanted) };
            if !is_done && job.width_for(&targets) < sweeps.strip().width() {
                sweeps.narrow(job.width_for(&targets));
                targets.retain(|target| is_open(&sweeps, target));
                (valued, budget) = (sweeps.valued().count(), self.run.budget(job, sweeps.strip())?);
            }
            self.note_pace(&sweeps, valued, is_done);
            let is_ending = is_done || self.control.is_stopping();
            if is_ending || Instant::now() >= commit_at || batch.bytes >= BATCH_BYTES {
                if !self.commit(writer, std::mem::take(&mut batch), kept.as_mut())? {
                    return Ok(false);
                }
                // The values of the limits go first, since the marks no longer say what they were.
                let is_due = is_ending || Instant::now() >= save_at;
                if kept.is_none() && !is_done && is_due && sweeps.next_value() > saved_value {
                    let started = Instant::now();
                    checkpoint.save(&sweeps)?;
                    (saved_value, save_at) =
                        (sweeps.next_value(), Instant::now() + started.elapsed() * SWEEPING_PER_SAVING);
                }
                commit_at = Instant::now() + COMMIT_EVERY;
            }
            if is_done {
                checkpoint.remove();
            }
            if is_ending {
                return Ok(is_done);
            }
            let key = kept.as_ref().map(|kept| kept.class_key(sweeps.next_value()));
            let class = sweeps.sweep((self.threads, self.run.kernel, budget.sizes), key, &|_| ())?;
            let found = targets.extract_if(.., |target| !is_open(&sweeps, target));
            batch.rows.extend(found.map(|target| NimRow {
                limit: target.limit,
                value: class.value,
                run_id: self.run_id,
            }));
            (valued, batch.positions) = (valued + class.positions, batch.positions + class.positions);
            if kept.is_some() {
                batch.bytes += class.packed.bytes();
                batch.classes.push(class);
            }
        }
    }

    /// From the checkpoint, if that is sound and has passed no value that the database lacks.
    fn resume(&self, checkpoint: &CheckpointFile) -> Sweeps {
        let missing = || self.job.targets.iter().filter(|target| target.is_wanted && !target.is_stored);
        checkpoint.load().filter(|sweeps| missing().all(|target| is_open(sweeps, target))).unwrap_or_else(|| {
            if checkpoint.path().exists() {
                let (path, strip) = (checkpoint.path().display(), &self.job.strip);
                let message = format!("{path} is damaged or does not match the database, so {strip} starts again");
                (self.control.report)(Event::Repair(&message));
            }
            Sweeps::new(Strip::of(self.job.strip.layout().clone(), self.job.width_for(&self.job.targets)))
        })
    }

    /// Marks the stored classes, and lists the limits in them that lack a row. `None` if the run is stopping.
    fn read_back(&self, store: &Store, kept: &Kept, rows: &mut Vec<NimRow>) -> Result<Option<Sweeps>> {
        let valued = Valued::new(kept.strip.end());
        let mut missing: Vec<&Target> = self.job.targets.iter().filter(|target| !target.is_stored).collect();
        for value in 0..kept.values {
            if self.control.is_stopping() {
                return Ok(None);
            }
            locked(self.pace).in_hand = format!("{}: reading back the nim-value {value}", kept.strip);
            store.read_class(kept, value, |chunk, offsets| valued.add(chunk.ranks.start, offsets))?;
            let found = missing.extract_if(.., |target| valued.contains(target.rank));
            rows.extend(found.map(|target| NimRow { limit: target.limit.clone(), value, run_id: self.run_id }));
        }
        store.confirm_valued(kept, valued.count())?;
        Ok(Some(Sweeps::resumed(valued, kept.strip.clone(), kept.values)))
    }

    fn note_pace(&self, sweeps: &Sweeps, valued: u64, is_done: bool) {
        let (mut pace, value) = (locked(self.pace), sweeps.next_value());
        let own_work = if is_done { 0.0 } else { self.job.work_left(sweeps.strip(), value, valued) };
        pace.work_left = pace.work_left.min(own_work + self.later_work);
        pace.in_hand = format!("{} at the nim-value {value}", self.job.strip);
    }

    /// Returns `false` if the run is stopping, and the batch was dropped.
    fn commit(&self, writer: &mut Writer, batch: Batch, kept: Option<&mut Kept>) -> Result<bool> {
        let (census, database) = (self.run.census, self.run.database);
        let has_room = || Disk::new(database, census.max_disk).room() >= batch.bytes;
        if !(has_room() || writer.empty_log()? && has_room()) {
            if census.max_disk.is_none() && census.time_limit.is_none() {
                return Err(disk_is_full(database));
            }
            self.control.stop(Ending::DiskLimit);
            return Ok(false);
        }
        let committed = writer.commit(&|obstacle| self.control.keeps_waiting(obstacle), |store| {
            batch.rows.iter().try_for_each(|row| record_nim_value(store, row).map(drop))?;
            kept.into_iter().try_for_each(|kept| add_classes(store, kept, &batch.classes))?;
            let seconds = self.control.tick();
            let seconds_left = locked(self.pace).progress(seconds).seconds_left;
            let strip = self.job.strip.board().map(|board| board.height());
            let progress = RunProgress { seconds, seconds_left, strip, positions_added: batch.positions };
            store::update_run(store, self.run_id, &progress)
        })?;
        locked(self.pace).valued += committed.map_or(0, |()| batch.positions);
        Ok(committed.is_some())
    }
}

/// Whether the sweeps are still to come to its value.
fn is_open(sweeps: &Sweeps, target: &Target) -> bool {
    target.rank < sweeps.strip().end() && !sweeps.valued().contains(target.rank)
}

fn add_classes(store: &Store, kept: &mut Kept, classes: &[Class]) -> Result<()> {
    clear_past(store, kept)?;
    let key = kept.key();
    for class in classes {
        class.packed.all().iter().try_for_each(|chunk| insert_class_chunk(store, key, class.value, chunk))?;
        (kept.values, kept.valued) = (class.value + 1, kept.valued + class.positions);
    }
    record_kept(store, kept)
}
