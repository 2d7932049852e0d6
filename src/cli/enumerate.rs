//! `chomp enumerate`: the main job.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::shared::args::RegionArgs;
use super::shared::options::RunArgs;
use super::shared::running;
use super::shared::summary::Summary;
use super::{Context, Exit};
use crate::fault::{DiskUse, Fault, Result};
use crate::game::{Summaries, Verdicts};
use crate::report::Tables;
use crate::run::{Census, Ending, NimValues};
use crate::store::Store;
use crate::{Board, Region, words};

const DEFAULT_LIMIT: Board = Board::of(16, 16);

/// Solve every board up to a limit, and write the tables of winning first moves
///
/// Every position that fits in the limit is classified and, by default, stored. Work is committed about once a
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
  chomp enumerate 22 --results-only --check the results alone, with every position checked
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
    /// Store the boards, moves, counts and verdicts, but no positions; a square then needs a third of the disk
    #[arg(long, conflicts_with_all = ["with_positions", "keep_positions", "repair"])]
    results_only: bool,
    /// For the job that `chomp cluster` writes: share each wave among so many nodes, through srun
    #[arg(long, hide = true, requires = "work", requires = "results_only", value_parser = clap::value_parser!(u16).range(1..))]
    nodes: Option<u16>,
    /// First check every stored chunk, recompute those that are damaged or missing, and rebuild the tables from them
    #[arg(long, conflicts_with_all = ["dry_run", "check"])]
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
        let database = &context.db;
        let (region, shapes) = match self.region.region_and_shapes()? {
            (None, shapes) if shapes.is_empty() && !self.repair => (Some(Region::new(&[DEFAULT_LIMIT], None)?), shapes),
            named => named,
        };
        let nim_values = if self.keep_positions { NimValues::OfEveryPosition } else { NimValues::OfLimits };
        let mut settings = self.options.settings(database)?;
        if settings.work.is_some() && !self.results_only && !settings.checks {
            return Err(Fault::input(
                "this run keeps its positions in the database; leave out --work, or add --results-only or --check",
            ));
        }
        let nodes = self.nodes.zip(settings.work.as_deref());
        settings.tasks = nodes.map(|(nodes, work)| super::task::by_srun(nodes, work, &settings)).transpose()?;
        let census = Census {
            shapes,
            strip_height: self.strip_height,
            with_positions: self.with_positions,
            nim_values: self.nim_values.then_some(nim_values),
            repair: self.repair,
            region,
            results_only: self.results_only,
            settings,
        };
        let tables = census.region.as_ref().map(|it| (it, Tables::new(self.out.as_deref(), &it.slug(), database)));
        let driver = census.plan(database)?;
        self.options.note_lowered_memory(driver.forecast());
        let may_run =
            driver.check_room().map_err(|fault| offering_results_only(fault, &census, database)).and_then(|()| {
                let Some((region, tables)) = &tables else { return Ok(()) };
                tables.check_census(region)?;
                if self.nim_values { tables.check_nim_values(region) } else { Ok(()) }
            });
        let mut summary = Summary::new("enumerate", database, self.options.format);
        if self.options.dry_run {
            let text = Results::read(&census, Store::open_if_present(database)?.as_ref())?.count(&census, &mut summary);
            summary.text += &text;
            return running::forecast(summary, &driver, may_run.err());
        }
        may_run?;
        let report = running::run(driver, database)?;
        let results = Results::read(&census, Store::open_if_present(database)?.as_ref())?;
        results.count(&census, &mut summary);
        summary.text.extend(results.shapes.iter().map(shape_findings));
        let written = tables.as_ref().map(|(region, tables)| {
            summary.text += &findings(region, &results.boards);
            let written = tables.write_census(region, &results.boards);
            let Some(values) = &results.nim_values else { return (tables, written) };
            summary.text += &value_findings(region, values);
            (tables, written.and_then(|()| tables.write_nim_values(region, values)))
        });
        if self.options.check && report.ending == Ending::Done {
            summary.text += "Every position that these moves and counts rest on has passed the full check.\n";
        }
        running::add_report(&mut summary, &report, database);
        running::conclude(summary, report.ending, written)
    }
}

/// Has a refusal for want of disk say so, if the results alone would fit.
fn offering_results_only(mut fault: Fault, census: &Census, database: &Path) -> Fault {
    if let Fault::NoRoom { by: DiskUse::Run { results_only }, .. } = &mut fault
        && !(census.results_only || census.with_positions || census.repair)
        && let Ok(driver) = census.clone().results_only().plan(database).as_ref()
    {
        *results_only = driver.check_room().ok().map(|()| driver.forecast().disk_bytes());
    }
    fault
}

/// What the database has of a census's limits. It has nim-values only if they were asked for.
#[derive(Default)]
struct Results {
    boards: Summaries,
    shapes: Vec<(Verdicts, Option<u32>)>,
    nim_values: Option<BTreeMap<Board, u32>>,
}

impl Results {
    fn read(census: &Census, store: Option<&Store>) -> Result<Self> {
        let Some(store) = store else { return Ok(Self::default()) };
        let (valued, mut shapes) = (census.nim_values.map(|_| store), Vec::new());
        for shape in &census.shapes {
            let value = valued.map(|store| store.nim_value_of(shape)).transpose()?.flatten();
            shapes.extend(store.verdicts_of(shape)?.map(|verdicts| (verdicts, value)));
        }
        let boards = census.region.as_ref().map(|region| store.summaries_in(region)).transpose()?.unwrap_or_default();
        Ok(Self { boards, shapes, nim_values: valued.map(Store::nim_values).transpose()? })
    }

    /// Adds to the facts how many are finished, and returns the same in the words of a dry run.
    fn count(&self, census: &Census, summary: &mut Summary) -> String {
        let boards = census.region.as_ref().map_or(0, |region| region.scope().count_boards());
        let counts = [("boards", boards, self.boards.len()), ("shapes", census.shapes.len() as u64, self.shapes.len())];
        let lines = counts.map(|(name, all, finished)| {
            summary.add("", json!({name: all, format!("finished_{name}"): finished}));
            (all > 0).then(|| {
                format!("{name:<11}{}, of which {} finished\n", words::count(all), words::count(finished as u64))
            })
        });
        lines.into_iter().flatten().collect()
    }
}

fn shape_findings((verdicts, nim_value): &(Verdicts, Option<u32>)) -> String {
    let boards: BTreeSet<Board> = verdicts.p_hooks.iter().map(|hook| hook.first_move().0.landscape()).collect();
    format!(
        "Solved {}, which holds {}, and proves a winning first move on {}.\n{}",
        verdicts.shape.short_name(),
        words::counted(verdicts.p_positions, "P-position"),
        words::counted(boards.len() as u64, "board"),
        nim_value.map_or(String::new(), |value| format!("Its nim-value is {value}.\n"))
    )
}

fn findings(region: &Region, finished: &Summaries) -> String {
    let (boards, done) = (region.boards().count() as u64, finished.len() as u64);
    let mut text = if done == boards {
        format!("Solved {} {region}.\n", words::counted(boards, "board"))
    } else {
        let boards = words::counted(boards, "board");
        format!("Solved {} of the {boards} {region}; the tables hold only those.\n", words::count(done))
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
