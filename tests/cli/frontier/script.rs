//! The script, from nothing, on small jobs.

use std::fs;
use std::process::Command;

use super::{PAGES, rows, run_script, unpacked, with_the_script};

#[test]
fn the_script_starts_afresh_resumes_and_passes_over_what_does_not_fit() {
    let folder = with_the_script(&[]);
    let ran = run_script(&folder, "3x20 33x33 6x13", 1);
    assert!(ran.stderr.contains("too little room for 33x33;"), "{ran:#?}");
    let page = folder.read(PAGES[1]);
    // 1x21 is the smallest board left, and 6x13 is in the earlier tables.
    for fact in ["at most 20 squares is solved.", "**84 boards**", "82 with 1, 1 with 2,", "| 6 | 13 | 13 |"] {
        assert!(page.replace('\n', " ").contains(fact), "{fact}: {page}");
    }
    // Only the strip of three rows holds 1x14.
    assert!(page.replace('\n', " ").contains("They include every board of at most 13 squares."), "{page}");
    // As if it had been stopped after the merge of 6x13.
    let (costs, reports) = (folder.read("results/frontier/costs.csv"), folder.read("results/frontier/verified.txt"));
    fs::write(folder.path("results/frontier/costs.csv"), &costs[..costs.find("6x13,").unwrap()]).unwrap();
    assert_eq!(run_script(&folder, "3x20 6x13", 0).stdout, "published 6x13\n");
    assert_eq!(folder.read("results/frontier/verified.txt"), reports);
    assert_eq!(folder.read(PAGES[1]), page);
    assert_eq!(run_script(&folder, "3x20 6x13", 0).stdout, "");
}

#[test]
fn the_page_says_what_a_refused_board_needs_until_it_is_finished() {
    const NEEDS: &str = "results/frontier/too_large.csv";
    let folder = with_the_script(&[]);
    let page = || folder.read(PAGES[1]).replace('\n', " ");
    run_script(&folder, "3x20 33x33 33x33", 1);
    let needs = folder.read(NEEDS);
    let [need] = rows(&needs)[..] else { panic!("{needs}") };
    // The positions of 32x33, from which the square follows.
    assert!(need.starts_with("33x33,3609714217008132869,"), "{need}");
    for fact in ["`chomp enumerate 33x33` has not been run, since it needs about", "counts 3.6 x 10^18 positions"] {
        assert!(page().contains(fact), "{fact}: {}", page());
    }
    for (limit, is_named) in [("33^33", true), ("21x3", true), ("20x3", false), ("3^20", false)] {
        fs::write(folder.path(NEEDS), needs.replace("33x33", limit)).unwrap();
        run_script(&folder, "--pages-only", 0);
        assert_eq!(page().contains("has not been run"), is_named, "{limit}");
    }
}

#[test]
fn a_folder_of_the_users_own_is_not_taken_for_that_of_a_job() {
    let folder = with_the_script(&[]);
    fs::create_dir_all(folder.path("data/frontier/3x20")).unwrap();
    fs::write(folder.path("data/frontier/3x20/notes.txt"), "mine").unwrap();
    assert!(run_script(&folder, "3x20", 1).stderr.contains("notes.txt is not this script's"));
    assert_eq!(folder.read("data/frontier/3x20/notes.txt"), "mine");
}

#[test]
fn each_kind_of_job_adds_its_result_and_says_how_far_it_is_checked() {
    let folder = with_the_script(&[]);
    let jobs = "6x13 8x10 --full 6x11 --nim-values 4x7 --nim-values '5^4,1' --three-rows 170 \
                --search '13 --max-positions 2e4' --search '13 --confirm --max-positions 3e3' \
                --families 130 --families 2x6";
    assert_eq!(run_script(&folder, jobs, 0).stdout.lines().count(), 10);
    let page = folder.read(PAGES[1]).replace('\n', " ");
    for fact in [
        "| 6 | 13 | 11 | 10 |",
        "| 8 | 10 | none | none |",
        "every board within 4x7**",
        "Those within 4x5 are computed twice, and the others once.",
        "Each of the 170 moves is fully checked.",
        "**151 infinite families",
        "| 2 | 1 | 120 | 170 |",
        "up to 170 columns** is computed",
        "exactly one is Sheiner's theorem",
        "Up to width 13, the moves equal",
        "| `13` | 2e4 | | `13 --confirm` | 3e3 |",
    ] {
        assert!(page.contains(fact), "{fact}: {page}");
    }
    assert!(folder.read("results/frontier/b029901.txt").starts_with("0 2\n1 5\n2 7\n"));
    assert!(folder.read("results/frontier/several.md").contains("| 6x13 | (4,12) (5,9) | none | complete |"));

    let (known, moves) =
        (unpacked(&folder.path("results/frontier/known.db.xz")), folder.read("results/frontier/searched_moves.csv"));
    let (mut boards, mut confirmed) = (Vec::new(), 0);
    for row in rows(&moves).into_iter().map(|row| row.split(',').collect::<Vec<_>>()) {
        boards.push(format!("{}x{}", row[0], row[1]));
        confirmed += usize::from(row[5] == "1");
    }
    assert!(0 < confirmed && confirmed < boards.len());
    let said = known.ok(&format!("search {} --only --confirm --max-positions 1", boards.join(" ")));
    assert!(said.contains(&format!("both ways: {confirmed}.")), "{confirmed}: {said}");
    assert_eq!(run_script(&folder, jobs, 0).stdout, "");
}

