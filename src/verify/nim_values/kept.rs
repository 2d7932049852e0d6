//! A strip that keeps the nim-value of every position. It is read once, a window of ranks at a time.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Checker;
use super::mex::{Recomputed, expect_mex};
use crate::Position;
use crate::fault::Result;
use crate::rank::{ChunksOf, Kept};
use crate::reference::positions_within;
use crate::verify::Check;
use crate::verify::published::figures;

const WINDOW: u64 = 1 << 22;
/// In place of a value that an unfinished strip has not come to.
const NONE: u32 = u32::MAX;

fn options(position: &Position) -> impl Iterator<Item = Position> {
    position.bites().filter_map(|bite| position.after(bite))
}

impl Checker<'_> {
    pub(super) fn kept_strip(&mut self, kept: &Kept) -> Result<()> {
        let (strip, mut random) = (&kept.strip, fastrand::Rng::with_seed(self.options.seed));
        let samples =
            (0..self.options.samples.min(strip.end())).filter_map(|_| strip.position(random.u64(..strip.end())));
        let samples: Vec<Position> = samples.collect();
        let by_size = figures!("oeis_A401278.csv")?;
        let small = small_positions(by_size.iter().map(|&[squares, _, _]| squares).max().unwrap_or(1))?;
        let named = self.rows.iter().map(|row| &row.limit).chain(&samples).chain(&small).cloned();
        let named = named.chain(samples.iter().flat_map(options)).filter_map(|it| strip.rank_either_way(&it));
        let mut named: BTreeMap<u64, u32> = named.map(|rank| (rank, NONE)).collect();
        self.read_whole(kept, &mut named)?;

        // An unfinished strip says of the other positions only that their values are higher.
        let value = |position: &Position| Some(named[&strip.rank_either_way(position)?].min(kept.values));
        for position in &samples {
            let mut reached: Vec<u32> = options(position).filter_map(|option| value(&option)).collect();
            reached.sort_unstable();
            reached.dedup();
            let mex = (0..).zip(reached).take_while(|(least, reached)| least == reached).count() as u32;
            expect_mex(position, value(position), mex.min(kept.values), self.findings);
        }
        for row in &self.rows {
            let Some(value) = value(&row.limit) else { continue };
            self.findings.expect(Check::NimStorage, value == row.value.min(kept.values), || {
                format!(
                    "{} has the nim-value {}, but another among the positions of {strip}",
                    row.limit.short_name(),
                    row.value
                )
            });
        }
        for [squares, nim_value, published] in by_size.into_iter().filter(|&[_, value, _]| value < kept.values) {
            let of_size = small.iter().filter(|position| position.squares() == u64::from(squares));
            let Some(values) = of_size.map(value).collect::<Option<Vec<u32>>>() else { continue };
            let count = values.iter().filter(|&&value| value == nim_value).count();
            self.findings.expect(Check::Published, count == published as usize, || {
                format!("{count} positions of {squares} squares have the nim-value {nim_value}, but OEIS A401278 gives {published}")
            });
        }
        Ok(())
    }

    /// Checks that no position has two values, recomputes the narrowest, and notes the values of the named ranks.
    fn read_whole(&mut self, kept: &Kept, named: &mut BTreeMap<u64, u32>) -> Result<()> {
        let strip = &kept.strip;
        let narrow = |width| Position::new(strip.layout().outline(width)).ok().filter(|it| self.is_affordable(it));
        let limit = (1..=strip.width()).map_while(narrow).last();
        let truth = limit.as_ref().map(|limit| Recomputed::of(limit, &|| self.go_on())).transpose()?;
        let truth_end = limit.as_ref().map_or(0, |limit| strip.block(strip.height(), limit.width()));
        let (mut valued, mut zeros) = (0, Vec::new());
        for start in (0..strip.end()).step_by(WINDOW as usize) {
            self.go_on()?;
            let ranks = start..strip.end().min(start + WINDOW);
            let values = self.window(kept, ranks.clone())?;
            valued += values.iter().filter(|&&value| value != NONE).count() as u64;
            zeros.extend(ranks.clone().zip(&values).filter(|(_, value)| **value == 0).map(|(rank, _)| rank));
            named.range_mut(ranks.clone()).for_each(|(rank, value)| *value = values[(rank - start) as usize]);
            for (rank, &value) in (start..truth_end).zip(&values) {
                let Some((position, truth)) = strip.position(rank).zip(truth.as_ref()) else { continue };
                if value != NONE || truth.value(&position) < Some(kept.values) {
                    truth.compare(&position, (value != NONE).then_some(value), self.findings);
                }
            }
        }
        self.store.confirm_valued(kept, valued)?;
        self.findings.count(Check::NimStorage, valued);
        self.recomputed.extend(limit.filter(|limit| !self.recomputed.iter().any(|old| limit.fits_under(old.rows()))));
        if kept.values > 0 { self.class_zero_is_p(kept, &zeros) } else { Ok(()) }
    }

    /// The value of each of these ranks.
    fn window(&self, kept: &Kept, ranks: Range<u64>) -> Result<Vec<u32>> {
        let (mut values, mut excess) = (vec![NONE; (ranks.end - ranks.start) as usize], None);
        for value in 0..kept.values {
            self.store.each_rank(ChunksOf::Class(kept, value), ranks.clone(), |rank| {
                if std::mem::replace(&mut values[(rank - ranks.start) as usize], value) != NONE || rank == 0 {
                    excess.get_or_insert(rank);
                }
            })?;
        }
        let Some(rank) = excess else { return Ok(values) };
        let name = kept.strip.position(rank).map_or("the empty position".into(), |position| position.short_name());
        Err(self.store.bad_values(format!("{} gives {name} one nim-value too many", kept.strip)))
    }
}

/// Every position of at most so many squares.
fn small_positions(squares: u32) -> Result<Vec<Position>> {
    let around = Position::new((1..=squares).map(|row| squares / row).collect::<Vec<_>>())?;
    Ok(positions_within(&around).filter(|position| position.squares() <= squares.into()).collect())
}
