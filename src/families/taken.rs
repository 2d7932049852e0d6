//! The top rows that the options of a family take, at each second row.
//!
//! A *panel* holds 64 second rows, as one set of bits for each. Its words are laid out so that neighbouring second
//! rows, which are searched in nearly the same place, share the cache:
//!
//! ```text
//!                          second row 128  129  ...  191
//! top rows 128 to 191                word  word      word
//! top rows 192 to 255                word  word      word
//! ```

use std::collections::VecDeque;
use std::sync::Arc;

use super::Family;

pub(super) const PANEL: u32 = u64::BITS;
type Words = [u64; PANEL as usize];

pub(super) struct Panel {
    /// Its least second row, which is also the top row of its first bit.
    pub(super) first: u32,
    words: Vec<Words>,
    /// For each second row, a word before which no top row is free.
    pub(super) open: [u32; PANEL as usize],
}

impl Panel {
    fn new(first: u32) -> Self {
        // No top row is shorter than the second.
        Self { first, words: vec![std::array::from_fn(|lane| (1 << lane) - 1)], open: [0; _] }
    }

    #[inline]
    pub(super) fn word(&self, lane: usize, word: usize) -> u64 {
        self.words.get(word).map_or(0, |words| words[lane])
    }

    #[inline]
    pub(super) fn take(&mut self, lane: usize, offset: u32) {
        let bit = lane + offset as usize;
        if bit / 64 >= self.words.len() {
            self.grow(bit / 64 + 1);
        }
        self.words[bit / 64][lane] |= 1 << (bit % 64);
    }

    /// By an eighth, since doubling would waste gigabytes.
    #[cold]
    fn grow(&mut self, least: usize) {
        let length = least + least / 8;
        self.words.reserve_exact(length - self.words.len());
        self.words.resize(length, [0; _]);
    }

    fn add(&mut self, option: &Family, from: u32) {
        let from = from.max(self.first);
        let (lanes, offsets) = ((from - self.first) as usize..PANEL as usize, &option.pattern.offsets[..]);
        match offsets {
            &[offset] if from >= option.pattern.start => lanes.for_each(|lane| self.take(lane, offset)),
            _ => lanes.zip(option.offsets_from(from)).for_each(|(lane, offset)| self.take(lane, offset)),
        }
    }
}

#[derive(Default)]
pub(super) struct Taken {
    /// Those that have a P-position past the panels.
    options: Vec<Arc<Family>>,
    /// They are made as they are needed.
    panels: VecDeque<Panel>,
    /// Every option has ended or repeats from this second row on.
    pub(super) settled: u32,
    /// The least common multiple of their periods, less one. It saturates.
    common_period: u32,
}

impl Taken {
    pub(super) fn common_period(&self) -> u32 {
        self.common_period.saturating_add(1)
    }

    /// The panels have the option's top rows below this second row already.
    pub(super) fn add(&mut self, option: Arc<Family>, from: u32) {
        let (period, common) = (option.pattern.period().max(1), self.common_period());
        self.common_period = (common / gcd(common, period)).saturating_mul(period) - 1;
        self.settled = self.settled.max(option.pattern.start);
        self.panels
            .iter_mut()
            .rev()
            .take_while(|panel| panel.first + PANEL > from)
            .for_each(|panel| panel.add(&option, from));
        if option.top_row(from).is_some() {
            self.options.push(option);
        }
    }

    /// The panel of a second row. No second row before `least` is asked for any more.
    pub(super) fn panel(&mut self, second_row: u32, least: u32) -> &mut Panel {
        while self.panels.pop_front_if(|panel| panel.first + PANEL <= least).is_some() {}
        let first = self.panels.front().map_or(second_row / PANEL * PANEL, |panel| panel.first);
        let index = ((second_row - first) / PANEL) as usize;
        while self.panels.len() <= index {
            let mut panel = Panel::new(first + PANEL * self.panels.len() as u32);
            self.options.retain(|option| option.pattern.period() > 0 || option.pattern.start > panel.first);
            self.options.iter().for_each(|option| panel.add(option, least));
            self.panels.push_back(panel);
        }
        &mut self.panels[index]
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
