//! Solves a strip for its tally alone. Its P-positions are dropped, unless the sweep will pull them.

use std::sync::Mutex;

use super::spill::{self, Spill};
use crate::codec::{Chunk, Flaw};
use crate::cost::{Budget, Cost, Pulling};
use crate::cost::{Means, Need};
use crate::engine::{Found, Shadowing, Sink, Source, locked};
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Strip, Tallier, Tally};
use crate::run::Ending;
use crate::run::context::{COMMIT_EVERY, Run};

/// With whether it spills: if the shadows do not all fit in memory, the P-positions go to a temporary file, and are
/// pulled from there.
pub(in crate::run) fn budget(means: &Means, strip: &Strip) -> Result<(Budget, bool)> {
    let mut budget = means.budget(&Need::of(strip))?;
    let all_bits = Shadowing::new(strip, budget.sizes.tiles.thin_cap).all_bits();
    // A budget may pull by choice, and leave memory unused.
    let more = all_bits.saturating_sub(budget.sizes.tiles.shadow_bits).div_ceil(8);
    if more == 0 || budget.expected_bytes.saturating_add(more) <= means.allowance.bytes / 4 * 3 {
        (budget.sizes.tiles.shadow_bits, budget.pulling, budget.crawls) = (all_bits, Pulling::NONE, false);
        budget.sizes.shadow_bytes += more;
        budget.expected_bytes += more;
        return Ok((budget, false));
    }
    let own_bytes = (Cost::of(strip).disk_bytes * spill::MEMORY_PER_BYTE) as u64;
    Ok((means.budget(&Need { own_bytes, ..Need::of(strip) }).unwrap_or(budget), true))
}

/// `None` if the run is stopping. `keep_up` is called a few times a second.
pub(in crate::run) fn solve(
    run: &Run,
    strip: &Strip,
    mut keep_up: impl FnMut() -> Result<()>,
) -> Result<Option<Tally>> {
    let (budget, spills) = budget(run.means, strip)?;
    let spill = spills.then(|| Spill::beside(run.database, strip.id(), run.disk.spare())).transpose()?;
    let tallies = Tallies { run, strip, tallier: Tallier::new(strip), total: Mutex::default(), spill };
    let is_done = run.control.beside(
        || run.sweep(strip, &Intervals::default(), budget.sizes, &tallies),
        |goes_on| std::iter::from_fn(|| goes_on(COMMIT_EVERY / 4).then(&mut keep_up)).collect(),
    )?;
    Ok(is_done.then(|| std::mem::take(&mut *locked(&tallies.total))))
}

struct Tallies<'a> {
    run: &'a Run<'a>,
    strip: &'a Strip,
    tallier: Tallier<'a>,
    total: Mutex<Tally>,
    spill: Option<Spill>,
}

impl Sink for Tallies<'_> {
    fn take(&self, found: Found) -> Result<bool> {
        let tally = self.tallier.tally(found.origin, found.offsets);
        locked(&self.total).absorb(&tally);
        let has_room = self.spill.as_ref().map_or(Ok(true), |spill| spill.add(found.packed(self.strip.id())))?;
        if !has_room {
            self.run.control.stop(Ending::DiskLimit);
        }
        Ok(has_room)
    }
}

impl Source for Tallies<'_> {
    fn chunks(&self, ranks: std::ops::Range<u64>, visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()> {
        let dropped = || Fault::internal(format!("{} pulls P-positions that were not kept", self.strip));
        self.spill.as_ref().ok_or_else(dropped)?.chunks(ranks, visit)
    }
}
