//! Merges the table of runs. A run keeps its `uid` everywhere, and gets a `run_id` in each file.

use std::collections::BTreeMap;

use rusqlite::OptionalExtension;
use rusqlite::types::Value;

use crate::fault::Result;
use crate::store::Store;
use crate::store::schema::table_named;

pub(super) struct Run {
    id: i64,
    uid: String,
    age: Age,
    /// The whole row.
    values: Vec<Value>,
}

/// It grows as a run goes on. 'killed' counts for little: it is a guess by the next run on a file,
/// and wrong if the row was copied from a live one.
type Age = (bool, i64, f64, String, bool);
const AGE: &str = "ended_at IS NOT NULL, positions_done, seconds, updated_at, ending IS NOT NULL";

fn age_in(row: &rusqlite::Row) -> rusqlite::Result<Age> {
    row.try_into()
}

pub(super) fn read(store: &Store) -> Result<Vec<Run>> {
    let sql = format!("SELECT {AGE}, {} FROM main.runs ORDER BY run_id", table_named("runs")?.columns);
    store.rows(&sql, [], |row| {
        let values = (5..).map_while(|column: usize| row.get(column).ok()).collect();
        Ok(Run { id: row.get("run_id")?, uid: row.get("uid")?, age: age_in(row)?, values })
    })
}

/// Returns the target's `run_id` for each of the source's.
pub(super) fn fold(target: &Store, runs: &[Run]) -> Result<BTreeMap<i64, i64>> {
    let mut find = target.db.prepare(&format!("SELECT {AGE}, run_id FROM main.runs WHERE uid = ?"))?;
    let ids = runs.iter().map(|run| {
        let held = find.query_row([&run.uid], |row| Ok((age_in(row)?, row.get("run_id")?))).optional()?;
        let id = held.as_ref().map_or_else(|| target.next_run_id(), |&(_, id)| Ok(id))?;
        if held.is_none_or(|(age, _)| age < run.age) {
            target.delete("runs", "run_id = ?", &[&id])?;
            target.insert("runs", &[&[id.into()], &run.values[1..]].concat())?;
        }
        Ok((run.id, id))
    });
    ids.collect()
}
