//! The strips of boards and those of shapes are kept alike, each kind in five tables of its own.

use crate::rank::StripId;

/// The names of those tables.
pub(crate) struct Shelf {
    pub(crate) strips: &'static str,
    pub(crate) finished: &'static str,
    pub(crate) counts: &'static str,
    pub(crate) hooks: &'static str,
    pub(crate) chunks: &'static str,
}

pub(crate) const SHELVES: [Shelf; 2] = [
    Shelf {
        strips: "strips",
        finished: "finished",
        counts: "strip_counts",
        hooks: "strip_two_blocks",
        chunks: "chunks",
    },
    Shelf {
        strips: "shape_strips",
        finished: "shape_finished",
        counts: "shape_strip_counts",
        hooks: "shape_strip_two_blocks",
        chunks: "shape_chunks",
    },
];

impl Shelf {
    pub(crate) fn of(strip: StripId) -> &'static Self {
        &SHELVES[usize::from(strip.is_shape())]
    }
}
