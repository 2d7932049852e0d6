//! A canvas as Typst, with no package.

use super::canvas::{Anchor, Canvas, Colour, Point, Shape, length, pair};
use crate::report::prose::Markup;

/// What the shapes are drawn with. Lengths are in points, and words are placed by their baseline.
const TOOLS: &str = "\
let ink = text.fill
let put(x, y, body) = place(top + left, dx: x * 1pt, dy: y * 1pt, body)
let at((x, y)) = (x * 1pt, y * 1pt)
let areas(paint, ..all) = for corners in all.pos() { put(0, 0, polygon(fill: paint, stroke: none, ..corners.map(at))) }
let discs(paint, r, ..all) = for (x, y) in all.pos() { put(x - r, y - r, circle(radius: r * 1pt, fill: paint, stroke: none)) }
let lines(paint, width, ..all) = for (a, b) in all.pos() {
  put(0, 0, line(start: at(a), end: at(b), stroke: (paint: paint, thickness: width * 1pt, cap: \"square\")))
}
let words(paint, (x, y), size, share, angle, body) = {
  let body = text(size: size * 1pt, fill: paint, top-edge: \"baseline\", bottom-edge: \"baseline\", body)
  let width = measure(body).width
  put(x, y, rotate(angle, origin: top + left, move(dx: -share * width, box(width: width + 1pt, align(left, body)))))
}
";

/// A box of the canvas's size, whose ink is that of the text around it.
pub(in crate::report) fn picture(canvas: &Canvas) -> String {
    format!(
        "// {}\n#context box(width: {}pt, height: {}pt, {{\n{TOOLS}{}}})\n",
        canvas.description.render(Markup::Plain),
        length(canvas.width),
        length(canvas.height),
        canvas.shapes.iter().map(call).collect::<String>()
    )
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(",")
}

fn array(points: &[Point]) -> String {
    format!("({})", joined(points.iter().copied().map(pair)))
}

fn call((colour, shape): &(Colour, Shape)) -> String {
    let paint = match colour {
        Colour::Ink | Colour::Quiet => "ink".into(),
        Colour::Rule => format!("ink.transparentize({:.0}%)", 100.0 * (1.0 - Colour::RULE_OPACITY)),
        Colour::Fixed(rgb) => format!("rgb(\"{rgb:06x}\")"),
    };
    match shape {
        Shape::Areas(areas) => format!("areas({paint}, {})\n", joined(areas.iter().map(|corners| array(corners)))),
        Shape::Discs(centres, radius) => {
            format!("discs({paint}, {}, {})\n", length(*radius), joined(centres.iter().copied().map(pair)))
        }
        Shape::Lines(segments, width) => {
            format!("lines({paint}, {}, {})\n", length(*width), joined(segments.iter().map(|ends| array(ends))))
        }
        Shape::Text { at, words, size, anchor } => {
            let (share, angle) = match anchor {
                Anchor::Start => (0.0, 0),
                Anchor::Middle => (0.5, 0),
                Anchor::End => (1.0, 0),
                Anchor::Upright => (0.5, -90),
            };
            let (at, size, words) = (pair(*at), length(*size), words.render(Markup::Typst));
            format!("words({paint}, {at}, {size}, {share}, {angle}deg)[{words}]\n")
        }
    }
}
