//! `chomp verify` on nim-values that are wrong under sound checksums.

use super::DATABASE;
use crate::support::Folder;
use crate::support::database::{Database, rank};
use crate::support::output::assert_has;

fn forge(folder: &Folder, height: u32, width: u32, value: u32) {
    let checksum = crc32fast::hash(format!("{height}x{width}={value}").as_bytes());
    Database::at(folder, DATABASE)
        .edit(&format!("INSERT OR REPLACE INTO nim_values VALUES ({height}, {width}, {value}, 1, {checksum})"));
}

#[test]
fn sound_values_pass_every_check() {
    let report = Folder::solved("6x7 3x30 9,9,2^5 --nim-values --keep-positions").ok("verify");
    for check in ["nim-values are whole", "nim-value 0 is P", "nim-values, by the mex rule"] {
        assert!(report.lines().any(|line| line.starts_with(check) && line.ends_with("ok")), "{report}");
    }
    assert_has(&report, &["Every stored nim-value was recomputed within 3x30, 6x7"]);
    assert!(!Folder::solved("4").ok("verify").contains("nim-value"));
}

#[test]
fn a_wrong_value_of_a_board_is_named() {
    for (height, width, value, message) in [
        (5, 7, 24, "5x7 has the nim-value 24, but the mex rule gives 23"),
        (5, 7, 0, "stores 5x7 as N, but its nim-value is 0"),
        (5, 7, 21, "5x6 and 5x7 both have the nim-value 21"),
        (14, 14, 30, "14x14 has the nim-value 30, but OEIS A225366 gives 29"),
        (3, 300, 646, "OEIS A069001 gives 647"),
        (4, 21, 38, "gives 37"),
    ] {
        let folder = Folder::solved("5x7 --nim-values");
        forge(&folder, height, width, value);
        assert_has(&folder.fails("verify", 1, "failed its checks").stdout, &[message]);
    }
    let folder = Folder::solved("5x7 --nim-values");
    Database::at(&folder, DATABASE).edit("UPDATE nim_values SET nim_value = 1 WHERE height = 5");
    folder.fails("verify", 1, "--repair");
}

#[test]
fn a_wrong_value_of_a_position_is_named() {
    for (rows, from, to, message) in [
        ([5, 2, 2, 2], Some(2), 3, "5,2^3 has the nim-value 3, but the mex rule gives 2"),
        ([5, 5, 2, 2], Some(0), 4, "stores 5^2,2^2 as P, but its nim-value is not 0"),
        ([5, 2, 2, 2], Some(2), 0, "stores 5,2^3 as N, but its nim-value is 0"),
        ([5, 2, 2, 2], Some(2), 1, "OEIS A401278 gives"),
        ([5, 2, 2, 2], None, 3, "gives 5,2^3 one nim-value too many"),
    ] {
        let folder = Folder::solved("4x5 11,5,3,2,2,1^6 --nim-values --keep-positions");
        let database = Database::at(&folder, DATABASE);
        let is_published = message.starts_with("OEIS");
        let wrong = if is_published { database.first_of_class("layout <> '4'", 7) } else { rank(4, &rows) };
        let (strip, from) = if is_published { ("layout <> '4'", Some(7)) } else { ("layout = '4'", from) };
        for value in from.into_iter().chain([to]) {
            database.flip_in_class(strip, value, wrong);
        }
        assert_has(&folder.fails("verify", 1, "failed its checks").stdout, &[message]);
    }
}
