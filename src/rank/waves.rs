//! Cuts a strip into pieces, and orders them in waves.
//!
//! Take the first few rows of a position, and of each the squares past a short length. All positions that agree in those
//! squares are a *piece*, which is one range of ranks. The number of those squares is its *wave*.
//!
//! ```text
//! . . . # # # #      three rows count, and a length of 3 is short
//! . . . # #          this piece is in wave 6
//! . . .
//! . .
//! ```
//!
//! A bite either stays in the piece or lowers the wave. So the pieces of one wave need only earlier waves.

use std::ops::Range;

use super::{Block, Strip};

/// With no rows, the whole strip is one piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bincode::Encode, bincode::Decode)]
pub(crate) struct Waves {
    pub(crate) rows: u32,
    /// Without it, most pieces would be tiny.
    pub(crate) short: u32,
}

impl Waves {
    pub(crate) const NONE: Self = Self { rows: 0, short: 0 };

    /// The last two parts are always swept together.
    pub(crate) fn most_rows(strip: &Strip) -> u32 {
        strip.layout().height().saturating_sub(if strip.layout().leg_width() > 0 { 1 } else { 2 })
    }

    pub(crate) fn count(self, strip: &Strip) -> u32 {
        1 + self.past_short(strip.outline()).sum::<u32>()
    }

    fn past_short(self, rows: &[u32]) -> impl Iterator<Item = u32> {
        rows.iter().take(self.rows as usize).map(move |row| row.saturating_sub(self.short))
    }

    /// In the order of their ranks. Past the last wave there are none.
    pub(crate) fn pieces(self, strip: &Strip, wave: u32) -> Vec<Range<u64>> {
        let mut pieces = Vec::new();
        self.add_pieces(strip, (strip.root(), 0), self.rows, wave, &mut pieces);
        pieces
    }

    /// Those of a block, at its first rank, that have so many squares in so many more rows.
    fn add_pieces(
        self,
        strip: &Strip,
        (block, start): (Block, u64),
        rows: u32,
        squares: u32,
        to: &mut Vec<Range<u64>>,
    ) {
        if squares == 0 {
            let last = if rows == 0 { block.cap } else { block.cap.min(self.short) };
            to.push(start..start + strip.block(block.level, last));
        } else if rows > 0 {
            for row in self.short + squares.div_ceil(rows)..=block.cap.min(self.short + squares) {
                let slice = (strip.inner(block.level, row), start + strip.slice_start(block.level, row));
                self.add_pieces(strip, slice, rows - 1, squares - (row - self.short), to);
            }
        }
    }

    /// No later wave has a bite into the piece of this rank. Undoing a bite raises one run of equal rows, at most to
    /// the row above it.
    pub(crate) fn last_read(self, strip: &Strip, rank: u64) -> u32 {
        let rows = &mut [0; Strip::MAX_HEIGHT as usize][..self.rows as usize];
        strip.unrank_in(strip.height(), rank, rows);
        rows.iter_mut().for_each(|row| *row = row.saturating_sub(self.short));
        let (mut above, mut reach) = (strip.width().saturating_sub(self.short), 0);
        for run in rows.chunk_by(|a, b| a == b) {
            (reach, above) = (reach.max(run.len() as u32 * (above - run[0])), run[0]);
        }
        rows.iter().sum::<u32>() + reach
    }

    /// The same, put off a little so that few files hold all the pieces: the longer a piece lives, and the more tasks
    /// write files of their own, the more.
    pub(crate) fn last_kept(self, strip: &Strip, (wave, rank): (u32, u64), tasks: usize) -> u32 {
        let (last, fineness) = (self.last_read(strip, rank), (256 / tasks).clamp(1, 16) as u32);
        last.next_multiple_of(1 << ((last - wave) / fineness).max(1).ilog2())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Position;
    use crate::rank::every_strip;
    use crate::reference::positions_within;

    #[test]
    fn the_pieces_share_out_the_strip_and_a_bite_leads_to_the_same_piece_or_to_an_earlier_one_that_is_still_kept() {
        for shape in ["7^5", "7,7,5,4,2,2,1"].map(|shape| shape.parse::<Position>().unwrap()) {
            for (strip, short) in every_strip(&shape).iter().flat_map(|strip| [0, 2, 5, 9].map(|it| (strip, it))) {
                for waves in (0..=Waves::most_rows(strip)).map(|rows| Waves { rows, short }) {
                    let mut places = vec![None; strip.end() as usize];
                    for wave in 0..waves.count(strip) {
                        assert!(!waves.pieces(strip, wave).is_empty());
                        for (piece, ranks) in waves.pieces(strip, wave).into_iter().enumerate() {
                            assert!(ranks.into_iter().all(|it| places[it as usize].replace((wave, piece)).is_none()));
                        }
                    }
                    assert!(waves.pieces(strip, waves.count(strip)).is_empty());
                    for position in positions_within(&shape) {
                        let place = places[strip.rank(position.rows()) as usize].unwrap();
                        for left in position.bites().map(|bite| strip.rank(position.after(bite).unwrap().rows())) {
                            let earlier = places[left as usize].unwrap();
                            assert!(earlier == place || earlier.0 < place.0);
                            assert!(waves.last_read(strip, left) >= place.0, "{waves:?} {position}");
                            assert!(waves.last_kept(strip, (earlier.0, left), 200) >= place.0);
                        }
                    }
                }
            }
        }
    }
}
