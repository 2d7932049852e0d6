//! Families that are kept whole, and the winning bites that they give.

use super::solver::options;
use super::{Family, Limits, Solver};
use crate::fault::{Fault, Result};
use crate::interrupt::Interrupt;
use crate::rank::Strip;
use crate::{Bite, Position};

/// Lower rows are *small* if at most so many others fit in them. All such families are proved within the usual limit.
pub(crate) const MOST_FAMILIES: u64 = 2_000;
/// One row alone is small up to this length.
pub(crate) const MOST_THIRD_ROW: u32 = 10_000;

/// Every family whose lower rows fit in some small ones.
pub(crate) struct Families {
    strip: Strip,
    /// By rank.
    families: Vec<std::sync::Arc<Family>>,
}

impl Families {
    pub(crate) fn are_small(lower_rows: &Position) -> bool {
        let is_few = || lower_rows.position_count().is_some_and(|count| count <= MOST_FAMILIES);
        if lower_rows.height() == 1 {
            lower_rows.width() <= MOST_THIRD_ROW
        } else {
            lower_rows.squares() <= MOST_FAMILIES && is_few()
        }
    }

    pub(crate) fn solve(lower_rows: &Position, interrupt: &Interrupt) -> Result<Self> {
        let mut solver = Solver::new(lower_rows, Limits::new(None, Some(u64::MAX))?)?.keeping_leads();
        while solver.next(interrupt)?.is_some() {}
        let unproved = || Fault::internal(format!("a family within {lower_rows:#} was left unproved"));
        Ok(Self {
            families: solver.families.into_iter().collect::<Option<_>>().ok_or_else(unproved)?,
            strip: solver.strip,
        })
    }

    pub(crate) fn holds(&self, lower_rows: &Position) -> bool {
        self.strip.holds(lower_rows)
    }

    pub(crate) fn limit(&self) -> &[u32] {
        self.strip.outline()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.families.iter().map(|family| family.bytes()).sum()
    }

    /// For this and the rest, it must hold the lower rows.
    pub(crate) fn family(&self, lower_rows: &[u32]) -> &Family {
        &self.families[self.strip.rank(lower_rows) as usize]
    }

    /// Each bite in the lower rows of a position, with the family that it leads to.
    pub(crate) fn options(&self, lower_rows: &[u32]) -> impl Iterator<Item = (Bite, &Family)> {
        options(&self.strip, lower_rows)
            .map(|(row, kept, rank)| (Bite::new(row as u32 + 3, kept + 1), &*self.families[rank]))
    }

    /// Sorted, for a position of three rows or more.
    pub(crate) fn winning_moves(&self, position: &Position) -> Vec<Bite> {
        let (top, second, lower_rows) = (position.row(1), position.row(2), &position.rows()[2..]);
        let (family, mut moves) = (self.family(lower_rows), Vec::new());
        // What a bite in one of the top two rows can leave, as (second row, top row). A shorter one clips the lower rows.
        let clipped = self.options(lower_rows).filter(|(bite, _)| bite.row == 3);
        let clipped = clipped.filter_map(|(bite, option)| Some((bite.col - 1, option.top_row(bite.col - 1)?)));
        let reach = family.lead.iter().chain(&family.pattern.offsets).copied().max().unwrap_or(0);
        let from = if family.pattern.period() == 0 { 0 } else { top.saturating_sub(reach) }.max(lower_rows[0]);
        let own = (from..second).zip(family.offsets_from(from)).map(|(second, offset)| (second, second + offset));
        for (shorter, its_top) in clipped.chain(own) {
            moves.extend((its_top == shorter).then_some(Bite::new(1, shorter + 1)));
            moves.extend((its_top == top).then_some(Bite::new(2, shorter + 1)));
        }
        moves.extend(family.top_row(second).filter(|&shorter| shorter < top).map(|shorter| Bite::new(1, shorter + 1)));
        moves.extend(self.options(lower_rows).filter(|(_, option)| option.top_row(second) == Some(top)).map(|it| it.0));
        moves.sort_unstable();
        moves
    }
}
