//! Writes every table of results afresh from the stored positions, and keeps the summaries that are sound.
//!
//! It only deletes and inserts rows, so a user's own tables, views and indexes stay.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::params;

use super::audit::{Audit, board_in};
use super::boards::{OF_BOARD, Origin, record_summary};
use super::known::write_searched_moves;
use super::schema::table_named;
use super::seals::Seal;
use super::shapes::{UNKNOWN_LAYOUT, decode, layouts_of, strips_of, write_shape};
use super::values::remove_damaged_values;
use super::{FinishedShape, Ledger, Recount, SHELVES, Store, derive_square, unsigned};
use crate::fault::Result;
use crate::game::maximal;
use crate::rank::{Layout, Strip};
use crate::{Board, Position, words};

/// Stands for the repair's own run, until it is known to need one.
const NO_RUN: i64 = 0;

/// The tables whose rows need not follow from the positions.
const UNREPEATED: [&str; 8] =
    ["runs", "boards", "shapes", "nim_values", "shape_nim_values", "nim_strips", "packed_summaries", "checks"];

/// What a rebuild could not bring back.
pub(crate) struct Losses {
    /// The strips that lack chunks, each as wide as it was.
    pub(crate) strips: Vec<Strip>,
    /// The largest boards that were summaries, and must be solved again.
    pub(crate) boards: Vec<Board>,
    /// The shapes that had neither sound verdicts nor positions, and must be too.
    pub(crate) shapes: Vec<Position>,
    /// All else, in words.
    pub(crate) remarks: Vec<String>,
}

impl Store {
    /// The finished shapes whose positions are the first widths of this strip, each with just those widths.
    pub(crate) fn shapes_in(&self, strip: &Strip) -> Result<Vec<(Position, Strip)>> {
        let layouts = [(strip.layout().clone(), strip.width())];
        let shapes = self.shapes()?.into_iter().map(|finished| finished.verdicts.shape);
        Ok(shapes.filter_map(|shape| strips_of(&shape, &layouts).pop().map(|strip| (shape, strip))).collect())
    }
}

/// Call it within one transaction. `new_run` records the run to which the rows that name none are credited.
pub(crate) fn rebuild(
    store: &Store,
    audit: &Audit,
    recounts: &[Recount],
    new_run: impl FnOnce() -> Result<i64>,
) -> Result<Losses> {
    store.ignoring_seals(|| {
        let strips = recounts.iter().map(|recount| as_wide_as_it_was(store, recount)).collect::<Result<Vec<_>>>()?;
        let (broken, mut remarks) = (store.broken_seals()?, Vec::new());
        // Nothing but its seal vouches for such a row.
        for (table, key) in [("packed_summaries", "height = ?"), ("checks", "shape IS ?")] {
            let Some(seal) = broken.get(table) else { continue };
            for value in
                store.doubtful_rows(table_named(table)?, seal, |row| row.get::<_, rusqlite::types::Value>(0))?
            {
                store.delete(table, key, &[&value])?;
            }
        }
        let rebuild_results = || -> Result<_> {
            let origins = origins(store)?;
            rebuild_strips(store, recounts)?;
            Ok((restore_boards(store, audit, &origins, &strips)?, rebuild_shapes(store)?))
        };
        let (boards, shapes) = rebuild_results()?;
        let doubtful = forget_doubtful_origins(store, &broken)?;
        if doubtful > 0 {
            // The stored positions still say where some came from.
            rebuild_results()?;
            remarks.push(format!(
                "forgot any second opinion on {}, which may have been edited",
                words::counted(doubtful, "result")
            ));
        }
        for (&table, seal) in broken.iter().filter(|(table, _)| UNREPEATED.contains(table)) {
            let lost = seal.rows().saturating_sub(store.sums_of(table_named(table)?)?.rows());
            remarks.extend(
                (lost > 0).then(|| format!("the table {table} has lost {}", words::counted(lost as u64, "row"))),
            );
        }
        remarks.extend(remove_damaged_values(store)?);
        let credit = |run_id: i64| -> Result<u64> {
            let has_no_run = "run_id NOT IN (SELECT run_id FROM main.runs)";
            let credited = UNREPEATED.iter().filter(|table| !["runs", "nim_strips"].contains(table));
            credited.map(|table| store.update(table, "run_id = ?1", has_no_run, &[&run_id])).sum()
        };
        // Marked first, since a new run may get the id of one that was deleted.
        if credit(NO_RUN)? > 0 {
            credit(new_run()?)?;
        }
        store.seal_afresh()?;
        Ok(Losses { strips, boards, shapes, remarks })
    })
}

