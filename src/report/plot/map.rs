//! The map of how many winning first moves each board has.

use super::axes::{Axis, FULL_WIDTH, Key, Plot};
use crate::Board;
use crate::report::Coverage;
use crate::report::figure::canvas::{Canvas, Colour, Marker, Point};

const SOLVED: Colour = Colour(0xd5e6f2);
/// Past this width, boards would be too thin to tell apart on an even scale.
const WIDEST_EVEN_SCALE: u32 = 150;

pub(crate) fn map(coverage: &Coverage) -> Canvas {
    let region = coverage.region();
    let (height, width) = (region.max_height(), region.width_at(1));
    let cell_width = (FULL_WIDTH / width as f32).min(24.0);
    let cell_height = cell_width.max(9.0).max(48.0 / height as f32);
    let is_logarithmic = width > WIDEST_EVEN_SCALE;
    let title = if is_logarithmic { "width $w$ (logarithmic scale)" } else { "width $w$" };
    let mut plot = Plot::new(
        format!("The number of winning first moves of the {}, with $h <= w$.{}", coverage.boards(), coverage.caveat()),
        Axis { title, ends: (0.5, width as f32 + 0.5), length: cell_width * width as f32, is_logarithmic },
        Axis::linear("height $h$", (height as f32 + 0.5, 0.5), cell_height * height as f32),
    );
    for row in 1..=height {
        let is_solved = |width: u32| coverage.get(Board::of(row, width)).is_some();
        let widths: Vec<u32> = (row..=region.width_at(row)).collect();
        for run in widths.chunk_by(|&a, &b| is_solved(a) == is_solved(b)) {
            let from = plot.at((run[0] as f32 - 0.5, row as f32 - 0.5));
            let to = plot.at((run[0] as f32 + run.len() as f32 - 0.5, row as f32 + 0.5));
            if is_solved(run[0]) {
                plot.canvas.rectangle(from, to, SOLVED);
            } else {
                plot.hatch(from, to);
            }
        }
    }
    let (right, bottom) = (width as f32 + 0.5, height as f32 + 0.5);
    let level = (1..height).map(|row| [(0.5, row as f32 + 0.5), (right, row as f32 + 0.5)]);
    let upright = (1..width).filter(|_| cell_width >= 4.0).map(|col| [0.5, bottom].map(|y| (col as f32 + 0.5, y)));
    let gaps = level.chain(upright).map(|ends| ends.map(|end| plot.at(end))).collect();
    plot.canvas.lines(gaps, Colour::WHITE, 0.6);

    plot.key(Key::Area(SOLVED), "one winning move");
    let radius = (cell_width * 0.33).clamp(2.0, 4.5);
    for (counts, name, look, emphasis) in [
        (2..=2, "two", (Marker::Disc, Colour::BLUE), 1.0),
        (3..=3, "three", (Marker::Triangle, Colour::VERMILION), 1.3),
        (4..=usize::MAX, "four or more", (Marker::Star, Colour::BLACK), 1.5),
        (0..=0, "none", (Marker::Cross, Colour::GREY), 1.0),
    ] {
        let boards = coverage.finished().iter().filter(|(_, summary)| counts.contains(&summary.winning_moves.len()));
        let points: Vec<Point> = boards.map(|(board, _)| (board.width() as f32, board.height() as f32)).collect();
        plot.scatter(name, &points, look, radius * emphasis);
    }
    if !coverage.is_complete() {
        plot.key(Key::Hatched, "not solved");
    }
    plot.finish()
}
