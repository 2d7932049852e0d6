//! What a solved shape says about first moves.

use std::fmt;
use std::ops::Range;

use super::{Bite, Board, EqualRows, Position};

/// The hook (top_width^top_rows, low_width^low_rows): what a first move leaves, if it is off the
/// top row and the left column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bincode::Encode, bincode::Decode)]
pub(crate) struct Hook {
    pub(crate) top_width: u32,
    pub(crate) top_rows: u32,
    pub(crate) low_width: u32,
    pub(crate) low_rows: u32,
}

impl Hook {
    /// From the length and the number of its top rows, and then those of its low ones.
    pub(crate) fn new((top_width, top_rows): (u32, u32), (low_width, low_rows): (u32, u32)) -> Self {
        Self { top_width, top_rows, low_width, low_rows }
    }

    /// In a sorted set, those whose top rows have this length.
    pub(crate) fn of_width(width: u32) -> Range<Self> {
        Self::new((width, 0), (0, 0))..Self::new((width + 1, 0), (0, 0))
    }

    pub(crate) fn height(self) -> u32 {
        self.top_rows + self.low_rows
    }

    /// Whether numbers that were read from a file make a hook.
    pub(crate) fn is_real(self) -> bool {
        let numbers = [self.top_width, self.top_rows, self.low_width, self.low_rows];
        numbers.iter().all(|number| (1..=Position::MAX_SIDE).contains(number)) && self.low_width < self.top_width
    }

    /// The position, if it has exactly two different row lengths.
    pub(crate) fn of(position: &Position) -> Option<Self> {
        let (top_width, top_rows) = (position.width(), position.column(position.width()));
        let (low_width, low_rows) = (position.row(top_rows + 1), position.height() - top_rows);
        (position.row(position.height()) == low_width).then_some(Self { top_width, top_rows, low_width, low_rows })
    }

    /// The board, and the first move on it, that leave this hook.
    pub(crate) fn first_move(self) -> (Board, Bite) {
        (Board::of(self.height(), self.top_width), Bite::new(self.top_rows + 1, self.low_width + 1))
    }

    /// What a first move leaves, unless it is in the top row or the left column.
    pub(crate) fn left_by(board: Board, bite: Bite) -> Option<Self> {
        let (top_rows, low_width) = (bite.row - 1, bite.col - 1);
        (top_rows.min(low_width) > 0)
            .then(|| Self::new((board.width(), top_rows), (low_width, board.height() - top_rows)))
    }

    pub(crate) fn position(self) -> Position {
        let top = std::iter::repeat_n(self.top_width, self.top_rows as usize);
        Position::of_rows(top.chain(std::iter::repeat_n(self.low_width, self.low_rows as usize)).collect())
    }

    /// Turned, if need be, so that its board has height <= width.
    pub(crate) fn landscape(self) -> Self {
        if self.height() <= self.top_width { self } else { self.transposed() }
    }

    pub(crate) fn transposed(self) -> Self {
        Self::new((self.height(), self.low_width), (self.top_rows, self.top_width - self.low_width))
    }

    /// Whether it fits in the shape as it stands.
    pub(crate) fn fits_in(self, shape: &Position) -> bool {
        shape.row(self.top_rows) >= self.top_width && shape.row(self.height()) >= self.low_width
    }
}

/// As `{:#}` writes its position.
impl fmt::Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", EqualRows(self.top_width, self.top_rows), EqualRows(self.low_width, self.low_rows))
    }
}

/// The outcome of every hook that fits in a shape: those listed are P, and all others are N.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verdicts {
    pub(crate) shape: Position,
    /// How many P-positions fit in the shape.
    pub(crate) p_positions: u64,
    /// Sorted.
    pub(crate) p_hooks: Vec<Hook>,
}

impl Verdicts {
    /// Whether the hook is P, if it fits in the shape either way.
    pub(crate) fn is_p(&self, hook: Hook) -> Option<bool> {
        let turned = [hook, hook.transposed()].into_iter().find(|hook| hook.fits_in(&self.shape))?;
        Some(self.p_hooks.binary_search(&turned).is_ok())
    }

    /// The moves that it proves to win, on boards with height <= width. One may come twice.
    pub(crate) fn first_moves(&self) -> impl Iterator<Item = (Board, Bite)> {
        self.p_hooks.iter().map(|hook| hook.landscape().first_move())
    }

    pub(crate) fn transposed(&self) -> Self {
        let mut p_hooks: Vec<Hook> = self.p_hooks.iter().map(|hook| hook.transposed()).collect();
        p_hooks.sort_unstable();
        Self { shape: self.shape.transposed(), p_positions: self.p_positions, p_hooks }
    }

    /// Whether the hooks are real ones, in order, that fit in the shape.
    pub(crate) fn is_well_formed(&self) -> bool {
        self.p_hooks.is_sorted_by(|a, b| a < b)
            && self.p_hooks.iter().all(|hook| hook.is_real() && hook.fits_in(&self.shape))
    }
}
