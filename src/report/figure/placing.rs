//! Lays the frames of a strip out: in rows, or one at a time for a slide.

use super::canvas::{Anchor, Canvas, LINE_HEIGHT, Point, Space, TYPE_SIZE, text_width};
use super::paint::{DIGIT_WIDTH, Placed, Scale, add_key};
use super::{Frame, Strip};
use crate::Position;
use crate::report::prose::Prose;

const TALLEST_BAR: f32 = 420.0;
const FRAME_GAP: f32 = 8.0;
/// The last column's number can be wider than its column.
const OVERHANG: f32 = 6.0;
/// The side of a square, at the most: alone, among other frames, and on a slide.
const LARGEST_SIDES: [f32; 3] = [16.0, 10.0, 32.0];
/// Frames stand two to a row while their squares can be this large.
const SMALLEST_PAIRED_SIDE: f32 = 6.4;

/// A frame's place in its row.
struct Slot<'a> {
    frame: &'a Frame,
    words: Vec<Prose>,
    left: f32,
    width: f32,
}

impl Strip {
    /// The frames from left to right, in as many rows as they need, with squares as large as the space allows.
    pub(crate) fn canvas(&self, space: Space) -> Canvas {
        let scale = self.scale(self.above_key(space));
        let mut canvas = Canvas::new(self.description.clone());
        for (index, row) in self.arrange(scale, space).iter().enumerate() {
            canvas.height += if index == 0 { 0.0 } else { FRAME_GAP };
            paint_row(&mut canvas, scale, row, space);
        }
        self.frames.iter().for_each(|frame| add_key(&mut canvas, &frame.key()));
        canvas
    }

    fn above_key(&self, space: Space) -> Space {
        let keys = self.frames.iter().filter(|frame| !frame.key().is_empty()).count();
        Space { height: space.height - keys as f32 * LINE_HEIGHT, ..space }
    }

    /// The same with each row on a canvas of its own, all of one width.
    pub(in crate::report) fn rows(&self, space: Space) -> Vec<Canvas> {
        let (scale, width) = (self.scale(space), self.canvas(space).width);
        let paint = |row: &Vec<Slot>| {
            let mut canvas = Canvas::new(self.description.clone());
            canvas.width = width;
            paint_row(&mut canvas, scale, row, space);
            canvas
        };
        self.arrange(scale, space).iter().map(paint).collect()
    }

    /// Each frame on a canvas of its own, as large as fits. The poison stays in its place from one to the next.
    pub(crate) fn overlays(&self, space: Space) -> Vec<Canvas> {
        let ((rows, columns), margin, space) = (self.extent(), self.margin(), self.above_key(space));
        let words = |room: f32| self.frames.iter().map(|frame| lines(frame, room)).collect::<Vec<_>>();
        let size = |words: &[Vec<Prose>]| {
            (widest(words.iter().flatten()), words.iter().map(|lines| words_height(lines)).fold(0.0, f32::max))
        };
        let side = |(across, down): Point| {
            let side = ((across - margin.0 - OVERHANG) / columns as f32).min((down - margin.1) / rows as f32);
            side.min(LARGEST_SIDES[2])
        };
        // The words go under the bar or beside it, whichever leaves it larger.
        let (under, beside) = (words(space.width), words(space.width / 3.0));
        let side_over = side((space.width, space.height - size(&under).1));
        let side_beside = side((space.width - size(&beside).0 - FRAME_GAP, space.height));
        let is_beside = side_beside > side_over && size(&beside).1 <= space.height;
        let (words, side) = if is_beside { (beside, side_beside) } else { (under, side_over) };
        let scale = Scale { side: side.max(self.smallest_side()), margin, convention: self.convention };
        let bar = (margin.0 + columns as f32 * scale.side + OVERHANG, margin.1 + rows as f32 * scale.side);
        let words_at = if is_beside { (bar.0 + FRAME_GAP, 0.0) } else { (0.0, bar.1) };
        let (across, down) = size(&words);
        let paint = |(frame, words): (&Frame, &Vec<Prose>)| {
            let mut canvas = Canvas::new(self.description.clone());
            (canvas.width, canvas.height) = (bar.0.max(words_at.0 + across), bar.1.max(words_at.1 + down));
            Placed::new(scale, (0.0, 0.0), rows).paint(&mut canvas, frame);
            write_words(&mut canvas, words_at, words);
            add_key(&mut canvas, &frame.key());
            canvas
        };
        self.frames.iter().zip(&words).map(paint).collect()
    }

