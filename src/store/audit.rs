//! Checks every row of `boards` and `winning_moves`, since users have the file open in SQL tools.
//!
//! ```text
//! a strip holds the board   it equals what the strip's tallies give
//! a derived square          it equals what the square lemma gives
//! a summary                 it passes its checksum; in format 1, it fits the theorems and its neighbours
//! ```

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rusqlite::Row;

use super::boards::{checksum, position_left, square_from};
use super::tallies::boards_of;
use super::{Store, unsigned};
use crate::fault::{Fault, Result};
use crate::game::{Summaries, strategy};
use crate::rank::Strip;
use crate::{Bite, Board, BoardSummary};

/// What the tables of boards are worth.
pub(crate) struct Audit {
    pub(super) sound: Summaries,
    /// The summaries that were there, and can no longer be believed.
    pub(super) spoilt: BTreeSet<Board>,
    /// The first thing that was found wrong.
    pub(super) complaint: Option<String>,
}

impl Audit {
    /// Gives up the boards that rest on these widths of the strip of this height.
    pub(crate) fn doubt(&mut self, height: u32, widths: RangeInclusive<u32>) {
        let rests_on = |it: Board| it.height() <= height && widths.contains(&it.width());
        self.sound.retain(|board, _| !rests_on(board.rests_on()) && !rests_on(board.transposed()));
    }
}

/// A row of `boards`, with its moves.
struct Listed {
    summary: BoardSummary,
    move_count: usize,
    is_summary: bool,
    checksum: Option<u32>,
    /// Whether some strip's tallies give it.
    is_tallied: bool,
    is_wrong: bool,
}

struct Auditor<'a> {
    store: &'a Store,
    has_checksums: bool,
    listed: BTreeMap<Board, Listed>,
    complaint: Option<String>,
}

impl Store {
    /// Whatever the rows hold, it fails only if SQLite cannot read them.
    pub(crate) fn audit(&self) -> Result<Audit> {
        let has_checksums = self.has_checksums()?;
        let auditor = Auditor { store: self, has_checksums, listed: BTreeMap::new(), complaint: None };
        self.pinned(|| self.ignoring_seals(|| auditor.run()))
    }
}

/// The board in the first two columns, if it is one that the tables can have.
pub(super) fn board_in(row: &Row) -> Option<Board> {
    let board = Board::new(row.get(0).ok()?, row.get(1).ok()?).ok()?;
    (board == board.landscape()).then_some(board)
}

/// The boards that are one row or one column smaller.
fn just_inside(board: Board) -> impl Iterator<Item = Board> {
    let (height, width) = (board.height(), board.width());
    let sides = [(height - 1, width), (height, width - 1)].into_iter();
    sides.filter(|&(height, width)| (1..=width).contains(&height)).map(|(height, width)| Board::of(height, width))
}

