//! Checks the strips of shapes, and the verdicts that are recorded for each shape.

use std::collections::BTreeSet;

use super::snapshot::{Contents, Snapshot, StoredStrip};
use super::{Check, Findings, Unstored};
use crate::game::{Conflict, Hook, Summaries, Verdicts, conflicts};
use crate::rank::Strip;
use crate::{Board, BoardSummary};

/// Counts the P-positions at `first + offset` by width, and notes those of one or two blocks.
pub(super) fn tally(strip: &Strip, first: u64, offsets: &[u32], contents: &mut Contents) {
    let below = |rank: u64| offsets.partition_point(|&offset| first + u64::from(offset) < rank);
    let mut at = 0;
    while let Some(&offset) = offsets.get(at) {
        let width = strip.slice_at(strip.height(), first + u64::from(offset));
        let end = below(strip.block(strip.height(), width));
        *contents.counts.entry((width, 0)).or_default() += (end - at) as u64;
        at = end;
    }
    at = 0;
    while let Some(&offset) = offsets.get(at) {
        match blocks_at(strip, first + u64::from(offset)).as_deref() {
            Ok(&[top, low]) => _ = contents.hooks.insert(Hook::new(top, low)),
            Ok(&[(width, height)]) => contents.rectangles.push(Board::of(height, width)),
            Ok(_) => {}
            Err(&next) => at = below(next) - 1,
        }
        at += 1;
    }
}

/// The blocks of a position, as (length, rows). If it has more than two, it may give instead a later
/// rank, up to which all have more than two.
fn blocks_at(strip: &Strip, rank: u64) -> Result<Vec<(u32, u32)>, u64> {
    let mut blocks: Vec<(u32, u32)> = Vec::new();
    let mut add = |length: u32, rows: u32| {
        match blocks.last_mut() {
            Some(last) if last.0 == length => last.1 += rows,
            _ if length > 0 && rows > 0 => blocks.push((length, rows)),
            _ => {}
        }
        blocks.len()
    };
    let (mut offset, mut last_row) = (rank, 0);
    for level in (1..=strip.height()).rev() {
        last_row = strip.slice_at(level, offset);
        offset -= strip.slice_start(level, last_row);
        let (count, inner) = (add(last_row, 1), strip.inner(level, last_row));
        let starts_a_third = level == 1 && count == 2 && offset > 0 && last_row > strip.layout().leg_width();
        if count > 2 || starts_a_third {
            return Err(rank - offset + strip.block(inner.level, inner.cap));
        }
    }
    let mut columns = vec![0; strip.layout().leg_width() as usize + 1];
    strip.unrank_leg(last_row, offset, &mut columns);
    (1..columns.len()).rev().for_each(|length| _ = add(length as u32, columns[length - 1] - columns[length]));
    Ok(blocks)
}

/// The shape's verdicts, turned so that the strip holds exactly the shape up to some width.
fn as_stored(verdicts: &Verdicts, stored: &StoredStrip) -> Option<Verdicts> {
    let is_outline = |it: &Verdicts| {
        it.shape.width() <= stored.width && stored.strip.layout().outline(it.shape.width()) == it.shape.rows()
    };
    [verdicts.clone(), verdicts.transposed()].into_iter().find(is_outline)
}

/// Compares each shape that the strip holds with what its chunks say.
pub(super) fn check_verdicts(snapshot: &Snapshot, stored: &StoredStrip, contents: &Contents, findings: &mut Findings) {
    for verdicts in snapshot.shapes.iter().filter_map(|finished| as_stored(&finished.verdicts, stored)) {
        let (shape, strip, width) = (&verdicts.shape, &stored.name, verdicts.shape.width());
        findings.count(Check::Verdicts, 1);
        let mut fault =
            |what: String| findings.mismatch(Check::Verdicts, || format!("{shape:#}: strip {strip} {what}"));
        let packed: u64 = contents.counts.range(..(width + 1, 0)).map(|(_, count)| count).sum();
        if packed != verdicts.p_positions {
            fault(format!("stores {packed} P-positions, but the table shapes says {}", verdicts.p_positions));
        }
        let recorded: BTreeSet<Hook> = verdicts.p_hooks.iter().copied().collect();
        let packed: BTreeSet<Hook> = contents.hooks.iter().copied().filter(|hook| hook.top_width <= width).collect();
        for hook in packed.symmetric_difference(&recorded) {
            let (here, there) = if packed.contains(hook) { ("P", "N") } else { ("N", "P") };
            fault(format!("stores {hook} as {here}, but its verdict is {there}"));
        }
    }
}

/// Checks what needs no chunk, and returns how many shapes are only summaries.
pub(super) fn check_rows(snapshot: &Snapshot, findings: &mut Findings) -> Unstored {
    let summary = |row: &super::snapshot::BoardRow| BoardSummary { p_positions: 0, winning_moves: row.moves.clone() };
    let boards: Summaries = snapshot.boards.iter().map(|(&board, row)| (board, summary(row))).collect();
    let mut summaries = Unstored::default();
    for finished in &snapshot.shapes {
        let (verdicts, shape) = (&finished.verdicts, &finished.verdicts.shape);
        let is_stored = snapshot.strips.iter().any(|stored| as_stored(verdicts, stored).is_some());
        if !is_stored {
            summaries.add(snapshot.checked.holds(shape));
        }
        findings.expect(Check::Rows, is_stored || !finished.has_positions, || {
            format!("{shape:#} is not marked as a summary, but no strip holds its positions")
        });
    }
    let shapes: Vec<&Verdicts> = snapshot.shapes.iter().map(|finished| &finished.verdicts).collect();
    findings.count(Check::Agreement, shapes.len() as u64);
    for Conflict { hook, shape, other } in conflicts(&shapes, &boards) {
        let other = other.map_or("the table winning_moves".into(), |other| format!("{:#}", shapes[other].shape));
        findings.mismatch(Check::Agreement, || {
            format!("{:#} and {other} disagree on whether {hook} is P", shapes[shape].shape)
        });
    }
    summaries
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::every_strip;

    #[test]
    fn a_tally_equals_unranking_every_position() {
        let mut rng = fastrand::Rng::with_seed(14);
        for strip in ["12^3,3^6", "9,9,7,4,4,3,2,2,1", "20,2^12"].map(|it| every_strip(&it.parse().unwrap())).concat() {
            let offsets: Vec<u32> = (0..strip.end() as u32 - 1).filter(|_| rng.bool()).collect();
            let (mut found, mut expected) = (Contents::default(), Contents::default());
            tally(&strip, 1, &offsets, &mut found);
            for position in offsets.iter().map(|&offset| strip.position(1 + u64::from(offset)).unwrap()) {
                *expected.counts.entry((position.width(), 0)).or_default() += 1;
                expected.hooks.extend(Hook::of(&position));
                expected.rectangles.extend(position.is_board().then(|| Board::around(&position)));
            }
            assert!(found == expected, "{}", strip.layout());
        }
    }
}
