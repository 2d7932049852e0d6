//! Sets of ranks, kept as ranges.

use std::ops::Range;

use rangemap::RangeSet;

/// Disjoint ranges, no two of which touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Intervals(RangeSet<u64>);

impl Intervals {
    pub(crate) fn insert(&mut self, range: Range<u64>) {
        // `RangeSet` panics on an empty range.
        if !range.is_empty() {
            self.0.insert(range);
        }
    }

    /// The first rank at or after `from` that is not in the set.
    pub(crate) fn first_gap_from(&self, from: u64) -> u64 {
        self.0.get(&from).map_or(from, |range| range.end)
    }

    pub(crate) fn contains(&self, rank: u64) -> bool {
        self.0.contains(&rank)
    }

    pub(crate) fn covers(&self, range: &Range<u64>) -> bool {
        self.first_gap_from(range.start) >= range.end
    }

    /// The parts of the range that are not in the set.
    pub(crate) fn gaps(&self, mut range: Range<u64>) -> impl Iterator<Item = Range<u64>> + '_ {
        // The iterator of `RangeSet` borrows the range, so it cannot be returned.
        std::iter::from_fn(move || {
            let gap = self.0.gaps(&range).next()?;
            range.start = gap.end;
            Some(gap)
        })
    }

    /// How many ranks of the range are not in the set.
    pub(crate) fn missing(&self, range: Range<u64>) -> u64 {
        self.gaps(range).map(|gap| gap.end - gap.start).sum()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many positions have these ranks.
    pub(crate) fn positions(&self) -> u64 {
        self.0.iter().map(super::positions_in).sum()
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        self.iter().flat_map(|range| other.gaps(range)).collect()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Range<u64>> + '_ {
        self.0.iter().cloned()
    }
}

impl From<Range<u64>> for Intervals {
    fn from(range: Range<u64>) -> Self {
        std::iter::once(range).collect()
    }
}

impl FromIterator<Range<u64>> for Intervals {
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Self {
        let mut set = Self::default();
        ranges.into_iter().for_each(|range| set.insert(range));
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_behave_like_a_set_of_ranks() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let (mut set, mut model) = (Intervals::default(), [false; 80]);
            for _ in 0..8 {
                let start = rng.u64(..70);
                let range = start..start + rng.u64(..10);
                range.clone().for_each(|rank| model[rank as usize] = true);
                set.insert(range);
                let probe = rng.u64(..40)..rng.u64(40..80);
                let absent: Vec<u64> = probe.clone().filter(|&rank| !model[rank as usize]).collect();
                assert_eq!(set.gaps(probe.clone()).flatten().collect::<Vec<_>>(), absent);
                assert_eq!(set.covers(&probe), absent.is_empty());
                assert!(set.iter().zip(set.iter().skip(1)).all(|(a, b)| a.end < b.start));
            }
        }
    }
}
