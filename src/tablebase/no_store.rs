//! In a build without SQLite there can be no store. This is all that a tablebase would ask of one.

use std::ops::Range;
use std::sync::Arc;

use crate::codec::{Chunk, Flaw};
use crate::fault::{Fault, Result};
use crate::game::{Checked, Searched, Verdicts};
use crate::rank::{ChunksOf, Kept, Layout};
use crate::{Board, BoardSummary, Position};

pub(super) enum Store {}

/// The type has no value, so no method is ever called.
macro_rules! never_called {
    ($(fn $name:ident$(<$generic:ident>)?($($argument:ty),*) -> $answer:ty;)*) => {
        impl Store {
            $(pub(super) fn $name$(<$generic>)?(&self, $(_: $argument),*) -> $answer { match *self {} })*
        }
    };
}

never_called! {
    fn layouts() -> Result<Vec<(Layout, u32)>>;
    fn chunks(ChunksOf, Range<u64>, &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()>;
    fn summary(Board) -> Result<Option<BoardSummary>>;
    fn verdicts_of(&Position) -> Result<Option<Verdicts>>;
    fn count_shapes() -> Result<u64>;
    fn searched() -> Result<Searched>;
    fn cached_checked() -> Result<Arc<Checked>>;
    fn nim_value_of(&Position) -> Result<Option<u32>>;
    fn kept_strips() -> Result<Vec<Kept>>;
    fn bad_values(String) -> Fault;
    fn at_one_moment<T>(impl FnOnce() -> Result<T>) -> Result<T>;
}
