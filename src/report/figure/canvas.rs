//! Shapes on a page, in points from its top left corner.

use crate::report::measure::ems;
use crate::report::prose::{Markup, Prose};

/// Fits the text block of the standard LaTeX classes.
pub(in crate::report) const PAGE_WIDTH: f32 = 340.0;
/// The size of all lettering but axis titles and row and column numbers.
pub(in crate::report) const TYPE_SIZE: f32 = 7.5;
pub(in crate::report) const LINE_HEIGHT: f32 = 9.5;

pub(in crate::report) type Point = (f32, f32);

/// The room that a figure is laid out in, in points at the usual size of type.
///
/// A figure that cannot keep to it comes out as small as it can be made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    pub(in crate::report) width: f32,
    pub(in crate::report) height: f32,
}

impl Default for Space {
    fn default() -> Self {
        Self { width: PAGE_WIDTH, height: f32::INFINITY }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::report) enum Colour {
    /// That of the document's text.
    Ink,
    /// Ink in a document, whose background may be dark, and grey in an SVG file.
    Quiet,
    /// A trace of ink, for the lines behind a plot.
    Rule,
    /// 0xRRGGBB.
    Fixed(u32),
}

/// The hues are those of Okabe and Ito, which colour-blind readers can tell apart.
impl Colour {
    pub(in crate::report) const BLACK: Self = Self::Fixed(0x000000);
    pub(in crate::report) const WHITE: Self = Self::Fixed(0xffffff);
    pub(in crate::report) const GREY: Self = Self::Fixed(0x666666);
    pub(in crate::report) const BLUE: Self = Self::Fixed(0x0072b2);
    pub(in crate::report) const VERMILION: Self = Self::Fixed(0xd55e00);
    pub(in crate::report) const GREEN: Self = Self::Fixed(0x009e73);
    pub(in crate::report) const ORANGE: Self = Self::Fixed(0xe69f00);
    pub(in crate::report) const PURPLE: Self = Self::Fixed(0xcc79a7);
    pub(in crate::report) const SKY: Self = Self::Fixed(0x56b4e9);
    /// How much of the ink a rule has.
    pub(super) const RULE_OPACITY: f32 = 0.15;
}

/// Shapes tell series apart where there is no colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::report) enum Marker {
    Disc,
    Triangle,
    /// A triangle on its point.
    Wedge,
    Square,
    Diamond,
    Star,
    Cross,
}

