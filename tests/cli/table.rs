use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::output::assert_has;

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_summary_files_are_what_the_table_command_writes() {
    let folder = Folder::solved("8x13 3x60 --out tables");
    for (file, table) in [
        ("winning_moves.csv", "moves --format csv"),
        ("counts.csv", "counts --format csv"),
        ("grid.md", "grid --format md"),
        ("grid.tex", "grid --format tex"),
        ("multiple.md", "multiple --format md"),
        ("multiple.tex", "multiple --format tex"),
    ] {
        assert_eq!(folder.read(&format!("tables/{file}")), folder.ok(&format!("table {table}")), "{file}");
    }
    // The seventh is the record of their checksums.
    assert_eq!(std::fs::read_dir(folder.path("tables")).unwrap().count(), 7);
}

#[test]
fn every_cell_of_a_split_grid_is_under_its_width_and_beside_its_height() {
    let folder = Folder::solved("8x13 3x60");
    let mut expected: Vec<String> = folder.ok("table moves --format csv").lines().skip(1).map(String::from).collect();
    expected.sort();
    for (format, separator, corner) in [("md", "|", "h \\\\ w"), ("tex", "&", "textbackslash"), ("typ", "],", "header")]
    {
        let (mut found, mut widths, mut parts) = (Vec::new(), Vec::new(), 0);
        for line in folder.ok(&format!("table grid --format {format}")).lines() {
            let numbers = |cell: &str| -> Vec<u32> {
                let text = cell.rsplit("em]").next().unwrap();
                text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
            };
            let cells: Vec<Vec<u32>> = line.trim_start_matches('|').split(separator).map(numbers).collect();
            if line.contains(corner) {
                (widths, parts) = (cells, parts + 1);
            } else if cells.len() == widths.len() && cells[0].len() == 1 {
                for (cell, width) in cells.iter().zip(&widths).skip(1) {
                    found.extend(
                        cell.chunks(2).map(|bite| format!("{},{},{},{}", cells[0][0], width[0], bite[0], bite[1])),
                    );
                }
            }
        }
        found.sort();
        assert!(parts > 2, "{format} is not split");
        assert_eq!(found, expected, "{format}");
    }
}

#[test]
fn conventions_change_what_people_read_and_never_the_data() {
    let folder = Folder::solved("8x10");
    assert_has(&folder.ok("table multiple"), &["within 8x10", "(1,1) in the top left", "8x10 2 (4,9) (5,6)"]);
    let zero = folder.ok("table multiple --index 0 --poison bottom-left");
    assert_has(&zero, &["(0,0) in the bottom left", "8x10 2 (3,8) (4,5)"]);
    assert_has(&folder.ok("table multiple --bite size"), &["size of the piece", "8x10 2 5x2 4x5"]);
    for kind in ["grid", "moves", "multiple", "replies 3x4"] {
        for format in ["csv", "json"] {
            let plain = format!("table {kind} --format {format}");
            assert_eq!(folder.ok(&plain), folder.ok(&format!("{plain} --index 0 --bite size --poison bottom-left")));
        }
    }
    let several = json!({"height": 8, "width": 10, "n_winning_moves": 2, "winning_moves": [[4, 9], [5, 6]]});
    assert_eq!(objects(&folder.ok("table multiple --format json")), [several]);
    assert_has(&folder.ok("table grid --format tex"), &["% Needs \\usepackage{booktabs}", "\\textbf{(4,9)*}"]);
    let captioned = folder.ok("table grid --format tex --caption '50% & $more' --label tab:a_b");
    assert_has(&captioned, &["\\caption{50\\% \\& \\$more}\\label{tab:a_b}", "within $8\\times 10$", "top left"]);
}

#[test]
fn an_unsolved_board_never_looks_like_one_with_no_move() {
    let folder = Folder::solved("2");
    let grid = folder.fails("table grid 3", 1, "3 of the 6 boards are not solved yet; run `chomp enumerate 3x3`");
    assert_has(&grid.stdout, &["Finished boards only", "1 none (1,2) ? 2 (2,2) ? 3 ?"]);
    let records = objects(&folder.fails("table grid 1x3 --format json", 1, "not solved").stdout);
    let moves: Vec<&Value> = records.iter().map(|record| &record["winning_moves"]).collect();
    assert_eq!(moves, [&json!([]), &json!([[1, 2]]), &Value::Null]);
    assert_has(&folder.fails("table multiple 9", 1, "not solved").stdout, &["none of the 3 finished boards"]);
}

#[test]
fn with_no_limit_the_region_is_named_as_it_was_enumerated() {
    let folder = Folder::solved("--max-squares 40 7");
    assert_has(&folder.ok("table counts"), &["boards within 7x7 or of at most 40 squares", "4x5 125 16 1"]);
}

