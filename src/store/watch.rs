//! Reading without SQLite's locks, for someone who may not make the files beside the database that hold them.
//!
//! That is sound only while nobody writes. So each step of each statement ends with a look at the
//! file, and fails with `SQLITE_INTERRUPT` once a writer has come.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use rusqlite::Connection;

use super::file::beside;
use crate::fault::Result;
use crate::tablebase::Interrupt;

/// A writer makes its log, and syncs a commit to it, before it touches the database. That takes far longer than this.
const LOOK_HOLDS_FOR: Duration = Duration::from_micros(50);

/// A database as it was at a moment when it had no log, and so no writer.
#[derive(Clone)]
pub(super) struct Watch {
    path: PathBuf,
    logs: [PathBuf; 2],
    stamp: (u64, SystemTime),
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}

impl Watch {
    /// `None` if the database has a log.
    pub(super) fn start(path: &Path) -> Option<Self> {
        let logs = ["-wal", "-journal"].map(|log| beside(path, log));
        Some(Self { path: beside(path, ""), logs, stamp: stamp(path)? }).filter(Self::is_undisturbed)
    }

    /// The logs come first: a writer that has removed its log has changed the stamp.
    fn is_undisturbed(&self) -> bool {
        !self.logs.iter().any(|log| log.exists()) && stamp(&self.path) == Some(self.stamp)
    }
}

/// Has a statement fail once a watched file has changed, or on the interrupt. It takes the one progress handler.
pub(super) fn guard(db: &mut Connection, watches: Vec<Watch>, interrupt: Interrupt) -> Result<()> {
    let instructions_between_calls = if watches.is_empty() { 1000 } else { 1 };
    let mut last_look = None::<Instant>;
    let must_stop = move || {
        let now = Instant::now();
        if last_look.is_none_or(|last| now - last > LOOK_HOLDS_FOR) {
            last_look = (interrupt.check().is_ok() && watches.iter().all(Watch::is_undisturbed)).then_some(now);
        }
        last_look.is_none()
    };
    Ok(db.progress_handler(instructions_between_calls, Some(must_stop))?)
}
