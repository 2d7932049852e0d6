//! Writes every table of results afresh from the stored positions, and keeps the summaries that are sound.
//!
//! It only deletes and inserts rows, so a user's own tables, views and indexes stay.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::params;

use super::audit::{Audit, board_in};
use super::boards::record_summary;
use super::known::write_searched_moves;
use super::shapes::{decode, strips_of, write_shape};
use super::{FinishedShape, Ledger, Origin, Recount, Store, derive_square};
use crate::fault::{Fault, Result};
use crate::game::{Searched, maximal};
use crate::rank::{Layout, Strip};
use crate::{Board, Position};

/// Stands for the repair's own run, until it is known to need one.
const NO_RUN: i64 = 0;

/// What a rebuild could not bring back.
pub(crate) struct Losses {
    /// The strips that lack chunks, each as wide as it was.
    pub(crate) strips: Vec<Strip>,
    /// The largest boards that were summaries, and must be solved again.
    pub(crate) boards: Vec<Board>,
    /// The shapes that had neither sound verdicts nor positions, and are now unsolved.
    pub(crate) shapes: Vec<String>,
}

impl Store {
    /// The finished shapes whose positions are the first widths of this strip, each with just those widths.
    pub(crate) fn shapes_in(&self, strip: &Strip) -> Result<Vec<(Position, Strip)>> {
        let layouts = [(strip.layout().clone(), strip.width())];
        let shapes = self.shapes()?.into_iter().map(|finished| finished.verdicts.shape);
        Ok(shapes.filter_map(|shape| strips_of(&shape, &layouts).pop().map(|strip| (shape, strip))).collect())
    }

    /// What is wrong with the tables, as far as can be seen without reading chunks.
    pub(crate) fn first_complaint(&self) -> Result<Option<String>> {
        let checked = self.checked_boards().and_then(|_| self.check_ledgers());
        match checked.and_then(|()| self.check_verdicts_have_rows()).and_then(|()| self.checked_known()) {
            Err(Fault::Unsound { what, is_repairable: true, .. }) => Ok(Some(what)),
            checked => checked.map(|_| None),
        }
    }
}

/// Call it within one transaction. `new_run` records the run to which the rows that name none are credited.
pub(crate) fn rebuild(
    store: &Store,
    audit: &Audit,
    recounts: &[Recount],
    new_run: impl FnOnce() -> Result<i64>,
) -> Result<Losses> {
    let strips = recounts.iter().map(|recount| as_wide_as_it_was(store, recount)).collect::<Result<Vec<_>>>()?;
    let origins = origins(store)?;
    rebuild_strips(store, recounts)?;
    let boards = restore_boards(store, audit, &origins, &strips)?;
    let shapes = rebuild_shapes(store)?;
    let credit = |run_id: i64| -> Result<usize> {
        let update =
            |table| format!("UPDATE main.{table} SET run_id = ? WHERE run_id NOT IN (SELECT run_id FROM main.runs)");
        Ok(store.db.execute(&update("boards"), [run_id])? + store.db.execute(&update("shapes"), [run_id])?)
    };
    // Marked first, since a new run may get the id of one that was deleted.
    if credit(NO_RUN)? > 0 {
        credit(new_run()?)?;
    }
    Ok(Losses { strips, boards, shapes })
}

/// As wide as its last sound chunk, or as two tables agree that it was.
fn as_wide_as_it_was(store: &Store, Recount { layout, sound, .. }: &Recount) -> Result<Strip> {
    let by_chunks = store.strip_around(layout.clone(), sound)?.width_below(sound.iter().last().map_or(0, |it| it.end));
    let is_reached = |&width: &u32| store.check_width(&Strip::of(layout.clone(), width + 1), width).is_ok();
    let claimed = store.strip_width(layout.id()).ok().filter(is_reached);
    Ok(Strip::of(layout.clone(), claimed.unwrap_or(0).max(by_chunks)))
}

/// The columns `run_id`, `strip` and `second_strip` of each listed board.
type Origins = BTreeMap<Board, (i64, [Option<u32>; 2])>;

fn origins(store: &Store) -> Result<Origins> {
    let mut origins = Origins::new();
    store.each_row("SELECT height, width, run_id, strip, second_strip FROM main.boards", [], |row| {
        let strips = [3, 4].map(|column| row.get(column).ok().filter(|it| (1..=Layout::MAX_ROWS).contains(it)));
        origins.extend(board_in(row).map(|board| (board, (row.get(2).unwrap_or(NO_RUN), strips))));
        Ok(())
    })?;
    Ok(origins)
}

