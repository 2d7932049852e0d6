//! Limits that are not boards, through every command that takes them.

use std::time::Duration;

use chomp_census::{Outcome, Position, Tablebase};

use crate::support::database::Database;
use crate::support::output::{assert_has, objects, rows};
use crate::support::{Folder, repository};

const SHAPES: &str = "SELECT shape, n_positions, n_p_positions, summary_only FROM shapes ORDER BY 1";

fn database(folder: &Folder) -> Database {
    Database::at(folder, "data/chomp.db")
}

fn with_format_1() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("data")).unwrap();
    std::fs::write(folder.path("data/chomp.db"), std::fs::read(repository("tests/fixtures/format-1.db")).unwrap())
        .unwrap();
    folder
}

#[test]
fn a_shape_is_counted_and_shown_and_not_solved_twice() {
    let folder = Folder::new();
    assert_has(
        &folder.ok("enumerate 70^2,2^58 --dry-run"),
        &["shapes 1, of which 0 finished", "4,278,750 to classify"],
    );
    assert!(!folder.path("data").exists());
    assert_has(&folder.ok("enumerate 70^2, 2^58"), &["Solved 70^2,2^58, which holds 49,014 P-positions"]);
    assert_eq!(database(&folder).ask(SHAPES), "70^2,2^58|4278750|49014|0");
    assert_has(&folder.ok("enumerate 70^2,2^58"), &["Classified 0 new positions"]);
    assert_has(&folder.ok("status"), &["solved 0 boards", "shapes 1 finished", "holds 49,014 P-positions"]);
    let status = &objects(&folder.ok("status --format json"))[0];
    assert!(status["n_shapes"] == 1 && status["shape_strips"][0]["n_p_positions"] == 49014, "{status}");
}

#[test]
fn its_positions_are_those_of_the_board_around_it_that_fit() {
    let (shape, board) = (Folder::solved("9,9,6,3,3,2,1"), Folder::solved("7x9"));
    let fitting = "row3 <= 6 AND row4 <= 3 AND row6 <= 2 AND row7 <= 1";
    let expected = rows(&board, &format!("SELECT position FROM p_positions(7, 9) WHERE {fitting} ORDER BY 1"));
    assert_eq!(rows(&shape, "SELECT position FROM p_positions('9,9,6,3,3,2,1') ORDER BY 1"), expected);
    for (limit, header) in [("9,9,6,3,3,2,1", 7), ("7,6,5,3^3,2^3", 9)] {
        let exported = shape.ok(&format!("export {limit}"));
        assert_eq!((exported.lines().count(), exported.matches("row").count()), (expected.len() + 1, header));
        let is_p = |line: &str| Tablebase::new().outcome(&line.parse::<Position>().unwrap()).unwrap() == Outcome::P;
        assert!(exported.lines().skip(1).step_by(20).all(is_p));
    }
    shape.fails("export 9,9,7", 1, "chomp enumerate");
}

#[test]
fn questions_are_answered_from_it_or_on_the_spot_or_with_its_command() {
    let (stored, empty) = (Folder::solved("40^2,2^30"), Folder::new());
    let question = "analyze 40,2,1^30 32^2,2^38 20^2,2^17 --format json";
    assert_eq!(stored.ok(question), empty.ok(question));
    assert!(!empty.path("data").exists());
    // A damaged chunk shows that the stored positions are the ones read.
    database(&stored).edit("UPDATE shape_chunks SET checksum = checksum + 1");
    stored.fails("analyze 40,2,1^30", 1, "fails its checksum");
    stored.ok("enumerate --repair");
    assert_eq!(stored.ok(question), empty.ok(question));
    empty.fails("analyze 120^2,4^85", 1, "run `chomp enumerate \"120^2,4^85\"`, which from scratch takes about");
}

#[test]
fn a_chunk_that_is_filed_under_another_shape_fails_its_checksum() {
    let folder = Folder::solved("12^2,2^9 --strip-height 2");
    folder.ok("enumerate 12^2,2^10 --strip-height 2");
    database(&folder).forge(
        "DELETE FROM shape_chunks WHERE strip = (SELECT strip FROM shape_strips WHERE layout = 'w^2|9^2');
         UPDATE shape_chunks SET strip = (SELECT strip FROM shape_strips WHERE layout = 'w^2|9^2');
         DELETE FROM shape_strips WHERE layout <> 'w^2|9^2'",
    );
    folder.fails("analyze 9,7,2,2,1", 1, "fails its checksum");
}

#[test]
fn a_second_layout_is_a_second_opinion() {
    let folder = Folder::solved("12^2,3^8 --strip-height 2");
    folder.ok("enumerate 12^2,3^8 --strip-height 10");
    assert_eq!(database(&folder).ask("SELECT layout, second_layout FROM shapes"), "w^2|8^3|w^2,3^8");
    database(&folder).forge_verdicts("12^2,3^8", &[]);
    database(&folder).forge("DELETE FROM searched_moves");
    folder.fails("enumerate 10^3,2^9 --strip-height 3", 1, "disagree on whether");
}

