//! `analyze`, `sql`, `export`, `status`, the help, and the queries and pages that go with them.

mod analyze;
mod export;
mod help;
mod pages;
mod queries;
mod sql;
mod status;

use crate::support::Folder;

/// The rows of a query as CSV, without the header.
#[track_caller]
fn rows(folder: &Folder, query: &str) -> Vec<String> {
    let ran = folder.run_with_input("sql --format csv", query.as_bytes());
    assert_eq!(ran.code, Some(0), "{query}: {ran:#?}");
    ran.stdout.lines().skip(1).map(str::to_owned).collect()
}

fn objects(lines: &str) -> Vec<serde_json::Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Leaves what `merge --summary-only` would.
fn forget_positions(folder: &Folder) {
    let tables = ["chunks", "finished", "strip_counts", "strip_two_blocks", "strips"];
    let deletions: String = tables.iter().map(|table| format!("DELETE FROM {table};")).collect();
    folder.sqlite().execute_batch(&format!("{deletions} UPDATE boards SET summary_only = 1")).unwrap();
}
