//! The map of how many winning first moves each board has.

use super::axis::Axis;
use super::frame::{Key, Plot, fit, room_across};
use super::looks;
use crate::Board;
use crate::report::Coverage;
use crate::report::figure::canvas::{Colour, Point, Space};

const SOLVED: Colour = Colour::Fixed(0xd5e6f2);
const SEARCHED: Colour = Colour::Fixed(0xf5c87a);
/// In points. However small its share of the plot, a searched board is drawn this large.
const SMALLEST_CELL: f32 = 1.2;
const TALLEST_FRAME: f32 = 300.0;
/// Past this size, boards would be too thin to tell apart on an even scale.
const WIDEST_EVEN_SCALE: u32 = 150;
/// Boards at least this large, in points, have a line between them.
const SMALLEST_RULED: f32 = 4.0;

pub(crate) fn map(coverage: &Coverage, space: Space) -> Plot {
    fit(space, |trial| {
        let mut plot = empty_map(coverage, trial);
        shade(&mut plot, coverage);
        shade_searched(&mut plot, coverage);
        mark(&mut plot, coverage);
        if !coverage.is_complete() {
            plot.key(Key::Hatched, "not solved");
        }
        plot.key(Key::Blank, "$h>w$, or not covered");
        plot
    })
}

fn empty_map(coverage: &Coverage, trial: Space) -> Plot {
    let region = (coverage.region.max_height(), coverage.region.width_at(1));
    let (height, width) =
        coverage.searched.keys().fold(region, |most, it| (most.0.max(it.height()), most.1.max(it.width())));
    let cell_width = (room_across(trial) / width as f32).min(24.0);
    let cell_height = cell_width.max(9.0).max(48.0 / height as f32);
    let axis = |titles: [&'static str; 2], most: u32, ends: Point, length: f32| {
        let is_logarithmic = most > WIDEST_EVEN_SCALE;
        Axis { title: titles[usize::from(is_logarithmic)], ends, length, is_logarithmic }
    };
    let (across, down) = (cell_width * width as f32, cell_height * height as f32);
    Plot::new(
        description(coverage),
        axis(["width $w$", "width $w$ (logarithmic scale)"], width, (0.5, width as f32 + 0.5), across),
        axis(
            ["height $h$", "height $h$ (logarithmic scale)"],
            height,
            (height as f32 + 0.5, 0.5),
            down.min(TALLEST_FRAME.max(across)),
        ),
        trial,
    )
}

fn description(coverage: &Coverage) -> String {
    format!(
        "The number of winning first moves of the {}, with $h <= w$.{}{}",
        coverage.boards(),
        coverage.caveat(),
        coverage.searched_note()
    )
}

/// The size of a board on an even scale.
fn cell_size(plot: &Plot) -> Point {
    let side = |axis: Axis| axis.length / (axis.largest() - 0.5);
    (side(plot.frame.x), side(plot.frame.y))
}

/// Fills the solved boards and hatches the others.
fn shade(plot: &mut Plot, coverage: &Coverage) {
    let region = &coverage.region;
    let (cell_width, cell_height) = cell_size(plot);
    let is_solved = |row: u32, col: u32| row <= col && coverage.get(Board::of(row, col)).is_some();
    // They are drawn on the solved boards alone, since the page behind the rest may be of any colour.
    let mut gaps: Vec<[Point; 2]> = Vec::new();
    for row in 1..=region.max_height() {
        let widths: Vec<u32> =
            (row..=region.width_at(row)).filter(|&col| coverage.wants(Board::of(row, col))).collect();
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

/// A searched board whose list is complete looks like any solved one.
fn shade_searched(plot: &mut Plot, coverage: &Coverage) {
    for (board, known) in &coverage.searched {
        let (width, height) = place(*board);
        let (from, to) = (plot.at((width - 0.5, height - 0.5)), plot.at((width + 0.5, height + 0.5)));
        let grow = |from: f32, to: f32| ((SMALLEST_CELL - (to - from)) / 2.0).max(0.0);
        let (across, down) = (grow(from.0, to.0), grow(from.1, to.1));
        let colour = if known.is_complete { SOLVED } else { SEARCHED };
        plot.canvas.rectangle((from.0 - across, from.1 - down), (to.0 + across, to.1 + down), colour);
    }
    if coverage.searched.values().any(|known| !known.is_complete) {
        plot.key(Key::Area(SEARCHED), "at least one");
    }
}

fn place(board: Board) -> Point {
    (board.width() as f32, board.height() as f32)
}

fn mark(plot: &mut Plot, coverage: &Coverage) {
    let (cell_width, cell_height) = cell_size(plot);
    let radius = (cell_width * 0.33).clamp(2.0, 4.5).min((cell_height * 0.45).max(1.5));
    let finished = || coverage.finished.iter().map(|(board, summary)| (*board, summary.winning_moves.len(), true));
    let searched = || coverage.searched.iter().map(|(board, known)| (*board, known.moves.len(), known.is_complete));
    for (counts, is_complete, name, look, emphasis) in [
        (2..=2, false, "at least two", looks::TWO_KNOWN, 1.0),
        (3..=usize::MAX, false, "at least three", looks::MORE_KNOWN, 1.3),
        (2..=2, true, "two", looks::TWO_MOVES, 1.0),
        (3..=3, true, "three", looks::THREE_MOVES, 1.3),
        (4..=usize::MAX, true, "four or more", looks::MORE_MOVES, 1.5),
        (0..=0, true, "none", looks::NO_MOVE, 1.0),
    ] {
        let boards = finished().chain(searched()).filter(|it| counts.contains(&it.1) && it.2 == is_complete);
        let points: Vec<Point> = boards.map(|(board, ..)| place(board)).collect();
        plot.scatter(name, &points, Key::MarkOn(look, if is_complete { SOLVED } else { SEARCHED }), radius * emphasis);
    }
}
