//! Lays a strip out as shapes.

use super::Strip;
use super::bar::{Bar, Square};
use super::canvas::{Anchor, Canvas, Colour, LINE_HEIGHT, Marker, PAGE_WIDTH, Point, Shape, TYPE_SIZE, text_width};
use crate::report::prose::Prose;
use crate::report::{Convention, Corner};
use crate::{Bite, Position};

const CHOCOLATE: Colour = Colour(0xe3c69d);
const GROOVE: Colour = Colour(0x5c3d1e);
const CRUMBS: Colour = Colour(0xb8b8b8);
const LABEL_SIZE: f32 = 6.0;
const TALLEST_BAR: f32 = 420.0;
const FRAME_GAP: f32 = 8.0;

/// What all the frames of a strip share.
struct Scale {
    side: f32,
    /// The room for row numbers, and for column numbers.
    margin: Point,
    convention: Convention,
}

/// A frame's place in its row.
struct Slot<'a> {
    bar: &'a Bar,
    words: Vec<Prose>,
    left: f32,
    width: f32,
}

impl Strip {
    /// The frames from left to right, in as many rows as the page needs.
    pub(crate) fn canvas(&self) -> Canvas {
        let scale = self.scale();
        let mut canvas = Canvas::new(self.description.clone());
        for (index, row) in self.arrange(&scale).iter().enumerate() {
            canvas.height += if index == 0 { 0.0 } else { FRAME_GAP };
            paint_row(&mut canvas, &scale, row);
        }
        canvas
    }

    /// The same with each row on a canvas of its own, all of one width.
    pub(in crate::report) fn rows(&self) -> Vec<Canvas> {
        let (scale, width) = (self.scale(), self.canvas().width);
        let paint = |row: &Vec<Slot>| {
            let mut canvas = Canvas::new(self.description.clone());
            canvas.width = width;
            paint_row(&mut canvas, &scale, row);
            canvas
        };
        self.arrange(&scale).iter().map(paint).collect()
    }

    fn arrange(&self, scale: &Scale) -> Vec<Vec<Slot<'_>>> {
        let mut rows: Vec<Vec<Slot>> = Vec::new();
        for frame in &self.frames {
            let bar_width = frame.bar.position.width() as f32 * scale.side;
            let fits = |line: &Prose| text_width(line, TYPE_SIZE) <= bar_width.max(PAGE_WIDTH / 3.0);
            let words: Vec<Prose> = frame.words.iter().flat_map(|line| line.broken(',', fits)).collect();
            let width = words.iter().map(|line| text_width(line, TYPE_SIZE)).fold(bar_width + scale.margin.0, f32::max);
            let left = rows.last().and_then(|row| row.last()).map_or(0.0, |slot| slot.left + slot.width + FRAME_GAP);
            let slot = Slot { bar: &frame.bar, words, left, width };
            match rows.last_mut() {
                Some(row) if left + width <= PAGE_WIDTH => row.push(slot),
                _ => rows.push(vec![Slot { left: 0.0, ..slot }]),
            }
        }
        rows
    }

    fn scale(&self) -> Scale {
        let most = |side: fn(&Position) -> u32| self.frames.iter().map(|frame| side(&frame.bar.position)).max();
        let (height, width) = (most(Position::height).unwrap_or(1), most(Position::width).unwrap_or(1));
        let digits = self.convention.index(height).to_string().len() as f32;
        let margin = if self.labels { (3.0 + 3.6 * digits, 8.0) } else { (0.0, 0.0) };
        let (largest, room): (f32, _) = match self.frames.len() {
            1 => (16.0, PAGE_WIDTH - 6.0),
            // Two to a row, while that leaves the squares large enough to see.
            _ if width <= 24 => (10.0, (PAGE_WIDTH - FRAME_GAP) / 2.0 - 0.1),
            _ => (10.0, PAGE_WIDTH - 6.0),
        };
        let side = largest.min((room - margin.0) / width as f32).min(TALLEST_BAR / height as f32);
        Scale { side, margin, convention: self.convention }
    }
}

