//! Fits the threads and the memory to the strips that are to be solved.

use super::Budget;
use crate::engine::{Shadowing, TileSizes};
use crate::fault::{Fault, Result};
use crate::machine::{Allowance, Wish};
use crate::rank::{Strip, Waves};

const MEGABYTE: u64 = 1_000_000;

/// A strip that must fit in the memory.
#[derive(Clone)]
pub(crate) struct Need<'a> {
    pub(crate) strip: &'a Strip,
    pub(crate) waves: Waves,
    /// What is held beside the engine: so many bytes, and the results of so many boards.
    pub(crate) own_bytes: u64,
    pub(crate) boards: u64,
    /// Words to put before the strip's name.
    pub(crate) purpose: &'static str,
}

impl<'a> Need<'a> {
    pub(crate) fn of(strip: &'a Strip) -> Self {
        Self { strip, waves: Waves::NONE, own_bytes: 0, boards: 0, purpose: "" }
    }

    fn floor(&self, threads: usize) -> u64 {
        Budget::floor(self.strip, threads, self.boards).saturating_add(self.own_bytes)
    }

    fn budget(&self, threads: usize, memory: u64) -> Option<Budget> {
        Budget::in_waves(self.strip, self.waves, threads, memory.checked_sub(self.own_bytes)?, self.boards)
    }
}

pub(crate) struct Means {
    pub(crate) allowance: Allowance,
    /// Whether a budget will do though it makes a strip crawl.
    may_crawl: bool,
    /// For tests, in place of those that a budget chooses.
    pub(crate) tile_sizes: Option<TileSizes>,
}

impl Means {
    pub(crate) fn fit(wish: &Wish, needs: &[Need], may_crawl: bool) -> Self {
        let floor = |threads| needs.iter().map(|need| need.floor(threads)).max().unwrap_or(0);
        let allowance = Allowance::fit(wish, floor, |threads| least(needs, threads, may_crawl).0);
        Self { allowance, may_crawl, tile_sizes: None }
    }

    pub(crate) fn holds(&self, needs: &[Need]) -> bool {
        needs.iter().all(|need| need.floor(self.allowance.threads) <= self.allowance.bytes)
    }

    /// It names a budget that does for every one of the needs.
    pub(crate) fn refusal(&self, needs: &[Need]) -> Fault {
        let (bytes, work) = least(needs, self.allowance.threads, self.may_crawl);
        self.allowance.refusal(work, bytes)
    }

    pub(crate) fn budget(&self, need: &Need) -> Result<Budget> {
        let Allowance { threads, bytes, room } = self.allowance;
        let budget = need.budget(threads, bytes).ok_or_else(|| self.refusal(std::slice::from_ref(need)))?;
        let mut budget = budget.within(room, threads);
        budget.sizes.tiles = TileSizes { waves: need.waves, ..self.tile_sizes.unwrap_or(budget.sizes.tiles) };
        budget.expected_bytes += need.own_bytes;
        Ok(budget)
    }
}

/// The fewest whole megabytes that do for every need, in bytes, and the work that takes them.
fn least(needs: &[Need], threads: usize, may_crawl: bool) -> (u64, String) {
    // The largest first, since few of the others then need a search of their own.
    let mut needs = needs.to_vec();
    needs.sort_by_cached_key(|need| std::cmp::Reverse(Shadowing::new(need.strip, u32::MAX).all_bits()));
    let (mut least, mut work) = (0, String::new());
    for need in needs {
        let will_do = |megabytes| need.budget(threads, megabytes * MEGABYTE).is_some_and(|it| may_crawl || !it.crawls);
        if !will_do(least) {
            let mut enough = 1 << 40;
            while enough - least > 1 {
                let megabytes = u64::midpoint(least, enough);
                *(if will_do(megabytes) { &mut enough } else { &mut least }) = megabytes;
            }
            (least, work) = (enough, format!("{}{}", need.purpose, need.strip));
        }
    }
    (least * MEGABYTE, work)
}
