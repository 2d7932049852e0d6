//! The queries in data/queries, against the published figures.

use std::collections::BTreeSet;
use std::fs;

use crate::support::output::rows;
use crate::support::{Folder, repository};

fn query(name: &str) -> String {
    fs::read_to_string(repository(&format!("data/queries/{name}.sql"))).unwrap()
}

fn published(name: &str) -> Vec<String> {
    let table = fs::read_to_string(repository(&format!("data/published/{name}.csv"))).unwrap();
    table.lines().skip(1).map(str::to_owned).collect()
}

/// A folder with what the query says it needs.
fn ready_for(query: &str) -> Folder {
    match query.lines().find_map(|line| line.strip_prefix("-- Needs: ")).unwrap() {
        "no database" => Folder::new(),
        run => Folder::solved(run.strip_prefix("chomp enumerate ").unwrap()),
    }
}

fn leading(row: &str, columns: usize) -> String {
    row.split(',').take(columns).collect::<Vec<_>>().join(",")
}

#[test]
fn every_query_runs_on_what_it_says_it_needs_and_is_in_the_manual() {
    let manual = fs::read_to_string(repository("docs/sql.md")).unwrap();
    let files: Vec<_> = repository("data/queries").read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    assert!(files.len() >= 10);
    for file in files {
        let query = fs::read_to_string(&file).unwrap();
        assert!(rows(&ready_for(&query), &query).len() >= 2, "{file:?}");
        assert!(manual.contains(file.file_name().unwrap().to_str().unwrap()), "{file:?}");
    }
}

#[test]
fn one_query_gives_each_published_series() {
    for (name, table, columns) in [
        ("three_row_counts", "oeis_A029899", 2),
        ("three_row_diagonal", "oeis_A029900", 2),
        ("fourth_rows", "oeis_A395126", 2),
        ("brouwer_f", "brouwer_f", 3),
    ] {
        let found = rows(&ready_for(&query(name)), &query(name));
        let keys: BTreeSet<String> = found.iter().map(|row| leading(row, columns - 1)).collect();
        assert_eq!(keys.len(), found.len(), "{name} has two values for one key");
        let found: BTreeSet<String> = found.iter().map(|row| leading(row, columns)).collect();
        // There is no board of width 0.
        let missing: Vec<String> =
            published(table).into_iter().filter(|row| row != "0,0" && !found.contains(row)).collect();
        assert_eq!(missing, [""; 0], "{name}");
    }
}

#[test]
fn the_published_counts_and_lists_of_moves_come_out() {
    let folder = Folder::solved("4x500 6x13 14");
    let is_solved = |row: &String| {
        let size: Vec<u32> = row.split(',').take(2).map(|side| side.parse().unwrap()).collect();
        size[1] <= 14 || (size[0] <= 4 && size[1] <= 500)
    };
    let counts: Vec<String> = published("p_position_counts").into_iter().filter(is_solved).collect();
    assert!(counts.contains(&"4,500,4316097".into()));
    for row in counts {
        let board = leading(&row, 2);
        assert_eq!(rows(&folder, &format!("SELECT {board}, count(*) FROM p_positions({board})")), [row]);
    }
    let found: BTreeSet<String> =
        rows(&folder, &query("several_winning_moves")).iter().map(|row| leading(row, 5)).collect();
    assert_eq!(found, published("several_winning_moves").into_iter().filter(is_solved).collect());
}

#[test]
fn the_published_periods_come_out() {
    let found = rows(&Folder::new(), &query("three_row_periods").replace("families(450)", "families(1500)"));
    let is_shown = |row: &String| leading(row, 1).parse::<u32>().unwrap() <= 1500;
    let expected: Vec<String> = published("three_row_periods").into_iter().filter(is_shown).collect();
    assert!(expected.len() > 25);
    assert_eq!(found.iter().map(|row| leading(row, 2)).collect::<Vec<_>>(), expected);
}
