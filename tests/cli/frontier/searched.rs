//! What the pages say of the searched boards is what chomp says of their database.

use super::{committed, rows, unpacked};
use crate::support::output::objects;
use crate::support::{Folder, repository};

fn with_all_that_is_known() -> Folder {
    unpacked(&repository("results/frontier/known.db.xz"))
}

fn count(folder: &Folder, query: &str) -> i64 {
    folder.sqlite().query_row(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn it_passes_verify_and_has_the_finished_boards_and_the_moves_that_the_pages_count() {
    let folder = with_all_that_is_known();
    folder.ok("verify");
    let query =
        "SELECT DISTINCT height, width FROM known_winning_moves WHERE 2 <= height AND height < width AND width <= 100";
    let known = count(&folder, &format!("SELECT count(*) FROM ({query})"));
    assert!(
        known >= 1500
            && committed("README.md").contains(&format!("**{},{:03} of the 4,851", known / 1000, known % 1000))
    );
    let searched = &objects(&folder.ok("status --format json"))[0]["n_searched"];
    for page in ["README.md", "note.tex", "census.html"] {
        let text = committed(page).replace(',', "").replace('\n', " ");
        assert!(text.contains(&format!(" {searched} searched boards")), "{page}: {searched}");
    }
    assert_eq!(
        count(&folder, "SELECT count(*) FROM boards"),
        i64::try_from(rows(&committed("counts.csv")).len()).unwrap()
    );
}

#[test]
fn the_table_of_several_moves_says_what_is_confirmed_and_how_far_the_hunt_went() {
    let (folder, table) = (with_all_that_is_known(), committed("several.md"));
    let boards: Vec<Vec<&str>> = table
        .lines()
        .filter(|line| line.starts_with("| "))
        .skip(2)
        .map(|line| line.split('|').map(str::trim).collect())
        .collect();
    let confirmed: usize = boards.iter().map(|row| row[if row[3] == "all" { 2 } else { 3 }].matches('(').count()).sum();
    let said = folder.ok("search 1003 --several --confirm --max-positions 1");
    assert!(confirmed > 0 && said.contains(&format!("both ways: {confirmed}.")), "{confirmed}: {said}");

    let next_hooks = boards.iter().filter_map(|row| row[5].replace(" x 10^", "e").parse::<f64>().ok());
    let least = next_hooks.reduce(f64::min).unwrap();
    // The table rounds down to two digits.
    for (most, is_any_left) in [(least - 1.0, false), (least * 1.1, true)] {
        let plan = folder.ok(&format!("search 1003 --several --max-positions {most:.0} --memory 1000G --dry-run"));
        assert_eq!(plan.contains("of which the largest"), is_any_left, "{plan}");
    }
}

#[test]
fn each_run_with_a_full_check_passed_it() {
    let (reports, proofs) = (committed("proofs.txt"), committed("proofs.csv"));
    let passed = reports
        .split("== chomp enumerate ")
        .filter(|report| report.contains("Every position was checked of") || report.contains(" --check; "))
        .filter(|report| report.contains("strip.db passed"));
    let limits: Vec<&str> = passed.map(|report| report.split(';').next().unwrap()).collect();
    assert_eq!(limits.len(), rows(&proofs).len());
    for (limit, row) in limits.into_iter().zip(rows(&proofs)) {
        assert!(row.replace('"', "").starts_with(&format!("{limit},")), "{limit}: {row}");
    }
}

#[test]
fn it_answers_for_every_board_of_three_rows_that_the_readme_claims() {
    let answers = objects(&with_all_that_is_known().ok("analyze 3x100000 150000x3 --format json"));
    let published = std::process::Command::new("python3")
        .args(["-c", "import lzma, sys; print(lzma.open(sys.argv[1], 'rt').read())"])
        .arg(repository("results/frontier/three_rows.csv.xz"))
        .output();
    let published = String::from_utf8(published.unwrap().stdout).unwrap();
    for (answer, (width, [row, col])) in answers.iter().zip([(100_000, [0, 1]), (150_000, [1, 0])]) {
        let moves = answer["winning_moves"].as_array().unwrap();
        assert!(
            moves.len() == 1 && published.contains(&format!("\n{width},{},{}\n", moves[0][row], moves[0][col])),
            "{answer}"
        );
    }
    assert_eq!(answers.len(), 2);
}

#[test]
fn it_answers_for_every_board_that_the_readme_names() {
    let readme = std::fs::read_to_string(repository("README.md")).unwrap();
    let is_board =
        |word: &&str| word.split_once('x').is_some_and(|(h, w)| h.parse::<u32>().and(w.parse::<u32>()).is_ok());
    let mut boards: Vec<&str> = readme.split(|it: char| !it.is_alphanumeric()).filter(is_board).collect();
    boards.sort_unstable();
    boards.dedup();
    let folder = with_all_that_is_known();
    let answers = objects(&folder.run(&format!("analyze {} --format json", boards.join(" "))).stdout);
    assert!(boards.len() > 20 && answers.len() == boards.len(), "{boards:?}");
    let has_no_move = |answer: &serde_json::Value| answer["known_winning_moves"].as_array().unwrap().is_empty();
    let without = boards.iter().zip(&answers).filter(|(_, answer)| has_no_move(answer)).map(|(board, _)| *board);
    // The README says as much of these two.
    assert_eq!(Vec::from_iter(without), ["1001x1003", "1x1"]);
    let losing = "6 losing bites: (2,2), (2,3), (2,4), (3,2), (3,3), (4,2).";
    assert!(folder.run("analyze 1001x1003").stdout.contains(losing));
}
