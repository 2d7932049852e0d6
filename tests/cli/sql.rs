use std::io::{BufRead, BufReader};

use crate::support::Folder;
use crate::support::output::{forget_positions, rows};

#[test]
fn p_positions_agrees_with_the_boards_both_ways_and_with_outcome() {
    let folder = Folder::solved("9 3x60");
    let counts =
        "SELECT count(*), sum(n_p_positions = (SELECT count(DISTINCT position) FROM p_positions(b.height, b.width)))
                  FROM boards_both_ways AS b";
    assert_eq!(rows(&folder, counts), ["387,387"]);
    assert_eq!(rows(&folder, "SELECT DISTINCT outcome(position) FROM p_positions(9, 9)"), ["P"]);
    let columns = "SELECT position, height, width, squares, row1, row4, row32 FROM p_positions(60, 3)";
    assert_eq!(
        rows(&folder, &format!("{columns} WHERE squares = 7 AND height = 4 AND row2 = 2")),
        ["\"2,2,2,1\",4,2,7,2,1,0"]
    );
    assert_eq!(
        rows(&folder, "SELECT group_concat(position, ' ') FROM p_positions(3, 3)"),
        ["\"1 2,1 2,2,1 3,1,1 3,2\""]
    );
}

#[test]
fn conditions_narrow_the_scan_without_changing_the_answer() {
    let folder = Folder::solved("8 4x20");
    let mut rng = fastrand::Rng::with_seed(9);
    let mut condition = || {
        let column = rng.choice(["row1", "row2", "row3", "row5", "row32", "height", "width", "squares"]).unwrap();
        let operator = rng.choice(["=", "=", "<", "<=", ">", ">=", "<>"]).unwrap();
        let odd = ["-1", "2.5", "'3'", "'x'", "NULL", "1e30", "-0.5", "x'33'", "4294967297", "' 4 '", "3.0"];
        let value = if rng.u8(..3) == 0 { rng.choice(odd).unwrap().into() } else { rng.u32(..9).to_string() };
        format!("{column} {operator} {value}")
    };
    let mut conditions: Vec<String> =
        (0..150).map(|index| format!("{} {} {}", condition(), ["AND", "AND", "OR"][index % 3], condition())).collect();
    let particular = ["position = '4,2,2'", "position = '4 2 2'", "position = 1", "row2 IN (1, 3) OR position = '2,1'"];
    conditions.extend(particular.map(String::from));
    for board in ["8, 8", "4, 20", "20, 4", "3, 7"] {
        let compare = |condition: &String| {
            let list = |from: &str| {
                format!("(SELECT group_concat(position, ' ' ORDER BY position) FROM {from} WHERE {condition})")
            };
            let (narrowed, plain) = (list(&format!("p_positions({board})")), list("plain"));
            format!("SELECT {narrowed} IS {plain}, {plain} NOT NULL")
        };
        let comparisons: Vec<String> = conditions.iter().map(compare).collect();
        let script = format!(
            "CREATE TEMP TABLE plain AS SELECT * FROM p_positions({board}); {}",
            comparisons.join(" UNION ALL ")
        );
        let results = rows(&folder, &script);
        for (condition, result) in conditions.iter().zip(&results) {
            assert!(result.starts_with("1,"), "p_positions({board}) WHERE {condition}");
        }
        assert!(results.iter().filter(|result| *result == "1,1").count() > 50);
    }
}

#[test]
fn rows_keep_their_order_under_or_and_in() {
    let folder = Folder::solved("3x12");
    let sample = "SELECT group_concat(position, ' ') FROM p_positions(3, 6) WHERE row1 IN (5, 3) OR row2 = 1";
    assert_eq!(rows(&folder, sample), ["\"2,1 3,1,1 3,2 5,3,2 5,4 5,5,3\""]);
    let conditions = [
        "row1 = 5 OR row2 = 1",
        "row1 = 7 OR row1 < 4 OR position = '5,4'",
        "row1 = (SELECT 5) OR row2 = abs(-1)",
        "row2 IN (5, 1, 3)",
        "row3 = 2 OR row3 = 0",
        "height IN (3, 2)",
        "width IN (11, 2.0, '3', 3, 4.5, NULL, -1, 1e30)",
        "row1 IN (5, 'x', 3)",
        "row1 IN (SELECT 12 - value FROM generate_series(1, 9, 2)) AND row3 IN (2, 0)",
        "position IN ('10,9', '2,1', '2, 1', '3,1,1', NULL) AND row1 IN (10, 2)",
        "position IN ('10,9', 1, 'x', '2,1')",
    ];
    let tables = ["p_positions(3, 12)", "positions(3, 12)", "positions_of_size(5)"];
    let others = [
        ("moves_of('3,3')", "bite_row = 2 OR bite_col IN (3, 2)"),
        ("generate_series(9, 1, -1)", "value IN (2, 4) OR value > 7"),
    ];
    for (table, condition) in tables.iter().flat_map(|&table| conditions.map(|it| (table, it))).chain(others) {
        let plain = rows(&folder, &format!("SELECT * FROM {table} WHERE ({condition}) + 0"));
        assert!(!plain.is_empty() || table == tables[2], "{table} WHERE {condition}");
        for select in ["SELECT", "SELECT DISTINCT"] {
            let narrowed = rows(&folder, &format!("{select} * FROM {table} WHERE {condition}"));
            assert_eq!(narrowed, plain, "{select} {table} WHERE {condition}");
        }
    }
}

