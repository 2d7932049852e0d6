//! `chomp verify`: checks a database without trusting the solver.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use serde_json::json;

use super::shared::advice::repair_of;
use super::shared::args::{parse_duration, parse_size};
use super::shared::progress::Meter;
use super::shared::summary::{Format, Summary};
use super::shared::{console, watchdog};
use super::{Context, Exit};
use crate::Position;
use crate::fault::Result;
use crate::run::Ending;
use crate::verify::{Check, Limit, MAX_THREADS, Notable, Options, Report, Score, Unstored, verify};
use crate::words;

const NOTABLE_MOVES: usize = 3;

/// Each check with its name, and the unit of its amount.
const CHECKS: [(Check, &str, &str); 16] = [
    (Check::Rows, "plain tables are consistent", "row"),
    (Check::Chunks, "checksums, and no gap or overlap", "chunk"),
    (Check::Tallies, "strip tallies equal the packed data", "P-position"),
    (Check::Boards, "counts and moves equal the packed data", "board"),
    (Check::Verdicts, "verdicts equal the packed data", "shape"),
    (Check::FirstMoves, "definition, at every first move", "move"),
    (Check::Samples, "definition, on random samples", "position"),
    (Check::Full, "definition, on every position (--full)", "position"),
    (Check::Mirrors, "stored transposes agree", "pair"),
    (Check::Overlaps, "overlapping strips agree", "pair"),
    (Check::Agreement, "shapes agree with all other results", "shape"),
    (Check::NimStorage, "nim-values are whole", "value"),
    (Check::NimZeros, "nim-value 0 is P", "value"),
    (Check::NimMex, "nim-values, by the mex rule", "value"),
    (Check::Theorems, "theorems", "case"),
    (Check::Published, "published figures", "figure"),
];

/// Check the database against the definition of the game, the theorems and published figures
///
/// It shares no solving code with `enumerate`, reads every stored P-position once, and may run
/// while `enumerate` does. It exits 1 on any mismatch, and names the position.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  chomp verify                              every chunk, board and first move, and random samples
  chomp verify --samples 5000 --seed 7      more samples, and other ones
  chomp verify --full 12                    also the definition on every position within 12x12
  chomp verify --full all                   the definition on every stored position: a proof")]
pub(super) struct Verify {
    /// How many random positions of each strip to check by the definition
    #[arg(long, value_name = "N", default_value_t = 200)]
    samples: u32,
    /// The seed of the random samples
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Check the definition on every stored position within this limit, such as 12 or 5x40, or `all`;
    /// the same command resumes a check that was stopped
    #[arg(long, value_name = "LIMIT")]
    full: Vec<String>,
    /// How many threads check [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,
    /// The most memory to use with --full, such as 4G [default: half of what the process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Stop after this much time, such as 8h
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "full")]
    time_limit: Option<Duration>,
    /// How to write the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Verify {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let limit = |text: &String| match text.eq_ignore_ascii_case("all") {
            true => Ok(Limit::All),
            false => Ok(Limit::Within(Position::from_limit(text)?)),
        };
        let options = Options {
            samples: self.samples.into(),
            seed: self.seed,
            full: self.full.iter().map(limit).collect::<Result<_>>()?,
            threads: self.threads.map(usize::from),
            memory: self.memory,
            deadline: self.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            interrupted: super::interrupted(self.time_limit)?,
            notable_moves: NOTABLE_MOVES,
        };
        let (meter, started) = (Meter::new(), Instant::now());
        let report = verify(&context.db, &options, &|stage, share| {
            // The checks before the full one keep no place, so they get a moment longer to reach it.
            let is_late = options.deadline.is_some_and(|deadline| deadline.elapsed() > watchdog::GRACE);
            options.interrupted.fetch_or(is_late, Ordering::Relaxed);
            meter.show(share, || stage.to_string());
        })?;
        drop(meter);
        let mut summary = Summary::new("verify", &context.db, self.format);
        summary.add("", json!({"passed": false, "seconds": started.elapsed().as_secs_f64()}));
        let is_late = options.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let stopped = if is_late { Ending::TimeLimit } else { Ending::Signal };
        let Some(report) = report else {
            console::say("The checks that come before the full one were not finished, and will start again.");
            return summary.conclude(stopped);
        };
        let text = format!("{}\n{}", table(&report), remarks(&report, &context.db, self.seed));
        let checks = CHECKS.map(|(check, _, unit)| {
            let Score { checked, mismatches, examples } = report.findings.score(check);
            let name = format!("{check:?}").to_lowercase();
            json!({"check": name, "amount": checked, "unit": unit, "mismatches": mismatches, "examples": examples})
        });
        let passed = report.findings.mismatches() == 0 && !report.full.is_stopped;
        summary.add(&text, json!({"passed": passed, "checks": checks, "text": text}));
        let Some(first) = report.findings.examples().next() else {
            report
                .full
                .unsaved
                .iter()
                .for_each(|why| console::say(format_args!("It could not keep the place: {why}.")));
            return summary.conclude(if passed { Ending::Done } else { stopped });
        };
        _ = summary.conclude(Ending::Done);
        let (database, remedy) = (context.db.display(), remedy(&report, &context.db));
        console::say(format_args!("chomp: {database} failed its checks: {first}; {remedy}"));
        Ok(Exit::Failed)
    }
}

