use crate::support::Folder;
use crate::support::output::assert_has;

const GAME: &str = "draw 4x5 --moves '3,3 1,4 2,1 1,2 1,1'";

#[test]
fn a_game_shows_every_position_and_who_eats_the_poison_under_both_corners() {
    let folder = Folder::new();
    for corner in ["top", "bottom"] {
        for format in ["text", "svg", "tikz"] {
            let drawing = folder.ok(&format!("{GAME} --poison {corner}-left --format {format}"));
            let places = ["(5,5,2,2)", "(3,3,2,2)", "(3)", "(1)"].map(|position| drawing.find(position).unwrap());
            assert!(places.is_sorted(), "{drawing}");
            assert_has(&drawing, &["The first player eats the poison", &format!("in the {corner} left")]);
        }
    }
    assert_has(&folder.ok(GAME), &["winning move already lost throws away a win winning move and loses"]);
    let bare = "--no-labels --no-names --no-verdicts --no-caption";
    let top = "X # #         X # #\n# o .         #\n(3,3)         (3,1)\nbites (2,2)\n";
    assert_eq!(folder.ok(&format!("draw 2x3 --moves 2,2 {bare}")), top);
    assert!(folder.ok(&format!("draw 2x3 --moves 2,2 {bare} --poison bottom-left")).starts_with("# o .         #\nX"));
}

#[test]
fn moves_are_typed_in_the_convention_in_use() {
    let folder = Folder::new();
    assert_has(&folder.ok("draw 4x5 --moves '2,2 0,3' --index 0"), &["(5,5,2,2) (3,3,2,2)", "bites (2,2) bites (0,3)"]);
    assert_has(&folder.ok("draw 4x5 --moves '2x3 1,4' --bite size"), &["(5,5,2,2) (3,3,2,2)", "eats 2x3 bites (1,4)"]);
    assert_has(&folder.ok("draw 8x10 --winning --bite size"), &["4 # # # # # # # # * #", "5x2 and 4x5"]);
}

#[test]
fn an_illegal_move_is_an_error_that_names_it() {
    let folder = Folder::new();
    for (options, message) in [
        ("--moves '3,3 4,4'", "move 2, \"4,4\", is illegal: there is no square (4,4) in (5,5,2,2)"),
        ("--moves '1,1 1,2'", "move 2, \"1,2\", is illegal: the poison has been eaten"),
        ("--moves 0,1", "where the poison is (1,1)"),
        ("--moves '3,3 two'", "move 2, \"two\""),
        ("--moves '2x3 1x1' --bite size", "sizes name only the first move"),
        ("--moves 5x1 --bite size", "from 1x1 to 4x5"),
        ("--players Ann", "two names"),
    ] {
        assert_eq!(folder.fails(&format!("draw 4x5 {options}"), 2, message).stdout, "");
    }
    folder.fails("draw 1000x1000", 2, "too large to draw");
    folder.fails("draw 30x40 --moves 9,9", 1, "--no-verdicts");
    assert_has(&folder.ok("draw 30x40 --moves 9,9 --no-verdicts"), &["(40^8,8^22)"]);
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    let drawing = |format: &str| folder.ok(&format!("{GAME} --players '<b>&$x$,\\end' --format {format}"));
    assert_has(&drawing("svg"), &[">&lt;b&gt;&amp;$x$</text>"]);
    assert_has(&drawing("tikz"), &["{\\textless{}b\\textgreater{}\\&\\$x\\$}", "{\\textbackslash{}end}"]);
}

#[test]
fn plots_and_the_page_say_what_they_cover() {
    let folder = Folder::solved("8x10 3x30");
    let map = folder.ok("plot map");
    assert_has(&map, &["within 3×30 or 8×10", ">two<", ">height h<"]);
    assert!(!map.contains("not solved") && !map.contains(">three<"));
    assert_has(&folder.fails("plot map 10", 1, "chomp enumerate 10x10").stdout, &[">not solved<"]);
    assert_has(&folder.ok("plot bites --bite size"), &["columns eaten / width", "one of several"]);
    assert_has(&folder.ok("plot tracks --format tikz"), &["$(w^{1},t^{2})$", "$(w^{2},t^{1})$"]);
    assert_has(&folder.ok("plot tracks 5x9"), &["a+b=5"]);
    folder.fails("plot tracks --height 9", 2, "--height 2 to 8");

    folder.ok("report --out pages/census.html");
    let page = folder.read("pages/census.html");
    let data = page.split("id=\"data\">").nth(1).and_then(|rest| rest.split("</script>").next()).unwrap();
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    assert_eq!(data["rows"][7][2], serde_json::json!([4, 9, 5, 6]));
    assert!(!page.contains("{{") && !page.replace("http://www.w3.org/2000/svg", "").contains("http"));
    folder.fails("report --out data/chomp.db", 2, "the database itself");
}

#[test]
fn a_sheet_marks_its_period_and_stays_small() {
    let folder = Folder::new();
    assert_has(&folder.ok("plot sheet 120"), &["period 2 starts", "second row of 170", "a bite in a lower row wins"]);
    assert_has(&folder.ok("plot sheet 2,2 --format tikz"), &["the family has ended"]);
    for sheet in ["100 --to 1100", "700 --to 1700", "2x45 --to 1045", "6,3 --to 20006"] {
        assert!(folder.ok(&format!("plot sheet {sheet}")).len() < 250_000, "{sheet}");
    }
    for (options, message) in [
        ("sheet", "rows from the third on"),
        ("sheet 100 --to 100", "from 101 to 20100"),
        ("sheet 10001", "at most 10,000"),
        ("sheet 5 --height 3", "is for tracks"),
        ("map --to 9", "is for sheets"),
    ] {
        folder.fails(&format!("plot {options}"), 2, message);
    }
}

#[test]
fn a_tree_that_is_too_large_is_refused_with_the_greatest_depth_that_will_do() {
    let folder = Folder::new();
    assert_has(&folder.ok("draw 3x4 --tree --format dot"), &[r#""4,4,4" -> "4,2,2" [label="(2,3)""#]);
    let refusal = folder.fails("draw 7x8 --tree --format dot", 2, "too large to read").stderr;
    let depth: u32 = refusal.split("--depth ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert_has(&folder.ok(&format!("draw 7x8 --tree --format dot --depth {depth}")), &["dashed"]);
    folder.fails(&format!("draw 7x8 --tree --format dot --depth {}", depth + 1), 2, &format!("--depth {depth} "));
    for (options, message) in [
        ("--tree", "add --format dot"),
        ("--format dot", "add --tree"),
        ("--depth 2", "--tree"),
        ("--tree --format dot --moves 2,2", "--moves"),
        ("--tree --format dot --caption Hello", "not for a tree"),
    ] {
        folder.fails(&format!("draw 3x4 {options}"), 2, message);
    }
}

#[test]
fn the_page_has_the_packed_boards_that_its_map_lacks_and_is_not_replaced_by_one_without_them() {
    let folder = Folder::solved("3x4");
    folder.ok("enumerate 3x8 --db long.db --out long");
    folder.ok("enumerate 3x4 --db short.db --out short");
    folder.ok("merge long.db --summary-only --packed");
    folder.ok("report --out page.html");
    // The moves are (3,4), (2,4), (3,5) and (2,5).
    assert_has(&folder.read("page.html"), &["\"packed\":[[3,5,\"34 24 31 21\"]]", "from 3×5 to 3×8 are solved too"]);
    folder.fails("report --db short.db --out page.html", 2, "3x5");
}
