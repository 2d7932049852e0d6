//! The run behind `chomp_census.enumerate`.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use clap::ValueEnum;
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;

use super::calls::detached;
use super::position::read_limit;
use crate::cli::{parse_duration, parse_size};
use crate::engine::locked;
use crate::fault::{Fault, Result};
use crate::run::Event;
use crate::store::{self, Journal};
use crate::{Census, Region};

/// Each amount is text, as on the command line.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct Options {
    max_squares: Option<String>,
    threads: Option<String>,
    memory: Option<String>,
    max_disk: Option<String>,
    time_limit: Option<String>,
    journal: Option<String>,
    work: Option<PathBuf>,
    results_only: bool,
    check: bool,
    with_positions: bool,
    nim_values: bool,
    keep_positions: bool,
}

fn option<T>(name: &str, text: Option<String>, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>> {
    let parse =
        |text: String| parse(&text).map_err(|advice| Fault::input(format!("{name} cannot be {text}; {advice}")));
    text.map(parse).transpose()
}

fn parse_count<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| "write a whole number above zero".into())
}

fn census(limits: Vec<crate::Position>, options: Options) -> Result<Census> {
    let (region, shapes) = Region::and_shapes(limits, option("max_squares", options.max_squares, parse_count)?)?;
    if region.is_none() && shapes.is_empty() {
        return Err(Fault::EmptyRegion);
    }
    let parse_journal = |text: &str| Journal::from_str(text, true).map_err(|_| "write wal or rollback".to_owned());
    let mut census = Census::over(region);
    census.shapes = shapes;
    census.settings.threads = option("threads", options.threads, parse_count)?;
    census.settings.memory = option("memory", options.memory, parse_size)?;
    census.settings.max_disk = option("max_disk", options.max_disk, parse_size)?;
    census.settings.time_limit = option("time_limit", options.time_limit, parse_duration)?;
    census.settings.journal = option("journal", options.journal, parse_journal)?;
    census.with_positions = options.with_positions;
    if options.results_only && (options.with_positions || options.keep_positions) {
        return Err(Fault::input("results_only keeps no positions; leave out with_positions and keep_positions"));
    }
    (census.results_only, census.settings.checks) = (options.results_only, options.check);
    let absolute = |work: PathBuf| std::path::absolute(&work).map_err(Fault::io("open", &work));
    census.settings.work = options.work.map(absolute).transpose()?;
    census.settings.command = Some(format!("(Python) enumerate {}", census.limits()));
    match (options.nim_values, options.keep_positions) {
        (false, false) => Ok(census),
        (true, false) => Ok(census.nim_values()),
        (true, true) => Ok(census.nim_values_of_every_position()),
        (false, true) => Err(Fault::input("keep_positions keeps their nim-values; add nim_values=True")),
    }
}

/// Returns how the run ended. `show` is given the share that is done, and what the run is waiting for, if anything.
///
/// If that or a signal handler raises, the run commits its work before the exception goes on.
#[pyfunction]
pub(super) fn run_census(
    py: Python<'_>,
    limits: Vec<Bound<'_, PyAny>>,
    db: PathBuf,
    options: Options,
    show: Py<PyAny>,
) -> PyResult<&'static str> {
    super::keep_locks_apart();
    let census = census(limits.iter().map(read_limit).collect::<PyResult<_>>()?, options)?;
    let db = std::path::absolute(&db).map_err(Fault::io("open", &db))?;
    if let Some(kind) = store::log_on_network(&db, census.settings.journal) {
        let warning = format!(
            "{} is on a network file system ({kind}), where two machines that open it at once can damage it; \
             add journal=\"rollback\" to make that safe",
            db.display()
        );
        py.import("warnings")?.call_method1("warn", (warning, py.get_type::<PyRuntimeWarning>(), 2))?;
    }
    let (fraction, raised) = (Mutex::new(0.0), Mutex::new(None));
    let report = |event: Event| {
        let waiting = match event {
            Event::Progress(progress) => {
                *locked(&fraction) = progress.fraction;
                String::new()
            }
            Event::Waiting(obstacle) => format!("waiting: {obstacle}; close it, and the run goes on"),
            _ => return,
        };
        let fraction = *locked(&fraction);
        let shown =
            Python::try_attach(|py| py.check_signals().and_then(|()| show.call1(py, (fraction, waiting)).map(drop)));
        if let Some(Err(error)) = shown {
            locked(&raised).get_or_insert(error);
            census.settings.interrupted.store(true, Ordering::Relaxed);
        }
    };
    let ending = detached(py, || census.plan(&db)?.run(&report))?.ending;
    locked(&raised).take().map_or(Ok(ending.name()), Err)
}
