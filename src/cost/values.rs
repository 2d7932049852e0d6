//! The time, the memory and the disk that the nim-values of a strip take.

use crate::rank::Strip;

/// Seconds of one thread on the reference machine: once for each position, once for each position in
/// each sweep, and once for each sweep.
const SECONDS_PER_POSITION: f64 = 3.3e-8;
const SECONDS_PER_BIT: f64 = 5e-11;
const SECONDS_PER_SWEEP: f64 = 1e-3;
/// The largest class is at most so many times the mean.
const LARGEST_CLASS: f64 = 3.0;
/// The key and the index entry of a chunk, of which each class has one for so many ranks at least.
const CHUNK: (f64, f64) = (80.0, (1 << 17) as f64);

#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueCost {
    positions: f64,
    /// How many different values there are.
    sweeps: f64,
}

impl ValueCost {
    pub(crate) fn of(strip: &Strip) -> Self {
        let squares: f64 = strip.outline().iter().map(|&row| f64::from(row)).sum();
        let thickness = (1..).zip(strip.outline()).take_while(|&(row, &length)| length >= row).count() as f64;
        Self { positions: strip.end() as f64, sweeps: squares * (0.54 + 0.46 / thickness) }
    }

    /// What is left once so many values are swept and so many positions have theirs.
    pub(crate) fn seconds_left(self, values: u32, valued: u64) -> f64 {
        let sweeps = (self.sweeps - f64::from(values)).max(1.0);
        let positions = (self.positions - valued as f64).max(0.0);
        positions * SECONDS_PER_POSITION + sweeps * (self.positions * SECONDS_PER_BIT + SECONDS_PER_SWEEP)
    }

    /// Of the classes of so many positions, packed.
    pub(crate) fn packed_bytes(self, positions: u64) -> u64 {
        let chunks = self.sweeps * (self.positions / CHUNK.1).clamp(1.0, 512.0 + self.positions / CHUNK.1 / 32.0);
        (positions as f64 * ((1.3 + self.sweeps.log2()) / 8.0 + chunks * CHUNK.0 / self.positions)) as u64
    }

    /// Of the largest class, packed.
    pub(crate) fn class_bytes(self) -> u64 {
        self.packed_bytes((self.positions * (LARGEST_CLASS / self.sweeps).min(1.0)) as u64)
    }
}
