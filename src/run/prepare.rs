//! Plans a run, and refuses one that cannot work, before anything is written.

use std::path::Path;

use super::commit::Disk;
use super::{Census, Plan};
use crate::cost::{self, Budget, estimate};
use crate::fault::{DiskUse, Fault, Result, Setting};
use crate::machine::{self, Room};
use crate::rank::Strip;
use crate::store::Store;
use crate::sweep::Kernel;

const MAX_THREADS: usize = 1024;

/// A run that has been planned, and has written nothing yet.
pub(crate) struct Prepared<'a> {
    pub(super) census: &'a Census,
    pub(super) database: &'a Path,
    pub(crate) plan: Plan,
    pub(crate) threads: usize,
    pub(crate) memory: u64,
    pub(crate) kernel: Kernel,
    /// What a hard limit leaves beside the threads.
    room: Option<Room>,
}

impl Census {
    /// Plans the run, and refuses it if the settings or the memory cannot work.
    pub(crate) fn prepare<'a>(&'a self, database: &'a Path) -> Result<Prepared<'a>> {
        let store =
            if !self.limits().is_empty() { Store::open_if_present(database)? } else { Some(Store::open(database)?) };
        let plan = match &store {
            Some(store) => match store.at_one_moment(|| Plan::new(self, Some(store))) {
                // It is planned again once the tables are rebuilt.
                Err(Fault::Unsound { is_repairable: true, .. } | Fault::BadValues { .. }) if self.repair => {
                    Plan::default()
                }
                plan => plan?,
            },
            None => Plan::new(self, None)?,
        };
        self.prepare_plan(database, plan)
    }

    pub(super) fn prepare_plan<'a>(&'a self, database: &'a Path, plan: Plan) -> Result<Prepared<'a>> {
        if self.threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
            return Err(Fault::OutOfRange {
                setting: Setting::Threads,
                allowed: 1..=MAX_THREADS as u64,
                context: String::new(),
            });
        }
        let kernel = self.kernel.map_or_else(Kernel::chosen, Ok)?;
        let threads = self.threads.unwrap_or_else(|| machine::cores().min(MAX_THREADS));
        let mut prepared = Prepared { census: self, database, plan, threads, memory: 0, kernel, room: None };
        prepared.share_memory(threads);
        while self.threads.is_none() && prepared.threads > 1 && !prepared.fits() {
            prepared.share_memory(prepared.threads - 1);
        }
        prepared.peak_memory()?;
        Ok(prepared)
    }
}

impl Prepared<'_> {
    /// Sets the threads, and the memory that goes with them.
    fn share_memory(&mut self, threads: usize) {
        self.threads = threads;
        self.room = Room::for_threads(threads).filter(|_| !self.census.runs_elsewhere);
        self.memory = self.census.memory.unwrap_or_else(|| machine::usable_memory() / 2);
        let Some(room) = self.room else { return };
        // The default leaves much of a low limit unused, so it gives way to what the run needs.
        if self.census.memory.is_none() && room.is_ulimit() {
            self.memory = self.memory.max(self.least_megabytes().0 * 1_000_000);
        }
        self.memory = self.memory.min(room.bytes());
    }

    fn fits(&self) -> bool {
        let boards = self.boards();
        self.strips().all(|strip| Budget::new(strip, self.threads, self.memory, boards).is_some())
    }

    fn boards(&self) -> u64 {
        self.census.region.as_ref().map_or(0, |region| region.boards().count() as u64)
    }

    fn strips(&self) -> impl Iterator<Item = &Strip> {
        self.plan.strips.iter().map(|plan| &plan.strip)
    }

    pub(super) fn budget(&self, strip: &Strip) -> Result<Budget> {
        self.budget_beside(strip, 0)
    }

    /// The same, if so many bytes of the memory are wanted for something else.
    pub(super) fn budget_beside(&self, strip: &Strip, bytes: u64) -> Result<Budget> {
        let budget = Budget::new(strip, self.threads, self.memory.saturating_sub(bytes), self.boards());
        let mut budget = budget.ok_or_else(|| self.too_little_memory())?.within(self.room, self.threads);
        budget.sizes.tiles = self.census.tile_sizes.unwrap_or(budget.sizes.tiles);
        Ok(budget)
    }

    /// A budget that does for every strip, and the strip that needs it.
    fn least_megabytes(&self) -> (u64, String) {
        let boards = self.boards();
        let least =
            |strip| Budget::least(strip, self.threads, boards, |budget| self.is_open_ended() || !budget.crawls(strip));
        self.strips().map(|strip| (least(strip), strip.to_string())).max().unwrap_or_default()
    }

    fn too_little_memory(&self) -> Fault {
        let ((least_megabytes, work), threads) = (self.least_megabytes(), self.threads);
        match self.room.filter(|room| room.bytes() < least_megabytes * 1_000_000) {
            Some(room) => room.refusal(work, threads, least_megabytes * 1_000_000),
            None => Fault::TooLittleMemory { budget: self.memory, work, threads, least_megabytes },
        }
    }

    /// The bytes that the run is expected to use.
    pub(crate) fn peak_memory(&self) -> Result<u64> {
        self.strips().try_fold(0, |peak, strip| Ok(self.budget(strip)?.expected_bytes.max(peak)))
    }

    /// The bytes that the run is expected to add to the disk.
    pub(crate) fn disk_bytes(&self) -> u64 {
        let schema = if self.database.exists() { 0.0 } else { estimate::EMPTY_DATABASE_BYTES };
        (schema + self.plan.disk_bytes()) as u64
    }

    pub(crate) fn free_disk(&self) -> u64 {
        Disk::new(self.database, None).free()
    }

    /// The seconds that the run is expected to take.
    pub(crate) fn seconds(&self) -> f64 {
        let strips = self.plan.strips.iter();
        let work = strips.filter_map(|plan| Some(plan.work_left(&self.budget(&plan.strip).ok()?.pulling, 0))).sum();
        cost::seconds_here(work, self.threads.min(machine::cores()), self.kernel)
    }

    /// A run with a limit of its own goes as far as it can; any other must fit.
    pub(super) fn is_open_ended(&self) -> bool {
        self.census.time_limit.is_some() || self.census.max_disk.is_some()
    }

    pub(crate) fn check_memory(&self) -> Result<()> {
        let crawls = self.strips().any(|strip| self.budget(strip).is_ok_and(|budget| budget.crawls(strip)));
        if crawls { Err(self.too_little_memory()) } else { Ok(()) }
    }

    /// Refuses a run that would fill the disk, or crawl for want of memory.
    pub(crate) fn check_room(&self) -> Result<()> {
        let (needed, free) = (self.disk_bytes(), self.free_disk());
        if self.is_open_ended() {
            return Ok(());
        } else if needed <= free {
            return self.check_memory();
        }
        Err(Fault::NoRoom { by: DiskUse::Run, path: self.database.to_owned(), needed, free })
    }
}
