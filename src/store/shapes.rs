//! The finished shapes, and their verdicts on first moves.

use std::collections::HashMap;

use bincode::config::{self, Config};
use rusqlite::types::Null;
use rusqlite::{Row, params};

use super::known::write_searched_moves;
use super::rows::row;
use super::{Shelf, Store, unsigned};
use crate::Position;
use crate::fault::{Fault, Result};
use crate::game::{Conflict, Searched, Summaries, Verdicts, conflicts};
use crate::rank::{Layout, Strip, Tally};

/// No record is larger, whatever its first bytes claim.
const MOST_RECORD_BYTES: usize = 1 << 28;

fn encoding() -> impl Config {
    config::standard().with_little_endian().with_fixed_int_encoding().with_limit::<MOST_RECORD_BYTES>()
}

fn checksum(shape: &str, record: &[u8]) -> u32 {
    crc32fast::hash(&[shape.as_bytes(), record].concat())
}

/// The verdicts in a record, if it passes its checksum.
pub(super) fn decode(name: &str, sealed: Option<u32>, record: &[u8]) -> Option<Verdicts> {
    sealed.filter(|&sealed| sealed == checksum(name, record))?;
    let ((p_positions, p_hooks), _) = bincode::decode_from_slice(record, encoding()).ok()?;
    Some(Verdicts { shape: name.parse().ok()?, p_positions, p_hooks }).filter(Verdicts::is_well_formed)
}

/// The strips that hold exactly the shape, turned either way, among these layouts with their finished widths.
pub(super) fn strips_of(shape: &Position, layouts: &[(Layout, u32)]) -> Vec<Strip> {
    let mut strips = Vec::new();
    for turned in [shape.clone(), shape.transposed()] {
        let holds = |(layout, width): &&(Layout, u32)| {
            *width >= turned.width() && layout.outline(turned.width()) == turned.rows()
        };
        strips.extend(layouts.iter().filter(holds).map(|(layout, _)| Strip::of(layout.clone(), turned.width())));
    }
    strips
}

/// Those of these names that are different layouts of the shape, turned either way.
pub(super) fn layouts_of(shape: &Position, names: &[String]) -> Vec<String> {
    let ways = [shape, &shape.transposed()];
    let holds = |layout: Layout| ways.iter().any(|way| layout.outline(way.width()) == way.rows());
    let mut names: Vec<String> = names.iter().filter(|name| name.parse().is_ok_and(holds)).cloned().collect();
    names.dedup();
    names
}

/// A row of `shapes`, with its verdicts.
#[derive(Clone, Debug)]
pub(crate) struct FinishedShape {
    pub(crate) verdicts: Verdicts,
    pub(crate) run_id: i64,
    /// The layouts that are known to have given this result: at most two.
    pub(crate) layouts: Vec<String>,
    pub(crate) has_positions: bool,
}

/// Stands in the column `layout` once a repair has had to forget it.
pub(super) const UNKNOWN_LAYOUT: &str = "unknown";

const SHAPES: &str =
    "SELECT shape, checksum, record, n_positions, n_p_positions, run_id, layout, second_layout, summary_only
                      FROM main.shapes LEFT JOIN main.shape_verdicts USING (shape)";

impl Store {
    /// Every finished shape, oldest first.
    pub(crate) fn shapes(&self) -> Result<Vec<FinishedShape>> {
        self.rows(&format!("{SHAPES} ORDER BY shapes.rowid"), [], |row| self.shape_of(row))
    }

    pub(super) fn verdicts(&self) -> Result<Vec<Verdicts>> {
        Ok(self.shapes()?.into_iter().map(|shape| shape.verdicts).collect())
    }

    pub(crate) fn count_shapes(&self) -> Result<u64> {
        Ok(self.rows("SELECT count(*) FROM main.shapes", [], |row| Ok(unsigned(row, 0)?))?.pop().unwrap_or(0))
    }

    /// The shape, if it was finished under this name, which is to say turned this way.
    pub(crate) fn finished_shape(&self, shape: &Position) -> Result<Option<FinishedShape>> {
        Ok(self.rows(&format!("{SHAPES} WHERE shape = ?"), [format!("{shape:#}")], |row| self.shape_of(row))?.pop())
    }

    /// The verdicts of a shape that is finished either way, turned as it is.
    pub(crate) fn verdicts_of(&self, shape: &Position) -> Result<Option<Verdicts>> {
        match self.finished_shape(shape)? {
            Some(finished) => Ok(Some(finished.verdicts)),
            None => Ok(self.finished_shape(&shape.transposed())?.map(|mirror| mirror.verdicts.transposed())),
        }
    }

    fn shape_of(&self, row: &Row) -> Result<FinishedShape> {
        let (name, record): (String, Vec<u8>) = (row.get(0)?, row.get(2).unwrap_or_default());
        let counts = (unsigned(row, 3)?, unsigned(row, 4)?);
        let verdicts = decode(&name, row.get(1).ok(), &record);
        let verdicts = verdicts.filter(|read| Some(counts) == read.shape.position_count().zip(Some(read.p_positions)));
        let verdicts =
            verdicts.ok_or_else(|| self.edited(&format!("the tables shapes and shape_verdicts disagree on {name}")))?;
        let names = [row.get::<_, Option<String>>(6)?, row.get(7)?].into_iter().flatten();
        let layouts: Vec<String> = names.filter(|name| name != UNKNOWN_LAYOUT).collect();
        if layouts.len() != layouts_of(&verdicts.shape, &layouts).len() {
            return Err(self.edited(&format!("the table shapes gives {name} a layout that cannot have computed it")));
        }
        Ok(FinishedShape { verdicts, run_id: row.get(5)?, layouts, has_positions: !row.get::<_, bool>(8)? })
    }

