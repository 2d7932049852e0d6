//! The commands of docs/values.md, against the published figures.

use std::fs;

use crate::support::{Folder, repository};

fn published(name: &str) -> String {
    let table = fs::read_to_string(repository(&format!("data/published/{name}.csv"))).unwrap();
    table.split_once('\n').unwrap().1.to_owned()
}

/// What the command that the manual gives for these figures prints.
fn reproduced(figures: &str) -> String {
    let manual = fs::read_to_string(repository("docs/values.md")).unwrap();
    let command = manual.split_once(&format!("\n# {figures}")).unwrap().1.lines().nth(1).unwrap();
    let queries = shlex::try_quote(repository("data/queries").to_str().unwrap()).unwrap().into_owned();
    let command = command.strip_prefix("chomp ").unwrap().replace("data/queries", &queries);
    Folder::new().ok(&format!("{command} --format csv --no-header"))
}

#[test]
fn one_query_gives_each_published_table() {
    for (figures, file) in [("A225366", "oeis_A225366"), ("A069001", "oeis_A069001"), ("A401278", "oeis_A401278")] {
        assert_eq!(reproduced(figures), published(file), "{file}");
    }
    let four_rows = reproduced("4 x n");
    assert!(published("nim_values_4xn").lines().all(|row| four_rows.lines().any(|found| found == row)));
}

/// The figures are from a separate search, over sets of partitions.
#[test]
fn one_query_counts_the_positions_of_each_size_that_have_several_winning_moves() {
    let counts = [
        0, 0, 0, 0, 0, 1, 2, 2, 4, 12, 9, 11, 22, 40, 52, 67, 95, 121, 150, 201, 275, 385, 443, 570, 752, 924, 1195,
        1453, 1823, 2302, 2911, 3598, 4503, 5496, 6837, 8180, 10045, 12306, 15092, 18144,
    ];
    let expected: String = (1..).zip(counts).map(|(squares, count)| format!("{squares},{count}\n")).collect();
    assert_eq!(reproduced("Positions of n squares with several"), expected);
}
