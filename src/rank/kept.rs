//! A strip whose nim-values are stored. A class is all its positions of one nim-value.

use super::{Intervals, Strip, StripId};
use crate::Position;

/// Which positions some chunks list.
#[derive(Clone, Copy)]
pub(crate) enum ChunksOf<'a> {
    /// Its P-positions.
    Strip(StripId),
    /// Those that have this nim-value.
    Class(&'a Kept, u32),
}

impl<T: Into<StripId>> From<T> for ChunksOf<'_> {
    fn from(strip: T) -> Self {
        Self::Strip(strip.into())
    }
}

/// The classes of its lowest values are stored, each packed as P-positions are.
#[derive(Clone, Debug)]
pub(crate) struct Kept {
    pub(crate) strip: Strip,
    /// How many classes are stored, and how many positions they hold.
    pub(crate) values: u32,
    pub(crate) valued: u64,
}

impl Kept {
    pub(crate) fn new(strip: Strip) -> Self {
        Self { strip, values: 0, valued: 0 }
    }

    /// Unlike the id of its strip, this depends on the width.
    pub(crate) fn key_of(strip: &Strip) -> StripId {
        StripId::named(&format!("{} {}", strip.layout(), strip.width()))
    }

    pub(crate) fn key(&self) -> StripId {
        Self::key_of(&self.strip)
    }

    /// What the checksums of a class's chunks cover, so that a chunk filed under another value shows.
    pub(crate) fn class_key(&self, value: u32) -> StripId {
        StripId::of_key(self.key().key() + u64::from(value))
    }

    /// The ranks that the chunks of a class cover: all, or none.
    pub(crate) fn finished(&self, value: u32) -> Intervals {
        (value < self.values).then(|| 0..self.strip.end()).into_iter().collect()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.valued + 1 == self.strip.end()
    }

    /// Whether it has the value of all that fits in these rows, turned one way or the other.
    pub(crate) fn covers(&self, rows: &[u32]) -> bool {
        self.is_finished() && Position::new(rows).is_ok_and(|limit| limit.fits_either_way(self.strip.outline()))
    }
}
