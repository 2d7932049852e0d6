//! Replays the transcripts in `golden/`, each in an empty folder.
//!
//! A line that starts with `$` is a step, and the lines under it are what the release gave.
//!
//! | step | what is compared |
//! |---|---|
//! | `chomp ARGUMENTS` | standard output, and the exit code unless it is 0 |
//! | `chomp ARGUMENTS > FILE` | only the exit code; the output goes to the file |
//! | `cat FILE` | the file |
//! | `test -s FILE...` | nothing, but each file must have content |
//! | `sqlite3 FILE QUERY` | the column names and rows that a plain SQLite client gets |
//! | `cp FIXTURE FILE` | nothing; it copies a file of `tests/fixtures` |

use std::fs;

use rusqlite::types::ValueRef;
use serde_json::Value;

use crate::golden;
use crate::support::{Folder, repository};

/// The JSON keys whose values differ from run to run. Only their presence is compared.
const UNSTEADY_KEYS: [&str; 5] = ["bytes", "started_at", "updated_at", "seconds", "seconds_left"];

fn perform(folder: &Folder, step: &str) -> String {
    match step.split_once(' ').unwrap() {
        ("chomp", arguments) => chomp(folder, arguments),
        ("cat", file) => folder.read(file),
        ("sqlite3", rest) => {
            let (file, query) = rest.split_once(' ').unwrap();
            select(&rusqlite::Connection::open(folder.path(file)).unwrap(), query)
        }
        ("test", files) => {
            for file in files.strip_prefix("-s ").unwrap().split(' ') {
                assert!(folder.path(file).metadata().is_ok_and(|file| file.len() > 0), "{file} is absent or empty");
            }
            String::new()
        }
        ("cp", files) => {
            let (fixture, copy) = files.split_once(' ').unwrap();
            fs::copy(repository("tests/fixtures").join(fixture), folder.path(copy)).unwrap();
            String::new()
        }
        _ => panic!("unknown step: {step}"),
    }
}

fn chomp(folder: &Folder, arguments: &str) -> String {
    let (arguments, file) = arguments.rsplit_once(" > ").map_or((arguments, None), |(left, file)| (left, Some(file)));
    let mut ran = golden::chomp(folder, arguments);
    if let Some(file) = file {
        fs::write(folder.path(file), std::mem::take(&mut ran.stdout)).unwrap();
    }
    // The harness shows this only if the test fails.
    eprint!("$ chomp {arguments}\n{}", ran.stderr);
    match ran.code.expect("a signal ended it") {
        0 => ran.stdout,
        code => format!("{}[exit {code}]\n", ran.stdout),
    }
}

fn select(db: &rusqlite::Connection, query: &str) -> String {
    let literal = |value: ValueRef| match value {
        ValueRef::Null => "NULL".into(),
        ValueRef::Integer(number) => number.to_string(),
        ValueRef::Real(number) => format!("{number:?}"),
        ValueRef::Text(text) => format!("'{}'", String::from_utf8_lossy(text)),
        ValueRef::Blob(bytes) => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
    };
    let mut statement = db.prepare(query).unwrap();
    let (header, columns) = (statement.column_names().collect::<Vec<_>>().join("|"), statement.column_count());
    let cells = |row: &rusqlite::Row| Ok((0..columns).map(|at| literal(row.get_ref_unwrap(at))).collect::<Vec<_>>());
    statement.query_map([], cells).unwrap().fold(header, |text, row| text + "\n" + &row.unwrap().join("|")) + "\n"
}

/// Equality, except that objects may have gained keys.
fn json_keeps(current: &Value, released: &Value) -> bool {
    match (current, released) {
        (Value::Object(current), Value::Object(released)) => released.iter().all(|(key, value)| {
            current.get(key).is_some_and(|kept| UNSTEADY_KEYS.contains(&key.as_str()) || json_keeps(kept, value))
        }),
        (Value::Array(current), Value::Array(released)) => {
            current.len() == released.len() && current.iter().zip(released).all(|(kept, value)| json_keeps(kept, value))
        }
        _ => current == released,
    }
}

fn keeps(current: &str, released: &str) -> bool {
    let line_keeps = |(current, released): (&str, &str)| match [current, released].map(serde_json::from_str) {
        [Ok(current), Ok(released @ Value::Object(_))] => json_keeps(&current, &released),
        _ => current == released,
    };
    let [current, released] = [current, released].map(|text| text.split('\n'));
    current.clone().count() == released.clone().count() && current.zip(released).all(line_keeps)
}

/// Each step of a transcript, with the lines under it.
fn steps(transcript: &str) -> Vec<(&str, String)> {
    let mut steps: Vec<(&str, String)> = Vec::new();
    for line in transcript.split_inclusive('\n') {
        match line.strip_prefix("$ ") {
            Some(step) => steps.push((step.trim_end(), String::new())),
            None => steps.last_mut().unwrap().1 += line,
        }
    }
    steps
}

fn replay(name: &str) {
    let (folder, script) = (Folder::new(), golden::read(name));
    let current: Vec<_> = steps(&script).into_iter().map(|(step, _)| (step, perform(&folder, step))).collect();
    assert!(!current.is_empty());
    golden::record(name, &current.iter().map(|(step, output)| format!("$ {step}\n{output}")).collect::<String>());
    for ((step, current), (_, released)) in current.iter().zip(steps(&golden::read(name))) {
        assert!(keeps(current, &released), "{name}: $ {step}\nThe release gave:\n{released}\nThis gives:\n{current}");
    }
}

#[test]
fn enumerate_writes_the_same_files() {
    replay("enumerate.txt");
}

#[test]
fn csv_and_json_are_the_same() {
    replay("answers.txt");
}

#[test]
fn the_tables_and_views_are_the_same() {
    replay("schema.txt");
}

#[test]
fn exit_codes_are_the_same() {
    replay("exit_codes.txt");
}

#[test]
fn merges_and_cluster_plans_are_the_same() {
    replay("merge_and_cluster.txt");
}

#[test]
fn a_format_1_file_that_was_stopped_half_way_resumes() {
    replay("resume.txt");
}

#[test]
fn output_may_gain_json_keys_and_nothing_else() {
    let released = "{\"a\":[{\"b\":1}],\"seconds\":2}\nx,y\n";
    assert!(keeps("{\"a\":[{\"b\":1,\"c\":0}],\"d\":0,\"seconds\":3}\nx,y\n", released));
    for (old, new) in [("1", "\"1\""), ("\"b\"", "\"c\""), ("}]", "},2]"), ("seconds", "s"), ("y", "y,z"), ("y\n", "y")]
    {
        assert!(!keeps(&released.replace(old, new), released), "{new}");
    }
    assert!(!keeps("", released));
}
