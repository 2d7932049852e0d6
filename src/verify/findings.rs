//! What has been checked, and what was wrong.

use std::collections::BTreeMap;

/// The mismatches of one check that are spelled out. The rest are only counted.
const EXAMPLES: usize = 10;

/// In the order of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Check {
    Rows,
    Chunks,
    Tallies,
    Boards,
    Verdicts,
    FirstMoves,
    Samples,
    Full,
    Mirrors,
    Overlaps,
    Agreement,
    NimStorage,
    NimZeros,
    NimMex,
    Theorems,
    Published,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Score {
    pub(crate) checked: u64,
    pub(crate) mismatches: u64,
    pub(crate) examples: Vec<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Findings {
    scores: BTreeMap<Check, Score>,
}

impl Findings {
    pub(crate) fn score(&self, check: Check) -> Score {
        self.scores.get(&check).cloned().unwrap_or_default()
    }

    pub(crate) fn mismatches(&self) -> u64 {
        self.scores.values().map(|score| score.mismatches).sum()
    }

    pub(crate) fn examples(&self) -> impl Iterator<Item = &String> {
        self.scores.values().flat_map(|score| &score.examples)
    }

    pub(super) fn count(&mut self, check: Check, amount: u64) {
        self.scores.entry(check).or_default().checked += amount;
    }

    pub(super) fn mismatch(&mut self, check: Check, what: impl FnOnce() -> String) {
        let score = self.scores.entry(check).or_default();
        score.mismatches += 1;
        if score.examples.len() < EXAMPLES {
            score.examples.push(what());
        }
    }

    /// Counts one thing as checked.
    pub(super) fn expect(&mut self, check: Check, holds: bool, otherwise: impl FnOnce() -> String) {
        self.count(check, 1);
        if !holds {
            self.mismatch(check, otherwise);
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        for (check, other) in other.scores {
            let score = self.scores.entry(check).or_default();
            score.checked += other.checked;
            score.mismatches += other.mismatches;
            score.examples.extend(other.examples);
            score.examples.truncate(EXAMPLES);
        }
    }
}
