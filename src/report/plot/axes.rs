//! The frame of a plot: scales, ticks, titles and a legend.

use std::collections::HashSet;

use crate::report::figure::canvas::{
    Anchor, Canvas, Colour, LINE_HEIGHT, Marker, PAGE_WIDTH, Point, TYPE_SIZE, text_width,
};
use crate::report::prose::Prose;

const LEFT: f32 = 40.0;
const TOP: f32 = 5.0;
const TITLE_SIZE: f32 = 8.5;
/// The most that the frame of a plot may measure across.
pub(super) const FULL_WIDTH: f32 = PAGE_WIDTH - LEFT - 12.0;

pub(super) struct Axis {
    pub(super) title: &'static str,
    /// The values at the left and right, or at the bottom and top.
    pub(super) ends: (f32, f32),
    pub(super) length: f32,
    pub(super) is_logarithmic: bool,
}

impl Axis {
    pub(super) fn linear(title: &'static str, ends: (f32, f32), length: f32) -> Self {
        Self { title, ends, length, is_logarithmic: false }
    }

    fn distance(&self, value: f32) -> f32 {
        let scaled = |value: f32| if self.is_logarithmic { value.ln() } else { value };
        self.length * (scaled(value) - scaled(self.ends.0)) / (scaled(self.ends.1) - scaled(self.ends.0))
    }

    /// Round values, at least `spacing` points apart. Only an axis from 0 to 1 has fractions.
    fn ticks(&self, spacing: f32) -> Vec<f32> {
        let (low, high) = (self.ends.0.min(self.ends.1), self.ends.0.max(self.ends.1));
        let decades = || (0..7).map(|power| 10u32.pow(power) as f32);
        let mut ticks: Vec<f32> = if self.is_logarithmic {
            decades().flat_map(|decade| [decade, 3.0 * decade]).collect()
        } else if (low, high) == (0.0, 1.0) {
            vec![0.0, 0.25, 0.5, 0.75, 1.0]
        } else {
            let mut steps = decades().flat_map(|decade| [decade, 2.0 * decade, 5.0 * decade]);
            let step = steps.find(|step| step * self.length / (high - low) >= spacing).unwrap_or(high);
            (0u16..).map(|index| f32::from(index) * step).take_while(|&tick| tick <= high).collect()
        };
        ticks.retain(|tick| (low..=high).contains(tick));
        ticks
    }
}

/// How a series looks, in the plot and in the legend.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Mark(Marker, Colour),
    Area(Colour),
    Hatched,
}

pub(super) struct Plot {
    pub(super) canvas: Canvas,
    x: Axis,
    y: Axis,
    legend: Vec<(Key, Prose)>,
}

impl Plot {
    pub(super) fn new(description: String, x: Axis, y: Axis) -> Self {
        Self { canvas: Canvas::new(Prose::Marked(description)), x, y, legend: Vec::new() }
    }

    pub(super) fn at(&self, (x, y): Point) -> Point {
        (LEFT + self.x.distance(x), TOP + self.y.length - self.y.distance(y))
    }

    fn tick_places(&self) -> [Vec<(f32, f32)>; 2] {
        let digits = self.x.ends.1.max(1.0).log10().floor() + 1.0;
        let across = self.x.ticks(4.0 + 7.0 * digits).into_iter().map(|x| (x, self.at((x, self.y.ends.0)).0));
        let up = self.y.ticks(if self.y.ends.1 > 40.0 { 22.0 } else { 10.0 }).into_iter();
        [across.collect(), up.map(|y| (y, self.at((self.x.ends.0, y)).1)).collect()]
    }

    pub(super) fn rule_at_ticks(&mut self) {
        let [across, up] = self.tick_places();
        let upright = across.iter().map(|&(_, x)| [(x, TOP), (x, TOP + self.y.length)]);
        let level = up.iter().map(|&(_, y)| [(LEFT, y), (LEFT + self.x.length, y)]);
        self.canvas.lines(upright.chain(level).collect(), Colour::RULE, 0.3);
    }

    pub(super) fn key(&mut self, key: Key, name: &str) {
        self.legend.push((key, Prose::Marked(name.into())));
    }

    /// Adds a series, unless it is empty. Marks that would all but cover each other are drawn once.
    pub(super) fn scatter(&mut self, name: &str, points: &[Point], (marker, colour): (Marker, Colour), radius: f32) {
        let grain = (radius * 0.8).min(0.8);
        let mut taken = HashSet::new();
        let mut centres: Vec<Point> = points.iter().map(|&point| self.at(point)).collect();
        centres.retain(|(x, y)| taken.insert(((x / grain) as i32, (y / grain) as i32)));
        self.canvas.marks(centres, marker, radius, colour);
        if !points.is_empty() {
            self.key(Key::Mark(marker, colour), name);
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

    pub(super) fn finish(mut self) -> Canvas {
        let (right, bottom) = (LEFT + self.x.length, TOP + self.y.length);
        let corners = [(LEFT, TOP), (right, TOP), (right, bottom), (LEFT, bottom)];
        let mut strokes: Vec<[Point; 2]> = (0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect();
        let [across, up] = self.tick_places();
        let number = |value: f32| Prose::Marked(value.to_string());
        let digits = up.iter().map(|&(value, _)| text_width(&number(value), TYPE_SIZE)).fold(0.0, f32::max);
        for (value, x) in across {
            strokes.push([(x, bottom), (x, bottom + 2.5)]);
            self.canvas.text((x, bottom + 11.0), number(value), TYPE_SIZE, Anchor::Middle);
        }
        for (value, y) in up {
            strokes.push([(LEFT - 2.5, y), (LEFT, y)]);
            self.canvas.text((LEFT - 4.5, y + 2.6), number(value), TYPE_SIZE, Anchor::End);
        }
        self.canvas.lines(strokes, Colour::BLACK, 0.5);
        let title = |axis: &Axis| Prose::Marked(axis.title.into());
        self.canvas.text(((LEFT + right) / 2.0, bottom + 23.0), title(&self.x), TITLE_SIZE, Anchor::Middle);
        self.canvas.text((LEFT - 10.0 - digits, (TOP + bottom) / 2.0), title(&self.y), TITLE_SIZE, Anchor::Upright);
        (self.canvas.width, self.canvas.height) = (PAGE_WIDTH, bottom + 38.0);
        self.draw_legend();
        self.canvas
    }

    fn draw_legend(&mut self) {
        let mut x = LEFT;
        for (key, name) in std::mem::take(&mut self.legend) {
            let width = 11.0 + text_width(&name, TYPE_SIZE);
            if x + width > PAGE_WIDTH {
                x = LEFT;
                self.canvas.height += LINE_HEIGHT + 1.5;
            }
            let y = self.canvas.height;
            let swatch = ((x, y - 6.5), (x + 8.0, y + 1.5));
            match key {
                Key::Mark(marker, colour) => self.canvas.marks(vec![(x + 4.0, y - 2.5)], marker, 2.6, colour),
                Key::Area(colour) => self.canvas.rectangle(swatch.0, swatch.1, colour),
                Key::Hatched => self.hatch(swatch.0, swatch.1),
            }
            self.canvas.text((x + 11.0, y), name, TYPE_SIZE, Anchor::Start);
            x += width + 8.0;
        }
        self.canvas.height += 4.0;
    }
}
