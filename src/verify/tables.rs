//! Checks the plain tables: against each other, and against what the chunks say.

use std::collections::BTreeSet;

use super::snapshot::{Contents, Snapshot, StoredStrip};
use super::{Check, Findings, Unstored};
use crate::game::Hook;
use crate::store::Shelf;
use crate::{Bite, Board};

pub(super) fn listed<'a>(moves: impl IntoIterator<Item = &'a Bite>) -> String {
    let moves = crate::words::spaced(moves);
    if moves.is_empty() { "none".into() } else { moves }
}

/// Checks what needs no chunk. Returns the derived squares, and how many boards are only summaries.
pub(super) fn check_rows(snapshot: &Snapshot, findings: &mut Findings) -> (Vec<Board>, Unstored) {
    let is_stored = |board: Board| snapshot.strips.iter().any(|s| s.holds(board) || s.holds(board.transposed()));
    let (mut derived, mut summaries) = (Vec::new(), Unstored::default());
    for (&board, row) in &snapshot.boards {
        findings.count(Check::Rows, 1);
        let mut fault = |what: String| findings.mismatch(Check::Rows, || format!("{board} {what}"));
        let (height, width) = (board.height(), board.width());
        if Some(row.positions) != board.position_count() {
            fault(format!("does not have {} positions, as its row says", row.positions));
        }
        if row.move_count != row.moves.len() as u64 {
            fault(format!("counts {} winning moves, but lists {}", row.move_count, listed(&row.moves)));
        }
        if !row.has_run {
            fault("names a run that the table runs lacks".into());
        }
        for inner in [Board::new(height - 1, width), Board::new(height, width - 1)].into_iter().flatten() {
            match snapshot.boards.get(&inner.landscape()) {
                None => fault(format!("is in the table boards, but {inner}, which fits in it, is not")),
                Some(less) if less.p_positions > row.p_positions => {
                    fault(format!("has fewer P-positions than {inner}, which fits in it"));
                }
                Some(_) => {}
            }
        }
        if is_stored(board) {
            continue;
        } else if is_stored(board.rests_on()) {
            derived.push(board);
        } else if row.summary_only {
            summaries.add(snapshot.checked.holds_board(board.rests_on()));
        } else {
            fault("is not marked as a summary, but no strip holds its positions".into());
        }
    }
    (derived, summaries)
}

/// The boards that a resumed run adds are built on these two tables.
pub(super) fn check_tallies(stored: &StoredStrip, contents: &Contents, findings: &mut Findings) {
    let strip = &stored.name;
    let Shelf { counts: counts_table, hooks: hooks_table, .. } = Shelf::of(stored.id());
    findings.count(Check::Tallies, contents.counts.values().sum());
    for size @ (width, height) in stored.counts.keys().chain(contents.counts.keys()).collect::<BTreeSet<_>>() {
        let [listed, packed] = [&stored.counts, &contents.counts].map(|counts| counts.get(size).unwrap_or(&0));
        if listed != packed {
            findings.mismatch(Check::Tallies, || {
                let height = if stored.is_board() { format!("height {height} and ") } else { String::new() };
                format!(
                    "strip {strip} stores {packed} P-positions of {height}width {width}, \
                     but {counts_table} says {listed}"
                )
            });
        }
    }
    for hook in stored.hooks.symmetric_difference(&contents.hooks) {
        let (outcome, verb) = if contents.hooks.contains(hook) { ("P", "lacks") } else { ("N", "lists") };
        findings.mismatch(Check::Tallies, || {
            format!("strip {strip} stores {hook} as {outcome}, but {hooks_table} {verb} it")
        });
    }
}

/// Compares every board that the strip holds, in each way that it holds it. `compared` keeps a
/// board that several strips hold from being counted twice.
pub(super) fn check_boards(
    snapshot: &Snapshot,
    stored: &StoredStrip,
    contents: &Contents,
    compared: &mut BTreeSet<Board>,
    findings: &mut Findings,
) {
    let mut of_height = vec![0; stored.strip.height()];
    for width in 1..=stored.width {
        let mut p_positions = 0;
        for (height, so_far) in (1..).zip(&mut of_height) {
            *so_far += contents.counts.get(&(width, height)).unwrap_or(&0);
            p_positions += *so_far;
            let board = Board::of(height, width);
            if compared.insert(board.landscape()) {
                findings.count(Check::Boards, 1);
                findings.count(Check::FirstMoves, u64::from(height * width - 1));
            }
            let mut fault =
                |what| findings.mismatch(Check::Boards, || format!("{board}: strip {} {what}", stored.height));
            let Some(row) = snapshot.boards.get(&board.landscape()) else {
                fault("holds it, but the table boards lacks it".into());
                continue;
            };
            if row.p_positions != p_positions {
                fault(format!("stores {p_positions} P-positions, but the table boards says {}", row.p_positions));
            }
            let (packed, tabled) = (winning_moves(board, contents), row.moves_on(board));
            if packed != tabled {
                fault(format!("gives the winning moves {}, but the table says {}", listed(&packed), listed(&tabled)));
            }
        }
    }
}

/// The first moves that leave a stored P-position.
fn winning_moves(board: Board, contents: &Contents) -> BTreeSet<Bite> {
    let (height, width) = (board.height(), board.width());
    let hooks = contents.hooks.range(Hook::of_width(width)).filter(|hook| hook.height() == height);
    let rectangles = contents.rectangles.iter().filter_map(|left| {
        let lower = (left.width() == width && left.height() < height).then(|| Bite::new(left.height() + 1, 1));
        lower.or((left.height() == height && left.width() < width).then(|| Bite::new(1, left.width() + 1)))
    });
    hooks.map(|hook| hook.first_move().1).chain(rectangles).collect()
}
