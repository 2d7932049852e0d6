//! Positions and queries as people type and save them.
//!
//! A file goes from `text` (its lines) through `header` (which line names the columns) and `columns` (which of
//! them hold the position) to `table` and `cells` (the position on each line). `file` leads it through.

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
