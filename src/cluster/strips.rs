//! One job for each strip of a census.

use super::jobs::{Resources, SlurmJob};
use super::{Folder, Piece, Request};
use crate::cost::estimate::{SWEEPS_PER_CHECK, WRITER_BYTES_PER_SECOND};
use crate::cost::{Cost, seconds_here};
use crate::fault::Result;
use crate::run::{Census, JobReport, Settings, Tasks};
use crate::sweep::Kernel;
use crate::{Board, Region};

/// With the bytes that the strips add to the request's database.
pub(super) fn jobs(request: &Request, region: &Region, folder: Folder) -> Result<(Vec<SlurmJob>, f64)> {
    let (resources, kernel) = (Resources::new(request), Kernel::chosen()?);
    let forecast = |region: Region, database: std::path::PathBuf| -> Result<JobReport> {
        let census = Census { settings: resources.settings(), ..Census::new(region) };
        Ok(census.plan(&database).map_err(|fault| resources.explain(fault))?.forecast().jobs[0].clone())
    };
    let (mut jobs, shared) = (Vec::new(), forecast(region.clone(), request.database.clone())?);
    for step in &shared.steps {
        let strip = Board::around(&step.limit);
        let own = forecast(Region::new(&[strip], None)?, folder.database(Piece::Strip(strip)))?;
        // A job starts from its own database together with the shared one.
        let (positions, work) = if own.positions() <= step.positions {
            (own.positions(), own.work())
        } else {
            (step.positions, step.work_left(0))
        };
        let (bytes, bytes_to_add) = (Cost::of_board(strip).disk_bytes, own.lasting_bytes());
        let [cpu_seconds, whole] = [work, step.work_left(0)].map(|work| seconds_here(work, 1, kernel));
        let full_check = if request.checks_in_full { SWEEPS_PER_CHECK * whole / resources.cpus as f64 } else { 0.0 };
        let solving = (cpu_seconds / resources.cpus as f64).max(bytes_to_add as f64 / WRITER_BYTES_PER_SECOND);
        let seconds = solving + bytes / WRITER_BYTES_PER_SECOND + full_check;
        let job = resources.job(Piece::Strip(strip), step.memory_bytes);
        jobs.push(SlurmJob { positions, seconds, cpu_seconds, bytes_to_add, bytes: bytes as u64, ..job });
    }
    Ok((jobs, shared.lasting_bytes() as f64))
}

/// The strips of the one job whose nodes share them.
pub(super) fn in_waves(request: &Request, region: &Region, folder: Folder, nodes: u16) -> Result<Vec<SlurmJob>> {
    let (resources, tasks) = (Resources::new(request), Some(Tasks::counted(nodes.into())));
    let settings =
        Settings { checks: request.checks_in_full, work: Some(folder.work()), tasks, ..resources.settings() };
    let census = Census { settings, ..Census::new(region.clone()).results_only() };
    let driver = census.plan(&request.database).map_err(|fault| resources.explain(fault))?;
    driver.check_folder()?;
    let report = driver.forecast();
    let job = |step: &crate::run::Estimate| SlurmJob {
        positions: step.positions,
        seconds: step.seconds(resources.cpus, report.kernel),
        cpu_seconds: seconds_here(step.work_left(0) * step.tasks_busy, 1, report.kernel),
        bytes_to_add: step.disk_bytes(),
        read_bytes: step.read_bytes,
        // What a task does not use holds the pieces that it reads.
        ..resources.job(Piece::Strip(Board::around(&step.limit).landscape()), u64::MAX)
    };
    Ok(report.jobs[0].steps.iter().map(job).collect())
}
