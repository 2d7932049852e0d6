//! `chomp status --dir DIR`: how far each job of a cluster plan is.

use std::path::Path;

use serde_json::json;

use super::Exit;
use super::shared::console;
use crate::cluster::{Folder, Piece, PieceState, Stage, Work};
use crate::fault::Result;
use crate::report::json::json_text;
use crate::store::writer_is_alive;
use crate::words;

pub(super) fn plan_status(dir: &Path, json: bool) -> Result<Exit> {
    let folder = Folder(dir);
    let manifest = folder.manifest()?;
    // A merge keeps readers out for as long as it takes.
    let is_busy = !manifest.is_in_waves && writer_is_alive(&manifest.database);
    let mut states = manifest.states(folder, !is_busy, |_| true)?;
    states.sort_by_key(|state| state.piece);
    let mut text = String::new();
    if json {
        text.extend(states.iter().map(record));
    } else {
        let (is_for, heading) = match manifest.work {
            Work::Census(_) => ("is for", "strip     state       to width     done"),
            Work::Search(_) => ("searches", "share     state          hooks     done"),
        };
        text += &format!("The plan in {} {is_for} the boards {}.\n\n{heading}\n", dir.display(), manifest.work.scope());
        text.extend(states.iter().map(line));
        let count = states.iter().filter(|state| state.stage == Stage::Merged).count();
        let (database, submit) = (manifest.database.display(), folder.submit_script());
        text += &format!(
            "\n{count} of {} merged into {database}. ",
            words::counted(states.len() as u64, manifest.work.piece())
        );
        text += &if count == states.len() && folder.done_marker().exists() {
            "The tables are written.\n".into()
        } else {
            format!("{} submits what is neither finished nor queued.\n", submit.display())
        };
    }
    if is_busy {
        console::say(format_args!("{} is being written, so no strip shows as merged.", manifest.database.display()));
    }
    console::print(text).map(|()| Exit::Done)
}

fn fault(state: &PieceState) -> Option<&str> {
    if let Stage::Unreadable(why) = &state.stage { Some(why) } else { None }
}

fn line(state: &PieceState) -> String {
    // Rounded down, so that 100% means finished.
    let tenths = u128::from(state.positions - state.positions_left) * 1000 / u128::from(state.positions.max(1));
    let fault = fault(state).map_or(String::new(), |why| format!("  {why}"));
    let (piece, stage, reached) = (state.piece, state.stage.name(), state.reached);
    format!("{piece:<10}{stage:<12}{reached:>8}{:>6}.{}%{fault}\n", tenths / 10, tenths % 10)
}

fn record(state: &PieceState) -> String {
    let (stage, reached) = (state.stage.name(), state.reached);
    let mut record = match state.piece {
        Piece::Strip(strip) => {
            json!({"height": strip.height(), "width": strip.width(), "state": stage, "finished_width": reached})
        }
        Piece::Share(number) => json!({"share": number, "state": stage, "finished_hooks": reached}),
    };
    record["positions"] = state.positions.into();
    record["positions_left"] = state.positions_left.into();
    record["error"] = fault(state).into();
    json_text(record) + "\n"
}
