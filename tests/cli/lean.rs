//! `analyze --format lean`. These tests read the text, and scripts/check_proofs.py has Lean check it.

use std::fs;

use crate::frontier::unpacked;
use crate::support::output::assert_has;
use crate::support::{Folder, repository};

/// `UPDATE_DOCS=1 cargo test lean::` renews them.
#[test]
fn the_published_theorems_are_what_the_published_tables_say() {
    let census = unpacked(&repository("results/frontier/known.db.xz"));
    let table = "SELECT height, width FROM boards WHERE height <= width AND width <= 14 ORDER BY height, width";
    fs::write(census.path("table.csv"), census.ok(&format!("sql '{table}' --format csv"))).unwrap();
    // A searched board is not solved whole, so its exit code is 1.
    let files = [
        ("Board10x42", "10x42", 0, 2),
        ("Board19x30", "19x30", 1, 3),
        ("Board87x120", "87x120", 1, 3),
        ("Table14x14", "--file table.csv", 0, 14 * 15),
    ];
    for (name, positions, code, theorems) in files {
        let ran = census.run(&format!("analyze {positions} --format lean"));
        assert_eq!((ran.code, ran.stdout.matches("\ntheorem ").count()), (Some(code), theorems), "{ran:#?}");
        let path = repository(&format!("results/lean/Results/{name}.lean"));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &ran.stdout).unwrap();
        }
        let committed = fs::read_to_string(path).unwrap_or_default();
        assert!(committed == ran.stdout, "{name}.lean is stale; run UPDATE_DOCS=1 cargo test lean::");
    }
    assert_eq!(fs::read_dir(repository("results/lean/Results")).unwrap().count(), files.len(), "a file has no command");
}

#[test]
fn each_position_is_stated_once_and_in_no_convention() {
    let text = Folder::new().ok("analyze 8x10 5,5,2,2 10^8 20,1^19 --format lean --index 0 --bite size");
    let theorems = [
        "theorem board_8x10_bites : WinningBites (board 8 10) [(4, 9), (5, 6)] := by native_decide",
        "theorem board_8x10_outcome : ¬ IsP (board 8 10) :=",
        "theorem rows_5_5_2_2_bites : WinningBites [5, 5, 2, 2] [] := by decide +kernel",
        "theorem rows_5_5_2_2_outcome : IsP [5, 5, 2, 2] :=",
        "theorem rows_1x20_19x1_bites : WinningBites (board 1 20 ++ board 19 1) [] :=",
        "theorem rows_1x20_19x1_outcome : IsP (board 1 20 ++ board 19 1) :=",
    ];
    assert_has(&text, &theorems);
    assert_eq!(text.matches("\ntheorem ").count(), theorems.len());
}

#[test]
fn only_what_is_known_is_stated() {
    let text =
        Folder::solved("30^3,5^16").fails("analyze 19x30 40x50 50^20,49^20 --format lean", 1, "not solved").stdout;
    let parts = [
        "19x30 may have other winning bites",
        ": Wins (board 19 30) 4 6 := by native_decide",
        ": ¬ IsP (board 19 30) := board_19x30_wins_4_6.not_isP",
        ": ¬ IsP (board 40 50) := strategy_stealing",
        "-- 50^20,49^20 is not solved",
    ];
    assert_has(&text, &parts);
    assert!(text.matches("\ntheorem ").count() == 3 && !text.contains("WinningBites"), "{text}");
}

#[test]
fn what_lean_cannot_check_is_refused_and_no_file_is_printed() {
    let folder = Folder::new();
    let many = Vec::from_iter((0..20).map(|less| format!("2x{}", 200_000 - less))).join(" ");
    for (arguments, message) in [
        ("4x5 24x24", "24x24 is too large for Lean: its sweep would take about"),
        ("100x100", "ask about 100,1^99, which the winning bite (2,2) leaves"),
        ("1000000,999990", "the limit is an hour and 16 GB"),
        ("20000,1^19999", "20000,1^19999 is too large for Lean"),
        ("1000000x1000000", "more than 2^63 positions"),
        (&many, "split them among several files"),
        ("4x5 --values", "leave out --values"),
    ] {
        assert_eq!(folder.fails(&format!("analyze {arguments} --format lean"), 2, message).stdout, "");
    }
}