fn remedy(report: &Report, database: &Path) -> String {
    let failed = |checks: &[Check]| checks.iter().any(|&check| report.findings.score(check).mismatches > 0);
    if failed(&[Check::FirstMoves, Check::Samples, Check::Full, Check::Mirrors, Check::Overlaps]) {
        "its positions are wrong, so restore a backup, or enumerate into a new file".into()
    } else if failed(&[Check::Chunks]) {
        format!("{} recomputes damaged chunks", repair_of(database))
    } else if failed(&[Check::Rows, Check::Tallies, Check::Boards, Check::Verdicts]) {
        format!("{} rebuilds its tables from the positions", repair_of(database))
    } else if failed(&[Check::NimStorage]) {
        format!("{} removes damaged nim-values", repair_of(database))
    } else {
        "restore a backup, or enumerate into a new file".into()
    }
}

fn table(report: &Report) -> String {
    let mut text = format!("{:<40}{:>15}{:14}result\n", "check", "amount", "");
    let values = report.findings.score(Check::NimStorage);
    let has_values = values.checked + values.mismatches > 0;
    for (check, name, unit) in CHECKS {
        let score = report.findings.score(check);
        if (unit == "shape" && report.shapes == 0) || (unit == "value" && !has_values) {
            continue;
        }
        let result = match (score.checked, score.mismatches) {
            (_, 0) if check == Check::Full && report.full.is_stopped => "stopped".into(),
            (0, 0) => "not checked".into(),
            (_, 0) => "ok".into(),
            (_, count) => format!("FAILED: {}", words::counted(count, "mismatch")),
        };
        let unit = words::plural(score.checked, unit);
        text += &format!("{name:<40}{:>15} {unit:<13}{result}\n", words::count(score.checked));
        score.examples.iter().for_each(|example| text += &format!("  - {example}\n"));
    }
    text
}

fn joined<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn in_strips(strips: &[impl std::fmt::Display]) -> String {
    format!("{} {}", words::plural(strips.len() as u64, "strip"), joined(strips))
}

fn remarks(report: &Report, database: &Path, seed: u64) -> String {
    let mut lines: Vec<String> = report.notable.iter().map(describe_notable).collect();
    if report.notable.is_empty() {
        lines.push("No board has three or more winning first moves.".into());
    } else if report.notable.iter().all(|notable| !notable.strips.is_empty()) {
        lines.push("So every board with three or more winning first moves had each of its first moves checked.".into());
    }
    if !report.full.proved.is_empty() {
        let parts = report.full.proved.iter().map(|(strip, limit)| format!("{limit} in strip {strip}"));
        lines.push(format!("Every position was checked of {}.", joined(parts)));
        if report.past_widths > 0 {
            let past = words::counted(report.past_widths, "position");
            lines.push(format!("Past those widths, an unfinished run has stored {past}, which no answer uses yet."));
        }
    }
    if !report.recomputed.is_empty() {
        let limits = joined(report.recomputed.iter().map(Position::short_name));
        lines.push(format!("Every stored nim-value was recomputed within {limits}."));
    }
    if report.full.resumed > 0 {
        let resumed = words::counted(report.full.resumed, "position");
        lines.push(format!("An earlier command had checked {resumed}, whose chunks have not changed since."));
    }
    for square in &report.derived {
        let oblong = square.rests_on();
        lines.push(format!("{square} is not stored: it follows by a theorem from {oblong}, which is."));
    }
    if report.summaries.all > 0 {
        lines.push(format!(
            "Summaries only, without their positions: {}. They were checked against the theorems and the published \
             figures,\nbut cannot be checked by the definition here{}",
            words::counted(report.summaries.all, "board"),
            full_check_of(report.summaries, "enumerate")
        ));
    }
    if report.packed > 0 {
        let boards = words::counted(report.packed, "board");
        lines.push(format!("Packed summaries: {boards}. They were checked against their seal and the listed boards."));
    }
    if report.shape_summaries.all > 0 {
        lines.push(format!(
            "Verdicts only, without their positions: {}. They were checked against their checksums and the other \
             results,\nbut cannot be checked by the definition here{}",
            words::counted(report.shape_summaries.all, "shape"),
            full_check_of(report.shape_summaries, "search")
        ));
    }
    if !report.damaged_strips.is_empty() {
        lines.push(format!(
            "Nothing more was checked in {}, for its damaged chunks.",
            in_strips(&report.damaged_strips)
        ));
    }
    let verdict = match report.findings.mismatches() {
        0 if report.full.is_stopped => "is not yet checked in full".into(),
        0 => "passed".into(),
        count => format!("FAILED with {}", words::counted(count, "mismatch")),
    };
    let shapes =
        if report.shapes > 0 { format!(", {}", words::counted(report.shapes, "shape")) } else { String::new() };
    lines.push(format!(
        "{} {verdict} ({}{shapes}, seed {seed}).\n",
        database.display(),
        words::counted(report.boards, "board")
    ));
    lines.join("\n")
}

/// `--check` does nothing for what has passed, so it is advised only for the rest.
fn full_check_of(Unstored { all, passed }: Unstored, command: &str) -> String {
    let advice = |which| format!("`{command} --check` computes {which} again and checks them.");
    let record = |which: &str| format!(". The table checks records that {which} passed the full check.");
    match passed {
        0 => format!(": {}", advice("them")),
        _ if passed == all => record("each"),
        _ => format!("{}\n{}", record(&format!("{} of them", words::count(passed))), advice("the others")),
    }
}

fn describe_notable(Notable { board, winning_moves, strips }: &Notable) -> String {
    let checked = if strips.is_empty() {
        "they were not checked, since no sound strip here holds its positions".into()
    } else {
        let moves = words::count(u64::from(board.height()) * u64::from(board.width()) - 1);
        format!("each of its {moves} first moves was checked, in {}", in_strips(strips))
    };
    format!("{board} has {winning_moves} winning first moves: {checked}.")
}
