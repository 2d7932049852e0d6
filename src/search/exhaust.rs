//! Plans the hooks that decide every open bite of a few boards, as far as they are small enough.

use std::collections::BTreeMap;

use super::ladder::{FINEST, Ladder};
use super::odds::{self, CERTAIN};
use crate::cost::Cost;
use crate::game::{Hook, open_bites};
use crate::{Bite, Board, Position};

/// An undecided bite. On a long board it stands for some of those to its left too.
struct Open {
    hook: Hook,
    shape: Position,
    chance: u64,
    effort: f64,
    /// The chances of all the open bites that its hook decides.
    gain: u64,
}

fn decides(shape: &Position, hook: Hook) -> bool {
    hook.fits_in(shape) || hook.transposed().fits_in(shape)
}

/// Each board comes with its known moves. The hook with the most likely wins for its effort goes first.
pub(super) fn plan(boards: &BTreeMap<Board, Vec<Bite>>, solved: &[Position], max_positions: u64) -> Vec<Hook> {
    let mut open: Vec<Open> =
        boards.iter().flat_map(|(&board, wins)| small_bites(board, wins, max_positions as f64)).collect();
    open.retain(|bite| !solved.iter().any(|shape| decides(shape, bite.hook)));
    let chances_in = |shape: &Position, bites: &[Open]| -> u64 {
        bites.iter().filter(|bite| decides(shape, bite.hook)).map(|bite| bite.chance).sum()
    };
    for at in 0..open.len() {
        open[at].gain = chances_in(&open[at].shape, &open);
    }
    let mut hooks = Vec::new();
    while let Some(best) = open.iter().max_by_key(|bite| (bite.gain as f64 / bite.effort).to_bits()) {
        hooks.push(best.hook);
        let shape = best.shape.clone();
        let decided: Vec<Open> = open.extract_if(.., |bite| decides(&shape, bite.hook)).collect();
        open.iter_mut().for_each(|bite| bite.gain -= chances_in(&bite.shape, &decided));
    }
    hooks
}

/// The bites that neither the known moves nor a theorem rule out, and whose hooks are small enough.
fn small_bites(board: Board, wins: &[Bite], max_positions: f64) -> Vec<Open> {
    let (mut bites, size) = (Vec::new(), (f64::from(board.height()), f64::from(board.width())));
    let hook = |row, col| Hook::left_by(board, Bite::new(row, col)).filter(|&it| odds::positions(it) <= max_positions);
    for (near, far) in open_bites(board, wins) {
        let far = if board.height() == board.width() { Bite::new(2, 2) } else { far };
        for row in near.row..=far.row {
            let Some(last) = (near.col..=far.col).take_while(|&col| hook(row, col).is_some()).last() else { break };
            let ladder = Ladder::through([last], FINEST);
            bites.extend((0..ladder.len()).filter(|&rung| ladder.top(rung) >= near.col).filter_map(|rung| {
                let hook = hook(row, ladder.top(rung))?;
                let chance = ladder.span(rung) * odds::chance((row.into(), ladder.middle(rung)), size);
                let effort = Cost::seconds_of_hook(hook, odds::positions(hook));
                Some(Open { hook, shape: hook.position(), chance: (chance * CERTAIN) as u64 + 1, effort, gain: 0 })
            }));
        }
    }
    bites
}