/// Adds a row at the foot of the canvas, with its poisoned squares in line.
fn paint_row(canvas: &mut Canvas, scale: &Scale, row: &[Slot]) {
    let top = canvas.height;
    let height = row.iter().map(|slot| slot.bar.position.height()).max().unwrap_or(0) as f32 * scale.side;
    let poison_y = top + if scale.convention.poison == Corner::TopLeft { scale.margin.1 } else { height };
    for slot in row {
        Placed { scale, poison: (slot.left + scale.margin.0, poison_y) }.paint(canvas, slot.bar);
        let mut y = top + scale.margin.1 + height + 1.5;
        for line in &slot.words {
            y += LINE_HEIGHT;
            canvas.text((slot.left, y), line.clone(), TYPE_SIZE, Anchor::Start);
        }
        canvas.height = canvas.height.max(y + 3.0);
        // The last column's number can be wider than its column.
        let overhang = (LABEL_SIZE - scale.side / 2.0).max(0.0);
        canvas.width = canvas.width.max(slot.left + slot.width + overhang).min(PAGE_WIDTH);
    }
}

/// A bar's place on the canvas.
struct Placed<'a> {
    scale: &'a Scale,
    /// The outer corner of the poisoned square.
    poison: Point,
}

impl Placed<'_> {
    /// The point so many rows and columns from the poison's corner.
    fn at(&self, rows: f32, cols: f32) -> Point {
        let down = if self.scale.convention.poison == Corner::TopLeft { 1.0 } else { -1.0 };
        (self.poison.0 + cols * self.scale.side, self.poison.1 + down * rows * self.scale.side)
    }

    fn paint(&self, canvas: &mut Canvas, bar: &Bar) {
        let side = self.scale.side;
        let stroke = (side / 20.0).min(0.5);
        let left = bar.bite.map_or_else(|| Some(bar.position.clone()), |bite| bar.position.after(bite));
        if bar.bite.is_some() {
            canvas.lines(self.grooves(&bar.position), CRUMBS, stroke);
        }
        if let Some(left) = &left {
            canvas.fill(self.outline(left), CHOCOLATE);
        }
        for at in [Bite::new(1, 1)].into_iter().chain(bar.winning.iter().copied()).chain(bar.bite) {
            let (row, col) = (at.row as f32, at.col as f32);
            let (ground, marker, colour) = match bar.square(at) {
                Square::Poison if left.is_none() => (Colour::WHITE, Marker::Cross, Colour::VERMILION),
                Square::Poison => (Colour::BLACK, Marker::Cross, Colour::WHITE),
                Square::Bitten if bar.winning.contains(&at) => (Colour::WHITE, Marker::Star, Colour::VERMILION),
                Square::Bitten => (Colour::WHITE, Marker::Disc, Colour::VERMILION),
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
            self.label(canvas, &bar.position);
        }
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
        let convention = self.scale.convention;
        let mut put = |at: Point, index: u32, anchor: Anchor| {
            let words = Prose::Marked(convention.index(index).to_string());
            canvas.shapes.push(Shape::Text { at, words, size: LABEL_SIZE, anchor, colour: Colour::GREY });
        };
        // Where the numbers would collide, only the round ones are written.
        let labelled = |count: u32, room: f32| {
            let step = [1, 5, 10].into_iter().find(|&step| step as f32 * self.scale.side >= room).unwrap_or(20);
            (1..=count).filter(move |&index| index == 1 || convention.index(index).is_multiple_of(step))
        };
        for row in labelled(position.height(), 6.0) {
            let (x, y) = self.at(row as f32 - 0.5, 0.0);
            put((x - 2.5, y + 2.1), row, Anchor::End);
        }
        let baseline = self.poison.1 + if convention.poison == Corner::TopLeft { -2.8 } else { 7.0 };
        for col in labelled(position.width(), 2.0 + 3.5 * position.width().to_string().len() as f32) {
            put((self.at(0.0, col as f32 - 0.5).0, baseline), col, Anchor::Middle);
        }
    }
}
