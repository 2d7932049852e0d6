//! Checks the stored nim-values: by the mex rule, against the P-positions, and against the literature.

mod kept;
mod mex;
mod zeros;

use std::collections::{BTreeMap, HashMap};

use self::mex::Recomputed;
use super::published::figures;
use super::{Check, Findings, Options};
use crate::fault::{Fault, Result};
use crate::game::maximal;
use crate::rank::Strip;
use crate::store::Store;
use crate::store::values::NimRow;
use crate::{Board, Position};

/// How much is recomputed from each limit, in positions times squares: as a rule, and in a full check.
const USUAL_WORK: u64 = 100_000_000;
const FULL_WORK: u64 = 10_000_000_000;

/// What the checks of one database share.
struct Checker<'a> {
    store: &'a Store,
    options: &'a Options,
    /// The sound strips of P-positions, each as far as it is finished.
    outcomes: &'a [Strip],
    rows: Vec<NimRow>,
    findings: &'a mut Findings,
    /// The limits within which every stored value was recomputed.
    recomputed: Vec<Position>,
}

/// Returns the limits within which every stored nim-value was recomputed.
pub(super) fn check(
    store: &Store,
    outcomes: &[Strip],
    options: &Options,
    findings: &mut Findings,
) -> Result<Vec<Position>> {
    let rows = unless_damaged(store.at_one_moment(|| store.nim_rows()), findings)?.unwrap_or_default();
    findings.count(Check::NimStorage, rows.len() as u64);
    let mut checker = Checker { store, options, outcomes, rows, findings, recomputed: Vec::new() };
    checker.boards_in_line_differ();
    checker.rows_are_zero_where_p()?;
    checker.rows_follow_the_mex_rule()?;
    checker.rows_are_as_published()?;
    for kept in unless_damaged(store.kept_strips(), checker.findings)?.unwrap_or_default() {
        let checked = checker.kept_strip(&kept);
        unless_damaged(checked, checker.findings)?;
    }
    Ok(checker.recomputed)
}

/// Damage is a finding, and ends only the check that met it.
fn unless_damaged<T>(read: Result<T>, findings: &mut Findings) -> Result<Option<T>> {
    let Err(Fault::BadValues { flaw, .. }) = read else { return read.map(Some) };
    findings.mismatch(Check::NimStorage, || flaw);
    Ok(None)
}

impl Checker<'_> {
    fn go_on(&self) -> Result<()> {
        if self.options.interrupted.load(std::sync::atomic::Ordering::Relaxed) {
            Err(Fault::Interrupted)
        } else {
            Ok(())
        }
    }

    /// Whether so much of a limit can be recomputed.
    fn is_affordable(&self, limit: &Position) -> bool {
        let (work, bytes) = match self.options.full.is_empty() {
            true => (USUAL_WORK, u64::MAX),
            false => (FULL_WORK, self.options.memory.unwrap_or_else(crate::machine::usable_memory) / 2),
        };
        let fits = |positions: u64| positions.saturating_mul(limit.squares()) <= work && 2 * positions <= bytes;
        limit.squares() < u16::MAX.into() && limit.position_count().is_some_and(fits)
    }

    fn boards(&self) -> BTreeMap<Board, u32> {
        self.rows.iter().filter(|row| row.limit.is_board()).map(|row| (Board::around(&row.limit), row.value)).collect()
    }

    /// Of two boards that share a side, one is an option of the other. And no value exceeds the number of options.
    fn boards_in_line_differ(&mut self) {
        let mut seen = HashMap::new();
        for (board, value) in self.boards() {
            let twin = [board.height(), board.width()].map(|side| seen.insert((side, value), board));
            let twin = twin.into_iter().flatten().find(|&twin| twin != board);
            let options = u64::from(board.height()) * u64::from(board.width()) - 1;
            self.findings.expect(Check::Theorems, twin.is_none() && u64::from(value) <= options, || match twin {
                Some(twin) => format!("{twin} and {board} both have the nim-value {value}, yet a bite joins them"),
                None => format!("{board} has the nim-value {value}, yet only {options} options"),
            });
        }
    }

    fn rows_follow_the_mex_rule(&mut self) -> Result<()> {
        let shapes = self.rows.iter().map(|row| row.limit.clone()).filter(|limit| !limit.is_board());
        let limits: Vec<Position> =
            maximal(self.boards().into_keys()).into_iter().map(Board::position).chain(shapes).collect();
        let mut unchecked: Vec<NimRow> = self.rows.clone();
        for mut limit in limits {
            while !self.is_affordable(&limit)
                && let Some(smaller) = trimmed(&limit)
            {
                limit = smaller;
            }
            let inside: Vec<NimRow> = unchecked.extract_if(.., |row| row.limit.fits_either_way(limit.rows())).collect();
            if !inside.is_empty() {
                let truth = Recomputed::of(&limit, &|| self.go_on())?;
                inside.iter().for_each(|row| truth.compare(&row.limit, Some(row.value), self.findings));
                self.recomputed.push(limit);
            }
        }
        Ok(())
    }

    fn rows_are_as_published(&mut self) -> Result<()> {
        let squares =
            figures!("oeis_A225366.csv")?.into_iter().map(|[side, value]| (side, side, value, "OEIS A225366"));
        let three_rows =
            figures!("oeis_A069001.csv")?.into_iter().map(|[width, value]| (3, width, value, "OEIS A069001"));
        let four_rows = figures!("nim_values_4xn.csv")?.into_iter().map(|[width, value]| (4, width, value, "calr3"));
        let boards = self.boards();
        for (height, width, published, source) in squares.chain(three_rows).chain(four_rows) {
            let board = Board::of(height, width).landscape();
            if let Some(&value) = boards.get(&board) {
                self.findings.expect(Check::Published, value == published, || {
                    format!("{board} has the nim-value {value}, but {source} gives {published}")
                });
            }
        }
        Ok(())
    }
}

/// With a little taken off its longer side.
fn trimmed(limit: &Position) -> Option<Position> {
    let (height, width) = (limit.height(), limit.width());
    let kept = |side: u32| side - side.div_ceil(50);
    limit.after(if height >= width {
        crate::Bite::new(kept(height) + 1, 1)
    } else {
        crate::Bite::new(1, kept(width) + 1)
    })
}
