//! Every released item of the library, with its signature, its traits and its failures.

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;
use std::{fs, io};

use chomp_census::{Bite, Board, BoardSummary, Census, Ending, Error, Outcome, Position, Region, Result, Tablebase};

use crate::support::{Folder, repository};

/// Compiles only if each of the types has all of the traits.
macro_rules! implement {
    ($($type:ty),+ => $($traits:tt)+) => {
        const _: () = {
            const fn check<T: $($traits)+>() {}
            $(check::<$type>();)+
        };
    };
}

implement!(Bite, Board, BoardSummary, Census, Ending, Error, Outcome, Position, Region, Tablebase
    => Debug + Send + Unpin + 'static);
implement!(Bite, Board, BoardSummary, Census, Ending, Outcome, Position, Region
    => Clone + Sync + UnwindSafe + RefUnwindSafe);
implement!(Bite, Board, BoardSummary, Ending, Outcome, Position, Region => Eq);
implement!(Bite, Board, Ending, Outcome => Copy);
implement!(Bite, Board, Outcome, Position => Hash);
implement!(Bite, Board, Position => Ord);
implement!(Bite, Board, Error, Outcome, Position, Region => Display);
implement!(Board, Position => FromStr<Err = Error>);
implement!(Error => std::error::Error + Sync + From<rusqlite::Error>);

const _: fn() -> ExitCode = chomp_census::run_command_line;
const _: fn(Result<u8>) -> std::result::Result<u8, Error> = |result| result;
const _: fn(Result<u8, String>) -> std::result::Result<u8, String> = |result| result;

const _: fn(u32, u32) -> Bite = Bite::new;
const _: fn(Bite) -> Bite = Bite::transposed;

const _: fn(u32, u32) -> Result<Board> = Board::new;
const _: fn(&Position) -> Board = Board::around;
const _: [fn(Board) -> u32; 2] = [Board::height, Board::width];
const _: [fn(Board) -> Board; 2] = [Board::transposed, Board::landscape];
const _: fn(Board, Board) -> bool = Board::fits_in;
const _: fn(Board) -> Position = Board::position;
const _: fn(Board) -> Option<u64> = Board::position_count;

const _: fn(Vec<u32>) -> Result<Position> = Position::new;
const _: fn(&Position) -> &[u32] = Position::rows;
const _: [fn(&Position) -> u32; 2] = [Position::height, Position::width];
const _: fn(&Position) -> u64 = Position::squares;
const _: fn(&Position, Bite) -> bool = Position::contains;
const _: fn(&Position, Bite) -> Option<Position> = Position::after;
const _: fn(&Position) -> Position = Position::transposed;

const _: fn(&[Board], Option<u32>) -> Result<Region> = Region::new;
const _: fn(&Region, Board) -> bool = Region::contains;

const _: fn(Region) -> Census = Census::new;
const _: fn(Census, usize) -> Census = Census::threads;
const _: [fn(Census, u64) -> Census; 2] = [Census::memory, Census::max_disk];
const _: fn(Census, Duration) -> Census = Census::time_limit;
const _: fn(&Census, PathBuf) -> Result<Ending> = Census::run;
const _: fn(&Census, String) -> Result<Ending> = Census::run;

const _: fn(PathBuf) -> Result<Tablebase> = Tablebase::open;
const _: fn(String) -> Result<Tablebase> = Tablebase::open;
const _: fn(&Tablebase, &Position) -> Result<Outcome> = Tablebase::outcome;
const _: fn(&Tablebase, &Position) -> Result<Vec<Bite>> = Tablebase::winning_moves;
const _: fn(&Tablebase, Board) -> Result<Option<BoardSummary>> = Tablebase::board;

/// An iterator shows its auto traits through `impl Trait`, so callers may rely on them.
fn collect<T>(items: impl Iterator<Item = T> + Send + Sync + Unpin) -> Vec<T> {
    items.collect()
}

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
fn bites_and_outcomes() {
    const BITE: Bite = Bite::new(2, 3).transposed();
    let Bite { row, col } = BITE;
    assert_eq!((row, col), (3_u32, 2_u32));
    assert_eq!(Bite { row: 3, col: 2 }.to_string(), "(3,2)");
    assert!(Bite::new(1, 9) < Bite::new(2, 1));
    let mover_wins = |outcome| match outcome {
        Outcome::P => false,
        Outcome::N => true,
    };
    assert_eq!([Outcome::P, Outcome::N].map(mover_wins), [false, true]);
    assert_eq!(format!("{}{:>2}", Outcome::P, Outcome::N), "P N");
}

#[test]
fn boards() {
    const fn turned_sides(board: Board) -> (u32, u32) {
        (board.transposed().height(), board.transposed().width())
    }
    let tall = Board::new(42, 10).unwrap();
    assert_eq!(turned_sides(tall), (10, 42));
    assert_eq!(["10x42", "10X42", "10×42", "10 x 42"].map(board), [tall.landscape(); 4]);
    assert_eq!(format!("{tall} {:>6}", board("16")), "42x10  16x16");
    assert!(tall.fits_in(board("10x43")) && !tall.fits_in(board("41")));
    assert!(board("2x9") < board("3x3"));
    assert_eq!(Board::around(&position("5,2,1")), board("3x5"));
    assert_eq!(board("2x3").position().rows(), [3, 3]);
    assert_eq!([tall, board("34")].map(Board::position_count), [Some(15_820_024_219), None]);
}

#[test]
fn positions() {
    assert_eq!(Position::MAX_SIDE, 1_000_000_u32);
    let stairs = Position::new([5, 5, 2, 2, 0]).unwrap();
    assert_eq!(Position::new(&[5, 5, 2, 2][..]).unwrap(), stairs);
    let spellings = ["5,5,2,2", "5 5 2 2", "(5, 5, 2, 2)", "[5,5,2,2,0]", "5;5;2;2", "5^2,2^2"];
    assert_eq!(HashSet::from(spellings.map(position)), HashSet::from([stairs.clone()]));
    assert_eq!(format!("{stairs} {stairs:#}"), "5,5,2,2 5^2,2^2");
    assert_eq!((stairs.height(), stairs.width(), stairs.squares()), (4, 5, 14));
    assert_eq!(stairs.transposed().rows(), [4, 4, 2, 2, 2]);
    assert!(stairs.contains(Bite::new(4, 2)) && !stairs.contains(Bite::new(3, 3)));
    assert_eq!(position("4x5").after(Bite::new(3, 3)).as_ref(), Some(&stairs));
    assert_eq!([Bite::new(1, 1), Bite::new(3, 3)].map(|bite| stairs.after(bite)), [None, None]);
    assert_eq!(collect(position("2,2").bites()), [Bite::new(1, 2), Bite::new(2, 1), Bite::new(2, 2)]);
    assert!(position("2,2,2") < position("3"));
}

#[test]
fn regions() {
    assert_eq!(Region::MAX_WIDTH, 250_000_u32);
    let region = Region::new(&[board("3x2"), board("2")], Some(4)).unwrap();
    assert_eq!(region.to_string(), "within 2x3 or of at most 4 squares");
    assert_eq!(collect(region.boards()), ["1x1", "1x2", "1x3", "1x4", "2x2", "2x3"].map(board));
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
    assert_ne!(Ending::Signal, Ending::Done);
}

#[test]
fn a_format_1_file_resumes() {
    let folder = Folder::new();
    let database = folder.path("old.db");
    fs::copy(repository("tests/fixtures/format-1.db"), &database).unwrap();
    let count = |text| Tablebase::open(&database).unwrap().board(board(text)).unwrap().map(|found| found.p_positions);
    assert_eq!(["9x19", "9x22"].map(count), [Some(80_490), None]);
    assert_eq!(census("9x22").run(&database).unwrap(), Ending::Done);
    assert_eq!(["9x19", "9x22"].map(count), [Some(80_490), Some(249_799)]);
}

#[test]
fn errors_can_be_built_and_shown() {
    let variants: [fn(String) -> Error; 5] =
        [Error::Input, Error::NotSolved, Error::Damaged, Error::Database, Error::Internal];
    assert!(variants.iter().all(|variant| variant("the cause".into()).to_string().contains("the cause")));
    let error = Error::Io { action: "write", path: PathBuf::from("a.db"), source: io::Error::other("the cause") };
    assert!(["write", "a.db", "the cause"].iter().all(|part| error.to_string().contains(part)));
    assert!(std::error::Error::source(&error).unwrap().is::<io::Error>());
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

/// A released chomp may be the other writer, so the name of the lock is a promise too.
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

#[test]
fn an_error_of_sqlite_is_damage_or_a_database_error() {
    use rusqlite::ffi;
    let converted = |error: rusqlite::Error| Err::<(), Error>(error.into());
    let failure = |code| rusqlite::Error::SqliteFailure(ffi::Error::new(code), None);
    for code in [ffi::SQLITE_CORRUPT, ffi::SQLITE_NOTADB] {
        assert_fails!(converted(failure(code)), Error::Damaged(_));
    }
    assert_fails!(converted(rusqlite::Error::IntegralValueOutOfRange(0, -1)), Error::Damaged(_));
    for code in [ffi::SQLITE_FULL, ffi::SQLITE_IOERR, ffi::SQLITE_READONLY, ffi::SQLITE_BUSY, ffi::SQLITE_ERROR] {
        assert_fails!(converted(failure(code)), Error::Database(_));
    }
}