#[test]
fn the_positions_of_a_tall_board_are_listed_to_their_end() {
    let query = "SELECT count(*), sum(height), max(row32) FROM positions('1000000x1')";
    let ran = Folder::new().run_to_its_end(&format!("sql \"{query}\" --format csv"));
    assert!(ran.stdout.ends_with("\n1000000,500000500000,1\n"), "{ran:?}");
}

#[test]
fn the_bites_of_a_vast_position_come_only_under_a_limit() {
    let (folder, vast) = (Folder::new(), "moves_of('1000000x1000000')");
    assert_eq!(rows(&folder, &format!("SELECT bite_row, bite_col FROM {vast} LIMIT 2")), ["1,2", "1,3"]);
    for query in [format!("SELECT count(*) FROM {vast}"), format!("SELECT bite_row FROM {vast} ORDER BY 1 LIMIT 2")] {
        let ran = folder.run_to_its_end(&format!("sql \"{query}\""));
        assert!(ran.code == Some(2) && ran.stderr.contains("at most 100,000,000 squares"), "{ran:?}");
    }
}

#[test]
fn a_narrowed_scan_reads_only_its_chunks() {
    let folder = Folder::solved("4x100");
    let narrowed = [
        "p_positions(4, 100) WHERE row1 = 100 AND row2 > 50",
        "p_positions(4, 100) WHERE row1 IN (100, 2)",
        "p_positions(4, 100) WHERE position IN ('100,99', '2,1')",
        "p_positions(4, 100) AS p JOIN generate_series(99, 100) ON p.row1 = value",
        "p_positions(4, 100) AS p JOIN moves_of('100,100') ON p.position = position_left AND bite_row = 2",
        "p_positions(4, 100) AS p JOIN p_positions(4, 100) AS q USING (position) WHERE q.row1 = 100",
    ];
    let counts = || narrowed.map(|from| rows(&folder, &format!("SELECT count(*) FROM {from}")));
    let before = counts();
    folder.sqlite().execute("DELETE FROM chunks WHERE first_rank > 1000 AND end_rank < 3900000", []).unwrap();
    assert_eq!(counts(), before);
    folder.fails("sql 'SELECT count(*) FROM p_positions(4, 100)'", 1, "is missing");
}

#[test]
fn what_is_not_solved_is_an_error_with_its_command() {
    let folder = Folder::solved("4x6");
    for (query, command) in [
        ("SELECT * FROM p_positions(700, 4)", "enumerate 4x700`"),
        ("SELECT count(*) FROM p_positions(4, 700) WHERE row1 = 0", "enumerate 4x700`"),
        ("SELECT outcome('25^19,3')", "enumerate 20x25`"),
        ("SELECT winning_moves_of('25x20')", "enumerate 20x25`"),
    ] {
        assert_eq!(folder.fails(&format!("sql \"{query}\" --format csv"), 1, command).stdout, "");
    }
    forget_positions(&folder);
    folder.fails("export 4x6", 1, "`chomp enumerate 4x6 --with-positions`");
    folder.ok("enumerate 4x6 --with-positions");
    assert_eq!(folder.ok("export 4x6").lines().count(), 21);
    assert_eq!(rows(&folder, "SELECT count(*) FROM p_positions(4, 6)"), ["20"]);
}

