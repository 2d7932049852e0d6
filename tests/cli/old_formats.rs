//! Databases that released versions wrote. The fixtures must never be written again by a later one.

use crate::support::database::Database;
use crate::support::{Folder, repository};

struct Fixture {
    format: u32,
    /// The commands that wrote it, and ran to their end.
    finished: &'static [&'static str],
    /// Those that were stopped.
    stopped: &'static [&'static str],
    /// Each changes one result.
    edits: &'static [&'static str],
}

const EDITED_MOVE: &str = "UPDATE winning_moves SET bite_col = 11 WHERE (height, width, bite_row) = (6, 13, 4)";
const EDITED_COUNT: &str = "UPDATE boards SET n_p_positions = 896 WHERE (height, width) = (6, 13)";

const FIXTURES: [Fixture; 2] = [
    Fixture {
        format: 1,
        finished: &["enumerate 7x7 6x13"],
        stopped: &["enumerate 9x22"],
        edits: &[EDITED_MOVE, EDITED_COUNT],
    },
    Fixture {
        format: 2,
        finished: &[
            "enumerate 6x13 12^2,2^9",
            "enumerate 4x5 5^2,2^2 --nim-values --keep-positions",
            "search 20 --max-positions 1e4",
            "enumerate 3x60",
        ],
        stopped: &["enumerate 9x22", "enumerate 90^2,2^80", "enumerate 3x60 --nim-values --keep-positions"],
        edits: &[
            EDITED_MOVE,
            EDITED_COUNT,
            "UPDATE nim_values SET nim_value = 99 WHERE (height, width) = (4, 5)",
            "UPDATE shape_nim_values SET nim_value = 99",
            "UPDATE shapes SET n_p_positions = n_p_positions + 1 WHERE shape = '12^2,2^9'",
            "UPDATE searched_moves SET complete = 1 WHERE width = 20",
        ],
    },
];

/// What does not depend on how the work was cut into runs.
const RESULTS: [&str; 8] = [
    "SELECT height, width, n_positions, n_p_positions, n_winning_moves FROM boards ORDER BY 1, 2",
    "SELECT * FROM known_winning_moves ORDER BY 1, 2, 3",
    "SELECT * FROM two_block_p_positions ORDER BY 1, 2, 3, 4",
    "SELECT shape, n_positions, n_p_positions FROM shapes ORDER BY 1",
    "SELECT shape, hex(record) FROM shape_verdicts ORDER BY 1",
    "SELECT height, width, nim_value FROM nim_values ORDER BY 1, 2",
    "SELECT shape, nim_value FROM shape_nim_values ORDER BY 1",
    "SELECT layout, width, n_values, n_valued FROM nim_strips ORDER BY 1, 2",
];

impl Fixture {
    fn bytes(&self) -> Vec<u8> {
        std::fs::read(repository(&format!("tests/fixtures/format-{}.db", self.format))).unwrap()
    }

    fn copy(&self) -> Folder {
        Folder::with_files(&self.bytes(), &[])
    }
}

fn tables_and_views(database: &Database) -> Vec<String> {
    let names = database.ask("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')");
    names.split(' ').map(String::from).collect()
}

#[test]
fn every_row_is_read_as_it_stands_and_reading_changes_nothing() {
    for fixture in &FIXTURES {
        let (folder, plain) = (fixture.copy(), fixture.copy());
        let plain = Database(plain.sqlite());
        assert_eq!(plain.ask("PRAGMA user_version"), fixture.format.to_string());
        for name in tables_and_views(&plain) {
            let query = format!("SELECT count(*) AS n FROM {name}");
            assert_eq!(folder.ok(&format!("sql '{query}' --format csv")), format!("n\n{}\n", plain.ask(&query)));
        }
        assert!(folder.ok("analyze 6x13 --format json").contains("[[4,12],[5,9]]"));
        folder.ok("verify --full all");
        assert!(std::fs::read(folder.path("data/chomp.db")).unwrap() == fixture.bytes());
    }
}

#[test]
fn a_new_file_has_all_the_columns_of_an_old_one() {
    let new = Folder::solved("2x3");
    for fixture in &FIXTURES {
        let old = fixture.copy();
        for name in tables_and_views(&Database(old.sqlite())) {
            let columns = format!("SELECT name, type, pk FROM pragma_table_info('{name}')");
            assert_eq!(Database(new.sqlite()).ask(&columns), Database(old.sqlite()).ask(&columns), "{name}");
        }
    }
}

#[test]
fn stopped_work_resumes_to_the_results_of_an_unbroken_run() {
    for fixture in &FIXTURES {
        let (old, unbroken) = (fixture.copy(), Folder::new());
        let positions = |folder: &Folder, command: &str| -> u64 {
            let report = folder.ok(&format!("{command} --format json"));
            let report: serde_json::Value = serde_json::from_str(&report).unwrap();
            report["jobs"].as_array().unwrap().iter().map(|job| job["positions"].as_u64().unwrap()).sum()
        };
        for command in fixture.finished {
            assert!(positions(&old, command) == 0 && positions(&unbroken, command) > 0, "{command}");
        }
        for command in fixture.stopped {
            let [left, whole] = [&old, &unbroken].map(|folder| positions(folder, command));
            assert!(0 < left && left < whole, "{command}: {left} of {whole}");
        }
        for query in RESULTS {
            assert_eq!(Database(old.sqlite()).ask(query), Database(unbroken.sqlite()).ask(query), "{query}");
        }
        for table in ["winning_moves.csv", "counts.csv", "grid.tex"].map(|name| format!("results/9x22/{name}")) {
            assert_eq!(old.read(&table), unbroken.read(&table), "{table}");
        }
        old.ok("verify --full all");
    }
}

#[test]
fn an_edit_is_not_believed_and_a_migration_does_not_seal_it() {
    for fixture in &FIXTURES {
        for edit in fixture.edits {
            let folder = fixture.copy();
            Database(folder.sqlite()).edit(edit);
            let question = format!("sql 'SELECT * FROM {}'", edit.split(' ').nth(1).unwrap());
            folder.fails(&question, 1, "--repair");
            // Whether or not this run is refused, the edit must not pass for a result afterwards.
            folder.run("enumerate 2x40");
            for command in [&question, "verify", "merge data/chomp.db --db copy.db"] {
                folder.fails(command, 1, "--repair");
            }
        }
    }
}
