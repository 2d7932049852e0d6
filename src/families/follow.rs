//! Follows one family up its second rows, until it ends or its state comes round again.

use std::ops::RangeInclusive;

use super::Family;
use super::earlier::Earlier;
use super::taken::{PANEL, Taken};
use crate::fault::Result;

/// The first state is kept where the options have settled, the next this many rows later, and so on at twice the distance.
const FIRST_GAP: u32 = 16;

/// What a family starts from.
pub(super) struct Start {
    pub(super) taken: Taken,
    /// The earlier top rows that have a second row shorter than the family's third.
    inherited: Earlier,
    /// One of those P-positions has two equal top rows, so a bite in the top row always wins.
    is_empty: bool,
}

/// The state at one second row.
struct Kept {
    second_row: u32,
    state: Vec<u64>,
    /// The next second row that is a multiple of the options' periods later.
    due: u32,
}

/// Looks for two equal states.
struct Cycles {
    kept: Vec<Kept>,
    step: u32,
    settled: u32,
    keep_at: u32,
    /// Nothing is to do before this second row.
    due: u32,
}

impl Cycles {
    /// The period, if this second row proves one.
    fn period_at(&mut self, second_row: u32, earlier: &Earlier) -> Option<u32> {
        for kept in self.kept.iter_mut().filter(|kept| kept.due == second_row) {
            if earlier.state(second_row).eq(kept.state.iter().copied()) {
                return Some(second_row - kept.second_row);
            }
            kept.due = second_row.saturating_add(self.step);
        }
        if second_row == self.keep_at {
            let (state, due) = (earlier.state(second_row).collect(), second_row.saturating_add(self.step));
            self.kept.push(Kept { second_row, state, due });
            self.keep_at = second_row.saturating_add((second_row - self.settled).max(FIRST_GAP));
        }
        self.due = self.kept.iter().map(|kept| kept.due).fold(self.keep_at, u32::min);
        None
    }
}

impl Start {
    /// With no option. The empty position is N, so the top row 0 is never P.
    pub(super) fn new() -> Self {
        let mut inherited = Earlier::default();
        inherited.insert(0);
        Self { taken: Taken::default(), inherited, is_empty: false }
    }

    /// Takes the top row, if any, that is P over this short second row and the lower rows clipped to it.
    pub(super) fn inherit(&mut self, second_row: u32, top_row: Option<u32>) {
        top_row.into_iter().for_each(|top_row| self.inherited.insert(top_row));
        self.is_empty |= top_row == Some(second_row);
    }

    /// The family, unless it needs a second row past the last. Its top rows join those that are taken, up to the second
    /// row that is returned with it. With `keeps_panels` they are all still there for the next family.
    /// `look_up` is told now and then how many bytes the work takes.
    pub(super) fn follow(
        &mut self,
        second_rows: RangeInclusive<u32>,
        keeps_panels: bool,
        mut look_up: impl FnMut(u64) -> Result<()>,
    ) -> Result<Option<(Family, u32)>> {
        let (third_row, last) = second_rows.into_inner();
        let (mut earlier, mut offsets, mut second_row) = (self.inherited.clone(), Vec::new(), third_row);
        let (step, settled) = (self.taken.common_period(), self.taken.settled.max(third_row));
        let mut cycles = Cycles { kept: Vec::new(), step, settled, keep_at: settled, due: settled };
        if self.is_empty {
            return Ok(Some((Family::ended(third_row, offsets), third_row)));
        }
        while second_row <= last {
            if second_row % (PANEL << 10) == 0 {
                look_up((size_of::<u32>() * 2 * offsets.capacity()) as u64 + u64::from(second_row / 4))?;
            }
            let panel = self.taken.panel(second_row, if keeps_panels { third_row } else { second_row });
            let first_word = (panel.first / 64) as usize;
            for lane in (second_row - panel.first) as usize..PANEL.min(last + 1 - panel.first) as usize {
                if second_row == cycles.due
                    && let Some(period) = cycles.period_at(second_row, &earlier)
                {
                    return Ok(Some((Family::repeating(third_row, offsets, period as usize), second_row)));
                }
                // What one family inherits, the next with these panels does too.
                let mut word = panel.open[lane] as usize;
                while panel.word(lane, word) | self.inherited.word(first_word + word) == !0 {
                    word += 1;
                }
                panel.open[lane] = word as u32;
                let top_row = loop {
                    let free = !(panel.word(lane, word) | earlier.word(first_word + word));
                    if free != 0 {
                        break panel.first + 64 * word as u32 + free.trailing_zeros();
                    }
                    word = earlier.past_full(first_word + word + 1) - first_word;
                };
                earlier.insert(top_row);
                panel.take(lane, top_row - second_row);
                offsets.push(top_row - second_row);
                second_row += 1;
                if top_row < second_row {
                    return Ok(Some((Family::ended(third_row, offsets), second_row)));
                }
            }
        }
        Ok(None)
    }
}
