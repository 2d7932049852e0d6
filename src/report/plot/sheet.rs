//! The sheet of some lower rows: the plane of the top two rows, after Friedman and Landsberg.

use super::axis::Axis;
use super::frame::{Key, Plot, fit, room_across};
use super::looks;
use crate::families::{Families, Family, MOST_FAMILIES, MOST_THIRD_ROW};
use crate::fault::{Fault, Result};
use crate::interrupt::Interrupt;
use crate::report::figure::canvas::{Colour, Point, Space};
use crate::report::prose;
use crate::{Position, words};

const MOST_SECOND_ROWS: u32 = 20_000;
/// A cell stands for a square of positions that is large enough to keep within both of these.
const MOST_CELLS_A_SIDE: u32 = 600;
const MOST_RECTANGLES: usize = 2500;
/// For a cell of which a third, two thirds and all are won.
const SHADES: [Colour; 3] = [Colour::Fixed(0xe4e9ee), Colour::Fixed(0xc6d0da), Colour::Fixed(0xa6b5c4)];

/// A run of cells with one shade: the second rows and the offsets that it spans.
type Run = (usize, [(u32, u32); 2]);

pub(crate) struct Sheet {
    lower_rows: Position,
    /// The longest top row, and one more than the greatest offset.
    to: u32,
    height: u32,
    start: u32,
    period: u32,
    /// As (second row, offset).
    p_positions: Vec<Point>,
    /// The side of a cell, and the cells in which a bite in a lower row wins.
    side: u32,
    runs: Vec<Run>,
}

impl Sheet {
    pub(crate) fn new(lower_rows: Position, to: Option<u32>) -> Result<Self> {
        if !Families::are_small(&lower_rows) {
            let [row, count] = [MOST_THIRD_ROW.into(), MOST_FAMILIES].map(words::count);
            return Err(Fault::input(format!(
                "a sheet is for one lower row of at most {row}, or for lower rows in which at most {count} positions fit, such as 2x61"
            )));
        }
        let third_row = lower_rows.width();
        let allowed = third_row + 1..=third_row + MOST_SECOND_ROWS;
        if to.is_some_and(|to| !allowed.contains(&to)) {
            return Err(Fault::input(format!(
                "under these lower rows, --to must be from {} to {}",
                allowed.start(),
                allowed.end()
            )));
        }
        let families = Families::solve(&lower_rows, &Interrupt::default())?;
        let (family, options) = (families.family(lower_rows.rows()), families.options(lower_rows.rows()));
        let options: Vec<&Family> = options.map(|(_, option)| option).collect();
        let (start, period) = (family.pattern.start, family.pattern.period());
        let greatest =
            |family: &Family, rows: u32| family.offsets_from(third_row).take(rows as usize).max().unwrap_or(0);
        let settled = start.max(third_row * 3 / 2) + 2 * period + 8;
        let to =
            to.unwrap_or(settled + greatest(family, settled - third_row).max(third_row * 3 / 4)).min(*allowed.end());
        let width = to - third_row + 1;
        let height = options.iter().chain([&family]).map(|it| greatest(it, width)).max().unwrap_or(0);
        let height = (height + height / 12 + 2).min(width);
        let shown =
            (third_row..=to).zip(family.offsets_from(third_row)).filter(|(second, offset)| second + offset <= to);
        let p_positions = shown.map(|(second, offset)| (second as f32, offset as f32)).collect();
        let mut sheet = Self {
            lower_rows,
            to,
            height,
            start,
            period,
            p_positions,
            side: width.div_ceil(MOST_CELLS_A_SIDE),
            runs: Vec::new(),
        };
        let (counts, least_side) = (sheet.counts(&options), sheet.side);
        for merged in 1.. {
            (sheet.side, sheet.runs) = (merged * least_side, sheet.runs_of(&counts, least_side, merged as usize));
            if sheet.runs.len() <= MOST_RECTANGLES {
                break;
            }
        }
        Ok(sheet)
    }

    /// For each cell, by offset and then by second row: how many of its positions a lower bite wins, and how many it has.
    fn counts(&self, options: &[&Family]) -> Vec<Vec<(u32, u32)>> {
        let (third_row, side) = (self.lower_rows.width(), self.side);
        let across = ((self.to - third_row) / side + 1) as usize;
        let mut counts = vec![vec![(0, 0); across]; self.height.div_ceil(side) as usize];
        let mut offsets: Vec<_> = options.iter().map(|option| option.offsets_from(third_row)).collect();
        for second_row in third_row..=self.to {
            let mut is_won = vec![false; self.height.min(self.to - second_row + 1) as usize];
            for offset in offsets.iter_mut().filter_map(Iterator::next) {
                is_won.get_mut(offset as usize).into_iter().for_each(|is_won| *is_won = true);
            }
            for (cells, positions) in counts.iter_mut().zip(is_won.chunks(side as usize)) {
                let (won, all) = &mut cells[((second_row - third_row) / side) as usize];
                *won += positions.iter().filter(|&&is_won| is_won).count() as u32;
                *all += positions.len() as u32;
            }
        }
        counts
    }

