//! Reads the tallies of a strip, and checks what a run is about to build on them.

use std::ops::{Range, RangeInclusive};

use rusqlite::{OptionalExtension, params};

use super::rows::row;
use super::{SHELVES, Shelf, Store, unsigned};
use crate::fault::Result;
use crate::game::Hook;
use crate::rank::{Intervals, Layout, Strip, StripId, Tally};
use crate::{Bite, Board, BoardSummary};

/// The winning moves of a board, given those that leave a hook.
///
/// A bite in the top row or the left column leaves a rectangle. By strategy stealing, the only one
/// that is P is the poison alone.
fn first_moves(board: Board, to_hooks: impl Iterator<Item = Bite>) -> Vec<Bite> {
    match (board.height(), board.width()) {
        (1, 1) => Vec::new(),
        (1, _) => vec![Bite::new(1, 2)],
        (_, 1) => vec![Bite::new(2, 1)],
        _ => to_hooks.collect(),
    }
}

/// What a strip's tally gives for each board of these widths, as the board stands.
///
/// `of_height` counts the narrower P-positions of each height from 1, and is brought up to date.
pub(super) fn boards_of(
    tally: &Tally,
    widths: RangeInclusive<u32>,
    of_height: &mut [u64],
) -> impl Iterator<Item = (Board, BoardSummary)> {
    let (rows, mut p_positions) = (of_height.len() as u32, 0);
    let boards = widths.flat_map(move |width| (1..=rows).map(move |height| Board::of(height, width)));
    boards.map(move |board| {
        let (height, width) = (board.height(), board.width());
        let so_far = &mut of_height[height as usize - 1];
        *so_far = so_far.saturating_add(tally.counts.get(&(width, height)).copied().unwrap_or(0));
        p_positions = so_far.saturating_add(if height == 1 { 0 } else { p_positions });
        let hooks = tally.hooks[tally.hooks.partition_point(|hook| hook.top_width < width)..].iter();
        let hooks = hooks.take_while(|hook| hook.top_width == width).map(|hook| hook.first_move());
        let winning_moves = first_moves(board, hooks.filter(|(of, _)| *of == board).map(|(_, bite)| bite));
        (board, BoardSummary { p_positions, winning_moves })
    })
}

impl Store {
    /// The tallies of the widths past this one, or all of them. The hooks are sorted.
    pub(super) fn tally_past(&self, strip: StripId, width: Option<u32>) -> Result<Tally> {
        let (mut tally, key) = (Tally::default(), params![strip, width.map_or(i64::MIN, i64::from)]);
        let Shelf { counts, hooks, .. } = Shelf::of(strip);
        let sql = format!("SELECT width, height, n_p_positions FROM main.{counts} WHERE strip = ? AND width > ?");
        self.each_row(&sql, key, |row| Ok(_ = tally.counts.insert((row.get(0)?, row.get(1)?), unsigned(row, 2)?)))?;
        let sql = format!(
            "SELECT top_width, top_rows, low_width, low_rows FROM main.{hooks} WHERE strip = ? AND top_width > ?
             ORDER BY 1, 2, 3, 4"
        );
        self.each_row(&sql, key, |row| {
            let (top_width, top_rows, low_width, low_rows) = row.try_into()?;
            tally.hooks.push(Hook { top_width, top_rows, low_width, low_rows });
            Ok(())
        })?;
        let heights = if strip.is_shape() { 0..=0 } else { 1..=strip.key() as u32 };
        if tally.hooks.iter().all(|hook| hook.is_real())
            && tally.counts.keys().all(|size| size.0 > 0 && heights.contains(&size.1))
        {
            return Ok(tally);
        }
        Err(self.edited("the tallies of a strip have an impossible row"))
    }

    /// Fails unless the finished ranks reach just this width of the strip, which is wider.
    pub(super) fn check_width(&self, strip: &Strip, width: u32) -> Result<()> {
        if strip.width_below(self.finished(strip.id())?.first_gap_from(0)) == width {
            return Ok(());
        }
        Err(self.edited(&format!("the width of strip {} is not that of its finished ranks", strip.layout())))
    }

