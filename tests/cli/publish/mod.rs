//! Tests of the commands that make tables, figures and teaching material.

mod docs;
mod figures;
mod tables;
mod teaching;

/// Text with its lines joined, so that a test does not depend on where they break.
fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let flat = unwrapped(text);
    for part in parts {
        assert!(flat.contains(part), "no {part:?} in:\n{text}");
    }
}
