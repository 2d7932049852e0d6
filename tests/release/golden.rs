//! The golden files, and the program that is compared with them or records them.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use crate::support::{Folder, Ran, repository};

fn recorder() -> Option<PathBuf> {
    env::var_os("CHOMP_RECORD_WITH").map(PathBuf::from)
}

fn path(name: &str) -> PathBuf {
    repository("tests/release/golden").join(name)
}

pub fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

/// Replaces the golden file, but only if the released binary gave the text.
pub fn record(name: &str, text: &str) {
    if recorder().is_some() {
        fs::write(path(name), text).unwrap();
    }
}

pub fn chomp(folder: &Folder, arguments: &str) -> Ran {
    let Some(released) = recorder() else { return folder.run(arguments) };
    let mut command = Command::new(released);
    command.args(shlex::split(arguments).unwrap()).current_dir(folder.path("")).env_remove("CHOMP_DB");
    command.output().unwrap().into()
}
