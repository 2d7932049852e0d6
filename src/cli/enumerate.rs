//! `chomp enumerate`: the main job.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::shared::advice::worded;
use super::shared::args::RegionArgs;
use super::shared::console;
use super::shared::options::{RunArgs, conclude};
use super::shared::progress::{Meter, eta};
use super::shared::publishing::conclude_with_tables;
use super::{Context, Exit};
use crate::fault::Result;
use crate::game::{Summaries, Verdicts};
use crate::rank::Strip;
use crate::report::Tables;
use crate::run::{Census, Ending, Event, NimValues, Prepared, PreparedValues, Progress, Report};
use crate::store::{self, Store};
use crate::words;
use crate::{Board, Region};

const DEFAULT_LIMIT: Board = Board::of(16, 16);

/// Solve every board up to a limit, and write the tables of winning first moves
///
/// Every position that fits in the limit is classified and stored. Work is committed about once a
/// second, so the same command resumes after a stop or a crash. With no limit it does 16x16.
///
/// A limit with a comma or a power is a shape: row lengths, where 42^4 is four rows of 42.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  chomp enumerate 16                        every board up to 16x16
  chomp enumerate 10x42 4x500               the union of two limits
  chomp enumerate \"42^4,4^29\"               every position that fits in this shape
  chomp enumerate --max-squares 420         every board of at most 420 squares
  chomp enumerate 14 --nim-values           and the nim-value of every board
  chomp enumerate 24 --dry-run              what would it take?
  chomp enumerate 26 --time-limit 8h        as far as it gets in a night")]
pub(super) struct Enumerate {
    #[command(flatten)]
    region: RegionArgs,
    /// The folder for the summary tables [default: results/REGION]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: RunArgs,
    /// First check every stored chunk, recompute those that are damaged or missing, and rebuild the tables from them
    #[arg(long, conflicts_with = "dry_run")]
    repair: bool,
    /// Compute the region in the strip of N rows, even if it is known, as a second opinion; a shape is
    /// computed as it stands, with the rows after the first N indexed by their columns
    #[arg(long, value_name = "N")]
    strip_height: Option<u32>,
    /// Also compute the boards that are known only from a summary
    #[arg(long)]
    with_positions: bool,
    /// Then compute the nim-value of every board and shape; this takes about a hundred times as long
    #[arg(long)]
    nim_values: bool,
    /// Keep the nim-value of every position too, in about a byte each
    #[arg(long, requires = "nim_values")]
    keep_positions: bool,
}

impl Enumerate {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let (region, shapes) = match self.region.region_and_shapes()? {
            (None, shapes) if shapes.is_empty() && !self.repair => (Some(Region::new(&[DEFAULT_LIMIT], None)?), shapes),
            named => named,
        };
        let nim_values = if self.keep_positions { NimValues::OfEveryPosition } else { NimValues::OfLimits };
        let census = Census {
            shapes,
            strip_height: self.strip_height,
            with_positions: self.with_positions,
            nim_values: self.nim_values.then_some(nim_values),
            repair: self.repair,
            region: region.clone(),
            ..self.options.census(&context.db)?
        };
        let tables = region.as_ref().map(|it| (it, Tables::new(self.out.as_deref(), &it.slug(), &context.db)));
        let prepared = census.prepare(&context.db)?;
        self.options.note_lowered_memory(&prepared);
        let values = prepared.values()?;
        let may_run = check_room(&prepared, values.as_ref()).and_then(|()| {
            let Some((region, tables)) = &tables else { return Ok(()) };
            tables.check_census(region)?;
            if self.nim_values { tables.check_nim_values(region) } else { Ok(()) }
        });
        if self.options.dry_run {
            dry_run(&census, &prepared, values.as_ref(), &context.db)?;
            if let Err(refusal) = may_run {
                console::say(format_args!("The run would be refused: {}.", worded(&refusal)));
            }
            return Ok(Exit::Done);
        }
        may_run?;
        let ran = execute(prepared, &context.db)?;
        let values = values.filter(|_| ran.ending == Ending::Done);
        let valued = values.map(|values| execute_values(values, ran.seconds, &context.db)).transpose()?;
        let values = valued.as_ref().filter(|_| self.nim_values).map_or(String::new(), |valued| {
            format!(", and valued {} in {}", words::count(valued.positions), words::time(valued.seconds))
        });
        let mut summary = format!(
            "Classified {} in {}{values}. {} takes {}.\n",
            words::counted(ran.positions, "new position"),
            words::time(ran.seconds),
            context.db.display(),
            words::size(store::bytes_on_disk(&context.db))
        );
        let mut written = Ok(());
        if let Some((region, tables)) = &tables {
            let finished = Store::open(&context.db)?.summaries_in(region)?;
            written = tables.write_census(region, &finished);
            let mut findings = findings(region, &finished);
            if self.nim_values {
                let values = Store::open(&context.db)?.nim_values()?;
                written = written.and_then(|()| tables.write_nim_values(region, &values));
                findings += &value_findings(region, &values);
            }
            summary.insert_str(0, &findings);
        }
        for shape in census.shapes.iter().rev().filter(|_| context.db.exists()) {
            let store = Store::open(&context.db)?;
            if self.nim_values
                && let Some(value) = store.nim_value_of(shape)?
            {
                summary.insert_str(0, &format!("Its nim-value is {value}.\n"));
            }
            let verdicts = store.verdicts_of(shape)?;
            summary.insert_str(0, &verdicts.as_ref().map(shape_findings).unwrap_or_default());
        }
        let ending = valued.map_or(ran.ending, |valued| valued.ending);
        match &tables {
            Some((_, tables)) => conclude_with_tables(&summary, ending, tables, written),
            None => conclude(&summary, ending),
        }
    }
}