#[test]
fn no_statement_changes_the_census_or_makes_a_file() {
    let folder = Folder::solved("4");
    let state =
        || (std::fs::read(folder.path("data/chomp.db")).unwrap(), folder.path("data").read_dir().unwrap().count());
    let before = state();
    for statement in [
        "DELETE FROM boards",
        "UPDATE runs SET seconds = 0 RETURNING *",
        "CREATE TABLE t (a)",
        "DROP VIEW solved_widths",
        "ALTER TABLE boards ADD note",
        "ANALYZE",
        "VACUUM",
        "VACUUM INTO 'data/copy.db'",
        "ATTACH 'data/other.db' AS other",
        "PRAGMA query_only = OFF; DELETE FROM boards",
        "PRAGMA user_version = 2",
        "PRAGMA journal_mode = DELETE",
        "PRAGMA locking_mode = EXCLUSIVE",
        "PRAGMA wal_checkpoint",
        "CREATE TEMP TABLE t (a);
         CREATE TEMP TRIGGER x AFTER INSERT ON t BEGIN DELETE FROM boards; END; INSERT INTO t VALUES (1)",
    ] {
        folder.fails(&format!("sql \"{statement}\""), 2, "read-only");
        assert!(state() == before, "{statement}");
    }
    let temporary =
        "CREATE TEMP TABLE t AS SELECT * FROM boards; CREATE INDEX i ON t (width); DELETE FROM t WHERE height > 1;
                     CREATE TEMP VIEW v AS SELECT * FROM t, p_positions(2, 2); SELECT count(*) FROM v; -- done";
    assert_eq!(rows(&folder, temporary), ["8"]);
}

#[test]
fn the_functions_work_with_no_database() {
    let folder = Folder::new();
    for (expression, value) in [
        ("outcome('5,5,2,2'), outcome(5, 5, floor(2.5), 1), outcome(1), outcome(NULL)", "P,N,P,"),
        ("winning_moves_of('8x10'), winning_moves_of('2,1')", "\"[[4,9],[5,6]]\",[]"),
        ("sqrt(9), sqrt('4'), sqrt(-1), sqrt('inf'), ln(exp(1)), ln(0), log(100), log(2, 8)", "3.0,2.0,,,1.0,,2.0,3.0"),
        (
            "floor(-2.5), floor(7), ceil(2.1), trunc(-2.7), mod(7, 3), pow(2, 10), degrees(pi())",
            "-3.0,7,3.0,-2.0,1.0,1024.0,180.0",
        ),
        ("group_concat(value, ' ') FROM generate_series(10, 1, -3)", "10 7 4 1"),
        ("count(*) FROM generate_series(1, 4) AS a, generate_series(1, a.value)", "10"),
        ("count(*) FROM generate_series(9223372036854775806, 9223372036854775807)", "2"),
        ("count(*) FROM generate_series(1, NULL)", "0"),
    ] {
        assert_eq!(rows(&folder, &format!("SELECT {expression}")), [value], "{expression}");
    }
    folder.fails("sql 'SELECT * FROM boards'", 1, "there is no census in data/chomp.db");
    assert!(!folder.path("data").exists());
}

