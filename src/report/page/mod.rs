//! The census as one HTML page that works offline.

use serde_json::{Value, json};

use super::kinds::p_positions;
use super::prose::{Markup, counted};
use super::{Convention, Corner, Coverage, Naming, plot};
use crate::fault::Result;
use crate::tablebase::Oracle;
use crate::{Board, Position};

/// The largest board to play on. The page holds its P-positions, as a base-36 digit for each row.
const PLAYABLE: Board = Board::of(10, 12);

/// Needs only summaries: the oracle solves the playable board on the spot if it must.
pub(crate) fn html(coverage: &Coverage, oracle: &Oracle, convention: Convention) -> Result<String> {
    let data = json!({
        "rows": (1..=coverage.region().max_height()).map(|height| row(coverage, height)).collect::<Vec<_>>(),
        "playable": [PLAYABLE.height(), PLAYABLE.width()],
        "losing": p_positions(oracle, PLAYABLE)?.iter().map(digits).collect::<Vec<_>>().join(" "),
        "poisonAtTop": convention.poison == Corner::TopLeft,
        "firstIndex": convention.index(1),
        "bySize": convention.naming == Naming::Size,
    });
    let several = coverage.finished().iter().filter(|(_, summary)| summary.winning_moves.len() > 1).count();
    let summary = format!(
        "The winning first moves of the {}. This page holds {} with height at most width, {several} of them with \
         several winning moves.{}",
        coverage.boards(),
        counted(coverage.finished().len(), "board"),
        coverage.caveat()
    );
    let fields = [
        ("style", include_str!("page.css").to_owned()),
        ("summary", Markup::Xml.marked(&summary)),
        ("convention", Markup::Xml.marked(&convention.describe())),
        ("away", if convention.poison == Corner::TopLeft { "below" } else { "above" }.to_owned()),
        ("plots", plots(coverage, convention)?),
        ("version", env!("CARGO_PKG_VERSION").to_owned()),
        ("data", data.to_string()),
        ("script", [include_str!("shared.js"), include_str!("census.js"), include_str!("play.js")].join("\n")),
    ];
    let fill = |page: String, (name, value): &(&str, String)| page.replace(&format!("{{{{{name}}}}}"), value);
    Ok(fields.iter().fold(include_str!("page.html").to_owned(), fill))
}

/// The boards of one height from the square one on: each a flat list of rows and columns, or null if unsolved.
fn row(coverage: &Coverage, height: u32) -> Vec<Value> {
    let bites = |width: u32| {
        let moves = &coverage.get(Board::of(height, width))?.winning_moves;
        Some(moves.iter().flat_map(|bite| [bite.row, bite.col]).collect::<Vec<_>>())
    };
    (height..=coverage.region().width_at(height)).map(|width| json!(bites(width))).collect()
}

fn digits(position: &Position) -> String {
    position.rows().iter().filter_map(|&length| char::from_digit(length, 36)).collect()
}

fn plots(coverage: &Coverage, convention: Convention) -> Result<String> {
    let figure = |canvas: &super::figure::Canvas, attributes: &str| {
        let caption = canvas.description.render(Markup::Xml);
        format!("<figure{attributes}>\n{}<figcaption>{caption}</figcaption>\n</figure>\n", canvas.svg())
    };
    let mut html = figure(&plot::map(coverage, Default::default()).canvas, "")
        + &figure(&plot::bites(coverage, convention, Default::default()).canvas, "");
    let heights = 2..=coverage.extent().0;
    if !heights.is_empty() {
        let first = plot::default_height(coverage);
        let option =
            |height: u32| format!("<option{}>{height}</option>", if height == first { " selected" } else { "" });
        let options: String = heights.clone().map(option).collect();
        html += &format!("<p><label>Tracks of height <select id=\"tracks\">{options}</select></label></p>\n");
        for height in heights {
            let hidden = if height == first { "" } else { " hidden" };
            html += &figure(
                &plot::tracks(coverage, height, Default::default())?.canvas,
                &format!(" data-height=\"{height}\"{hidden}"),
            );
        }
    }
    Ok(html)
}