#[test]
fn a_strip_that_is_computed_anew_changes_the_table_of_checks_but_not_the_figures_of_the_runs() {
    let folder = with_the_script(&[]);
    run_script(&folder, "8x10 --full 6x10", 0);
    let page = folder.read(PAGES[1]).replace('\n', " ");
    for fact in ["so 0 boards were computed twice", "| 6 | 10 | all | all |", "| 7 | 10 | none | none |"] {
        assert!(page.contains(fact), "{fact}: {page}");
    }
}

#[test]
fn a_board_with_several_moves_is_checked_whole_if_there_is_time_and_else_by_its_hooks() {
    let folder = with_the_script(&[]);
    let says = |fact: &str| {
        let page = folder.read(PAGES[0]).replace("\n  ", " ");
        assert!(page.contains(fact), "{fact}: {page}");
    };
    run_script(&folder, "8x22", 0);
    says("Each of their 6 moves is computed once.");
    run_script(&folder, "--several 0", 0);
    says("Each of their 6 moves is fully checked.");
    // The hooks of 8x10 are together larger than the board, and those of 8x22 are small.
    let several = folder.read("results/frontier/several.md");
    for line in ["| 8x10 | (4,9) (5,6) | none | confirmed complete |", "| 8x22 | (2,9) (3,7) | none | complete |"] {
        assert!(several.contains(line), "{several}");
    }
    run_script(&folder, "--several 30", 0);
    assert!(!folder.read("results/frontier/several.md").contains("| complete |"));
    // What is checked is read from the database alone.
    fs::remove_file(folder.path("results/frontier/proofs.csv")).unwrap();
    assert_eq!(run_script(&folder, "--several 30", 0).stdout, "");
    says("Each of their lists of moves is fully checked.");
    run_script(&folder, "--results-only 9x10", 0);
    says("Each of their 8 moves is fully checked.");
    assert!(folder.read("results/frontier/costs.csv").contains("\n9x10 --results-only,92377,"));
}

#[test]
fn a_move_of_a_finished_board_counts_as_checked_or_computed_twice_if_its_hook_is() {
    let folder = with_the_script(&[]);
    for (jobs, fact) in [
        ("3x4 --search '14 --check --max-positions 2e4'", "Each of those 58 results is fully checked."),
        ("8x12", "Of those 62 results, 58 are fully checked and 4 are computed once."),
        ("--search '8x12 --confirm'", "Of those 62 results, 58 are fully checked and 4 are computed twice."),
    ] {
        run_script(&folder, jobs, 0);
        let page = folder.read(PAGES[0]).replace("\n  ", " ");
        assert!(page.contains(fact), "{fact}: {page}");
    }
}

#[test]
fn a_table_of_families_that_disagrees_with_the_census_is_not_published() {
    let folder = with_the_script(&[]);
    run_script(&folder, "3x20 --families 10", 0);
    let spoil = "import lzma, sys; text = lzma.open(sys.argv[1]).read(); \
                 open(sys.argv[1], 'wb').write(lzma.compress(text.replace(b'\\n3,6,0', b'\\n3,7,0')))";
    let file = folder.path("results/frontier/families_3_rows.csv.xz");
    assert!(Command::new("python3").args(["-c", spoil]).arg(file).status().unwrap().success());
    assert!(run_script(&folder, "--pages-only", 1).stderr.contains("disagrees with the bite (3,4) on 3x5"));
    assert!(run_script(&folder, "--families 11", 1).stderr.contains("differ from those in"));
}
