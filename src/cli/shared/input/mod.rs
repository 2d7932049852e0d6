//! Positions and queries as people type and save them.

mod arguments;
mod cells;
mod file;
mod header;
#[cfg(test)]
mod tests;
mod text;

pub(in crate::cli) use arguments::from_arguments;
pub(in crate::cli) use file::PositionFile;
pub(in crate::cli) use text::Text;
