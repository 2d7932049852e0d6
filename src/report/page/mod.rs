//! The census as one HTML page that works offline.

mod plots;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::figure::Space;
use super::json::json_text;
use super::kinds::p_positions;
use super::prose::{Markup, counted};
use super::{Convention, Corner, Coverage, Naming, plot};
use crate::fault::Result;
use crate::game::KnownMove;
use crate::tablebase::Oracle;
use crate::{Board, Position};

/// The largest board to play on. The page holds its P-positions, as a base-36 digit for each row, and the
/// remoteness of each.
const PLAYABLE: Board = Board::of(10, 12);

/// Each uses only those before it.
const SCRIPTS: [&str; 13] = [
    include_str!("script/shared.js"),
    include_str!("script/scrolling.js"),
    include_str!("script/boards.js"),
    include_str!("script/view.js"),
    include_str!("script/bites.js"),
    include_str!("script/answer.js"),
    include_str!("script/several.js"),
    include_str!("script/heat.js"),
    include_str!("script/marks.js"),
    include_str!("script/plots.js"),
    include_str!("script/tracks.js"),
    include_str!("script/strategy.js"),
    include_str!("script/play.js"),
];

/// Needs only summaries: the oracle solves the playable board on the spot if it must.
pub(crate) fn html(
    coverage: &Coverage,
    nim_values: &BTreeMap<Board, u32>,
    oracle: &Oracle,
    convention: Convention,
) -> Result<String> {
    let (searched, hooks) = searched(coverage);
    let is_shown = |board: Board| coverage.wants(board) || coverage.searched.contains_key(&board);
    let nim_values = nim_values.iter().filter(|&(&board, _)| is_shown(board));
    let nim_values: Vec<[u32; 3]> = nim_values.map(|(board, &value)| [board.height(), board.width(), value]).collect();
    let losing = p_positions(oracle, PLAYABLE)?;
    // Asked first, the board is solved once for all that fit in it.
    oracle.remoteness(&PLAYABLE.position())?;
    let remoteness = losing.iter().map(|position| oracle.remoteness(position)).collect::<Result<Vec<_>>>()?;
    let data = json!({
        "rows": (1..=coverage.region.max_height()).map(|height| row(coverage, height)).collect::<Vec<_>>(),
        "searched": searched,
        "hooks": hooks,
        "nimValues": nim_values,
        "playable": [PLAYABLE.height(), PLAYABLE.width()],
        "losing": losing.iter().map(digits).collect::<Vec<_>>().join(" "),
        "remoteness": remoteness,
        "poisonAtTop": convention.poison == Corner::TopLeft,
        "firstIndex": convention.index(1),
        "bySize": convention.naming == Naming::Size,
    });
    let several = coverage.finished.iter().filter(|(_, summary)| summary.winning_moves.len() > 1).count();
    let summary = format!(
        "The winning first moves of the {}. This page holds {} with height at most width, {several} of them with \
         several winning moves.{}{}",
        coverage.boards(),
        counted(coverage.finished.len(), "board"),
        coverage.caveat(),
        coverage.searched_note()
    );
    let fields = [
        ("style", include_str!("page.css").to_owned()),
        ("summary", Markup::Xml.marked(&summary)),
        ("convention", Markup::Xml.marked(&convention.describe())),
        ("away", convention.away().to_owned()),
        ("map", plots::figure(&plot::map(coverage, Space::default()), "map", "")),
        ("bites", plots::figure(&plot::bites(coverage, convention, Space::default()), "bites", "")),
        ("tracks", plots::tracks(coverage)?),
        ("unless tracks", hidden_unless(coverage.extent().0 >= 2)),
        ("unless searched", hidden_unless(!coverage.searched.is_empty())),
        ("unless nim-values", hidden_unless(!nim_values.is_empty())),
        ("version", env!("CARGO_PKG_VERSION").to_owned()),
        ("data", json_text(data)),
        ("script", SCRIPTS.join("\n")),
    ];
    let fill = |page: String, (name, value): &(&str, String)| page.replace(&format!("{{{{{name}}}}}"), value);
    Ok(fields.iter().fold(include_str!("page.html").to_owned(), fill))
}

/// The attribute of an element that is about something which the census may not have.
fn hidden_unless(is_there: bool) -> String {
    if is_there { String::new() } else { " hidden".into() }
}

/// The boards of one height from the square one on: each a flat list of rows and columns, or null if unsolved.
fn row(coverage: &Coverage, height: u32) -> Vec<Value> {
    let bites = |width: u32| {
        let moves = &coverage.get(Board::of(height, width))?.winning_moves;
        Some(moves.iter().flat_map(|bite| [bite.row, bite.col]).collect::<Vec<_>>())
    };
    (height..=coverage.region.width_at(height)).map(|width| json!(bites(width))).collect()
}

/// Each searched board as its sides, whether its list is complete, and its bites, each with an index into the hooks.
fn searched<'a>(coverage: &'a Coverage) -> (Vec<Value>, Vec<&'a str>) {
    let moves = coverage.searched.values().flat_map(|known| &known.moves);
    let hooks: Vec<&str> =
        moves.filter_map(|known| known.hook.as_deref()).collect::<BTreeSet<_>>().into_iter().collect();
    let proof = |KnownMove { bite, hook }: &KnownMove| {
        json!([bite.row, bite.col, hook.as_deref().and_then(|hook| hooks.binary_search(&hook).ok())])
    };
    let boards = coverage.searched.iter().map(|(board, known)| {
        let head = [board.height(), board.width(), known.is_complete.into()].map(Value::from);
        head.into_iter().chain(known.moves.iter().map(proof)).collect()
    });
    (boards.collect(), hooks)
}

fn digits(position: &Position) -> String {
    position.rows().iter().filter_map(|&length| char::from_digit(length, 36)).collect()
}