    /// What the tallies of a finished strip say of its shape, which may be turned the other way.
    pub(crate) fn tallied_shape(&self, shape: &Position, strip: &Strip, run_id: i64) -> Result<FinishedShape> {
        self.check_tallies(strip.layout(), 0)?;
        let tally = self.tally_past(strip.id(), None)?.up_to(strip.width());
        let finished = FinishedShape { has_positions: true, ..FinishedShape::tallied(shape, strip, tally, run_id)? };
        Some(finished)
            .filter(|it| it.verdicts.is_well_formed())
            .ok_or_else(|| self.impossible_row(Shelf::of(strip.id()).hooks))
    }
}

impl FinishedShape {
    /// From the tally of a whole strip, whose positions are not kept. The shape may be turned the other way.
    pub(crate) fn tallied(
        shape: &Position,
        strip: &Strip,
        Tally { counts, hooks: mut p_hooks }: Tally,
        run_id: i64,
    ) -> Result<Self> {
        p_hooks.sort_unstable();
        let verdicts = Verdicts { shape: Position::new(strip.outline())?, p_positions: counts.values().sum(), p_hooks };
        let verdicts = if verdicts.shape == *shape { verdicts } else { verdicts.transposed() };
        Ok(Self { verdicts, run_id, layouts: vec![strip.layout().to_string()], has_positions: false })
    }
}

/// Adds a finished shape. It must agree with every shape and board that is there already.
pub(crate) fn record_shape(store: &Store, shape: &FinishedShape) -> Result<()> {
    record_shapes(store, std::slice::from_ref(shape))
}

/// The same for several, at little more than the cost of one.
pub(crate) fn record_shapes(store: &Store, shapes: &[FinishedShape]) -> Result<()> {
    if shapes.is_empty() {
        return Ok(());
    }
    let mut all = store.verdicts()?;
    all.extend(shapes.iter().map(|shape| shape.verdicts.clone()));
    check_agreement(store, &all)?;
    shapes.iter().try_for_each(|shape| write_shape(store, shape))?;
    write_searched_moves(store, &Searched::new(all))
}

pub(super) fn write_shape(store: &Store, shape: &FinishedShape) -> Result<()> {
    let (verdicts, name) = (&shape.verdicts, format!("{:#}", shape.verdicts.shape));
    if store.finished_shape(&verdicts.shape)?.is_none() {
        let record = bincode::encode_to_vec((verdicts.p_positions, &verdicts.p_hooks), encoding());
        let record =
            record.map_err(|error| Fault::internal(format!("cannot encode the verdicts of {name}: {error}")))?;
        let counts = [verdicts.shape.position_count().unwrap_or(0), verdicts.p_positions].map(|count| count as i64);
        let layout = UNKNOWN_LAYOUT.to_owned();
        store.insert("shapes", row![name.clone(), counts[0], counts[1], shape.run_id, layout, Null, true])?;
        store.insert("shape_verdicts", row![name.clone(), checksum(&name, &record), record])?;
    }
    let confirm = "summary_only = summary_only AND NOT ?3, layout = coalesce(nullif(layout, ?4), ?2),
                   second_layout = coalesce(second_layout, CASE WHEN layout NOT IN (?2, ?4) THEN ?2 END)";
    for layout in &shape.layouts {
        store.update("shapes", confirm, "shape = ?1", params![name, layout, shape.has_positions, UNKNOWN_LAYOUT])?;
    }
    Ok(())
}

/// Fails unless these shapes, the oldest first, agree with each other and with the file's boards.
pub(super) fn check_agreement(store: &Store, shapes: &[Verdicts]) -> Result<()> {
    let disagree = |new: &Verdicts, other: String, about: String| {
        let (name, file) = (new.shape.short_name(), store.path.display());
        Err(Fault::Disagreement(format!("the result for {name} and that for {other} in {file} disagree on {about}")))
    };
    let longest = shapes.iter().map(|it| it.shape.width().max(it.shape.height())).max().unwrap_or(0);
    let mut boards: Summaries = store.summaries_where(|board| board.width() <= longest)?;
    boards.extend(store.unpacked(|board| board.width() <= longest)?);
    if let Some(Conflict { hook, shape, other }) = conflicts(&Vec::from_iter(shapes), &boards).into_iter().next() {
        let (board, bite) = hook.first_move();
        let other = other.map_or(board.to_string(), |other| shapes[other].shape.short_name());
        return disagree(&shapes[shape], other, format!("whether {bite} wins {board}"));
    }
    let mut counted = HashMap::<Position, &Verdicts>::new();
    for new in shapes {
        let old = counted.get(&new.shape).or_else(|| counted.get(&new.shape.transposed()));
        if let Some(old) = old.filter(|old| old.p_positions != new.p_positions) {
            return disagree(new, old.shape.short_name(), "the number of P-positions".into());
        }
        counted.insert(new.shape.clone(), new);
    }
    Ok(())
}
