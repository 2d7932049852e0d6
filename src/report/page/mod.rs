//! The census as one HTML page that works offline.

mod plots;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::figure::Space;
use super::json::json_text;
use super::prose::{Markup, counted, listed};
use super::{Convention, Corner, Coverage, Naming, plot};
use crate::fault::Result;
use crate::game::{KnownMove, Scope, Summaries};
use crate::{Board, BoardSummary};

/// Each uses only those before it.
const SCRIPTS: [&str; 20] = [
    include_str!("script/shared.js"),
    include_str!("script/notation.js"),
    include_str!("script/scrolling.js"),
    include_str!("script/boards.js"),
    include_str!("script/verdicts.js"),
    include_str!("script/view.js"),
    include_str!("script/squares.js"),
    include_str!("script/bites.js"),
    include_str!("script/answer.js"),
    include_str!("script/several.js"),
    include_str!("script/heat.js"),
    include_str!("script/marks.js"),
    include_str!("script/plots.js"),
    include_str!("script/tracks.js"),
    include_str!("script/solver.js"),
    include_str!("script/bar.js"),
    include_str!("script/play.js"),
    include_str!("script/explore.js"),
    include_str!("script/find.js"),
    include_str!("script/arrival.js"),
];

/// What the page can look up, besides the boards of its map.
pub(crate) struct Extras<'a> {
    /// The boards that the page is about. `None` is all.
    pub(crate) scope: Option<&'a Scope>,
    pub(crate) nim_values: &'a BTreeMap<Board, u32>,
    /// The packed boards of the scope.
    pub(crate) packed: &'a Summaries,
    /// Solved shapes. The page takes a bite that one decides to lose, unless the coverage has it as a move.
    pub(crate) shapes: &'a [String],
}

pub(crate) fn html(coverage: &Coverage, extras: &Extras, convention: Convention) -> Result<String> {
    let (searched, hooks) = searched(coverage);
    let is_shown = |board: Board| coverage.wants(board) || coverage.searched.contains_key(&board);
    let nim_values = extras.nim_values.iter().filter(|&(&board, _)| is_shown(board));
    let nim_values: Vec<[u32; 3]> = nim_values.map(|(board, &value)| [board.height(), board.width(), value]).collect();
    let packed: Vec<_> = extras.packed.iter().filter(|&(&board, _)| coverage.get(board).is_none()).collect();
    let packed: Vec<&[_]> = packed.chunk_by(|a, b| *b.0 == Board::of(a.0.height(), a.0.width() + 1)).collect();
    let sides = |board: &Board| [board.height(), board.width()];
    let scope = |scope: &Scope| json!({"limits": scope.limits().iter().map(sides).collect::<Vec<_>>(), "mostSquares": scope.max_squares()});
    let data = json!({
        "rows": (1..=coverage.region.max_height()).map(|height| row(coverage, height)).collect::<Vec<_>>(),
        "searched": searched,
        "hooks": hooks,
        "nimValues": nim_values,
        "packed": packed.iter().copied().map(packed_run).collect::<Vec<_>>(),
        "shapes": extras.shapes,
        "scope": extras.scope.map(scope),
        "poisonAtTop": convention.poison == Corner::TopLeft,
        "firstIndex": convention.index(1),
        "bySize": convention.naming == Naming::Size,
    });
    let packed_names = packed.iter().map(|run| format!("${}$ to ${}$", run[0].0, run[run.len() - 1].0));
    let packed_note = match listed(packed_names, "and") {
        names if names.is_empty() => names,
        names => format!(" The boards from {names} are solved too. They are not on the map, but you can type them."),
    };
    let extent =
        format!("The map has the {}.{}{}{packed_note}", coverage.boards(), coverage.caveat(), coverage.searched_note());
    let fields = [
        ("style", include_str!("page.css").to_owned()),
        ("summary", summary(coverage)),
        ("extent", Markup::Xml.marked(&extent)),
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

/// It counts the boards with several moves as the page's table of them does.
fn summary(coverage: &Coverage) -> String {
    let solved = coverage.finished.iter().filter(|(_, summary)| summary.winning_moves.len() > 1).count();
    let searched = coverage.searched.values().filter(|known| known.moves.len() > 1).count();
    let boards = counted(coverage.finished.len(), "solved board");
    match coverage.searched.len() {
        0 => format!("This page maps {boards}. Several winning first moves are known on {solved} of them."),
        count => format!(
            "This page maps {boards} and {}, which are only partly solved. Several winning first moves are known \
             on {} of them: {solved} solved and {searched} searched.",
            counted(count, "searched board"),
            solved + searched
        ),
    }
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

/// Boards of one height and consecutive widths: the first one's sides, then a word for each, in about three bytes.
///
/// A word is the board's moves, between commas. A move is its row as one digit in base 36, then how far its column
/// is past that of the last move in the same row.
fn packed_run(run: &[(&Board, &BoardSummary)]) -> Value {
    let mut last_columns = BTreeMap::new();
    let mut word = |summary: &BoardSummary| {
        let moves = summary.winning_moves.iter().map(|bite| {
            let last = last_columns.insert(bite.row, bite.col).unwrap_or(0);
            // No board of more than 33 rows can be finished.
            let row = char::from_digit(bite.row, 36).unwrap_or('?');
            format!("{row}{}", i64::from(bite.col) - i64::from(last))
        });
        moves.collect::<Vec<_>>().join(",")
    };
    let words: Vec<String> = run.iter().map(|(_, summary)| word(summary)).collect();
    json!([run[0].0.height(), run[0].0.width(), words.join(" ")])
}
