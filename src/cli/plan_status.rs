//! `chomp status --dir DIR`: how far each strip of a cluster plan is.

use std::path::Path;

use serde_json::json;

use super::Exit;
use super::shared::console;
use crate::cluster::{Folder, Stage, StripState, finished_boards};
use crate::fault::Result;
use crate::store::writer_is_alive;
use crate::words;

pub(super) fn plan_status(dir: &Path, json: bool) -> Result<Exit> {
    let folder = Folder(dir);
    let manifest = folder.manifest()?;
    // A merge keeps readers out for as long as it takes.
    let is_busy = writer_is_alive(&manifest.database);
    let merged = if is_busy { Vec::new() } else { finished_boards(&manifest.database)? };
    let mut states: Vec<_> = manifest.strips.iter().map(|&strip| StripState::read(folder, strip, &merged)).collect();
    states.sort_by_key(|state| state.strip);
    let mut text = String::new();
    if json {
        text.extend(states.iter().map(record));
    } else {
        text += &format!("The plan in {} is for the boards {}.\n\n", dir.display(), manifest.region.describe());
        text += "strip     state       to width     done\n";
        text.extend(states.iter().map(line));
        let count = states.iter().filter(|state| state.stage == Stage::Merged).count();
        let (database, submit) = (manifest.database.display(), folder.submit_script());
        text += &format!("\n{count} of {} merged into {database}. ", words::counted(states.len() as u64, "strip"));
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

fn fault(state: &StripState) -> Option<&str> {
    if let Stage::Unreadable(why) = &state.stage { Some(why) } else { None }
}

fn line(state: &StripState) -> String {
    // Rounded down, so that 100% means finished.
    let tenths = u128::from(state.positions - state.positions_left) * 1000 / u128::from(state.positions.max(1));
    let fault = fault(state).map_or(String::new(), |why| format!("  {why}"));
    let (strip, stage, width) = (state.strip, state.stage.name(), state.width);
    format!("{strip:<10}{stage:<12}{width:>8}{:>6}.{}%{fault}\n", tenths / 10, tenths % 10)
}

fn record(state: &StripState) -> String {
    let record = json!({
        "height": state.strip.height(),
        "width": state.strip.width(),
        "state": state.stage.name(),
        "finished_width": state.width,
        "positions": state.positions,
        "positions_left": state.positions_left,
        "error": fault(state),
    });
    format!("{record}\n")
}
