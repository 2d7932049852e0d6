//! The main job.

mod files;
mod limits;
mod results;
#[cfg(unix)]
mod stopping;

use std::collections::BTreeMap;

use crate::support::Folder;

/// Every table in a folder.
fn tables(folder: &Folder, name: &str) -> BTreeMap<String, String> {
    let names = std::fs::read_dir(folder.path(name)).unwrap().map(|file| file.unwrap().file_name());
    let names = names.map(|file| file.into_string().unwrap()).filter(|file| !file.ends_with(".chomp"));
    names.map(|file| (file.clone(), folder.read(&format!("{name}/{file}")))).collect()
}

/// The tables of one unbroken run.
fn unbroken(limits: &str) -> BTreeMap<String, String> {
    tables(&Folder::solved(&format!("{limits} --out out")), "out")
}

fn number(folder: &Folder, query: &str) -> i64 {
    folder.sqlite().query_row(query, [], |row| row.get(0)).unwrap()
}
