//! `chomp status`: what is solved, and what is under way.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::shared::console;
use super::shared::summary::Format;
use super::{Context, Exit};
use crate::fault::Result;
use crate::game::Checked;
use crate::query::status::{self, Run, StripStatus};
use crate::rank::{Layout, Strip};
use crate::report::json::json_text;
use crate::words;
use crate::{Bite, Board};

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
        let status = status::Status::read(&context.db)?;
        match self.format {
            Format::Text => console::print(text(&status, &context.db))?,
            Format::Json => console::print(format_args!("{}\n", json_text(object(&status, &context.db))))?,
        }
        Ok(Exit::Done)
    }
}

/// Labelled lines, of which a label may have several or none.
#[derive(Default)]
struct Sheet(String);

impl Sheet {
    fn add(&mut self, label: &str, lines: impl IntoIterator<Item = String>) {
        for (index, line) in lines.into_iter().enumerate() {
            self.0 += &format!("{:<10} {line}\n", if index == 0 { label } else { "" });
        }
    }
}

fn text(status: &status::Status, database: &Path) -> String {
    let mut sheet = Sheet::default();
    sheet.add("database", [format!("{}, {}", database.display(), words::size(status.bytes))]);
    sheet.add("solved", within(&words::counted(status.boards, "board"), &status.solved));
    let several = words::counted(status.several_winning_moves, "board");
    sheet.add("", (status.boards > 0).then(|| format!("{several} with several winning first moves")));
    if status.summary_only_boards > 0 {
        let boards = format!("{} without their positions", words::counted(status.summary_only_boards, "board"));
        sheet.add("summaries", within(&boards, &status.summary_only));
        sheet.add("", ["to store their positions, enumerate them with --with-positions".into()]);
    }
    if !status.packed.is_empty() {
        sheet.add("packed", within("the boards of these heights", &status.packed));
    }
    sheet.add(
        "shapes",
        (status.shapes > 0).then(|| format!("{} finished, in the table shapes", words::count(status.shapes))),
    );
    if !status.searched.is_empty() {
        let [boards, several] = [status.searched.len() as u64, searched_with_several(status)];
        let (boards, several) = (words::counted(boards, "unfinished board"), words::count(several));
        sheet.add(
            "searched",
            [format!(
                "{boards} with a proved move, {several} with several; see {}",
                super::shared::advice::command("table known")
            )],
        );
    }
    let Checked { boards, shapes } = &status.checked;
    let boards = within("every position of the boards", boards).into_iter().filter(|_| !boards.is_empty());
    let shapes = (!shapes.is_empty())
        .then(|| format!("every position of {}, in the table checks", words::counted(shapes.len() as u64, "shape")));
    sheet.add("checked", boards.chain(shapes));
    let boards = status.strips.iter().map(|strip| strip_line(format!("{}x{}", strip.height, strip.width), strip));
    let shapes = status.shape_strips.iter().map(|(layout, strip)| strip_line(shape_name(layout, strip), strip));
    sheet.add("positions", boards.chain(shapes));
    let values = &status.nim_values;
    let boards = within(&words::counted(values.boards, "board"), &values.solved);
    sheet.add("nim-values", boards.into_iter().filter(|_| values.boards > 0).chain(values.lines()));
    let run = status.last_run.as_ref();
    if run.is_none_or(|run| run.state != Run::RUNNING) {
        let writer = if status.writer_is_alive { "a merge, or a run that is starting or ending" } else { "nothing" };
        sheet.add("running", [writer.into()]);
    }
    run.inspect(|run| describe_run(&mut sheet, run));
    sheet.0
}

fn searched_with_several(status: &status::Status) -> u64 {
    status.searched.values().filter(|known| known.moves.len() > 1).count() as u64
}

fn within(boards: &str, corners: &[Board]) -> Vec<String> {
    let line = |corners: &[Board]| corners.iter().map(Board::to_string).collect::<Vec<_>>().join(" ");
    match corners.len() {
        0 => vec![boards.into()],
        1..=5 => vec![format!("{boards}, within {}", line(corners))],
        _ => std::iter::once(format!("{boards}, within")).chain(corners.chunks(10).map(line)).collect(),
    }
}

/// As far as it is finished.
fn shape_name(layout: &Layout, strip: &StripStatus) -> String {
    Strip::of(layout.clone(), strip.width).to_string()
}

fn strip_line(limit: String, strip: &StripStatus) -> String {
    let line = format!("{limit} holds {}", words::counted(strip.p_positions, "P-position"));
    match strip.positions_past_width {
        0 => line,
        past => format!("{line}; {} wider positions are classified too", words::roughly(past as f64)),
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
            sheet.add("", [format!("the same command resumes it{left}")]);
        }
    }
    if run.new_nim_values > 0 {
        return sheet.add("found", [words::counted(run.new_nim_values, "new nim-value")]);
    }
    let several = if run.found.is_empty() { "none".into() } else { words::count(run.found.len() as u64) };
    let boards = words::counted(run.new_boards, "new board");
    sheet.add("found", [format!("{boards}, {several} with several winning first moves")]);
    let finding = |(board, moves): &(Board, Vec<Bite>)| format!("{board:<7} {}", words::spaced(moves.iter()));
    sheet.add("", run.found.iter().take(MOST_FINDINGS).map(finding));
    let more = run.found.len().saturating_sub(MOST_FINDINGS);
    sheet.add("", (more > 0).then(|| format!("and {more} more, in the view several_winning_moves")));
}

/// The share of its positions that the run has classified.
fn share(run: &Run) -> f64 {
    if run.state == "done" { 1.0 } else { (run.positions_done as f64 / run.positions_planned.max(1) as f64).min(1.0) }
}

fn object(status: &status::Status, database: &Path) -> Value {
    let sizes = |boards: &[Board]| -> Value {
        boards.iter().map(|board| json!({"height": board.height(), "width": board.width()})).collect()
    };
    let strip = |strip: &StripStatus| {
        json!({
            "height": strip.height,
            "width": strip.width,
            "n_p_positions": strip.p_positions,
            "positions_past_width": strip.positions_past_width,
        })
    };
    let shape_strip = |(layout, strip): &(Layout, StripStatus)| {
        json!({
            "layout": layout.to_string(),
            "shape": (strip.width > 0).then(|| shape_name(layout, strip)),
            "n_p_positions": strip.p_positions,
            "positions_past_width": strip.positions_past_width,
        })
    };
    json!({
        "database": database.to_string_lossy(),
        "bytes": status.bytes,
        "running": status.writer_is_alive,
        "n_boards": status.boards,
        "solved": sizes(&status.solved),
        "n_summary_only": status.summary_only_boards,
        "summary_only": sizes(&status.summary_only),
        "n_several_winning_moves": status.several_winning_moves,
        "strips": status.strips.iter().map(strip).collect::<Value>(),
        "n_runs": status.runs,
        "last_run": status.last_run.as_ref().map(run_object),
        "n_shapes": status.shapes,
        "n_searched": status.searched.len(),
        "n_searched_with_several": searched_with_several(status),
        "shape_strips": status.shape_strips.iter().map(shape_strip).collect::<Value>(),
        "nim_values": status.nim_values.object(),
        "checked": sizes(&status.checked.boards),
        "n_checked_shapes": status.checked.shapes.len(),
    })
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
