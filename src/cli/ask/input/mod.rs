//! Positions and queries as people type and save them.

mod arguments;
mod cells;
mod file;
mod header;
#[cfg(test)]
mod tests;
mod text;

pub(super) use arguments::from_arguments;
pub(super) use file::PositionFile;
pub(super) use text::Text;
