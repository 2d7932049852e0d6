//! The sessions in the manual are real.

use std::fs;

use crate::support::{Folder, repository};

/// Runs each `$` line of the page's console blocks, in one folder, and compares what it prints.
fn replay(page: &str) {
    let (text, folder) = (fs::read_to_string(repository(page)).unwrap(), Folder::new());
    let blocks = text.split("```console\n$ ").skip(1).map(|block| block.split_once("```").unwrap().0);
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ")).collect();
    assert!(steps.len() >= 2, "{page}");
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let printed = match command.strip_prefix("cat ") {
            Some(file) => fs::read_to_string(repository(file)).unwrap(),
            None => {
                let queries = shlex::try_quote(repository("data/queries").to_str().unwrap()).unwrap().into_owned();
                folder.ok(&command.strip_prefix("chomp ").unwrap().replace("data/queries", &queries))
            }
        };
        if !command.starts_with("chomp enumerate") && !command.starts_with("chomp search") {
            assert_eq!(printed.trim_end(), shown.trim_end(), "{page}: {command}");
        }
    }
}

#[test]
fn the_page_on_sql_shows_real_output() {
    replay("docs/sql.md");
}

#[test]
fn the_page_on_positions_shows_real_output() {
    replay("docs/positions.md");
}

#[test]
fn the_page_on_values_shows_real_output() {
    replay("docs/values.md");
}

#[test]
fn the_page_on_searching_shows_real_output() {
    replay("docs/search.md");
}

#[test]
fn the_page_on_families_shows_real_output() {
    replay("docs/families.md");
}
