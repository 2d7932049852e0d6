//! What the caller chooses for any kind of run.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::cost::{Means, Need};
use crate::engine::TileSizes;
use crate::fault::{Fault, Result, Setting};
use crate::machine::{self, Wish};
use crate::rank::Waves;
use crate::store::Journal;

const MAX_THREADS: usize = 1024;

/// How to start the tasks of one wave.
#[derive(Clone, Debug)]
pub(crate) struct Tasks {
    pub(crate) count: usize,
    pub(crate) program: OsString,
    pub(crate) arguments: Vec<OsString>,
}

impl Tasks {
    /// For a forecast, or for one of them. These cannot be started.
    pub(crate) fn counted(count: usize) -> Self {
        Self { count, program: OsString::new(), arguments: Vec::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) threads: Option<usize>,
    pub(crate) memory: Option<u64>,
    /// It is planned for another machine, so the cores, memory and disk of this one do not bind it.
    pub(crate) runs_elsewhere: bool,
    pub(crate) max_disk: Option<u64>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) journal: Option<Journal>,
    /// Nothing is committed until all that it rests on has passed the full check.
    pub(crate) checks: bool,
    /// The work folder, if it is not beside the database.
    pub(crate) work: Option<PathBuf>,
    /// They share the waves of that folder.
    pub(crate) tasks: Option<Tasks>,
    /// For tests, in place of those that the planner chooses.
    pub(crate) tile_sizes: Option<TileSizes>,
    pub(crate) waves: Option<Waves>,
    /// For the table of runs. A caller of the library has none.
    pub(crate) command: Option<String>,
    /// Whoever sets this stops the run.
    pub(crate) interrupted: Arc<AtomicBool>,
}

impl Settings {
    pub(super) fn means_for(&self, needs: &[Need]) -> Result<Means> {
        if self.threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
            let allowed = 1..=MAX_THREADS as u64;
            return Err(Fault::OutOfRange { setting: Setting::Threads, allowed, context: String::new() });
        }
        let threads = self.threads.map_or_else(|| 1..=machine::cores().min(MAX_THREADS), |chosen| chosen..=chosen);
        let wish = Wish { threads, memory: self.memory, runs_elsewhere: self.runs_elsewhere };
        let mut means = Means::fit(&wish, needs, self.is_open_ended());
        means.tile_sizes = self.tile_sizes;
        Ok(means)
    }

    pub(super) fn tasks(&self) -> usize {
        self.tasks.as_ref().map_or(1, |tasks| tasks.count)
    }

    /// A run with a limit of its own goes as far as it can; any other must fit.
    pub(super) fn is_open_ended(&self) -> bool {
        self.time_limit.is_some() || self.max_disk.is_some()
    }
}