#[test]
fn positions_and_replies_need_no_database() {
    let folder = Folder::new();
    let tall = folder.ok("table p-positions 3x2 --format csv");
    assert_eq!(tall, "position,height,width,squares\n1,1,1,1\n\"2,1\",2,2,3\n\"2,2,1\",3,2,5\n");
    assert_has(&folder.ok("table replies 3x4"), &["Only (2,3) would win", "(2,4) (4,3,3) (2,3) (3,1)"]);
    let replies = objects(&folder.ok("table replies 2,1 --format json"));
    assert_eq!(replies[0], json!({"bite_row": 1, "bite_col": 2, "position": [1, 1], "reply_row": 2, "reply_col": 1}));
    assert_eq!(replies.len(), 2);
    assert!(!folder.path("data").exists());
    let solved = Folder::solved("9");
    for table in ["table p-positions 9x9", "table p-positions 7x5", "table replies 9x7"] {
        assert_eq!(folder.ok(table), solved.ok(table));
    }
}

#[test]
fn bad_requests_are_refused_with_nothing_written() {
    let folder = Folder::new();
    for (arguments, code, message) in [
        ("table grid", 1, "enumerate"),
        ("table replies 25x30", 1, "enumerate"),
        ("table grid 0", 2, "not a board"),
        ("table grid --label 'a}b'", 2, "tab:grid"),
        ("table grid --format csv --caption x", 2, "no caption"),
        ("table p-positions 20", 2, "chomp export 20x20"),
        ("table replies 2x100000", 2, "at most 10000 squares"),
        ("table replies 2,5", 2, "longest first"),
    ] {
        assert_eq!(folder.fails(arguments, code, message).stdout, "");
    }
}

#[test]
fn a_table_can_hold_just_some_boards() {
    let folder = Folder::solved("8x10 3x20");
    let rows = |arguments: &str| folder.ok(&format!("table {arguments} --format csv --no-header"));
    assert_eq!(rows("moves 10x8 4x5 --only"), "4,5,3,3\n8,10,4,9\n8,10,5,6\n");
    assert_eq!(rows("moves 4 --squares"), "2,2,2,2\n3,3,2,2\n4,4,2,2\n");
    assert_eq!(rows("moves 4 --height 3"), "1,3,1,2\n2,3,2,3\n3,3,2,2\n3,4,2,3\n");
    assert_has(&folder.ok("table grid 4x5 2x9 --only"), &["boards 2x9 and 4x5,", "h \\ w 5 9", "2 (2,9) 4 (3,3)"]);
    folder.fails("table moves 9x9 4x5 --only", 1, "1 of the 2 boards is not solved");
    folder.fails("table moves --only", 2, "--only needs boards");
    folder.fails("table moves 4 --height 9", 2, "there are no boards");
}

#[test]
fn a_b_file_is_a_whole_sequence_or_nothing() {
    let folder = Folder::solved("5 2x6");
    assert_eq!(folder.ok("table counts --squares --format bfile"), "1 1\n2 2\n3 5\n4 10\n5 23\n");
    assert_eq!(folder.ok("table counts --height 2 --format bfile"), "1 1\n2 2\n3 3\n4 4\n5 5\n6 6\n");
    let sequence = |values: &str| format!("sql \"VALUES {values}\" --format bfile");
    let large = "123456789012345678901234567890";
    assert_eq!(
        folder.ok(&sequence(&format!("(-1, -5), (0, 4.0), (1, '{large}')"))),
        format!("-1 -5\n0 4\n1 {large}\n")
    );
    for (arguments, code, message) in [
        (sequence("(1, 1), (2, 1), (4, 1)"), 2, "a gap from 2 to 4"),
        (sequence("(1, 1), (1, 2)"), 2, "index 1 follows 1"),
        (sequence("(2, 1), (1, 2)"), 2, "in rising order"),
        (sequence("(1, 1), (2, NULL)"), 2, "term 2 is NULL"),
        (sequence("(1, 0.5)"), 2, "not an exact whole number"),
        (sequence("(1, 1e17)"), 2, "not an exact whole number"),
        (sequence("('a', 1)"), 2, "index \"a\""),
        (sequence("(1, 2, 3)"), 2, "two columns"),
        ("sql 'SELECT 1, 2 WHERE 0' --format bfile".into(), 2, "no terms"),
        ("table counts --format bfile".into(), 2, "--squares or --height"),
        ("table moves --squares --format bfile".into(), 2, "no sequence of numbers"),
        ("table counts 7 --squares --format bfile".into(), 1, "2 of the 7 boards are not solved"),
    ] {
        assert_eq!(folder.fails(&arguments, code, message).stdout, "");
    }
}
