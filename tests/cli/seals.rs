//! Walks the schema, so that a table that is added later is covered: no change to any table is believed.

use crate::support::Folder;
use crate::support::database::Database;

/// What is asked of every damaged file, besides all that its tables and views hold.
const QUESTIONS: [&str; 6] = [
    "table counts 4x6",
    "table known 20",
    "table nim-values 3x4",
    "analyze 3x9 4x6 9^2,2^5 --format json",
    "analyze 3,3,2 --values --format json",
    "search 9^2,2^5 12 --only --confirm --dry-run --max-positions 1e4 --memory 1G --threads 1",
];

/// A census with a row in every table.
fn full_census() -> Folder {
    let folder = Folder::solved("4x6 --db summary.db");
    folder.ok("merge summary.db --summary-only");
    folder.ok("enumerate 3x9 --db long.db");
    folder.ok("merge long.db --summary-only --packed");
    folder.ok("enumerate 3x4 5^2,2^2 --with-positions --nim-values --keep-positions");
    folder.ok("enumerate 3x4 --strip-height 4 --check");
    folder.ok("search 20^2,3^5 9^2,2^5");
    folder.ok("search 9^2,2^5 --confirm");
    folder
}

fn copy_of(folder: &Folder) -> Folder {
    Folder::with_files(&std::fs::read(folder.path("data/chomp.db")).unwrap(), &[])
}

fn tables(database: &Database) -> Vec<String> {
    database.ask("SELECT name FROM sqlite_master WHERE type = 'table'").split(' ').map(String::from).collect()
}

/// Each column of the first row changed, that row deleted, all deleted, and the table dropped.
fn damages(database: &Database, table: &str) -> Vec<String> {
    assert_ne!(database.ask(&format!("SELECT count(*) FROM {table}")), "0", "the census has nothing in {table}");
    let names = |rest| database.ask(&format!("SELECT name FROM pragma_table_info('{table}') {rest}"));
    let key = names("WHERE pk").replace(' ', ", ");
    let first = format!("WHERE ({key}) = (SELECT {key} FROM {table} ORDER BY {key} LIMIT 1)");
    let edit = |column: &str| {
        let other = format!(
            "CASE typeof({column}) WHEN 'text' THEN {column} || '1' WHEN 'blob' THEN zeroblob(length({column}) + 1)
             ELSE coalesce({column}, 0) + 1000 END"
        );
        format!("PRAGMA ignore_check_constraints = ON; UPDATE {table} SET {column} = {other} {first}")
    };
    // The order in which chunks were written means nothing.
    let edits: Vec<String> = names("WHERE name <> 'chunk_id'").split(' ').map(edit).collect();
    [edits, vec![format!("DELETE FROM {table} {first}"), format!("DELETE FROM {table}"), format!("DROP TABLE {table}")]]
        .concat()
}

fn damaged(folder: &Folder, damage: &str) -> Folder {
    let copy = copy_of(folder);
    copy.sqlite().execute_batch(&format!("PRAGMA foreign_keys = OFF; {damage}")).unwrap();
    copy
}

/// What does not vary with the machine.
fn steady(output: &str) -> Vec<&str> {
    output.lines().filter(|line| !line.contains(" about ")).collect()
}

#[test]
fn no_change_to_any_table_is_believed_and_a_repair_leaves_only_what_is_true() {
    let folder = full_census();
    let (database, answers) = (Database(folder.sqlite()), QUESTIONS.map(|question| folder.ok(question)));
    let results = [
        "SELECT height, width, n_positions, n_p_positions, n_winning_moves FROM boards",
        "SELECT height, width FROM boards WHERE second_strip NOT NULL",
        "SELECT * FROM winning_moves",
        "SELECT height, width, bite_row, bite_col FROM known_winning_moves",
        "SELECT shape, n_positions, n_p_positions FROM shapes",
        "SELECT shape, layout FROM shapes WHERE layout <> 'unknown' UNION SELECT shape, second_layout FROM shapes
         WHERE second_layout NOT NULL",
        "SELECT height, width, nim_value FROM nim_values",
        "SELECT shape, nim_value FROM shape_nim_values",
        "SELECT height, width, hex(record) FROM packed_summaries",
    ];
    let truth = results.map(|query| database.ask(query));
    for table in tables(&database) {
        for (index, damage) in damages(&database, &table).iter().rev().enumerate() {
            let copy = damaged(&folder, damage);
            let merged = copy.run("merge data/chomp.db --db backup.db");
            assert!(merged.stderr.contains("--repair") && !copy.path("backup.db").exists(), "{damage}: {merged:#?}");
            // Chunks are checked as they are read.
            if !table.ends_with("chunks") {
                copy.fails(&format!("sql 'SELECT count(*) FROM {table}'"), 1, "--repair");
            }
            if index <= 3 {
                copy.fails("verify", 1, "--repair");
                for (question, answer) in QUESTIONS.iter().zip(&answers) {
                    let ran = copy.run(question);
                    let is_refused = ran.code == Some(1) && format!("{ran:?}").contains("--repair");
                    assert!(is_refused || steady(&ran.stdout) == steady(answer), "{damage}; {question}: {ran:#?}");
                }
            }
            let repaired = copy.run("enumerate --repair");
            assert_eq!(repaired.code, Some(0), "{damage}: {repaired:#?}");
            let verified = copy.run("verify --samples 5");
            assert_eq!(verified.code, Some(0), "{damage}: {verified:#?}");
            let left = Database(copy.sqlite());
            for (query, truth) in results.iter().zip(&truth) {
                // A summary that is solved again gains a layout, or a strip, in its own right.
                let is_of_origins = query.contains("second_") && repaired.stderr.contains("solving");
                let (rows, truth) = (left.ask(query), truth.split(' ').collect::<Vec<_>>());
                assert!(
                    is_of_origins || rows.split_whitespace().all(|row| truth.contains(&row)),
                    "{damage}; {query}: {rows}"
                );
                let is_whole = rows.split_whitespace().count() >= truth.len();
                let is_said = ["lost", "forgot", "removed"].iter().any(|word| repaired.stderr.contains(word));
                assert!(is_whole || is_said, "{damage}; {query}: {repaired:#?}");
            }
        }
    }
}

