//! Tables and figures for a given room. scripts/render_check.py compiles them; these tests read their source.

use crate::support::Folder;
use crate::support::output::assert_has;

const CM: f32 = 72.0 / 2.54;

/// The numbers in a piece of text.
fn numbers(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// The cells of each row under a head, for each tabular.
fn tabulars(latex: &str) -> Vec<Vec<Vec<String>>> {
    let body = |part: &str| {
        let rows = part.split("\\bottomrule").next().unwrap().lines().filter_map(|line| line.strip_suffix("\\\\"));
        rows.map(|row| row.split('&').map(|cell| cell.trim().to_owned()).collect()).collect()
    };
    latex.split("\\midrule").skip(1).map(body).collect()
}

fn bounding_box(tikz: &str) -> (f32, f32) {
    let corner = tikz.split("rectangle (").nth(1).unwrap().split(')').next().unwrap().split_once(',').unwrap();
    (corner.0.parse().unwrap(), corner.1.parse().unwrap())
}

/// The length that a refusal asks for, such as `8.1cm`.
fn needed(refusal: &str, flag: &str) -> String {
    refusal.split(&format!("needs {flag} ")).nth(1).unwrap().split(' ').next().unwrap().to_owned()
}

#[test]
fn a_table_is_a_float_a_long_table_or_bare_by_choice() {
    let folder = Folder::solved("10");
    let table = |options: &str| folder.ok(&format!("table moves --format tex {options}"));
    assert_has(&table(""), &["\\begin{longtable}"]);
    for options in ["--float table", "--width 8cm"] {
        let floats = table(options);
        assert!(floats.contains("\\begin{table}") && !floats.contains("longtable"), "{floats}");
        assert_eq!(floats.matches("\\caption").count(), 1);
    }
    let bare = table("--float none");
    assert_eq!(bare.matches("\\begin{").collect::<Vec<_>>().len(), 1, "{bare}");
    assert!(!bare.contains("caption") && !bare.contains("\\par"));
    assert_has(&folder.ok("table multiple --format tex --float long"), &["\\begin{longtable}", "continued"]);
}

#[test]
fn a_folded_or_cut_list_keeps_every_row_in_order() {
    let folder = Folder::new();
    for (count, options) in [
        (7, "--blocks 3"),
        (4, "--blocks 3"),
        (500, "--width 8cm"),
        (2500, "--float table --blocks 2"),
        (300, "--overlays"),
        (40, "--float none --max-height 5cm"),
    ] {
        let query = format!("sql 'SELECT value AS n, 2 * value AS m FROM generate_series(1, {count})'");
        let mut found = Vec::new();
        for rows in tabulars(&folder.ok(&format!("{query} --format tex {options}"))) {
            for block in (0..rows[0].len()).step_by(2) {
                found.extend(rows.iter().flat_map(|row| numbers(&row[block..block + 2].join(" "))));
            }
        }
        assert_eq!(found, (1..=count).flat_map(|n| [n, 2 * n]).collect::<Vec<u32>>(), "{options}");
    }
    let text = folder.ok("sql 'SELECT value AS n FROM generate_series(1, 5)' --blocks 2");
    assert_eq!(text, "n    n\n-    -\n1    4\n2    5\n3\n");
}

#[test]
fn the_typesetter_breaks_a_head_before_the_table_is_cut() {
    let folder = Folder::new();
    let query = "sql 'SELECT 1 AS n_winning_moves, char(97) AS [kind of position]' --width 4cm --format";
    let latex = folder.ok(&format!("{query} tex"));
    assert_eq!((latex.matches("\\parbox[b]").count(), latex.matches("\\toprule").count()), (2, 1), "{latex}");
    assert_eq!(tabulars(&latex), [[["1", "a"]]]);
    assert_has(&folder.ok(&format!("{query} typ")), &["[kind of position]"]);
}

#[test]
fn a_column_of_fixed_width_is_widened_for_the_larger_numbers_of_later_rows() {
    let rows =
        "SELECT iif(value > 1000, 1234567890123, 1) AS [a long name for one column] FROM generate_series(1, 1001)";
    let typst = Folder::new().ok(&format!("sql '{rows}' --format typ --float long --width 4cm"));
    let ems: Vec<u32> = typst.split("table(columns: (").skip(1).map(|rest| numbers(rest)[0]).collect();
    assert!(ems.len() == 2 && ems[0] < ems[1], "{ems:?}");
}

#[test]
fn a_wide_grid_comes_in_even_blocks_that_say_they_are_continued() {
    let folder = Folder::solved("14 3x24");
    for (options, blocks) in [("", 3), ("--blocks 4", 4), ("--width 8cm", 5)] {
        let grid = folder.ok(&format!("table grid --format tex {options}"));
        let mut heads: Vec<&str> = grid.lines().filter(|line| line.contains("textbackslash")).collect();
        heads.dedup();
        let columns: Vec<usize> = heads.iter().map(|head| head.split('&').count()).collect();
        assert_eq!((columns.len(), columns.iter().sum::<usize>()), (blocks, 24 + blocks), "{options}");
        assert!(columns.iter().all(|count| columns[0] - count <= 1), "{columns:?}");
        assert!(grid.matches("\\thetable, continued").count() >= blocks - 1);
    }
    assert_eq!(folder.ok("table grid --format typ").matches("continued").count(), 2);
}

#[test]
fn what_will_not_fit_is_refused_with_a_size_that_will() {
    let folder = Folder::solved("14");
    for (command, flag, small) in [
        ("table grid --format tex --width 10cm", "--max-height", "6cm"),
        ("table multiple --format typ --float none", "--max-height", "1cm"),
        ("table grid --format tex", "--width", "1cm"),
        ("table grid --format tex --blocks 1", "--width", "8cm"),
        ("table moves --format tex --blocks 4", "--width", "8cm"),
        ("table counts --format typ", "--width", "2cm"),
        ("draw 10x42 --format tikz", "--width", "2cm"),
        ("draw 4x5 --moves '3,3 1,4' --format typ --width 5cm", "--max-height", "2cm"),
        ("plot map --format tikz --width 8cm", "--max-height", "2cm"),
        ("plot bites --format svg", "--width", "2cm"),
    ] {
        let refused = folder.fails(&format!("{command} {flag} {small}"), 2, flag);
        assert_eq!(refused.stdout, "");
        folder.ok(&format!("{command} {flag} {}", needed(&refused.stderr, flag)));
    }
}

#[test]
fn a_figure_keeps_to_its_room_with_the_same_lettering() {
    let folder = Folder::solved("10 4x200");
    for figure in ["draw 10x42", "draw 4x5 --moves '3,3 1,4 2,1'", "plot map", "plot bites", "plot tracks 8x10"] {
        let sizes = |tikz: &str| -> std::collections::BTreeSet<u32> {
            tikz.split("\\fontsize").skip(1).map(|rest| numbers(rest)[0]).collect()
        };
        let usual = sizes(&folder.ok(&format!("{figure} --format tikz")));
        assert_eq!(usual.first(), Some(&7));
        for (width, height) in [(8.0, 20.0), (10.0, 6.0), (6.0, 9.0), (17.0, 5.0)] {
            let tikz = folder.ok(&format!("{figure} --format tikz --width {width}cm --max-height {height}cm"));
            let (across, down) = bounding_box(&tikz);
            assert!(across <= width * CM + 0.02 && down <= height * CM + 0.02, "{figure}: {across} by {down}");
            assert_eq!(sizes(&tikz), usual);
            assert!(!tikz.contains("\\node[chomp") && !tikz.contains("scale="));
        }
    }
    assert_has(&folder.ok("plot map --width 3in"), &["width=\"216pt\""]);
}

#[test]
fn only_a_raw_caption_is_passed_through() {
    let folder = Folder::solved("4");
    for (command, float) in [("table grid --format tex", "table"), ("plot map --format tikz", "figure")] {
        let raw = folder.ok(&format!("{command} --caption-tex '$m\\times n$' --label a:b"));
        assert_has(&raw, &[&format!("\\begin{{{float}}}"), "\\caption{$m\\times n$}\\label{a:b}"]);
        assert_has(&folder.ok(&format!("{command} --caption '$m$'")), &["\\caption{\\$m\\$}"]);
        assert!(folder.ok(&format!("{command} --caption-tex 'a % b'")).contains("a % b\n}"));
    }
    assert_has(&folder.ok("draw 3x4 --format typ --caption-typ '$m times n$' --label f"), &["[$m times n$]", "<f>"]);
    assert_has(&folder.ok("draw 3x4 --caption 'My $5 bar' --format svg"), &[">My $5 bar</text>"]);
    for options in ["--no-caption", "--caption Mine --no-note"] {
        for format in ["text", "md", "tex", "typ"] {
            assert!(!folder.ok(&format!("table grid --format {format} {options}")).contains("poison"));
        }
    }
}

#[test]
fn a_diagram_can_be_bare_or_on_overlays() {
    let folder = Folder::new();
    assert_eq!(folder.ok("draw 5,3,2 --no-caption --no-labels"), "X # # # #\n# # #\n# #\n");
    assert!(!folder.ok("draw 4x5 --moves 3,3 --bare --format tikz").contains("\\node"));
    let overlays = folder.ok("draw 4x5 --moves '3,3 1,4' --format tikz --overlays");
    let frames: Vec<&str> = overlays.split("\\only").skip(1).collect();
    for (frame, start) in frames.iter().zip([("<1>", "(5,5,5,5)"), ("<2>", "(5,5,2,2)"), ("<3>", "(3,3,2,2)")]) {
        assert!(frame.starts_with(start.0) && frame.contains(start.1), "{frame}");
    }
    assert!(frames.len() == 3 && bounding_box(&overlays).1 > 150.0);
    assert_eq!(folder.ok("draw 4x5 --moves '3,3 1,4' --format typ --overlays").matches("#pagebreak").count(), 2);
}

#[test]
fn a_query_sets_positions_as_a_table_does_and_aligns_its_numbers() {
    let folder = Folder::new();
    let sql = |query: &str, options: &str| folder.ok(&format!("sql \"{query}\" {options}"));
    let query = "SELECT '42^4,35^6' AS a, '5,3' AS position, '5,3' AS b, '2^10' AS c, '10x42' AS d, '3,5^2' AS e";
    let cells = ["$(42^{4},35^{6})$", "(5,3)", "5,3", "2\\textasciicircum{}10", "$10\\times 42$"];
    assert_eq!(tabulars(&sql(query, "--format tex"))[0][0][..5], cells);
    assert_has(&sql(query, "--format typ"), &["[(42⁴,35⁶)], [(5,3)], [5,3], [2^10], [10×42], [3,5^2]"]);
    assert_has(&sql(query, "--format text"), &["42^4,35^6 5,3"]);
    let reals = "SELECT 0.125 AS r UNION ALL SELECT 12.5 UNION ALL SELECT 7 UNION ALL SELECT -0.001";
    assert_has(&sql(reals, "--format tex"), &["0.125 \\\\ 12.5\\phantom{00} \\\\ 7\\phantom{.000} \\\\"]);
    assert_eq!(sql(reals, "--format csv --digits 1 --no-header"), "0.1\n12.5\n7\n0.0\n");
    assert_has(&sql(reals, "--format json --digits 2"), &["{\"r\":12.50}"]);
}

#[test]
fn notes_can_be_a_section_in_which_positions_do_not_look_like_bites() {
    let folder = Folder::new();
    let section = folder.ok("notes 4x5 --format tex --fragment");
    assert!(!section.contains("document}"));
    assert_has(&section, &["bites (3,1) and leaves $\\langle 2,1\\rangle$"]);
    for part in ["\\begin{theorem}", "\\end{theorem}", "\\begin{proof}", "\\end{proof}"] {
        assert_eq!(section.matches(part).count(), 3);
    }
    assert!(folder.ok("notes 4x5 --format tex").starts_with("\\documentclass"));
    assert_has(&folder.ok("notes 4x5 --format typ"), &["#theorem[", "bites (3,1) and leaves ⟨2,1⟩"]);
}

#[test]
fn options_that_would_be_ignored_are_refused() {
    let folder = Folder::solved("4");
    for (arguments, message) in [
        ("table grid --width 8cm", "--width is for a table on a page"),
        ("table grid --format md --float none", "--float is for a table on a page"),
        ("table grid --format csv --blocks 2", "no caption, label or layout"),
        ("table grid --format typ --caption-tex x", "--caption-tex is for LaTeX"),
        ("table grid --format tex --caption x --caption-tex y", "use one"),
        ("table --no-caption grid --format tex --label a", "--label needs a caption"),
        ("table grid --format tex --float none --label a", "--float table"),
        ("table grid --format tex --float long --max-height 5cm", "cannot hold"),
        ("table grid --format tex --float table --overlays", "leave out --float"),
        ("table grid --format tex --width 8", "and a unit"),
        ("table grid --format tex --width 8,5cm", "decimal point"),
        ("table grid --format tex --width -8cm", "from 10pt"),
        ("table grid --format tex --width nancm", "from 10pt"),
        ("table grid --format tex --width '\\linewidth'", "\\the\\linewidth"),
        ("table grid --format tex --font-size 5pt", "from 7pt"),
        ("table grid --format tex --blocks 0", "1..=100"),
        ("draw 4x5 --width 8cm", "--format svg, tikz or typ"),
        ("draw 4x5 --format svg --overlays", "for slides"),
        ("draw 4x5 --format tikz --overlays --label a", "numbered figure"),
        ("plot map --label a", "--format tikz or typ"),
        ("plot map --format tikz --float none --caption-tex x", "numbered figure"),
        ("notes 4x5 --fragment", "--format tex or typ"),
        ("notes 4x5 --format tex --standalone", "--standalone"),
    ] {
        assert_eq!(folder.fails(arguments, 2, message).stdout, "");
    }
}
