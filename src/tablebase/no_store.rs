//! In a build without SQLite there can be no store. This is all that a tablebase would ask of one.

use std::ops::Range;

use crate::codec::{Chunk, Flaw};
use crate::fault::{Fault, Result};
use crate::game::{Searched, Verdicts};
use crate::rank::{ChunksOf, Kept, Layout};
use crate::{Board, BoardSummary, Position};

pub(super) enum Store {}

impl Store {
    pub(super) fn layouts(&self) -> Result<Vec<(Layout, u32)>> {
        match *self {}
    }

    pub(super) fn chunks(
        &self,
        _: ChunksOf,
        _: Range<u64>,
        _: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>,
    ) -> Result<()> {
        match *self {}
    }

    pub(super) fn summary(&self, _: Board) -> Result<Option<BoardSummary>> {
        match *self {}
    }

    pub(super) fn verdicts_of(&self, _: &Position) -> Result<Option<Verdicts>> {
        match *self {}
    }

    pub(super) fn count_shapes(&self) -> Result<u64> {
        match *self {}
    }

    pub(super) fn searched(&self) -> Result<Searched> {
        match *self {}
    }

    pub(super) fn nim_value_of(&self, _: &Position) -> Result<Option<u32>> {
        match *self {}
    }

    pub(super) fn kept_strips(&self) -> Result<Vec<Kept>> {
        match *self {}
    }

    pub(super) fn bad_values(&self, _: String) -> Fault {
        match *self {}
    }

    pub(super) fn at_one_moment<T>(&self, _: impl FnOnce() -> Result<T>) -> Result<T> {
        match *self {}
    }
}
