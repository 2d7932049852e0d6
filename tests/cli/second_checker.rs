//! scripts/check.py says how much of a database it has checked.

use std::process::Command;

use crate::support::{Folder, Ran, repository};

fn report(folder: &Folder, positions: &str) -> String {
    let mut python = Command::new("python3");
    python.arg(repository("scripts/check.py")).args(["--positions", positions]).current_dir(folder.path(""));
    let ran: Ran = python.output().unwrap().into();
    assert_eq!(ran.code, Some(0), "{ran:#?}");
    ran.stdout
}

#[test]
fn a_hook_that_is_reached_in_part_does_not_pass_for_checked() {
    let folder = Folder::solved("6^2,2^3 --strip-height 5 --with-positions");
    // Within 5x2 there are 20 positions.
    let part = report(&folder, "20");
    assert!(part.contains("only 2 of the 6 columns of 6^2,2^3 were reached\n"), "{part}");
    let conclusion = "only a part was checked, with no mismatch in it: 20 of 180 stored positions, 0 of 1 shapes\n";
    assert!(part.ends_with(conclusion), "{part}");
    let whole = report(&folder, "1000");
    assert!(whole.ends_with("no mismatch in the whole: 180 of 180 stored positions, 1 of 1 shapes\n"), "{whole}");
}

#[test]
fn results_that_it_cannot_check_are_counted() {
    let report = report(&Folder::solved("2x3 --nim-values"), "1000");
    let conclusion = "with no mismatch in it: 9 of 9 stored positions, 5 of 5 boards, 0 of 5 nim-values\n";
    assert!(report.ends_with(conclusion), "{report}");
}
