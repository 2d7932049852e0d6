//! The finished shapes, and their verdicts on first moves.

use bincode::config::{self, Config};
use rusqlite::{OptionalExtension, Row, params};

use super::known::write_searched_moves;
use super::{Store, unsigned};
use crate::fault::{Fault, Result};
use crate::game::{Hook, Searched, Summaries, Verdicts};
use crate::rank::{Layout, Strip};
use crate::{Board, Position};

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

/// A row of `shapes`, with its verdicts.
#[derive(Clone, Debug)]
pub(crate) struct FinishedShape {
    pub(crate) verdicts: Verdicts,
    pub(crate) run_id: i64,
    /// The layouts that have given this result: one, or two.
    pub(crate) layouts: Vec<String>,
    pub(crate) has_positions: bool,
}

const SHAPES: &str =
    "SELECT shape, checksum, record, n_positions, n_p_positions, run_id, layout, second_layout, summary_only
                      FROM main.shapes LEFT JOIN main.shape_verdicts USING (shape)";

impl Store {
    /// Every finished shape, oldest first.
    pub(crate) fn shapes(&self) -> Result<Vec<FinishedShape>> {
        if self.format()? < 2 {
            return Ok(Vec::new());
        }
        let mut query = self.db.prepare_cached(&format!("{SHAPES} ORDER BY shapes.rowid"))?;
        query.query_and_then([], |row| self.shape_of(row))?.collect()
    }

    pub(super) fn count_shapes(&self) -> Result<u64> {
        if self.format()? < 2 {
            return Ok(0);
        }
        Ok(self.db.prepare_cached("SELECT count(*) FROM main.shapes")?.query_row([], |row| unsigned(row, 0))?)
    }

    /// The shape, if it was finished under this name, which is to say turned this way.
    pub(crate) fn finished_shape(&self, shape: &Position) -> Result<Option<FinishedShape>> {
        if self.format()? < 2 {
            return Ok(None);
        }
        let mut query = self.db.prepare_cached(&format!("{SHAPES} WHERE shape = ?"))?;
        query.query_row([format!("{shape:#}")], |row| Ok(self.shape_of(row))).optional()?.transpose()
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
        Ok(FinishedShape {
            verdicts: verdicts
                .ok_or_else(|| self.edited(&format!("the tables shapes and shape_verdicts disagree on {name}")))?,
            run_id: row.get(5)?,
            layouts: [row.get::<_, Option<String>>(6)?, row.get(7)?].into_iter().flatten().collect(),
            has_positions: !row.get::<_, bool>(8)?,
        })
    }

    /// What the tallies of a finished strip say of its shape, which may be turned the other way.
    pub(crate) fn tallied_shape(&self, shape: &Position, strip: &Strip, run_id: i64) -> Result<FinishedShape> {
        self.check_tallies(strip.layout(), 0)?;
        let values = params![strip.id(), strip.width()];
        let sum = "SELECT coalesce(sum(n_p_positions), 0) FROM shape_strip_counts WHERE strip = ? AND width <= ?";
        let p_positions = self.db.query_row(sum, values, |row| unsigned(row, 0))?;
        let mut query = self.db.prepare_cached(
            "SELECT top_width, top_rows, low_width, low_rows FROM shape_strip_two_blocks
             WHERE strip = ? AND top_width <= ? ORDER BY 1, 2, 3, 4",
        )?;
        let hook = |row: &Row| {
            Ok(Hook { top_width: row.get(0)?, top_rows: row.get(1)?, low_width: row.get(2)?, low_rows: row.get(3)? })
        };
        let p_hooks = query.query_map(values, hook)?.collect::<Result<_, _>>()?;
        let verdicts = Verdicts { shape: Position::new(strip.outline())?, p_positions, p_hooks };
        if !verdicts.is_well_formed() {
            return Err(self.edited("the table shape_strip_two_blocks has an impossible row"));
        }
        let verdicts = if verdicts.shape == *shape { verdicts } else { verdicts.transposed() };
        Ok(FinishedShape { verdicts, run_id, layouts: vec![strip.layout().to_string()], has_positions: true })
    }
}

/// Adds a finished shape. It must agree with every shape and board that is there already.
pub(crate) fn record_shape(store: &Store, shape: &FinishedShape) -> Result<()> {
    record_shapes(store, std::slice::from_ref(shape))
}

/// The same for several, at little more than the cost of one.
pub(crate) fn record_shapes(store: &Store, shapes: &[FinishedShape]) -> Result<()> {
    let Some(reach) = shapes
        .iter()
        .map(|it| Board::around(&it.verdicts.shape).landscape())
        .reduce(|one, other| Board::of(one.height().max(other.height()), one.width().max(other.width())))
    else {
        return Ok(());
    };
    let boards = store.summaries_up_to(reach.height(), reach.width())?;
    let mut all: Vec<Verdicts> = store.shapes()?.into_iter().map(|shape| shape.verdicts).collect();
    for shape in shapes {
        check_agreement(store, &shape.verdicts, &all, &boards)?;
        write_shape(store, shape)?;
        all.push(shape.verdicts.clone());
    }
    write_searched_moves(store, &Searched::new(all))
}

pub(super) fn write_shape(store: &Store, shape: &FinishedShape) -> Result<()> {
    let (verdicts, name) = (&shape.verdicts, format!("{:#}", shape.verdicts.shape));
    if store.finished_shape(&verdicts.shape)?.is_none() {
        let record = bincode::encode_to_vec((verdicts.p_positions, &verdicts.p_hooks), encoding());
        let record =
            record.map_err(|error| Fault::Internal(format!("cannot encode the verdicts of {name}: {error}")))?;
        let counts = [verdicts.shape.position_count().unwrap_or(0), verdicts.p_positions].map(|count| count as i64);
        let row = params![name, counts[0], counts[1], shape.run_id, shape.layouts.first()];
        store.db.execute("INSERT INTO shapes VALUES (?, ?, ?, ?, ?, NULL, 1)", row)?;
        store.db.execute(
            "INSERT OR REPLACE INTO shape_verdicts VALUES (?, ?, ?)",
            params![name, checksum(&name, &record), record],
        )?;
    }
    let confirm = "UPDATE shapes SET summary_only = summary_only AND NOT ?3,
                       second_layout = coalesce(second_layout, nullif(?2, layout)) WHERE shape = ?1";
    shape
        .layouts
        .iter()
        .try_for_each(|layout| store.db.execute(confirm, params![name, layout, shape.has_positions]).map(drop))?;
    Ok(())
}

fn check_agreement(store: &Store, new: &Verdicts, shapes: &[Verdicts], boards: &Summaries) -> Result<()> {
    let disagree = |other: String, about: String| {
        let (name, file) = (new.shape.short_name(), store.path.display());
        Err(Fault::Disagreement(format!(
            "the new result for {name} and that for {other} in {file} disagree on {about}"
        )))
    };
    let wins = |hook: Hook| {
        let (board, bite) = hook.landscape().first_move();
        format!("whether {bite} wins {board}")
    };
    let mirror = new.shape.transposed();
    for old in shapes {
        if let Some(hook) = new.conflict_with(old) {
            return disagree(old.shape.short_name(), wins(hook));
        } else if (old.shape == new.shape || old.shape == mirror) && old.p_positions != new.p_positions {
            return disagree(old.shape.short_name(), "the number of P-positions".into());
        }
    }
    new.conflict_with_boards(boards).map_or(Ok(()), |hook| disagree(hook.first_move().0.to_string(), wins(hook)))
}
