//! What a run finds and writes.

use super::{number, tables, unbroken};
use crate::support::{Folder, Ran, repository};

fn published(name: &str) -> Vec<Vec<u64>> {
    let text = std::fs::read_to_string(repository(&format!("data/published/{name}"))).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
}

#[test]
fn counts_and_moves_equal_the_published_ones() {
    let folder = Folder::solved("14 3x400 6x40 --out out");
    let counts = folder.read("out/counts.csv");
    for (height, width) in [(3, 400), (6, 13), (12, 12)] {
        let row = published("p_position_counts.csv").into_iter().find(|row| row[..2] == [height, width]).unwrap();
        let line = counts.lines().find(|line| line.starts_with(&format!("{height},{width},"))).unwrap();
        assert_eq!(line.split(',').nth(3), Some(row[2].to_string().as_str()));
    }
    let moves = folder.read("out/winning_moves.csv");
    assert!(moves.starts_with("height,width,bite_row,bite_col\n1,2,1,2\n"));
    let several = published("several_winning_moves.csv");
    let several: Vec<_> = several.iter().filter(|row| row[1] <= 14 || row[0] <= 6 && row[1] <= 40).collect();
    assert!(several.iter().all(|row| moves.contains(&format!("\n{},{},{},{}\n", row[0], row[1], row[3], row[4]))));
    assert_eq!(number(&folder, "SELECT count(*) FROM several_winning_moves"), several.len() as i64);
}

#[test]
fn the_tables_are_the_same_however_they_are_computed() {
    let expected = unbroken("11 4x60");
    let names: Vec<&str> = expected.keys().map(String::as_str).collect();
    assert_eq!(names, ["counts.csv", "grid.md", "grid.tex", "multiple.md", "multiple.tex", "winning_moves.csv"]);
    for (options, name, value) in [
        ("--threads 1", "CHOMP_KERNEL", "portable"),
        ("--threads 7", "CHOMP_TILE_POSITIONS", "500"),
        ("--memory 30M --threads 2 --journal rollback", "CHOMP_SHADOW_BITS", "2000"),
    ] {
        let folder = Folder::solved("5x9 4x31 10");
        let ran = folder.command(&format!("enumerate 60x4 11x11 --out out {options}")).env(name, value).output();
        assert_eq!(Ran::from(ran.unwrap()).code, Some(0));
        assert!(tables(&folder, "out") == expected, "{options}");
    }
}

#[test]
fn a_wider_limit_continues_and_a_finished_one_only_rewrites_its_tables() {
    let folder = Folder::solved("5x20");
    // C(26, 5) - C(25, 5).
    assert!(folder.ok("enumerate 5x21").contains("Classified 12,650 new positions"));
    let before = std::fs::read(folder.path("data/chomp.db")).unwrap();
    let summary = folder.ok("enumerate 4x7");
    assert!(summary.contains("Solved 22 boards within 4x7") && summary.contains("Classified 0 new"), "{summary}");
    assert!(tables(&folder, "results/4x7") == unbroken("4x7"));
    assert!(std::fs::read(folder.path("data/chomp.db")).unwrap() == before);
}

#[test]
fn the_smallest_boards_work_like_any_other() {
    for (limit, moves) in [("1", ""), ("1x3", "1,2,1,2\n1,3,1,2\n"), ("2", "1,2,1,2\n2,2,2,2\n")] {
        assert_eq!(unbroken(limit)["winning_moves.csv"], format!("height,width,bite_row,bite_col\n{moves}"));
    }
    assert!(unbroken("2x700")["winning_moves.csv"].ends_with("2,699,2,699\n2,700,2,700\n"));
    assert!(unbroken("2x700")["counts.csv"].ends_with("2,700,246050,700,1\n"));
}

#[test]
fn the_mirrored_views_mirror() {
    let folder = Folder::solved("6x13");
    let db = folder.sqlite();
    let mut query =
        db.prepare("SELECT height, width, bite_row, bite_col, position_left FROM winning_moves_both_ways").unwrap();
    let mut rows = query.query([]).unwrap();
    let mut seen = 0;
    while let Some(row) = rows.next().unwrap() {
        let [height, width, bite_row, bite_col] = [0, 1, 2, 3].map(|column| row.get(column).unwrap());
        let board = chomp_census::Board::new(height, width).unwrap();
        let left = board.position().after(chomp_census::Bite::new(bite_row, bite_col)).unwrap();
        assert_eq!(row.get::<_, String>(4).unwrap(), format!("{left:#}"));
        seen += 1;
    }
    // 120 boards, less 1x1, and a second move on 6x13 and on 13x6.
    assert_eq!(seen, 121);
}

#[test]
fn another_strip_height_confirms_a_board_or_contradicts_it() {
    let folder = Folder::solved("6x13");
    folder.ok("enumerate 6x13 --strip-height 13");
    assert_eq!(number(&folder, "SELECT count(*) FROM boards WHERE strip = 6 AND second_strip = 13"), 63);
    folder.fails("enumerate 6x13 --strip-height 5", 2, "--strip-height must be from 6");
    // The tallies are made to fit, so that only another strip can tell.
    let edit = "UPDATE boards SET n_p_positions = n_p_positions + 1 WHERE height = 6 AND width = 13;
                UPDATE strip_counts SET n_p_positions = n_p_positions + 1 WHERE height * width = 78";
    crate::support::database::Database(folder.sqlite()).forge(edit);
    folder.fails("enumerate 6x13 --strip-height 7", 1, "two results for 6x13 disagree");
    assert_eq!(number(&folder, "SELECT count(*) FROM runs WHERE ending = 'failed'"), 1);
}
