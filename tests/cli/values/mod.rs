//! Nim-values and remoteness, in each command that has them.

mod enumerate;
mod play;
mod published;
mod sql;
#[cfg(unix)]
mod stopping;
mod stored;
mod verify;

use crate::support::Folder;
use crate::support::database::Database;

/// The table `nim_values` of a file, as any SQLite client sees it.
fn table(folder: &Folder, name: &str) -> String {
    Database::at(folder, name).ask("SELECT height, width, nim_value FROM nim_values ORDER BY 1, 2")
}

const DATABASE: &str = "data/chomp.db";
