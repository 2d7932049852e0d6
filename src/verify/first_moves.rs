//! Checks the definition at what every first move leaves, from one pass over the P-positions.
//!
//! A first move leaves a rectangle or a hook (w^a, t^b), and a reply to it leaves at most three
//! blocks. So each P-position of at most three blocks marks the hooks that have a bite into it.
//! The hooks left unmarked must be exactly those that are stored as P.
//!
//! ```text
//!  a P-position      the two hooks with a bite into it
//!  # # # # #         # # # # #      # # # # #
//!  # # #             # # # o o      # # #
//!  #                 #              # o o
//! ```
//!
//! A rectangle marks nothing: a theorem, checked elsewhere, says that only the poison is P.

use std::collections::{BTreeMap, BTreeSet};

use super::{Check, Findings};
use crate::game::Hook;

/// A set of hooks of one width: for each (a, b), a bit for each t.
pub(super) struct HookSet {
    height: u32,
    words: usize,
    bits: Vec<u64>,
}

impl HookSet {
    pub(super) fn new(height: u32, width: u32) -> Self {
        let words = width.div_ceil(64) as usize;
        Self { height, words, bits: vec![0; (height as usize - 1).pow(2) * words] }
    }

    fn start(&self, a: u32, b: u32) -> usize {
        ((a - 1) * (self.height - 1) + b - 1) as usize * self.words
    }

    fn word(&self, a: u32, b: u32, word: usize) -> u64 {
        self.bits[self.start(a, b) + word]
    }

    fn insert(&mut self, a: u32, b: u32, t: u32) {
        let at = self.start(a, b) + t as usize / 64;
        self.bits[at] |= 1 << (t % 64);
    }

    /// Inserts every t above this one.
    fn insert_above(&mut self, a: u32, b: u32, t: u32) {
        let start = self.start(a, b);
        let words = &mut self.bits[start + t as usize / 64..start + self.words];
        words[0] |= !1 << (t % 64);
        words[1..].fill(!0);
    }

    /// Marks the hooks with a bite into a position whose three blocks are these (length, rows).
    pub(super) fn mark_above(&mut self, [(_, top), (middle_length, middle), (low_length, low)]: [(u32, u32); 3]) {
        self.insert(top + middle, low, low_length);
        self.insert(top, middle + low, middle_length);
    }

    /// Marks the hooks of the same width with a bite into this one.
    fn mark_above_hook(&mut self, Hook { top_rows: a, low_rows: b, low_width: t, .. }: Hook) {
        self.insert_above(a, b, t);
        for moved in 1..b {
            self.insert(a + moved, b - moved, t);
            self.insert_above(a + moved, b - moved, t);
        }
        (b + 1..=self.height - a).for_each(|longer| self.insert(a, longer, t));
    }
}

/// The check of one strip. It is fed in rank order, and keeps marks only for the widths in hand.
pub(super) struct FirstMoves {
    height: u32,
    /// The widths up to this one are checked.
    done: u32,
    marked: BTreeMap<u32, HookSet>,
    /// The P-hooks of those widths. A bite in the top row of a wider hook leaves one.
    narrower: HookSet,
}

impl FirstMoves {
    pub(super) fn new(height: u32, width: u32) -> Self {
        Self { height, done: 0, marked: BTreeMap::new(), narrower: HookSet::new(height, width) }
    }

    pub(super) fn absorb(&mut self, marked: BTreeMap<u32, HookSet>) {
        for (width, more) in marked {
            let set = self.marked.entry(width).or_insert_with(|| HookSet::new(self.height, width));
            set.bits.iter_mut().zip(more.bits).for_each(|(word, more)| *word |= more);
        }
    }

    /// Checks the widths up to this one, all of whose P-positions have been seen.
    pub(super) fn check_to(&mut self, width: u32, p_hooks: &BTreeSet<Hook>, findings: &mut Findings) {
        for w in self.done + 1..=width {
            let mut marked = self.marked.remove(&w).unwrap_or_else(|| HookSet::new(self.height, w));
            let mut stored = HookSet::new(self.height, w);
            for &hook in p_hooks.range(Hook::of_width(w)) {
                marked.mark_above_hook(hook);
                stored.insert(hook.top_rows, hook.low_rows, hook.low_width);
            }
            for (a, b) in (1..self.height).flat_map(|a| (1..=self.height - a).map(move |b| (a, b))) {
                for word in 0..marked.words {
                    let is_p = stored.word(a, b, word);
                    let mut wrong = !(is_p ^ (marked.word(a, b, word) | self.narrower.word(a, b, word)));
                    while wrong != 0 {
                        let bit = wrong.trailing_zeros();
                        wrong &= wrong - 1;
                        let hook = Hook::new((w, a), (64 * word as u32 + bit, b));
                        if (1..w).contains(&hook.low_width) {
                            findings.mismatch(Check::FirstMoves, || self.describe(hook, is_p >> bit & 1 == 1));
                        }
                    }
                }
            }
            for hook in p_hooks.range(Hook::of_width(w)) {
                self.narrower.insert(hook.top_rows, hook.low_rows, hook.low_width);
            }
            self.done = w;
        }
    }

    fn describe(&self, hook: Hook, is_p: bool) -> String {
        let fault = if is_p { "P, but a bite" } else { "N, but no bite" };
        let (strip, (board, bite)) = (self.height, hook.first_move());
        format!("strip {strip}: {hook}, which {bite} leaves of {board}, is stored as {fault} leaves a P-position")
    }
}
