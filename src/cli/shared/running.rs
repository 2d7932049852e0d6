//! Shows a run of any kind: its forecast, its progress, and its report.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::advice::worded;
use super::console;
use super::progress::Meter;
use super::summary::Summary;
use crate::cli::Exit;
use crate::fault::{Fault, Result};
use crate::report::Tables;
use crate::run::{Amount, Driver, Ending, Event, JobKind, JobReport, Progress, Reach, Report};
use crate::{Bite, Board, Error, Position, store, words};

/// Less goes unmentioned.
const NOTABLE_READ_BYTES: u64 = 1_000_000_000;

/// The strips of a job, or how many hooks it has.
fn steps_of(job: &JobReport) -> String {
    match job.kind {
        JobKind::Hooks => words::counted(job.steps.len() as u64, "hook"),
        _ if job.steps.is_empty() => "none".into(),
        _ => words::spaced(job.steps.iter().map(|step| &step.name)),
    }
}

fn facts(report: &Report, amount: impl Fn(&JobReport) -> Amount) -> Value {
    let seconds = |seconds: f64| (seconds * 1e3).round() / 1e3;
    let amounts: Vec<(JobKind, Amount)> = report.jobs.iter().map(|job| (job.kind, amount(job))).collect();
    let job = |(kind, it): &(JobKind, Amount)| json!({"job": kind.name(), "steps": it.steps, "positions": it.positions, "seconds": seconds(it.seconds)});
    json!({
        "positions": amounts[0].1.positions,
        "seconds": seconds(amounts.iter().map(|(_, it)| it.seconds).sum::<f64>().max(report.seconds)),
        "memory_bytes": report.memory_bytes(),
        "memory_budget_bytes": report.memory_budget,
        "threads": report.threads,
        "kernel": report.kernel.to_string(),
        "jobs": amounts.iter().map(job).collect::<Value>(),
    })
}

/// Ends a dry run. A run that would be refused is no failure of the dry run.
pub(in crate::cli) fn forecast(mut summary: Summary, driver: &Driver, refusal: Option<Fault>) -> Result<Exit> {
    let report = driver.forecast();
    let (budget, free) = (words::size(report.memory_budget), words::size(report.free_disk));
    for job in &report.jobs {
        let [positions, lasting, passing] = [job.positions(), job.lasting_bytes(), job.passing_bytes()];
        let all = words::size(report.schema_bytes + lasting.saturating_add(passing));
        let (steps, positions, disk) = (steps_of(job), words::count(positions), format!("{all} more ({free} is free)"));
        let largest = job.steps.iter().max_by_key(|step| step.positions).map(|step| &step.limit);
        let (steps, positions, disk) = match job.kind {
            JobKind::Outcomes => (format!("strips     {steps}"), format!("{positions} to classify"), disk),
            JobKind::Hooks => {
                let largest =
                    largest.map_or(String::new(), |it| format!(", of which the largest is {}", it.short_name()));
                let hooks = words::count(job.steps.len() as u64);
                (format!("hooks      {hooks}{largest}"), format!("{positions} to classify"), disk)
            }
            JobKind::NimValues => (
                format!("\nthen the nim-values\nstrips     {steps}"),
                format!("at most {positions} to value"),
                format!("{} more, and up to {} of checkpoints meanwhile", words::size(lasting), words::size(passing)),
            ),
        };
        summary.text += &format!(
            "{steps}\npositions  {positions}\nmemory     about {} (the budget is {budget})\ndisk       about {disk}\n\
             time       about {} on {}\n",
            words::size(job.memory_bytes()),
            words::time(report.seconds_for(job)),
            words::counted(report.threads as u64, "thread"),
        );
        if job.read_bytes() >= NOTABLE_READ_BYTES {
            summary.text += &format!(
                "reading    about {} of stored positions, which that time includes\n",
                words::size(job.read_bytes())
            );
        }
    }
    add_reach(&mut summary, driver.reach()?);
    add_doubts(&mut summary, report);
    let cause = |fault: &Fault| match fault {
        Fault::NoRoom { .. } | Fault::TooLittleDisk { .. } => "disk",
        Fault::TooLittleMemory { .. } | Fault::OverMemoryLimit { .. } => "memory",
        _ => "other",
    };
    let refused = refusal.as_ref().map(|fault| json!({"cause": cause(fault), "message": worded(fault)}));
    let planned = |job: &JobReport| Amount {
        steps: job.steps.len() as u64,
        positions: job.positions(),
        seconds: report.seconds_for(job),
    };
    summary.add("", facts(report, planned));
    let (disk, free) = (report.disk_bytes(), report.free_disk);
    summary.add("", json!({"disk_bytes": disk, "free_disk_bytes": free, "dry_run": true, "refusal": refused}));
    summary.add("", json!({"read_bytes": report.jobs[0].read_bytes()}));
    summary.print()?;
    refusal.inspect(|fault| console::say(format_args!("The run would be refused: {}.", worded(fault))));
    Ok(Exit::Done)
}

