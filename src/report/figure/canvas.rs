//! Shapes on a page, in points from its top left corner.

use crate::report::prose::{Markup, Prose};
use crate::report::table::{ems, notation_spacing};

/// Fits the text block of the standard LaTeX classes.
pub(in crate::report) const PAGE_WIDTH: f32 = 340.0;
/// The size of all lettering but axis titles and row and column numbers.
pub(in crate::report) const TYPE_SIZE: f32 = 7.5;
pub(in crate::report) const LINE_HEIGHT: f32 = 9.5;

pub(in crate::report) type Point = (f32, f32);

/// 0xRRGGBB. The hues are those of Okabe and Ito, which colour-blind readers can tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::report) struct Colour(pub(in crate::report) u32);

impl Colour {
    pub(in crate::report) const BLACK: Self = Self(0x000000);
    pub(in crate::report) const WHITE: Self = Self(0xffffff);
    pub(in crate::report) const GREY: Self = Self(0x666666);
    pub(in crate::report) const RULE: Self = Self(0xdddddd);
    pub(in crate::report) const BLUE: Self = Self(0x0072b2);
    pub(in crate::report) const VERMILION: Self = Self(0xd55e00);
    pub(in crate::report) const GREEN: Self = Self(0x009e73);
    pub(in crate::report) const ORANGE: Self = Self(0xe69f00);
    pub(in crate::report) const PURPLE: Self = Self(0xcc79a7);
    pub(in crate::report) const SKY: Self = Self(0x56b4e9);
}

/// Shapes tell series apart where there is no colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::report) enum Marker {
    Disc,
    Triangle,
    Square,
    Diamond,
    Star,
    Cross,
}

impl Marker {
    /// The corners around the origin, for a radius of 1. A disc has none.
    pub(super) fn outline(self) -> Vec<Point> {
        match self {
            Self::Disc => Vec::new(),
            Self::Triangle => vec![(0.0, -1.2), (1.15, 0.85), (-1.15, 0.85)],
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
pub(in crate::report) enum Shape {
    Fill {
        corners: Vec<Point>,
        colour: Colour,
    },
    Lines {
        segments: Vec<[Point; 2]>,
        colour: Colour,
        width: f32,
    },
    Marks {
        centres: Vec<Point>,
        marker: Marker,
        radius: f32,
        colour: Colour,
    },
    /// `at` is on the baseline.
    Text {
        at: Point,
        words: Prose,
        size: f32,
        anchor: Anchor,
        colour: Colour,
    },
}

/// A finished figure. Later shapes cover earlier ones.
#[derive(Clone, Debug)]
pub(crate) struct Canvas {
    pub(in crate::report) width: f32,
    pub(in crate::report) height: f32,
    /// What the figure shows, for those who cannot see it.
    pub(in crate::report) description: Prose,
    pub(super) shapes: Vec<Shape>,
}

/// An estimate, on the wide side for both the serif of TikZ and the sans of SVG.
pub(in crate::report) fn text_width(words: &Prose, size: f32) -> f32 {
    let text = words.render(Markup::Plain);
    // Some sans fonts have much wider digits.
    let digits = text.bytes().filter(u8::is_ascii_digit).count() as f32;
    (ems(&text) + notation_spacing(&text) + 0.1 * digits) * size * 1.07
}

impl Canvas {
    pub(in crate::report) fn new(description: Prose) -> Self {
        Self { width: 0.0, height: 0.0, description, shapes: Vec::new() }
    }

    pub(in crate::report) fn fill(&mut self, corners: Vec<Point>, colour: Colour) {
        self.shapes.push(Shape::Fill { corners, colour });
    }

    pub(in crate::report) fn rectangle(&mut self, (x0, y0): Point, (x1, y1): Point, colour: Colour) {
        self.fill(vec![(x0, y0), (x1, y0), (x1, y1), (x0, y1)], colour);
    }

    pub(in crate::report) fn lines(&mut self, segments: Vec<[Point; 2]>, colour: Colour, width: f32) {
        if !segments.is_empty() {
            self.shapes.push(Shape::Lines { segments, colour, width });
        }
    }

    pub(in crate::report) fn marks(&mut self, centres: Vec<Point>, marker: Marker, radius: f32, colour: Colour) {
        if !centres.is_empty() {
            self.shapes.push(Shape::Marks { centres, marker, radius, colour });
        }
    }

    pub(in crate::report) fn text(&mut self, at: Point, words: Prose, size: f32, anchor: Anchor) {
        self.shapes.push(Shape::Text { at, words, size, anchor, colour: Colour::BLACK });
    }

    /// Writes the description under the figure.
    pub(crate) fn add_caption(&mut self) {
        self.width = self.width.max(PAGE_WIDTH * 0.6);
        self.height += 3.0;
        for line in self.description.broken(' ', |line| text_width(line, TYPE_SIZE) <= self.width) {
            self.height += LINE_HEIGHT;
            self.text((0.0, self.height), line, TYPE_SIZE, Anchor::Start);
        }
        self.height += 3.0;
    }
}

/// A length to a hundredth of a point, with no trailing zeros.
pub(super) fn length(points: f32) -> f32 {
    // Adding zero turns -0 into 0.
    (points * 100.0).round() / 100.0 + 0.0
}
