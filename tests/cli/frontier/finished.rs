//! The published census is what its database gives, and its small boards are what a run gives.

use std::fs;

use super::{committed, rows};
use crate::support::{Folder, repository};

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
    for name in tables.into_iter().chain(printed.map(|(name, _)| name)) {
        assert!(!folder.read(name).trim().is_empty(), "{name} is empty");
        assert!(folder.read(name) == committed(name), "{name} is stale; run scripts/frontier.py --pages-only");
    }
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

#[test]
fn the_released_counts_and_moves_are_unchanged() {
    let widths =
        [15000, 15000, 15000, 3000, 600, 300, 170, 135, 85, 65, 62, 46, 45, 35, 30, 28, 26, 25, 24, 24, 24, 24, 24, 24];
    let is_released = |row: &&str| {
        let mut sides = row.split(',').map(|side| side.parse::<usize>().unwrap());
        widths.get(sides.next().unwrap() - 1).is_some_and(|&widest| sides.next().unwrap() <= widest)
    };
    // The CRC-32 of each file at commit e5b6d4a, without its header.
    for (name, checksum) in [("winning_moves.csv", 679_347_316), ("counts.csv", 2_471_983_907)] {
        let released: Vec<String> =
            rows(&committed(name)).into_iter().filter(is_released).map(|row| format!("{row}\n")).collect();
        assert_eq!(crc32fast::hash(released.concat().as_bytes()), checksum, "{name}");
    }
}
