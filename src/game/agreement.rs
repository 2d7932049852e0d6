//! Compares the verdicts of shapes with each other and with finished boards.

use super::{Hook, Summaries, Verdicts};

/// A hook that is P by one result and N by another. Shapes are given by their index.
pub(crate) struct Conflict {
    pub(crate) hook: Hook,
    pub(crate) shape: usize,
    /// An earlier shape, or `None` for the board on which a first move leaves the hook.
    pub(crate) other: Option<usize>,
}

/// It takes each hook that some result calls P to every result that decides it, so no two shapes need meet.
pub(crate) fn conflicts(shapes: &[&Verdicts], boards: &Summaries) -> Vec<Conflict> {
    let of_boards = boards.iter().flat_map(|(&board, summary)| {
        summary.winning_moves.iter().filter_map(move |&bite| Some((Hook::left_by(board, bite)?, None)))
    });
    let of_shapes =
        (0..).zip(shapes).flat_map(|(at, it)| it.p_hooks.iter().map(move |hook| (hook.landscape(), Some(at))));
    let mut claims: Vec<(Hook, Option<usize>)> = of_boards.chain(of_shapes).collect();
    claims.sort_unstable();
    claims.dedup_by_key(|&mut (hook, _)| hook);
    let by_boards = claims.iter().filter_map(|&(hook, claimant)| {
        let (board, bite) = hook.first_move();
        let is_denied = !boards.get(&board)?.winning_moves.contains(&bite);
        claimant.filter(|_| is_denied).map(|shape| Conflict { hook, shape, other: None })
    });
    let by_shapes = shapes.iter().enumerate().filter_map(|(at, verdicts)| {
        let longest = verdicts.shape.width().max(verdicts.shape.height());
        let mut near = claims.iter().take_while(|(hook, _)| hook.top_width <= longest);
        let &(hook, claimant) = near.find(|&&(hook, _)| verdicts.is_p(hook) == Some(false))?;
        Some(Conflict { hook, shape: at.max(claimant.unwrap_or(0)), other: claimant.map(|other| other.min(at)) })
    });
    by_boards.chain(by_shapes).collect()
}
