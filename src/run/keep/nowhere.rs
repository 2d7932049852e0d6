//! Solves a strip for its tally alone. Every shadow rolls, so its P-positions can be dropped.

use std::sync::Mutex;

use crate::codec::{Chunk, Flaw};
use crate::cost::{Budget, Means, Need, Pulling};
use crate::engine::{Found, Shadowing, Sink, Source, locked};
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Strip, Tallier, Tally};
use crate::run::context::{COMMIT_EVERY, Run};

/// `None` unless all the shadows fit in the memory.
pub(super) fn budget(means: &Means, strip: &Strip) -> Result<Option<Budget>> {
    let mut budget = means.budget(&Need::of(strip))?;
    let all_bits = Shadowing::new(strip, budget.sizes.tiles.thin_cap).all_bits();
    // A budget may pull by choice, and leave memory unused.
    let more = all_bits.saturating_sub(budget.sizes.tiles.shadow_bits).div_ceil(8);
    (budget.sizes.tiles.shadow_bits, budget.pulling, budget.crawls) = (all_bits, Pulling::NONE, false);
    budget.sizes.shadow_bytes = budget.sizes.shadow_bytes.saturating_add(more);
    budget.expected_bytes = budget.expected_bytes.saturating_add(more);
    Ok((more == 0 || budget.expected_bytes <= means.allowance.bytes / 4 * 3).then_some(budget))
}

/// `None` if the run is stopping. `keep_up` is called a few times a second.
pub(super) fn solve(
    run: &Run,
    strip: &Strip,
    budget: Budget,
    mut keep_up: impl FnMut() -> Result<()>,
) -> Result<Option<Tally>> {
    let tallies = Tallies { tallier: Tallier::new(strip), total: Mutex::default() };
    let is_done = run.control.beside(
        || run.sweep(strip, &Intervals::default(), budget.sizes, &tallies),
        |goes_on| std::iter::from_fn(|| goes_on(COMMIT_EVERY / 4).then(&mut keep_up)).collect(),
    )?;
    Ok(is_done.then(|| std::mem::take(&mut *locked(&tallies.total))))
}

struct Tallies<'a> {
    tallier: Tallier<'a>,
    total: Mutex<Tally>,
}

impl Sink for Tallies<'_> {
    fn take(&self, found: Found) -> Result<bool> {
        let tally = self.tallier.tally(found.origin, found.offsets);
        locked(&self.total).absorb(&tally);
        Ok(true)
    }
}

impl Source for Tallies<'_> {
    fn chunks(&self, _: std::ops::Range<u64>, _: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()> {
        Err(Fault::internal("a sweep pulls P-positions that were not kept"))
    }
}
