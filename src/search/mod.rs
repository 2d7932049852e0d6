//! Chooses the hooks of a search. docs/search.md is the manual.
//!
//! ```text
//!          .-- a region ---------> survey ---.    both take the hook with the most
//! a goal --+-- single boards ----> exhaust --+--> likely wins for its effort (odds)
//!          '-- known moves ------> confirm
//! ```
//!
//! A plan depends only on the goal and on what is solved, never on the clock or the machine. After any of its
//! first hooks, planning again gives the rest of it. So a search that resumes ends as an unbroken one does.

mod confirm;
mod exhaust;
mod ladder;
mod odds;
mod recheck;
mod survey;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;

pub(crate) use confirm::Confirmations;
pub(crate) use recheck::unchecked;

use crate::cost::strips_for;
use crate::fault::{Fault, Result};
use crate::game::{Bite, Checked, Hook, Scope, Searched, Summaries};
use crate::rank::Strip;
use crate::store::{FinishedShape, Store};
use crate::{Board, Position, Region};

/// What a search is for.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    /// The boards that were named, with height <= width.
    pub(crate) limits: Vec<Board>,
    pub(crate) max_squares: Option<u32>,
    /// Shapes to solve as they are, whatever their size.
    pub(crate) shapes: Vec<Position>,
    pub(crate) max_positions: u64,
    /// Leaves out the boards that only fit in those named.
    pub(crate) only_named: bool,
    /// Leaves out the boards with fewer than two known moves.
    pub(crate) only_several: bool,
    /// Proves the known moves a second time, instead of looking for new ones.
    pub(crate) confirms: bool,
}

/// One shape to solve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Task {
    /// As it is recorded.
    pub(crate) shape: Position,
    /// The shape or its mirror, if the way that it is turned matters.
    pub(crate) turned: Option<Position>,
}

/// What is solved.
#[derive(Default)]
pub(crate) struct Solved {
    pub(crate) boards: Summaries,
    shapes: Vec<FinishedShape>,
    pub(crate) searched: Searched,
    pub(crate) checked: Checked,
}

impl Solved {
    /// A database that does not exist has nothing.
    pub(crate) fn read(store: Option<&Store>) -> Result<Self> {
        let Some(store) = store else { return Ok(Self::default()) };
        store.at_one_moment(|| {
            Ok(Self { boards: store.summaries()?, checked: store.checked()?, ..Self::default() }.with(store.shapes()?))
        })
    }

    pub(crate) fn in_file(database: &Path) -> Result<Self> {
        Self::read(Store::open_if_present(database)?.as_ref())
    }

    pub(crate) fn with(mut self, shapes: Vec<FinishedShape>) -> Self {
        self.shapes.extend(shapes);
        Self { searched: Searched::new(self.shapes.iter().map(|shape| shape.verdicts.clone())), ..self }
    }

    /// It grows whenever anything is added.
    pub(crate) fn size(&self) -> usize {
        self.boards.len()
            + self.checked.shapes.len()
            + self.shapes.iter().map(|shape| shape.layouts.len()).sum::<usize>()
    }

    /// Whether some finished shape holds this one, turned either way.
    pub(crate) fn holds(&self, shape: &Position) -> bool {
        self.searched.shapes().any(|solved| shape.fits_either_way(solved.shape.rows()))
    }

    /// Whether the positions of this finished shape are stored.
    pub(crate) fn has_positions_of(&self, shape: &Position) -> bool {
        self.shapes.iter().any(|finished| finished.has_positions && finished.verdicts.shape == *shape)
    }

    /// The winning moves of each unfinished board that has a proved one.
    pub(crate) fn wins(&self) -> BTreeMap<Board, Vec<Bite>> {
        self.searched.wins().filter(|(board, _)| !self.boards.contains_key(board)).collect()
    }
}

impl Goal {
    /// Every board of the scope.
    pub(crate) fn new(scope: &Scope, max_positions: u64) -> Self {
        Self {
            limits: scope.limits().to_vec(),
            max_squares: scope.max_squares(),
            shapes: Vec::new(),
            max_positions,
            only_named: false,
            only_several: false,
            confirms: false,
        }
    }

    pub(crate) fn scope(&self) -> Scope {
        Scope::new(&self.limits, self.max_squares)
    }

    /// The words that name its limits.
    pub(crate) fn words(&self) -> String {
        let shapes = self.shapes.iter().map(|shape| format!("{shape:#}"));
        crate::words::spaced(shapes.chain(self.scope().words()))
    }

    /// The tasks that are left, in order.
    pub(crate) fn plan(&self, solved: &Solved) -> Result<Vec<Task>> {
        let scope = self.scope();
        if scope.width_at(1) > Region::MAX_WIDTH {
            let most = Region::MAX_WIDTH;
            return Err(Fault::input(format!("the boards {scope} are too long: a side may be at most {most} squares")));
        }
        self.shapes.iter().try_for_each(|shape| strips_for(shape).map(drop))?;
        if self.confirms {
            return Ok(Confirmations::new(self, solved).tasks);
        }
        let mut shapes: Vec<Position> = solved.searched.shapes().map(|verdicts| verdicts.shape.clone()).collect();
        let first_new = shapes.len();
        for shape in &self.shapes {
            if !shapes.iter().any(|old| shape.fits_either_way(old.rows())) {
                shapes.push(shape.clone());
            }
        }
        if !self.only_named && !self.only_several {
            let hooks = survey::plan(&scope, &solved.boards, &shapes, self.max_positions);
            shapes.extend(hooks.into_iter().map(Hook::position));
        }
        let mut boards = solved.wins();
        boards.extend(self.limits.iter().map(|&limit| (limit, solved.searched.moves_of(limit).bites())));
        boards.retain(|&board, wins| !solved.boards.contains_key(&board) && self.exhausts(board, wins.len()));
        let hooks = exhaust::plan(&boards, &shapes, self.max_positions);
        let shapes = shapes.into_iter().skip(first_new).chain(hooks.into_iter().map(Hook::position));
        Ok(shapes.map(|shape| Task { shape, turned: None }).collect())
    }

    /// Whether every open bite of an unfinished board, with so many known moves, is tried. A new move there
    /// changes the plan.
    pub(crate) fn exhausts(&self, board: Board, moves: usize) -> bool {
        !self.confirms && (self.only_several || self.limits.contains(&board)) && self.is_about(board, moves)
    }

    pub(crate) fn is_about(&self, board: Board, moves: usize) -> bool {
        let is_within = if self.only_named { self.limits.contains(&board) } else { self.scope().contains(board) };
        is_within && (moves > 1 || !self.only_several)
    }
}

impl Task {
    /// The strips that will do. There is at least one.
    pub(crate) fn strips(&self) -> Result<Vec<Strip>> {
        let mut strips = strips_for(&self.shape)?;
        strips.retain(|strip| self.turned.as_ref().is_none_or(|turned| strip.outline() == turned.rows()));
        if strips.is_empty() {
            return Err(Fault::input(format!("{} has too many long rows to be turned", self.shape.short_name())));
        }
        Ok(strips)
    }
}
