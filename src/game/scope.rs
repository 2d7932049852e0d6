//! Sets of boards that need not be small enough to solve.

use std::fmt;

use super::{Board, maximal};

/// Every board that fits in one of some limits, turned either way, or has few enough squares.
/// Unlike those of a region, its boards may have any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scope {
    limits: Vec<Board>,
    max_squares: Option<u32>,
}

impl Scope {
    pub(crate) fn new(limits: &[Board], max_squares: Option<u32>) -> Self {
        Self { limits: maximal(limits.iter().copied()), max_squares }
    }

    pub(crate) fn limits(&self) -> &[Board] {
        &self.limits
    }

    pub(crate) fn max_squares(&self) -> Option<u32> {
        self.max_squares
    }

    pub(crate) fn contains(&self, board: Board) -> bool {
        board.landscape().width() <= self.width_at(board.landscape().height())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.width_at(1) == 0
    }

    /// How many boards it has with height <= width.
    pub(crate) fn count_boards(&self) -> u64 {
        (1..).map_while(|height| self.width_at(height).checked_sub(height)).map(|wider| u64::from(wider) + 1).sum()
    }

    /// The arguments that name it: in a command, in the table `runs` and in the plan of a cluster.
    pub(crate) fn words(&self) -> Vec<String> {
        let squares = self.max_squares.map(|squares| format!("--max-squares {squares}"));
        self.limits.iter().map(Board::to_string).chain(squares).collect()
    }

    /// A name for a folder.
    pub(crate) fn slug(&self) -> String {
        let slug = self.words().join("_").replace("--max-squares ", "max-squares-");
        if slug.len() <= 100 {
            return slug;
        }
        format!("{}-limits-{:08x}", self.limits.len(), crc32fast::hash(slug.as_bytes()))
    }

    /// The width of its widest board of this height. If that is less than the height, it has none.
    pub(crate) fn width_at(&self, height: u32) -> u32 {
        let limit = self.limits.iter().find(|limit| limit.height() >= height);
        limit.map_or(0, |limit| limit.width()).max(self.max_squares.unwrap_or(0) / height)
    }
}

/// A phrase to follow "boards": "within 10x42 or of at most 100 squares".
impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits: Vec<String> = self.limits.iter().map(Board::to_string).collect();
        let within = (!limits.is_empty()).then(|| format!("within {}", limits.join(", ")));
        let squares = self.max_squares.map(|squares| format!("of at most {squares} squares"));
        f.write_str(&within.into_iter().chain(squares).collect::<Vec<_>>().join(" or "))
    }
}
