//! The functions and tables of `chomp sql`.

use crate::support::Folder;
use crate::support::output::rows;

#[test]
fn with_no_database_everything_is_solved_on_the_spot() {
    let folder = Folder::new();
    let values =
        "SELECT nim_value('12x12'), nim_value(300, 300, 300), remoteness('4x5'), remoteness(1), nim_value(NULL)";
    assert_eq!(rows(&folder, values), ["41,647,11,0,"]);
    for (limit, count) in [("12, 12", "26838"), ("'300x3'", "15799"), ("'9,9,3,2^5'", "115")] {
        let query = format!(
            "SELECT count(*), max(nim_value(position)), max(remoteness(position) % 2) FROM p_positions({limit})"
        );
        assert_eq!(rows(&folder, &query), [format!("{count},0,0")]);
    }
    assert!(!folder.path("data").exists());
}

#[test]
fn positions_lists_all_and_agrees_with_p_positions_and_the_values() {
    for folder in [Folder::new(), Folder::solved("6x7")] {
        let query = "SELECT count(*), sum(outcome = 'P') = (SELECT count(*) FROM p_positions(7, 6)),
                            min((outcome = 'P') = (nim_value(position) = 0)), min((outcome = 'N') = remoteness(position) % 2)
                     FROM positions('7x6')";
        assert_eq!(rows(&folder, query), ["1715,1,1,1"]);
        let list = "SELECT group_concat(position || outcome, ' ') FROM positions(2, 2)";
        assert_eq!(rows(&folder, list), ["\"1P 1,1N 2N 2,1P 2,2N\""]);
    }
}

#[test]
fn conditions_narrow_positions_without_changing_them() {
    let folder = Folder::new();
    for condition in ["row1 = 5", "height = 3 AND row2 < 3", "position = '4,2,2'", "row3 > 9", "row2 = 2 OR width = 1"]
    {
        let list =
            |table: &str| format!("(SELECT count(*) || ' ' || total(squares * row2) FROM {table} WHERE {condition})");
        let query = format!(
            "CREATE TEMP TABLE plain AS SELECT * FROM positions('6,6,3,2,2'); SELECT {} = {}",
            list("plain"),
            list("positions('6,6,3,2,2')")
        );
        assert_eq!(rows(&folder, &query), ["1"], "{condition}");
    }
}

#[test]
fn moves_of_and_transpose_restate_the_definition() {
    let folder = Folder::new();
    assert_eq!(rows(&folder, "SELECT * FROM moves_of('2,2')"), ["1,2,\"1,1\"", "2,1,2", "2,2,\"2,1\""]);
    let edges = "SELECT transpose('5,5,2'), transpose(3), (SELECT count(*) FROM moves_of(1)), (SELECT count(*) FROM moves_of(NULL))";
    assert_eq!(rows(&folder, edges), ["\"3,3,2,2,2\",\"1,1,1\",0,0"]);
    let mex = "SELECT count(*), min(nim_value(position) = nim_value(transpose(position))),
                      min((SELECT count(DISTINCT nim_value(position_left)) FROM moves_of(position)
                           WHERE nim_value(position_left) <= nim_value(position)) = nim_value(position)) AS mex
               FROM positions_of_size(12)";
    assert_eq!(rows(&folder, mex), ["77,1,1"]);
}

#[test]
fn what_is_too_large_or_misused_is_refused_with_what_is_possible() {
    let folder = Folder::new();
    for (query, code, message) in [
        (
            "nim_value('15x15')",
            1,
            "14x14, 4x183 and 3x666, and for all positions of up to 60 squares; run `chomp enumerate 15x15 --nim-values`",
        ),
        ("nim_value('30^9,2')", 1, "run `chomp enumerate \"30^9,2\" --nim-values`"),
        ("remoteness('15x16')", 1, "the remoteness of 15x16 is not known"),
        ("* FROM positions('20x20')", 1, "chomp enumerate 20x20"),
        ("* FROM p_positions(20, 20)", 1, "chomp enumerate 20x20"),
        ("* FROM positions_of_size(61)", 2, "up to 60 squares"),
        ("* FROM positions_of_size('x')", 2, "positions_of_size(30)"),
        ("* FROM positions", 2, "positions('5x6')"),
        ("* FROM moves_of('2,3')", 2, "longest first"),
        ("transpose(1.5)", 2, "transpose('5,5,2,2')"),
    ] {
        assert_eq!(folder.fails(&format!("sql \"SELECT {query}\" --format csv"), code, message).stdout, "");
    }
}
