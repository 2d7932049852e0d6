//! The value of every position of a small batch, in memory.

use std::sync::Mutex;

use super::{BySize, GoOn, Measure, Sweeps, remoteness, zeros};
use crate::Position;
use crate::engine::{Found, Sizes, Threads, locked};
use crate::fault::{Fault, Result};
use crate::rank::{Layout, Strip};
use crate::sweep::Kernel;

enum Order {
    Strip(Strip),
    BySize(BySize),
}

pub(crate) struct Table {
    order: Order,
    /// By rank.
    values: Vec<u16>,
}

impl Table {
    /// For a strip of fewer than 65,536 squares.
    pub(crate) fn of_nim_values(strip: Strip, means: (&Threads, Kernel, Sizes), go_on: GoOn) -> Result<Self> {
        let (values, mut left) = (Mutex::new(zeros(strip.end())?), strip.end() - 1);
        let mut sweeps = Sweeps::new(strip.clone());
        while left > 0 {
            go_on()?;
            let value = sweeps.next_value() as u16;
            let note = |found: &Found| {
                let values = &mut locked(&values)[found.origin as usize..];
                found.offsets.iter().for_each(|&offset| values[offset as usize] = value);
            };
            left -= sweeps.sweep(means, None, &note, &|| false)?.ok_or(Fault::Interrupted)?.positions;
        }
        let values = std::mem::take(&mut *locked(&values));
        Ok(Self { order: Order::Strip(strip), values })
    }

    /// For a shape of fewer than 16,000 squares.
    pub(crate) fn of_remoteness(shape: &Position, go_on: GoOn) -> Result<Self> {
        let turned = if shape.height() > shape.width() { shape.transposed() } else { shape.clone() };
        let strip = Strip::of(Layout::by_rows(&turned), turned.width());
        Ok(Self { values: remoteness::solve(&strip, go_on)?, order: Order::Strip(strip) })
    }

    /// For all positions of at most so many squares.
    pub(crate) fn by_size(squares: u32, measure: Measure, go_on: GoOn) -> Result<Self> {
        let order = BySize::new(squares);
        Ok(Self { values: order.solve(measure, go_on)?, order: Order::BySize(order) })
    }

    /// `None` unless it holds the position, turned one way or the other.
    pub(crate) fn get(&self, position: &Position) -> Option<u32> {
        let rank = match &self.order {
            Order::BySize(order) => (position.squares() <= order.squares.into()).then(|| order.rank(position.rows())),
            Order::Strip(strip) => strip.rank_either_way(position),
        };
        Some(self.values[rank? as usize].into())
    }

    pub(crate) fn bytes(&self) -> u64 {
        size_of_val(self.values.as_slice()) as u64
    }
}