fn rebuild_strips(store: &Store, recounts: &[Recount]) -> Result<()> {
    let twins = ["strips", "finished", "strip_counts", "strip_two_blocks"].map(|it| [it.into(), format!("shape_{it}")]);
    let plain = ["winning_moves", "boards", "summary_checksums", "tally_checksums"].map(String::from);
    for table in plain.iter().chain(twins.iter().flatten()) {
        store.db.execute(&format!("DELETE FROM main.{table}"), [])?;
    }
    store.forget_checked_boards();
    for Recount { layout, sound, tally, unsound } in recounts {
        store.delete_chunks(layout.id(), unsound)?;
        if sound.iter().next().is_some() {
            Ledger::read(store, &store.strip_around(layout.clone(), sound)?)?.add(store, sound, tally, NO_RUN)?;
        }
    }
    store.delete_stray_chunks()
}

/// Adds the boards that the strips do not give, and returns the largest of those that are lost.
fn restore_boards(store: &Store, audit: &Audit, origins: &Origins, strips: &[Strip]) -> Result<Vec<Board>> {
    let (squares, oblongs): (Vec<_>, Vec<_>) = audit.sound.iter().partition(|(board, _)| board.rests_on() != **board);
    let origin = Origin { run_id: NO_RUN, strip: None };
    for (&board, summary) in oblongs {
        if store.listed(board)?.is_none() {
            record_summary(store, board, summary, origin)?;
        }
    }
    let promised = strips.iter().filter_map(Strip::board).chain(audit.sound.keys().chain(&audit.spoilt).copied());
    let corners = maximal(promised);
    let longest_side = corners.last().map_or(0, |corner| corner.height());
    for square in (2..=longest_side + 1).map(|side| Board::of(side, side)) {
        let is_wanted = square.height() <= longest_side || origins.contains_key(&square);
        if is_wanted && store.listed(square)?.is_none() && !derive_square(store, square.height(), NO_RUN)? {
            let mut kept = squares.iter().filter(|(board, _)| **board == square);
            kept.try_for_each(|(_, summary)| record_summary(store, square, summary, origin))?;
        }
    }
    let mut restore = store.db.prepare(
        "UPDATE main.boards SET run_id = ?3, strip = coalesce(?4, strip),
                second_strip = nullif(coalesce(?5, second_strip), coalesce(?4, strip)) WHERE height = ?1 AND width = ?2",
    )?;
    for (board, (run_id, [strip, second])) in origins {
        restore.execute(params![board.height(), board.width(), run_id, strip, second])?;
    }
    let mut lost = BTreeSet::new();
    for height in 1..=longest_side {
        let widest = corners.iter().filter(|it| it.height() >= height).map(|it| it.width()).max().unwrap_or(0);
        for board in (height..=widest).map(|width| Board::of(height, width)) {
            let will_come = strips.iter().filter_map(Strip::board).any(|strip| board.fits_in(strip));
            if !will_come && store.listed(board)?.is_none() {
                lost.insert(board);
            }
        }
    }
    Ok(maximal(lost.into_iter()))
}

/// Returns the names of the shapes that are lost.
fn rebuild_shapes(store: &Store) -> Result<Vec<String>> {
    let sql = "SELECT shape, checksum, record, run_id, layout, second_layout
               FROM (SELECT shape FROM main.shapes UNION SELECT shape FROM main.shape_verdicts)
               LEFT JOIN main.shape_verdicts USING (shape) LEFT JOIN main.shapes USING (shape) ORDER BY shapes.rowid";
    let mut listed = Vec::new();
    store.each_row(sql, [], |row| {
        let name: String = row.get(0).unwrap_or_default();
        let verdicts = decode(&name, row.get(1).ok(), &row.get::<_, Vec<u8>>(2).unwrap_or_default());
        let layouts: Vec<String> = [4, 5].into_iter().filter_map(|column| row.get(column).ok()).collect();
        listed.push((name, verdicts, row.get(3).unwrap_or(NO_RUN), layouts));
        Ok(())
    })?;
    store.db.execute_batch("DELETE FROM main.shape_verdicts; DELETE FROM main.shapes")?;
    let (stored, mut lost) = (store.layouts()?, Vec::new());
    for (name, verdicts, run_id, mut layouts) in listed {
        let shape = name.parse::<Position>().ok().filter(|shape| format!("{shape:#}") == name);
        let holding = shape.iter().flat_map(|shape| strips_of(shape, &stored).into_iter().map(move |it| (shape, it)));
        let tallied = holding.map(|(shape, strip)| store.tallied_shape(shape, &strip, run_id));
        let finished = match (tallied.collect::<Result<Vec<_>>>()?.pop(), verdicts) {
            (Some(tallied), _) => FinishedShape { layouts: [layouts, tallied.layouts].concat(), ..tallied },
            (None, Some(verdicts)) => {
                layouts.resize(layouts.len().max(1), "unknown".into());
                FinishedShape { verdicts, run_id, layouts, has_positions: false }
            }
            (None, None) => {
                lost.push(name);
                continue;
            }
        };
        write_shape(store, &finished)?;
    }
    write_searched_moves(store, &Searched::new(store.shapes()?.into_iter().map(|shape| shape.verdicts)))?;
    Ok(lost)
}
