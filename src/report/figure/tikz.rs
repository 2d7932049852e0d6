//! A canvas as TikZ.

use std::collections::BTreeSet;

use super::canvas::{Anchor, Canvas, Colour, Marker, Point, Shape, length};
use crate::fault::{Fault, Result};
use crate::report::prose::Markup;

/// TeX has no length past 16383 points, and a fixed memory.
const TALLEST: f32 = 16_000.0;
const MOST_BYTES: usize = 1_500_000;
/// The time that TikZ takes over a path grows with the square of its length.
const PIECES_IN_A_PATH: usize = 8;

impl Canvas {
    /// A `tikzpicture` that names its package in a comment, or a document whose page is the size of the figure.
    pub(crate) fn tikz(&self, standalone: bool) -> Result<String> {
        let picture = self.tikz_picture();
        if self.height > TALLEST || picture.len() > MOST_BYTES {
            return Err(Fault::Input("this figure is too large for TeX; draw less of it, or use --format svg".into()));
        }
        if !standalone {
            return Ok(format!("% Needs \\usepackage{{tikz}}\n{picture}"));
        }
        let (width, height) = (self.width.ceil() + 9.0, self.height.ceil().max(10.0) + 9.0);
        Ok(format!(
            "\\documentclass{{article}}\n\
             \\usepackage[paperwidth={width}pt,paperheight={height}pt,margin=4pt]{{geometry}}\n\
             \\usepackage{{tikz}}\n\\pagestyle{{empty}}\n\\begin{{document}}\n{picture}\\end{{document}}\n"
        ))
    }

    pub(in crate::report) fn tikz_picture(&self) -> String {
        let colours: BTreeSet<Colour> = self.shapes.iter().map(colour_of).collect();
        let define = |colour: Colour| format!("\\definecolor{{{}}}{{HTML}}{{{:06X}}}\n", name(colour), colour.0);
        format!(
            "% {}\n\\noindent\\begin{{tikzpicture}}[x=1pt,y=-1pt,line cap=rect,inner sep=0pt]\n{}\
             \\useasboundingbox (0,0) rectangle {};\n{}\\end{{tikzpicture}}\n",
            self.description.render(Markup::Plain),
            colours.into_iter().map(define).collect::<String>(),
            pair((self.width, self.height)),
            self.shapes.iter().map(commands).collect::<String>(),
        )
    }
}

fn colour_of(shape: &Shape) -> Colour {
    let (Shape::Fill { colour, .. }
    | Shape::Lines { colour, .. }
    | Shape::Marks { colour, .. }
    | Shape::Text { colour, .. }) = shape;
    *colour
}

fn name(colour: Colour) -> String {
    format!("chomp{:06X}", colour.0)
}

fn pair((x, y): Point) -> String {
    format!("({},{})", length(x), length(y))
}

fn through(points: impl IntoIterator<Item = Point>) -> String {
    points.into_iter().map(pair).collect::<Vec<_>>().join("--")
}

fn mark((x, y): Point, marker: Marker, radius: f32) -> String {
    if marker == Marker::Disc {
        return format!("{}circle({}pt)", pair((x, y)), length(radius));
    }
    through(marker.outline().into_iter().map(|(dx, dy)| (x + dx * radius, y + dy * radius))) + "--cycle"
}

/// Computer Modern comes in whole sizes from 5 points.
fn font_size(size: f32) -> f32 {
    size.floor().max(5.0)
}

fn commands(shape: &Shape) -> String {
    let colour = name(colour_of(shape));
    let paths = |command: String, pieces: Vec<String>| {
        pieces.chunks(PIECES_IN_A_PATH).map(|pieces| format!("{command} {};\n", pieces.join(" "))).collect()
    };
    match shape {
        Shape::Fill { corners, .. } => format!("\\fill[{colour}] {}--cycle;\n", through(corners.iter().copied())),
        Shape::Lines { segments, width, .. } => paths(
            format!("\\draw[{colour},line width={}pt]", length(*width)),
            segments.iter().copied().map(through).collect(),
        ),
        Shape::Marks { centres, marker, radius, .. } => {
            paths(format!("\\fill[{colour}]"), centres.iter().map(|&centre| mark(centre, *marker, *radius)).collect())
        }
        Shape::Text { at, words, size, anchor, .. } => {
            let anchor = match anchor {
                Anchor::Start => "base west",
                Anchor::Middle => "base",
                Anchor::End => "base east",
                Anchor::Upright => "base,rotate=90",
            };
            let (size, words) = (font_size(*size), words.render(Markup::Latex));
            format!(
                "\\node[{colour},anchor={anchor},font=\\fontsize{{{size}}}{{{size}}}\\selectfont] at {} {{{words}}};\n",
                pair(*at)
            )
        }
    }
}
