//! Copies the write-ahead log into the database on a thread of its own, while the writer goes on committing.
//!
//! A commit is durable once it is in the log, so none waits for this. But the log starts again from its
//! beginning only when all of it is copied, so once it is long the writer lets this catch up.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use rusqlite::Connection;

use crate::fault::{Fault, Result};

/// Less than this is not worth two syncs.
const LEAST_BYTES: u64 = 2_000_000;

pub(super) struct Checkpointer {
    /// Dropping the sender ends the thread.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
    answers: Receiver<rusqlite::Result<()>>,
    unanswered: usize,
    /// What was committed since the last request, and since all of the log was last copied.
    unasked_bytes: u64,
    log_bytes: u64,
}

impl Checkpointer {
    pub(super) fn start(db: Connection) -> Result<Self> {
        let ((ask, requests), (answer, answers)) = (mpsc::channel(), mpsc::channel());
        let serve = move || {
            let checkpoint = |()| db.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()));
            let _ = requests.iter().try_for_each(|request| answer.send(checkpoint(request)));
        };
        let thread = std::thread::Builder::new().spawn(serve).map_err(Fault::no_threads)?;
        Ok(Self { thread: Some((ask, thread)), answers, unanswered: 0, unasked_bytes: 0, log_bytes: 0 })
    }

    /// The most that the database may yet grow by what is committed.
    pub(super) fn uncopied_bytes(&self) -> u64 {
        self.log_bytes
    }

    /// Call it before a commit of so many bytes, to keep the log within a length.
    pub(super) fn make_room(&mut self, bytes: u64, most: u64) -> Result<()> {
        while let Ok(answer) = self.answers.try_recv() {
            self.unanswered -= 1;
            answer?;
        }
        let is_copied = self.unanswered == 0 && self.unasked_bytes == 0;
        if is_copied || self.log_bytes + bytes > most { self.catch_up() } else { Ok(()) }
    }

    pub(super) fn note_commit(&mut self, bytes: u64) {
        self.log_bytes += bytes;
        self.unasked_bytes += bytes;
        if self.unasked_bytes >= LEAST_BYTES {
            self.ask();
        }
    }

    /// Waits until all is copied that no reader still needs in the log.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        if self.unasked_bytes > 0 {
            self.ask();
        }
        self.log_bytes = 0;
        while self.unanswered > 0 {
            self.unanswered -= 1;
            self.answers.recv().map_err(|_| Fault::internal("the thread that copies the log failed"))??;
        }
        Ok(())
    }

    fn ask(&mut self) {
        if let Some((ask, _)) = &self.thread {
            // A thread that has ended shows when its answer is awaited.
            let _ = ask.send(());
            (self.unanswered, self.unasked_bytes) = (self.unanswered + 1, 0);
        }
    }
}

impl Drop for Checkpointer {
    fn drop(&mut self) {
        if let Some((ask, thread)) = self.thread.take() {
            drop(ask);
            let _ = thread.join();
        }
    }
}
