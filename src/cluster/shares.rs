//! Shares the hooks of a search out among jobs.

use super::jobs::{Resources, SlurmJob};
use super::{Folder, Piece, Request};
use crate::cost::seconds_here;
use crate::fault::Result;
use crate::run::Search;
use crate::search::{Goal, Solved};
use crate::store::{FinishedShape, Store};

/// Unless the user names a number of jobs, there are enough for each to take about this long, up to this many.
const SECONDS_PER_SHARE: f64 = 600.0;
const MOST_SHARES: usize = 100;

/// One job for each share. A share keeps the hooks that it has solved and that are not merged yet.
pub(super) fn jobs(request: &Request, goal: &Goal, folder: Folder) -> Result<Vec<SlurmJob>> {
    let merged = Solved::in_file(&request.database)?;
    let earlier = folder.manifest_if_present()?.map_or(0, |manifest| manifest.shares.len());
    let mut kept = (0..earlier).map(|index| unmerged(folder, index, &merged)).collect::<Result<Vec<_>>>()?;
    while kept.pop_if(|shapes| shapes.is_empty()).is_some() {}
    let resources = Resources::new(request);
    let search = Search { goal: goal.clone(), keeps_positions: false, settings: resources.settings() };
    let driver = search.plan(merged.with(kept.concat()), &request.database);
    let driver = driver.and_then(|it| it.check_memory().map(|()| it)).map_err(|fault| resources.explain(fault))?;
    let (hooks, cpus) = (&driver.forecast().jobs[0], resources.cpus as f64);
    let cpu_seconds = |work| seconds_here(work, 1, driver.forecast().kernel);
    let usual = ((cpu_seconds(hooks.work()) / cpus / SECONDS_PER_SHARE).ceil() as usize).min(MOST_SHARES);
    let job = |index: usize| SlurmJob {
        hooks: kept.get(index).into_iter().flatten().map(|it| it.verdicts.shape.clone()).collect(),
        ..resources.job(Piece::share(index), hooks.memory_bytes())
    };
    let count = request.max_jobs.unwrap_or(usual).min(hooks.steps.len()).max(kept.len());
    let mut jobs: Vec<SlurmJob> = (0..count).map(job).collect();
    // In the order of the plan, so that each job starts on its most promising hooks.
    let mut work = vec![0.0_f64; jobs.len()];
    for step in &hooks.steps {
        if let Some((job, work)) = jobs.iter_mut().zip(&mut work).min_by(|a, b| a.1.total_cmp(b.1)) {
            *work += step.work_left(0);
            job.hooks.push(step.limit.clone());
            job.positions = job.positions.saturating_add(step.positions);
            job.bytes_to_add += step.lasting_bytes;
            job.cpu_seconds = cpu_seconds(*work);
            job.seconds = job.cpu_seconds / cpus;
        }
    }
    Ok(jobs)
}

fn unmerged(folder: Folder, index: usize, merged: &Solved) -> Result<Vec<FinishedShape>> {
    let store = Store::open_if_present(&folder.database(Piece::share(index)))?;
    let shapes = store.map(|store| store.shapes()).transpose()?.unwrap_or_default();
    Ok(shapes.into_iter().filter(|shape| !merged.holds(&shape.verdicts.shape)).collect())
}