impl Marker {
    /// The corners around the origin, for a radius of 1. A disc has none.
    fn outline(self) -> Vec<Point> {
        match self {
            Self::Disc => Vec::new(),
            Self::Triangle => vec![(0.0, -1.2), (1.15, 0.85), (-1.15, 0.85)],
            Self::Wedge => vec![(0.0, 1.2), (1.15, -0.85), (-1.15, -0.85)],
            Self::Square => vec![(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)],
            Self::Diamond => vec![(0.0, -1.25), (1.25, 0.0), (0.0, 1.25), (-1.25, 0.0)],
            Self::Star => {
                let right = [(0.0, -1.2), (0.3, -0.35), (1.2, -0.33), (0.48, 0.22), (0.74, 1.08), (0.0, 0.57)];
                right.into_iter().chain(right[1..5].iter().rev().map(|&(x, y)| (-x, y))).collect()
            }
            Self::Cross => {
                let turn = |arm: &[Point; 3]| Some(arm.map(|(x, y)| (-y, x)));
                std::iter::successors(Some([(0.0, -0.3), (0.7, -1.0), (1.0, -0.7)]), turn).take(4).flatten().collect()
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::report) enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and reading upward.
    Upright,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    /// Filled polygons, each as its corners.
    Areas(Vec<Vec<Point>>),
    /// Their centres, and their radius.
    Discs(Vec<Point>, f32),
    /// Their ends, and their thickness.
    Lines(Vec<[Point; 2]>, f32),
    /// `at` is on the baseline.
    Text { at: Point, words: Prose, size: f32, anchor: Anchor },
}

/// A finished figure. Later shapes cover earlier ones.
#[derive(Clone, Debug)]
pub(crate) struct Canvas {
    pub(in crate::report) width: f32,
    pub(in crate::report) height: f32,
    /// What the figure shows, for those who cannot see it.
    pub(in crate::report) description: Prose,
    pub(super) shapes: Vec<(Colour, Shape)>,
}

/// An estimate, on the wide side for both the serif of TikZ and the sans of SVG.
pub(in crate::report) fn text_width(words: &Prose, size: f32) -> f32 {
    let text = words.render(Markup::Plain);
    // Some sans fonts have much wider digits.
    let digits = text.bytes().filter(u8::is_ascii_digit).count() as f32;
    (ems(&text) + 0.1 * digits) * size * 1.07
}

impl Canvas {
    pub(in crate::report) fn new(description: Prose) -> Self {
        Self { width: 0.0, height: 0.0, description, shapes: Vec::new() }
    }

    pub(in crate::report) fn fill(&mut self, corners: Vec<Point>, colour: Colour) {
        self.shapes.push((colour, Shape::Areas(vec![corners])));
    }

    pub(in crate::report) fn rectangle(&mut self, from: Point, to: Point, colour: Colour) {
        self.rectangles(vec![[from, to]], colour);
    }

    /// Each is given by two opposite corners.
    pub(in crate::report) fn rectangles(&mut self, all: Vec<[Point; 2]>, colour: Colour) {
        if !all.is_empty() {
            let corners = |[(x0, y0), (x1, y1)]: [Point; 2]| vec![(x0, y0), (x1, y0), (x1, y1), (x0, y1)];
            self.shapes.push((colour, Shape::Areas(all.into_iter().map(corners).collect())));
        }
    }

    pub(in crate::report) fn lines(&mut self, segments: Vec<[Point; 2]>, colour: Colour, width: f32) {
        if !segments.is_empty() {
            self.shapes.push((colour, Shape::Lines(segments, width)));
        }
    }

    pub(in crate::report) fn marks(&mut self, centres: Vec<Point>, marker: Marker, radius: f32, colour: Colour) {
        if !centres.is_empty() {
            let outline = marker.outline();
            let polygon = |&(x, y): &Point| outline.iter().map(|(dx, dy)| (x + dx * radius, y + dy * radius)).collect();
            let areas = || Shape::Areas(centres.iter().map(polygon).collect());
            self.shapes.push((colour, if marker == Marker::Disc { Shape::Discs(centres, radius) } else { areas() }));
        }
    }

    pub(in crate::report) fn text(&mut self, at: Point, words: Prose, size: f32, anchor: Anchor) {
        self.shapes.push((Colour::Ink, Shape::Text { at, words, size, anchor }));
    }

    /// Writes a caption under the figure, in lines of at most `width` where its words allow.
    pub(super) fn add_caption(&mut self, caption: &Prose, width: f32) {
        self.height += 3.0;
        for line in caption.broken(' ', |line| text_width(line, TYPE_SIZE) <= width) {
            self.height += LINE_HEIGHT;
            self.width = self.width.max(text_width(&line, TYPE_SIZE));
            self.text((0.0, self.height), line, TYPE_SIZE, Anchor::Start);
        }
        self.height += 3.0;
    }

    /// Makes everything larger by a factor, the lettering too.
    pub(super) fn enlarge(&mut self, factor: f32) {
        (self.width, self.height) = (self.width * factor, self.height * factor);
        for (_, shape) in &mut self.shapes {
            let (points, length): (Vec<&mut Point>, _) = match shape {
                Shape::Areas(areas) => (areas.iter_mut().flatten().collect(), None),
                Shape::Discs(centres, radius) => (centres.iter_mut().collect(), Some(radius)),
                Shape::Lines(segments, width) => (segments.iter_mut().flatten().collect(), Some(width)),
                Shape::Text { at, size, .. } => (vec![at], Some(size)),
            };
            points.into_iter().flat_map(|(x, y)| [x, y]).chain(length).for_each(|length| *length *= factor);
        }
    }
}

/// `(1.5,2)`, as TikZ and Typst write a point.
pub(super) fn pair((x, y): Point) -> String {
    format!("({},{})", length(x), length(y))
}

/// A length to a hundredth of a point, with no trailing zeros.
pub(super) fn length(points: f32) -> f32 {
    // Adding zero turns -0 into 0.
    (points * 100.0).round() / 100.0 + 0.0
}
