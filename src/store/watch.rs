//! Reading without SQLite's locks, where the files beside the database that hold them cannot be made or shared.
//!
//! That is sound only while nobody writes. So each step of each statement ends with a look at the
//! file, and fails with `SQLITE_INTERRUPT` once a writer has come.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use rusqlite::Connection;

use super::file::beside;
use crate::fault::Result;
use crate::interrupt::Interrupt;

/// A writer makes its log, and syncs a commit to it, before it touches the database. That takes far longer than this.
const LOOK_HOLDS_FOR: Duration = Duration::from_micros(50);

/// A database as it was at a moment when its logs held nothing.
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

/// A reader makes a log too, but leaves it empty.
fn are_empty(logs: &[PathBuf]) -> bool {
    !logs.iter().any(|log| log.metadata().is_ok_and(|log| log.len() > 0))
}

impl Watch {
    /// `None` if one of the database's logs holds anything.
    pub(super) fn start(database: &Path) -> Option<Self> {
        let (path, logs) = (beside(database, ""), ["-wal", "-journal"].map(|log| beside(database, log)));
        are_empty(&logs).then(|| Some(Self { stamp: stamp(&path)?, path, logs }))?
    }

    /// The logs come first: a writer that has emptied its log has changed the stamp.
    fn is_undisturbed(&self) -> bool {
        are_empty(&self.logs) && stamp(&self.path) == Some(self.stamp)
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
