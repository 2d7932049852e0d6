//! The definition, applied to one position at a time: it is P exactly when no bite leaves a P-position.

use std::collections::BTreeSet;
use std::ops::Range;

use super::lookup::Lookup;
use super::snapshot::{StoredStrip, named};
use super::workers::Workers;
use super::{Check, Findings};
use crate::fault::{Fault, Result};
use crate::rank::Strip;
use crate::store::Store;
use crate::{Bite, Board};

/// `--full` keeps a bit for each position: 500 MB, which is enough for 17x17.
const MOST_POSITIONS: u64 = 4_000_000_000;
/// A whole number of words.
const POSITIONS_PER_TASK: u64 = 1 << 14;

/// The first bite that leaves a P-position, with that position's rank. It tries the highest ranks first.
pub(super) fn winning_bite(
    strip: &Strip,
    rows: &[u32],
    mut is_p: impl FnMut(u64) -> Result<bool>,
) -> Result<Option<(Bite, u64)>> {
    let rank = strip.rank(rows);
    for (row, &length) in rows.iter().enumerate().rev() {
        for kept in (u32::from(row == 0)..length).rev() {
            let cut = (1..=strip.height() - row).rev().zip(&rows[row..]).take_while(|&(_, &length)| length > kept);
            let fall: u64 =
                cut.map(|(below, &length)| strip.slice_start(below, length) - strip.slice_start(below, kept)).sum();
            if is_p(rank - fall)? {
                return Ok(Some((Bite::new(row as u32 + 1, kept + 1), rank - fall)));
            }
        }
    }
    Ok(None)
}

/// How the position breaks the definition, if it does. `height` names the strip that it is stored in.
pub(super) fn breach(
    height: u32,
    strip: &Strip,
    rows: &[u32],
    mut is_p: impl FnMut(u64) -> Result<bool>,
) -> Result<Option<String>> {
    let fault = match (is_p(strip.rank(rows))?, winning_bite(strip, rows, is_p)?) {
        (true, Some((bite, _))) => format!("P, but the bite {bite}"),
        (false, None) => "N, but no bite".into(),
        _ => return Ok(None),
    };
    Ok(Some(format!("strip {height}: {} is stored as {fault} leaves a P-position", named(rows))))
}

/// Looks up what each first move leaves, and each reply to it.
pub(super) fn check_first_moves(
    workers: &Workers,
    stored: &StoredStrip,
    board: Board,
    listed: &BTreeSet<Bite>,
    findings: &mut Findings,
) -> Result<()> {
    let (position, mut done) = (board.position(), 0);
    let moves = position.bites().filter_map(|bite| Some(Ok((bite, position.after(bite)?))));
    let check = |store: &Store, (bite, left): (Bite, crate::Position)| {
        let mut lookup = Lookup::new(store, stored);
        if lookup.has_p_rows(left.rows())? != listed.contains(&bite) {
            return Ok(Some(format!("{board}: strip {} and the table disagree on whether {bite} wins", stored.height)));
        }
        breach(stored.height, &stored.strip, left.rows(), |rank| lookup.is_p(rank))
    };
    workers.run(moves, check, |fault| {
        done += 1;
        workers.show(format_args!("checking each first move of {board}"), done, position.squares());
        fault.into_iter().for_each(|fault| findings.mismatch(Check::FirstMoves, || fault));
    })
}

/// Refuses a `--full` that is too large, or that the strips do not hold.
pub(super) fn admit(limits: &[Board], strips: &[StoredStrip]) -> Result<()> {
    for limit in limits.iter().map(|limit| limit.landscape()) {
        if limit.position_count().is_none_or(|count| count > MOST_POSITIONS) {
            return Err(Fault::Input(format!(
                "{limit} is too large for a full check: it may have up to 4 billion positions, which allows 17x17"
            )));
        }
        // A derived square is checked through what it rests on.
        let needed = Board::of(limit.height().min(limit.width() - 1).max(1), limit.width());
        if !strips.iter().any(|stored| stored.holds(needed) || stored.holds(needed.transposed())) {
            return Err(Fault::NotStored(limit.to_string()));
        }
    }
    Ok(())
}

