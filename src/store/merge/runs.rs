//! Merges the table of runs. A run keeps its `uid` everywhere, and gets a `run_id` in each file.

use std::collections::BTreeMap;

use rusqlite::params_from_iter;
use rusqlite::types::Value;

use crate::fault::Result;
use crate::store::Store;

const COLUMNS: &str = "uid, command, region, version, cpu, kernel, threads, memory_bytes, started_at, updated_at,
                       ended_at, ending, seconds, seconds_left, strip, positions_planned, positions_done";

pub(super) struct Run {
    id: i64,
    /// One for each of `COLUMNS`.
    values: Vec<Value>,
}

pub(super) fn read(store: &Store) -> Result<Vec<Run>> {
    let mut query = store.db.prepare(&format!("SELECT run_id, {COLUMNS} FROM runs ORDER BY run_id"))?;
    let count = query.column_count();
    let runs = query.query_map([], |row| {
        Ok(Run { id: row.get(0)?, values: (1..count).map(|column| row.get(column)).collect::<Result<_, _>>()? })
    })?;
    Ok(runs.collect::<Result<_, _>>()?)
}

/// It grows as a run goes on. 'killed' counts for little: it is a guess by the next run on a file,
/// and wrong if the row was copied from a live one.
fn age(table: &str) -> String {
    format!(
        "({table}.ended_at IS NOT NULL, {table}.positions_done, {table}.seconds, {table}.updated_at,
          {table}.ending IS NOT NULL)"
    )
}

/// Returns the target's `run_id` for each of the source's.
pub(super) fn fold(target: &Store, runs: &[Run]) -> Result<BTreeMap<i64, i64>> {
    let names = COLUMNS.split(',').map(str::trim);
    let places = names.clone().map(|_| "?").collect::<Vec<_>>().join(", ");
    let updates = names.skip(1).map(|name| format!("{name} = excluded.{name}")).collect::<Vec<_>>().join(", ");
    let mut upsert = target.db.prepare(&format!(
        "INSERT INTO runs ({COLUMNS}) VALUES ({places}) ON CONFLICT (uid) DO UPDATE SET {updates} WHERE {} > {}",
        age("excluded"),
        age("runs")
    ))?;
    let mut find = target.db.prepare("SELECT run_id FROM runs WHERE uid = ?")?;
    let ids = runs.iter().map(|run| {
        upsert.execute(params_from_iter(&run.values))?;
        Ok((run.id, find.query_row([&run.values[0]], |row| row.get(0))?))
    });
    ids.collect()
}
