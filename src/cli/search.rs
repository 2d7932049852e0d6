//! `chomp search`: proves winning first moves of boards that are too large to solve.

use std::path::PathBuf;

use serde_json::json;

use super::shared::args::{DEFAULT_MAX_POSITIONS, RegionArgs, parse_positions};
use super::shared::options::RunArgs;
use super::shared::publishing::{checked, finished_and_searched};
use super::shared::running::{self, announcement};
use super::shared::summary::Summary;
use super::{Context, Exit};
use crate::fault::{Fault, Result};
use crate::game::{Known, Summaries};
use crate::report::{Selection, Tables};
use crate::search::{Confirmations, Goal, Solved};
use crate::{Bite, Board, run, words};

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
  chomp search 100 --several --check                    put their hooks through the full check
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
            run::Search { goal, keeps_positions: self.keep_positions, settings: self.options.settings(database)? };
        let (goal, solved) = (&search.goal, Solved::in_file(database)?);
        let (scope, mut summary) = (goal.scope(), Summary::new("search", database, self.options.format));
        let is_about = |board: &&Board| goal.is_about(**board, usize::MAX);
        let [finished, known_before] =
            [solved.boards.keys().filter(is_about).count(), solved.wins().keys().filter(is_about).count()];
        summary.add(
            "",
            json!({"boards": count_boards(goal), "finished_boards": finished, "searched_boards": known_before}),
        );
        if self.options.dry_run && goal.only_named {
            let losses = |&board: &Board| solved.searched.losses_of(board).into_iter().map(move |bite| (board, bite));
            summary.add("", json!({"losing_moves": as_lists(goal.limits.iter().flat_map(losses))}));
        }
        let driver = search.plan(solved, database)?;
        self.options.note_lowered_memory(driver.forecast());
        let tables = Tables::new(self.out.as_deref(), &scope.slug(), database);
        let tabled = driver.check_room().and_then(|()| boards_to_table(goal, &tables));
        if self.options.dry_run {
            summary.add("", json!({"hooks": driver.forecast().jobs[0].steps.len()}));
            return running::forecast(summary, &driver, tabled.err());
        }
        let tabled = tabled?;
        let (report, mut written) = (running::run(driver, database)?, None);
        if let Some(tabled) = tabled {
            let (finished, mut known) = finished_and_searched(context, Some(&scope))?;
            add_findings(&mut summary, goal, &finished, &known, known_before);
            known.extend(finished.iter().map(|(&board, summary)| (board, summary.into())));
            known.retain(|&board, list| tabled.admits(board) && !list.moves.is_empty());
            written = Some((&tables, tables.write_known((&known, &checked(context)?), &scope, &tabled)));
        }
        running::add_report(&mut summary, &report, database);
        summary.add("", json!({"hooks": report.jobs[0].done.unwrap_or_default().steps}));
        if goal.confirms && written.is_some() {
            add_confirmations(&mut summary, &Confirmations::new(goal, &Solved::in_file(database)?));
        }
        running::conclude(summary, report.ending, written)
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

fn count_boards(goal: &Goal) -> u64 {
    let named = goal.limits.iter().collect::<std::collections::BTreeSet<_>>();
    if goal.only_named { named.len() as u64 } else { goal.scope().count_boards() }
}

fn add_findings(summary: &mut Summary, goal: &Goal, finished: &Summaries, known: &Known, known_before: usize) {
    let (boards, which) = (count_boards(goal), if goal.only_named { "named".into() } else { goal.scope().to_string() });
    let selection = selection(goal);
    let known: Vec<_> = known.iter().filter(|&(&board, _)| selection.admits(board)).collect();
    let unfinished = boards - finished.keys().filter(|&&board| selection.admits(board)).count() as u64;
    // A board with no known move has an incomplete list too.
    let incomplete = unfinished - known.iter().filter(|(_, list)| list.is_complete).count() as u64;
    let facts = json!({"searched_boards": known.len(), "incomplete_lists": incomplete});
    let incomplete = words::count(incomplete);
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
    summary.add(text, facts);
}

fn add_confirmations(summary: &mut Summary, found: &Confirmations) {
    let left = found.moves_left.first().map_or(String::new(), |(board, bite)| {
        let left = words::count(found.moves_left.len() as u64);
        format!(" Not yet, or past --max-positions: {left}, such as {bite} on {board}.")
    });
    let text =
        format!("Moves that are proved with their hooks turned both ways: {}.{left}\n", words::count(found.confirmed));
    let unconfirmed = as_lists(found.moves_left.iter().copied());
    summary.add(text, json!({"confirmed_moves": found.confirmed, "unconfirmed_moves": unconfirmed}));
}

fn as_lists(moves: impl Iterator<Item = (Board, Bite)>) -> Vec<[u32; 4]> {
    moves.map(|(board, bite)| [board.height(), board.width(), bite.row, bite.col]).collect()
}