/// Checks every position within the limits, turned either way, in every strip that stores it.
pub(super) fn check_within(
    workers: &Workers,
    strips: &[&StoredStrip],
    limits: &[Board],
    findings: &mut Findings,
) -> Result<Vec<(u32, Board)>> {
    let mut checked = Vec::new();
    for stored in strips {
        let turned = limits.iter().flat_map(|&limit| [limit, limit.transposed()]);
        let parts: BTreeSet<Board> = turned.filter_map(|limit| stored.clip(limit)).collect();
        let is_inside = |a: &Board, b: &Board| a != b && a.height() <= b.height() && a.width() <= b.width();
        for &part in parts.iter().filter(|part| !parts.iter().any(|other| is_inside(part, other))) {
            check_board(workers, stored, part, findings)?;
            checked.push((stored.height, part));
        }
    }
    Ok(checked)
}

fn check_board(workers: &Workers, stored: &StoredStrip, board: Board, findings: &mut Findings) -> Result<()> {
    // The board's own ranks have no gaps, unlike those that it has in a taller strip.
    let own = Strip::new(board.height(), board.width());
    let starts = || (0..own.end()).step_by(POSITIONS_PER_TASK as usize);
    let tasks = || starts().map(|start| Ok(start..own.end().min(start + POSITIONS_PER_TASK)));
    let show = |done| workers.show(format_args!("checking all of {board} in strip {}", stored.height), done, own.end());

    let mut p_bits: Vec<u64> = Vec::with_capacity(own.end().div_ceil(64) as usize);
    let copy = |store: &Store, ranks: Range<u64>| {
        let (mut lookup, mut rows) = (Lookup::new(store, stored), vec![0; own.height()]);
        let mut words = vec![0; (ranks.end - ranks.start).div_ceil(64) as usize];
        for (at, rank) in ranks.enumerate() {
            own.unrank(rank, &mut rows);
            words[at / 64] |= u64::from(lookup.has_p_rows(&rows)?) << (at % 64);
        }
        Ok(words)
    };
    workers.run(tasks(), copy, |words| {
        p_bits.extend(words);
        show(p_bits.len() as u64 * 64 / 4);
    })?;

    let check = |_: &Store, ranks: Range<u64>| {
        let (mut found, mut rows) = (Findings::default(), vec![0; own.height()]);
        found.count(Check::Full, ranks.end - ranks.start.max(1));
        for rank in ranks.start.max(1)..ranks.end {
            own.unrank(rank, &mut rows);
            let is_p = |rank: u64| Ok(p_bits[(rank / 64) as usize] >> (rank % 64) & 1 == 1);
            if let Some(fault) = breach(stored.height, &own, &rows, is_p)? {
                found.mismatch(Check::Full, || fault);
            }
        }
        Ok((ranks.end, found))
    };
    workers.run(tasks(), check, |(end, found)| {
        findings.absorb(found);
        show((own.end() + 3 * end) / 4);
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::positions_in;

    #[test]
    fn the_ranks_tried_are_those_that_the_bites_leave() {
        let strip = Strip::new(6, 5);
        for position in positions_in(Board::of(5, 5)) {
            let rank_after = |bite| strip.rank(position.after(bite).unwrap().rows());
            let mut tried = Vec::new();
            let never = |rank| {
                tried.insert(0, rank);
                Ok(false)
            };
            assert_eq!(winning_bite(&strip, position.rows(), never).unwrap(), None);
            assert_eq!(tried, position.bites().map(rank_after).collect::<Vec<_>>());
            for bite in position.bites() {
                let found = winning_bite(&strip, position.rows(), |rank| Ok(rank == rank_after(bite)));
                assert_eq!(found.unwrap(), Some((bite, rank_after(bite))));
            }
        }
    }
}
