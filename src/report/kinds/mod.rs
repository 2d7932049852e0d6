//! What each kind of table holds.

mod boards;
mod families;
mod grid;
mod known;
mod nim_values;
mod positions;

pub(crate) use boards::BoardTable;
pub(crate) use families::{require_format_for_families, write_families};
pub(crate) use known::write_known;
pub(crate) use nim_values::write_nim_values;
pub(super) use positions::p_positions;
pub(crate) use positions::{write_p_positions, write_replies};

use crate::fault::Fault;

fn no_sequence() -> Fault {
    Fault::input(
        "a table of moves is no sequence of numbers; write counts or nim-values as a b-file, \
         or choose two columns with `chomp sql`",
    )
}
