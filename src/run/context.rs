//! What every step of a run is given: the threads, the disk, and the one way to commit.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::control::Control;
use super::{Ending, Settings};
use crate::cost::Means;
use crate::engine::{EmptyPosition, Engine, Sink, Sizes, Source, Threads, locked};
use crate::fault::Result;
use crate::machine;
use crate::rank::{Intervals, Strip};
use crate::store::{self, RunProgress, RunSettings, Store, Writer};
use crate::sweep::Kernel;

/// How long finished work may wait for a commit.
pub(super) const COMMIT_EVERY: Duration = Duration::from_secs(1);
/// Left free for the summary tables and for everyone else, as a share of what was free at first.
const RESERVE: (u64, u64) = (50, 200_000_000);
/// The pages of the small tables that any commit rewrites.
const COMMIT_OVERHEAD: u64 = 500_000;

/// How far the database and the work folder may grow.
pub(super) struct Disk<'a> {
    database: &'a Path,
    max_bytes: u64,
    /// It is another machine's, and has just those bytes.
    is_imagined: bool,
    reserve: u64,
    /// What the work folder was last seen to hold, if that counts against a limit.
    work_bytes: AtomicU64,
}

impl<'a> Disk<'a> {
    pub(super) fn new(database: &'a Path, settings: &Settings) -> Self {
        let reserve = (machine::free_disk(settings.work.as_deref().unwrap_or(database))
            .min(machine::free_disk(database))
            / RESERVE.0)
            .min(RESERVE.1);
        let (max_bytes, is_imagined) =
            (settings.max_disk.unwrap_or(u64::MAX), settings.runs_elsewhere && settings.max_disk.is_some());
        Self { database, max_bytes, is_imagined, reserve, work_bytes: 0.into() }
    }

    pub(super) fn free(&self) -> u64 {
        self.free_in(self.database)
    }

    pub(super) fn free_in(&self, place: &Path) -> u64 {
        if self.is_imagined { self.max_bytes } else { machine::free_disk(place).saturating_sub(self.reserve) }
    }

    fn allowed(&self) -> u64 {
        self.max_bytes.saturating_sub(store::bytes_on_disk(self.database) + self.work_bytes.load(Relaxed))
    }

    /// How many more bytes the database may take.
    pub(super) fn spare(&self) -> u64 {
        self.allowed().min(self.free())
    }

    /// The same for a work folder that holds so many. It leaves room to commit its results.
    pub(super) fn room_in(&self, folder: &Path, bytes: impl FnOnce() -> Result<u64>) -> Result<u64> {
        if self.max_bytes < u64::MAX {
            self.work_bytes.store(bytes()?, Relaxed);
        }
        Ok(self.allowed().min(self.free_in(folder)).saturating_sub(4 * COMMIT_OVERHEAD))
    }

    /// How many bytes one commit may add. They are written twice, first to the log.
    pub(super) fn room(&self) -> u64 {
        self.spare().saturating_sub(COMMIT_OVERHEAD) / 5 * 2
    }
}

/// What the table of runs says of the job in hand.
#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub(super) id: i64,
    /// The seconds of the run before the job began.
    pub(super) began: f64,
    pub(super) positions_planned: u64,
    pub(super) positions_done: u64,
    /// Its height, if it is a strip of boards.
    pub(super) strip: Option<u32>,
}

pub(super) struct Run<'a> {
    pub(super) settings: &'a Settings,
    pub(super) database: &'a Path,
    pub(super) limits: &'a str,
    pub(super) means: &'a Means,
    pub(super) kernel: Kernel,
    pub(super) control: &'a Control<'a>,
    pub(super) threads: Threads,
    pub(super) disk: Disk<'a>,
    pub(super) row: Mutex<Row>,
}

impl Run<'_> {
    pub(super) fn id(&self) -> i64 {
        locked(&self.row).id
    }

    /// Adds a row to the table of runs, and returns its `run_id`.
    pub(super) fn add_row(&self, store: &Store, positions_planned: u64) -> Result<i64> {
        let settings = RunSettings {
            command: self.settings.command.clone().unwrap_or_else(|| "(library)".into()),
            region: self.limits.into(),
            cpu: machine::cpu_name(),
            kernel: self.kernel.to_string(),
            threads: self.means.allowance.threads,
            memory_bytes: self.means.allowance.bytes,
            positions_planned,
        };
        store::begin_run(store, &settings)
    }

    /// Makes a change once no reader is in the way. `None` if the run stopped first.
    pub(super) fn change<T>(&self, writer: &mut Writer, change: impl FnOnce(&Store) -> Result<T>) -> Result<Option<T>> {
        writer.commit(&|obstacle| self.control.keeps_waiting(obstacle), change)
    }

    /// Stops the run unless the disk can take a commit of so many bytes.
    pub(super) fn has_room(&self, writer: &mut Writer, bytes: u64) -> Result<bool> {
        let has_room = self.disk.room() > bytes || writer.empty_log()? && self.disk.room() > bytes;
        if !has_room {
            self.control.stop(Ending::DiskLimit);
        }
        Ok(has_room)
    }

    /// Commits results of about so many bytes, with the job's progress. `record` returns how many positions they
    /// add. Says whether it could; if not, the run is stopping.
    pub(super) fn commit(
        &self,
        writer: &mut Writer,
        bytes: u64,
        record: impl FnOnce(&Store) -> Result<u64>,
    ) -> Result<bool> {
        let (row, patience) = (*locked(&self.row), |obstacle| self.control.keeps_waiting(obstacle));
        let committed = writer.commit_bulk(COMMIT_OVERHEAD + bytes, &patience, |store| {
            let positions_done = row.positions_done + record(store)?;
            let (seconds, seconds_left) = (self.control.seconds() - row.began, self.control.progress().seconds_left);
            let Row { strip, positions_planned, .. } = row;
            let progress = RunProgress { seconds, seconds_left, strip, positions_planned, positions_done };
            store::update_run(store, row.id, &progress).map(|()| positions_done)
        })?;
        Ok(committed.inspect(|&done| locked(&self.row).positions_done = done).is_some())
    }

    /// Sweeps the ranks of a strip that are not stored. Says whether it finished, which it does unless the run stops.
    pub(super) fn sweep(
        &self,
        strip: &Strip,
        stored: &Intervals,
        sizes: Sizes,
        keep: &(impl Source + Sink),
    ) -> Result<bool> {
        let (control, kernel) = (self.control, self.kernel);
        let (gauge, is_stopping) = (&control.pace.gauge, &|| control.is_stopping());
        Engine { strip, stored, marks: &EmptyPosition, source: keep, sink: keep, kernel, sizes, gauge, is_stopping }
            .run(&self.threads)
    }
}
