//! One bar as shapes.

use super::Frame;
use super::canvas::{Anchor, Canvas, Colour, LINE_HEIGHT, Marker, Point, Shape, TYPE_SIZE, text_width};
use super::shading::Shading;
use crate::game::FirstMove;
use crate::report::prose::Prose;
use crate::report::room::SMALLEST_TYPE;
use crate::report::{Convention, Corner};
use crate::{Bite, Position};

const CHOCOLATE: Colour = Colour::Fixed(0xe3c69d);
const GROOVE: Colour = Colour::Fixed(0x5c3d1e);
const CRUMBS: Colour = Colour::Fixed(0xb8b8b8);
const HATCHING: Colour = Colour::Fixed(0x8c8c8c);
/// The side of a square in a key.
const SWATCH: f32 = 7.0;
/// The width of a digit in the number of a row or column.
pub(super) const DIGIT_WIDTH: f32 = 4.2;

/// What all the frames of a strip share.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub(super) side: f32,
    /// The room for row numbers, and for column numbers.
    pub(super) margin: Point,
    pub(super) convention: Convention,
}

/// A bar's place on the canvas.
pub(super) struct Placed {
    scale: Scale,
    /// The outer corner of the poisoned square.
    poison: Point,
}

impl Placed {
    /// In a frame of so many rows, whose top left corner is at a point.
    pub(super) fn new(scale: Scale, (left, top): Point, rows: u32) -> Self {
        let down = if scale.convention.poison == Corner::TopLeft { scale.margin.1 } else { rows as f32 * scale.side };
        Self { scale, poison: (left + scale.margin.0, top + down) }
    }

    /// The point so many rows and columns from the poison's corner.
    fn at(&self, rows: f32, cols: f32) -> Point {
        let down = if self.scale.convention.poison == Corner::TopLeft { 1.0 } else { -1.0 };
        (self.poison.0 + cols * self.scale.side, self.poison.1 + down * rows * self.scale.side)
    }

    pub(super) fn paint(&self, canvas: &mut Canvas, bar: &Frame) {
        let side = self.scale.side;
        let stroke = (side / 20.0).min(0.5);
        let left = bar.bite.map_or_else(|| Some(bar.drawn()), |bite| bar.position.after(bite));
        if bar.bite.is_some() {
            canvas.lines(self.grooves(&bar.position), CRUMBS, stroke);
        }
        if let Some(left) = &left {
            canvas.fill(self.outline(left), CHOCOLATE);
        }
        if let Some(shading) = &bar.shading {
            self.shade(canvas, shading, stroke);
        }
        let is_shown = |&bite: &Bite| bar.shading.as_ref().is_none_or(|shading| shading.shows(bite));
        for at in [Bite::new(1, 1)].into_iter().chain(bar.winning.iter().copied().filter(is_shown)).chain(bar.bite) {
            let (row, col) = (at.row as f32, at.col as f32);
            let (is_poison, is_bitten) = (at == Bite::new(1, 1), bar.bite == Some(at));
            let (ground, marker, colour) = match (is_poison, is_bitten) {
                (true, _) if left.is_none() => (Colour::WHITE, Marker::Cross, Colour::VERMILION),
                (true, _) => (Colour::BLACK, Marker::Cross, Colour::WHITE),
                (_, true) if bar.winning.contains(&at) => (Colour::WHITE, Marker::Star, Colour::VERMILION),
                (_, true) => (Colour::WHITE, Marker::Disc, Colour::VERMILION),
                _ if bar.is_eaten(at) => (Colour::WHITE, Marker::Star, Colour::BLUE),
                _ => (Colour::BLUE, Marker::Star, Colour::WHITE),
            };
            if ground != Colour::WHITE {
                canvas.rectangle(self.at(row - 1.0, col - 1.0), self.at(row, col), ground);
            }
            canvas.marks(vec![self.at(row - 0.5, col - 0.5)], marker, side * 0.3, colour);
        }
        if let Some(left) = &left {
            canvas.lines(self.grooves(left), GROOVE, stroke);
        }
        if self.scale.margin.0 > 0.0 {
            self.label(canvas, &bar.drawn());
        }
    }

