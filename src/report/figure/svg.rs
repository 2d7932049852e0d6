//! A canvas as SVG.

use super::canvas::{Anchor, Canvas, Colour, Point, Shape, length};
use crate::report::prose::Markup;

pub(super) const MARGIN: f32 = 4.0;
/// Screens need larger figures than paper does.
const PIXELS_PER_POINT: f32 = 2.0;

impl Canvas {
    /// A whole SVG file, which can also stand inside HTML. For print, it has its size on paper.
    pub(crate) fn svg(&self, is_for_print: bool) -> String {
        let size = |it: f32| if is_for_print { format!("{it}pt") } else { (it * PIXELS_PER_POINT).ceil().to_string() };
        let (width, height) = (length(self.width + 2.0 * MARGIN), length(self.height + 2.0 * MARGIN));
        let shapes: String = self.shapes.iter().map(|shape| element(shape) + "\n").collect();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" \
             viewBox=\"-{MARGIN} -{MARGIN} {width} {height}\" role=\"img\" \
             font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\">\n\
             <title>{}</title>\n\
             <rect x=\"-{MARGIN}\" y=\"-{MARGIN}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
             {shapes}</svg>\n",
            size(width),
            size(height),
            self.description.render(Markup::Xml),
        )
    }
}

fn hex(colour: Colour) -> String {
    let rgb = match colour {
        Colour::Ink => 0x000000,
        Colour::Quiet => 0x666666,
        Colour::Rule => 0xdddddd,
        Colour::Fixed(rgb) => rgb,
    };
    format!("#{rgb:06x}")
}

fn pair((x, y): Point) -> String {
    format!("{} {}", length(x), length(y))
}

fn through(points: &[Point]) -> String {
    format!("M{}", points.iter().copied().map(pair).collect::<Vec<_>>().join(" "))
}

fn disc((x, y): Point, radius: f32) -> String {
    let (radius, across) = (length(radius), 2.0 * length(radius));
    format!("M{}a{radius} {radius} 0 0 0 {across} 0a{radius} {radius} 0 0 0-{across} 0", pair((x - radius, y)))
}

fn element((colour, shape): &(Colour, Shape)) -> String {
    let colour = hex(*colour);
    let filled = |path: String| format!("<path fill=\"{colour}\" d=\"{path}\"/>");
    match shape {
        Shape::Areas(areas) => filled(areas.iter().map(|corners| through(corners) + "z").collect()),
        Shape::Discs(centres, radius) => filled(centres.iter().map(|&centre| disc(centre, *radius)).collect()),
        Shape::Lines(segments, width) => format!(
            "<path fill=\"none\" stroke=\"{colour}\" stroke-width=\"{}\" stroke-linecap=\"square\" d=\"{}\"/>",
            length(*width),
            segments.iter().map(|ends| through(ends)).collect::<String>()
        ),
        Shape::Text { at, words, size, anchor } => {
            let placing = match anchor {
                Anchor::Start => String::new(),
                Anchor::Middle => " text-anchor=\"middle\"".into(),
                Anchor::End => " text-anchor=\"end\"".into(),
                Anchor::Upright => format!(" text-anchor=\"middle\" transform=\"rotate(-90 {})\"", pair(*at)),
            };
            let (x, y, size, words) = (length(at.0), length(at.1), length(*size), words.render(Markup::Xml));
            format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{colour}\"{placing}>{words}</text>")
        }
    }
}
