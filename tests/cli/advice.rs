//! A command that a message suggests works when it is pasted.

use crate::support::Folder;

/// It needs quotes, and would pass for a flag.
const DATABASE: &str = "--db=\"-my dad's.db\"";

/// Runs what the command suggests, after which the command must succeed.
#[track_caller]
fn follow(folder: &Folder, command: &str) {
    let command = format!("{command} {DATABASE}");
    let ran = folder.run(&command);
    assert_ne!(ran.code, Some(0), "{command}");
    let suggested = ran.stderr.split('`').nth(1).and_then(|it| it.strip_prefix("chomp "));
    folder.ok(suggested.unwrap_or_else(|| panic!("{command}: {}", ran.stderr)));
    folder.ok(&command);
    assert!(!folder.path("data/chomp.db").exists(), "{}", ran.stderr);
}

#[test]
fn the_suggested_command_mends_the_fault_in_the_same_database() {
    let folder = Folder::new();
    for command in [
        "status",
        "table grid 11",
        "table nim-values",
        "plot bites 3x20",
        "export 3x30",
        "export 40,40,2^9",
        "verify --full 4x20 --samples 5",
    ] {
        follow(&folder, command);
    }
    let db = rusqlite::Connection::open(folder.path("-my dad's.db")).unwrap();
    db.execute_batch("UPDATE chunks SET checksum = 0").unwrap();
    follow(&folder, "export 3x30");
}

#[test]
fn the_other_suggestions_name_the_database_and_the_folder_too() {
    let folder = Folder::new();
    follow(&folder, "sql 'SELECT * FROM boards'");
    follow(&folder, "status --dir 'my plan'");
    folder.ok(&format!("enumerate 60,2^39 {DATABASE}"));
    let status = folder.ok(&format!("status {DATABASE}"));
    let suggested = status.split('`').nth(1).unwrap().strip_prefix("chomp ").unwrap();
    assert!(folder.ok(suggested).contains("40x60"));
}
