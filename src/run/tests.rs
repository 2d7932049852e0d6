//! The whole job against the definition, with tiles so small that every boundary is crossed.

use std::path::Path;

use std::ops::ControlFlow;

use super::*;
use crate::engine::TileSizes;
use crate::reference::{Reference, p_ranks};
use crate::search::{Goal, Solved};
use crate::store::Store;
use crate::{Board, Position, Region};

fn census(board: Board, positions: u64, shadow_bits: u64) -> Census {
    let thin_cap = if shadow_bits.ilog2().is_multiple_of(2) { 3 } else { 1000 };
    let tile_sizes =
        Some(TileSizes { positions, thin_positions: 2 * positions, thin_cap, shadow_bits, waves: Default::default() });
    let settings = Settings { tile_sizes, ..Settings::default() };
    Census { strip_height: Some(board.height()), settings, ..Census::new(Region::new(&[board], None).unwrap()) }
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
fn any_tiling_stores_what_the_definition_gives() {
    let folder = tempfile::tempdir().unwrap();
    for board in [Board::of(8, 8), Board::of(3, 40), Board::of(1, 5)] {
        let expected = p_ranks(board);
        for (positions, shadow_bits) in [(1, 1), (70, 300), (1 << 20, 1 << 30)] {
            let database = folder.path().join(format!("{board}-{positions}"));
            assert_eq!(census(board, positions, shadow_bits).threads(3).run(&database).unwrap(), Ending::Done);
            assert!(stored_ranks(&database, board) == expected, "{}", database.display());
        }
    }
}

#[test]
fn a_watcher_sees_the_progress_and_can_stop_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let (database, mut fractions) = (folder.path().join("db"), Vec::new());
    let census = Census::new(Region::new(&[Board::of(20, 21)], None).unwrap()).threads(1);
    let ending = census.run_watched(&database, |progress| {
        fractions.push(progress.fraction);
        if progress.fraction > 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(ending.unwrap() == Ending::Signal && fractions.is_sorted() && fractions.last() < Some(&1.0));
    assert!(Store::open(&database).unwrap().finished(20).unwrap().contains(1));
}

#[test]
fn without_the_square_lemma_a_square_is_swept_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let [derived, swept] = [None, Some(7)].map(|strip_height| {
        let database = folder.path().join(format!("{strip_height:?}"));
        Census { strip_height, ..Census::new(Region::new(&[Board::of(7, 7)], None).unwrap()) }.run(&database).unwrap();
        Store::open(&database).unwrap()
    });
    assert_eq!([derived.strips().unwrap(), swept.strips().unwrap()], [[(6, 7)], [(7, 7)]]);
    assert_eq!(derived.summaries().unwrap(), swept.summaries().unwrap());
}

#[test]
fn any_tiling_widens_and_repairs_a_shape_and_its_verdicts_equal_the_definition() {
    let (mut rng, folder, mut reference) =
        (fastrand::Rng::with_seed(12), tempfile::tempdir().unwrap(), Reference::default());
    let shape = |width| format!("{width}^2,5,3^5,2^3").parse::<Position>().unwrap();
    for rows in [2, 3, 11] {
        let database = folder.path().join(rows.to_string());
        let mut random = |width| Census {
            shapes: vec![shape(width)],
            region: None,
            ..census(Board::of(rows, 1), 1 << rng.u32(3..12), 1 << rng.u32(..16)).threads(rng.usize(1..4))
        };
        [6, 7, 10].into_iter().for_each(|width| _ = random(width).run(&database).unwrap());
        let db = rusqlite::Connection::open(&database).unwrap();
        assert!(db.execute("DELETE FROM shape_chunks WHERE chunk_id % 3 = 1", []).unwrap() > 0);
        Census { repair: true, ..random(12) }.run(&database).unwrap();

        let is_p = |position: &Position| reference.outcome(position) == crate::Outcome::P;
        let expected: Vec<Position> = crate::reference::positions_within(&shape(12)).filter(is_p).collect();
        let mut p_hooks: Vec<_> = expected.iter().filter_map(crate::game::Hook::of).collect();
        p_hooks.sort();
        let verdicts = Store::open(&database).unwrap().verdicts_of(&shape(12)).unwrap().unwrap();
        assert_eq!((verdicts.p_positions, verdicts.p_hooks), (expected.len() as u64, p_hooks));
        let tablebase = crate::Tablebase::open(&database).unwrap();
        assert!(expected.iter().all(|position| tablebase.outcome(position).unwrap() == crate::Outcome::P));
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
    let step = census.plan(&database).unwrap().forecast().jobs[0].steps[0].clone();
    let left: Vec<f64> = (0..=1000).map(|share| step.work_left(step.positions * share / 1000)).collect();
    assert!(left.is_sorted_by(|a, b| a > b) && left[1000] == 0.0);
    let sweeping = crate::cost::Cost::of_board(Board::of(23, 24)).seconds;
    assert!(left[0] > 1.25 * sweeping);
    // The first tenth of the ranks holds far less than a tenth of the pulling.
    assert!(left[0] - left[100] < 0.13 * sweeping + 0.03 * (left[0] - sweeping));
}

#[test]
fn a_search_expects_to_pull_where_a_census_does() {
    let folder = tempfile::tempdir().unwrap();
    let (shape, database): (Position, _) = ("50^6,5^40".parse().unwrap(), folder.path().join("none.db"));
    let memory = 3_000_000_000;
    let search_work = |keeps_positions| {
        let goal = Goal {
            limits: Vec::new(),
            max_squares: None,
            shapes: vec![shape.clone()],
            max_positions: 1,
            only_named: true,
            only_several: false,
            confirms: false,
        };
        let search = Search { goal, keeps_positions, settings: Census::over(None).threads(2).memory(memory).settings };
        search.plan(Solved::default(), &database).unwrap().forecast().jobs[0].work()
    };
    let all =
        Census::of_shape(shape.clone()).threads(2).memory(memory).plan(&database).unwrap().forecast().jobs[0].work();
    let sweeping = crate::cost::Cost::of(&crate::cost::cheapest_strip(&shape).unwrap()).seconds;
    assert!(all > 1.25 * sweeping, "{all} {sweeping}");
    assert!((search_work(true) - all).abs() < 1.0);
    // The index of its temporary file leaves less memory for the shadows.
    assert!(search_work(false) > all);
}
