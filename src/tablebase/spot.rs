//! Solves small positions in memory, and keeps them for the next question.

use super::cache::{Cache, make_room};
use super::lookup::Solved;
use crate::cost::{Cost, Means, Need, cheapest_strip};
use crate::engine::{Memory, Sizes, Threads};
use crate::fault::{Fault, Result};
use crate::interrupt::Interrupt;
use crate::machine::Wish;
use crate::rank::Strip;
use crate::sweep::Kernel;
use crate::{Board, Position, machine};

/// About a second's work. A size and not a clock decides, so that every machine gives the same answers.
const MOST_POSITIONS: u64 = 1 << 33;
/// Solving anything costs about as much as this many positions do.
const LEAST_WORK: u64 = 1 << 21;
/// Less work than this is not worth a thread.
const POSITIONS_PER_THREAD: u64 = 1 << 25;
const MEMORY: u64 = 2_000_000_000;
/// The estimate of the packed size may be low, and the allocator wastes some.
const MEMORY_PER_DISK_BYTE: f64 = 1.5;

fn small(positions: Option<u64>) -> Option<u64> {
    positions.filter(|&positions| positions < MOST_POSITIONS)
}

#[derive(Default)]
pub(super) struct Spot {
    solutions: Cache<Solved>,
    /// The positions solved for single shapes, since a board was last solved.
    spent: u64,
}

impl Spot {
    pub(super) fn find(&self, will_do: impl Fn(&Strip) -> bool) -> Option<Solved> {
        self.solutions.iter().find(|(solved, _)| will_do(&solved.strip)).map(|(solved, _)| solved.clone())
    }

    /// A strip that settles the position, or `None` if that is too large.
    pub(super) fn solve(&mut self, position: &Position, interrupt: &Interrupt) -> Result<Option<Solved>> {
        if let Some(solved) = self.find(|strip| Solved::settles(strip, position)) {
            return Ok(Some(solved));
        }
        let Some(strip) = self.choose(position) else { return Ok(None) };
        let is_inside = |old: &Solved| Position::new(old.strip.outline()).is_ok_and(|old| Solved::fits(&strip, &old));
        make_room(&mut self.solutions, is_inside);
        let solution = (Cost::of(&strip).disk_bytes * MEMORY_PER_DISK_BYTE) as u64;
        let (threads, sizes) = fitted(&strip, solution, POSITIONS_PER_THREAD).or_else(|_| {
            self.solutions.clear();
            fitted(&strip, solution, POSITIONS_PER_THREAD)
        })?;
        let solve = |is_stopping: &(dyn Fn() -> bool + Sync)| {
            Memory::solve(&strip, Kernel::chosen()?, sizes, &Threads::new(threads)?, is_stopping)
        };
        let memory = interrupt.during(solve)?.ok_or_else(|| Fault::internal(format!("{strip} was left unfinished")))?;
        let (bytes, solved) = (memory.bytes(), Solved { strip: strip.into(), memory: Some(memory.into()) });
        self.solutions.push((solved.clone(), bytes));
        Ok(Some(solved))
    }

    /// The position's own shape costs least, but its board serves later questions too. So shapes are
    /// solved until they have cost as much as the board would.
    fn choose(&mut self, position: &Position) -> Option<Strip> {
        let (board, own) = (Board::around(position).rests_on().landscape(), small(position.position_count()));
        self.spent += own.unwrap_or(0) + LEAST_WORK;
        if small(board.position_count()).is_none_or(|positions| own.is_some() && positions > self.spent) {
            return own.and_then(|_| cheapest_strip(position).ok());
        }
        self.spent = 0;
        // With room to spare, a list of ever wider positions does not start again at each one.
        let (height, width) = (board.height(), board.width());
        let is_repeat = self.find(|strip| strip.board().is_some_and(|old| old.height() == height)).is_some();
        let is_small = |&wider: &u32| is_repeat && small(Board::of(height, wider).position_count()).is_some();
        Some(Strip::new(height, (width..=width + width / height).take_while(is_small).last().unwrap_or(width)))
    }
}

/// The most threads, and their sizes, that a limit on memory allows beside the bytes of the solution itself.
pub(super) fn fitted(strip: &Strip, solution: u64, positions_per_thread: u64) -> Result<(usize, Sizes)> {
    let most_threads = machine::cores().min(1 + (strip.end() / positions_per_thread) as usize).min(16);
    let (need, memory) = ([Need { own_bytes: solution, ..Need::of(strip) }], MEMORY + solution);
    let means =
        Means::fit(&Wish { threads: 1..=most_threads, memory: Some(memory), runs_elsewhere: false }, &need, false);
    match means.budget(&need[0])? {
        budget if budget.crawls && means.allowance.bytes < memory => Err(means.refusal(&need)),
        budget => Ok((means.allowance.threads, budget.sizes)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_names_the_largest_boards() {
        let manual = include_str!("../../docs/positions.md");
        let is_small = |height, width| small(Board::of(height, width).position_count()).is_some();
        for (height, width) in [(3, 3719), (4, 671), (6, 131), (10, 39), (17, 18)] {
            assert!(is_small(height, width) && !is_small(height, width + 1), "{height}");
            assert!(manual.contains(&format!("{height}x{width}")), "{height}");
        }
    }
}
