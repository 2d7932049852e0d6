//! The commands that check and combine databases.

mod database;
mod merge;
mod verify;
