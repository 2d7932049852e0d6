//! Stored nim-values under merges and edits.

use super::{DATABASE, table};
use crate::support::Folder;
use crate::support::database::Database;
use crate::support::output::{assert_has, rows};

#[test]
fn a_merge_takes_the_values_of_limits_and_of_positions_and_compares_what_both_have() {
    let folder = Folder::solved("3x9 --nim-values --db a.db");
    folder.ok("enumerate 5 --nim-values --keep-positions --db b.db");
    let merged = folder.ok("merge a.db b.db");
    assert_has(&merged, &["Nim-values: 27 added, 12 compared", "Nim-values of positions: 251 added, 0 compared"]);
    assert_has(&folder.ok("merge b.db"), &["Nim-values: 0 added, 15 compared", "positions: 0 added, 251 compared"]);
    folder.ok("enumerate 5 3x9 --nim-values --db whole.db");
    folder.ok("merge data/chomp.db --summary-only --db small.db");
    assert!([DATABASE, "small.db"].iter().all(|name| table(&folder, name) == table(&folder, "whole.db")));
    assert_eq!(Database::at(&folder, "small.db").ask("SELECT count(*) FROM nim_chunks"), "0");
    folder.ok("verify");

    let forged = crc32fast::hash(b"3x4=8");
    let edit = format!("UPDATE nim_values SET nim_value = 8, checksum = {forged} WHERE height = 3 AND width = 4");
    Database::at(&folder, "a.db").forge(&edit);
    folder.fails("merge a.db", 1, "the nim-value of 3x4 comes out as 8");
}

#[test]
fn every_reader_refuses_an_edited_value_and_a_repair_recomputes_it() {
    for edit in [
        "UPDATE nim_values SET nim_value = 7 WHERE height = 4 AND width = 5",
        "UPDATE nim_values SET nim_value = 'x' WHERE height = 4 AND width = 5",
        "DELETE FROM nim_values WHERE height = 4 AND width = 5;
         UPDATE nim_values SET width = 5 WHERE height = 4 AND width = 4",
    ] {
        let folder = Folder::solved("4x5 --nim-values");
        let truth = table(&folder, DATABASE);
        Database::at(&folder, DATABASE).edit(edit);
        for command in [
            "table nim-values",
            "sql \"SELECT nim_value('5x4')\"",
            "status",
            "merge data/chomp.db --summary-only --db other.db",
            "enumerate 4x5 --nim-values",
        ] {
            assert_eq!(folder.fails(command, 1, "the nim-value of 4x5 fails its checksum").stdout, "");
        }
        folder.ok("enumerate 4x5 --nim-values --repair");
        assert_eq!(table(&folder, DATABASE), truth);
    }
}

#[test]
fn the_same_goes_for_the_values_of_positions() {
    for edit in [
        "DELETE FROM nim_chunks WHERE nim_value = 9",
        "UPDATE nim_chunks SET nim_value = 99 WHERE nim_value = 9; UPDATE nim_chunks SET nim_value = 9 WHERE nim_value = 8;
         UPDATE nim_chunks SET nim_value = 8 WHERE nim_value = 99",
        "UPDATE nim_strips SET n_values = 5",
    ] {
        let folder = Folder::solved("4x5 --nim-values --keep-positions");
        Database::at(&folder, DATABASE).edit(edit);
        folder.fails("sql \"SELECT nim_value('5,5,2,2')\"", 1, "--repair");
        folder.fails("merge data/chomp.db --db other.db", 1, "is damaged");
        folder.ok("enumerate 4x5 --nim-values --keep-positions --repair");
        assert_eq!(rows(&folder, "SELECT nim_value('5,5,2,2'), n_valued FROM nim_strips"), ["0,125"]);
    }
}
