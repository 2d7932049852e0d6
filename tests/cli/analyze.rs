use std::collections::HashMap;

use chomp_census::{Bite, Position};
use serde_json::json;

use crate::support::Folder;
use crate::support::output::{forget_positions, objects};

/// The definition, and nothing of the solver.
fn winning_moves(position: &Position, known: &mut HashMap<Position, Vec<Bite>>) -> Vec<Bite> {
    if !known.contains_key(position) {
        let moves = position.bites().filter(|&bite| winning_moves(&position.after(bite).unwrap(), known).is_empty());
        let moves = moves.collect();
        known.insert(position.clone(), moves);
    }
    known[position].clone()
}

#[test]
fn thousands_of_positions_equal_the_definition_inside_and_outside_the_database() {
    let mut rng = fastrand::Rng::with_seed(11);
    let mut random = |(height, width): (usize, u32)| {
        let mut rows: Vec<u32> = (0..rng.usize(1..=height)).map(|_| rng.u32(1..=width)).collect();
        rows.sort_by(|a, b| b.cmp(a));
        let position = Position::new(rows).unwrap();
        [position.transposed(), position]
    };
    let positions: Vec<Position> = [(8, 8), (4, 18), (3, 35)].repeat(700).into_iter().flat_map(&mut random).collect();
    let input: String = positions.iter().map(|position| format!("{position}\n")).collect();
    let mut known = HashMap::new();
    for folder in [Folder::solved("8 4x18 3x35"), Folder::solved("6 3x20"), Folder::new()] {
        let ran = folder.run_with_input("analyze --file - --format json", input.as_bytes());
        let answers = objects(&ran.stdout);
        assert_eq!((ran.code, answers.len()), (Some(0), positions.len()), "{}", ran.stderr);
        for (position, answer) in positions.iter().zip(answers) {
            let moves: Vec<_> = winning_moves(position, &mut known).iter().map(|bite| [bite.row, bite.col]).collect();
            let outcome = if moves.is_empty() { "P" } else { "N" };
            let rows = position.rows();
            assert_eq!(
                answer,
                json!({"position": rows, "outcome": outcome, "winning_moves": moves, "known_winning_moves": moves, "proved_by": null})
            );
        }
    }
}

#[test]
fn the_proved_strategies_hold_at_any_size_and_need_no_file() {
    let folder = Folder::new();
    let answers = objects(&folder.ok("analyze 1x900000 2x900000 900000x2 5000,1^4999 5000,1^20 999x999 --format json"));
    let moves: Vec<String> = answers.iter().map(|answer| answer["winning_moves"].to_string()).collect();
    assert_eq!(moves, ["[[1,2]]", "[[2,900000]]", "[[900000,2]]", "[]", "[[1,22]]", "[[2,2]]"]);
    assert!(!folder.path("data").exists());
}

#[test]
fn what_is_not_known_is_null_and_the_rest_is_still_answered() {
    let folder = Folder::solved("5");
    let ran = folder.fails("analyze 25^19,3 20x25 30^29,2 4x5 --format json", 1, "`chomp enumerate 20x25`");
    let known = |answer: &serde_json::Value| format!("{} {}", answer["outcome"], answer["winning_moves"]);
    let answers: Vec<String> = objects(&ran.stdout).iter().map(known).collect();
    assert_eq!(answers, ["null null", "\"N\" null", "\"N\" null", "\"N\" [[3,3]]"]);
    assert_eq!(folder.run("analyze 25^19,3").stdout, "25^19,3 is not solved.\n");
    let many = folder.run_with_input("analyze --file - --format csv", "25^19,3\n".repeat(30).as_bytes());
    assert_eq!((many.stdout.lines().count(), many.stderr.lines().count()), (31, 11), "{many:#?}");
}

#[test]
fn the_formats_and_conventions_are_as_promised() {
    let folder = Folder::new();
    assert_eq!(
        folder.ok("analyze 4x5 --format json --index 0"),
        "{\"position\":[5,5,5,5],\"outcome\":\"N\",\"winning_moves\":[[3,3]],\"known_winning_moves\":[[3,3]],\"proved_by\":null}\n"
    );
    assert_eq!(folder.ok("analyze 5 5 2 2 --format csv"), "position,outcome,winning_moves\n\"5,5,2,2\",P,[]\n");
    assert!(folder.ok("analyze 4x5 --index 0").contains("The bite (2,2) wins, and leaves 5,5,2,2."));
    assert!(folder.ok("analyze 4x5 --bite size").contains("The bite 2x3 wins"));
    assert_eq!(folder.ok("analyze 8x10").matches('*').count(), 2);
}

#[test]
fn its_own_output_and_that_of_export_and_sql_can_be_read_back() {
    let folder = Folder::solved("4x6");
    let answers = |csv: &str| folder.run_with_input("analyze --file - --format csv", csv.as_bytes()).stdout;
    let expected = answers(&folder.ok("export 4x6"));
    assert_eq!(expected.matches(",P,[]\n").count(), 20, "{expected}");
    assert_eq!(answers(&expected), expected);
    assert_eq!(answers(&folder.ok("sql 'SELECT * FROM p_positions(4, 6)' --format csv")), expected);
}

#[test]
fn a_table_is_read_only_from_columns_that_are_beyond_doubt() {
    let folder = Folder::new();
    std::fs::write(folder.path("table.csv"), "n,a,b\n3,2,1\n").unwrap();
    let doubt = r#"The columns are "n" (1), "a" (2), "b" (3); name those that hold the position with --columns"#;
    assert_eq!(folder.fails("analyze --file table.csv", 2, doubt).stdout, "");
    let ran = folder.fails("analyze --file table.csv --columns a,b --format csv", 0, r#"columns "a" (2), "b" (3)"#);
    assert_eq!(ran.stdout, "position,outcome,winning_moves\n\"2,1\",P,[]\n");
    folder.fails("analyze 2,1 --columns a,b", 2, "--file");
}

#[test]
fn bad_input_is_refused_before_any_answer() {
    let folder = Folder::new();
    std::fs::write(folder.path("list.txt"), "3,2\n2,5\n").unwrap();
    assert_eq!(folder.fails("analyze --file list.txt", 2, "list.txt, line 2: ").stdout, "");
    folder.fails("analyze 1^99999999999", 2, "at most 1000000 rows");
    folder.fails("analyze", 2, "POSITION");
    folder.fails("analyze --file absent.txt", 1, "cannot read absent.txt");
}

#[test]
fn a_damaged_chunk_is_named_and_a_summary_still_gives_its_board() {
    let folder = Folder::solved("4x5");
    folder.sqlite().execute("UPDATE chunks SET checksum = 0", []).unwrap();
    assert_eq!(folder.fails("analyze 5,5,2,2", 1, "fails its checksum").stdout, "");
    forget_positions(&folder);
    assert!(folder.ok("analyze 5x4").contains("The bite (3,3) wins"));
}
