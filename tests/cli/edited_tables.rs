//! Tables that someone has edited in an SQL tool. No command believes them, and `--repair` rebuilds them.

use crate::support::database::{Database, rank};
use crate::support::{Folder, repository};

const ON_4X5: &str = "WHERE height = 4 AND width = 5";
const SHOWING: [&str; 10] = [
    "table moves",
    "table counts 4x5",
    "report --out page.html",
    "plot map",
    "status",
    "enumerate 4x5",
    "enumerate 5x5",
    "sql 'SELECT * FROM winning_moves'",
    "merge data/chomp.db --summary-only --db copy.db",
    "merge data/chomp.db --db copy.db",
];

fn row_for(height: u32, width: u32, positions: u32) -> String {
    format!("INSERT INTO boards VALUES ({height}, {width}, {positions}, 1, 0, 1, 4, NULL, 0)")
}

/// Makes the file one that the release could have written.
fn to_format_1(database: &Database) {
    let later = "SELECT type, name FROM sqlite_master WHERE type <> 'index' AND rowid >
                 (SELECT rowid FROM sqlite_master WHERE name = 'solved_widths') ORDER BY rowid DESC";
    for object in database.ask(later).split(' ') {
        database.0.execute_batch(&format!("DROP {}", object.replace('|', " "))).unwrap();
    }
    database.0.execute_batch("PRAGMA user_version = 1").unwrap();
}

#[test]
fn no_command_believes_an_edit_and_a_repair_undoes_it() {
    let edits = [
        (format!("UPDATE winning_moves SET bite_row = 2, bite_col = 2 {ON_4X5}"), "4x5"),
        (
            format!(
                "UPDATE winning_moves SET (bite_row, bite_col, eaten_height, eaten_width, position_left)
                 = (2, 2, 3, 4, '5,1^3') {ON_4X5}"
            ),
            "tallies of strip 4 disagree on 4x5",
        ),
        (format!("UPDATE boards SET n_p_positions = 99 {ON_4X5}"), "tallies of strip 4 disagree on 4x5"),
        (format!("UPDATE strip_counts SET n_p_positions = 9 {ON_4X5}"), "tallies of strip 4 disagree on 4x5"),
        (row_for(4, 6, 209), "4x6 is not marked as a summary"),
        (row_for(1, 6, 6), "1x6 is not marked as a summary"),
        (row_for(1, 6, 6) + "; UPDATE boards SET summary_only = 1 WHERE width = 6", "1x6"),
        (
            "DELETE FROM boards WHERE (height, width) = (3, 4); DELETE FROM winning_moves WHERE (height, width) = (3, 4)"
                .into(),
            "holds 3x4, but the table boards lacks it",
        ),
        ("DELETE FROM strips".into(), "no strip holds it"),
        ("DELETE FROM finished".into(), "finished ranks"),
    ];
    for is_old in [false, true] {
        for (edit, cause) in &edits {
            let folder = Folder::solved("4x5");
            let database = Database(folder.sqlite());
            let truth = database.results();
            is_old.then(|| to_format_1(&database));
            database.edit(edit);
            for command in SHOWING {
                let said = folder.fails(command, 1, "").stderr;
                assert!(said.contains(cause) || !is_old && said.contains("strips is not as chomp left it"), "{said}");
                assert!(said.contains("data/chomp.db is damaged") && said.contains("enumerate --repair"), "{said}");
            }
            assert!(!folder.path("copy.db").exists());
            let analyzed = folder.run("analyze 4x6");
            assert!(analyzed.code == Some(1) || analyzed.stdout.contains("(2,3)"), "{analyzed:?}");
            folder.fails("verify", 1, "failed its checks");
            folder.ok("enumerate --repair");
            // Format 1 cannot tell a false summary from a spoilt one, so the board is solved.
            if !(is_old && *cause == "1x6") {
                assert_eq!(database.results(), truth, "{edit}");
            }
            assert!(folder.ok("enumerate 5x5").contains("5x5 holds 23 P-positions"));
            folder.ok("verify --full all");
        }
    }
}

#[test]
fn a_file_without_its_chunks_is_not_called_solved() {
    let folder = Folder::solved("4x5");
    let database = Database(folder.sqlite());
    let truth = database.results();
    for also in ["", "UPDATE boards SET n_p_positions = 99 WHERE width = 5;"] {
        database.edit(&format!("{also} DELETE FROM chunks"));
        for command in ["enumerate 4x5", "status", "merge data/chomp.db --db copy.db"] {
            folder.fails(command, 1, "enumerate --repair");
        }
        assert!(folder.ok("enumerate --repair").contains("Classified 125 new positions"));
        assert_eq!(database.results(), truth);
    }
}

