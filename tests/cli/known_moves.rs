//! Moves that are proved one by one. Wherever they appear, a partial list must not pass for a whole one.

use serde_json::json;

use crate::support::Folder;
use crate::support::database::Database;
use crate::support::output::{assert_has, objects, rows};

/// Its hooks prove (2,3) on 40x60 and (3,3) on 19x20, and every move of the boards of two rows.
fn searched() -> Folder {
    Folder::solved("8x10 60^2,2^58 60,2^39")
}

#[test]
fn analyze_names_the_hook_and_says_that_there_may_be_more() {
    let folder = searched();
    let ran = folder.fails("analyze 40x60", 1, "40x60 is not solved");
    let proof = "The bite (2,3) wins, and leaves 60,2^39. `chomp enumerate \"60,2^39\"` proves it.";
    assert_has(&ran.stdout, &["is an N-position", proof, "There may be other winning moves."]);
    let answers = objects(&folder.run("analyze 60x40 60^39,7 41x60 8x10 60,2^39 --format json").stdout);
    let keys = ["outcome", "winning_moves", "known_winning_moves", "proved_by"];
    let expected = json!([
        ["N", null, [[3, 2]], ["60,2^39"]],
        ["N", null, [[2, 3]], ["60,2^39"]],
        ["N", null, [], null],
        ["N", [[4, 9], [5, 6]], [[4, 9], [5, 6]], null],
        ["P", [], [], null]
    ]);
    assert_eq!(json!(answers.iter().map(|answer| keys.map(|key| &answer[key])).collect::<Vec<_>>()), expected);
    assert!(folder.run("analyze 40x60 --format csv").stdout.ends_with(",N,\n"));
}

#[test]
fn analyze_leads_with_what_is_known_and_names_the_losing_bites() {
    let folder = Folder::solved("43^3,1^38 43^2,2^39 43,3^40");
    let log = std::fs::File::create(folder.path("log")).unwrap();
    let mut command = folder.command("analyze 41x43 43x41 43^40,2");
    assert_eq!(command.stdout(log.try_clone().unwrap()).stderr(log).status().unwrap().code(), Some(1));
    let text = folder.read("log");
    assert!(text.starts_with("41x43 is an N-position"), "{text}");
    let of_the_board = "Solved hooks prove 6 losing bites: (2,2), (2,3), (2,4), (3,2), (3,3), (4,2).\nEvery bite in";
    assert_eq!(text.matches(of_the_board).count(), 2, "{text}");
    assert_has(&text, &["Solved hooks prove 5 losing bites: (2,2), (2,3), (3,2), (3,3), (4,2). chomp: 41x43 is not"]);
}

#[test]
fn draw_marks_the_known_moves_and_says_that_there_may_be_more() {
    let folder = searched();
    let ran = folder.fails("draw 40x60 --winning", 0, "There may be other winning moves.");
    assert_eq!(ran.stdout.split_once("40x60").unwrap().0.matches('*').count(), 1);
    assert_has(&ran.stdout, &["more bites may win"]);
    assert_has(&folder.ok("draw 60x40 --winning --format svg"), &["proved to win, (3,2). There may be more."]);
    assert_eq!(folder.ok("draw 40x60 --winning --moves 2,3").matches("more bites may win").count(), 1);
    assert!(!folder.ok("draw 8x10 --winning").contains("may"));
    folder.fails("draw 61x70 --winning", 1, "61x70 is not solved");
}

#[test]
fn the_released_tables_keep_to_finished_boards() {
    let (folder, plain) = (searched(), Folder::solved("8x10"));
    for command in ["table grid", "table moves", "table multiple", "table counts", "plot bites"] {
        assert_eq!(folder.ok(command), plain.ok(command));
    }
    for table in ["winning_moves", "several_winning_moves", "solved_widths"] {
        let query = format!("SELECT * FROM {table}");
        assert_eq!(rows(&folder, &query), rows(&plain, &query));
    }
}

#[test]
fn the_view_and_the_table_agree_and_say_which_lists_are_complete() {
    let folder = searched();
    let view = rows(&folder, "SELECT * FROM known_winning_moves ORDER BY 1, 2, 3");
    assert_eq!(folder.ok("table known --format csv").lines().skip(1).collect::<Vec<_>>(), view);
    for row in ["8,10,4,9,1,", "2,50,2,50,1,\"60^2,2^58\"", "40,60,2,3,0,\"60,2^39\"", "30,30,2,2,1,\"60,2^39\""] {
        assert!(view.iter().any(|line| line == row), "{row}");
    }
    let table = folder.ok("table known 8x10 19x20 500x900 --only");
    assert_has(
        &table,
        &["incomplete for 1 of the 2", "8x10* (5,6) all listed census", "19x20 (3,3) may exist (60^2,2^58)"],
    );
    folder.fails("table known --format bfile", 2, "no sequence");
}

#[test]
fn status_the_map_and_the_page_show_searched_boards() {
    for folder in [searched(), Folder::solved("60^2,2^58")] {
        let count = "SELECT count(DISTINCT height || 'x' || width) FROM known_winning_moves WHERE hook IS NOT NULL";
        let count = &rows(&folder, count)[0];
        assert_has(&folder.ok("status"), &[&format!("searched {count} unfinished boards with a proved move")]);
        assert_eq!(objects(&folder.ok("status --format json"))[0]["n_searched"].to_string(), *count);
        for limit in ["", "100"] {
            assert_has(
                &folder.ok(&format!("plot map {limit}")),
                &["at least one", &format!("{count} searched boards")],
            );
        }
        folder.ok("report --out page.html");
        let page = folder.read("page.html");
        let data = page.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0;
        let data = &objects(data)[0];
        let hook = data["hooks"].as_array().unwrap().iter().position(|hook| hook == "60^2,2^58").unwrap();
        assert!(data["searched"].as_array().unwrap().contains(&json!([19, 20, 0, [3, 3, hook]])));
    }
}

#[test]
fn an_edited_copy_of_the_moves_is_refused() {
    for edit in [
        "UPDATE searched_moves SET complete = 1 WHERE height = 40 AND width = 60",
        "DELETE FROM searched_moves WHERE height = 40 AND width = 60",
        "INSERT INTO searched_moves VALUES (40, 60, 7, 2, 0, '60,2^39')",
    ] {
        let folder = searched();
        Database::at(&folder, "data/chomp.db").edit(edit);
        for command in ["table known", "status", "plot map"] {
            assert_eq!(folder.fails(command, 1, "disagree on 40x60").stdout, "");
        }
    }
}

#[test]
fn a_format_1_file_has_the_view_and_is_left_as_it_is() {
    let (folder, original) =
        (Folder::new(), std::fs::read(crate::support::repository("tests/fixtures/format-1.db")).unwrap());
    std::fs::create_dir(folder.path("data")).unwrap();
    std::fs::write(folder.path("data/chomp.db"), &original).unwrap();
    let moves = rows(&folder, "SELECT height, width, bite_row, bite_col, 1, NULL FROM winning_moves ORDER BY 1, 2, 3");
    assert!(moves.len() > 10);
    assert_eq!(rows(&folder, "SELECT * FROM known_winning_moves ORDER BY 1, 2, 3"), moves);
    assert_eq!(folder.ok("table known --format csv").lines().skip(1).collect::<Vec<_>>(), moves);
    assert!(std::fs::read(folder.path("data/chomp.db")).unwrap() == original);
}
