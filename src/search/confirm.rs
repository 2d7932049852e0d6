//! Plans second opinions. A shape is *confirmed* once one computation has held it as it stands, and another has
//! held its mirror.

use super::{Goal, Solved, Task, odds};
use crate::game::Hook;
use crate::rank::Layout;
use crate::store::FinishedShape;
use crate::{Bite, Board, Position};

/// How far the known moves of a goal's boards, and its shapes, are confirmed.
#[derive(Default)]
pub(crate) struct Confirmations {
    pub(crate) confirmed: u64,
    /// The moves that are not.
    pub(crate) moves_left: Vec<(Board, Bite)>,
    /// What confirms those that are small enough, and the shapes. The smallest come first.
    pub(super) tasks: Vec<Task>,
}

/// The shape as each of its layouts turned it.
fn computations(finished: &FinishedShape) -> impl Iterator<Item = Position> + '_ {
    let shape = &finished.verdicts.shape;
    let layouts = finished.layouts.iter().filter_map(|name| name.parse::<Layout>().ok());
    layouts.map(|layout| if layout.outline(shape.width()) == shape.rows() { shape.clone() } else { shape.transposed() })
}

/// The ways to turn the shape that are still to be computed. The census of a board holds its hooks as they stand.
fn ways_left(shape: &Position, computed: &[Position], is_in_census: bool) -> Vec<Position> {
    let mirror = shape.transposed();
    let holding = |way: &Position| computed.iter().filter(|it| way.fits_under(it.rows())).collect::<Vec<_>>();
    let (straight, mirrored) = (holding(shape), holding(&mirror));
    let is_one_computation = !is_in_census && straight.iter().all(|one| mirrored.iter().all(|other| one == other));
    let lacks_straight = straight.is_empty() && !is_in_census;
    let lacks_mirror = mirrored.is_empty() || is_one_computation && !lacks_straight;
    let mut ways: Vec<_> =
        [lacks_straight.then(|| shape.clone()), lacks_mirror.then_some(mirror)].into_iter().flatten().collect();
    // A shape that is its own mirror has only one way.
    ways.dedup();
    ways.retain(|way| !computed.contains(way));
    ways
}

impl Confirmations {
    pub(crate) fn new(goal: &Goal, solved: &Solved) -> Self {
        let mut found = Self::default();
        let computed: Vec<Position> = solved.shapes.iter().flat_map(computations).collect();
        let tasks = |shape: &Position, is_in_census| -> Vec<Task> {
            let ways = ways_left(shape, &computed, is_in_census).into_iter();
            ways.map(|way| Task { shape: shape.clone(), turned: Some(way) }).collect()
        };
        let finished = solved.boards.iter().map(|(&board, summary)| (board, summary.winning_moves.clone()));
        let mut wanted = Vec::new();
        for (board, wins) in finished.chain(solved.wins()).filter(|(board, wins)| goal.is_about(*board, wins.len())) {
            // A theorem gives the move of a square, and of a single row.
            let hooks = wins.into_iter().filter_map(|bite| Hook::left_by(board, bite));
            for hook in hooks.filter(|_| board.height() < board.width()) {
                let tasks = tasks(&hook.position(), solved.boards.contains_key(&board));
                if tasks.is_empty() {
                    found.confirmed += 1;
                    continue;
                }
                found.moves_left.push(hook.first_move());
                let positions = odds::positions(hook);
                let is_possible = |task: &Task| positions <= goal.max_positions as f64 && task.strips().is_ok();
                wanted.extend(tasks.into_iter().filter(is_possible).map(|task| (positions, task)));
            }
        }
        wanted.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, task) in wanted {
            // What holds a hook both ways could leave it with one computation again.
            let holds = |larger: &Task| {
                let holds = |way: &Position| larger.turned.iter().any(|it| way.fits_under(it.rows()));
                task.turned.iter().any(|way| holds(way) && !holds(&way.transposed()))
            };
            if !found.tasks.iter().any(holds) {
                found.tasks.push(task);
            }
        }
        found.tasks.reverse();
        found.tasks.extend(goal.shapes.iter().flat_map(|shape| tasks(shape, false)));
        found
    }
}