    /// The checksum of the tallies that no row of `boards` repeats, if there are any: those past
    /// the width of a strip of boards, and all those of a shape.
    fn loose_tallies(&self, layout: &Layout, width: u32) -> Result<Option<u32>> {
        let repeated = if layout.is_board() { width } else { 0 };
        let whole = Intervals::from_iter(std::iter::once(0..Strip::of(layout.clone(), repeated).end()));
        let ranks = self.finished(layout.id())?.without(&whole);
        let tally = self.tally_past(layout.id(), Some(repeated))?;
        let mut numbers: Vec<u64> = ranks.iter().flat_map(|range| [range.start, range.end]).collect();
        numbers.extend(tally.counts.iter().flat_map(|(&(width, height), &count)| [width.into(), height.into(), count]));
        let hooks = tally.hooks.iter().flat_map(|it| [it.top_width, it.top_rows, it.low_width, it.low_rows]);
        numbers.extend(hooks.map(u64::from));
        Ok((!numbers.is_empty()).then(|| super::checksum_of(std::iter::once(layout.id().key()).chain(numbers))))
    }

    pub(super) fn record_tally_checksum(&self, layout: &Layout, width: u32) -> Result<()> {
        self.delete("tally_checksums", "strip = ?", &[&layout.id()])?;
        if let Some(checksum) = self.loose_tallies(layout, width)? {
            self.insert("tally_checksums", row![layout.id(), checksum])?;
        }
        Ok(())
    }

    pub(super) fn check_tallies(&self, layout: &Layout, width: u32) -> Result<()> {
        if !self.has_checksums()? {
            return Ok(());
        }
        let mut query = self.db.prepare_cached("SELECT checksum FROM main.tally_checksums WHERE strip = ?")?;
        let sealed = query.query_row([layout.id()], |row| Ok(row.get::<_, u32>(0).ok())).optional()?.flatten();
        match self.loose_tallies(layout, width)? {
            Some(found) if Some(found) != sealed => {
                Err(self.edited(&format!("the tallies of strip {layout} fail their checksum")))
            }
            _ => Ok(()),
        }
    }

    /// Checks the account of every strip, without reading its chunks.
    pub(super) fn check_ledgers(&self) -> Result<()> {
        let layouts = self.layouts()?;
        for (layout, width) in &layouts {
            self.check_width(&Strip::of(layout.clone(), width + 1), *width)?;
            self.check_tallies(layout, *width)?;
        }
        SHELVES.iter().try_for_each(|shelf| self.check_belongs(shelf.finished, "strip", shelf.strips))?;
        let mut stored = self.shapes()?.into_iter().filter(|it| it.has_positions).map(|it| it.verdicts.shape);
        match stored.find(|shape| super::shapes::strips_of(shape, &layouts).is_empty()) {
            Some(shape) => Err(self.edited(&format!("{shape:#} is not marked as a summary, but no strip holds it"))),
            None => Ok(()),
        }
    }

    /// Checks that the chunks begin and end where each range of finished ranks does. It takes a few seeks.
    pub(crate) fn check_ends_of_chunks(&self) -> Result<()> {
        for (layout, _) in self.layouts()? {
            let (strip, finished) = (layout.id(), self.finished(layout.id())?);
            let stray = |ranks: &Range<u64>| Err(self.damaged(strip, ranks, "lies outside the finished ranks"));
            for rank in finished.iter().flat_map(|range| [range.start, range.end - 1]) {
                let mut ranks = 0..0;
                self.chunks(strip, rank..rank + 1, |chunk| {
                    ranks = chunk.ranks.clone();
                    Ok(())
                })?;
                if !finished.covers(&ranks) {
                    return stray(&ranks);
                }
            }
            for gap in finished.gaps(0..u64::MAX) {
                self.raw_chunks(strip, gap.start, |_, chunk| {
                    let is_stray = chunk.checksum == chunk.true_checksum() && !finished.covers(&chunk.ranks);
                    if is_stray { stray(&chunk.ranks).map(|()| false) } else { Ok(false) }
                })?;
            }
        }
        Ok(())
    }
}
