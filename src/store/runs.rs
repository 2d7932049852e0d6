//! The record of each run.

use rusqlite::params;
use rusqlite::types::Null;

use super::Store;
use super::rows::row;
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
    pub(crate) positions_planned: u64,
    pub(crate) positions_done: u64,
}

fn signed(count: u64) -> i64 {
    i64::try_from(count).unwrap_or(i64::MAX)
}

impl Store {
    /// Whether no run has been recorded in it or merged into it.
    pub(super) fn is_unused(&self) -> rusqlite::Result<bool> {
        self.db.query_row("SELECT count(*) = 0 FROM main.runs", [], |row| row.get(0))
    }

    pub(super) fn next_run_id(&self) -> Result<i64> {
        Ok(self.db.query_row("SELECT coalesce(max(run_id), 0) + 1 FROM main.runs", [], |row| row.get(0))?)
    }
}

/// Returns the new `run_id`.
pub(crate) fn begin_run(store: &Store, run: &RunSettings) -> Result<i64> {
    // Whoever holds the lock knows that no other run is alive.
    store.update("runs", "ending = 'killed'", "ending IS NULL", &[])?;
    let fresh = format!("SELECT lower(hex(randomblob(16))), {NOW}");
    let (uid, now): (String, String) = store.db.query_row(&fresh, [], |row| row.try_into())?;
    let (id, version) = (store.next_run_id()?, env!("CARGO_PKG_VERSION"));
    let [command, region, cpu, kernel, version, started, updated] =
        [&run.command, &run.region, &run.cpu, &run.kernel, version, &now, &now].map(str::to_owned);
    let [threads, memory, planned] = [run.threads as u64, run.memory_bytes, run.positions_planned].map(signed);
    let settings = row![id, uid, command, region, version, cpu, kernel, threads, memory, started, updated];
    store.insert("runs", &[&settings[..], row![Null, Null, 0, Null, Null, planned, 0]].concat())?;
    Ok(id)
}

pub(crate) fn update_run(store: &Store, run_id: i64, progress: &RunProgress) -> Result<()> {
    let set = format!(
        "seconds = round(?2, 3), seconds_left = round(?3), strip = ?4, positions_planned = ?5, positions_done = ?6,
         updated_at = {NOW}"
    );
    let [planned, done] = [progress.positions_planned, progress.positions_done].map(signed);
    let values = params![run_id, progress.seconds, progress.seconds_left, progress.strip, planned, done];
    store.update("runs", &set, "run_id = ?1", values).map(drop)
}

pub(crate) fn end_run(store: &Store, run_id: i64, ending: &str, seconds: f64) -> Result<()> {
    let set = format!(
        "ending = ?2, seconds = round(?3, 3), ended_at = {NOW}, updated_at = {NOW},
         seconds_left = CASE WHEN ?2 = 'done' THEN 0 ELSE seconds_left END"
    );
    store.update("runs", &set, "run_id = ?1", params![run_id, ending, seconds]).map(drop)
}
