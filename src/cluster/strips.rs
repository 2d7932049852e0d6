//! One job for each strip of a census.

use super::jobs::{BYTES_PER_SECOND, Resources, SlurmJob};
use super::{Folder, Piece, Request};
use crate::cost::{Cost, seconds_here};
use crate::fault::Result;
use crate::run::{Census, JobReport};
use crate::sweep::Kernel;
use crate::{Board, Region};

/// A check of every position is taken to cost this many sweeps.
const SWEEPS_PER_FULL_CHECK: f64 = 3.0;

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
        let full_check =
            if request.checks_in_full { SWEEPS_PER_FULL_CHECK * whole / resources.cpus as f64 } else { 0.0 };
        let solving = (cpu_seconds / resources.cpus as f64).max(bytes_to_add as f64 / BYTES_PER_SECOND);
        let seconds = solving + bytes / BYTES_PER_SECOND + full_check;
        let job = resources.job(Piece::Strip(strip), step.memory_bytes);
        jobs.push(SlurmJob { positions, seconds, cpu_seconds, bytes_to_add, bytes: bytes as u64, ..job });
    }
    Ok((jobs, shared.lasting_bytes() as f64))
}
