//! Checks the positions under one top row of a strip of three rows, without reading a bit for each.
//!
//! The wins by a bite in the top row only grow from one top row to the next, and in each slice nearly all of them
//! come first. So a run of them that has been read once is not read again.

use super::bits::{self, first_zero, words_from};
use super::block::Breach;

/// For each second row, how many of its first positions are known to win by a bite in the top row.
#[derive(Default)]
pub(super) struct KnownWins(Vec<usize>);

impl KnownWins {
    /// `by_top` has the wins by a bite in the top row, and among them all that it had in the call before.
    /// `by_second` is room for a set of third rows.
    pub(super) fn check(
        &mut self,
        top_row: u32,
        mut listed: &[usize],
        by_top: &[u64],
        by_second: &mut [u64],
    ) -> Result<(), Breach> {
        self.0.resize(top_row as usize + 1, 0);
        by_second.fill(0);
        let mut start = 0;
        for (second_row, known) in self.0.iter_mut().enumerate() {
            let size = second_row + 1;
            *known += first_zero(words_from(by_top, start + *known), size - *known).unwrap_or(size - *known);
            let wins = words_from(by_top, start + *known).zip(words_from(by_second, *known)).map(|(a, b)| a | b);
            // This one must be listed, and every longer third row can be bitten down to it.
            let unmarked = first_zero(wins, size - *known).map(|at| start + *known + at);
            let own;
            (own, listed) = listed.split_at(listed.iter().take_while(|&&at| at < start + size).count());
            match (unmarked, own) {
                (None, []) => {}
                (Some(unmarked), &[only]) if only == unmarked => bits::set(by_second, only - start),
                (Some(unmarked), &[first, second, ..]) if first == unmarked => return Err(second),
                (Some(unmarked), &[first, ..]) => return Err(unmarked.min(first)),
                (Some(wrong), []) | (None, &[wrong, ..]) => return Err(wrong),
            }
            // A bite that keeps this second row clips the next longer third row to it.
            if bits::word_at(by_second, second_row) & 1 == 1 {
                bits::set(by_second, size);
            }
            start += size;
        }
        Ok(())
    }
}
