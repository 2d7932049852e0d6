//! Keeps what was solved on the spot for the next question.

/// The oldest solutions are dropped past either of these.
const MOST_BYTES: u64 = 100_000_000;
const MOST_SOLUTIONS: usize = 64;

/// Solutions, oldest first, each with its bytes. They have no keys, since a question takes any that holds it.
pub(super) type Cache<T> = Vec<(T, u64)>;

/// Call it before solving, so that the memory is free by then. It first drops what the new solution will hold.
pub(super) fn make_room<T>(cache: &mut Cache<T>, is_superseded: impl Fn(&T) -> bool) {
    cache.retain(|(old, _)| !is_superseded(old));
    while cache.iter().map(|(_, bytes)| bytes).sum::<u64>() > MOST_BYTES || cache.len() >= MOST_SOLUTIONS {
        cache.remove(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_superseded_goes_first_and_then_the_oldest() {
        let mut cache = Cache::default();
        (0..100).for_each(|solution| cache.push((solution, 1)));
        make_room(&mut cache, |&solution| solution >= 90);
        assert!(cache.iter().map(|it| it.0).eq(27..90));
        cache.push((100, MOST_BYTES - 1));
        make_room(&mut cache, |_| false);
        assert!(cache.iter().map(|it| it.0).eq([89, 100]));
    }
}
