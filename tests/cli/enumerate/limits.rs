//! What is accepted, and what is refused before anything is written.

use super::number;
use crate::support::{Folder, Ran};

fn is_empty(folder: &Folder) -> bool {
    std::fs::read_dir(folder.path("")).unwrap().next().is_none()
}

#[test]
fn limits_mean_the_same_however_they_are_typed() {
    let folder = Folder::new();
    for limit in ["3x7", "3X7", "3×7", "'3 x 7'", "3 x 7", "7x3", "2x2 3x7"] {
        assert!(folder.ok(&format!("enumerate {limit}")).contains("Solved 18 boards within 3x7."), "{limit}");
    }
    assert_eq!(number(&folder, "SELECT count(*) FROM runs"), 1);
    assert!(folder.ok("enumerate --max-squares 12").contains("Solved 19 boards of at most 12 squares."));
}

#[test]
fn bad_input_is_refused_with_nothing_written() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("0", "from 1 to"),
        ("-3", "positive whole numbers"),
        ("ten", "not a board"),
        ("4x", "not a board"),
        ("34", "63-bit"),
        ("2x250001", "at most 250000"),
        ("--max-squares 0", "--max-squares must be from 1"),
        ("--max-squares 99999", "63-bit"),
        ("32", "--max-disk or --time-limit"),
        ("8 --threads 0", "--threads must be from 1"),
        ("8 --memory lots", "such as 512M"),
        ("8 --time-limit 5", "with its unit"),
        ("4x2000 --memory 50M", "the least that will do"),
        ("8 --memory 1M", "the least that will do"),
    ] {
        folder.fails(&format!("enumerate {arguments}"), 2, cause);
    }
    let ran = Ran::from(folder.command("enumerate 8").env("CHOMP_KERNEL", "abacus").output().unwrap());
    assert!(ran.code == Some(2) && ran.stderr.contains("portable"), "{ran:?}");
    assert!(is_empty(&folder));
}

#[test]
fn the_least_memory_that_a_refusal_names_is_enough() {
    let folder = Folder::new();
    let refusal = folder.fails("enumerate 12 3x300 --threads 5 --memory 2M", 2, "--memory").stderr;
    let least: u32 = refusal.rsplit(' ').next().unwrap().trim_end_matches(['M', '\n']).parse().unwrap();
    folder.fails(&format!("enumerate 12 3x300 --threads 5 --memory {}M", least - 1), 2, "too little");
    folder.ok(&format!("enumerate 12 3x300 --threads 5 --memory {least}M"));
}

#[test]
fn a_dry_run_writes_nothing_and_foresees_the_disk() {
    let folder = Folder::new();
    assert!(folder.ok("enumerate --dry-run").contains("positions  300,540,194 to classify"));
    assert!(folder.ok("enumerate 33 --dry-run").contains("boards     561,"));
    let forecast = folder.ok("enumerate 7x50 --dry-run");
    assert!(is_empty(&folder));
    let megabytes = forecast.split("disk       about ").nth(1).unwrap().split(" MB").next().unwrap();
    folder.ok("enumerate 7x50");
    let actual = folder.path("data/chomp.db").metadata().unwrap().len() as f64 / 1e6;
    assert!((0.7..1.4).contains(&(megabytes.parse::<f64>().unwrap() / actual)), "{forecast} {actual}");
    assert!(folder.ok("enumerate 7x50 --dry-run").contains("positions  0 to classify"));
}

#[test]
fn with_a_disk_limit_it_goes_as_far_as_it_can() {
    let folder = Folder::new();
    let ran = folder.fails("enumerate 32 --max-disk 2M --out out", 3, "raise --max-disk");
    assert!(ran.stdout.contains("of the 528 boards"), "{ran:?}");
    assert!((1_000_000..=2_000_000).contains(&folder.path("data/chomp.db").metadata().unwrap().len()));
    assert_eq!(
        folder.read("out/counts.csv").lines().count() as i64,
        1 + number(&folder, "SELECT count(*) FROM boards")
    );
    assert!(folder.read("out/winning_moves.csv").contains("\n4,5,3,3\n"));
    folder.ok("verify --samples 50");
}
