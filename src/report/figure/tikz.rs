//! A canvas as TikZ.

use std::collections::BTreeSet;

use super::canvas::{Anchor, Canvas, Colour, Point, Shape, length, pair};
use crate::fault::{Fault, Result};
use crate::report::prose::Markup;
use crate::report::typeset::latex_size;

/// TeX has no length past 16383 points, and a fixed memory.
const TALLEST: f32 = 16_000.0;
const MOST_BYTES: usize = 1_500_000;
/// The time that TikZ takes over a path grows with the square of its length.
const PIECES_IN_A_PATH: usize = 8;

/// One `tikzpicture` of a canvas, or of several of one size with each on a Beamer overlay.
pub(in crate::report) fn picture(canvases: &[Canvas]) -> Result<String> {
    let Some(first) = canvases.first() else { return Ok(String::new()) };
    let colours: BTreeSet<Colour> = canvases.iter().flat_map(|canvas| &canvas.shapes).map(|it| it.0).collect();
    let define = |colour: Colour| match colour {
        Colour::Fixed(rgb) => format!("\\definecolor{{chomp{rgb:06X}}}{{HTML}}{{{rgb:06X}}}\n"),
        _ => String::new(),
    };
    let layer = |(overlay, canvas): (usize, &Canvas)| {
        let shapes: String = canvas.shapes.iter().map(commands).collect();
        if canvases.len() > 1 { format!("\\only<{overlay}>{{\n{shapes}}}\n") } else { shapes }
    };
    let picture = format!(
        "% {}\n\\noindent\\begin{{tikzpicture}}[x=1pt,y=-1pt,line cap=rect,inner sep=0pt]\n{}\
         \\useasboundingbox (0,0) rectangle {};\n{}\\end{{tikzpicture}}\n",
        first.description.render(Markup::Plain),
        colours.into_iter().map(define).collect::<String>(),
        pair((first.width, first.height)),
        (1..).zip(canvases).map(layer).collect::<String>(),
    );
    if first.height > TALLEST || picture.len() > MOST_BYTES {
        return Err(Fault::input("this figure is too large for TeX; draw less of it, or use --format svg"));
    }
    Ok(picture)
}

/// The options of a command, after its colour. With no colour TikZ takes that of the text around it.
fn options(colour: Colour, others: &str) -> String {
    let colour = match colour {
        Colour::Ink | Colour::Quiet => String::new(),
        Colour::Rule => format!("opacity={}", Colour::RULE_OPACITY),
        Colour::Fixed(rgb) => format!("chomp{rgb:06X}"),
    };
    format!("[{}]", format!("{colour},{others}").trim_matches(','))
}

fn through(points: &[Point]) -> String {
    points.iter().copied().map(pair).collect::<Vec<_>>().join("--")
}

fn commands((colour, shape): &(Colour, Shape)) -> String {
    let with = |others: &str| options(*colour, others);
    let paths = |command: String, pieces: Vec<String>| {
        pieces.chunks(PIECES_IN_A_PATH).map(|pieces| format!("{command} {};\n", pieces.join(" "))).collect()
    };
    let fill = format!("\\fill{}", with(""));
    match shape {
        Shape::Areas(areas) => paths(fill, areas.iter().map(|corners| through(corners) + "--cycle").collect()),
        Shape::Discs(centres, radius) => paths(
            fill,
            centres.iter().map(|&centre| format!("{}circle({}pt)", pair(centre), length(*radius))).collect(),
        ),
        Shape::Lines(segments, width) => paths(
            format!("\\draw{}", with(&format!("line width={}pt", length(*width)))),
            segments.iter().map(|ends| through(ends)).collect(),
        ),
        Shape::Text { at, words, size, anchor } => {
            let anchor = match anchor {
                Anchor::Start => "base west",
                Anchor::Middle => "base",
                Anchor::End => "base east",
                Anchor::Upright => "base,rotate=90",
            };
            let (size, words) = (latex_size(*size), words.render(Markup::Latex));
            let options = with(&format!("anchor={anchor},font=\\fontsize{{{size}}}{{{size}}}\\selectfont"));
            format!("\\node{options} at {} {{{words}}};\n", pair(*at))
        }
    }
}
