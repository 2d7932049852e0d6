//! Shares out the memory.

use super::estimate::{Cost, THIN_CAP};
use super::pulling::{Pulling, best_shadow_bits};
use crate::engine::{PAGE_BYTES, Shadowing, Sizes, TileSizes};
use crate::machine::Room;
use crate::rank::{Strip, Waves};

/// The program, the writer's page cache, and the rounding of the shadows to huge pages.
const BASE: u64 = 13_000_000;
/// A stack, a reader's page cache, and the allocator's slack.
const PER_THREAD: u64 = 2_000_000;
/// The masks, the table of heights, and a part-used page of two shadows.
const PER_LEVEL: u64 = 160_000 + 2 * PAGE_BYTES;
/// The summaries, which are all in memory when the tables are written.
const PER_BOARD: u64 = 400;
/// A tile that waits its turn.
const PER_WAITING_TILE: u64 = 600;
/// Enough to hide the waits of the sieve.
const LANES: u64 = 2;
/// A budget is too small if it slows a strip down more than this many times.
const SLOWEST: f64 = 20.0;

/// A thin tile has about so many P-positions.
const THIN_TILE_P_POSITIONS: f64 = 10_000.0;

// The least and the most of each.
const TILE_POSITIONS: (u64, u64) = (1 << 17, 1 << 22);
const THIN_TILE_POSITIONS: (u64, u64) = (1 << 17, 1 << 28);
const LOOKAHEAD_PER_THREAD: (u64, u64) = (64, 4096);
const BATCH_BYTES: (u64, u64) = (500_000, 4_000_000);
/// A small batch keeps the log in the cache, and the last commit short. More threads need fewer syncs.
const BATCH_BYTES_PER_THREAD: u64 = 1_500_000;
/// About a second of one thread's chunks, so that a slow sync holds up no sweep.
const BACKLOG_BYTES_PER_THREAD: u64 = 24_000_000;
/// The next tile pulls from the same pages of the database, about four for each of its pulls.
const READER_BYTES: (u64, u64) = (1_000_000, 4_000_000);
const LEAST_SHADOW_BYTES: u64 = 1_000_000;

/// How many bytes of chunks are in memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Buffering {
    /// Chunks are committed when this many wait, and at most twice as many at once.
    pub(crate) batch_bytes: u64,
    /// The sweep pauses when this many are not committed.
    pub(crate) backlog_bytes: u64,
    /// Of the newest that are committed, so that pulling seldom reads the database.
    pub(crate) kept_bytes: u64,
    /// Of the database's pages, for each thread that pulls.
    pub(crate) reader_bytes: u64,
}

/// How one strip uses the memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) sizes: Sizes,
    pub(crate) buffering: Buffering,
    pub(crate) pulling: Pulling,
    /// A thin strip whose top shadow does not fit pulls from hundreds of places, and crawls.
    pub(crate) crawls: bool,
    /// What the run is expected to use at its peak.
    pub(crate) expected_bytes: u64,
}

/// An environment variable that overrules the planner.
pub(crate) fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok()?.parse().ok().filter(|&value| value > 0)
}

/// For each lane four sets of bits and a list of P-positions, and the chunks of one of them.
fn working_bytes(tile_positions: u64) -> u64 {
    LANES * tile_positions * 3 / 4
}

impl Budget {
    /// Below this nothing fits, with this many boards to tabulate.
    pub(crate) fn floor(strip: &Strip, threads: usize, boards: u64) -> u64 {
        let per_thread = PER_THREAD + working_bytes(TILE_POSITIONS.0) + LOOKAHEAD_PER_THREAD.0 * PER_WAITING_TILE;
        let longest = strip.levels().map(|level| strip.cap(level)).max().unwrap_or(0);
        let levels = strip.levels().len() as u64 * (PER_LEVEL + 20 * u64::from(longest));
        let shadows = LEAST_SHADOW_BYTES + Shadowing::new(strip, THIN_CAP).least_bits() / 8;
        BASE + threads as u64 * per_thread + boards * PER_BOARD + levels + 2 * BATCH_BYTES.0 + shadows
    }

    /// Makes the tiles so small that their lists of P-positions reserve no more than a limit allows. A list has
    /// room for every position of its tile, and doubles as it grows.
    pub(crate) fn within(mut self, room: Option<Room>, threads: usize) -> Self {
        if let Some(bytes) = room.and_then(Room::buffer_bytes) {
            let most = bytes / (threads * self.sizes.lanes * 2 * size_of::<u32>()) as u64;
            self.sizes.tiles.positions = self.sizes.tiles.positions.min(most.max(TILE_POSITIONS.0));
        }
        self
    }

