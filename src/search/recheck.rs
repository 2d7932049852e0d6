//! The solved hooks that a goal rests on, and that have not passed the full check.

use std::collections::BTreeSet;

use super::{Goal, Solved, Task};
use crate::game::Searched;
use crate::{Board, Position};

/// The cheapest first. One that fits in another is checked with it.
pub(crate) fn unchecked(goal: &Goal, solved: &Solved) -> Vec<Task> {
    let mut known = solved.searched.known();
    known.retain(|&board, list| !solved.boards.contains_key(&board) && goal.is_about(board, list.moves.len()));
    let cited: BTreeSet<&str> =
        known.values().flat_map(|list| &list.moves).filter_map(|it| it.hook.as_deref()).collect();
    let tried = known.iter().filter(|(board, list)| goal.exhausts(**board, list.moves.len())).map(|(&board, _)| board);
    let is_open = |board: &Board| !solved.boards.contains_key(board) && goal.exhausts(*board, 0);
    let tried: Vec<Board> = tried.chain(goal.limits.iter().copied().filter(is_open)).collect();
    let wanted = solved.searched.shapes().filter(|verdicts| {
        let (shape, alone) = (&verdicts.shape, || Searched::new([(*verdicts).clone()]));
        shape.position_count().is_some_and(|positions| positions <= goal.max_positions)
            && (cited.contains(format!("{shape:#}").as_str())
                || goal.is_about(Board::around(shape).landscape(), 0)
                || !tried.is_empty()
                    && Some(alone()).is_some_and(|it| tried.iter().any(|&board| !it.losses_of(board).is_empty())))
    });
    let named = goal.shapes.iter().filter(|shape| solved.holds(shape));
    let mut shapes: Vec<&Position> = wanted.map(|verdicts| &verdicts.shape).chain(named).collect();
    shapes.sort_by_cached_key(|shape| std::cmp::Reverse(shape.position_count()));
    let (mut checked, mut tasks) = (solved.checked.clone(), Vec::new());
    for shape in shapes {
        if !checked.holds(shape) {
            checked.shapes.push(shape.clone());
            tasks.push(Task { shape: shape.clone(), turned: None });
        }
    }
    tasks.reverse();
    tasks
}
