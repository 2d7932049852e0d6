//! The sizes at which a planner looks: every small one, and then steps of a few percent.

/// A step is at most this part of the size that it starts from, unless a planner must look at fewer sizes.
pub(super) const FINEST: u32 = 24;

/// Sizes from 2 up. Each rung stands for those above the rung before it, up to its own.
pub(super) struct Ladder(Vec<u32>);

impl Ladder {
    /// It ends at the largest of these sizes, and has each of them as a rung.
    pub(super) fn through(sizes: impl IntoIterator<Item = u32>, fineness: u32) -> Self {
        let mut rungs: Vec<u32> = sizes.into_iter().filter(|&size| size >= 2).collect();
        let top = rungs.iter().copied().max().unwrap_or(0);
        let steps = std::iter::successors(Some(2), |size| Some(size + (size / fineness).max(1)));
        rungs.extend(steps.take_while(|&size| size < top));
        rungs.sort_unstable();
        rungs.dedup();
        Self(rungs)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn top(&self, rung: usize) -> u32 {
        self.0[rung]
    }

    pub(super) fn bottom(&self, rung: usize) -> u32 {
        rung.checked_sub(1).map_or(2, |below| self.0[below] + 1)
    }

    /// How many sizes it stands for.
    pub(super) fn span(&self, rung: usize) -> f64 {
        f64::from(self.top(rung) + 1 - self.bottom(rung))
    }

    pub(super) fn middle(&self, rung: usize) -> f64 {
        f64::from(self.top(rung) + self.bottom(rung)) / 2.0
    }

    /// The last rung that does not pass the size.
    pub(super) fn within(&self, size: u32) -> Option<usize> {
        self.0.partition_point(|&top| top <= size).checked_sub(1)
    }
}
