//! Nim-values, by one sweep of the engine for each value.
//!
//! With every position of a lower value marked, what the sweep calls P has the next value.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::valued::{Accelerated, Valued};
use crate::engine::{Engine, Found, Gauge, Memory, Shadowing, Sink, Sizes, Threads};
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Strip, StripId};
use crate::sweep::Kernel;

/// A strip part way through its values.
pub(crate) struct Sweeps {
    strip: Strip,
    valued: Valued,
    next_value: u32,
}

/// The positions that have one nim-value.
pub(crate) struct Class {
    pub(crate) value: u32,
    pub(crate) positions: u64,
    /// Empty unless they were to be kept, or the sweep had to read them back.
    pub(crate) packed: Memory,
}

impl Sweeps {
    pub(crate) fn new(strip: Strip) -> Self {
        Self::resumed(Valued::new(strip.end()), strip, 0)
    }

    /// The marks are exactly the positions whose values are below the next.
    pub(crate) fn resumed(valued: Valued, strip: Strip, next_value: u32) -> Self {
        Self { strip, valued, next_value }
    }

    pub(crate) fn strip(&self) -> &Strip {
        &self.strip
    }

    pub(crate) fn valued(&self) -> &Valued {
        &self.valued
    }

    pub(crate) fn next_value(&self) -> u32 {
        self.next_value
    }

    /// Gives up the positions that are wider than this.
    pub(crate) fn narrow(&mut self, width: u32) {
        self.strip = Strip::of(self.strip.layout().clone(), width);
        self.valued.truncate(self.strip.end());
    }

    /// Finds the class of the next value, and shows each part of it to `visit`. With a key, it is packed under that.
    /// `None` if it was stopped. After that, or an error, the marks mean nothing.
    pub(crate) fn sweep(
        &mut self,
        (threads, kernel, sizes): (&Threads, Kernel, Sizes),
        key: Option<StripId>,
        visit: &(dyn Fn(&Found) + Sync),
        is_stopping: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<Class>> {
        let (strip, value) = (&self.strip, self.next_value);
        // No position has more options than squares beside the poison, nor a greater value than options.
        if u64::from(value) >= strip.outline().iter().map(|&row| u64::from(row)).sum() {
            return Err(Fault::internal(format!("a position of {strip} was left without a nim-value")));
        }
        let pulls = sizes.tiles.shadow_bits < Shadowing::new(strip, sizes.tiles.thin_cap).all_bits();
        let (packed, positions) = (Memory::new(key.unwrap_or(strip.id())), AtomicU64::new(0));
        let sink = Taker(|found: Found| {
            self.valued.add(found.origin, found.offsets);
            positions.fetch_add(found.offsets.len() as u64, Relaxed);
            visit(&found);
            if pulls || key.is_some() { packed.take(found) } else { Ok(true) }
        });
        let engine = Engine {
            strip,
            stored: &Intervals::default(),
            marks: &Accelerated(&self.valued, kernel),
            source: &packed,
            sink: &sink,
            kernel,
            sizes,
            gauge: &Gauge::default(),
            is_stopping,
        };
        let is_done = engine.run(threads)?;
        self.next_value += 1;
        Ok(is_done.then(|| Class { value, positions: positions.into_inner(), packed }))
    }
}

struct Taker<F>(F);

impl<F: Fn(Found) -> Result<bool> + Sync> Sink for Taker<F> {
    fn take(&self, found: Found) -> Result<bool> {
        self.0(found)
    }
}
