//! How the asker, such as Python or an SQLite client, calls off a long question.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::fault::{Fault, Result};

const LOOK_EVERY: Duration = Duration::from_millis(50);

/// The default never interrupts.
#[derive(Clone, Default)]
pub(crate) struct Interrupt {
    is_wanted: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    last_look: Cell<Option<Instant>>,
}

impl Interrupt {
    /// `is_wanted` may be slow, and is called only on the thread that asked the question.
    #[cfg(any(test, feature = "extension", feature = "python"))]
    pub(crate) fn when(is_wanted: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_wanted: Some(Arc::new(is_wanted)), last_look: Cell::new(None) }
    }

    /// It costs about as much as reading the clock.
    pub(crate) fn check(&self) -> Result<()> {
        let Some(is_wanted) = &self.is_wanted else { return Ok(()) };
        if self.last_look.get().is_some_and(|last| last.elapsed() < LOOK_EVERY) {
            return Ok(());
        }
        if is_wanted() {
            return Err(Fault::Interrupted);
        }
        self.last_look.set(Some(Instant::now()));
        Ok(())
    }

    /// Runs work that has threads of its own, any of which may ask whether it is stopping.
    pub(crate) fn during<T: Send>(
        &self,
        work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> Result<T> + Send,
    ) -> Result<T> {
        if self.is_wanted.is_none() {
            return work(&|| false);
        }
        let (stopping, (working, ended)) = (AtomicBool::new(false), mpsc::channel::<()>());
        let is_stopping = || stopping.load(Ordering::Relaxed);
        thread::scope(|scope| {
            let worker = thread::Builder::new().spawn_scoped(scope, || {
                let _working = working;
                work(&is_stopping)
            });
            let worker = worker.map_err(Fault::no_threads)?;
            while !is_stopping() && ended.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                stopping.store(self.check().is_err(), Ordering::Relaxed);
            }
            let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            if is_stopping() { Err(Fault::Interrupted) } else { result }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_work_is_stopped_from_the_thread_that_asked() {
        let asker = thread::current().id();
        let endless = |is_stopping: &(dyn Fn() -> bool + Sync)| {
            while !is_stopping() {
                thread::sleep(Duration::from_millis(1));
            }
            Ok(())
        };
        let interrupt = Interrupt::when(move || thread::current().id() == asker);
        assert!(matches!(interrupt.during(endless), Err(Fault::Interrupted)));
        assert_eq!(Interrupt::when(|| false).during(|_| Ok(7)).unwrap(), 7);
    }
}