fn check_room(prepared: &Prepared, values: Option<&PreparedValues>) -> Result<()> {
    prepared.check_room()?;
    values.map_or(Ok(()), |values| values.check_room(prepared.disk_bytes()))
}

fn strips(prepared: &Prepared) -> String {
    listed(prepared.plan.strips.iter().map(|plan| &plan.strip))
}

fn listed<'a>(strips: impl Iterator<Item = &'a Strip>) -> String {
    let strips: Vec<String> = strips.map(Strip::to_string).collect();
    if strips.is_empty() { "none".into() } else { strips.join(" ") }
}

fn dry_run(census: &Census, prepared: &Prepared, values: Option<&PreparedValues>, database: &Path) -> Result<()> {
    let (store, mut limits) = (Store::open_if_present(database)?, String::new());
    if let Some(region) = &census.region {
        let finished = store.as_ref().map(|store| store.summaries_in(region)).transpose()?.unwrap_or_default();
        let [boards, finished] = [region.boards().count(), finished.len()].map(|count| words::count(count as u64));
        limits += &format!("boards     {boards}, of which {finished} finished\n");
    }
    if !census.shapes.is_empty() {
        let verdicts = store.iter().flat_map(|store| census.shapes.iter().map(|shape| store.verdicts_of(shape)));
        let finished = verdicts.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?.len();
        limits += &format!("shapes     {}, of which {finished} finished\n", census.shapes.len());
    }
    console::print(format_args!(
        "{limits}\
         strips     {}\n\
         positions  {} to classify\n\
         memory     about {} (the budget is {})\n\
         disk       about {} more ({} is free)\n\
         time       about {} on {}\n",
        strips(prepared),
        words::count(prepared.plan.positions()),
        words::size(prepared.peak_memory()?),
        words::size(prepared.memory),
        words::size(prepared.disk_bytes()),
        words::size(prepared.free_disk()),
        words::time(prepared.seconds()),
        words::counted(prepared.threads as u64, "thread"),
    ))?;
    if let Some(values) = values {
        console::print(format_args!(
            "\nthen the nim-values\n\
             strips     {}\n\
             positions  at most {} to value\n\
             memory     about {} (the budget is {})\n\
             disk       about {} more, and up to {} of checkpoints meanwhile\n\
             time       about {} on {}\n",
            listed(values.strips()),
            words::count(values.positions()),
            words::size(values.peak_memory()?),
            words::size(values.memory),
            words::size(values.disk_bytes()),
            words::size(values.checkpoint_bytes()),
            words::time(values.seconds()),
            words::counted(values.threads as u64, "thread"),
        ))?;
    }
    Ok(())
}