    /// `None` if the memory is too little.
    pub(crate) fn new(strip: &Strip, threads: usize, memory: u64, boards: u64) -> Option<Self> {
        Self::in_waves(strip, Waves::NONE, threads, memory, boards)
    }

    pub(super) fn in_waves(strip: &Strip, waves: Waves, threads: usize, memory: u64, boards: u64) -> Option<Self> {
        let shadowing = Shadowing::new(strip, THIN_CAP).in_waves(waves);
        let least = Self::floor(strip, threads, boards);
        let spare = memory.checked_sub(least)?;
        let (threads, all_positions, cost) = (threads as u64, strip.end(), Cost::of(strip));
        // Small and thin strips get small tiles, so that every thread has some under each top row.
        let top_slice = strip.block(strip.height() - 1, strip.width());
        let shared_out = (all_positions / 128).min(top_slice / 8) / threads;
        let positions = (spare / 6 / threads / working_bytes(4) * 4).min(shared_out);
        let positions = positions.clamp(TILE_POSITIONS.0, TILE_POSITIONS.1);
        let batch_bytes = (spare / 16).min(threads * BATCH_BYTES_PER_THREAD).clamp(BATCH_BYTES.0, BATCH_BYTES.1);
        let backlog_bytes = (spare / 16).min(threads * BACKLOG_BYTES_PER_THREAD).max(2 * batch_bytes);
        let lookahead =
            threads * (spare / 32 / PER_WAITING_TILE / threads).clamp(LOOKAHEAD_PER_THREAD.0, LOOKAHEAD_PER_THREAD.1);
        let reader_bytes = (READER_BYTES.0 + spare / 10 / threads).min(READER_BYTES.1);
        let working = threads * (working_bytes(positions) + reader_bytes - READER_BYTES.0) + backlog_bytes;
        // A twentieth is for the shadows' page tables, and for what the allocator wastes.
        let for_shadows = LEAST_SHADOW_BYTES
            + shadowing.least_bits() / 8
            + spare.saturating_sub(working + lookahead * PER_WAITING_TILE) / 20 * 19;
        // The rest is for the tiles that run ahead, under other rows.
        let ahead = (threads * LANES).saturating_mul(3 * positions);
        let most_bits = (for_shadows - ahead.min(for_shadows / 4)).saturating_mul(8);
        let sparse = (THIN_TILE_P_POSITIONS * all_positions as f64 / cost.p_positions) as u64;
        let thin_positions = sparse.min(shared_out).clamp(THIN_TILE_POSITIONS.0, THIN_TILE_POSITIONS.1);
        let forced = setting("CHOMP_TILE_POSITIONS").map(|forced| forced.min(1 << 28));
        let [positions, thin_positions] = [positions, thin_positions].map(|chosen| forced.unwrap_or(chosen));
        let all_bits = shadowing.all_bits();
        let (shadow_bits, pulling) = best_shadow_bits((strip, shadowing), cost, positions, most_bits.min(all_bits));
        let shadow_bits = setting("CHOMP_SHADOW_BITS").unwrap_or(shadow_bits);
        let rolling = shadow_bits.min(all_bits) / 8;
        // Most pulls are of what is new. The system's cache serves the rest almost as fast.
        let wanted = if shadow_bits < all_bits { cost.disk_bytes as u64 / 8 } else { 0 };
        let kept_bytes = wanted.min(for_shadows.saturating_sub(rolling + ahead) / 2);
        // The backlog is seldom full.
        let working = working - backlog_bytes + 2 * batch_bytes;
        Some(Self {
            sizes: Sizes {
                tiles: TileSizes { positions, thin_positions, thin_cap: THIN_CAP, shadow_bits, waves },
                lanes: LANES as usize,
                shadow_bytes: for_shadows.min(rolling + ahead),
                lookahead: lookahead as usize,
            },
            pulling,
            crawls: pulling.left(0.0) > SLOWEST * cost.seconds.max(0.25),
            buffering: Buffering { batch_bytes, backlog_bytes, kept_bytes, reader_bytes },
            expected_bytes: memory
                .min(least / 2 + working.min(all_positions / 16) + rolling + ahead.min(rolling) + kept_bytes),
        })
    }
}
