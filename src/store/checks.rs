//! What a command checks of a whole file before it builds on it, copies it or lets SQL read it.

use std::cell::RefMut;
use std::sync::Arc;

use super::Store;
use super::packed::Packed;
use crate::fault::{Fault, Result};
use crate::game::{Checked, Summaries};

/// What has passed its checks since someone else last changed the file.
#[derive(Default)]
pub(super) struct Passed {
    /// It differs after any such change.
    version: Option<(i64, u64)>,
    pub(super) seals: Vec<&'static str>,
    pub(super) boards: Option<Arc<Summaries>>,
    pub(super) packed: Option<Arc<Packed>>,
    pub(super) checked: Option<Arc<Checked>>,
    everything: bool,
}

impl Store {
    pub(super) fn passed(&self) -> Result<RefMut<'_, Passed>> {
        let others = self.db.prepare_cached("PRAGMA main.data_version")?.query_row([], |row| row.get(0))?;
        let version = Some((others, if self.is_lent { self.db.total_changes() } else { 0 }));
        let mut passed = self.passed.borrow_mut();
        if passed.version != version {
            *passed = Passed { version, ..Passed::default() };
        }
        Ok(passed)
    }

    /// Has a check see one moment, even on a connection that may begin no transaction.
    pub(super) fn pinned<T>(&self, check: impl FnOnce() -> Result<T>) -> Result<T> {
        let pinned = || {
            let mut pin = self.db.prepare("SELECT 1 FROM main.sqlite_master")?;
            let mut in_progress = pin.query([])?;
            in_progress.next()?;
            check()
        };
        pinned().map_err(|fault| fault.in_file(&self.path))
    }

    /// Every table but the chunks. The seals come last: the other checks name the board or the strip, and are all that
    /// a file of an earlier format has.
    pub(crate) fn check_tables(&self) -> Result<()> {
        self.pinned(|| {
            self.check_schema()?;
            self.ignoring_seals(|| {
                self.checked_boards()?;
                self.check_ledgers()?;
                self.check_belongs("shape_verdicts", "shape", "shapes")?;
                self.nim_rows()?;
                self.kept_strips()?;
                self.checked_known()
            })?;
            self.check_seals()?;
            self.check_packed()
        })
    }

    /// Fails if a row of the table has a key that no row of its owner has.
    pub(super) fn check_belongs(&self, table: &str, key: &str, owner: &str) -> Result<()> {
        let orphans = format!("SELECT 1 FROM main.{table} WHERE {key} NOT IN (SELECT {key} FROM main.{owner})");
        let refusal = || self.edited(&format!("the table {table} has a {key} that {owner} lacks"));
        self.rows(&orphans, [], |_| Err::<(), _>(refusal())).map(drop)
    }

    /// What `check_tables` finds wrong that a repair can mend.
    pub(crate) fn first_complaint(&self) -> Result<Option<String>> {
        match self.check_tables() {
            Err(Fault::Unsound { what, is_repairable: true, .. } | Fault::BadValues { flaw: what, .. }) => {
                Ok(Some(what))
            }
            checked => checked.map(|()| None),
        }
    }

    /// For those who are about to build on the positions.
    pub(crate) fn check_for_writing(&self) -> Result<()> {
        self.check_tables()?;
        self.check_ends_of_chunks()
    }

    /// For those who go on to read the tables of results by SQL, and so through any of their indexes.
    pub(crate) fn check_results(&self) -> Result<()> {
        self.pinned(|| {
            if self.passed()?.everything {
                return Ok(());
            }
            self.check_tables()?;
            for table in self.small_tables()? {
                let check = format!("PRAGMA main.integrity_check({table})");
                let verdict: String = self.db.query_row(&check, [], |row| row.get(0))?;
                if verdict != "ok" {
                    return Err(self.broken(&format!("SQLite finds fault with the table {table} ({verdict})")));
                }
            }
            self.searched_boards(&*self.checked_boards()?)?;
            self.passed()?.everything = true;
            Ok(())
        })
    }
}
