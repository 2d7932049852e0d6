use std::path::Path;

use super::*;
use crate::fault::Fault;
use crate::reference::{Reference, positions_in, positions_within};
use crate::{Census, Region};

fn enumerate(path: &Path, limits: &[Board]) {
    Census::new(Region::new(limits, None).unwrap()).threads(1).run(path).unwrap();
}

fn census(limits: &[Board]) -> (tempfile::TempDir, Oracle) {
    let folder = tempfile::tempdir().unwrap();
    enumerate(&folder.path().join("census.db"), limits);
    let oracle = Oracle::open(folder.path().join("census.db")).unwrap();
    (folder, oracle)
}

fn edit(oracle: &Oracle, sql: &str) {
    rusqlite::Connection::open(oracle.path.as_ref().unwrap()).unwrap().execute_batch(sql).unwrap();
}

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

fn assert_agrees(oracle: &Oracle, reference: &mut Reference, board: Board) {
    for position in positions_in(board).flat_map(|position| [position.transposed(), position]) {
        assert_eq!(oracle.outcome(&position).unwrap(), reference.outcome(&position), "{position}");
        assert_eq!(oracle.winning_moves(&position).unwrap(), reference.winning_moves(&position), "{position}");
    }
}

#[test]
fn stored_mirrored_and_derived_positions_equal_the_definition() {
    let boards = [Board::of(7, 7), Board::of(4, 13)];
    let (_folder, oracle) = census(&boards);
    let mut reference = Reference::default();
    boards.into_iter().for_each(|board| assert_agrees(&oracle, &mut reference, board));
    assert!(oracle.spot.borrow().find(|_| true).is_none(), "the census was not used");
}

#[test]
fn with_no_database_positions_are_solved_on_the_spot() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data/absent.db");
    let oracle = Oracle::open_if_present(&path).unwrap();
    let mut reference = Reference::default();
    assert_agrees(&oracle, &mut reference, Board::of(3, 20));
    assert_agrees(&oracle, &mut reference, Board::of(7, 7));
    assert_eq!(oracle.board(Board::of(2, 2)).unwrap(), None);
    assert!(matches!(oracle.scan(Window::new(position("2x2"))).err(), Some(Fault::Unsolved(_))));
    assert!(matches!(Oracle::open(&path), Err(Fault::File { .. })));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn on_the_spot_equals_the_census_on_larger_boards() {
    let boards = [Board::of(3, 300), Board::of(5, 40), Board::of(11, 12)];
    let (folder, stored) = census(&boards);
    let spot = Oracle::open_if_present(folder.path().join("absent.db")).unwrap();
    let mut rng = fastrand::Rng::with_seed(6);
    for board in boards.into_iter().flat_map(|board| [board; 300]) {
        let mut rows: Vec<u32> = (0..board.height()).map(|_| rng.u32(1..=board.width())).collect();
        rows.sort_by(|a, b| b.cmp(a));
        let position = Position::new(rows).unwrap();
        assert_eq!(spot.winning_moves(&position).unwrap(), stored.winning_moves(&position).unwrap(), "{position}");
    }
}

#[test]
fn what_is_too_large_names_the_limit_to_solve() {
    let (_folder, oracle) = census(&[Board::of(3, 3)]);
    let message = |text| oracle.winning_moves(&position(text)).unwrap_err().to_string();
    let Err(Fault::Unsolved(unsolved)) = oracle.winning_moves(&position("25x20")) else { panic!() };
    assert!(unsolved.limit == "20x25" && !unsolved.has_summary && unsolved.database.is_some());
    assert!(message("40x41").contains("no run can solve it"));
    assert_eq!(oracle.outcome(&position("40x41")).unwrap(), Outcome::N);
    assert!(matches!(oracle.outcome(&position("25^19,3")), Err(Fault::Unsolved(_))));
}

#[test]
fn a_summary_answers_for_its_board_and_for_what_a_first_move_leaves() {
    let oracle = Oracle::open(concat!(env!("CARGO_MANIFEST_DIR"), "/results/frontier/frontier.db")).unwrap();
    let moves = [Bite::new(26, 8), Bite::new(30, 7), Bite::new(36, 5)];
    assert_eq!(oracle.winning_moves(&position("42x10")).unwrap(), moves);
    assert_eq!(oracle.outcome(&position("42^4,35^6")).unwrap(), Outcome::P);
    assert_eq!(oracle.outcome(&position("42^4,35^6").transposed()).unwrap(), Outcome::P);
    assert_eq!(oracle.winning_moves(&position("42^4,35^6")).unwrap(), []);
    assert!(matches!(oracle.winning_moves(&position("42^4,34^6")), Err(Fault::Unsolved(_))));
    assert_eq!(oracle.outcome(&position("42^4,34^6")).unwrap(), Outcome::N);
    let error = oracle.outcome(&position("42^4,35^5,30")).unwrap_err();
    assert!(matches!(&error, Fault::Unsolved(it) if it.limit == "10x42" && it.has_summary), "{error}");
}

#[test]
fn damage_is_an_error_even_where_solving_again_would_be_quick() {
    for damage in ["UPDATE chunks SET checksum = checksum + 1", "DELETE FROM chunks"] {
        let (_folder, oracle) = census(&[Board::of(4, 6)]);
        edit(&oracle, damage);
        assert!(matches!(oracle.outcome(&position("5,5,2,2")), Err(Fault::BadChunk { .. })));
        assert!(matches!(oracle.winning_moves(&position("4x5")), Err(Fault::BadChunk { .. })));
        let streamed: Vec<_> = oracle.p_positions(Board::of(4, 6)).unwrap().collect();
        assert!(matches!(streamed[..], [Err(Fault::BadChunk { .. })]));
    }
}

