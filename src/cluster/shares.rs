//! Shares the hooks of a search out among jobs.

use super::jobs::{ASSUMED_CPUS, Job, Memory};
use super::{Folder, Piece, Request};
use crate::Position;
use crate::cost::seconds_here;
use crate::fault::Result;
use crate::run::{Census, Search};
use crate::search::{Goal, Solved};
use crate::store::{FinishedShape, Store};

/// Unless the user names a number of jobs, there are enough for each to take about this long, up to this many.
const SECONDS_PER_SHARE: f64 = 600.0;
const MOST_SHARES: usize = 100;

/// One job for each share. A share keeps the hooks that it has solved and that are not merged yet.
pub(super) fn jobs(request: &Request, goal: &Goal, folder: Folder) -> Result<Vec<Job>> {
    let merged = Solved::in_file(&request.database)?;
    let earlier = folder.manifest_if_present()?.map_or(0, |manifest| manifest.shares.len());
    let mut kept = (0..earlier).map(|index| unmerged(folder, index, &merged)).collect::<Result<Vec<_>>>()?;
    while kept.pop_if(|shapes| shapes.is_empty()).is_some() {}
    let (cpus, memory) = (request.cpus.unwrap_or(ASSUMED_CPUS), Memory::new(request));
    let settings = Census { runs_elsewhere: true, ..Census::over(None).threads(cpus).memory(memory.most) };
    let search = Search { goal: goal.clone(), keeps_positions: false, settings };
    let prepared = search.prepare(&merged.with(kept.concat()), &request.database);
    let prepared = prepared.and_then(|it| it.hardest.check_memory().map(|()| it)).map_err(|it| memory.explain(it))?;
    let cpu_seconds = |work| seconds_here(work, 1, prepared.hardest.kernel);
    let seconds = cpu_seconds(prepared.steps.iter().map(|step| step.work).sum()) / cpus as f64;
    let wanted = request.max_jobs.unwrap_or(((seconds / SECONDS_PER_SHARE).ceil() as usize).min(MOST_SHARES));
    let budget = memory.budget(prepared.peak_memory()?);
    let job = |index: usize| Job {
        piece: Piece::share(index),
        hooks: kept.get(index).into_iter().flatten().map(|it| it.verdicts.shape.clone()).collect::<Vec<Position>>(),
        positions: 0,
        seconds: 0.0,
        cpu_seconds: 0.0,
        bytes_to_add: 0,
        bytes: 0,
        budget,
        memory: budget + memory.spare,
        lane: 0,
    };
    let mut jobs: Vec<Job> = (0..wanted.min(prepared.steps.len()).max(kept.len())).map(job).collect();
    // In the order of the plan, so that each job starts on its most promising hooks.
    let mut work = vec![0.0_f64; jobs.len()];
    for step in &prepared.steps {
        if let Some((job, work)) = jobs.iter_mut().zip(&mut work).min_by(|a, b| a.1.total_cmp(b.1)) {
            *work += step.work;
            job.hooks.push(step.shape.clone());
            job.positions = job.positions.saturating_add(step.positions);
            job.bytes_to_add += step.record_bytes();
            job.cpu_seconds = cpu_seconds(*work);
            job.seconds = job.cpu_seconds / cpus as f64;
        }
    }
    Ok(jobs)
}

fn unmerged(folder: Folder, index: usize, merged: &Solved) -> Result<Vec<FinishedShape>> {
    let store = Store::open_if_present(&folder.database(Piece::share(index)))?;
    let shapes = store.map(|store| store.shapes()).transpose()?.unwrap_or_default();
    Ok(shapes.into_iter().filter(|shape| !merged.holds(&shape.verdicts.shape)).collect())
}