    fn arrange(&self, scale: Scale, space: Space) -> Vec<Vec<Slot<'_>>> {
        let mut rows: Vec<Vec<Slot>> = Vec::new();
        for frame in &self.frames {
            let bar_width = frame.position.width() as f32 * scale.side;
            let words = lines(frame, bar_width.max(space.width / 3.0));
            let width = widest(&words).max(bar_width + scale.margin.0);
            let left = rows.last().and_then(|row| row.last()).map_or(0.0, |slot| slot.left + slot.width + FRAME_GAP);
            let slot = Slot { frame, words, left, width };
            match rows.last_mut() {
                Some(row) if left + width <= space.width => row.push(slot),
                _ => rows.push(vec![Slot { left: 0.0, ..slot }]),
            }
        }
        rows
    }

    /// The most rows and the most columns of any frame.
    fn extent(&self) -> (u32, u32) {
        let most = |side: fn(&Position) -> u32| self.frames.iter().map(|frame| side(&frame.position)).max();
        (most(Position::height).unwrap_or(1), most(Position::width).unwrap_or(1))
    }

    fn margin(&self) -> Point {
        let digits = self.convention.index(self.extent().0).to_string().len() as f32;
        if self.labels { (3.0 + DIGIT_WIDTH * digits, 9.0) } else { (0.0, 0.0) }
    }

    /// Small bars must show their marks. Large ones can show only their outline.
    fn smallest_side(&self) -> f32 {
        let (rows, columns) = self.extent();
        (120.0 / rows.max(columns) as f32).clamp(0.8, 4.0)
    }

    fn scale(&self, space: Space) -> Scale {
        let ((rows, columns), margin) = (self.extent(), self.margin());
        let side_in = |room: f32| (room - margin.0) / columns as f32;
        let (alone, paired) = (side_in(space.width - OVERHANG), side_in((space.width - FRAME_GAP) / 2.0 - 0.1));
        let largest = match self.frames.len() {
            1 => alone.min(LARGEST_SIDES[0]),
            _ => if paired >= SMALLEST_PAIRED_SIDE { paired } else { alone }.min(LARGEST_SIDES[1]),
        };
        let scale = |side: f32| Scale { side, margin, convention: self.convention };
        let height = |side: f32| {
            let rows = self.arrange(scale(side), space);
            rows.iter().map(|row| row_height(scale(side), row) + FRAME_GAP).sum::<f32>() - FRAME_GAP
        };
        let smallest = self.smallest_side();
        let sides = std::iter::successors(Some(largest.min(TALLEST_BAR / rows as f32)), |side| Some(side * 0.97));
        let mut sides = sides.take_while(|&side| side > smallest);
        scale(sides.find(|&side| height(side) <= space.height).unwrap_or(smallest))
    }
}

/// A frame's words, with a long position broken to keep to the room.
fn lines(frame: &Frame, room: f32) -> Vec<Prose> {
    frame.words.iter().flat_map(|line| line.broken(',', |line| text_width(line, TYPE_SIZE) <= room)).collect()
}

fn widest<'a>(lines: impl IntoIterator<Item = &'a Prose>) -> f32 {
    lines.into_iter().map(|line| text_width(line, TYPE_SIZE)).fold(0.0, f32::max)
}

fn words_height(lines: &[Prose]) -> f32 {
    if lines.is_empty() { 0.0 } else { 4.5 + LINE_HEIGHT * lines.len() as f32 }
}

fn write_words(canvas: &mut Canvas, (left, top): Point, lines: &[Prose]) {
    for (number, line) in (1u16..).zip(lines) {
        canvas.text((left, top + 1.5 + LINE_HEIGHT * f32::from(number)), line.clone(), TYPE_SIZE, Anchor::Start);
    }
}

fn most_rows(row: &[Slot]) -> u32 {
    row.iter().map(|slot| slot.frame.position.height()).max().unwrap_or(0)
}

fn row_height(scale: Scale, row: &[Slot]) -> f32 {
    let words = row.iter().map(|slot| words_height(&slot.words)).fold(0.0, f32::max);
    scale.margin.1 + most_rows(row) as f32 * scale.side + words
}

/// Adds a row at the foot of the canvas, with its poisoned squares in line.
fn paint_row(canvas: &mut Canvas, scale: Scale, row: &[Slot], space: Space) {
    let (top, rows) = (canvas.height, most_rows(row));
    for slot in row {
        Placed::new(scale, (slot.left, top), rows).paint(canvas, slot.frame);
        write_words(canvas, (slot.left, top + scale.margin.1 + rows as f32 * scale.side), &slot.words);
        let (right, overhang) = (slot.left + slot.width, (OVERHANG - scale.side / 2.0).max(0.0));
        canvas.width = canvas.width.max(right).max((right + overhang).min(space.width));
    }
    canvas.height += row_height(scale, row);
}
