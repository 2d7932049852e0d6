//! The Rust library, by the names that the manual and `cargo doc` show.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use chomp_census::{Bite, Board, BoardSummary, Census, Ending, Error, Outcome, Position, Region, Tablebase};

use crate::support::Folder;

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

fn census(limit: &str) -> Census {
    Census::new(Region::new(&[board(limit)], None).unwrap())
}

/// A new database, in which the limit is solved.
fn solved(folder: &Folder, limit: &str) -> PathBuf {
    let database = folder.path(&format!("{limit}.db"));
    assert_eq!(census(limit).run(&database).unwrap(), Ending::Done);
    database
}

fn edit(database: &Path, sql: &str) {
    rusqlite::Connection::open(database).unwrap().execute_batch(sql).unwrap();
}

macro_rules! assert_fails {
    ($result:expr, $variant:pat) => {
        let result = $result;
        assert!(matches!(result, Err($variant)), "{result:?}");
    };
}

#[test]
fn the_game_has_boards_positions_bites_and_regions() {
    let tall = Board::new(42, 10).unwrap();
    assert_eq!((tall.height(), tall.width(), tall.position_count()), (42, 10, Some(15_820_024_219)));
    assert_eq!([tall.landscape(), tall.transposed()], [board("10x42"); 2]);
    assert!(tall.fits_in(board("10x43")) && !tall.fits_in(board("41")));

    let (stairs, bite) = (Position::new([5, 5, 2, 2, 0]).unwrap(), Bite::new(3, 3));
    assert_eq!((stairs.height(), stairs.width(), stairs.squares()), (4, 5, 14));
    assert_eq!(stairs.transposed().rows(), [4, 4, 2, 2, 2]);
    assert_eq!(Board::around(&stairs).position().after(bite).as_ref(), Some(&stairs));
    assert!(!stairs.contains(bite) && stairs.bites().count() == 13);
    assert_eq!(format!("{tall} {stairs} {stairs:#} {bite} {}", Outcome::P), "42x10 5,5,2,2 5^2,2^2 (3,3) P");

    let region = Region::new(&[board("3x2")], Some(4)).unwrap();
    assert_eq!(Vec::from_iter(region.boards()), ["1x1", "1x2", "1x3", "1x4", "2x2", "2x3"].map(board));
    assert!(region.contains(board("4x1")) && !region.contains(board("3")));
}

#[test]
fn a_census_answers_through_a_tablebase() {
    let folder = Folder::new();
    let database = folder.path("new folder/chomp.db");
    let run = census("8x10").threads(2).memory(1 << 30).max_disk(1 << 30).time_limit(Duration::from_secs(3600));
    assert_eq!(run.run(&database).unwrap(), Ending::Done);
    let tablebase = Tablebase::open(&database).unwrap();
    assert_eq!(["5,5,2,2", "4x5"].map(|text| tablebase.outcome(&position(text)).unwrap()), [Outcome::P, Outcome::N]);
    assert_eq!(tablebase.winning_moves(&position("8x10")).unwrap(), [Bite::new(4, 9), Bite::new(5, 6)]);
    let BoardSummary { p_positions, winning_moves, .. } = tablebase.board(board("3x2")).unwrap().unwrap();
    assert_eq!((p_positions, winning_moves), (3_u64, vec![Bite::new(3, 2)]));
    // Outside the census: by a strategy, and solved on the spot.
    assert_eq!(tablebase.winning_moves(&position("500x500")).unwrap(), [Bite::new(2, 2)]);
    assert_eq!(tablebase.winning_moves(&position("6x13")).unwrap(), [Bite::new(4, 12), Bite::new(5, 9)]);
    assert_eq!(tablebase.board(board("6x13")).unwrap(), None);
    // An open tablebase sees what a later run adds.
    assert_eq!(census("6x13").run(&database).unwrap(), Ending::Done);
    assert_eq!(tablebase.board(board("6x13")).unwrap().unwrap().p_positions, 895);
}

#[test]
fn a_census_stops_at_its_limits() {
    let folder = Folder::new();
    assert_eq!(census("24").time_limit(Duration::from_millis(1)).run(folder.path("a.db")).unwrap(), Ending::TimeLimit);
    assert_eq!(census("24").max_disk(1).run(folder.path("b.db")).unwrap(), Ending::DiskLimit);
}

