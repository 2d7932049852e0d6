//! How many threads the tile graph can keep busy. A tile costs its number of positions.
//!
//!     cargo test --release --lib parallelism -- --include-ignored --nocapture

use std::collections::BTreeMap;

use super::Budget;
use crate::Board;
use crate::engine::{Arena, Cut, Schedule, Tiling};
use crate::rank::{Intervals, Strip};

/// The number of tiles, and the work over the critical path.
fn of_the_graph(strip: &Strip, budget: Budget) -> (usize, f64) {
    let mut finishes: Vec<(u64, u64)> = Vec::new();
    for cut in Tiling::new(strip, budget.sizes.tiles, &Intervals::default()) {
        let Cut::Tile(tile) = cut else { continue };
        let finish_of = |rank| finishes[finishes.partition_point(|&(end, _)| end <= rank)].1;
        let start = tile.dependencies(strip).into_iter().map(finish_of).max().unwrap_or(0);
        finishes.push((tile.ranks.end, start + tile.len()));
    }
    (finishes.len(), strip.end() as f64 / finishes.last().unwrap().1 as f64)
}

/// How many threads the real schedule keeps busy on average, within its memory and its lookahead.
fn of_the_schedule(strip: &Strip, budget: Budget, threads: usize) -> f64 {
    let (mut arena, nothing) = (Arena::new(1 << 16).unwrap(), Intervals::default());
    let pool = arena.pool();
    let mut schedule = Schedule::new(strip, &nothing, budget.sizes, &pool);
    let (mut now, mut running) = (0, BTreeMap::new());
    loop {
        while running.len() < threads
            && let Some(assignment) = schedule.next()
        {
            running.insert((now + assignment.tile.len(), assignment.tile.ranks.start), assignment);
        }
        let Some(((finish, _), assignment)) = running.pop_first() else { break };
        let ranks = assignment.tile.ranks.clone();
        drop(assignment);
        schedule.finish(ranks);
        now = finish;
    }
    assert_eq!(schedule.done_below(), strip.end());
    strip.end() as f64 / now as f64
}

fn assert_busy(board: Board, threads: usize, memory: u64) {
    let strip = Strip::new(board.height(), board.width());
    let budget = Budget::new(&strip, threads, memory, 0).unwrap();
    let ((tiles, graph), busy) = (of_the_graph(&strip, budget), of_the_schedule(&strip, budget, threads));
    println!(
        "{board} in {memory} bytes: {tiles} tiles, work over critical path {graph:.0}, {busy:.1} of {threads} busy"
    );
    assert!(busy > 0.85 * threads as f64);
}

#[test]
fn fat_and_thin_strips_keep_four_threads_busy() {
    for board in [Board::of(18, 19), Board::of(4, 1000), Board::of(3, 4000)] {
        assert_busy(board, 4, 500_000_000);
    }
}

#[test]
#[ignore = "walks a million tiles"]
fn large_strips_keep_64_threads_busy() {
    for board in [Board::of(21, 22), Board::of(6, 300), Board::of(4, 3000)] {
        assert_busy(board, 64, 32_000_000_000);
    }
}