    /// With so many cells a side merged into one.
    fn runs_of(&self, counts: &[Vec<(u32, u32)>], side: u32, merged: usize) -> Vec<Run> {
        let (side, mut runs) = (side * merged as u32, Vec::new());
        for (rows, low) in counts.chunks(merged).zip((0..).step_by(side as usize)) {
            let shade = |first: usize| {
                let cells = rows.iter().flat_map(|row| row[first..].iter().take(merged));
                let (won, all) = cells.fold((0, 0), |sums, cell| (sums.0 + cell.0, sums.1 + cell.1));
                (won * SHADES.len() as u32 + all / 2).checked_div(all).unwrap_or(0) as usize
            };
            let (shades, mut left) =
                (Vec::from_iter((0..rows[0].len()).step_by(merged).map(shade)), self.lower_rows.width());
            for run in shades.chunk_by(|a, b| a == b) {
                let right = (left + side * run.len() as u32).min(self.to + 1);
                runs.extend(
                    run[0].checked_sub(1).map(|shade| (shade, [(left, low), (right, (low + side).min(self.height))])),
                );
                left = right;
            }
        }
        runs
    }

    pub(crate) fn plot(&self, space: Space) -> Plot {
        let (left, right, top) = (self.lower_rows.width() as f32 - 0.5, self.to as f32 + 0.5, self.height as f32 - 0.5);
        fit(space, |trial| {
            let x = Axis::linear("second row", (left, right), room_across(trial));
            let up = x.length * ((top + 0.5) / (right - left)).clamp(0.4, 0.8);
            let mut plot =
                Plot::new(self.description(), x, Axis::linear("top row less second row", (-0.5, top), up), trial);
            for (shade, colour) in SHADES.into_iter().enumerate() {
                let corners =
                    |run: &Run| run.1.map(|(second, offset)| plot.at((second as f32 - 0.5, offset as f32 - 0.5)));
                let rectangles = self.runs.iter().filter(|run| run.0 == shade).map(corners).collect();
                plot.canvas.rectangles(rectangles, colour);
            }
            plot.key(Key::Area(SHADES[2]), "a bite in a lower row wins");
            let edge = [(right, -0.5), (right - (top + 0.5), top)].map(|corner| plot.at(corner));
            plot.canvas.lines(vec![edge], Colour::Quiet, 0.3);
            if self.start <= self.to {
                let ends = [-0.5, top].map(|offset| plot.at((self.start as f32 - 0.5, offset)));
                plot.canvas.lines(vec![ends], Colour::BLUE, 0.6);
                let name = if self.period == 0 {
                    "the family has ended".into()
                } else {
                    format!("period {} starts", self.period)
                };
                plot.key(Key::Line(Colour::BLUE), &name);
            }
            let radius = (0.45 * plot.frame.x.length / (right - left)).clamp(0.7, 2.4);
            plot.scatter("P-position", &self.p_positions, Key::Mark(looks::P_POSITION), radius);
            plot
        })
    }

    fn description(&self) -> String {
        let Self { to, start, period, side, .. } = self;
        let fate = match period {
            0 => format!("There is no P-position with a second row of {start} or more."),
            _ => format!("From a second row of {start} on, the P-positions repeat with period {period}."),
        };
        let cells = format!(" A cell stands for ${side}x{side}$ positions, and is paler where fewer of them are won.");
        format!(
            "The positions whose rows from the third on are ${}$, with top rows up to {to}, which is the slanted line. {fate}{}",
            prose::rows(&self.lower_rows),
            if *side > 1 { &cells } else { "" }
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Outcome;
    use crate::reference::Reference;

    #[test]
    fn the_marks_and_the_shading_are_those_of_the_definition() {
        let mut reference = Reference::default();
        for lower_rows in ["9", "3,2", "2,2", "2,1,1"] {
            let sheet = Sheet::new(lower_rows.parse().unwrap(), Some(24)).unwrap();
            for (second, top) in
                (sheet.lower_rows.width()..=24).flat_map(|second| (second..=24).map(move |top| (second, top)))
            {
                let (position, offset): (Position, _) =
                    (format!("{top},{second},{lower_rows}").parse().unwrap(), top - second);
                let covers =
                    |&(_, [from, to]): &Run| (from.0..to.0).contains(&second) && (from.1..to.1).contains(&offset);
                let is_won = reference.winning_moves(&position).iter().any(|bite| bite.row > 2);
                assert_eq!(sheet.runs.iter().any(covers), is_won, "{position}");
                let is_marked = sheet.p_positions.contains(&(second as f32, offset as f32));
                assert_eq!(is_marked, reference.outcome(&position) == Outcome::P, "{position}");
            }
        }
    }
}
