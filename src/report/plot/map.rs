//! The map of how many winning first moves each board has.

use super::axis::Axis;
use super::frame::{Chart, Key, Plot, Trial, fit};
use super::looks;
use crate::Board;
use crate::report::Coverage;
use crate::report::figure::canvas::{Colour, Point, Space};

const SOLVED: Colour = Colour::Fixed(0xd5e6f2);
/// Past this width, boards would be too thin to tell apart on an even scale.
const WIDEST_EVEN_SCALE: u32 = 150;
/// Boards at least this large, in points, have a line between them.
const SMALLEST_RULED: f32 = 4.0;

pub(crate) fn map(coverage: &Coverage, space: Space) -> Chart {
    fit(space, |trial| {
        let mut plot = empty_map(coverage, trial);
        shade(&mut plot, coverage);
        mark(&mut plot, coverage);
        if !coverage.is_complete() {
            plot.key(Key::Hatched, "not solved");
        }
        plot.key(Key::Blank, "$h>w$, or not covered");
        plot
    })
}

fn empty_map(coverage: &Coverage, trial: Trial) -> Plot {
    let (height, width) = (coverage.region().max_height(), coverage.region().width_at(1));
    let cell_width = (trial.across() / width as f32).min(24.0);
    let cell_height = cell_width.max(9.0).max(48.0 / height as f32);
    let is_logarithmic = width > WIDEST_EVEN_SCALE;
    let title = if is_logarithmic { "width $w$ (logarithmic scale)" } else { "width $w$" };
    Plot::new(
        format!("The number of winning first moves of the {}, with $h <= w$.{}", coverage.boards(), coverage.caveat()),
        Axis { title, ends: (0.5, width as f32 + 0.5), length: cell_width * width as f32, is_logarithmic },
        Axis::linear("height $h$", (height as f32 + 0.5, 0.5), cell_height * height as f32),
        trial,
    )
}

/// The size of a board on an even scale.
fn cell_size(plot: &Plot) -> Point {
    let side = |axis: Axis| axis.length / (axis.largest() - 0.5);
    (side(plot.frame.x), side(plot.frame.y))
}

/// Fills the solved boards and hatches the others.
fn shade(plot: &mut Plot, coverage: &Coverage) {
    let region = coverage.region();
    let (cell_width, cell_height) = cell_size(plot);
    let is_solved = |row: u32, col: u32| row <= col && coverage.get(Board::of(row, col)).is_some();
    // They are drawn on the solved boards alone, since the page behind the rest may be of any colour.
    let mut gaps: Vec<[Point; 2]> = Vec::new();
    for row in 1..=region.max_height() {
        let widths: Vec<u32> = (row..=region.width_at(row)).collect();
        for run in widths.chunk_by(|&a, &b| is_solved(row, a) == is_solved(row, b)) {
            let from = plot.at((run[0] as f32 - 0.5, row as f32 - 0.5));
            let to = plot.at((run[0] as f32 + run.len() as f32 - 0.5, row as f32 + 0.5));
            if is_solved(row, run[0]) {
                plot.canvas.rectangle(from, to, SOLVED);
                gaps.extend((row > 1 && cell_height >= SMALLEST_RULED).then_some([from, (to.0, from.1)]));
            } else {
                plot.hatch(from, to);
            }
        }
    }
    for col in (1..region.width_at(1)).filter(|_| cell_width >= SMALLEST_RULED) {
        let depth = (1..=col).take_while(|&row| is_solved(row, col + 1)).count();
        gaps.extend((depth > 0).then(|| [0.5, depth as f32 + 0.5].map(|y| plot.at((col as f32 + 0.5, y)))));
    }
    plot.canvas.lines(gaps, Colour::WHITE, 0.6);
    plot.key(Key::Area(SOLVED), "one winning move");
}

fn mark(plot: &mut Plot, coverage: &Coverage) {
    let (cell_width, cell_height) = cell_size(plot);
    let radius = (cell_width * 0.33).clamp(2.0, 4.5).min((cell_height * 0.45).max(1.5));
    for (counts, name, look, emphasis) in [
        (2..=2, "two", looks::TWO_MOVES, 1.0),
        (3..=3, "three", looks::THREE_MOVES, 1.3),
        (4..=usize::MAX, "four or more", looks::MORE_MOVES, 1.5),
        (0..=0, "none", looks::NO_MOVE, 1.0),
    ] {
        let boards = coverage.finished().iter().filter(|(_, summary)| counts.contains(&summary.winning_moves.len()));
        let points: Vec<Point> = boards.map(|(board, _)| (board.width() as f32, board.height() as f32)).collect();
        plot.scatter(name, &points, Key::MarkOn(look, SOLVED), radius * emphasis);
    }
}
