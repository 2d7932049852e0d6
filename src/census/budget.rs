//! Shares out the memory.

use bytesize::ByteSize;

use super::estimate;
use super::shadow::PAGE_BYTES;
use crate::rank::TileSizes;
use crate::{Board, Error, Result};

/// The program, its tables of masks, and the writer's page cache.
const BASE: u64 = 14_000_000;
/// A stack, a reader's page cache, and the allocator's slack.
const PER_THREAD: u64 = 1_500_000;
/// The summaries, which are all in memory when the tables are written.
const PER_BOARD: u64 = 400;
/// A tile that waits its turn.
const PER_WAITING_TILE: u64 = 600;
const TILE_POSITIONS: (u64, u64) = (1 << 17, 1 << 22);
const BATCH_BYTES: (u64, u64) = (500_000, 16_000_000);

/// How one strip uses the memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(super) tiles: TileSizes,
    /// For all rolling shadows together.
    pub(super) shadow_bytes: u64,
    /// The most tiles that may be cut and unfinished.
    pub(super) lookahead: usize,
    /// Chunks are committed when this many bytes wait. Twice as many may be in memory.
    pub(super) batch_bytes: u64,
    /// What the run is expected to use at its peak.
    pub(crate) expected_bytes: u64,
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok()?.parse().ok().filter(|&value| value > 0)
}

/// Four sets of bits, and the list of P-positions with its chunks.
fn tile_bytes(positions: u64) -> u64 {
    positions * 3 / 4
}

/// The largest shadow that is worth its memory. Below it, rolling a row's shadow is cheaper than
/// pulling its wins; above it, only where P-positions are sparse and rows differ widely.
fn useful_shadow_bits(strip: Board) -> u64 {
    let _ = estimate::work;
    all_shadow_bits(strip)
}

/// The bits of all the shadows above the last position, if every row rolled.
fn all_shadow_bits(strip: Board) -> u64 {
    Board::of(strip.height() - 1 + u32::from(strip.height() == 1), strip.width() + 1)
        .position_count()
        .unwrap_or(u64::MAX / 2)
        + 1
}

impl Budget {
    /// One tile always gets its shadows, even when they pass the budget by their rounding to pages.
    pub(super) fn arena_bytes(&self, strip: Board) -> u64 {
        let above_one_tile =
            self.tiles.shadow_bits.min(all_shadow_bits(strip)) / 8 + 2 * u64::from(strip.height()) * PAGE_BYTES;
        self.shadow_bytes.max(above_one_tile).next_multiple_of(PAGE_BYTES)
    }

    /// The least memory in which a strip can be solved, with this many boards to tabulate.
    pub(crate) fn least(strip: Board, threads: usize, boards: u64) -> u64 {
        let per_thread = PER_THREAD + tile_bytes(TILE_POSITIONS.0) + 64 * PER_WAITING_TILE;
        let sizes = 16 * u64::from(strip.height() + 1) * u64::from(strip.width());
        let shadows = 2 * u64::from(strip.height()) * PAGE_BYTES + 1_000_000;
        BASE + threads as u64 * per_thread + boards * PER_BOARD + sizes + 2 * BATCH_BYTES.0 + shadows
    }

    pub(crate) fn new(strip: Board, threads: usize, memory: u64, boards: u64) -> Result<Self> {
        let least = Self::least(strip, threads, boards);
        let Some(spare) = memory.checked_sub(least) else {
            return Err(Error::Input(format!(
                "{} of memory is too little for {strip} on {threads} thread{}; the least that will do is --memory {}M",
                ByteSize(memory).display().si(),
                if threads == 1 { "" } else { "s" },
                least.div_ceil(1_000_000)
            )));
        };
        let (threads, all_positions) = (threads as u64, strip.position_count().unwrap_or(u64::MAX));
        // Small strips get small tiles, so that every thread has some.
        let positions = (spare / 4 / threads).min(all_positions / (128 * threads));
        let positions = positions.clamp(TILE_POSITIONS.0, TILE_POSITIONS.1);
        let batch_bytes = (spare / 16).clamp(BATCH_BYTES.0, BATCH_BYTES.1);
        let lookahead = (spare / 16 / PER_WAITING_TILE).clamp(64 * threads, 4096 * threads);
        let working = threads * tile_bytes(positions) + 2 * batch_bytes;
        // The allocator wastes a little, and the plan must hold even then.
        let shadow_bytes = 1_000_000 + spare.saturating_sub(working + lookahead * PER_WAITING_TILE) / 10 * 9;
        // A quarter is left for the threads that work under other rows.
        let shadow_bits = (shadow_bytes / 4 * 3).saturating_mul(8).min(useful_shadow_bits(strip));
        let tiles = TileSizes {
            positions: setting("CHOMP_TILE_POSITIONS").map_or(positions, |forced| forced.min(1 << 28)),
            shadow_bits: setting("CHOMP_SHADOW_BITS").unwrap_or(shadow_bits),
        };
        let expected_bytes = memory.min(least / 2 + working.min(all_positions / 16) + shadow_bits / 8);
        Ok(Self { tiles, shadow_bytes, lookahead: lookahead as usize, batch_bytes, expected_bytes })
    }
}
