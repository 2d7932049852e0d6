//! Keeps what was solved on the spot for the next question.

/// The oldest solutions are dropped past either of these.
const MOST_BYTES: u64 = 100_000_000;
const MOST_SOLUTIONS: usize = 64;

/// Solutions, oldest first, each with its bytes. They have no keys, since a question takes any that holds it.
pub(super) struct Cache<T>(Vec<(T, u64)>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Cache<T> {
    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.0.iter().map(|(solution, _)| solution)
    }

    /// Call it before solving, so that the memory is free by then. It first drops what the new solution will hold.
    pub(super) fn make_room(&mut self, is_superseded: impl Fn(&T) -> bool) {
        self.0.retain(|(old, _)| !is_superseded(old));
        while self.0.iter().map(|(_, bytes)| bytes).sum::<u64>() > MOST_BYTES || self.0.len() >= MOST_SOLUTIONS {
            self.0.remove(0);
        }
    }

    pub(super) fn push(&mut self, solution: T, bytes: u64) {
        self.0.push((solution, bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_superseded_goes_first_and_then_the_oldest() {
        let mut cache = Cache::default();
        (0..100).for_each(|solution| cache.push(solution, 1));
        cache.make_room(|&solution| solution >= 90);
        assert!(cache.iter().copied().eq(27..90));
        cache.push(100, MOST_BYTES - 1);
        cache.make_room(|_| false);
        assert!(cache.iter().copied().eq([89, 100]));
    }
}