#[test]
fn what_a_later_run_finishes_is_seen() {
    let (_folder, oracle) = census(&[Board::of(3, 5)]);
    assert!(oracle.scan(Window::new(position("3x6"))).is_err());
    enumerate(oracle.path.as_ref().unwrap(), &[Board::of(3, 6)]);
    assert_eq!(oracle.p_positions(Board::of(3, 6)).unwrap().count(), 13);
    assert!(oracle.spot.borrow().find(|_| true).is_none(), "the census was not used");
}

#[test]
fn every_board_streams_its_p_positions_and_any_window_its_part() {
    let (_folder, oracle) = census(&[Board::of(7, 7), Board::of(4, 13)]);
    let (mut reference, mut rng, mut seen) = (Reference::default(), fastrand::Rng::with_seed(3), 0);
    let region = Region::new(&[Board::of(7, 7), Board::of(4, 13)], None).unwrap();
    for board in region.boards().flat_map(|board| [board, board.transposed()]) {
        let all: Vec<Position> =
            positions_in(board).filter(|position| reference.outcome(position) == Outcome::P).collect();
        let mut streamed = oracle.p_positions(board).unwrap().collect::<Result<Vec<_>>>().unwrap();
        if board.height() > 6 || (board.height() > 4 && board.width() > 7) {
            streamed.sort();
        }
        assert_eq!(streamed, all, "{board}");
        for _ in 0..30 {
            let (mut window, mut expected) = (Window::new(board.position()), all.clone());
            for _ in 0..rng.u32(1..3) {
                let (row, least) = (rng.u32(1..=board.height() + 1), rng.u32(..=board.width() + 1) * rng.u32(..2));
                let lengths = least..=least + rng.u32(..board.width());
                expected.retain(|position| lengths.contains(position.rows().get(row as usize - 1).unwrap_or(&0)));
                window.narrow(row, lengths);
            }
            let mut scan = oracle.scan(window.clone()).unwrap();
            let mut step = || scan.advance(&oracle).map(|()| scan.current().map(|found| found.position().unwrap()));
            let mut found: Vec<Position> = std::iter::from_fn(|| step().unwrap()).collect();
            found.sort();
            assert_eq!(found, expected, "{window:?}");
            seen += found.len();
        }
    }
    assert!(seen > 10_000, "{seen}");
}

#[test]
fn a_stored_shape_answers_and_streams_all_that_fits_in_it_in_any_layout() {
    let (shape, mut reference, mut rng) =
        (position("9,9,5,3,3,2,2,1,1"), Reference::default(), fastrand::Rng::with_seed(4));
    for rows in [2, 3, 5, 9] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("census.db");
        Census { strip_height: Some(rows), ..Census::of_shape(shape.clone()) }.run(&path).unwrap();
        let (oracle, inside) = (Oracle::open(&path).unwrap(), Vec::from_iter(positions_within(&shape)));
        for position in inside.iter().step_by(3).flat_map(|position| [position.transposed(), position.clone()]) {
            assert_eq!(oracle.winning_moves(&position).unwrap(), reference.winning_moves(&position), "{position}");
        }
        assert!(oracle.spot.borrow().find(|_| true).is_none(), "the shape was not used");
        for round in 0..40 {
            let limit = if round < 2 { &shape } else { &inside[rng.usize(..inside.len())] };
            let limit = if round % 2 == 0 { limit.clone() } else { limit.transposed() };
            let (mut window, row, least) = (Window::new(limit.clone()), rng.u32(1..8), rng.u32(..3));
            window.narrow(row, least..=9);
            let is_wanted =
                |position: &Position| position.row(row) >= least && reference.outcome(position) == Outcome::P;
            let mut scan = oracle.scan(window).unwrap();
            let mut step = || scan.advance(&oracle).map(|()| scan.current().map(|found| found.position().unwrap()));
            let mut found: Vec<Position> = std::iter::from_fn(|| step().unwrap()).collect();
            found.sort();
            assert_eq!(
                found,
                positions_within(&limit).filter(is_wanted).collect::<Vec<_>>(),
                "{limit} under {rows} rows"
            );
        }
    }
}

#[test]
fn a_lent_connection_is_read_as_it_stands_and_threads_share_a_tablebase() {
    let (folder, oracle) = census(&[Board::of(4, 6)]);
    let lent = |sql| {
        let db = rusqlite::Connection::open(oracle.path.as_ref().unwrap()).unwrap();
        db.execute_batch(sql).map(|()| Tablebase::over(db).unwrap()).unwrap()
    };
    let edited = lent("PRAGMA foreign_keys = OFF; BEGIN; DELETE FROM boards WHERE width = 6");
    assert!(matches!(edited.board(Board::of(4, 5)), Err(crate::Error::Damaged(_))));
    let tablebase =
        lent("CREATE TEMP TABLE boards (x); CREATE TEMP TABLE chunks (x); CREATE TEMP TABLE seals (x); BEGIN");
    std::thread::scope(|threads| {
        threads.spawn(|| assert_eq!(tablebase.board(Board::of(4, 7)).unwrap(), None));
        threads.spawn(|| assert_eq!(tablebase.board(Board::of(4, 5)).unwrap().unwrap().p_positions, 16));
        threads.spawn(|| assert_eq!(tablebase.winning_moves(&position("4x5")).unwrap(), [Bite::new(3, 3)]));
    });
    let foreign = rusqlite::Connection::open(folder.path().join("foreign.db")).unwrap();
    foreign.execute_batch("CREATE TABLE boards (x)").unwrap();
    assert!(matches!(Tablebase::over(foreign), Err(crate::Error::Database(_))));
}
