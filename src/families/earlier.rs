//! The earlier top rows of a family: those that a bite in the second row would leave in a P-position.

use std::ops::Range;

/// One bit for each top row.
#[derive(Clone, Default)]
pub(super) struct Earlier {
    words: Vec<u64>,
    /// One more than the longest.
    end: u32,
    /// The longest run of full words that a search has met. In three rows it spans nearly all that is searched.
    run: Range<usize>,
}

impl Earlier {
    #[inline]
    pub(super) fn word(&self, word: usize) -> u64 {
        self.words.get(word).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn insert(&mut self, top_row: u32) {
        let word = top_row as usize / 64;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= 1 << (top_row % 64);
        self.end = self.end.max(top_row + 1);
    }

    /// The first word from this one on that is not full.
    #[inline]
    pub(super) fn past_full(&mut self, from: usize) -> usize {
        let (start, mut end) = if self.run.contains(&from) { (self.run.start, self.run.end) } else { (from, from) };
        while self.word(end) == !0 {
            end = if end == self.run.start { self.run.end.max(end + 1) } else { end + 1 };
        }
        if end - start > self.run.len() {
            self.run = start..end;
        }
        end
    }

    /// The state at a second row: the top rows from there on, each less that row. The last word comes first.
    pub(super) fn state(&self, second_row: u32) -> impl ExactSizeIterator<Item = u64> {
        let (first, shift) = (second_row as usize / 64, second_row % 64);
        let words = first..first + self.end.saturating_sub(second_row).div_ceil(64) as usize;
        words.rev().map(move |word| self.word(word) >> shift | self.word(word + 1) << 1 << (63 - shift))
    }
}