/// Only its seal vouches for the strips and layouts that a result names. A rebuilt table that still fails its seal
/// may have had those edited. Returns how many results are in doubt.
fn forget_doubtful_origins(store: &Store, broken: &BTreeMap<&str, Seal>) -> Result<u64> {
    let mut forgotten = 0;
    if let Some(seal) = broken.get("boards") {
        for (height, width) in store.doubtful_rows(table_named("boards")?, seal, |row| <(u32, u32)>::try_from(row))? {
            forgotten += store.update("boards", "strip = NULL, second_strip = NULL", OF_BOARD, &[&height, &width])?;
        }
    }
    if let Some(seal) = broken.get("shapes") {
        for shape in store.doubtful_rows(table_named("shapes")?, seal, |row| row.get::<_, String>(0))? {
            let forget = "layout = ?2, second_layout = NULL";
            forgotten += store.update("shapes", forget, "shape = ?1", &[&shape, &UNKNOWN_LAYOUT])?;
        }
    }
    Ok(forgotten)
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
    let of_strips = SHELVES.iter().flat_map(|shelf| [shelf.strips, shelf.finished, shelf.counts, shelf.hooks]);
    for table in ["winning_moves", "boards", "summary_checksums", "tally_checksums"].into_iter().chain(of_strips) {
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

/// Returns the shapes that are lost.
fn rebuild_shapes(store: &Store) -> Result<Vec<Position>> {
    let sql = "SELECT shape, checksum, record, run_id, layout, second_layout, n_positions, traces
               FROM (SELECT shape, count(*) AS traces FROM (SELECT shape FROM main.shapes
                     UNION ALL SELECT shape FROM main.shape_verdicts
                     UNION ALL SELECT DISTINCT hook FROM main.searched_moves) GROUP BY shape)
               LEFT JOIN main.shape_verdicts USING (shape) LEFT JOIN main.shapes USING (shape) ORDER BY shapes.rowid";
    let mut listed = Vec::new();
    store.each_row(sql, [], |row| {
        let name: String = row.get(0).unwrap_or_default();
        let verdicts = decode(&name, row.get(1).ok(), &row.get::<_, Vec<u8>>(2).unwrap_or_default());
        let layouts: Vec<String> = [4, 5].into_iter().filter_map(|column| row.get(column).ok()).collect();
        let shape = name.parse::<Position>().ok().filter(|shape| !shape.is_board() && format!("{shape:#}") == name);
        // A name that nothing else bears out has itself been edited.
        let (positions, traces): (_, u32) = (unsigned(row, 6).ok(), row.get(7)?);
        let is_real = |shape: &Position| {
            verdicts.is_some() || traces > 1 || positions.is_some() && shape.position_count() == positions
        };
        listed.extend(shape.filter(is_real).map(|shape| (shape, verdicts, row.get(3).unwrap_or(NO_RUN), layouts)));
        Ok(())
    })?;
    store.db.execute_batch("DELETE FROM main.shape_verdicts; DELETE FROM main.shapes")?;
    let (stored, mut lost) = (store.layouts()?, Vec::new());
    for (shape, verdicts, run_id, layouts) in listed {
        let layouts = layouts_of(&shape, &layouts);
        let tallied = strips_of(&shape, &stored).pop().map(|strip| store.tallied_shape(&shape, &strip, run_id));
        let finished = match (tallied.transpose()?, verdicts) {
            (Some(tallied), _) => FinishedShape { layouts: [layouts, tallied.layouts].concat(), ..tallied },
            (None, Some(verdicts)) => FinishedShape { verdicts, run_id, layouts, has_positions: false },
            (None, None) => {
                lost.push(shape);
                continue;
            }
        };
        write_shape(store, &finished)?;
    }
    write_searched_moves(store, &store.searched()?)?;
    Ok(lost)
}