#[test]
fn a_query_comes_from_anywhere_and_goes_out_in_every_format() {
    let folder = Folder::solved("4x5");
    let query = "-- a note\r\nSELECT position_left AS \"a_b\" FROM winning_moves WHERE height = 4 AND width = 5";
    let utf16: Vec<u8> = format!("\u{feff}{query}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(folder.path("q.sql"), utf16).unwrap();
    for source in [&format!("'{query}'"), "--file q.sql", "q.sql", "-", "--file -"] {
        let ran = folder.run_with_input(&format!("sql {source} --format json"), query.as_bytes());
        assert_eq!(ran.stdout, "{\"a_b\":\"5^2,2^2\"}\n", "{source}: {ran:#?}");
    }
    for (format, mark) in [("text", "a_b\n---"), ("md", "| a\\_b"), ("tex", "\\toprule"), ("typ", "table(")] {
        assert!(folder.ok(&format!("sql q.sql --format {format}")).contains(mark), "{format}");
    }
    assert_eq!(folder.ok("sql 'SELECT 1 AS a; SELECT 2 AS b' --format json"), "{\"a\":1}\n{\"b\":2}\n");
    folder.fails("sql 'SELECT 1; SELECT 2' --format csv", 2, "a second statement");
}

#[test]
fn a_mistake_in_the_query_is_pointed_out() {
    let folder = Folder::solved("3");
    for (query, message) in [
        ("SELECT 1;\nSELECT hieght FROM boards", "hieght (line 2)\n  SELECT hieght FROM boards\n         ^\n"),
        ("SELECT * FROM boards WHERE \"hieght\" = 3", "no such column"),
        ("SELECT * FROM bords", "no such table: bords"),
        ("SELECT * FROM p_positions WHERE row1 = 1 OR row2 = 1", "p_positions(4, 500)"),
        ("SELECT * FROM positions", "positions takes a board"),
        ("SELECT * FROM positions_of_size", "positions_of_size(30)"),
        ("SELECT * FROM moves_of", "moves_of takes a position"),
        ("SELECT * FROM generate_series", "generate_series takes numbers"),
        ("SELECT * FROM p_positions(3)", "p_positions(4, 500)"),
        ("SELECT * FROM p_positions(3, NULL)", "p_positions(4, 500)"),
        ("SELECT * FROM p_positions(-3, 3)", "each side of a board"),
        ("SELECT outcome(2, 5)", "row 2 has 5 squares"),
        ("SELECT outcome(2.5)", "whole numbers"),
        ("SELECT :n", "parameter"),
        (" ; ", "empty"),
    ] {
        folder.fails(&format!("sql '{query}'"), 2, message);
    }
}

#[test]
fn an_endless_query_streams_lets_a_run_finish_and_ends_quietly() {
    let folder = Folder::solved("5");
    let mut child =
        folder.command("sql 'SELECT * FROM boards, p_positions(4, 5), generate_series(1)'").spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(output.nth(2000).is_some());
    folder.ok("enumerate 9");
    assert!(output.nth(2000).is_some());
    drop(output);
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
}

#[test]
fn a_parameter_is_a_value_and_never_sql() {
    let folder = Folder::solved("4x6");
    let ask = |query: &str, options: &str| folder.ok(&format!("sql \"{query}\" {options} --format json"));
    for (given, read) in [
        ("6", "6"),
        ("-1.50", "-1.5"),
        ("9007199254740993", "\"9007199254740993\""),
        ("1e3", "1000.0"),
        ("007", "\"007\""),
        ("inf", "\"inf\""),
        ("99999999999999999999", "\"99999999999999999999\""),
        ("5,5,2,2", "\"5,5,2,2\""),
        ("", "\"\""),
        ("a=b'; DROP TABLE boards; --", "\"a=b'; DROP TABLE boards; --\""),
    ] {
        assert_eq!(ask("SELECT :x AS x", &format!("--param \"x={given}\"")), format!("{{\"x\":{read}}}\n"));
    }
    let script = "CREATE TEMP TABLE t AS SELECT ? AS one, @h AS h; SELECT t.*, ? AS two, count(*) AS n FROM t, p_positions(:h, $w)";
    assert_eq!(
        ask(script, "--param h=4 --param :w=6 --param 1=a --param 2=b"),
        "{\"one\":\"a\",\"h\":4,\"two\":\"b\",\"n\":20}\n"
    );
    folder.fails("sql 'SELECT :h, :w' --param h=1", 2, "the parameter :w has no value; give it with --param w=VALUE");
    folder.fails("sql 'SELECT :h' --param h=1 --param :h=2", 2, "given twice");
    folder.fails("sql 'SELECT ?' --param 1=5 --param 2=5", 2, "no parameter ?2");
    folder.fails("sql 'SELECT :h' --param h", 2, "NAME=VALUE");
}

#[test]
fn an_attached_file_is_compared_and_left_as_it_is() {
    let folder = Folder::solved("4x6");
    folder.ok("enumerate 4x5 --db \"old/it's ?#%41.db\"");
    let notes = rusqlite::Connection::open(folder.path("old/notes.db")).unwrap();
    notes.execute_batch("CREATE TABLE p_positions (x); INSERT INTO p_positions VALUES (7)").unwrap();
    let state = || {
        let files = folder.path("old").read_dir().unwrap().map(|file| file.unwrap().path());
        files.map(|file| (std::fs::read(&file).unwrap(), file)).collect::<std::collections::BTreeSet<_>>()
    };
    let before = state();
    let sql = |query: &str| {
        format!("sql \"{query}\" --attach \"old=old/it's ?#%41.db\" --attach notes=old/notes.db --format csv")
    };
    let new = "SELECT DISTINCT width FROM (SELECT * FROM winning_moves EXCEPT SELECT * FROM old.winning_moves)";
    assert_eq!(folder.ok(&sql(new)), "width\n6\n");
    assert_eq!(
        folder.ok(&sql("SELECT x, 'old.p_positions' AS y FROM notes.p_positions -- old.p_positions")),
        "x,y\n7,old.p_positions\n"
    );
    for statement in ["DELETE FROM old.boards", "CREATE TABLE notes.t (a)", "PRAGMA old.user_version = 7", "DETACH old"]
    {
        folder.fails(&sql(statement), 2, "read-only");
    }
    for name in ["old.p_positions", "[OLD] /* . */ . `P_positions`"] {
        folder.fails(&sql(&format!("SELECT * FROM {name}(4, 6)")), 2, "reads only the main census");
    }
    std::fs::write(folder.path("text.db"), "not a database, though long enough to be taken for one").unwrap();
    for (attached, code, message) in [
        ("a=old/missing.db", 1, "cannot attach old/missing.db"),
        ("a=text.db", 1, "text.db is not an SQLite file"),
        ("a=old", 1, "old is not a file"),
        ("main=old/notes.db", 2, "already in use"),
        ("old/notes.db", 2, "NAME=FILE"),
    ] {
        folder.fails(&format!("sql 'SELECT 1' --attach {attached}"), code, message);
    }
    assert!(state() == before);
}
