//! Solves the values of small batches in memory, and keeps them for the next question.

use std::sync::Arc;

use super::cache::{Cache, make_room};
use super::listing::Batch;
use super::spot::fitted;
use crate::cost::cheapest_strip;
use crate::engine::Threads;
use crate::fault::Result;
use crate::rank::Strip;
use crate::sweep::Kernel;
use crate::values::{BySize, GoOn, Measure, Table};
use crate::{Board, Position};

/// A few seconds' work. A size and not a clock decides, so that every machine gives the same answers.
pub(super) const MOST_POSITIONS: u64 = 50_000_000;
/// There is a sweep for each value, and nearly as many values as squares.
pub(super) const MOST_SQUARES: u64 = 2000;
/// Starting a sweep costs about as much as this many positions do.
const WORK_PER_SQUARE: u64 = 5000;
/// By size each option is looked up, so a position costs as much as this many of a shape.
const WORK_BY_SIZE: u64 = 10;
/// A batch that is listed but too large is solved a shape at a time, up to this much work.
const MOST_PIECEMEAL: u64 = 2 * MOST_POSITIONS;
/// Less work than this is not worth a thread.
const POSITIONS_PER_THREAD: u64 = 1 << 22;
/// A table, with the marks or the shadows beside it.
const BYTES_PER_POSITION: u64 = 3;

/// In positions, or `None` if it is past the limits.
fn work(batch: &Batch) -> Option<u64> {
    match *batch {
        Batch::Within(ref shape) if shape.squares() <= MOST_SQUARES => {
            let positions = shape.position_count().filter(|&positions| positions <= MOST_POSITIONS)?;
            Some(positions + WORK_PER_SQUARE * shape.squares())
        }
        Batch::BySize(squares) if squares <= BySize::MAX_SQUARES => Some(WORK_BY_SIZE * BySize::new(squares).end()),
        _ => None,
    }
}

/// The tables of one measure.
#[derive(Default)]
pub(super) struct SpotValues {
    tables: Cache<(Batch, Table)>,
    /// The work on single shapes, since a wider batch was last solved.
    spent: u64,
    /// The listed batch that is too large, and the work on its members.
    piecemeal: Option<(Arc<Batch>, u64)>,
}

impl SpotValues {
    pub(super) fn find(&self, position: &Position) -> Option<u32> {
        self.tables.iter().rev().find_map(|((_, table), _)| table.get(position))
    }

    /// What to solve for the position, given the listed batches that hold it. The error is what is too large.
    pub(super) fn choose(&mut self, position: &Position, listed: &[Arc<Batch>]) -> Result<Batch, Batch> {
        if let Some(batch) = listed.iter().find(|batch| work(batch).is_some()) {
            return Ok(Batch::clone(batch));
        }
        let own = Batch::Within(position.clone());
        let Some(own_work) = work(&own) else { return Err(own) };
        let chosen = self.wider_if_due(position, own_work).unwrap_or(own);
        if let Some(batch) = listed.last() {
            let before = self.piecemeal.take().filter(|(old, _)| old == batch).map_or(0, |(_, spent)| spent);
            if before > MOST_PIECEMEAL {
                return Err(Batch::clone(batch));
            }
            self.piecemeal = Some((Batch::clone(batch).into(), before + work(&chosen).unwrap_or(0)));
        }
        Ok(chosen)
    }

    /// The position's own shape costs least, but its board or its size serves later questions too. So
    /// shapes are solved until they have cost as much as one of those would.
    fn wider_if_due(&mut self, position: &Position, own_work: u64) -> Option<Batch> {
        self.spent += own_work;
        let board = Board::around(position).landscape();
        let wider = [Batch::Within(board.position()), Batch::BySize((position.squares() as u32).next_multiple_of(5))];
        let due = wider.into_iter().filter_map(|batch| Some((work(&batch).filter(|&it| it <= self.spent)?, batch)));
        let (_, batch) = due.min_by_key(|&(work, _)| work)?;
        self.spent = 0;
        // With room to spare, a list of ever wider positions does not start again at each one.
        let (height, width) = (board.height(), board.width());
        let is_as_high = |old: &Batch| matches!(old, Batch::Within(old) if old.is_board() && old.height() == height);
        if !is_as_high(&batch) || !self.tables.iter().any(|((old, _), _)| is_as_high(old)) {
            return Some(batch);
        }
        let roomier = (width..=width + width / height).rev().map(|it| Batch::Within(Board::of(height, it).position()));
        roomier.into_iter().find(|batch| work(batch).is_some())
    }

    /// The batch is one that `choose` gave.
    pub(super) fn solve(&mut self, measure: Measure, batch: Batch, go_on: GoOn) -> Result<()> {
        make_room(&mut self.tables, |(old, _)| match (old, &batch) {
            (Batch::Within(old), _) => batch.holds(old),
            (Batch::BySize(old), Batch::BySize(new)) => old <= new,
            (Batch::BySize(_), _) => false,
        });
        let table = match (&batch, measure) {
            (&Batch::BySize(squares), measure) => Table::by_size(squares, measure, go_on)?,
            (Batch::Within(shape), Measure::Remoteness) => Table::of_remoteness(shape, go_on)?,
            (Batch::Within(shape), Measure::NimValue) => {
                let board = Board::around(shape).landscape();
                let strip =
                    if shape.is_board() { Strip::new(board.height(), board.width()) } else { cheapest_strip(shape)? };
                let (threads, sizes) = fitted(&strip, BYTES_PER_POSITION * strip.end(), POSITIONS_PER_THREAD)?;
                Table::of_nim_values(strip, (&Threads::new(threads)?, Kernel::chosen()?, sizes), go_on)?
            }
        };
        let bytes = table.bytes();
        self.tables.push(((batch, table), bytes));
        Ok(())
    }

    #[cfg(test)]
    pub(super) fn batches(&self) -> Vec<Batch> {
        self.tables.iter().map(|((batch, _), _)| batch.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_boards_are_those_that_a_refusal_names() {
        let is_small = |height, width| work(&Batch::Within(Board::of(height, width).position())).is_some();
        for board in super::super::values::LARGEST {
            assert!(is_small(board.height(), board.width()) && !is_small(board.height(), board.width() + 1), "{board}");
        }
    }
}