impl Auditor<'_> {
    fn run(mut self) -> Result<Audit> {
        self.read_boards()?;
        self.read_moves()?;
        if self.has_checksums {
            self.read_checksums()?;
        }
        match self.compare_strips() {
            Err(Fault::Unsound { what, is_repairable: true, .. }) => self.complain(what),
            compared => compared?,
        }
        let untallied = self.listed.iter().filter(|(_, row)| !row.is_tallied).map(|(&board, _)| board);
        untallied.collect::<Vec<_>>().into_iter().for_each(|board| self.check_untallied(board));

        // A summary that has lost only its checksum is as sound as the seals of its rows.
        let is_unchecked = |row: &Listed| row.is_wrong && row.is_summary && row.checksum.is_none();
        let is_sealed = |table| self.listed.values().any(is_unchecked) && self.store.is_as_sealed(table);
        let [has_true_boards, has_true_moves] = ["boards", "winning_moves"].map(is_sealed);
        for row in self.listed.values_mut().filter(|row| has_true_boards && has_true_moves && is_unchecked(row)) {
            row.is_wrong = false;
        }
        let was_summary =
            |row: &Listed| row.checksum.is_some() || row.is_summary && (has_true_boards || !self.has_checksums);
        let spoilt = self.listed.iter().filter(|(_, row)| row.is_wrong && was_summary(row));
        let spoilt = spoilt.map(|(&board, _)| board).collect();
        let sound = self.listed.into_iter().filter(|(_, row)| !row.is_wrong).map(|(board, row)| (board, row.summary));
        Ok(Audit { sound: sound.collect(), spoilt, complaint: self.complaint })
    }

    fn complain(&mut self, what: String) {
        self.complaint.get_or_insert(what);
    }

    fn condemn(&mut self, board: Board, what: String) {
        self.listed.entry(board).and_modify(|row| row.is_wrong = true);
        self.complain(what);
    }

    fn read_boards(&mut self) -> Result<()> {
        let sql = "SELECT height, width, n_positions, n_p_positions, n_winning_moves, summary_only FROM main.boards";
        self.store.each_row(sql, [], |row| {
            let counted = board_in(row).and_then(|board| Some((board, board.position_count()?)));
            let Some((board, positions)) = counted.filter(|(board, _)| !self.listed.contains_key(board)) else {
                self.complain("the table boards has an impossible row".into());
                return Ok(());
            };
            let numbers = [2, 3, 4, 5].map(|column| unsigned(row, column).ok());
            let [_, p_positions, move_count, is_summary] = numbers.map(Option::unwrap_or_default);
            let summary = BoardSummary { p_positions, winning_moves: Vec::with_capacity(1) };
            let (move_count, is_summary) = (move_count as usize, is_summary > 0);
            let listed = Listed { summary, move_count, is_summary, checksum: None, is_tallied: false, is_wrong: false };
            self.listed.insert(board, listed);
            if numbers.contains(&None) || numbers[0] != Some(positions) {
                self.condemn(board, format!("the row of {board} in the table boards is impossible"));
            }
            Ok(())
        })
    }

    fn read_moves(&mut self) -> Result<()> {
        let sql = "SELECT height, width, bite_row, bite_col, eaten_height, eaten_width, position_left
                   FROM main.winning_moves";
        self.store.each_row(sql, [], |row| {
            let Some(board) = board_in(row) else {
                self.complain("the table winning_moves has an impossible row".into());
                return Ok(());
            };
            match (self.listed.get_mut(&board), bite_in(row, board)) {
                (Some(listed), Some(bite)) => listed.summary.winning_moves.push(bite),
                (Some(_), None) => self.condemn(board, format!("a row of {board} in winning_moves contradicts itself")),
                (None, _) => self.complain(format!("the table winning_moves has {board}, but boards lacks it")),
            }
            Ok(())
        })?;
        for (board, row) in &mut self.listed {
            row.summary.winning_moves.sort_unstable();
            if row.summary.winning_moves.len() != row.move_count {
                row.is_wrong = true;
                self.complaint
                    .get_or_insert_with(|| format!("the tables boards and winning_moves disagree on {board}"));
            }
        }
        Ok(())
    }

    fn read_checksums(&mut self) -> Result<()> {
        self.store.each_row("SELECT height, width, checksum FROM main.summary_checksums", [], |row| {
            match board_in(row).map(|board| (board, self.listed.entry(board))) {
                Some((_, Entry::Occupied(listed))) => listed.into_mut().checksum = Some(row.get(2).unwrap_or(0)),
                Some((board, _)) => self.complain(format!("the summary of {board} is gone from the table boards")),
                None => self.complain("the table summary_checksums has an impossible row".into()),
            }
            Ok(())
        })
    }

    fn compare_strips(&mut self) -> Result<()> {
        for (height, width) in self.store.strips()? {
            let strip = Strip::new(height, width + 1);
            self.store.check_width(&strip, width)?;
            let tally = self.store.tally_past(strip.id(), None)?;
            for (board, tallied) in boards_of(&tally, 1..=width, &mut vec![0; strip.height()]) {
                let (stored, tallied) = (board.landscape(), tallied.turned(board));
                let Some(row) = self.listed.get_mut(&stored) else {
                    self.complain(format!("strip {height} holds {stored}, but the table boards lacks it"));
                    continue;
                };
                row.is_tallied = true;
                if row.summary != tallied {
                    self.condemn(
                        stored,
                        format!("the plain tables and the tallies of strip {height} disagree on {stored}"),
                    );
                } else if row.is_summary {
                    self.complain(format!("strip {height} holds {stored}, but it is marked as a summary"));
                }
            }
        }
        Ok(())
    }

    /// The smaller boards have been checked before it.
    fn check_untallied(&mut self, board: Board) {
        let (row, side) = (&self.listed[&board], board.height());
        let is_derived =
            board.rests_on() != board && self.listed.get(&board.rests_on()).is_some_and(|it| it.is_tallied);
        let sound = |width| self.listed.get(&Board::of(side - 1, width)).filter(|it| !it.is_wrong);
        let by_lemma = (board.rests_on() != board).then(|| sound(side).zip(sound(side - 1))).flatten();
        let by_lemma = by_lemma.map(|(oblong, smaller)| square_from(&oblong.summary, &smaller.summary));
        let passes = row.checksum == Some(checksum(board, &row.summary));
        let flaw = if by_lemma.as_ref().is_some_and(|derived| *derived != row.summary) && !passes {
            Some(format!("does not follow from {}", board.rests_on()))
        } else if is_derived && by_lemma.is_some() {
            None
        } else if !row.is_summary && !passes {
            Some("is not marked as a summary, but no strip holds it".into())
        } else if self.has_checksums {
            (!passes).then(|| "fails its checksum".into())
        } else {
            breaks_a_theorem(board, &row.summary).then(|| "breaks a theorem".into())
        };
        let (p_positions, is_summary) = (row.summary.p_positions, row.is_summary);
        if let Some(flaw) = flaw {
            self.condemn(board, format!("the result for {board} {flaw}"));
        } else if !is_summary && !is_derived {
            self.complain(format!("{board} is not marked as a summary, but no strip holds it"));
        }
        for inner in just_inside(board) {
            match self.listed.get(&inner) {
                // Readers take every board that fits in a finished one to be finished.
                None => self.complain(format!("the table boards has {board} but not {inner}")),
                Some(less) if !self.has_checksums && less.summary.p_positions > p_positions => {
                    let what = format!("{board} counts fewer P-positions than {inner}, which fits in it");
                    let suspects = [Some(board), (!less.is_tallied).then_some(inner)];
                    suspects.into_iter().flatten().for_each(|suspect| self.condemn(suspect, what.clone()));
                }
                Some(_) => {}
            }
        }
    }
}

/// The bite of a row of `winning_moves`, if it is a move and the rest of the row follows from it.
fn bite_in(row: &Row, board: Board) -> Option<Bite> {
    let bite = Bite::new(row.get(2).ok()?, row.get(3).ok()?);
    let left = position_left(board, bite)?;
    let eaten = (board.height() + 1 - bite.row, board.width() + 1 - bite.col);
    ((row.get(4).ok()?, row.get(5).ok()?) == eaten && row.get_ref(6).ok()?.as_str().ok()? == left).then_some(bite)
}

fn breaks_a_theorem(board: Board, summary: &BoardSummary) -> bool {
    let has_wrong_count = match board.height() {
        1 => summary.p_positions != 1,
        2 => summary.p_positions != u64::from(board.width()),
        _ => false,
    };
    let proved = strategy::winning_moves(&board.position());
    has_wrong_count || proved.map_or(summary.winning_moves.is_empty(), |proved| proved != summary.winning_moves)
}
