//! Solves a shape for its verdicts alone. Its P-positions are tallied and dropped, unless the sweep will pull them.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};

use super::Step;
use super::spill::{self, Spill};
use crate::Position;
use crate::codec::{Chunk, Flaw};
use crate::cost::{Cost, Pulling};
use crate::engine::{EmptyPosition, Engine, Found, Gauge, Shadowing, Sink, Sizes, Source, locked};
use crate::fault::{Fault, Result};
use crate::game::Verdicts;
use crate::rank::{Intervals, Strip, Tallier, Tally};
use crate::run::Prepared;
use crate::run::control::Ending;
use crate::run::execute::Run;
use crate::run::strip::TICK;
use crate::store::FinishedShape;

/// How one strip is to be solved.
pub(super) struct Needs {
    sizes: Sizes,
    /// If its shadows do not all fit in memory, its P-positions go to a temporary file, and are pulled from there.
    pub(super) spilling: Option<Pulling>,
    pub(super) memory: u64,
}

impl Needs {
    pub(super) fn of(prepared: &Prepared, strip: &Strip) -> Result<Self> {
        let budget = prepared.budget(strip)?;
        let (mut sizes, all_bits) = (budget.sizes, Shadowing::new(strip, budget.sizes.tiles.thin_cap).all_bits());
        if sizes.tiles.shadow_bits >= all_bits {
            return Ok(Self { sizes, spilling: None, memory: budget.expected_bytes });
        }
        // A budget may pull by choice, and leave memory unused.
        let more = (all_bits - sizes.tiles.shadow_bits).div_ceil(8);
        let memory = budget.expected_bytes.saturating_add(more);
        if memory <= prepared.memory / 4 * 3 {
            (sizes.tiles.shadow_bits, sizes.shadow_bytes) = (all_bits, sizes.shadow_bytes + more);
            return Ok(Self { sizes, spilling: None, memory });
        }
        let index = (Cost::of(strip).disk_bytes * spill::MEMORY_PER_BYTE) as u64;
        let budget = prepared.budget_beside(strip, index).unwrap_or(budget);
        Ok(Self { sizes: budget.sizes, spilling: Some(budget.pulling), memory: budget.expected_bytes + index })
    }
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

/// `None` if the run is stopping. `watch` is told several times a second how many positions are classified.
pub(super) fn solve(
    run: &Run,
    prepared: &Prepared,
    Step { shape, strip, .. }: &Step,
    mut watch: impl FnMut(u64) -> Result<()>,
) -> Result<Option<FinishedShape>> {
    let (needs, control, gauge) = (Needs::of(prepared, strip)?, run.control, Gauge::default());
    let spill = needs.spilling.map(|_| Spill::beside(run.database, strip.id(), run.disk.spare())).transpose()?;
    let tallies = Tallies { run, strip, tallier: Tallier::new(strip), total: Mutex::default(), spill };
    let engine = Engine {
        strip,
        stored: &Intervals::default(),
        marks: &EmptyPosition,
        source: &tallies,
        sink: &tallies,
        kernel: run.kernel,
        sizes: needs.sizes,
        gauge: &gauge,
        is_stopping: &|| control.is_stopping(),
    };
    let (sender, result) = mpsc::channel();
    let is_done = std::thread::scope(|threads| -> Result<bool> {
        let sweep = || sender.send(control.guard(|| engine.run(&run.threads)));
        std::thread::Builder::new().spawn_scoped(threads, sweep).map_err(Fault::no_threads)?;
        loop {
            match result.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => _ = control.guard(|| watch(gauge.added.load(Relaxed))),
                ended => return Ok(ended == Ok(Some(true))),
            }
        }
    })?;
    control.take_failure()?;
    if !is_done {
        return Ok(None);
    }
    let Tally { counts, hooks: mut p_hooks } = std::mem::take(&mut *locked(&tallies.total));
    p_hooks.sort_unstable();
    let verdicts = Verdicts { shape: Position::new(strip.outline())?, p_positions: counts.values().sum(), p_hooks };
    let verdicts = if verdicts.shape == *shape { verdicts } else { verdicts.transposed() };
    Ok(Some(FinishedShape {
        verdicts,
        run_id: run.id,
        layouts: vec![strip.layout().to_string()],
        has_positions: false,
    }))
}
