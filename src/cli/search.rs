//! `chomp search`: proves winning first moves of boards that are too large to solve.

use std::path::{Path, PathBuf};

use super::shared::advice::worded;
use super::shared::args::{DEFAULT_MAX_POSITIONS, RegionArgs, parse_positions};
use super::shared::console;
use super::shared::options::{RunArgs, conclude};
use super::shared::progress::{Meter, eta};
use super::shared::publishing::{conclude_with_tables, finished_and_searched};
use super::{Context, Exit};
use crate::fault::{Fault, Result};
use crate::game::{Known, Summaries};
use crate::report::{Selection, Tables};
use crate::run::{self, Event, PreparedSearch, Progress, SearchReport};
use crate::search::{Confirmations, Goal, Solved};
use crate::store;
use crate::{Bite, Board, words};

/// Prove winning first moves of boards that are too large to solve
///
/// A first move near the poison leaves a thin hook, and one solved hook decides that move on many
/// boards. The hooks that promise most for their cost go first. Each is committed when it is done,
/// so the same command resumes. A board's list of moves may stay incomplete, and is then marked so.
///
/// A limit with a comma or a power is a shape, which is solved whatever its size.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  chomp search 60 --time-limit 2m                       the boards up to 60x60, for two minutes
  chomp search 200 --max-positions 1e11 --dry-run       what would it take?
  chomp search 87x120 --only --max-positions 1e9        every bite of one board that is so cheap
  chomp search 100 --several                            look for a third move where two are known
  chomp search 100 --several --confirm                  prove those moves a second time
  chomp table known                                     what has been proved")]
pub(super) struct Search {
    #[command(flatten)]
    region: RegionArgs,
    /// The most positions that one hook may hold [default: 1e10]
    #[arg(long, value_name = "N", value_parser = parse_positions, allow_negative_numbers = true)]
    max_positions: Option<u64>,
    /// Store each hook's positions too, and not only its verdicts on first moves
    #[arg(long)]
    keep_positions: bool,
    /// Only the boards named, and every bite of theirs that is still open
    #[arg(long, conflicts_with = "max_squares")]
    only: bool,
    /// Only the boards with several known moves, and every bite of theirs that is still open
    #[arg(long)]
    several: bool,
    /// Instead of looking for moves, solve the hook of each known one again, turned the other way
    #[arg(long)]
    confirm: bool,
    /// The folder for the table of known moves [default: results/REGION]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: RunArgs,
}

impl Search {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let (goal, database) = (self.goal()?, &context.db);
        let search =
            run::Search { goal, keeps_positions: self.keep_positions, settings: self.options.census(database)? };
        let (goal, solved) = (&search.goal, Solved::in_file(database)?);
        let prepared = search.prepare(&solved, database)?;
        self.options.note_lowered_memory(&prepared.hardest);
        let scope = goal.scope();
        let tables = Tables::new(self.out.as_deref(), &scope.slug(), database);
        let tabled = prepared.check_room().and_then(|()| boards_to_table(goal, &tables));
        if self.options.dry_run {
            return dry_run(&prepared, tabled.err());
        }
        let tabled = tabled?;
        let known_before = solved.wins().into_keys().filter(|&board| goal.is_about(board, usize::MAX)).count();
        let ran = execute(prepared, database)?;
        let mut summary = format!(
            "Solved {} with {} in {}. {} takes {}.\n",
            words::counted(ran.hooks, "new hook"),
            words::counted(ran.positions, "position"),
            words::time(ran.seconds),
            database.display(),
            words::size(store::bytes_on_disk(database))
        );
        let Some(tabled) = tabled else { return conclude(&summary, ran.ending) };
        let (finished, mut known) = finished_and_searched(context, Some(&scope))?;
        summary.insert_str(0, &findings(goal, &finished, &known, known_before));
        if goal.confirms {
            summary += &confirmations(&Confirmations::new(goal, &Solved::in_file(database)?));
        }
        known.extend(finished.iter().map(|(&board, summary)| (board, summary.into())));
        known.retain(|&board, list| tabled.admits(board) && !list.moves.is_empty());
        conclude_with_tables(&summary, ran.ending, &tables, tables.write_known(&known, &scope, &tabled))
    }

    fn goal(&self) -> Result<Goal> {
        let ((boards, shapes), max_squares) = (self.region.boards_and_shapes()?, self.region.max_squares()?);
        if boards.is_empty() && shapes.is_empty() && max_squares.is_none() {
            return Err(Fault::EmptyRegion);
        }
        Ok(Goal {
            limits: boards.into_iter().map(Board::landscape).collect(),
            max_squares,
            shapes,
            max_positions: self.max_positions.unwrap_or(DEFAULT_MAX_POSITIONS),
            only_named: self.only,
            only_several: self.several,
            confirms: self.confirm,
        })
    }
}

fn selection(goal: &Goal) -> Selection {
    if goal.only_named { Selection::Named(goal.limits.clone()) } else { Selection::All }
}

