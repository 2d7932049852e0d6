//! What a run computes. Each kind of job is a list of steps, and each step solves one strip.

pub(super) mod hooks;
pub(super) mod outcomes;
pub(super) mod values;

use super::JobKind;
use super::context::Run;
use super::keep::Place;
use super::report::{Estimate, Room};
use crate::Position;
use crate::cost::{Means, Need};
use crate::fault::Result;
use crate::store::{Store, Writer};

/// What follows a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    Step,
    /// What it found has changed the plan.
    Plan,
    /// It is unfinished, since the run is stopping.
    Stop,
}

pub(super) trait Job: Send {
    fn kind(&self) -> JobKind;

    /// Works out the steps from what the database lacks.
    fn plan(&mut self, store: Option<&Store>) -> Result<()>;

    fn plan_at_one_moment(&mut self, store: Option<&Store>) -> Result<()> {
        match store {
            Some(open) => open.at_one_moment(|| self.plan(store)),
            None => self.plan(None),
        }
    }

    /// The same once the run is the only writer, and may first mend the file. Says whether the steps may have changed.
    fn plan_under_lock(&mut self, run: &Run, writer: &mut Writer) -> Result<bool>;

    fn has_work(&self) -> bool;

    /// Whether the run must take the lock for it.
    fn must_write(&self) -> bool;

    /// What must fit in the memory.
    fn needs(&self) -> Vec<Need<'_>>;

    /// One for each step.
    fn estimates(&self, means: &Means) -> Result<Vec<Estimate>>;

    /// The widest part of a step that there is room for, if it has parts.
    fn widest_part(&self, _index: usize, _: &Means, _: Room) -> Result<Option<Position>> {
        Ok(None)
    }

    /// Its work folder, should a step need one.
    fn place(&self) -> Option<&Place> {
        None
    }

    fn step(&mut self, index: usize, run: &Run, writer: &mut Writer) -> Result<Next>;

    /// Commits what follows from the steps that were taken, however the run ends. Says whether nothing is left out.
    fn finish(&mut self, run: &Run, writer: &mut Writer) -> Result<bool>;
}
