//! Runs the tiles of a strip on rayon as they become ready.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::control::locked;
use super::schedule::{Job, Schedule};
use super::worker::{Shared, Worker};
use crate::fault::Result;

struct Queue<'a> {
    schedule: Schedule<'a>,
    idle_threads: usize,
}

pub(super) struct Crew<'a> {
    shared: &'a Shared<'a>,
    queue: Mutex<Queue<'a>>,
    /// One for each thread.
    workers: Vec<Mutex<Worker<'a>>>,
    /// The positions classified so far.
    pub(super) added: AtomicU64,
    pub(super) done_below: AtomicU64,
}

impl<'a> Crew<'a> {
    pub(super) fn new(shared: &'a Shared<'a>, schedule: Schedule<'a>, threads: usize, lanes: usize) -> Self {
        let queue = Mutex::new(Queue { schedule, idle_threads: threads });
        let workers = (0..threads).map(|_| Mutex::new(Worker::new(shared, lanes))).collect();
        Self { shared, queue, workers, added: AtomicU64::new(0), done_below: AtomicU64::new(0) }
    }

    /// Returns when the strip is done, or the run is stopping.
    pub(super) fn run(&self, threads: &rayon::ThreadPool) -> Result<()> {
        threads.scope(|scope| self.wake(scope, &mut locked(&self.queue)));
        Ok(())
    }

    fn next(&self, queue: &mut Queue<'a>) -> Option<Job<'a>> {
        if self.shared.control.is_stopping() { None } else { queue.schedule.next() }
    }

    /// Gives rayon a ready tile for each idle thread, and no more, so that low ranks go first.
    fn wake<'scope>(&'scope self, scope: &rayon::Scope<'scope>, queue: &mut Queue<'a>) {
        while queue.idle_threads > 0
            && let Some(job) = self.next(queue)
        {
            queue.idle_threads -= 1;
            scope.spawn(move |scope| {
                self.shared.control.guard(|| self.work(scope, job));
            });
        }
    }

    /// Works until no tile is left for this thread. It fills its spare lanes only when no other is idle.
    fn work<'scope>(&'scope self, scope: &rayon::Scope<'scope>, first: Job<'a>) -> Result<()> {
        let mut worker = locked(&self.workers[rayon::current_thread_index().unwrap_or(0)]);
        let mut next = worker.free_lane().zip(Some(first));
        loop {
            let done = match next {
                Some((lane, job)) => worker.begin(lane, job)?,
                None => worker.sweep(),
            };
            let mut queue = locked(&self.queue);
            if let Some(done) = done {
                queue.schedule.finish(done.ranks);
                self.added.fetch_add(done.added, Relaxed);
                self.done_below.store(queue.schedule.done_below(), Relaxed);
            }
            if !worker.is_idle() {
                self.wake(scope, &mut queue);
            }
            next = worker.free_lane().and_then(|lane| Some((lane, self.next(&mut queue)?)));
            if next.is_none() && worker.is_idle() {
                queue.idle_threads += 1;
                return Ok(());
            }
            self.wake(scope, &mut queue);
        }
    }
}
