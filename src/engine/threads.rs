//! Runs the tiles of a strip on rayon as they become ready.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::schedule::{Assignment, Schedule};
use super::worker::Worker;
use super::{Engine, locked};
use crate::fault::{Fault, Result};
use crate::sweep::Tables;

/// The threads that sweep. With no pool, the calling thread does.
pub(crate) struct Threads(Option<rayon::ThreadPool>);

impl Threads {
    pub(crate) fn new(count: usize) -> Result<Self> {
        let pool = (count > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(count).build());
        Ok(Self(pool.transpose().map_err(Fault::no_threads)?))
    }

    pub(crate) fn count(&self) -> usize {
        self.0.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    /// Does the work once on each thread.
    pub(crate) fn on_each<T: Send>(&self, work: impl Fn() -> T + Sync) -> Vec<T> {
        self.0.as_ref().map_or_else(|| vec![work()], |pool| pool.broadcast(|_| work()))
    }

    /// Returns when the strip is done, or the run is stopping, and says whether it is done.
    pub(super) fn run<'a>(
        &self,
        engine: &'a Engine<'a>,
        tables: &'a Tables<'a>,
        schedule: Schedule<'a>,
    ) -> Result<bool> {
        let team = Team {
            engine,
            queue: Mutex::new(Queue { schedule, idle_threads: self.count(), failure: None }),
            workers: (0..self.count()).map(|_| Mutex::new(Worker::new(engine, tables))).collect(),
        };
        match &self.0 {
            Some(pool) => pool.scope(|scope| team.wake(Some(scope), &mut locked(&team.queue))),
            None => team.guarded(None, None),
        }
        let mut queue = locked(&team.queue);
        queue.failure.take().map_or(Ok(queue.schedule.is_finished()), Err)
    }
}

struct Queue<'a> {
    schedule: Schedule<'a>,
    idle_threads: usize,
    /// The first error or panic, which stops the rest.
    failure: Option<Fault>,
}

struct Team<'a> {
    engine: &'a Engine<'a>,
    queue: Mutex<Queue<'a>>,
    /// One for each thread.
    workers: Vec<Mutex<Worker<'a>>>,
}

type Scope<'s, 'scope> = Option<&'s rayon::Scope<'scope>>;

impl<'a> Team<'a> {
    fn next(&self, queue: &mut Queue<'a>) -> Option<Assignment<'a>> {
        if queue.failure.is_some() || (self.engine.is_stopping)() { None } else { queue.schedule.next() }
    }

    /// Gives rayon a ready tile for each idle thread, and no more, so that low ranks go first.
    fn wake<'scope>(&'scope self, scope: Scope<'_, 'scope>, queue: &mut Queue<'a>) {
        while let Some(scope) = scope.filter(|_| queue.idle_threads > 0)
            && let Some(assignment) = self.next(queue)
        {
            queue.idle_threads -= 1;
            scope.spawn(move |scope| self.guarded(Some(scope), Some(assignment)));
        }
    }

    fn guarded<'scope>(&'scope self, scope: Scope<'_, 'scope>, first: Option<Assignment<'a>>) {
        let result = catch_unwind(AssertUnwindSafe(|| self.work(scope, first)));
        if let Err(fault) = result.unwrap_or_else(|_| Err(Fault::internal("a thread of the sweep failed"))) {
            locked(&self.queue).failure.get_or_insert(fault);
        }
    }

    /// Works until no tile is left for this thread. It fills its spare lanes only when no other is idle.
    fn work<'scope>(&'scope self, scope: Scope<'_, 'scope>, first: Option<Assignment<'a>>) -> Result<()> {
        let mut worker = locked(&self.workers[scope.and(rayon::current_thread_index()).unwrap_or(0)]);
        let (mut next, gauge) = (worker.free_lane().zip(first), self.engine.gauge);
        loop {
            let done = match next {
                Some((lane, assignment)) => worker.begin(lane, assignment)?,
                None => worker.sweep()?,
            };
            let mut queue = locked(&self.queue);
            if let Some(done) = done {
                queue.schedule.finish(done.ranks);
                gauge.added.fetch_add(done.added, Relaxed);
                gauge.done_below.store(queue.schedule.done_below(), Relaxed);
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