fn execute(prepared: Prepared, database: &Path) -> Result<Report> {
    let (meter, several_strips) = (Meter::new(), prepared.plan.strips.len() > 1);
    if !prepared.plan.strips.is_empty() {
        meter.say(format_args!(
            "solving {} into {}: {}, {}, {} kernel, memory budget {}",
            strips(&prepared),
            database.display(),
            words::counted(prepared.plan.positions(), "position"),
            words::counted(prepared.threads as u64, "thread"),
            prepared.kernel,
            words::size(prepared.memory)
        ));
    }
    prepared.execute(&|event| show(&meter, event, several_strips, describe))
}

fn execute_values(values: PreparedValues, seconds_used: f64, database: &Path) -> Result<Report> {
    let (meter, strips) = (Meter::new(), values.strips().count());
    if strips > 0 {
        meter.say(format_args!(
            "computing the nim-values of {} into {}: {}, {} kernel, memory budget {}",
            listed(values.strips()),
            database.display(),
            words::counted(values.threads as u64, "thread"),
            values.kernel,
            words::size(values.memory)
        ));
    }
    values.execute(seconds_used, &|event| show(&meter, event, strips > 1, |it| format!("{}{}", it.strip, eta(it))))
}

fn show(meter: &Meter, event: Event, several_strips: bool, describe: fn(&Progress) -> String) {
    match event {
        Event::Progress(progress) => meter.show(progress.fraction, || describe(&progress)),
        Event::Waiting(obstacle) => meter.warn(format_args!("waiting: {obstacle}; close it, and the run goes on")),
        Event::StripFinished(strip) if several_strips => meter.say(format_args!("finished {strip}")),
        Event::StripFinished(_) => {}
        Event::Repair(message) => meter.say(message),
    }
}

fn describe(progress: &Progress) -> String {
    let Progress { strip, width, .. } = progress;
    if let Some(share) = progress.resuming {
        return format!("{strip}: resuming, {:.0}% of the stored work read back", 100.0 * share);
    }
    format!("{strip} to width {width}, {} positions/s{}", words::roughly(progress.positions_per_second), eta(progress))
}

fn shape_findings(verdicts: &Verdicts) -> String {
    let boards: BTreeSet<Board> = verdicts.p_hooks.iter().map(|hook| hook.first_move().0.landscape()).collect();
    format!(
        "Solved {}, which holds {}, and proves a winning first move on {}.\n",
        verdicts.shape.short_name(),
        words::counted(verdicts.p_positions, "P-position"),
        words::counted(boards.len() as u64, "board")
    )
}

fn findings(region: &Region, finished: &Summaries) -> String {
    let (boards, done) = (region.boards().count() as u64, finished.len() as u64);
    let mut text = if done == boards {
        format!("Solved {} {}.\n", words::counted(boards, "board"), region.describe())
    } else {
        let boards = words::counted(boards, "board");
        format!("Solved {} of the {boards} {}; the tables hold only those.\n", words::count(done), region.describe())
    };
    if let Some((board, summary)) = finished.iter().max_by_key(|(_, summary)| summary.p_positions) {
        text += &format!("{board} holds {}.\n", words::counted(summary.p_positions, "P-position"));
    }
    let several: Vec<_> = finished.iter().filter(|(_, summary)| summary.winning_moves.len() > 1).collect();
    if let Some((board, summary)) = several.iter().rev().max_by_key(|(_, summary)| summary.winning_moves.len()) {
        let moves: Vec<String> = summary.winning_moves.iter().map(ToString::to_string).collect();
        let count = words::count(several.len() as u64);
        text += &format!("Boards with several winning first moves: {count}, such as {board}: {}.\n", moves.join(" "));
    }
    text
}

fn value_findings(region: &Region, values: &BTreeMap<Board, u32>) -> String {
    let (boards, known) = (region.boards().count(), region.boards().filter(|board| values.contains_key(board)).count());
    match region.corners().last().and_then(|corner| values.get_key_value(corner)).filter(|_| known == boards) {
        Some((corner, value)) => format!("Every board has its nim-value; that of {corner} is {value}.\n"),
        None => format!("Boards that have their nim-value so far: {}.\n", words::count(known as u64)),
    }
}
