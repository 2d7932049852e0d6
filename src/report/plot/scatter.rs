//! Where the winning first moves lie.

use std::collections::BTreeMap;

use super::axis::Axis;
use super::frame::{Key, Plot, fit, room_across};
use super::looks;
use crate::Board;
use crate::fault::{Fault, Result};
use crate::report::figure::canvas::{Point, Space};
use crate::report::{Convention, Corner, Coverage, Naming};

/// Many marks must be small ones.
fn radius(marks: usize) -> f32 {
    (24.0 / (marks.max(1) as f32).sqrt()).clamp(0.7, 2.4)
}

/// Each winning bite on a board scaled to the unit square.
pub(crate) fn bites(coverage: &Coverage, convention: Convention, space: Space) -> Plot {
    let by_size = convention.naming == Naming::Size;
    let share = |index: u32, side: u32| {
        let before = (index - 1) as f32 / side as f32;
        if by_size { 1.0 - before } else { before }
    };
    let (mut proved, mut only, mut several) = (Vec::new(), Vec::new(), Vec::new());
    for (board, summary) in &coverage.finished {
        let series: &mut Vec<Point> = match summary.winning_moves.len() {
            _ if board.height() <= 2 || board.height() == board.width() => &mut proved,
            1 => &mut only,
            _ => &mut several,
        };
        let moves = summary.winning_moves.iter();
        series.extend(moves.map(|bite| (share(bite.col, board.width()), share(bite.row, board.height()))));
    }
    // Whatever the axes measure, the picture is the board as it is drawn.
    let (near, far) = if by_size { (1.0, 0.0) } else { (0.0, 1.0) };
    let (x_title, y_title) = match by_size {
        true => ("columns eaten / width", "rows eaten / height"),
        false => ("columns before the bite / width", "rows before the bite / height"),
    };
    let description = format!(
        "The winning first moves of the {}, with height at most width, each board scaled to a square. A mark is \
         the corner of the piece eaten that is nearest the poison, which is in the {} left corner.{}",
        coverage.boards(),
        convention.edges().0,
        coverage.caveat()
    );
    let up = if convention.poison == Corner::TopLeft { (far, near) } else { (near, far) };
    let radius = radius(only.len() + several.len());
    fit(space, |trial| {
        let x = Axis::linear(x_title, (near, far), room_across(trial));
        let mut plot = Plot::new(description.clone(), x, Axis::linear(y_title, up, x.length / 1.2), trial);
        plot.rule_at_ticks();
        plot.scatter("one row, two rows or square", &proved, Key::Mark(looks::BY_THEOREM), radius.min(1.6));
        plot.scatter("a board's only move", &only, Key::Mark(looks::ONLY_MOVE), radius);
        plot.scatter("one of several", &several, Key::Mark(looks::ONE_OF_SEVERAL), (radius * 1.2).max(1.5));
        plot
    })
}

/// The P-positions (w^a, t^b) with a + b rows: what the winning first moves leave, but for whole rows or columns.
fn p_hooks(coverage: &Coverage, height: u32) -> (BTreeMap<u32, Vec<Point>>, u32) {
    let (mut by_long_rows, mut widest) = (BTreeMap::<u32, Vec<Point>>::new(), 0);
    for width in 1..=coverage.extent().1 {
        let board = Board::of(height, width);
        let Some(summary) = coverage.get(board.landscape()) else { continue };
        widest = width;
        for &bite in &summary.winning_moves {
            let bite = if height > width { bite.transposed() } else { bite };
            if bite.row > 1 && bite.col > 1 {
                by_long_rows.entry(bite.row - 1).or_default().push((width as f32, (bite.col - 1) as f32));
            }
        }
    }
    (by_long_rows, widest)
}

/// The least height that has no known formula, if the region reaches it.
pub(crate) fn default_height(coverage: &Coverage) -> u32 {
    coverage.extent().0.clamp(2, 3)
}

/// The two-block P-positions of one height, t against w, with a series for each a.
pub(crate) fn tracks(coverage: &Coverage, height: u32, space: Space) -> Result<Plot> {
    let tallest = coverage.region.max_height();
    if !(2..=tallest).contains(&height) {
        let choice = if tallest < 2 { "name a larger region".into() } else { format!("use --height 2 to {tallest}") };
        return Err(Fault::input(format!(
            "there are no tracks of height {height} in {}; {choice}",
            coverage.region.arguments()
        )));
    }
    let (series, widest) = p_hooks(coverage, height);
    let end = (widest.max(1) as f32 * 1.02).max(widest as f32 + 1.01);
    let description = format!(
        "The P-positions $(w^a,t^b)$ with $a+b={height}$ and $0<t<w<={widest}$: $a$ rows of $w$ squares, the \
         poison's among them, and $b$ rows of $t$. Each is left by a winning first move on the board of {height} \
         rows and $w$ columns.{}",
        coverage.caveat()
    );
    let radius = radius(2 * series.values().map(Vec::len).sum::<usize>());
    Ok(fit(space, |trial| {
        let x = Axis::linear("long rows $w$", (0.0, end), room_across(trial));
        let y = Axis::linear("short rows $t$", (0.0, end), x.length * 220.0 / 288.0);
        let mut plot = Plot::new(description.clone(), x, y, trial);
        plot.rule_at_ticks();
        for (&long_rows, points) in &series {
            let name = format!("$(w^{long_rows},t^{})$", height - long_rows);
            plot.scatter(&name, points, Key::Mark(looks::track(long_rows)), radius);
        }
        plot
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Summaries;
    use crate::reference::Reference;
    use crate::{BoardSummary, Outcome, Position, Region};

    #[test]
    fn the_tracks_are_exactly_the_p_hooks() {
        let mut reference = Reference::default();
        let region = Region::new(&[Board::of(6, 9)], None).unwrap();
        let summary = |board: Board| {
            (board, BoardSummary { p_positions: 0, winning_moves: reference.winning_moves(&board.position()) })
        };
        let summaries: Summaries = region.boards().map(summary).collect();
        let (tracks, widest) = p_hooks(&Coverage::new(region, &summaries), 6);
        assert_eq!(widest, 9);
        for (a, w, t) in (1..6).flat_map(|a| (1..=9).flat_map(move |w| (1..w).map(move |t| (a, w, t)))) {
            let position: Position = format!("{w}^{a},{t}^{}", 6 - a).parse().unwrap();
            let is_plotted = tracks.get(&a).is_some_and(|points| points.contains(&(w as f32, t as f32)));
            assert_eq!(is_plotted, reference.outcome(&position) == Outcome::P, "{position}");
        }
    }
}
