//! Reads what the commands print.

use super::Folder;
/// The rows of a query as CSV, without the header.
#[track_caller]
pub fn rows(folder: &Folder, query: &str) -> Vec<String> {
    let ran = folder.run_with_input("sql --format csv", query.as_bytes());
    assert_eq!(ran.code, Some(0), "{query}: {ran:#?}");
    ran.stdout.lines().skip(1).map(str::to_owned).collect()
}

pub fn objects(lines: &str) -> Vec<serde_json::Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Leaves only the summaries.
pub fn forget_positions(folder: &Folder) {
    folder.ok("merge data/chomp.db --summary-only --db summary.db");
    std::fs::rename(folder.path("summary.db"), folder.path("data/chomp.db")).unwrap();
}

/// Text with its lines joined, so that a test does not depend on where they break.
pub fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    let flat = unwrapped(text);
    for part in parts {
        assert!(flat.contains(part), "no {part:?} in:\n{text}");
    }
}