#[test]
fn bad_shapes_are_refused_and_no_file_is_touched() {
    let folder = Folder::new();
    for command in ["enumerate", "search", "export"] {
        for (shape, cause) in
            [("4^2,9", "longest first"), ("9^0,4", "power"), ("9^2,,4", "9^2,,4"), ("9^2,4^2000000", "at most")]
        {
            folder.fails(&format!("{command} {shape}"), 2, cause);
        }
    }
    for (shape, cause) in
        [("250001,1", "at most 250000"), ("90^30,30^30", "63-bit rank"), ("9^3,2^4 --strip-height 2", "from 3 to 7")]
    {
        folder.fails(&format!("enumerate {shape}"), 2, cause);
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
}

#[test]
fn a_merge_combines_shapes_with_or_without_their_positions() {
    let folder = Folder::new();
    for command in ["enumerate 10^3,8^5 --db a.db", "search 10^4,5^4 --db b.db", "enumerate 6 --db c.db"] {
        folder.ok(command);
    }
    assert_has(&folder.ok("merge a.db b.db c.db"), &["Shapes: 2 added, 0 compared"]);
    assert_has(&folder.ok("merge a.db b.db c.db"), &["Shapes: 0 added, 2 compared"]);
    folder.ok("merge data/chomp.db --summary-only --db small.db");
    for (file, summaries) in [("data/chomp.db", "0 1"), ("small.db", "1 1")] {
        let merged = Database::at(&folder, file);
        assert_eq!(merged.ask("SELECT summary_only FROM shapes ORDER BY shape"), summaries);
        let moves =
            "SELECT bite_row, bite_col, hook FROM known_winning_moves WHERE height = 8 AND width = 10 ORDER BY 1";
        assert_eq!(merged.ask(moves), "4|9|10^3,8^5 5|6|10^4,5^4");
    }
    assert_eq!(folder.ok("export 10^3,8^5"), folder.ok("export 10^3,8^5 --db a.db"));
}

#[test]
fn a_merge_of_verdicts_that_disagree_changes_nothing() {
    let folder = Folder::new();
    for command in ["search 9,2^5 --db bad.db", "search 12^2,2^9 --db shape.db", "enumerate 6x9 --db board.db"] {
        folder.ok(command);
    }
    let bad = Database::at(&folder, "bad.db");
    let mut hooks = bad.p_hooks("9,2^5");
    hooks.retain(|&hook| hook != [9, 1, 2, 5]);
    bad.forge_verdicts("9,2^5", &hooks);
    bad.forge("DELETE FROM searched_moves WHERE (height, width) = (6, 9)");
    drop(bad);
    for (source, target) in [("bad", "shape"), ("bad", "board"), ("shape", "bad"), ("board", "bad")] {
        let bytes = || std::fs::read(folder.path(&format!("{target}.db"))).unwrap();
        let before = bytes();
        folder.fails(&format!("merge {source}.db --db {target}.db"), 1, "whether (2,3) wins 6x9");
        assert!(bytes() == before);
    }
    Database::at(&folder, "shape.db").edit("UPDATE shape_verdicts SET record = zeroblob(16)");
    folder.fails("merge shape.db --db board.db", 1, "shapes and shape_verdicts disagree on 12^2,2^9");
}

#[test]
fn writing_migrates_a_format_1_file_even_under_kills() {
    let released =
        ["boards", "winning_moves", "strips", "finished", "chunks"].map(|table| format!("SELECT * FROM {table}"));
    let contents = |folder: &Folder| released.clone().map(|query| database(folder).ask(&query));
    let objects = |folder: &Folder| database(folder).ask("SELECT name FROM sqlite_master ORDER BY 1");
    let (old, new) = (with_format_1(), Folder::solved("9^2,2^7"));
    let started = std::time::Instant::now();
    with_format_1().ok("enumerate 9^2,2^7");
    let whole_run: Duration = started.elapsed();
    for twelfths in 0..12 {
        let folder = with_format_1();
        let mut child = folder.command("enumerate 9^2,2^7").spawn().unwrap();
        std::thread::sleep(whole_run * twelfths / 12);
        let _ = (child.kill(), child.wait());
        let is_migrated = database(&folder).ask("PRAGMA user_version") != "1";
        assert_eq!(objects(&folder), objects(if is_migrated { &new } else { &old }));
        folder.ok("enumerate 9^2,2^7");
        assert_eq!(database(&folder).ask(SHAPES), database(&new).ask(SHAPES));
        assert!(contents(&folder) == contents(&old));
    }
}

#[test]
fn a_table_of_the_user_with_a_new_name_stops_the_migration_and_nothing_else() {
    for name in ["shapes", "Known_Winning_Moves"] {
        let folder = with_format_1();
        database(&folder).edit(&format!("CREATE TABLE {name} (note); INSERT INTO {name} VALUES ('mine')"));
        let before = std::fs::read(folder.path("data/chomp.db")).unwrap();
        for command in ["enumerate 9^2,2^7", "search 30 --max-positions 1e4"] {
            folder.fails(command, 1, "rename yours");
        }
        assert_eq!(rows(&folder, &format!("SELECT * FROM {name}")), ["mine"]);
        for command in ["status", "table known", "analyze 4x5"] {
            folder.ok(command);
        }
        assert!(std::fs::read(folder.path("data/chomp.db")).unwrap() == before);
    }
}
