//! The published results, and the script that makes them.

mod finished;
mod pages;
mod script;
mod searched;

use std::fs;
use std::process::Command;

use crate::support::{Folder, Ran, repository};

fn committed(name: &str) -> String {
    fs::read_to_string(repository("results/frontier").join(name)).unwrap()
}

/// The lines under the header. A check of each would pass if there were none, so there must be some.
#[track_caller]
fn rows(csv: &str) -> Vec<&str> {
    let rows: Vec<&str> = csv.lines().skip(1).collect();
    assert!(!rows.is_empty(), "no rows in {csv:?}");
    rows
}

const PAGES: [&str; 2] = ["README.md", "results/frontier/README.md"];

fn files_in(folder: &str) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(repository(folder)).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file());
    entries.map(move |entry| format!("{folder}/{}", entry.file_name().display()))
}

/// The script writes beside itself, so it runs in a copy of what it needs.
fn with_the_script(more: &[String]) -> Folder {
    let folder = Folder::new();
    let listed = ["scripts", "scripts/frontier_jobs", "scripts/frontier_pages", "data/published"].map(files_in);
    let named = PAGES.into_iter().chain(["docs/performance.md"]).map(ToString::to_string);
    for file in listed.into_iter().flatten().chain(named).chain(more.iter().cloned()) {
        fs::create_dir_all(folder.path(&file).parent().unwrap()).unwrap();
        fs::copy(repository(&file), folder.path(&file)).unwrap();
    }
    folder
}

#[track_caller]
fn run_script(folder: &Folder, arguments: &str, code: i32) -> Ran {
    let mut python = Command::new("python3");
    python.arg(folder.path("scripts/frontier.py")).args(["--chomp", env!("CARGO_BIN_EXE_chomp")]);
    let ran: Ran = python.args(shlex::split(arguments).unwrap()).output().unwrap().into();
    assert!(ran.code == Some(code) && !ran.stderr.contains("Traceback"), "{ran:#?}");
    ran
}

/// A folder whose default database is this packed one.
pub fn unpacked(packed: &std::path::Path) -> Folder {
    const UNPACK: &str = "import lzma, sys; sys.stdout.buffer.write(lzma.open(sys.argv[1]).read())";
    let ran = Command::new("python3").args(["-c", UNPACK]).arg(packed).output().unwrap();
    assert!(ran.status.success());
    Folder::with_files(&ran.stdout, &[])
}