#[test]
fn a_view_that_is_dropped_or_redefined_is_made_again() {
    let folder = Folder::solved("8x10");
    let (query, drop) = ("sql 'SELECT * FROM several_winning_moves'", "DROP VIEW several_winning_moves;");
    let truth = folder.ok(query);
    for (also, cause) in [("", "is gone"), ("CREATE VIEW several_winning_moves AS SELECT 1", "has been changed")] {
        folder.sqlite().execute_batch(&format!("{drop} {also}")).unwrap();
        folder.fails(query, 1, &format!("the view several_winning_moves {cause}"));
        folder.ok("enumerate --repair");
        assert_eq!(folder.ok(query), truth);
    }
}

#[test]
fn an_edited_nim_value_is_refused_and_computed_again() {
    let folder = Folder::solved("5 --nim-values");
    Database(folder.sqlite()).edit("UPDATE nim_values SET nim_value = 99 WHERE height = 4 AND width = 5");
    let query = "sql --format bfile 'SELECT width, nim_value FROM nim_values WHERE height = 4 AND width = 5'";
    folder.fails(query, 1, "the nim-value of 4x5 fails its checksum");
    folder.ok("enumerate 5 --nim-values --repair");
    assert_eq!(folder.ok(query).lines().last(), Some("5 13"));
}

#[test]
fn a_repair_solves_a_small_hook_again_and_never_drops_a_large_one() {
    let folder = Folder::new();
    folder.ok("search 20^2,3^13");
    let (database, moves) = (Database(folder.sqlite()), "SELECT * FROM known_winning_moves");
    let truth = database.ask(moves);
    assert_eq!(truth.split(' ').count(), 71);
    database.edit("UPDATE shape_verdicts SET checksum = 0");
    assert!(folder.run("enumerate --repair").stderr.contains("solving 20^2,3^13 again"));
    assert_eq!(database.ask(moves), truth);

    database.edit(
        "INSERT INTO shapes VALUES ('1003^2,2^1001', 1, 1, 1, 'w^2|1001^2', NULL, 1);
         INSERT INTO shape_verdicts VALUES ('1003^2,2^1001', 0, x'')",
    );
    folder.fails("enumerate --repair", 1, "`chomp enumerate \"1003^2,2^1001\" --repair`");
    assert_eq!(database.ask("SELECT count(*) FROM shape_verdicts"), "2");
}

#[test]
fn an_edited_layout_never_counts_as_a_confirmation() {
    let folder = Folder::new();
    folder.ok("search 20^2,3^13");
    let (database, confirm) = (Database(folder.sqlite()), "search 20^2,3^13 --confirm --dry-run");
    let mirror = if database.ask("SELECT layout FROM shapes").starts_with("w^2") { "w^3,2^17" } else { "w^2,3^13" };
    database.edit(&format!("UPDATE shapes SET second_layout = '{mirror}'"));
    for command in [confirm, "verify"] {
        folder.fails(command, 1, "the table shapes is not as chomp left it");
    }
    assert!(folder.run("enumerate --repair").stderr.contains("forgot any second opinion on 1 result"));
    assert_eq!(database.ask("SELECT second_layout IS NULL FROM shapes"), "1");
    assert!(!folder.ok(confirm).starts_with("hooks      0"));
}

#[test]
fn a_run_does_not_seal_an_edit_that_is_made_while_it_goes_on() {
    let folder = Folder::solved("3x4");
    let database = Database(folder.sqlite());
    let edit = "UPDATE boards SET second_strip = 9 WHERE width = 1";
    // A trigger makes the edit within the run's own first commit, after its checks.
    database.0.execute_batch(&format!("CREATE TRIGGER edit AFTER INSERT ON runs BEGIN {edit}; END")).unwrap();
    folder.run("enumerate 3x5");
    folder.fails("table counts", 1, "the table boards is not as chomp left it");
}

#[test]
fn the_seals_are_as_the_manual_describes_them() {
    let folder = full_census();
    let database = Database(folder.sqlite());
    for table in tables(&database).iter().filter(|table| !table.ends_with("chunks") && *table != "seals") {
        let sql = format!("SELECT part, n_rows, checksum FROM seals WHERE name = '{table}' ORDER BY part");
        let parts = database.seal(table).into_iter().map(|(part, (rows, sum))| format!("{part}|{rows}|{sum}"));
        assert_eq!(parts.collect::<Vec<_>>().join(" "), database.ask(&sql), "{table}");
    }
}
