//! The frame of a plot, with its ticks, titles and legend.

use std::collections::HashSet;

use super::axis::{Axis, TITLE_SIZE};
use super::looks::Look;
use crate::report::figure::canvas::{Anchor, Canvas, Colour, LINE_HEIGHT, Point, Space, TYPE_SIZE, text_width};
use crate::report::prose::Prose;

const USUAL_LEFT: f32 = 40.0;
const TOP: f32 = 5.0;
const RIGHT: f32 = 12.0;
/// A frame is never squeezed to less than this.
const SHORTEST_AXIS: f32 = 48.0;

/// How a series looks, in the plot and in the legend.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Mark(Look),
    /// A mark that is drawn on an area of this colour.
    MarkOn(Look, Colour),
    Area(Colour),
    Line(Colour),
    Hatched,
    Blank,
}

/// Where the values of a plot lie on its canvas.
#[derive(Clone, Copy, Debug)]
pub(in crate::report) struct Frame {
    /// The top left corner.
    pub(in crate::report) corner: Point,
    pub(in crate::report) x: Axis,
    pub(in crate::report) y: Axis,
}

/// The most that the frame may measure across.
pub(super) fn room_across(space: Space) -> f32 {
    (space.width - USUAL_LEFT - RIGHT).max(SHORTEST_AXIS)
}

/// Draws a plot again with a lower frame, until it fits or can be no lower. `draw` gets the height of the frame alone.
pub(super) fn fit(space: Space, draw: impl Fn(Space) -> Plot) -> Plot {
    let mut trial = Space { height: f32::INFINITY, ..space };
    loop {
        let plot = draw(trial).finish();
        let (excess, frame) = (plot.canvas.height - space.height, plot.frame.y.length);
        if excess <= 0.0 || frame <= SHORTEST_AXIS {
            return plot;
        }
        trial.height = (frame - excess - 0.1).max(SHORTEST_AXIS);
    }
}

pub(crate) struct Plot {
    pub(crate) canvas: Canvas,
    pub(in crate::report) frame: Frame,
    legend: Vec<(Key, Prose)>,
}

fn number(value: f32) -> Prose {
    Prose::Marked(value.to_string())
}

impl Frame {
    fn ticks_across(&self) -> Vec<f32> {
        self.x.ticks(4.0 + 7.0 * (self.x.largest().max(1.0).log10().floor() + 1.0))
    }

    fn ticks_up(&self) -> Vec<f32> {
        self.y.ticks(if self.y.ends.1 > 40.0 { 22.0 } else { 10.0 })
    }

    /// The width of the numbers on the left.
    fn numbers_width(&self) -> f32 {
        self.ticks_up().into_iter().map(|value| text_width(&number(value), TYPE_SIZE)).fold(0.0, f32::max)
    }

    fn title_up(&self) -> Vec<Prose> {
        self.y.title_lines(self.y.length + 2.0 * TOP)
    }

    /// The bottom right corner.
    fn far_corner(&self) -> Point {
        (self.corner.0 + self.x.length, self.corner.1 + self.y.length)
    }
}

impl Plot {
    pub(super) fn new(description: String, x: Axis, y: Axis, trial: Space) -> Self {
        let y = Axis { length: y.length.min(trial.height), ..y };
        let mut frame = Frame { corner: (USUAL_LEFT, TOP), x, y };
        frame.corner.0 = USUAL_LEFT.max(frame.numbers_width() + 8.0 + LINE_HEIGHT * frame.title_up().len() as f32);
        let right = RIGHT.max(text_width(&number(x.largest().floor()), TYPE_SIZE) / 2.0);
        frame.x.length = x.length.min((trial.width - frame.corner.0 - right).max(SHORTEST_AXIS));
        let mut canvas = Canvas::new(Prose::Marked(description));
        canvas.width = trial.width.max(frame.far_corner().0 + right);
        Self { canvas, frame, legend: Vec::new() }
    }

    pub(super) fn at(&self, (x, y): Point) -> Point {
        let frame = &self.frame;
        (frame.corner.0 + frame.x.distance(x), frame.far_corner().1 - frame.y.distance(y))
    }

    fn tick_places(&self) -> [Vec<(f32, f32)>; 2] {
        let frame = &self.frame;
        let across = frame.ticks_across().into_iter().map(|x| (x, self.at((x, frame.y.ends.0)).0));
        let up = frame.ticks_up().into_iter().map(|y| (y, self.at((frame.x.ends.0, y)).1));
        [across.collect(), up.collect()]
    }

    pub(super) fn rule_at_ticks(&mut self) {
        let ((left, top), (right, bottom)) = (self.frame.corner, self.frame.far_corner());
        let [across, up] = self.tick_places();
        let upright = across.iter().map(|&(_, x)| [(x, top), (x, bottom)]);
        let level = up.iter().map(|&(_, y)| [(left, y), (right, y)]);
        self.canvas.lines(upright.chain(level).collect(), Colour::Rule, 0.3);
    }

