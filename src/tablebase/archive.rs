//! What the tablebase needs from a store of results.

use std::ops::Range;
use std::path::Path;

use crate::codec::{Chunk, Flaw};
use crate::fault::Result;
use crate::game::{Searched, Verdicts};
use crate::rank::{Kept, Layout, StripId};
use crate::{Board, BoardSummary, Position};

/// Stored results, to which a run may be adding.
pub(crate) trait Archive: Send {
    fn path(&self) -> &Path;

    /// Each strip, with the width up to which all its positions are stored. The boards come first, lowest first.
    fn packed(&self) -> Result<Vec<(Layout, u32)>>;

    /// As `engine::Source::chunks`.
    fn chunks_of(
        &self,
        strip: StripId,
        ranks: Range<u64>,
        visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>,
    ) -> Result<()>;

    /// The result for a board, turned as the board is, if it is finished.
    fn board(&self, board: Board) -> Result<Option<BoardSummary>>;

    /// The same for a shape.
    fn shape(&self, shape: &Position) -> Result<Option<Verdicts>>;

    /// What all the finished shapes prove, unless there are still just so many of them.
    fn searched_unless(&self, shapes: usize) -> Result<Option<Searched>>;

    /// The nim-value of a limit of some run, turned either way.
    fn nim_value(&self, limit: &Position) -> Result<Option<u32>>;

    /// The strips that keep the nim-value of every position, finished or not.
    fn kept(&self) -> Result<Vec<Kept>>;

    /// As `chunks_of`, for the positions of such a strip that have one nim-value.
    fn class_chunks(
        &self,
        kept: &Kept,
        value: u32,
        ranks: Range<u64>,
        visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>,
    ) -> Result<()>;

    /// Makes many reads faster, and has them see one moment.
    fn read_together(&self, read: &mut dyn FnMut() -> Result<()>) -> Result<()>;
}
