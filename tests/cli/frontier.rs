//! The published census is what its database gives, and its small boards are what a run gives.

use std::collections::HashSet;
use std::fs;

use crate::support::{Folder, repository};

fn committed(name: &str) -> String {
    fs::read_to_string(repository("results/frontier").join(name)).unwrap()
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
    let limits: Vec<&str> = limits.lines().skip(1).collect();
    assert!(folder.ok(&format!("enumerate {} --out .", limits.join(" "))).contains("Classified 0 new"));
    folder.ok("report --out census.html");
    for (name, plot) in [("map.svg", "map"), ("bites.svg", "bites"), ("tracks.svg", "tracks --height 4")] {
        fs::write(folder.path(name), folder.ok(&format!("plot {plot}"))).unwrap();
    }
    let tables = ["winning_moves.csv", "counts.csv", "grid.md", "grid.tex", "multiple.md", "multiple.tex"];
    for name in tables.into_iter().chain(["census.html", "map.svg", "bites.svg", "tracks.svg"]) {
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
    for name in ["winning_moves.csv", "counts.csv"] {
        let published = committed(name);
        let published: HashSet<&str> = published.lines().collect();
        assert_eq!(folder.read(name).lines().find(|line| !published.contains(line)), None);
    }
}
