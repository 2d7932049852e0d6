//! Positions and queries as people type and save them.
//!
//! `file` leads a `text` through `header` (which line names the columns) and `columns` (which of them hold the
//! position) to `table` and `cells` (the position on each line).

mod arguments;
mod cells;
mod columns;
mod file;
mod header;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub(in crate::cli) use arguments::from_arguments;
pub(in crate::cli) use file::PositionFile;
pub(in crate::cli) use text::Text;
