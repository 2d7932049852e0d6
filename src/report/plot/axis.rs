//! One scale of a plot, and its ticks.

use crate::report::figure::canvas::text_width;
use crate::report::prose::Prose;

pub(super) const TITLE_SIZE: f32 = 8.5;

#[derive(Clone, Copy, Debug)]
pub(in crate::report) struct Axis {
    pub(super) title: &'static str,
    /// The values at the left and right, or at the bottom and top.
    pub(in crate::report) ends: (f32, f32),
    /// In points. A plot shortens it to keep to its space.
    pub(in crate::report) length: f32,
    pub(in crate::report) is_logarithmic: bool,
}

impl Axis {
    pub(super) fn linear(title: &'static str, ends: (f32, f32), length: f32) -> Self {
        Self { title, ends, length, is_logarithmic: false }
    }

    pub(super) fn distance(&self, value: f32) -> f32 {
        let scaled = |value: f32| if self.is_logarithmic { value.ln() } else { value };
        self.length * (scaled(value) - scaled(self.ends.0)) / (scaled(self.ends.1) - scaled(self.ends.0))
    }

    pub(super) fn largest(&self) -> f32 {
        self.ends.0.max(self.ends.1)
    }

    pub(super) fn title_lines(&self, room: f32) -> Vec<Prose> {
        Prose::Marked(self.title.into()).broken(' ', |line| text_width(line, TITLE_SIZE) <= room)
    }

    /// Round values, at least `spacing` points apart. Only an axis from 0 to 1 has fractions.
    pub(super) fn ticks(&self, spacing: f32) -> Vec<f32> {
        let (low, high) = (self.ends.0.min(self.ends.1), self.largest());
        let decades = || (0..7).map(|power| 10u32.pow(power) as f32);
        let mut ticks: Vec<f32> = if self.is_logarithmic {
            let decade = (self.distance(10.0) - self.distance(1.0)).abs();
            // Only the largest numbers need all of the spacing.
            match 0.8 * spacing / decade {
                ..0.47 => decades().flat_map(|decade| [decade, 3.0 * decade]).collect(),
                apart => decades().step_by(apart.ceil() as usize).collect(),
            }
        } else if (low, high) == (0.0, 1.0) {
            if self.length >= 88.0 { vec![0.0, 0.25, 0.5, 0.75, 1.0] } else { vec![0.0, 0.5, 1.0] }
        } else {
            let mut steps = decades().flat_map(|decade| [decade, 2.0 * decade, 5.0 * decade]);
            let step = steps.find(|step| step * self.length / (high - low) >= spacing).unwrap_or(high);
            ((low.max(0.0) / step) as u32..).map(|index| index as f32 * step).take_while(|&tick| tick <= high).collect()
        };
        ticks.retain(|tick| (low..=high).contains(tick));
        ticks
    }
}