#[test]
fn a_summary_is_checked_and_a_repair_solves_it_again_if_that_is_cheap() {
    for is_old in [false, true] {
        let folder = Folder::solved("6 --db whole.db");
        folder.ok("merge whole.db --summary-only");
        let (database, truth) = (Database(folder.sqlite()), folder.ok("table counts"));
        is_old.then(|| to_format_1(&database));
        database.edit(&format!("UPDATE boards SET n_p_positions = 99 {ON_4X5}"));
        for command in SHOWING.into_iter().chain(["verify"]) {
            folder.fails(command, 1, "4x5");
        }
        folder.ok("enumerate --repair");
        assert_eq!(folder.ok("table counts"), truth);
        folder.ok("verify");
    }
}

#[test]
fn the_released_frontier_gets_checksums_when_it_is_first_written_and_a_costly_summary_is_never_dropped() {
    let folder = Folder::new();
    std::fs::copy(repository("results/frontier/frontier.db"), folder.path("old.db")).unwrap();
    folder.ok("enumerate 3x4 --with-positions --db old.db");
    let database = Database::at(&folder, "old.db");
    assert_eq!(database.ask("SELECT count(*) FROM summary_checksums"), database.ask("SELECT count(*) FROM boards"));
    database.edit("UPDATE boards SET n_p_positions = n_p_positions + 1 WHERE (height, width) = (20, 24)");
    let before = database.results();
    folder.fails("table counts 20x24 --db old.db", 1, "20x24 fails its checksum");
    folder.fails("enumerate --repair --db old.db", 1, "`chomp enumerate 20x24 --repair --db old.db`");
    assert!(database.results() == before);
}

#[test]
fn the_tallies_of_unfinished_work_and_of_shapes_are_checked_before_they_are_built_on() {
    let folder = Folder::solved("5x12 --db cut.db");
    let truth = folder.ok("table counts --db cut.db");
    Database::at(&folder, "cut.db").cut_back(5, 9, std::slice::from_ref(&(rank(5, &[10])..rank(5, &[10, 9]))));
    folder.ok("merge cut.db");
    folder.ok("enumerate 20^2,2^9 --strip-height 2");
    let database = Database(folder.sqlite());
    for edit in [
        "UPDATE strip_counts SET n_p_positions = n_p_positions + 1 WHERE width = 10",
        "DELETE FROM strip_two_blocks WHERE top_width = 10",
        "UPDATE shape_strip_counts SET n_p_positions = 1 WHERE width = 7",
    ] {
        database.edit(edit);
        for command in ["enumerate 5x12", "enumerate 15^2,2^9 --strip-height 2"] {
            folder.fails(command, 1, "fail their checksum");
        }
        folder.ok("enumerate --repair");
    }
    folder.ok("enumerate 5x12");
    assert_eq!(folder.ok("table counts"), truth);
    folder.ok("verify --full all");
}

#[test]
fn a_merge_blames_the_file_that_is_wrong() {
    for edit in ["UPDATE boards SET n_p_positions = 99 WHERE height = 3", "UPDATE chunks SET checksum = 1"] {
        let folder = Folder::solved("4x5 --db good.db");
        folder.ok("enumerate 4x5 --db bad.db");
        Database::at(&folder, "bad.db").edit(edit);
        for command in ["merge good.db --db bad.db", "merge bad.db --db good.db"] {
            let said = folder.fails(command, 1, "bad.db is damaged").stderr;
            assert!(said.contains("--repair --db bad.db") && !said.contains("good.db"), "{said}");
        }
    }
}

#[test]
fn a_repair_leaves_alone_what_is_the_users_and_where_each_result_came_from() {
    let folder = Folder::solved("4x5 9^2,2^5");
    folder.ok("enumerate 4x5 --strip-height 5");
    let database = Database(folder.sqlite());
    database.edit(
        "CREATE INDEX mine ON boards (n_p_positions); CREATE VIEW wide AS SELECT * FROM boards WHERE width = 5;
         CREATE TABLE notes (height, width, note, FOREIGN KEY (height, width) REFERENCES boards ON DELETE CASCADE);
         INSERT INTO notes VALUES (4, 5, 'kept')",
    );
    let all = || {
        let tables = ["sqlite_master", "notes", "wide", "boards", "shapes", "runs"];
        tables.map(|table| database.ask(&format!("SELECT * FROM {table} ORDER BY 1, 2")))
    };
    let before = all();
    database.edit("UPDATE boards SET n_p_positions = 99; UPDATE shapes SET n_p_positions = 99");
    folder.ok("enumerate --repair");
    assert_eq!(all(), before);
}
