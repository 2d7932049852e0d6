//! The threads, each with its own connection.

use std::fmt::Display;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Watch;
use crate::fault::{Fault, Result};
use crate::store::Store;

/// Enough that the threads seldom wait for the last of a round.
const TASKS_PER_THREAD: usize = 8;

pub(super) struct Workers<'a> {
    pool: rayon::ThreadPool,
    stores: Vec<Mutex<Store>>,
    watch: Watch<'a>,
    interrupted: &'a AtomicBool,
}

impl<'a> Workers<'a> {
    pub(super) fn new(database: &Path, threads: usize, watch: Watch<'a>, interrupted: &'a AtomicBool) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Fault::no_threads)?;
        let stores = (0..pool.current_num_threads()).map(|_| Store::open(database).map(Mutex::new));
        Ok(Self { stores: stores.collect::<Result<_>>()?, pool, watch, interrupted })
    }

    pub(super) fn show(&self, stage: impl Display, done: u64, of: u64) {
        (self.watch)(&stage, (done as f64 / of.max(1) as f64).min(1.0));
    }

    /// Runs the work once on each thread, and `meanwhile` on this one. The work is dropped as soon as all have done it.
    pub(super) fn on_every_thread<T>(&self, work: impl Fn(&Store) + Send + Sync, meanwhile: impl FnOnce() -> T) -> T {
        let stores = &self.stores;
        self.pool.in_place_scope(|scope| {
            scope.spawn_broadcast(move |_, thread| {
                work(&stores[thread.index()].lock().unwrap_or_else(PoisonError::into_inner));
            });
            meanwhile()
        })
    }

    /// Works in parallel, a round at a time, and folds the results in order. So the memory is
    /// bounded, and the report does not depend on the threads. An interruption is an error.
    pub(super) fn run<T: Send, U: Send>(
        &self,
        mut tasks: impl Iterator<Item = Result<T>>,
        work: impl Fn(&Store, T) -> Result<U> + Sync,
        mut fold: impl FnMut(U),
    ) -> Result<()> {
        let stores = &self.stores;
        let on_this_thread = |task| {
            let store = &stores[rayon::current_thread_index().unwrap_or(0)];
            work(&store.lock().unwrap_or_else(PoisonError::into_inner), task)
        };
        loop {
            let round: Vec<T> = tasks.by_ref().take(TASKS_PER_THREAD * stores.len()).collect::<Result<_>>()?;
            if round.is_empty() {
                return Ok(());
            } else if self.interrupted.load(Ordering::Relaxed) {
                return Err(Fault::internal("stopped"));
            }
            let results: Vec<Result<U>> =
                self.pool.install(|| round.into_par_iter().with_max_len(1).map(on_this_thread).collect());
            results.into_iter().try_for_each(|result| result.map(&mut fold))?;
        }
    }
}
