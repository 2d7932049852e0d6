//! A work folder: the P-positions of one strip, for as long as something still reads them.

mod book;
mod files;
mod tiles;

pub(in crate::run) use book::Begun;
pub(super) use book::Book;
pub(crate) use book::progress_in;
pub(in crate::run) use files::{Brief, Place};
pub(super) use tiles::BYTES_PER_TILE;
