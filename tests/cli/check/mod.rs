//! The commands that check and combine databases.

#[cfg(unix)]
mod cluster;
mod database;
mod merge;
#[cfg(unix)]
mod slurm;
mod verify;
