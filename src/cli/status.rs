//! `chomp status`: what is solved, and what is under way.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::shared::console;
use super::shared::summary::Format;
use super::{Context, Exit};
use crate::fault::Result;
use crate::game::{Checked, maximal, whole_corners};
use crate::query::status::{self, Run};
use crate::rank::Strip;
use crate::report::json::json_text;
use crate::store::{self, Store};
use crate::values::Checkpoint;
use crate::{Bite, Board, words};

/// The labels of the text, in their order. The lines on the last run follow.
const LABELS: [&str; 9] =
    ["database", "solved", "summaries", "packed", "shapes", "searched", "checked", "positions", "nim-values"];
/// The text lists this many of a run's findings; JSON lists them all.
const MOST_FINDINGS: usize = 12;

/// Show what is solved, how far a run has got, and what it has found
///
/// It reads only the small tables, so it is instant, also while a run is writing.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  chomp status
  chomp status --db big.db --format json     one object, for scripts
  chomp status --dir plan                    the strips of a cluster plan
  watch chomp status                         follow a run")]
pub(super) struct Status {
    /// How to write it
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Show how far each strip of the cluster plan in this folder is, instead
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

impl Status {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        if let Some(dir) = &self.dir {
            return super::plan_status::plan_status(dir, self.format == Format::Json);
        }
        let store = Store::open(&context.db)?;
        // Asked on both sides of the snapshot, so that a run that starts or ends meanwhile is not taken for killed.
        let was_alive = store::writer_is_alive(&context.db);
        let sheet = store.at_one_moment(|| read(&store, &context.db, was_alive))?;
        console::print(if self.format == Format::Json { json_text(sheet.facts) + "\n" } else { sheet.text() })?;
        Ok(Exit::Done)
    }
}

/// Labelled lines, of which a label may have several or none, and the same as facts for JSON.
#[derive(Default)]
struct Sheet {
    lines: Vec<(&'static str, String)>,
    facts: Value,
}

impl Sheet {
    fn add(&mut self, label: &'static str, lines: impl IntoIterator<Item = String>) {
        self.lines.extend(lines.into_iter().map(|line| (label, line)));
    }

