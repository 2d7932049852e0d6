//! The OEIS's b-file: an index and a term on each line, and no gap in the index.

use std::io::Write;

use super::Cell;
use crate::fault::{Fault, Result};

/// The terms are held back, so that a refused sequence leaves no file that looks whole.
const MOST_BYTES: usize = 256 << 20;
/// Past this a real cannot hold every whole number.
const EXACT_REALS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub(crate) struct Bfile {
    lines: String,
    last_index: Option<i64>,
}

impl Bfile {
    pub(super) fn new(names: &[String]) -> Result<Self> {
        if names.len() != 2 {
            return Err(Fault::input(format!(
                "a b-file has two columns, the index and the term, but this table has {names:?}; \
                 choose two with a query, as in: chomp sql \"SELECT width, n_p_positions FROM boards \
                 WHERE height = 3 ORDER BY width\" --format bfile"
            )));
        }
        Ok(Self { lines: String::new(), last_index: None })
    }

    pub(super) fn row(&mut self, mut cells: impl Iterator<Item = Cell>) -> Result<()> {
        let [index, term] = [(); 2].map(|()| cells.next().unwrap_or(Cell::Null));
        let Some(index) = whole(&index).and_then(|digits| digits.parse::<i64>().ok()) else {
            return Err(refusal(format!("its index {} is not a whole number", shown(&index))));
        };
        match self.last_index {
            Some(last) if index <= last => {
                return Err(refusal(format!("index {index} follows {last}; give each index once, in rising order")));
            }
            Some(last) if index - 1 > last => {
                return Err(refusal(format!(
                    "its index has a gap from {last} to {index}; end the sequence at {last}, or supply term {}",
                    last + 1
                )));
            }
            _ => self.last_index = Some(index),
        }
        let term = whole(&term)
            .ok_or_else(|| refusal(format!("term {index} is {}, which is not an exact whole number", shown(&term))))?;
        self.lines += &format!("{index} {term}\n");
        if self.lines.len() > MOST_BYTES {
            return Err(refusal(format!("it passes {} MiB at term {index}; end it sooner", MOST_BYTES >> 20)));
        }
        Ok(())
    }

    pub(super) fn finish(self, out: &mut dyn Write) -> Result<()> {
        if self.lines.is_empty() {
            return Err(refusal("it has no terms".into()));
        }
        out.write_all(self.lines.as_bytes()).map_err(Fault::output)
    }
}

fn refusal(why: String) -> Fault {
    Fault::input(format!("this sequence makes no b-file: {why}"))
}

fn shown(cell: &Cell) -> String {
    if *cell == Cell::Null { "NULL".into() } else { format!("{:?}", cell.plain().chars().take(40).collect::<String>()) }
}

/// The digits of a whole number. Text holds those that are too large for SQL.
fn whole(cell: &Cell) -> Option<String> {
    match cell {
        Cell::Integer(value) => Some(value.to_string()),
        Cell::Real(value) if value.fract() == 0.0 && value.abs() < EXACT_REALS => Some((*value as i64).to_string()),
        Cell::Text(text) => {
            let digits = text.strip_prefix('-').unwrap_or(text);
            let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit()) && !digits.starts_with('0');
            (text == "0" || (is_plain && !digits.is_empty())).then(|| text.clone())
        }
        _ => None,
    }
}
