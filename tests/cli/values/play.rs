//! Best play, in `analyze`, `draw`, `play` and on the page.

use serde_json::json;

use crate::support::Folder;
use crate::support::output::{assert_has, objects};

#[test]
fn analyze_gives_the_values_and_the_best_move_in_every_format() {
    let folder = Folder::new();
    let answers = objects(&folder.ok("analyze 4x5 5,5,2,2 7,7,4,4 1x1 --values --format json"));
    let values: Vec<_> = answers.iter().map(|it| json!([it["nim_value"], it["remoteness"], it["best_move"]])).collect();
    assert_eq!(values[..2], [json!([13, 11, [3, 3]]), json!([0, 10, [2, 3]])]);
    assert_eq!((&answers[2]["winning_moves"], &values[2][2]), (&json!([[3, 4], [4, 1]]), &json!([4, 1])));
    assert_eq!(values[3], json!([0, 0, null]));
    assert_has(
        &folder.ok("analyze 4x5 --values --format csv"),
        &["winning_moves,nim_value,remoteness,best_move", ",13,11,\"[3,3]\""],
    );
    assert_has(
        &folder.ok("analyze 5,5,2,2 --values --index 0"),
        &["longest defence takes 10 bites, and starts with (1,2)"],
    );
    assert!(!folder.ok("analyze 4x5 --format json").contains("nim_value"));
}

#[test]
fn analyze_gives_what_it_knows_and_fails_for_the_rest() {
    let ran =
        Folder::new().fails("analyze 20x20 2x2 --values --format json", 1, "`chomp enumerate 20x20 --nim-values`");
    let answers = objects(&ran.stdout);
    assert_eq!(
        json!([answers[0]["nim_value"], answers[0]["remoteness"], answers[1]["nim_value"]]),
        json!([null, 39, 2])
    );
}

#[test]
fn best_play_is_drawn_to_the_end() {
    let folder = Folder::new();
    let moves = "3,3 2,3 3,2 1,5 2,2 1,4 4,1 1,3 3,1 1,2 2,1 1,1";
    for format in ["text", "svg", "tikz", "typ"] {
        let options = format!("--no-caption --format {format}");
        let [best, given] = ["--best-play".into(), format!("--moves '{moves}'")].map(|game: String| {
            let drawing = folder.ok(&format!("draw 4x5 {game} {options}"));
            drawing.replace(" The winner hurries and the loser delays.", "")
        });
        assert_eq!(best, given, "{format}");
    }
    assert_has(&folder.ok("draw 4x5 --moves 4,5 --best-play"), &["From move 2 on", "The first player eats the poison"]);
    assert_has(&folder.ok("draw 40x40 --best-play"), &["The second player eats the poison"]);
    folder.fails("draw 15x16 --best-play", 1, "the remoteness of 15x16 is not known");
}

#[test]
fn the_computer_hurries_and_delays() {
    for (position, reply) in [("7,7,4,4", "I bite (4,1)"), ("5,5,2,2", "I bite (2,3)")] {
        assert_has(&Folder::new().ok(&format!("play {position} --second")), &[reply]);
    }
}

#[test]
fn the_page_has_the_nim_values_of_its_boards_where_the_database_does() {
    let folder = Folder::solved("5");
    folder.ok("report --out page.html");
    assert_has(
        &folder.read("page.html"),
        &["\"nimValues\":[]", "<p hidden><label><input type=\"checkbox\" id=\"nim\""],
    );
    folder.ok("enumerate 3 --nim-values");
    folder.ok("report 2x5 --out narrow.html");
    assert_has(
        &folder.read("narrow.html"),
        &["[[1,1,0],[1,2,1],[1,3,2],[2,2,2],[2,3,4]]", "<p><label><input type=\"checkbox\""],
    );
}