    pub(super) fn key(&mut self, key: Key, name: &str) {
        self.legend.push((key, Prose::Marked(name.into())));
    }

    /// Adds a series, unless it is empty. Marks that would all but cover each other are drawn once.
    pub(super) fn scatter(&mut self, name: &str, points: &[Point], key: Key, radius: f32) {
        let (Key::Mark((marker, colour)) | Key::MarkOn((marker, colour), _)) = key else { return };
        let grain = (radius * 0.8).min(0.8);
        let mut taken = HashSet::new();
        let mut centres: Vec<Point> = points.iter().map(|&point| self.at(point)).collect();
        centres.retain(|(x, y)| taken.insert(((x / grain) as i32, (y / grain) as i32)));
        self.canvas.marks(centres, marker, radius, colour);
        if !points.is_empty() {
            self.key(key, name);
        }
    }

    /// Marks a rectangle of the canvas as unknown.
    pub(super) fn hatch(&mut self, (left, top): Point, (right, bottom): Point) {
        const PITCH: f32 = 4.0;
        // The lines x + y = constant, so that neighbouring rectangles join up.
        let sums = ((left + top) / PITCH).ceil() as u32..=((right + bottom) / PITCH) as u32;
        let stroke = |sum: f32| [(sum - bottom).max(left), (sum - top).min(right)].map(|x| (x, sum - x));
        self.canvas.lines(sums.map(|index| stroke(index as f32 * PITCH)).collect(), Colour::GREY, 0.3);
    }

    fn finish(mut self) -> Self {
        let ((left, top), (right, bottom)) = (self.frame.corner, self.frame.far_corner());
        let mut strokes = edges((left, top), (right, bottom));
        let [across, up] = self.tick_places();
        for (value, x) in across {
            strokes.push([(x, bottom), (x, bottom + 2.5)]);
            self.canvas.text((x, bottom + 11.0), number(value), TYPE_SIZE, Anchor::Middle);
        }
        for (value, y) in up {
            strokes.push([(left - 2.5, y), (left, y)]);
            self.canvas.text((left - 4.5, y + 2.6), number(value), TYPE_SIZE, Anchor::End);
        }
        self.canvas.lines(strokes, Colour::Ink, 0.5);
        let middle = (left + right) / 2.0;
        self.canvas.height = bottom + 23.0 - LINE_HEIGHT;
        for line in self.frame.x.title_lines(2.0 * middle.min(self.canvas.width - middle)) {
            self.canvas.height += LINE_HEIGHT;
            self.canvas.text((middle, self.canvas.height), line, TITLE_SIZE, Anchor::Middle);
        }
        let mut x = left - 10.0 - self.frame.numbers_width();
        for line in self.frame.title_up().into_iter().rev() {
            self.canvas.text((x, (top + bottom) / 2.0), line, TITLE_SIZE, Anchor::Upright);
            x -= LINE_HEIGHT;
        }
        self.canvas.height += 15.0;
        self.draw_legend();
        self
    }

    fn draw_legend(&mut self) {
        let legend = std::mem::take(&mut self.legend);
        let width = |name: &Prose| 11.0 + text_width(name, TYPE_SIZE);
        let widest = legend.iter().map(|(_, name)| width(name)).fold(0.0, f32::max);
        self.canvas.width = self.canvas.width.max(widest);
        let start = self.frame.corner.0.min(self.canvas.width - widest);
        let mut x = start;
        for (key, name) in legend {
            if x > start && x + width(&name) > self.canvas.width {
                x = start;
                self.canvas.height += LINE_HEIGHT + 1.5;
            }
            let y = self.canvas.height;
            self.draw_swatch(key, (x, y - 6.5));
            self.canvas.text((x + 11.0, y), name.clone(), TYPE_SIZE, Anchor::Start);
            x += width(&name) + 8.0;
        }
        self.canvas.height += 4.0;
    }

    fn draw_swatch(&mut self, key: Key, (x, y): Point) {
        let (from, to) = ((x, y), (x + 8.0, y + 8.0));
        if let Key::Area(colour) | Key::MarkOn(_, colour) = key {
            self.canvas.rectangle(from, to, colour);
        }
        match key {
            Key::Mark((marker, colour)) | Key::MarkOn((marker, colour), _) => {
                self.canvas.marks(vec![(x + 4.0, y + 4.0)], marker, 2.6, colour);
            }
            Key::Line(colour) => self.canvas.lines(vec![[(x + 4.0, y), (x + 4.0, y + 8.0)]], colour, 0.6),
            Key::Hatched => self.hatch(from, to),
            Key::Blank => self.canvas.lines(edges(from, to), Colour::Quiet, 0.3),
            Key::Area(_) => {}
        }
    }
}

fn edges((left, top): Point, (right, bottom): Point) -> Vec<[Point; 2]> {
    let corners = [(left, top), (right, top), (right, bottom), (left, bottom)];
    (0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect()
}
