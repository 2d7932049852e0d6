//! The picture of a position, before it has a format.

use crate::report::{Convention, Corner};
use crate::{Bite, Position};

/// How one square looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Square {
    Plain,
    Poison,
    Winning,
    /// The square that the move picks.
    Bitten,
    /// A square that goes with it.
    Eaten,
}

/// A position, with what is marked on it.
#[derive(Clone, Debug)]
pub(crate) struct Bar {
    pub(crate) position: Position,
    pub(crate) winning: Vec<Bite>,
    pub(crate) bite: Option<Bite>,
}

impl Bar {
    pub(crate) fn new(position: Position) -> Self {
        Self { position, winning: Vec::new(), bite: None }
    }

    pub(super) fn square(&self, at: Bite) -> Square {
        match self.bite {
            _ if at == Bite::new(1, 1) => Square::Poison,
            Some(bite) if bite == at => Square::Bitten,
            _ if self.winning.contains(&at) => Square::Winning,
            _ if self.is_eaten(at) => Square::Eaten,
            _ => Square::Plain,
        }
    }

    pub(super) fn is_eaten(&self, at: Bite) -> bool {
        self.bite.is_some_and(|bite| bite.row <= at.row && bite.col <= at.col)
    }

    /// The numbers and lengths of `height` rows, from the top of the page down.
    pub(super) fn rows(&self, height: u32, convention: Convention) -> impl Iterator<Item = (u32, u32)> {
        (1..=height).map(move |line| {
            let row = if convention.poison == Corner::TopLeft { line } else { height + 1 - line };
            (row, self.position.rows().get(row as usize - 1).copied().unwrap_or(0))
        })
    }
}
