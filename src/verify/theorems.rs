//! Checks what has been proved about Chomp against all that is stored.

use std::collections::BTreeSet;

use super::snapshot::{Contents, Snapshot, StoredStrip};
use super::tables::listed;
use super::{Check, Findings};
use crate::game::Hook;
use crate::{Bite, Board};

/// Hooks of which exactly one of each width is P.
struct Kind {
    theorem: &'static str,
    has: fn(&Hook) -> bool,
    p_of_width: fn(u32) -> Hook,
}

const KINDS: [Kind; 2] = [
    Kind {
        theorem: "two rows are P exactly when they are n,n-1",
        has: |hook| hook.height() == 2,
        p_of_width: |w| Hook::new((w, 1), (w - 1, 1)),
    },
    Kind {
        theorem: "an L is P exactly when its arms are equal",
        has: |hook| hook.top_rows == 1 && hook.low_width == 1,
        p_of_width: |w| Hook::new((w, 1), (1, w - 1)),
    },
];

pub(super) fn check_boards(snapshot: &Snapshot, findings: &mut Findings) {
    let count = |height, width| snapshot.boards.get(&Board::of(height, width)).map(|row| u128::from(row.p_positions));
    for (board, row) in &snapshot.boards {
        let (height, width) = (board.height(), board.width());
        let (moves, p_positions) = match (height, width) {
            (1, 1) => (Some(vec![]), Some(1)),
            (1, _) => (Some(vec![Bite::new(1, 2)]), Some(1)),
            (2, _) => (Some(vec![Bite::new(2, width)]), Some(width.into())),
            // Of the positions as high as they are wide, only the L is P.
            _ if height == width => {
                let smaller = count(height - 1, width).zip(count(height - 1, width - 1));
                (Some(vec![Bite::new(2, 2)]), smaller.map(|(oblong, square)| (2 * oblong + 1).saturating_sub(square)))
            }
            _ => (None, None),
        };
        match moves {
            Some(proved) => findings.expect(Check::Theorems, row.moves == proved, || {
                format!(
                    "{board} lists the winning moves {}, but a theorem gives {}",
                    listed(&row.moves),
                    listed(&proved)
                )
            }),
            None => findings.expect(Check::Theorems, !row.moves.is_empty(), || {
                format!("{board} lists no winning move, but by strategy stealing it has one")
            }),
        }
        if let Some(proved) = p_positions {
            findings.expect(Check::Theorems, u128::from(row.p_positions) == proved, || {
                format!("{board} counts {} P-positions, but a theorem gives {proved}", row.p_positions)
            });
        }
    }
}

/// Rectangles, Ls and two-row positions have at most two blocks, so the pass has listed every
/// one that is stored as P. Each kind counts once for each width.
pub(super) fn check_positions(stored: &StoredStrip, contents: &Contents, findings: &mut Findings) {
    let (strip, outline) = (&stored.name, stored.strip.outline());
    if stored.width > 0 && !contents.rectangles.contains(&Board::of(1, 1)) {
        findings.mismatch(Check::Theorems, || format!("strip {strip} stores 1, the poison alone, as N"));
    }
    for board in contents.rectangles.iter().filter(|&&board| board != Board::of(1, 1)) {
        findings.mismatch(Check::Theorems, || {
            format!("strip {strip} stores the rectangle {board} as P, but by strategy stealing it is N")
        });
    }
    findings.count(Check::Theorems, stored.width.into());
    for w in (2..=stored.width).filter(|_| outline.len() > 1) {
        for Kind { theorem, has, p_of_width } in KINDS {
            let packed: BTreeSet<Hook> = contents.hooks.range(Hook::of_width(w)).copied().filter(has).collect();
            let fits = |hook: &Hook| outline.get(hook.height() as usize - 1).is_some_and(|&row| row >= hook.low_width);
            let proved = BTreeSet::from_iter(Some(p_of_width(w)).filter(fits));
            findings.count(Check::Theorems, 1);
            for hook in packed.symmetric_difference(&proved) {
                let outcome = if packed.contains(hook) { "P" } else { "N" };
                findings
                    .mismatch(Check::Theorems, || format!("strip {strip} stores {hook} as {outcome}, but {theorem}"));
            }
        }
    }
}
