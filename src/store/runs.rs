//! The record of each run.

use rusqlite::params;

use super::Store;
use crate::fault::Result;

const NOW: &str = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')";

pub(crate) struct RunSettings {
    pub(crate) command: String,
    pub(crate) region: String,
    pub(crate) cpu: String,
    pub(crate) kernel: String,
    pub(crate) threads: usize,
    pub(crate) memory_bytes: u64,
    pub(crate) positions_planned: u64,
}

pub(crate) struct RunProgress {
    pub(crate) seconds: f64,
    pub(crate) seconds_left: Option<f64>,
    /// Its height, if it is a strip of boards.
    pub(crate) strip: Option<u32>,
    pub(crate) positions_added: u64,
}

fn signed(count: u64) -> i64 {
    i64::try_from(count).unwrap_or(i64::MAX)
}

impl Store {
    /// Whether no run has been recorded in it or merged into it.
    pub(super) fn is_unused(&self) -> rusqlite::Result<bool> {
        self.db.query_row("SELECT count(*) = 0 FROM runs", [], |row| row.get(0))
    }
}

/// Returns the new `run_id`.
pub(crate) fn begin_run(store: &Store, run: &RunSettings) -> Result<i64> {
    // Whoever holds the lock knows that no other run is alive.
    store.db.execute("UPDATE runs SET ending = 'killed' WHERE ending IS NULL", [])?;
    store.db.execute(
        &format!(
            "INSERT INTO runs (uid, command, region, version, cpu, kernel, threads, memory_bytes,
                               positions_planned, started_at, updated_at)
             VALUES (lower(hex(randomblob(16))), ?, ?, ?, ?, ?, ?, ?, ?, {NOW}, {NOW})"
        ),
        params![
            run.command,
            run.region,
            env!("CARGO_PKG_VERSION"),
            run.cpu,
            run.kernel,
            run.threads as i64,
            signed(run.memory_bytes),
            signed(run.positions_planned)
        ],
    )?;
    Ok(store.db.last_insert_rowid())
}

pub(crate) fn update_run(store: &Store, run_id: i64, progress: &RunProgress) -> Result<()> {
    let mut update = store.db.prepare_cached(&format!(
        "UPDATE runs SET seconds = round(?, 3), seconds_left = round(?), strip = ?,
                         positions_done = positions_done + ?, updated_at = {NOW} WHERE run_id = ?"
    ))?;
    let added = signed(progress.positions_added);
    update.execute(params![progress.seconds, progress.seconds_left, progress.strip, added, run_id])?;
    Ok(())
}

pub(crate) fn replan_run(store: &Store, run_id: i64, positions_planned: u64) -> Result<()> {
    store.db.execute("UPDATE runs SET positions_planned = ? WHERE run_id = ?", [signed(positions_planned), run_id])?;
    Ok(())
}

pub(crate) fn end_run(store: &Store, run_id: i64, ending: &str, seconds: f64) -> Result<()> {
    let update = format!(
        "UPDATE runs SET ending = ?1, seconds = round(?2, 3), ended_at = {NOW}, updated_at = {NOW},
                         seconds_left = CASE WHEN ?1 = 'done' THEN 0 ELSE seconds_left END WHERE run_id = ?3"
    );
    store.db.execute(&update, params![ending, seconds, run_id])?;
    Ok(())
}