/// `None` if only shapes are named. Tables that already have other boards of the region keep the whole region.
fn boards_to_table(goal: &Goal, tables: &Tables) -> Result<Option<Selection>> {
    let scope = goal.scope();
    if scope.is_empty() {
        return Ok(None);
    }
    let checked = |selection| tables.check_known(&scope, &selection).map(|()| Some(selection));
    checked(selection(goal)).or_else(|_| checked(Selection::All))
}

fn dry_run(prepared: &PreparedSearch, refusal: Option<Fault>) -> Result<Exit> {
    let largest = prepared.steps.iter().max_by_key(|step| step.positions);
    console::print(format_args!(
        "hooks      {}{}\n\
         positions  {} to classify\n\
         memory     about {} (the budget is {})\n\
         disk       about {} more ({} is free)\n\
         time       about {} on {}\n",
        words::count(prepared.steps.len() as u64),
        largest.map_or(String::new(), |step| format!(", of which the largest is {}", step.shape.short_name())),
        words::count(prepared.positions()),
        words::size(prepared.peak_memory()?),
        words::size(prepared.hardest.memory),
        words::size(prepared.disk_bytes()),
        words::size(prepared.hardest.free_disk()),
        words::time(prepared.seconds()),
        words::counted(prepared.hardest.threads as u64, "thread"),
    ))?;
    if let Some(refusal) = refusal {
        console::say(format_args!("The search would be refused: {}.", worded(&refusal)));
    }
    Ok(Exit::Done)
}

fn execute(prepared: PreparedSearch, database: &Path) -> Result<SearchReport> {
    let meter = Meter::new();
    if !prepared.steps.is_empty() {
        meter.say(format_args!(
            "solving {} into {}: {}, {}, {} kernel, memory budget {}",
            words::counted(prepared.steps.len() as u64, "hook"),
            database.display(),
            words::counted(prepared.positions(), "position"),
            words::counted(prepared.hardest.threads as u64, "thread"),
            prepared.hardest.kernel,
            words::size(prepared.hardest.memory)
        ));
    }
    let report = |event: Event| match event {
        Event::Progress(progress) => meter.show(progress.fraction, || describe(&progress)),
        Event::Waiting(obstacle) => meter.warn(format_args!("waiting: {obstacle}; close it, and the search goes on")),
        _ => {}
    };
    prepared.execute(&report, &|board, wins| meter.say(announcement(board, wins)))
}

fn describe(progress: &Progress) -> String {
    format!("{}, {} positions/s{}", progress.strip, words::roughly(progress.positions_per_second), eta(progress))
}

fn announcement(board: Board, wins: &[Bite]) -> String {
    match wins.len() {
        ..=2 => format!("{board} has several winning first moves: {}", words::spaced(wins)),
        count => format!("*** {board} HAS AT LEAST {count} WINNING FIRST MOVES: {} ***", words::spaced(wins)),
    }
}

fn findings(goal: &Goal, finished: &Summaries, known: &Known, known_before: usize) -> String {
    let (boards, which) = if goal.only_named {
        (goal.limits.iter().collect::<std::collections::BTreeSet<_>>().len() as u64, "named".into())
    } else {
        (goal.scope().count_boards(), goal.scope().to_string())
    };
    let selection = selection(goal);
    let known: Vec<_> = known.iter().filter(|&(&board, _)| selection.admits(board)).collect();
    let unfinished = boards - finished.keys().filter(|&&board| selection.admits(board)).count() as u64;
    // A board with no known move has an incomplete list too.
    let incomplete = words::count(unfinished - known.iter().filter(|(_, list)| list.is_complete).count() as u64);
    let [proved, new] = [known.len(), known.len().saturating_sub(known_before)].map(|count| words::count(count as u64));
    let unfinished = words::counted(unfinished, "unfinished board");
    let mut text = format!(
        "A winning first move is proved on {proved} of the {unfinished} {which}: {new} more than before.\n\
         Lists that may be incomplete: {incomplete}.\n"
    );
    let several: Vec<_> = known.into_iter().filter(|(_, list)| list.moves.len() > 1).collect();
    if let Some((board, list)) = several.first() {
        let (count, moves) = (words::count(several.len() as u64), words::spaced(list.bites()));
        text += &format!("Unfinished boards with several known moves: {count}, such as {board}: {moves}.\n");
    }
    let rare = several.iter().filter(|(_, list)| list.moves.len() > 2);
    text.extend(rare.map(|&(&board, list)| announcement(board, &list.bites()) + "\n"));
    text
}

fn confirmations(found: &Confirmations) -> String {
    let confirmed =
        format!("Moves that are proved with their hooks turned both ways: {}.", words::count(found.confirmed));
    let Some((board, bite)) = found.moves_left.first() else { return confirmed + "\n" };
    let left = words::count(found.moves_left.len() as u64);
    format!("{confirmed} Not yet, or past --max-positions: {left}, such as {bite} on {board}.\n")
}