    /// Hatches the open bites, and puts dots where the board goes on.
    fn shade(&self, canvas: &mut Canvas, shading: &Shading, stroke: f32) {
        let (height, width) = (shading.shown.height(), shading.shown.width());
        let is_open = |row: u32, col: u32| shading.moves.verdict(Bite::new(row, col)) == FirstMove::Open;
        let (columns, mut hatching) = (Vec::from_iter(1..=width), Vec::new());
        for row in 1..=height {
            let (near, far) = (row as f32 - 1.0, row as f32);
            for run in columns.chunk_by(|&a, &b| is_open(row, a) == is_open(row, b)).filter(|run| is_open(row, run[0]))
            {
                let start = run[0] as f32 - 1.0;
                canvas.rectangle(self.at(near, start), self.at(far, start + run.len() as f32), Colour::WHITE);
                hatching.extend(run.iter().map(|&col| [self.at(far, col as f32 - 1.0), self.at(near, col as f32)]));
            }
        }
        canvas.lines(hatching, HATCHING, stroke);
        let (room, mut dots) = (shading.with_dots(), Vec::new());
        for past in [0.25, 0.55, 0.85] {
            dots.extend((room.width() > width).then(|| self.at(height as f32 / 2.0, width as f32 + past)));
            dots.extend((room.height() > height).then(|| self.at(height as f32 + past, width as f32 / 2.0)));
        }
        canvas.marks(dots, Marker::Disc, self.scale.side / 12.0, Colour::Quiet);
    }

    fn outline(&self, position: &Position) -> Vec<Point> {
        let mut corners = vec![self.at(0.0, 0.0)];
        let mut row = 0.0;
        for run in position.rows().chunk_by(|a, b| a == b) {
            corners.push(self.at(row, run[0] as f32));
            row += run.len() as f32;
            corners.push(self.at(row, run[0] as f32));
        }
        corners.push(self.at(row, 0.0));
        corners
    }

    /// The edges of all the squares, as one line for each row and column.
    fn grooves(&self, position: &Position) -> Vec<[Point; 2]> {
        let edges = |position: &Position| -> Vec<(f32, f32)> {
            let lengths = [position.width()].into_iter().chain(position.rows().iter().copied());
            lengths.enumerate().map(|(index, length)| (index as f32, length as f32)).collect()
        };
        let across = edges(position).into_iter().map(|(row, length)| [self.at(row, 0.0), self.at(row, length)]);
        let down = edges(&position.transposed()).into_iter();
        across.chain(down.map(|(col, length)| [self.at(0.0, col), self.at(length, col)])).collect()
    }

    fn label(&self, canvas: &mut Canvas, position: &Position) {
        let Scale { convention, side, .. } = self.scale;
        let mut put = |at: Point, index: u32, anchor: Anchor| {
            let words = Prose::Marked(convention.index(index).to_string());
            canvas.shapes.push((Colour::Quiet, Shape::Text { at, words, size: SMALLEST_TYPE, anchor }));
        };
        // Where the numbers would collide, only the round ones are written.
        let labelled = |count: u32, room: f32| {
            let step = [1, 5, 10, 20, 50].into_iter().find(|&step| step as f32 * side >= room).unwrap_or(100);
            let clears_first = move |index: u32| (index - 1) as f32 * side >= room;
            (1..=count)
                .filter(move |&index| index == 1 || convention.index(index).is_multiple_of(step) && clears_first(index))
        };
        for row in labelled(position.height(), 6.4) {
            let (x, y) = self.at(row as f32 - 0.5, 0.0);
            put((x - 2.5, y + 2.4), row, Anchor::End);
        }
        let baseline = self.poison.1 + if convention.poison == Corner::TopLeft { -2.8 } else { 7.8 };
        for col in labelled(position.width(), 1.5 + DIGIT_WIDTH * position.width().to_string().len() as f32) {
            put((self.at(0.0, col as f32 - 0.5).0, baseline), col, Anchor::Middle);
        }
    }
}

/// Adds a line at the foot of the canvas that says how each of these verdicts looks.
pub(super) fn add_key(canvas: &mut Canvas, verdicts: &[FirstMove]) {
    let (mut left, bottom) = (0.0, canvas.height + LINE_HEIGHT - 1.5);
    for &verdict in verdicts {
        let (top, right) = (bottom - SWATCH, left + SWATCH);
        let corners = [(left, bottom), (left, top), (right, top), (right, bottom)];
        match verdict {
            FirstMove::Wins => {
                canvas.fill(corners.into(), Colour::BLUE);
                canvas.marks(
                    vec![(left + SWATCH / 2.0, top + SWATCH / 2.0)],
                    Marker::Star,
                    SWATCH * 0.3,
                    Colour::WHITE,
                );
            }
            FirstMove::Loses => canvas.fill(corners.into(), CHOCOLATE),
            FirstMove::Open => {
                canvas.fill(corners.into(), Colour::WHITE);
                canvas.lines(vec![[corners[0], corners[2]]], HATCHING, 0.5);
            }
        }
        canvas.lines((0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect(), GROOVE, 0.5);
        let name = Prose::Marked(verdict.name().into());
        let end = right + 3.0 + text_width(&name, TYPE_SIZE);
        canvas.text((right + 3.0, bottom - 1.0), name, TYPE_SIZE, Anchor::Start);
        (canvas.width, canvas.height, left) = (canvas.width.max(end), bottom + 1.5, end + SWATCH);
    }
}
