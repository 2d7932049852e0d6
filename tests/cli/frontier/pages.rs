//! Every figure in the pages and the note is generated, and none is stale.

use std::collections::BTreeSet;
use std::fs;

use super::{PAGES, files_in, run_script, with_the_script};
use crate::support::repository;

/// What the jobs write. Every other file is made from these.
const RECORDS: [&str; 11] = [
    "frontier.db",
    "known.db.xz",
    "three_rows.csv.xz",
    "families_3_rows.csv.xz",
    "families_4_rows.csv.xz",
    "families_5_rows.csv.xz",
    "costs.csv",
    "verified.txt",
    "proofs.csv",
    "proofs.txt",
    "too_large.csv",
];

/// Without what SQLite leaves beside a database, or a reader has unpacked.
fn published_files() -> impl Iterator<Item = String> {
    files_in("results/frontier").filter(|file| !file.contains(".db") || RECORDS.iter().any(|it| file.ends_with(it)))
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
fn every_published_file_is_what_the_script_writes() {
    let records = RECORDS.map(|name| format!("results/frontier/{name}"));
    let folder = with_the_script(&Vec::from_iter(files_in("results/lean/Results").chain(records)));
    // A script that wrote nothing must not pass, so what it should write is taken out first.
    for page in PAGES {
        fs::write(folder.path(page), without_the_figures(&folder.read(page))).unwrap();
    }
    let chomp = env!("CARGO_BIN_EXE_chomp");
    // On a slow machine any command says this, and it is no part of the answer.
    #[cfg(unix)]
    let chomp = {
        crate::support::executable(&folder, "slow", &format!(r#"echo 'still working' >&2; exec '{chomp}' "$@""#));
        folder.path("slow").display().to_string()
    };
    run_script(&folder, &format!("--pages-only --chomp '{chomp}'"), 0);
    let files: Vec<String> = published_files().chain(["README.md".into()]).collect();
    assert!(files.iter().any(|file| file.ends_with("note.tex")));
    for file in files {
        let is_current = fs::read(folder.path(&file)).ok() == fs::read(repository(&file)).ok();
        assert!(is_current, "{file} is stale; run scripts/frontier.py --pages-only");
    }
}

#[test]
fn no_figure_is_typed_outside_the_generated_parts() {
    let names = ["1x1", "(1,1)", "1.95", "3.10", "7.2", "8.0", "x86-64", "aarch64", "sqlite3", "Zen-3", "Zen-5"];
    let mut typed = BTreeSet::new();
    for page in PAGES {
        let text = without_the_figures(&fs::read_to_string(repository(page)).unwrap()).replace("Zen ", "Zen-");
        // Commands and their output are code, and other tests run those that show output.
        let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with("    ")).collect();
        let text = lines.join("\n").replace("```", "`");
        let words = text.split('`').step_by(2).flat_map(str::split_whitespace);
        let figures = words.filter(|word| word.contains(|it: char| it.is_ascii_digit()));
        typed.extend(figures.map(|word| word.trim_end_matches(['.', ',']).to_owned()));
    }
    assert_eq!(typed, names.map(str::to_owned).into());
}

#[test]
fn the_pages_and_the_note_credit_the_earlier_work() {
    let read = |page: &str| fs::read_to_string(repository(page)).unwrap().replace('\n', " ");
    for page in PAGES.into_iter().chain(["results/frontier/note.tex"]) {
        let text = read(page);
        for words in ["Sheiner's theorem", "Dabish", "Byrnes", "Landsberg", "dannguyen111", "model-transcribed"] {
            assert!(text.contains(words) && !text.contains("[@"), "{page}: {words}");
        }
    }
    let note = read("results/frontier/note.tex");
    let keys = |command| note.split(command).skip(1).map(|rest| rest.split_once('}').unwrap().0).collect();
    let [cited, listed]: [BTreeSet<&str>; 2] = ["\\cite{", "\\bibitem{"].map(keys);
    assert!(cited == listed && cited.contains("sheiner"), "{cited:?} {listed:?}");
}

#[test]
fn the_results_stay_under_twenty_megabytes() {
    let bytes: u64 = published_files().map(|file| fs::metadata(repository(&file)).unwrap().len()).sum();
    assert!((5_000_000..20_000_000).contains(&bytes), "{bytes}");
}
