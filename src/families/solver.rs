//! Proves the families within a limit one by one, each after its options.

use std::sync::Arc;

use super::follow::Start;
use super::{Family, Pattern};
use crate::fault::{Fault, Result};
use crate::interrupt::Interrupt;
use crate::rank::{Layout, Strip};
use crate::{Position, machine, words};

const MOST_FAMILIES: u64 = 1_000_000;
/// One third row of n needs 0.41 n second rows at once, each with 0.71 n bits. The rest is room to grow.
const BYTES_PER_SQUARED_THIRD_ROW: f64 = 0.042;
/// With its entry in a table.
const BYTES_PER_FAMILY: u64 = 250;
const BASE_BYTES: u64 = 12_000_000;

/// What a proof may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// A family that needs a longer second row is left unproved.
    pub(crate) second_row: u32,
    pub(crate) memory: u64,
}

impl Limits {
    pub(crate) const USUAL_SECOND_ROW: u32 = Position::MAX_SIDE;
    const MOST_SECOND_ROW: u32 = 1_000_000_000;

    pub(crate) fn new(second_row: Option<u64>, memory: Option<u64>) -> Result<Self> {
        let second_row = second_row.unwrap_or(Self::USUAL_SECOND_ROW.into());
        if !(1..=Self::MOST_SECOND_ROW.into()).contains(&second_row) {
            let most = words::count(Self::MOST_SECOND_ROW.into());
            return Err(Fault::input(format!("the longest second row to try must be from 1 to {most}")));
        }
        let memory = memory.map_or_else(machine::default_memory, |asked| asked.min(machine::usable_memory()));
        Ok(Self { second_row: second_row as u32, memory })
    }
}

pub(crate) struct Solver {
    /// The lower rows. A bite lowers their rank, and rank 0 is the family of two rows.
    pub(super) strip: Strip,
    limits: Limits,
    /// By rank. `None` is not proved.
    pub(super) families: Vec<Option<Arc<Family>>>,
    bytes: u64,
    /// With one lower row, the options of each family are all the earlier ones. So it goes on from where the last stopped.
    carried: Option<Start>,
    keeps_leads: bool,
}

impl Solver {
    /// For every family whose lower rows fit in these.
    pub(crate) fn new(lower_rows: &Position, limits: Limits) -> Result<Self> {
        let Some(count) = lower_rows.position_count().filter(|&count| count <= MOST_FAMILIES) else {
            let (name, most) = (lower_rows.short_name(), words::count(MOST_FAMILIES));
            return Err(Fault::input(format!(
                "more than {most} families have lower rows within {name}, and that is the limit; name fewer or shorter rows"
            )));
        };
        let is_one_row = lower_rows.height() == 1;
        let strip = Strip::of(Layout::by_rows(lower_rows), lower_rows.width());
        let (bytes, carried) = (BASE_BYTES + count * BYTES_PER_FAMILY, is_one_row.then(Start::new));
        let solver = Self { strip, limits, families: Vec::new(), bytes, carried, keeps_leads: !is_one_row };
        let third_row = if is_one_row { lower_rows.width().min(limits.second_row) } else { 0 };
        solver.require_room((BYTES_PER_SQUARED_THIRD_ROW * f64::from(third_row).powi(2)) as u64)?;
        Ok(solver)
    }

    /// Then each family can say its offsets before its start too.
    pub(super) fn keeping_leads(self) -> Self {
        Self { keeps_leads: true, ..self }
    }

    /// The share of the work that is done, from 0 to 1. A later family takes longer.
    pub(crate) fn progress(&self) -> f64 {
        (self.families.len() as f64 / self.strip.end() as f64).powi(2)
    }

    /// The lower rows of the next family, in lexicographic order, with its pattern if that is proved.
    pub(crate) fn next(&mut self, interrupt: &Interrupt) -> Result<Option<(Position, Option<&Pattern>)>> {
        if self.families.is_empty() {
            self.prove(&[], interrupt)?;
        }
        let rank = Some(self.families.len() as u64).filter(|&rank| rank < self.strip.end());
        let Some(lower_rows) = rank.and_then(|rank| self.strip.position(rank)) else { return Ok(None) };
        self.prove(lower_rows.rows(), interrupt)?;
        Ok(Some((lower_rows, self.families.last().and_then(Option::as_deref).map(|family| &family.pattern))))
    }

    fn prove(&mut self, lower_rows: &[u32], interrupt: &Interrupt) -> Result<()> {
        interrupt.check()?;
        let (third_row, carries) = (lower_rows.first().copied().unwrap_or(0), self.carried.is_some());
        let Some(mut start) = self.carried.take().or_else(|| self.start_of(lower_rows)) else {
            self.families.push(None);
            return Ok(());
        };
        let look_up = |bytes| interrupt.check().and_then(|()| self.require_room(bytes));
        let followed = start.follow(third_row..=self.limits.second_row, carries, look_up)?;
        let family = followed.map(|(mut family, reached)| {
            let first_top_row = family.top_row(third_row);
            if !self.keeps_leads {
                family.lead = Vec::new();
            }
            let family = Arc::new(family);
            if carries {
                start.inherit(third_row, first_top_row);
                start.taken.add(Arc::clone(&family), reached);
                self.carried = Some(start);
            }
            family
        });
        self.bytes += family.as_deref().map_or(0, Family::bytes);
        self.families.push(family);
        self.require_room(0)
    }

    /// `None` if an option is not proved.
    fn start_of(&self, lower_rows: &[u32]) -> Option<Start> {
        let mut start = Start::new();
        for (row, kept, rank) in options(&self.strip, lower_rows) {
            let option = self.families[rank].as_ref()?;
            if row == 0 {
                start.inherit(kept, option.top_row(kept));
            }
            start.taken.add(Arc::clone(option), lower_rows[0]);
        }
        Some(start)
    }

    fn require_room(&self, more: u64) -> Result<()> {
        let (needed, allowed) = (self.bytes + more, self.limits.memory);
        if needed > allowed { Err(Fault::NoRoomForFamilies { needed, allowed }) } else { Ok(()) }
    }
}

/// Each bite in the lower rows: its row among them, from 0; the length that it leaves there; and the rank of what is left.
pub(super) fn options(strip: &Strip, lower_rows: &[u32]) -> impl Iterator<Item = (usize, u32, usize)> {
    let rank = strip.rank(lower_rows);
    // The later rows are clipped too, and the longer the length that is left, the fewer they are.
    (0..lower_rows.first().copied().unwrap_or(0)).rev().flat_map(move |kept| {
        (0..lower_rows.partition_point(|&length| length > kept)).rev().scan(rank, move |rank, row| {
            let level = strip.height() - row;
            *rank -= strip.slice_start(level, lower_rows[row]) - strip.slice_start(level, kept);
            Some((row, kept, *rank as usize))
        })
    })
}
