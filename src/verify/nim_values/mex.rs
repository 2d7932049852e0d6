//! The nim-values of a whole limit, straight from the definition: every option of every position is looked up.

use crate::Position;
use crate::fault::Result;
use crate::rank::{Layout, Strip};
use crate::reference::positions_within;
use crate::verify::{Check, Findings};

pub(super) struct Recomputed {
    strip: Strip,
    /// By rank.
    values: Vec<u16>,
}

impl Recomputed {
    /// For a limit of fewer than 65,536 squares.
    pub(super) fn of(limit: &Position, go_on: &dyn Fn() -> Result<()>) -> Result<Self> {
        let strip = Strip::of(Layout::by_rows(limit), limit.width());
        let mut values = Vec::with_capacity(strip.end() as usize);
        values.push(0);
        // For each value, the last rank that had it among its options.
        let mut seen_by = vec![0; limit.squares() as usize + 1];
        for (rank, position) in (1..).zip(positions_within(limit)) {
            for kept in 0..position.width() {
                // Biting one row higher cuts that row too.
                let mut option = rank;
                for (row, &length) in position.rows()[..position.column(kept + 1) as usize].iter().enumerate().rev() {
                    let starts = strip.slice_starts(strip.height() - row);
                    option -= (starts[length as usize] - starts[kept as usize]) as usize;
                    if option > 0 {
                        seen_by[usize::from(values[option])] = rank;
                    }
                }
            }
            values.push(seen_by.iter().take_while(|&&seer| seer == rank).count() as u16);
            if rank % 65536 == 0 {
                go_on()?;
            }
        }
        Ok(Self { strip, values })
    }

    /// Of a position that fits in the limit, turned either way.
    pub(super) fn value(&self, position: &Position) -> Option<u32> {
        self.strip.rank_either_way(position).map(|rank| self.values[rank as usize].into())
    }

    pub(super) fn compare(&self, position: &Position, stored: Option<u32>, findings: &mut Findings) {
        if let Some(truth) = self.value(position) {
            expect_mex(position, stored, truth, findings);
        }
    }
}

pub(super) fn expect_mex(position: &Position, stored: Option<u32>, mex: u32, findings: &mut Findings) {
    findings.expect(Check::NimMex, stored == Some(mex), || {
        let stored = stored.map_or("no nim-value".into(), |value| format!("the nim-value {value}"));
        format!("{} has {stored}, but the mex rule gives {mex}", position.short_name())
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::Reference;

    #[test]
    fn it_agrees_with_the_recursive_reference() {
        let (limit, mut reference) = ("9,7,7,3,2,2,1".parse().unwrap(), Reference::default());
        let recomputed = Recomputed::of(&limit, &|| Ok(())).unwrap();
        for position in positions_within(&limit) {
            assert_eq!(recomputed.value(&position), Some(reference.values(&position)[0]), "{position}");
        }
    }
}
