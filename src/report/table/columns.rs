//! Fits a table across the page: gives each column its width, and cuts the columns into runs.
//!
//! Every run is set beside the first column, which names the rows.

use std::ops::Range;

use super::sizes::ColumnSize;
use crate::report::measure::runs;

/// In ems. Text is wrapped more narrowly only to keep to a layout that the user asked for.
const NARROWEST_WRAP: u16 = 11;

/// The ems that columns of these widths take together.
pub(super) fn span(widths: impl IntoIterator<Item = f32>, gap: f32) -> f32 {
    widths.into_iter().map(|width| width + gap).sum::<f32>() - gap
}

/// The widths of a list. The widest columns wrap, if that lets it fit.
pub(super) fn widths(sizes: &[ColumnSize], room: f32, gap: f32, is_arranged: bool) -> Vec<f32> {
    let natural = || sizes.iter().map(|size| size.natural);
    if span(natural(), gap) <= room {
        return natural().collect();
    }
    let widest = |size: &ColumnSize| if is_arranged { size.stacked } else { size.natural };
    let capped = |cap: f32| sizes.iter().map(move |size| widest(size).min(cap).max(size.least()));
    let mut caps = (if is_arranged { 1 } else { NARROWEST_WRAP }..=room as u16).rev().map(f32::from);
    capped(caps.find(|&cap| span(capped(cap), gap) <= room).unwrap_or(room / 2.0 - 1.0)).collect()
}

/// As many columns to each run as fit.
pub(super) fn full_runs(widths: &[f32], room: f32, gap: f32) -> Vec<Range<usize>> {
    let [key, others @ ..] = widths else { return even_runs(0, 1).collect() };
    let room = room - key - gap;
    let mut runs: Vec<_> =
        runs(others.iter().copied(), room, gap).iter().map(|run| run.start + 1..run.end + 1).collect();
    // A last part of one or two columns looks lost, so it takes some from the part before.
    while let [.., previous, last] = &mut runs[..]
        && last.len() < 4
        && previous.len() > 4
        && span(widths[last.start - 1..].iter().copied(), gap) <= room
    {
        (previous.end, last.start) = (previous.end - 1, last.start - 1);
    }
    if runs.is_empty() { even_runs(1, 1).collect() } else { runs }
}

/// So many runs, which differ by at most one column. The first are the longer.
pub(super) fn even_runs(columns: usize, count: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let columns = columns.saturating_sub(1);
    let count = count.clamp(1, columns.max(1));
    let start = move |run: usize| 1 + run * (columns / count) + run.min(columns % count);
    (0..count).map(move |run| start(run)..start(run + 1))
}

/// The fewest even runs that fit, or one for each column.
pub(super) fn fewest_even_runs(widths: &[f32], room: f32, gap: f32) -> Vec<Range<usize>> {
    // The widest columns are usually the last, so a count that fails does so at once.
    let fit = |&count: &usize| even_runs(widths.len(), count).rev().all(|run| run_span(widths, run, gap) <= room);
    let count = (full_runs(widths, room, gap).len()..widths.len()).find(fit);
    even_runs(widths.len(), count.unwrap_or(widths.len())).collect()
}

pub(super) fn run_span(widths: &[f32], run: Range<usize>, gap: f32) -> f32 {
    widths.first().unwrap_or(&0.0) + widths.get(run).into_iter().flatten().map(|width| gap + width).sum::<f32>()
}
