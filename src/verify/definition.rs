//! The definition, applied to one position at a time: it is P exactly when no bite leaves a P-position.

use std::collections::BTreeSet;

use super::lookup::Lookup;
use super::snapshot::{StoredStrip, named};
use super::workers::Workers;
use super::{Check, Findings};
use crate::fault::Result;
use crate::rank::Strip;
use crate::store::Store;
use crate::{Bite, Board};

/// The first bite that leaves a P-position, with that position's rank. It tries the highest ranks first.
pub(super) fn winning_bite(
    strip: &Strip,
    rows: &[u32],
    mut is_p: impl FnMut(u64) -> Result<bool>,
) -> Result<Option<(Bite, u64)>> {
    let mut parts: Vec<u32> = strip.parts_of(rows).collect();
    for index in (0..parts.len()).rev() {
        for kept in (u32::from(index == 0)..parts[index]).rev() {
            let whole = std::mem::replace(&mut parts[index], kept);
            let rank = strip.locate(strip.root(), parts.iter().copied());
            parts[index] = whole;
            if is_p(rank)? {
                let bite = match index.checked_sub(strip.height()) {
                    None => Bite::new(index as u32 + 1, kept + 1),
                    Some(column) => Bite::new(strip.height() as u32 + kept + 1, column as u32 + 1),
                };
                return Ok(Some((bite, rank)));
            }
        }
    }
    Ok(None)
}

/// How the position of this rank breaks the definition, if it does.
pub(super) fn breach(strip: &Strip, rank: u64, mut is_p: impl FnMut(u64) -> Result<bool>) -> Result<Option<String>> {
    let rows = strip.position(rank).map_or(Vec::new(), |position| position.rows().to_vec());
    let fault = match (is_p(rank)?, winning_bite(strip, &rows, is_p)?) {
        (true, Some((bite, _))) => format!("P, but the bite {bite}"),
        (false, None) => "N, but no bite".into(),
        _ => return Ok(None),
    };
    Ok(Some(format!("strip {}: {} is stored as {fault} leaves a P-position", strip.layout(), named(&rows))))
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
        breach(&stored.strip, stored.strip.rank(left.rows()), |rank| lookup.is_p(rank))
    };
    workers.run(moves, check, |fault| {
        done += 1;
        workers.show(format_args!("checking each first move of {board}"), done, position.squares());
        fault.into_iter().for_each(|fault| findings.mismatch(Check::FirstMoves, || fault));
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::every_strip;
    use crate::reference::{positions_in, positions_within};

    #[test]
    fn every_bite_of_a_shape_is_tried_in_any_layout() {
        let shape = "5,5,3,3,2,1,1".parse().unwrap();
        for strip in every_strip(&shape) {
            for position in positions_within(&shape) {
                for bite in position.bites() {
                    let left = strip.rank(position.after(bite).unwrap().rows());
                    let found = winning_bite(&strip, position.rows(), |rank| Ok(rank == left));
                    assert_eq!(found.unwrap(), Some((bite, left)));
                }
            }
        }
    }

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
