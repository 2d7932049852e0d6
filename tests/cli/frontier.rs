//! The published census is what its database gives, and its small boards are what a run gives.

use std::fs;
use std::process::Command;

use crate::support::{Folder, Ran, repository};

fn committed(name: &str) -> String {
    fs::read_to_string(repository("results/frontier").join(name)).unwrap()
}

/// The lines under the header. A check of each would pass if there were none, so there must be some.
#[track_caller]
fn rows(csv: &str) -> Vec<&str> {
    let rows: Vec<&str> = csv.lines().skip(1).collect();
    assert!(!rows.is_empty(), "no rows in {csv:?}");
    rows
}

fn with_the_summary() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("data")).unwrap();
    fs::copy(repository("results/frontier/frontier.db"), folder.path("data/chomp.db")).unwrap();
    folder
}

#[test]
fn the_committed_files_are_what_the_summary_database_gives() {
    let folder = with_the_summary();
    let limits = folder.ok("sql 'SELECT height || char(120) || max_width FROM solved_widths' --format csv");
    let limits: Vec<&str> = rows(&limits);
    assert!(folder.ok(&format!("enumerate {} --out .", limits.join(" "))).contains("Classified 0 new"));
    folder.ok("report --out census.html");
    let side = limits.len();
    let printed = [
        ("map.svg", "plot map"),
        ("bites.svg", "plot bites"),
        ("tracks.svg", "plot tracks --height 4"),
        ("square.md", &format!("table grid {side} --format md")),
        ("square.tex", &format!("table grid {side} --format tex")),
    ];
    for (name, command) in printed {
        fs::write(folder.path(name), folder.ok(command)).unwrap();
    }
    let tables = ["winning_moves.csv", "counts.csv", "grid.md", "grid.tex", "multiple.md", "multiple.tex"];
    for name in tables.into_iter().chain(["census.html"]).chain(printed.map(|(name, _)| name)) {
        assert!(!folder.read(name).trim().is_empty(), "{name} is empty");
        assert!(folder.read(name) == committed(name), "{name} is stale; run scripts/frontier.py --pages-only");
    }
    let files = fs::read_dir(repository("results/frontier")).unwrap();
    assert!(files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() < 10_000_000);
}

#[test]
fn it_agrees_with_the_published_figures_and_confirms_each_triple() {
    let folder = with_the_summary();
    folder.ok("verify");
    assert!(committed("counts.csv").contains("\n4,3000,3386263131250,961619972,"));
    let query = "SELECT count(*), count(second_strip) FROM boards WHERE n_winning_moves > 2";
    let (triples, confirmed): (i64, i64) = folder.sqlite().query_row(query, [], |row| row.try_into()).unwrap();
    assert!(triples > 0 && confirmed == triples);
}

#[test]
fn its_small_boards_equal_a_fresh_run() {
    let folder = Folder::solved("14 3x600 5x90 8x30 --out .");
    let is_in_the_run = |row: &&str| {
        let mut sides = row.split(',').map(|side| side.parse::<u32>().unwrap());
        let (height, width) = (sides.next().unwrap(), sides.next().unwrap());
        [(14, 14), (3, 600), (5, 90), (8, 30)].iter().any(|limit| height <= limit.0 && width <= limit.1)
    };
    for name in ["winning_moves.csv", "counts.csv"] {
        let (fresh, published) = (folder.read(name), committed(name));
        assert_eq!(fresh.lines().next(), published.lines().next());
        assert_eq!(rows(&fresh), rows(&published).into_iter().filter(is_in_the_run).collect::<Vec<_>>());
    }
}

#[test]
fn every_run_passed_verify_and_each_triple_had_its_first_moves_checked_in_two_strips() {
    let (reports, costs) = (committed("verified.txt"), committed("costs.csv"));
    let limits: Vec<&str> = rows(&costs).into_iter().map(|row| row.split(',').next().unwrap()).collect();
    let passed = reports.split("== chomp enumerate ").filter(|report| report.contains("strip.db passed"));
    assert_eq!(passed.map(|report| report.split(';').next().unwrap()).collect::<Vec<_>>(), limits);
    let query = "SELECT height, width, n_winning_moves, strip, second_strip FROM boards WHERE n_winning_moves > 2";
    for row in rows(&with_the_summary().ok(&format!("sql '{query}' --format csv"))) {
        let [height, width, moves, strip, second] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let opening = format!("{height}x{width} has {moves} winning first moves: each of its");
        for ending in [strip, second].map(|strip| format!("was checked, in strip {strip}.")) {
            assert!(reports.lines().any(|line| line.starts_with(&opening) && line.ends_with(&ending)), "{row}");
        }
    }
}

