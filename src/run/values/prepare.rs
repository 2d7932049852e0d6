//! Plans a run of nim-values, and refuses one that cannot work, before anything is written.

use std::path::Path;

use super::jobs::{self, Job};
use crate::cost::{self, Budget, ValueCost};
use crate::fault::{self, Fault, Result};
use crate::machine::{self, Room};
use crate::rank::Strip;
use crate::run::commit::Disk;
use crate::run::{Census, Prepared};
use crate::store::values::CheckpointFile;
use crate::store::{self, Store};
use crate::sweep::Kernel;
use crate::values::Valued;

/// Classes are committed when this many bytes of them wait.
pub(super) const BATCH_BYTES: u64 = 8_000_000;
/// A row of `nim_values`.
const BYTES_PER_BOARD: u64 = 30;

/// A run of nim-values that has been planned, and has written nothing yet.
pub(crate) struct PreparedValues<'a> {
    pub(super) census: &'a Census,
    pub(super) database: &'a Path,
    pub(super) jobs: Vec<Job>,
    pub(crate) threads: usize,
    pub(crate) memory: u64,
    pub(crate) kernel: Kernel,
    room: Option<Room>,
}

impl<'a> Prepared<'a> {
    /// The run of nim-values that is to follow this one, if any is. It is refused if it cannot fit in the memory.
    pub(crate) fn values(&self) -> Result<Option<PreparedValues<'a>>> {
        let (census, database, threads) = (self.census, self.database, self.threads);
        if census.nim_values.is_none() && !census.repair {
            return Ok(None);
        }
        let room = Room::for_threads(threads);
        let memory =
            census.memory.unwrap_or_else(|| machine::usable_memory() / 2).min(room.map_or(u64::MAX, Room::bytes));
        let mut prepared =
            PreparedValues { census, database, jobs: Vec::new(), threads, memory, kernel: self.kernel, room };
        let store = Store::open_if_present(database)?;
        match prepared.plan(store.as_ref()) {
            // A repair plans again once it has removed what is damaged.
            Err(Fault::BadValues { .. } | Fault::Unsound { is_repairable: true, .. }) if census.repair => {}
            planned => planned?,
        }
        Ok(Some(prepared))
    }
}

impl PreparedValues<'_> {
    pub(super) fn plan(&mut self, store: Option<&Store>) -> Result<()> {
        if self.census.nim_values.is_some() {
            let plan = || jobs::plan(self.census, self.database, store);
            self.jobs = store.map_or_else(plan, |store| store.at_one_moment(plan))?;
        }
        self.peak_memory().map(drop)
    }

    /// What a strip needs beside the engine: its marks, a class, and the classes that wait for a commit.
    fn own_bytes(job: &Job, strip: &Strip) -> u64 {
        let waiting = if job.kept.is_some() { 2 * BATCH_BYTES } else { 0 };
        Valued::bytes(strip.end()) + ValueCost::of(strip).class_bytes() + waiting
    }

    /// For the job's strip, at any width up to its widest.
    pub(super) fn budget(&self, job: &Job, strip: &Strip) -> Result<Budget> {
        let (own, boards, threads) = (Self::own_bytes(job, strip), job.targets.len() as u64, self.threads);
        let will_do = |budget: &Budget| !budget.crawls(strip);
        let budget = self.memory.checked_sub(own).and_then(|left| Budget::new(strip, threads, left, boards));
        let mut budget = budget.filter(will_do).map(|budget| budget.within(self.room, threads)).ok_or_else(|| {
            let least_megabytes = own.div_ceil(1_000_000) + Budget::least(strip, threads, boards, will_do);
            let (work, least) = (format!("the nim-values of {}", job.strip), least_megabytes.saturating_mul(1_000_000));
            match self.room.filter(|room| room.bytes() < least) {
                Some(room) => room.refusal(work, threads, least),
                None => Fault::TooLittleMemory { budget: self.memory, work, threads, least_megabytes },
            }
        })?;
        budget.sizes.tiles = self.census.tile_sizes.unwrap_or(budget.sizes.tiles);
        Ok(budget)
    }

    /// The bytes that the run is expected to use. The largest strip is asked first, since it needs the most.
    pub(crate) fn peak_memory(&self) -> Result<u64> {
        self.jobs.iter().rev().try_fold(0, |peak: u64, job| {
            let strip = job.widest();
            Ok(peak.max(Self::own_bytes(job, &strip) + self.budget(job, &strip)?.expected_bytes))
        })
    }

    pub(crate) fn strips(&self) -> impl Iterator<Item = &Strip> {
        self.jobs.iter().map(|job| &job.strip)
    }

    /// The most positions that it may have to value.
    pub(crate) fn positions(&self) -> u64 {
        self.jobs.iter().fold(0, |sum, job| sum.saturating_add(job.positions()))
    }

    /// The bytes that the run is expected to add to the database.
    pub(crate) fn disk_bytes(&self) -> u64 {
        let classes =
            |job: &Job| job.kept.as_ref().map_or(0, |_| ValueCost::of(&job.strip).packed_bytes(job.positions()));
        self.jobs
            .iter()
            .fold(0, |sum, job| sum.saturating_add(classes(job) + BYTES_PER_BOARD * job.targets.len() as u64))
    }

    /// The most that checkpoints take meanwhile: the old one stays until the new one is whole.
    pub(crate) fn checkpoint_bytes(&self) -> u64 {
        self.jobs
            .iter()
            .filter(|job| job.kept.is_none())
            .map(|job| 2 * Valued::bytes(job.widest().end()))
            .max()
            .unwrap_or(0)
    }

    pub(crate) fn seconds(&self) -> f64 {
        cost::seconds_here(self.jobs.iter().map(Job::work).sum(), self.threads.min(machine::cores()), self.kernel)
    }

    /// Refuses a run that would fill the disk, once so many bytes of outcomes are written.
    pub(crate) fn check_room(&self, outcome_bytes: u64) -> Result<()> {
        let (census, checkpoints) = (self.census, self.checkpoint_bytes());
        let least = store::bytes_on_disk(self.database) + outcome_bytes + checkpoints;
        if let Some(allowed) = census.max_disk.filter(|&allowed| checkpoints > 0 && allowed < least) {
            return Err(Fault::TooLittleDisk { allowed, least });
        }
        let is_open_ended = census.time_limit.is_some() || census.max_disk.is_some();
        let needed = checkpoints + if is_open_ended { 0 } else { outcome_bytes.saturating_add(self.disk_bytes()) };
        let saved =
            |job: &Job| CheckpointFile::of(self.database, &job.strip).path().metadata().map_or(0, |file| file.len());
        let free = Disk::new(self.database, None).free().saturating_add(self.jobs.iter().map(saved).max().unwrap_or(0));
        if needed <= free {
            return Ok(());
        }
        Err(Fault::NoRoom { by: fault::DiskUse::Values, path: self.database.to_owned(), needed, free })
    }
}