fn add_reach(summary: &mut Summary, reach: Option<Reach>) {
    let name = |limit: &Position| {
        if limit.is_board() { Board::around(limit).landscape().to_string() } else { limit.short_name() }
    };
    let (words, fact) = match reach {
        None => return summary.add("", json!({"reach": null})),
        Some(Reach::TheEnd) => ("the end".into(), "all".into()),
        Some(Reach::Short(None)) => ("nothing new".into(), "none".into()),
        Some(Reach::Short(Some(limit))) => (format!("about {}", name(&limit)), name(&limit)),
    };
    summary.add(format!("reach      {words}, within its limits\n"), json!({"reach": fact}));
}

fn add_doubts(summary: &mut Summary, report: &Report) {
    let doubts = report.extrapolated();
    let line =
        |&(figure, why)| format!("The {} is extrapolated: {why}.\n", if figure == "seconds" { "time" } else { "disk" });
    let figures = BTreeSet::from_iter(doubts.iter().map(|(figure, _)| figure));
    summary.add(doubts.iter().map(line).collect::<String>(), json!({"extrapolated": figures}));
}

/// Runs it, and shows how it goes.
pub(in crate::cli) fn run(driver: Driver, database: &Path) -> Result<Report> {
    let (meter, plan) = (Meter::new(), driver.forecast());
    let (threads, budget) = (words::counted(plan.threads as u64, "thread"), words::size(plan.memory_budget));
    let means = format!("{threads}, {} kernel, memory budget {budget}", plan.kernel);
    driver.run(&|event| match event {
        Event::Progress(progress) => meter.show(progress.fraction, || describe(&progress)),
        Event::Waiting(obstacle) => meter.warn(format_args!("waiting: {obstacle}; close it, and the run goes on")),
        Event::JobBegun(job) if job.steps.is_empty() => {}
        Event::JobBegun(job) => {
            let verb = if job.kind == JobKind::NimValues { "computing the nim-values of" } else { "solving" };
            let positions = words::counted(job.positions(), "position");
            meter.say(format_args!("{verb} {} into {}: {positions}, {means}", steps_of(job), database.display()));
        }
        Event::Finished(strip) => meter.say(format_args!("finished {strip}")),
        Event::Remark(remark) => meter.say(remark),
        Event::SeveralMoves(board, wins) => meter.say(announcement(board, wins)),
    })
}

fn describe(progress: &Progress) -> String {
    let (step, rate) = (&progress.step, words::roughly(progress.positions_per_second));
    let eta = progress.seconds_left.map_or(String::new(), |seconds| format!(", ETA {}", words::time(seconds.ceil())));
    match progress.resuming {
        _ if step.is_empty() => "checking the database".into(),
        Some(share) => format!("{step}: resuming, {:.0}% of the stored work read back", 100.0 * share),
        None => format!("{step}, {rate} positions/s{eta}"),
    }
}

pub(in crate::cli) fn announcement(board: Board, wins: &[Bite]) -> String {
    match wins.len() {
        ..=2 => format!("{board} has several winning first moves: {}", words::spaced(wins)),
        count => format!("*** {board} HAS AT LEAST {count} WINNING FIRST MOVES: {} ***", words::spaced(wins)),
    }
}

/// Adds what the run did, in one line.
pub(in crate::cli) fn add_report(summary: &mut Summary, report: &Report, database: &Path) {
    let did = |(at, job): (usize, &JobReport)| {
        let done = job.done.or((at == 0 || report.ending == Ending::Done).then(Amount::default))?;
        let (positions, time) = (done.positions, words::time(done.seconds));
        Some(match job.kind {
            JobKind::Outcomes => format!("Classified {} in {time}", words::counted(positions, "new position")),
            JobKind::NimValues => format!(", and valued {} in {time}", words::count(positions)),
            JobKind::Hooks => {
                let (hooks, positions) =
                    (words::counted(done.steps, "new hook"), words::counted(positions, "position"));
                format!("Solved {hooks} with {positions} in {time}")
            }
        })
    };
    let (did, bytes) =
        (report.jobs.iter().enumerate().filter_map(did).collect::<String>(), store::bytes_on_disk(database));
    let text = format!("{did}. {} takes {}.\n", database.display(), words::size(bytes));
    summary.add(text, facts(report, |job| job.done.unwrap_or_default()));
    summary.add("", json!({"disk_bytes": bytes, "dry_run": false, "tables": null}));
}

/// Ends a run, and any try at writing its tables. Its work is stored either way, so its summary is printed.
pub(in crate::cli) fn conclude(
    mut summary: Summary,
    ending: Ending,
    tables: Option<(&Tables, Result<()>)>,
) -> Result<Exit> {
    match tables {
        None => {}
        Some((Tables { folder, .. }, Ok(()))) => {
            summary
                .add(format!("The tables are in {}.\n", folder.display()), json!({"tables": folder.to_string_lossy()}));
        }
        // Once it is resumed, it may come to hold all that the earlier tables do.
        Some((_, Err(fault))) if ending != Ending::Done && fault.is(Error::Input) => {
            console::say(format_args!("chomp: {}", worded(&fault)));
        }
        Some((_, Err(fault))) => return summary.conclude(ending).and(Err(fault)),
    }
    summary.conclude(ending)
}