#[test]
fn a_census_stores_nim_values_and_a_tablebase_gives_best_play() {
    let folder = Folder::new();
    let stored = |census: Census| {
        assert_eq!(census.run(folder.path("chomp.db")).unwrap(), Ending::Done);
        let query = "SELECT (SELECT count(*) FROM nim_values), (SELECT count(*) FROM nim_strips)";
        folder.ok(&format!("sql '{query}' --format csv --db chomp.db")).lines().last().unwrap().to_owned()
    };
    assert_eq!(stored(census("4x5").nim_values()), "14,0");
    assert_eq!(stored(census("4x5").nim_values_of_every_position()), "14,1");

    let (tablebase, square) = (Tablebase::open(folder.path("chomp.db")).unwrap(), position("4x4"));
    assert_eq!((tablebase.nim_value(&square).unwrap(), tablebase.remoteness(&square).unwrap()), (6, 7));
    assert_eq!(tablebase.best_move(&square).unwrap(), Some(Bite::new(2, 2)));
    let within = Vec::from_iter(tablebase.positions(&position("2,1")).unwrap());
    assert_eq!(within, ["1", "1,1", "2", "2,1"].map(position));
    assert_eq!(Vec::from_iter(tablebase.positions_of_size(3).unwrap()), ["1,1,1", "2,1", "3"].map(position));
}

#[test]
fn a_bad_request_is_an_input_error() {
    assert_fails!(Board::new(0, 3), Error::Input(_));
    assert_fails!(Board::new(3, Position::MAX_SIDE + 1), Error::Input(_));
    assert_fails!("3x".parse::<Board>(), Error::Input(_));
    assert_fails!(Position::new([2, 5]), Error::Input(_));
    assert_fails!(Position::new([]), Error::Input(_));
    assert_fails!("five".parse::<Position>(), Error::Input(_));
    assert_fails!(Region::new(&[], None), Error::Input(_));
    assert_fails!(Region::new(&[], Some(0)), Error::Input(_));
    assert_fails!(Region::new(&[board("34")], None), Error::Input(_));
    assert_fails!(Region::new(&[board("1x250001")], None), Error::Input(_));
    let folder = Folder::new();
    for refused in [census("5").threads(0), census("5").threads(1025), census("20").memory(1000), census("33")] {
        assert_fails!(refused.run(folder.path("chomp.db")), Error::Input(_));
    }
    assert!(!folder.path("chomp.db").exists());
}

#[test]
fn what_is_out_of_reach_is_not_solved() {
    let folder = Folder::new();
    let tablebase = Tablebase::open(solved(&folder, "4x5")).unwrap();
    assert_fails!(tablebase.outcome(&position("30^10,20^10,3")), Error::NotSolved(_));
    assert_fails!(tablebase.winning_moves(&position("25x30")), Error::NotSolved(_));
}

#[test]
fn a_file_that_cannot_be_used_is_a_database_error() {
    let folder = Folder::new();
    assert_fails!(Tablebase::open(folder.path("absent.db")), Error::Database(_));
    fs::write(folder.path("notes.txt"), "These notes are not a database.").unwrap();
    edit(&folder.path("foreign.db"), "CREATE TABLE theirs (x)");
    let too_new = solved(&folder, "3x4");
    edit(&too_new, "PRAGMA user_version = 1000");
    for unusable in [folder.path("notes.txt"), folder.path("foreign.db"), folder.path(""), too_new] {
        assert_fails!(Tablebase::open(&unusable), Error::Database(_));
        assert_fails!(census("5").run(&unusable), Error::Database(_));
    }
}

#[test]
fn a_second_writer_is_a_database_error() {
    let folder = Folder::new();
    let database = solved(&folder, "3x4");
    let lock = fs::File::create(folder.path("3x4.db.lock")).unwrap();
    lock.lock().unwrap();
    assert_fails!(census("5").run(&database), Error::Database(_));
}

#[test]
fn a_bad_or_missing_chunk_is_damage() {
    for damage in ["UPDATE chunks SET checksum = checksum + 1", "DELETE FROM chunks"] {
        let folder = Folder::new();
        let database = solved(&folder, "4x9");
        edit(&database, damage);
        let tablebase = Tablebase::open(&database).unwrap();
        assert_fails!(tablebase.outcome(&position("7,5,3,2")), Error::Damaged(_));
        assert_fails!(tablebase.winning_moves(&position("7,5,3,2")), Error::Damaged(_));
        assert_fails!(census("4x12").run(&database), Error::Damaged(_));
    }
}

#[cfg(unix)]
#[test]
fn a_path_through_a_file_is_an_io_error() {
    let folder = Folder::new();
    fs::write(folder.path("file"), "in the way").unwrap();
    let database = folder.path("file/chomp.db");
    for error in [Tablebase::open(&database).unwrap_err(), census("5").run(&database).unwrap_err()] {
        let Error::Io { path, source, .. } = error else { panic!("{error:?}") };
        assert_eq!((&path, source.kind()), (&database, io::ErrorKind::NotADirectory));
    }
}
