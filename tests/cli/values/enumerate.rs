//! `chomp enumerate 10 --nim-values`, and the table of them.

use super::{DATABASE, table};
use crate::support::Folder;
use crate::support::database::Database;
use crate::support::output::{assert_has, objects, rows};

#[test]
fn adding_nim_values_to_a_census_loses_nothing_and_doing_so_again_does_nothing() {
    let folder = Folder::solved("7 3x20");
    let before = Database::at(&folder, DATABASE).results();
    folder.fails("table nim-values", 1, "`chomp enumerate 10 --nim-values`");
    assert_has(&folder.ok("enumerate 7 3x20 --nim-values --out out"), &["that of 7x7 is 20"]);
    assert_eq!(Database::at(&folder, DATABASE).results(), before);
    assert_eq!(rows(&folder, "SELECT count(*) = (SELECT count(*) FROM boards) FROM nim_values"), ["1"]);
    assert_has(&folder.read("out/nim_values.csv"), &["height,width,nim_value 1,1,0 1,2,1", "3,20,41"]);
    assert_has(&folder.ok("enumerate 7 3x20 --nim-values"), &["and valued 0 in"]);
    assert_eq!(rows(&folder, "SELECT count(*) FROM runs"), ["2"]);
    assert_has(&folder.ok("status"), &["nim-values 67 boards, within 3x20 7x7", "67 new nim-values"]);
}

#[test]
fn the_table_comes_in_every_format_and_says_what_is_missing() {
    let folder = Folder::solved("4 --nim-values");
    assert_has(&folder.ok("table nim-values"), &["1 0 1 2 3", "2 2 4 5", "3 5 9", "4 6"]);
    assert_eq!(folder.ok("table nim-values --squares --format bfile"), "1 0\n2 2\n3 5\n4 6\n");
    assert_eq!(objects(&folder.ok("table nim-values 3x4 --only --format json"))[0]["nim_value"], 9);
    for (format, part) in [("md", "| 9 |"), ("tex", "& 5 & 9"), ("typ", "[5], [9]"), ("csv", "3,4,9")] {
        assert_has(&folder.ok(&format!("table nim-values --format {format}")), &[part]);
    }
    assert!(folder.fails("table nim-values 4x5", 1, "`chomp enumerate 4x5 --nim-values`").stdout.contains('?'));
}

#[test]
fn a_shape_past_the_reach_of_the_spot_is_answered_from_the_database() {
    let folder = Folder::new();
    folder.fails("sql \"SELECT nim_value('2001,2')\"", 1, "enumerate \"2001,2\" --nim-values");
    assert_has(&folder.ok("enumerate 2001,2 --nim-values"), &["Its nim-value is 1999."]);
    assert_eq!(rows(&folder, "SELECT nim_value('2001,2'), nim_value(transpose('2001,2'))"), ["1999,1999"]);
    assert!(table(&folder, DATABASE).ends_with("1|2001|2000 2|2|2"));
    folder.fails("sql \"SELECT nim_value('2000,2')\"", 1, "--nim-values");
    folder.ok("enumerate 2001,2 --nim-values --keep-positions");
    assert_eq!(rows(&folder, "SELECT nim_value('2000,2')"), ["2000"]);
    assert_has(&folder.ok("status"), &["1 shape every position of"]);
}

#[test]
fn a_dry_run_writes_nothing_and_what_cannot_fit_is_refused_before_anything_is() {
    let folder = Folder::new();
    assert_has(&folder.ok("enumerate 18 --nim-values --memory 4G --dry-run"), &["then the nim-values strips 18x18"]);
    let refusal = folder.fails("enumerate 18 --nim-values --memory 1G", 2, "too little for the nim-values of 18x18");
    let least = refusal.stderr.rsplit_once("is ").unwrap().1;
    folder.ok(&format!("enumerate 18 --nim-values --dry-run {least}"));
    folder.fails("enumerate 17 --nim-values --max-disk 100M", 2, "the least that will do is --max-disk");
    folder.fails("enumerate 30 --nim-values --time-limit 1s", 2, "too little for the nim-values of 30x30");
    folder.fails("enumerate 5 --keep-positions", 2, "--nim-values");
    assert!(!folder.path("data").exists());
}

#[test]
fn kept_positions_stop_at_the_disk_limit_and_go_on_past_it() {
    let folder = Folder::new();
    folder.fails("enumerate 12 --nim-values --keep-positions --max-disk 2M", 3, "for want of disk space");
    assert!(folder.path(DATABASE).metadata().unwrap().len() <= 2_000_000);
    assert_has(&folder.ok("enumerate 12 --nim-values --keep-positions"), &["that of 12x12 is 41"]);
    assert_eq!(rows(&folder, "SELECT n_valued FROM nim_strips"), ["2704155"]);
}
