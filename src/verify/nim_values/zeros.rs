//! The positions of nim-value 0 are exactly the P-positions.

use super::Checker;
use crate::Position;
use crate::fault::Result;
use crate::rank::{Kept, Strip};
use crate::verify::Check;

impl Checker<'_> {
    pub(super) fn rows_are_zero_where_p(&mut self) -> Result<()> {
        for row in &self.rows {
            let holding = |strip| Some((strip, Strip::rank_either_way(strip, &row.limit)?));
            let Some((strip, rank)) = self.outcomes.iter().find_map(holding) else { continue };
            let mut is_p = false;
            self.store.each_rank(strip.id(), rank..rank + 1, |_| is_p = true)?;
            self.findings.expect(Check::NimZeros, is_p == (row.value == 0), || contradiction(&row.limit, strip, is_p));
        }
        Ok(())
    }

    /// `zeros` are the ranks of its class 0, ascending.
    pub(super) fn class_zero_is_p(&mut self, kept: &Kept, zeros: &[u64]) -> Result<()> {
        for whole in self.outcomes {
            let end = whole.block(whole.height(), kept.strip.width());
            let (mut is_p, mut not_zero) = (vec![false; zeros.len()], Vec::new());
            self.store.each_rank(whole.id(), 0..end, |rank| {
                let Some(position) = whole.position(rank).filter(|position| kept.strip.holds(position)) else { return };
                match zeros.binary_search(&kept.strip.rank(position.rows())) {
                    Ok(index) => is_p[index] = true,
                    Err(_) => not_zero.push(rank),
                }
            })?;
            for position in not_zero.into_iter().filter_map(|rank| whole.position(rank)) {
                self.findings.expect(Check::NimZeros, false, || contradiction(&position, whole, true));
            }
            self.findings.count(Check::NimZeros, is_p.iter().filter(|&&is_p| is_p).count() as u64);
            let others = zeros.iter().zip(is_p).filter(|(_, is_p)| !is_p);
            for position in others.filter_map(|(&rank, _)| kept.strip.position(rank)).filter(|it| whole.holds(it)) {
                self.findings.expect(Check::NimZeros, false, || contradiction(&position, whole, false));
            }
            self.go_on()?;
        }
        Ok(())
    }
}

fn contradiction(position: &Position, strip: &Strip, is_p: bool) -> String {
    let (outcome, value) = if is_p { ("P", "is not 0") } else { ("N", "is 0") };
    format!("strip {} stores {} as {outcome}, but its nim-value {value}", strip.layout(), position.short_name())
}
