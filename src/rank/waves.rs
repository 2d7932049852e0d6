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
    /// So many of those rows, the last, count only past a greater length. They cut up just the largest pieces.
    pub(crate) last_rows: u32,
    pub(crate) last_short: u32,
}

impl Waves {
    pub(crate) const NONE: Self = Self::new(0, 0);

    pub(crate) const fn new(rows: u32, short: u32) -> Self {
        Self { rows, short, last_rows: 0, last_short: short }
    }

    /// With so many more rows, which count past this length.
    pub(crate) fn cut_finer(self, rows: u32, short: u32) -> Self {
        Self { rows: self.rows + rows, last_rows: rows, last_short: short.max(self.short), ..self }
    }

    /// The greatest length that is short in this row, from 0. In a row that does not count, any is.
    pub(crate) fn short_in(self, row: usize) -> u32 {
        match self.rows.checked_sub(row as u32) {
            None | Some(0) => u32::MAX,
            Some(left) if left <= self.last_rows => self.last_short,
            Some(_) => self.short,
        }
    }

    /// How many of the first rows are not short. They are those that a piece fixes.
    pub(crate) fn long_rows(self, rows: impl IntoIterator<Item = u32>) -> usize {
        rows.into_iter().enumerate().take_while(|&(row, length)| length > self.short_in(row)).count()
    }

    /// The last two parts are always swept together.
    pub(crate) fn most_rows(strip: &Strip) -> u32 {
        strip.layout().height().saturating_sub(if strip.layout().leg_width() > 0 { 1 } else { 2 })
    }

    pub(crate) fn count(self, strip: &Strip) -> u32 {
        1 + (0..self.rows as usize).map(|row| self.squares(row..row + 1, strip.outline()[row])).sum::<u32>()
    }

    /// Those that count, if these rows all have this length.
    fn squares(self, rows: Range<usize>, length: u32) -> u32 {
        rows.map(|row| length.saturating_sub(self.short_in(row))).sum()
    }

    /// In the order of their ranks. Past the last wave there are none.
    pub(crate) fn pieces(self, strip: &Strip, wave: u32) -> Vec<Range<u64>> {
        let mut pieces = Vec::new();
        self.add_pieces(strip, (strip.root(), 0), 0, wave, &mut pieces);
        pieces
    }

    /// Those of a block, at its first rank, that have so many squares from this row on.
    fn add_pieces(
        self,
        strip: &Strip,
        (block, start): (Block, u64),
        row: usize,
        squares: u32,
        to: &mut Vec<Range<u64>>,
    ) {
        let short = self.short_in(row);
        if squares == 0 {
            return to.push(start..start + strip.block(block.level, block.cap.min(short)));
        }
        let lengths = short.saturating_add(1)..=block.cap.min(short.saturating_add(squares));
        for length in lengths.filter(|&length| self.squares(row..self.rows as usize, length) >= squares) {
            let slice = (strip.inner(block.level, length), start + strip.slice_start(block.level, length));
            self.add_pieces(strip, slice, row + 1, squares - (length - short), to);
        }
    }

    /// No later wave has a bite into the piece of this rank. Undoing a bite raises one run of equal rows, at most to
    /// the row above it.
    pub(crate) fn last_read(self, strip: &Strip, rank: u64) -> u32 {
        let rows = &mut [0; Strip::MAX_HEIGHT as usize][..self.rows as usize];
        strip.unrank_in(strip.height(), rank, rows);
        // In some position of the piece, the short rows are all as long as the first can be.
        let long = self.long_rows(rows.iter().copied());
        let longest_short = self.short_in(long).min(long.checked_sub(1).map_or(strip.width(), |last| rows[last]));
        rows[long..].fill(longest_short);
        let (mut first, mut above, mut wave, mut reach) = (0, strip.width(), 0, 0);
        for run in rows.chunk_by(|a, b| a == b) {
            let [own, raised] = [run[0], above].map(|length| self.squares(first..first + run.len(), length));
            (first, above, wave, reach) = (first + run.len(), run[0], wave + own, reach.max(raised - own));
        }
        wave + reach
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
                let most = Waves::most_rows(strip);
                let finer = (1..most).map(|rows| Waves::new(rows, short).cut_finer((most - rows).min(2), 4));
                for waves in (0..=most).map(|rows| Waves::new(rows, short)).chain(finer) {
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
