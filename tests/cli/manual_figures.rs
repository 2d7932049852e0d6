//! The examples and figures of the README and docs/publishing.md are output, not typed.
//! `UPDATE_DOCS=1 cargo test manual_figures` renews them.

use std::fs;

use crate::support::{Folder, repository};

#[test]
fn the_examples_and_figures_of_the_docs_are_current() {
    let figures = check_page("README.md") + check_page("docs/publishing.md");
    // Graphviz makes one more, and scripts/render_check.py compares that with its source.
    assert_eq!(fs::read_dir(repository("docs/figures")).unwrap().count(), figures + 1, "a figure has no command");
}

#[test]
fn the_citation_names_this_version() {
    let citation = fs::read_to_string(repository("CITATION.cff")).unwrap();
    assert!(citation.contains(concat!("\nversion: ", env!("CARGO_PKG_VERSION"), "\n")));
}

/// Runs each `$ chomp` line of a console block. Its output follows it, or with `> FILE` goes to docs/figures.
/// Returns the number of figures.
fn check_page(path: &str) -> usize {
    let folder = Folder::new();
    let page = fs::read_to_string(repository(path)).unwrap();
    let (mut files, mut fresh, mut is_output) = (Vec::new(), String::new(), false);
    for line in page.lines() {
        let command = line.strip_prefix("$ chomp ");
        is_output = command.is_some() || (is_output && line != "```");
        if command.is_some() || !is_output {
            fresh.extend([line, "\n"]);
        }
        match command.map(|command| command.split_once(" > ").ok_or(command)) {
            Some(Ok((command, name))) => files.push((format!("docs/figures/{name}"), folder.ok(command))),
            Some(Err(command)) if command.starts_with("enumerate") => drop(folder.ok(command)),
            Some(Err(command)) => fresh.push_str(&folder.ok(command)),
            None => {}
        }
    }
    files.push((path.into(), fresh));
    for (name, content) in &files {
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(repository(name), content).unwrap();
        }
        let committed = fs::read_to_string(repository(name)).unwrap_or_default();
        assert!(committed == *content, "{name} is stale; run UPDATE_DOCS=1 cargo test manual_figures");
    }
    files.len() - 1
}