    fn text(mut self) -> String {
        self.lines.sort_by_key(|(label, _)| LABELS.iter().take_while(|&earlier| earlier != label).count());
        let groups = self.lines.chunk_by(|one, next| one.0 == next.0).flat_map(|group| group.iter().enumerate());
        groups.map(|(at, (label, line))| format!("{:<10} {line}\n", if at == 0 { label } else { "" })).collect()
    }
}

/// In the order of the facts.
fn read(store: &Store, database: &Path, was_alive: bool) -> Result<Sheet> {
    let (solved, mut sheet) = (store.finished_corners()?, Sheet::default());
    let writer_is_alive = was_alive || store::writer_is_alive(database);
    store.check_tables()?;
    // A repair leaves holes while it works.
    if !writer_is_alive {
        store.check_ends_of_chunks()?;
    }
    let bytes = store::bytes_on_disk(database);
    sheet.add("database", [format!("{}, {}", database.display(), words::size(bytes))]);
    sheet.facts = json!({"database": database.to_string_lossy(), "bytes": bytes, "running": writer_is_alive});
    add_boards(&mut sheet, store, &solved)?;
    let shape_strips = add_strips(&mut sheet, store)?;
    let run = status::last_run(store, writer_is_alive)?;
    if run.as_ref().is_none_or(|run| run.state != Run::RUNNING) {
        let writer = if writer_is_alive { "a merge, or a run that is starting or ending" } else { "nothing" };
        sheet.add("running", [writer.into()]);
    }
    run.iter().for_each(|run| describe_run(&mut sheet, run));
    sheet.facts["n_runs"] = status::count(store, "runs")?.into();
    sheet.facts["last_run"] = run.as_ref().map(run_object).into();
    add_shapes(&mut sheet, store, &solved)?;
    sheet.facts["shape_strips"] = shape_strips;
    add_nim_values(&mut sheet, store)?;
    let Checked { boards, shapes } = store.checked()?;
    sheet.add("checked", within("every position of the boards", &boards).into_iter().filter(|_| !boards.is_empty()));
    let named = words::counted(shapes.len() as u64, "shape");
    sheet.add("checked", (!shapes.is_empty()).then(|| format!("every position of {named}, in the table checks")));
    sheet.facts["checked"] = sizes(&boards);
    sheet.facts["n_checked_shapes"] = shapes.len().into();
    Ok(sheet)
}

fn add_boards(sheet: &mut Sheet, store: &Store, solved: &[Board]) -> Result<()> {
    let (boards, several) =
        (status::count(store, "boards")?, status::count(store, "boards WHERE n_winning_moves > 1")?);
    sheet.add("solved", within(&words::counted(boards, "board"), solved));
    let with_several = format!("{} with several winning first moves", words::counted(several, "board"));
    sheet.add("solved", (boards > 0).then_some(with_several));
    let (summaries, packed) = (status::boards(store, "summary_only")?, store.packed_corners()?);
    let largest = maximal(summaries.iter().copied());
    if !summaries.is_empty() {
        let boards = format!("{} without their positions", words::counted(summaries.len() as u64, "board"));
        sheet.add("summaries", within(&boards, &largest));
        sheet.add("summaries", ["to store their positions, enumerate them with --with-positions".into()]);
    }
    if !packed.is_empty() {
        sheet.add("packed", within("the boards of these heights", &packed));
    }
    sheet.facts["n_boards"] = boards.into();
    sheet.facts["solved"] = sizes(solved);
    sheet.facts["n_summary_only"] = summaries.len().into();
    sheet.facts["summary_only"] = sizes(&largest);
    sheet.facts["n_several_winning_moves"] = several.into();
    Ok(())
}

/// Returns the facts on the strips of shapes, which come later than those on the strips of boards.
fn add_strips(sheet: &mut Sheet, store: &Store) -> Result<Value> {
    let (mut of_boards, mut of_shapes) = (Vec::new(), Vec::new());
    for (layout, width) in store.layouts()? {
        let (p_positions, past) = status::strip(store, &layout, width)?;
        let (limit, mut facts) = if layout.is_board() {
            (format!("{}x{width}", layout.height()), json!({"height": layout.height(), "width": width}))
        } else {
            let shape = Strip::of(layout.clone(), width).to_string();
            (shape.clone(), json!({"layout": layout.to_string(), "shape": (width > 0).then_some(shape)}))
        };
        (facts["n_p_positions"], facts["positions_past_width"]) = (p_positions.into(), past.into());
        if layout.is_board() { &mut of_boards } else { &mut of_shapes }.push(facts);
        let line = format!("{limit} holds {}", words::counted(p_positions, "P-position"));
        let wider = format!("{line}; {} wider positions are classified too", words::roughly(past as f64));
        sheet.add("positions", [if past == 0 { line } else { wider }]);
    }
    sheet.facts["strips"] = of_boards.into();
    Ok(of_shapes.into())
}

/// The finished shapes, and the unfinished boards on which they prove a move.
fn add_shapes(sheet: &mut Sheet, store: &Store, solved: &[Board]) -> Result<()> {
    let (shapes, mut searched) = (store.shapes()?.len() as u64, store.checked_known()?);
    searched.retain(|board, _| !solved.iter().any(|&corner| board.fits_in(corner)));
    let several = searched.values().filter(|known| known.moves.len() > 1).count() as u64;
    sheet.add("shapes", (shapes > 0).then(|| format!("{} finished, in the table shapes", words::count(shapes))));
    if !searched.is_empty() {
        let (boards, several) = (words::counted(searched.len() as u64, "unfinished board"), words::count(several));
        let table = super::shared::advice::command("table known");
        sheet.add("searched", [format!("{boards} with a proved move, {several} with several; see {table}")]);
    }
    sheet.facts["n_shapes"] = shapes.into();
    sheet.facts["n_searched"] = searched.len().into();
    sheet.facts["n_searched_with_several"] = several.into();
    Ok(())
}

fn add_nim_values(sheet: &mut Sheet, store: &Store) -> Result<()> {
    let values = store.nim_values()?;
    let (boards, shapes) = (values.len() as u64, (store.nim_rows()?.len() - values.len()) as u64);
    let solved = whole_corners(|board| values.contains_key(&board));
    sheet.add("nim-values", within(&words::counted(boards, "board"), &solved).into_iter().filter(|_| boards > 0));
    sheet.add("nim-values", (shapes > 0).then(|| words::counted(shapes, "shape")));
    let (mut kept, mut checkpoints) = (Vec::new(), Vec::new());
    for it in store.kept_strips()? {
        let (limit, finished) = (it.strip.to_string(), it.is_finished());
        let part = format!("the positions of {limit} with a value below {}", it.values);
        sheet.add("nim-values", [if finished { format!("every position of {limit}") } else { part }]);
        kept.push(json!({"limit": limit, "finished": finished, "n_values": it.values, "n_valued": it.valued}));
    }
    for Checkpoint { limit, next_value, path, .. } in Checkpoint::all(store.path()) {
        let (limit, file) = (limit.short_name(), path.to_string_lossy());
        sheet.add("nim-values", [format!("{limit} resumes at the value {next_value}, from {file}")]);
        checkpoints.push(json!({"limit": limit, "next_value": next_value, "file": file}));
    }
    sheet.facts["nim_values"] = json!({
        "n_boards": boards, "solved": sizes(&solved), "n_shapes": shapes, "kept": kept, "checkpoints": checkpoints,
    });
    Ok(())
}

fn sizes(boards: &[Board]) -> Value {
    boards.iter().map(|board| json!({"height": board.height(), "width": board.width()})).collect()
}

fn within(boards: &str, corners: &[Board]) -> Vec<String> {
    let line = |corners: &[Board]| corners.iter().map(Board::to_string).collect::<Vec<_>>().join(" ");
    match corners.len() {
        0 => vec![boards.into()],
        1..=5 => vec![format!("{boards}, within {}", line(corners))],
        _ => std::iter::once(format!("{boards}, within")).chain(corners.chunks(10).map(line)).collect(),
    }
}

fn describe_run(sheet: &mut Sheet, run: &Run) {
    let (is_running, is_done) = (run.state == Run::RUNNING, run.state == "done");
    let time = words::time(run.seconds);
    let state = match run.state.as_str() {
        Run::RUNNING => format!("alive for {time}, last commit {:.0} s ago", run.seconds_since_update.floor()),
        "done" => format!("done in {time}"),
        "killed" => format!("killed after {time}, last commit {}", run.updated_at),
        "failed" => format!("failed after {time}"),
        "signal" => format!("stopped by a signal after {time}"),
        limit => format!("stopped at the {limit} after {time}"),
    };
    let lines = [run.command.clone(), format!("started {}, {state}", run.started_at)];
    sheet.add(if is_running { "running" } else { "last run" }, lines);
    if !is_done {
        // Rounded down, so that only a finished run reads 100%.
        let (percent, planned) = ((1000.0 * share(run)).floor() / 10.0, words::roughly(run.positions_planned as f64));
        let strip =
            run.strip.map_or(String::new(), |rows| format!(", in the strip of {}", words::counted(rows.into(), "row")));
        sheet.add("progress", [format!("{percent:.1}% of {planned} positions{strip}")]);
        let left = run.seconds_left.map(|seconds| words::time(seconds.max(1.0)));
        if is_running {
            sheet.add("ETA", [left.unwrap_or_else(|| "not known yet".into())]);
        } else {
            let left = left.map_or(String::new(), |left| format!(", with about {left} to go"));
            sheet.add("progress", [format!("the same command resumes it{left}")]);
        }
    }
    if run.new_nim_values > 0 {
        return sheet.add("found", [words::counted(run.new_nim_values, "new nim-value")]);
    }
    let several = if run.found.is_empty() { "none".into() } else { words::count(run.found.len() as u64) };
    let boards = words::counted(run.new_boards, "new board");
    sheet.add("found", [format!("{boards}, {several} with several winning first moves")]);
    let finding = |(board, moves): &(Board, Vec<Bite>)| format!("{board:<7} {}", words::spaced(moves.iter()));
    sheet.add("found", run.found.iter().take(MOST_FINDINGS).map(finding));
    let more = run.found.len().saturating_sub(MOST_FINDINGS);
    sheet.add("found", (more > 0).then(|| format!("and {more} more, in the view several_winning_moves")));
}

/// The share of its positions that the run has classified.
fn share(run: &Run) -> f64 {
    if run.state == "done" { 1.0 } else { (run.positions_done as f64 / run.positions_planned.max(1) as f64).min(1.0) }
}

fn run_object(run: &Run) -> Value {
    let finding = |(board, moves): &(Board, Vec<Bite>)| {
        let moves: Vec<_> = moves.iter().map(|bite| [bite.row, bite.col]).collect();
        json!({"height": board.height(), "width": board.width(), "winning_moves": moves})
    };
    json!({
        "run_id": run.id,
        "state": run.state,
        "command": run.command,
        "region": run.region,
        "started_at": run.started_at,
        "updated_at": run.updated_at,
        "seconds": run.seconds,
        "seconds_left": run.seconds_left,
        "strip": run.strip,
        "positions_planned": run.positions_planned,
        "positions_done": run.positions_done,
        "progress": share(run),
        "n_new_boards": run.new_boards,
        "several_winning_moves": run.found.iter().map(finding).collect::<Value>(),
    })
}