const PAGES: [&str; 2] = ["README.md", "results/frontier/README.md"];

/// The script writes beside itself, so it runs in a copy of what it needs.
fn with_the_script(more: &[&str]) -> Folder {
    let folder = Folder::new();
    let listed = |dir: &'static str| {
        let entries = fs::read_dir(repository(dir)).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file());
        entries.map(move |entry| format!("{dir}/{}", entry.file_name().display()))
    };
    let named = PAGES.iter().chain(more).map(ToString::to_string);
    for file in listed("scripts").chain(listed("data/published")).chain(named) {
        fs::create_dir_all(folder.path(&file).parent().unwrap()).unwrap();
        fs::copy(repository(&file), folder.path(&file)).unwrap();
    }
    folder
}

#[track_caller]
fn script(folder: &Folder, arguments: &str, code: i32) -> Ran {
    let mut python = Command::new("python3");
    python.arg(folder.path("scripts/frontier.py")).args(["--chomp", env!("CARGO_BIN_EXE_chomp")]);
    let ran: Ran = python.args(arguments.split(' ')).output().unwrap().into();
    assert!(ran.code == Some(code) && !ran.stderr.contains("Traceback"), "{ran:#?}");
    ran
}

/// The page with nothing between each comment that opens a generated part and its `<!-- end -->`.
fn without_the_figures(page: &str) -> String {
    const END: &str = "<!-- end -->";
    let emptied = |part: &str| match part.strip_suffix(END) {
        Some(part) => format!("{}-->\n{END}", part.rsplit_once("-->").unwrap().0),
        None => part.to_owned(),
    };
    let without: String = page.split_inclusive(END).map(emptied).collect();
    assert!(without.len() < page.len());
    without
}

#[test]
fn the_figures_in_the_pages_are_what_the_script_writes() {
    let folder = with_the_script(&["results/frontier/frontier.db", "results/frontier/costs.csv"]);
    // A script that wrote nothing must not pass, so what it should write is taken out first.
    for page in PAGES {
        fs::write(folder.path(page), without_the_figures(&folder.read(page))).unwrap();
    }
    script(&folder, "--pages-only", 0);
    for page in PAGES {
        let is_current = folder.read(page) == fs::read_to_string(repository(page)).unwrap();
        assert!(is_current, "{page} is stale; run scripts/frontier.py --pages-only");
    }
}

#[test]
fn the_script_starts_afresh_resumes_and_passes_over_what_does_not_fit() {
    let folder = with_the_script(&[]);
    let ran = script(&folder, "3x20 33x33 6x13", 1);
    assert!(ran.stderr.contains("too little room for 33x33;"), "{ran:#?}");
    let page = folder.read("results/frontier/README.md");
    // 1x21 is the smallest board left, and 6x13 is in the earlier tables.
    for fact in ["at most 20 squares is solved.", "**84 boards**", "82 with 1, 1 with 2,", "| 6 | 13 | 13 |"] {
        assert!(page.contains(fact), "{fact}: {page}");
    }
    // Only the strip of three rows holds 1x14.
    assert!(page.replace('\n', " ").contains("They include every board of at most 13 squares."), "{page}");
    // As if it had been stopped after the merge of 6x13.
    let (costs, reports) = (folder.read("results/frontier/costs.csv"), folder.read("results/frontier/verified.txt"));
    fs::write(folder.path("results/frontier/costs.csv"), &costs[..costs.find("6x13,").unwrap()]).unwrap();
    assert_eq!(script(&folder, "3x20 6x13", 0).stdout, "published 6x13\n");
    assert_eq!(folder.read("results/frontier/verified.txt"), reports);
    // Its costs are measured anew.
    let without_costs = |page: &str| page.lines().filter(|line| !line.contains(" MB (")).collect::<Vec<_>>().join("\n");
    assert_eq!(without_costs(&folder.read("results/frontier/README.md")), without_costs(&page));
    assert_eq!(script(&folder, "3x20 6x13", 0).stdout, "");
}
