//! The options that mean the same wherever a table or figure is written, or a long run is made.

mod caption;
mod figure;
mod run;
mod table;

pub(in crate::cli) use figure::FigureArgs;
pub(in crate::cli) use run::RunArgs;
pub(in crate::cli) use table::TableArgs;

use crate::fault::{Fault, Result};

/// Refuses the first of these flags that was given. `why` follows its name.
pub(in crate::cli) fn refuse_any<const N: usize>(flags: [(&str, bool); N], why: &str) -> Result<()> {
    flags
        .into_iter()
        .find(|(_, is_given)| *is_given)
        .map_or(Ok(()), |(flag, _)| Err(Fault::input(format!("{flag} {why}"))))
}
