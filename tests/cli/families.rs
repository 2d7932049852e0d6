//! Infinite families: their table, their SQL function, and the answers that rest on them.

use crate::support::Folder;
use crate::support::output::{assert_has, rows};

#[test]
fn the_table_and_the_function_agree_and_need_no_database() {
    let folder = Folder::new();
    let table = folder.ok("table families 2x45 --format csv");
    assert_eq!(table, folder.ok(r#"sql "SELECT * FROM families('2x45')" --format csv"#));
    assert_eq!(table.lines().count(), 1 + 1080);
    assert_has(&table, &["lower_rows,start,period,offsets 1,3,0,[]", "\"2,2\",6,0,[]", "\"11,11\",66,96,"]);
    assert_eq!(rows(&folder, "SELECT count(period) FROM families('45,45')"), ["1080"]);
    assert_eq!(rows(&folder, "SELECT count(*) FROM generate_series(1, 3), families(value)"), ["6"]);
    assert_eq!(rows(&folder, "SELECT count(*) FROM families(NULL)"), ["0"]);
    assert!(!folder.path("data").exists());
}

#[test]
fn every_format_has_the_table() {
    let folder = Folder::new();
    let table = |options: &str| folder.ok(&format!("table families 120 --format {options}"));
    assert!(table("json").ends_with("{\"lower_rows\":[120],\"start\":170,\"period\":2,\"offsets\":[72,70]}\n"));
    assert!(table("bfile").starts_with("1 0\n") && table("bfile").ends_with("\n120 2\n"));
    for format in ["text", "md", "tex --blocks 2 --label tab:f", "typ --standalone"] {
        assert_has(&table(format), &["72 70", "ends", "Every line is proved."]);
    }
    folder.fails("table families 2x9 --format bfile", 2, "one lower row");
}

#[test]
fn a_family_that_is_not_proved_says_so() {
    let folder = Folder::new();
    let ran = folder.fails("table families 11,11 --max-second-row 100", 1, "raise --max-second-row");
    assert_has(&ran.stdout, &["(11,11) not proved", "Second rows up to 100 leave"]);
    let query =
        "SELECT start IS NULL, period IS NULL, offsets IS NULL FROM families('11,11', 100) WHERE lower_rows = '11,11'";
    assert_eq!(rows(&folder, query), ["1,1,1"]);
}

#[test]
fn what_is_past_a_limit_is_refused_with_the_limit() {
    let folder = Folder::new();
    for (command, message) in [
        ("table families 30x30", "more than 1,000,000 families"),
        ("table families 2x1000000", "more than 1,000,000 families"),
        ("table families 200000 --memory 1G", "--memory"),
        ("table families 5 --max-second-row 0", "from 1 to 1,000,000,000"),
        ("table families 3,5", "longest first"),
        ("sql 'SELECT * FROM families'", "families takes lower rows"),
        ("sql 'SELECT * FROM families(5, -1)'", "from 1 to 1,000,000,000"),
    ] {
        folder.fails(command, 2, message);
    }
    folder.fails("analyze 1000000,999990,62,62", 1, "at most 2,000 positions fit");
}

#[test]
fn long_positions_and_their_mirrors_are_answered_and_played() {
    let folder = Folder::new();
    let answer = |position: &str| -> serde_json::Value {
        serde_json::from_str(&folder.ok(&format!("analyze {position} --format json"))).unwrap()
    };
    let (long, mirror) = (answer("1000000,999990,6,3"), answer("4^3,3^3,2^999984,1^10"));
    assert_eq!((&long["family"]["period"], &mirror["family"]["mirrored"]), (&8.into(), &true.into()));
    // The same place in the period, where the sweep can answer.
    let (short, shift) = (answer("200,190,6,3"), 999_800);
    assert!(short.get("family").is_none());
    let bites = |answer: &serde_json::Value| -> Vec<[u32; 2]> {
        serde_json::from_value(answer["winning_moves"].clone()).unwrap()
    };
    let shifted = bites(&short).into_iter().map(|[row, col]| [row, if row <= 2 { col + shift } else { col }]);
    assert!(!bites(&long).is_empty() && shifted.eq(bites(&long)));
    assert!(
        bites(&mirror).len() == bites(&long).len()
            && bites(&mirror).iter().all(|&[row, col]| bites(&long).contains(&[col, row]))
    );
    assert_eq!(rows(&folder, "SELECT outcome('1000000,999990,6,3')"), ["N"]);
    let [row, col] = bites(&long)[0];
    let played = folder.run_with_input("play 1000000,999990,6,3 --second", b"hint\nquit\n");
    assert_has(&played.stdout, &[&format!("I bite ({row},{col})."), "No move wins"]);
}
