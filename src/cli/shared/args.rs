//! Arguments that mean the same in every command.

use std::time::Duration;

use super::console;
use crate::fault::{Fault, Result};
use crate::game::{Scope, TIMES};
use crate::store::Journal;
use crate::{Board, Position, Region};

pub(in crate::cli) const DEFAULT_MAX_POSITIONS: u64 = 10_000_000_000;

/// The boards that a command is about.
#[derive(Clone, Debug, clap::Args)]
pub(in crate::cli) struct RegionArgs {
    /// Every board that fits in HEIGHTxWIDTH, turned either way; 16 means 16x16, and several mean their union
    #[arg(value_name = "LIMIT", allow_negative_numbers = true)]
    limits: Vec<String>,
    /// Every board of at most N squares
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max_squares: Option<u32>,
}

impl RegionArgs {
    /// The region, if the user named one.
    pub(in crate::cli) fn region(&self) -> Result<Option<Region>> {
        if self.limits.is_empty() && self.max_squares.is_none() {
            return Ok(None);
        }
        Region::checked(&self.boards()?, self.max_squares).map(Some)
    }

    /// The same boards, whatever their size.
    pub(in crate::cli) fn scope(&self) -> Result<Option<Scope>> {
        let scope = Scope::new(&self.boards()?, self.max_squares()?);
        Ok((!scope.is_empty()).then_some(scope))
    }

    pub(in crate::cli) fn max_squares(&self) -> Result<Option<u32>> {
        match self.max_squares {
            Some(0) => Err(Fault::input("--max-squares must be at least 1")),
            squares => Ok(squares),
        }
    }

    /// The limits as they were named.
    pub(in crate::cli) fn boards(&self) -> Result<Vec<Board>> {
        Ok(rejoined(&self.limits).map(|limit| limit.parse()).collect::<Result<_, _>>()?)
    }

    /// The same for a command that also takes shapes.
    pub(in crate::cli) fn boards_and_shapes(&self) -> Result<(Vec<Board>, Vec<Position>)> {
        let (boards, shapes): (Vec<_>, _) = self.positions()?.into_iter().partition(Position::is_board);
        Ok((boards.iter().map(Board::around).collect(), shapes))
    }

    /// The region of those boards, if any are named, and the shapes.
    pub(in crate::cli) fn region_and_shapes(&self) -> Result<(Option<Region>, Vec<Position>)> {
        Region::and_shapes(self.positions()?, self.max_squares)
    }

    /// For a sheet, which takes lower rows in the place of the limits.
    pub(in crate::cli) fn lower_rows(&self) -> Result<Position> {
        if self.limits.is_empty() || self.max_squares.is_some() {
            return Err(Fault::input("a sheet takes the rows from the third on, as in: chomp plot sheet 100"));
        }
        Ok(self.limits.join(" ").parse()?)
    }

    fn positions(&self) -> Result<Vec<Position>> {
        rejoined(&self.limits).map(|limit| Ok(Position::from_limit(&limit)?)).collect()
    }
}

/// Mends `42^4, 4^29` and `10 x 42`, which the shell splits when it is not quoted.
fn rejoined(words: &[String]) -> impl Iterator<Item = String> {
    words.chunk_by(|one, next| one.ends_with(TIMES) || one.ends_with(',') || next.starts_with(TIMES)).map(<[_]>::concat)
}

/// Reads `512M`, `4G`, `1.5 GB` or `2GiB`. A bare letter is a power of 1000, the safer reading of a cap.
pub(crate) fn parse_size(text: &str) -> Result<u64, String> {
    let size = text.trim().parse::<bytesize::ByteSize>().ok().filter(|size| size.as_u64() > 0);
    size.map(|size| size.as_u64()).ok_or_else(|| "write a size above zero, such as 512M or 4G".into())
}

/// Reads `1e10`, `2.5e9` or `5000000`.
pub(in crate::cli) fn parse_positions(text: &str) -> Result<u64, String> {
    let count = text.trim().parse::<f64>().ok().filter(|count| (1.0..=1e18).contains(count) && count.fract() == 0.0);
    count
        .map(|count| count as u64)
        .ok_or_else(|| "write a whole number from 1 to 1e18, such as 5000000 or 2.5e9".into())
}

/// Reads `8h`, `90m`, `1h 30m` or `1.5h`.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    // To the parser a capital M is a month, which nobody means here.
    let duration = humantime::parse_duration(&text.to_lowercase()).ok().filter(|duration| !duration.is_zero());
    duration.ok_or_else(|| "write a time above zero with its unit, such as 45s, 90m or 8h".into())
}

/// Speaks up before a database is made with a write-ahead log where other machines may open it.
pub(in crate::cli) fn warn_of_network(database: &std::path::Path, journal: Option<Journal>) {
    if let Some(kind) = crate::store::log_on_network(database, journal) {
        console::say(format_args!(
            "warning: {} is on a network file system ({kind}), and gets a write-ahead log. Opening it from two \
             machines at once can then give wrong answers or damage it; add --journal rollback to make that safe",
            database.display()
        ));
    }
}
