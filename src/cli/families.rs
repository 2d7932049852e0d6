//! `chomp table families`.

use super::shared::args::parse_size;
use super::shared::console;
use super::shared::progress::Meter;
use crate::families::{Limits, Solver};
use crate::fault::Result;
use crate::interrupt::Interrupt;
use crate::report::kinds::{require_format_for_families, write_families};
use crate::report::table::Style;
use crate::{Error, Position, words};

#[derive(Debug, clap::Args)]
pub(super) struct Families {
    /// The rows from the third on: 500 for one row of 500, 2x45 for two rows of 45, or row lengths such as 6,3
    #[arg(required = true)]
    lower_rows: Vec<String>,
    /// Leave a family unproved if it needs a longer second row [default: 1000000]
    #[arg(long, value_name = "N")]
    max_second_row: Option<u64>,
    /// The most memory to use, such as 4G [default: half of what the process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

impl Families {
    pub(super) fn run(self, style: Style) -> Result<()> {
        let (limit, limits) =
            (self.lower_rows.join(" ").parse::<Position>()?, Limits::new(self.max_second_row, self.memory)?);
        require_format_for_families(&limit, &style)?;
        let (mut solver, mut families, meter) = (Solver::new(&limit, limits)?, Vec::new(), Meter::new());
        while let Some((lower_rows, pattern)) = solver.next(&Interrupt::default())? {
            let pattern = pattern.cloned();
            meter.show(solver.progress(), || format!("at the lower rows {lower_rows:#}"));
            families.push((lower_rows, pattern));
        }
        drop((meter, solver));
        console::stream(|out| write_families(out, (&limit, limits.second_row), &families, style))?;
        let mut unproved = families.iter().filter(|(_, pattern)| pattern.is_none());
        let Some((first, _)) = unproved.next() else { return Ok(()) };
        Err(Error::NotSolved(format!(
            "{} of the {} families, the first of them {first:#}, are not proved by second rows up to {}; raise --max-second-row",
            words::count(1 + unproved.count() as u64),
            words::count(families.len() as u64),
            words::count(limits.second_row.into())
        ))
        .into())
    }
}
