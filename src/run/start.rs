//! Hands the jobs of each kind of run to the driver.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use super::jobs::Job;
use super::jobs::hooks::Hooks;
use super::jobs::outcomes::Outcomes;
use super::jobs::values::Values;
use super::{Census, Driver, Ending, Event, Progress, Search};
use crate::engine::locked;
use crate::fault::{Fault, Result};
use crate::search::Solved;
use crate::store::Store;

impl Census {
    /// Solves what the database lacks.
    pub fn run(&self, database: impl AsRef<Path>) -> crate::Result<Ending> {
        self.run_watched(database, |_| ControlFlow::Continue(()))
    }

    /// As `run`, and tells `watch` several times a second how far it has got. If that breaks, the run
    /// commits what it has done and ends with [`Ending::Signal`].
    pub fn run_watched(
        &self,
        database: impl AsRef<Path>,
        watch: impl FnMut(&Progress) -> ControlFlow<()> + Send,
    ) -> crate::Result<Ending> {
        let (mut census, watch) = (self.clone(), Mutex::new(watch));
        census.settings.interrupted = Arc::default();
        let listen = |event: Event| {
            if let Event::Progress(progress) = event {
                census.settings.interrupted.fetch_or(locked(&watch)(&progress).is_break(), Ordering::Relaxed);
            }
        };
        Ok(census.plan(database.as_ref())?.run(&listen)?.ending)
    }

    /// The outcomes, and then any nim-values.
    pub(crate) fn plan<'a>(&'a self, database: &'a Path) -> Result<Driver<'a>> {
        Driver::plan(&self.settings, database, self.limits(), || {
            let is_only_a_repair = self.region.is_none() && self.shapes.is_empty();
            let store = if is_only_a_repair { Some(Store::open(database)?) } else { Store::open_if_present(database)? };
            let mut jobs: Vec<Box<dyn Job>> = vec![Box::new(Outcomes::new(self, database))];
            jobs.extend(self.nim_values.map(|_| Box::new(Values::new(self, database)) as Box<dyn Job>));
            for job in &mut jobs {
                match job.plan_at_one_moment(store.as_ref()) {
                    // It is planned again once the tables are rebuilt.
                    Err(Fault::Unsound { is_repairable: true, .. } | Fault::BadValues { .. }) if self.repair => {}
                    planned => planned?,
                }
            }
            Ok(jobs)
        })
    }
}

impl Search {
    /// It goes on from what is solved, which need not all be in the database yet.
    pub(crate) fn plan<'a>(&'a self, solved: Solved, database: &'a Path) -> Result<Driver<'a>> {
        Driver::plan(&self.settings, database, self.goal.words(), || {
            let mut hooks = Hooks::new(self, solved, database);
            hooks.plan_at_one_moment(Store::open_if_present(database)?.as_ref())?;
            Ok(vec![Box::new(hooks)])
        })
    }
}
