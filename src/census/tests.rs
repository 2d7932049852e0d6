//! The whole job against the definition, with tiles so small that every boundary is crossed.

use std::path::Path;

use super::*;
use crate::Board;
use crate::reference::{Reference, p_ranks};
use crate::store::Store;

fn census(board: Board, positions: u64, shadow_bits: u64) -> Census {
    Census {
        strip_height: Some(board.height()),
        tile_sizes: Some(TileSizes { positions, shadow_bits }),
        ..Census::new(Region::new(&[board], None).unwrap())
    }
}

fn stored_ranks(database: &Path, board: Board) -> Vec<u64> {
    let (mut ranks, mut offsets) = (Vec::new(), Vec::new());
    let all = 0..board.position_count().unwrap() + 1;
    let store = Store::open(database).unwrap();
    let read = store.chunks(board.height(), all, |chunk| {
        chunk.unpack(&mut offsets)?;
        ranks.extend(offsets.iter().map(|&offset| chunk.ranks.start + u64::from(offset)));
        Ok(())
    });
    read.map(|()| ranks).unwrap()
}

#[test]
fn every_kernel_and_tiling_equals_the_definition() {
    let folder = tempfile::tempdir().unwrap();
    for (height, width) in [(9, 9), (4, 30), (2, 100), (3, 66), (1, 5), (12, 4)] {
        let board = Board::of(height, width);
        let expected = p_ranks(board);
        for kernel in Kernel::available() {
            for (positions, shadow_bits) in
                [(1, 1), (40, 1 << 30), (70, 300), (700, 1), (3000, 5000), (1 << 20, 1 << 30)]
            {
                let database = folder.path().join(format!("{board}-{kernel}-{positions}"));
                let census = Census { kernel: Some(kernel), ..census(board, positions, shadow_bits) }.threads(3);
                assert_eq!(census.run(&database).unwrap(), Ending::Done);
                assert!(stored_ranks(&database, board) == expected, "{}", database.display());
            }
        }
    }
}

#[test]
fn the_summaries_equal_the_definition() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("db");
    let region = Region::new(&[Board::of(7, 7), Board::of(6, 13)], Some(40)).unwrap();
    Census::new(region.clone()).run(&database).unwrap();
    let summaries = Store::open(&database).unwrap().summaries().unwrap();
    assert!(summaries.keys().copied().eq(region.boards()));
    let mut reference = Reference::default();
    for (board, summary) in summaries {
        assert_eq!(summary.winning_moves, reference.winning_moves(&board.position()), "{board}");
        assert_eq!(summary.p_positions, p_ranks(board).len() as u64, "{board}");
    }
}

/// Each round widens the strip or mends holes in it, under a tiling of its own.
#[test]
fn any_tiling_resumes_and_repairs_any_other() {
    let (mut rng, folder) = (fastrand::Rng::with_seed(10), tempfile::tempdir().unwrap());
    for (height, width) in [(8, 10), (4, 34), (3, 70)] {
        let (board, database) = (Board::of(height, width), folder.path().join(format!("{height}")));
        let expected = p_ranks(board);
        let mut random = |board| census(board, 1 << rng.u32(4..12), 1 << rng.u32(..18)).threads(rng.usize(1..5));
        for narrower in (height..=width).step_by(width as usize / 5).chain([width]) {
            random(Board::of(height, narrower)).run(&database).unwrap();
        }
        assert!(stored_ranks(&database, board) == expected, "{board}");
        let summaries = Store::open(&database).unwrap().summaries().unwrap();
        for every in [2, 3, 7, 29] {
            let db = rusqlite::Connection::open(&database).unwrap();
            assert!(db.execute("DELETE FROM chunks WHERE chunk_id % ? = 1", [every]).unwrap() > 0);
            Census { repair: true, ..random(board) }.run(&database).unwrap();
            assert!(stored_ranks(&database, board) == expected, "{board} {every}");
        }
        assert_eq!(Store::open(&database).unwrap().summaries().unwrap(), summaries);
    }
}

#[test]
fn the_work_left_counts_pulling_where_it_falls() {
    let folder = tempfile::tempdir().unwrap();
    let (census, database) = (
        Census::new(Region::new(&[Board::of(23, 24)], None).unwrap()).threads(2).memory(12_000_000_000),
        folder.path().join("none.db"),
    );
    let prepared = census.prepare(&database).unwrap();
    let plan = &prepared.plan.strips[0];
    let pulling = prepared.budget(plan.board).unwrap().pulling;
    let left: Vec<f64> = (0..=1000).map(|step| plan.work_left(&pulling, plan.missing() * step / 1000)).collect();
    assert!(left.is_sorted_by(|a, b| a > b) && left[1000] == 0.0);
    assert!(left[0] > 1.25 * plan.left(estimate::work, 0));
    // The first tenth of the ranks holds far less than a tenth of it.
    assert!(pulling.left(0.1) > 0.97 * pulling.left(0.0));
}
