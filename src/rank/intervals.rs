//! Sets of ranks, kept as ranges.

use std::collections::BTreeMap;
use std::ops::Range;

/// Disjoint ranges, no two of which touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Intervals {
    ends: BTreeMap<u64, u64>,
}

impl Intervals {
    pub(crate) fn insert(&mut self, range: Range<u64>) {
        if range.is_empty() {
            return;
        }
        let (mut start, mut end) = (range.start, range.end);
        while let Some((&other_start, &other_end)) = self.ends.range(..=end).next_back()
            && other_end >= start
        {
            self.ends.remove(&other_start);
            (start, end) = (start.min(other_start), end.max(other_end));
        }
        self.ends.insert(start, end);
    }

    /// The first rank at or after `from` that is not in the set.
    pub(crate) fn first_gap_from(&self, from: u64) -> u64 {
        self.ends.range(..=from).next_back().map_or(from, |(_, &end)| end.max(from))
    }

    pub(crate) fn contains(&self, rank: u64) -> bool {
        self.first_gap_from(rank) > rank
    }

    pub(crate) fn covers(&self, range: &Range<u64>) -> bool {
        self.first_gap_from(range.start) >= range.end
    }

    /// The parts of the range that are not in the set.
    pub(crate) fn gaps(&self, range: Range<u64>) -> impl Iterator<Item = Range<u64>> + '_ {
        let mut from = range.start;
        std::iter::from_fn(move || {
            let start = self.first_gap_from(from);
            from = self.ends.range(start..).next().map_or(range.end, |(&next, _)| next.min(range.end));
            (start < range.end).then_some(start..from)
        })
    }

    /// How many ranks of the range are not in the set.
    pub(crate) fn missing(&self, range: Range<u64>) -> u64 {
        self.gaps(range).map(|gap| gap.end - gap.start).sum()
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        self.iter().flat_map(|range| other.gaps(range)).collect()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Range<u64>> + '_ {
        self.ends.iter().map(|(&start, &end)| start..end)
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
