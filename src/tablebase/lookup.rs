//! Finds positions among the P-positions of one strip, stored or in memory.

use std::borrow::Cow;
use std::ops::Range;

use crate::fault::Result;
use crate::rank::Strip;
use crate::store::Store;
use crate::sweep::{Bands, Kernel};
use crate::{Bite, Board, Position};

/// Whether the board fits in the strip without turning.
pub(super) fn stands_in(board: Board, strip: &Strip) -> bool {
    board.height() as usize <= strip.height() && board.width() <= strip.width()
}

pub(super) fn fits_in(board: Board, strip: &Strip) -> bool {
    stands_in(board, strip) || stands_in(board.transposed(), strip)
}

/// The chunk that was read last, unpacked.
pub(super) struct OpenChunk {
    kernel: Kernel,
    strip: u32,
    pub(super) ranks: Range<u64>,
    /// The P-positions, from the first rank.
    pub(super) offsets: Vec<u32>,
}

impl OpenChunk {
    pub(super) fn new() -> Result<Self> {
        Ok(Self { kernel: Kernel::chosen()?, strip: 0, ranks: 0..0, offsets: Vec::new() })
    }

    /// Becomes the chunk that holds this finished rank.
    pub(super) fn turn_to(&mut self, store: &Store, strip: &Strip, rank: u64) -> Result<()> {
        let strip = strip.height() as u32;
        if self.strip == strip && self.ranks.contains(&rank) {
            return Ok(());
        }
        // Until the new one has passed its checks, no rank is held.
        (self.strip, self.ranks) = (strip, 0..0);
        store.chunks(strip, rank..rank + 1, |chunk| {
            self.kernel.accelerate(
                #[inline(always)]
                || chunk.unpack(&mut self.offsets),
            )?;
            self.ranks = chunk.ranks.clone();
            Ok(())
        })
    }
}

/// The strips of a census, each as far as it is finished.
pub(super) struct Packed {
    /// Lowest first.
    pub(super) strips: Vec<Strip>,
    chunk: OpenChunk,
}

impl Packed {
    pub(super) fn new() -> Result<Self> {
        Ok(Self { strips: Vec::new(), chunk: OpenChunk::new()? })
    }

    pub(super) fn refresh(&mut self, store: &Store) -> Result<()> {
        let boards = store.packed_boards()?;
        let known = self.strips.iter().map(|strip| Board::of(strip.height() as u32, strip.width()));
        if !known.eq(boards.iter().copied()) {
            self.strips = boards.iter().map(|board| Strip::new(board.height(), board.width())).collect();
        }
        Ok(())
    }

    pub(super) fn holds(&self, board: Board) -> bool {
        self.strips.iter().any(|strip| fits_in(board, strip))
    }

    pub(super) fn lookup<'a>(&'a mut self, store: &'a Store, board: Board) -> Option<Lookup<'a>> {
        let strip = self.strips.iter().find(|strip| fits_in(board, strip))?;
        Some(Lookup { strip, source: Source::Stored(store, &mut self.chunk) })
    }
}

pub(super) enum Source<'a> {
    Stored(&'a Store, &'a mut OpenChunk),
    Solved(&'a Bands),
}

/// A strip with its P-positions.
pub(super) struct Lookup<'a> {
    pub(super) strip: &'a Strip,
    pub(super) source: Source<'a>,
}

impl Lookup<'_> {
    /// The position fits in the strip, one way or the other.
    pub(super) fn is_p(&mut self, position: &Position) -> Result<bool> {
        self.has(self.strip.rank(self.turned(position).rows()))
    }

    /// The position fits in the strip one way or the other, or is n x n where (n - 1) x n does.
    pub(super) fn winning_moves(&mut self, position: &Position) -> Result<Vec<Bite>> {
        let mut moves = if fits_in(Board::around(position), self.strip) {
            match self.turned(position) {
                Cow::Borrowed(_) => self.moves_as_it_stands(position.rows())?,
                Cow::Owned(mirror) => {
                    self.moves_as_it_stands(mirror.rows())?.into_iter().map(Bite::transposed).collect()
                }
            }
        } else {
            self.moves_with_equal_arms(position)?
        };
        moves.sort_unstable();
        Ok(moves)
    }

    fn turned<'p>(&self, position: &'p Position) -> Cow<'p, Position> {
        if stands_in(Board::around(position), self.strip) {
            Cow::Borrowed(position)
        } else {
            Cow::Owned(position.transposed())
        }
    }

    fn has(&mut self, rank: u64) -> Result<bool> {
        let (first_rank, offsets) = match &mut self.source {
            Source::Solved(bands) => {
                let (first_rank, offsets) = &bands[bands.partition_point(|(first_rank, _)| *first_rank <= rank) - 1];
                (*first_rank, offsets)
            }
            Source::Stored(store, chunk) => {
                chunk.turn_to(store, self.strip, rank)?;
                (chunk.ranks.start, &chunk.offsets)
            }
        };
        Ok(offsets.binary_search(&((rank - first_rank) as u32)).is_ok())
    }

    /// Tries the bites by falling rank, so that no chunk is read twice.
    ///
    /// A bite that takes in a winning one could follow it, and so leaves an N-position. The rows
    /// above a winning bite therefore need only the columns to its right.
    fn moves_as_it_stands(&mut self, rows: &[u32]) -> Result<Vec<Bite>> {
        let mut moves: Vec<Bite> = Vec::new();
        if self.has(self.strip.rank(rows))? {
            return Ok(moves);
        }
        for row in (0..rows.len()).rev() {
            let above = self.strip.rank(&rows[..row]);
            let leftmost = moves.last().map_or(1 + u32::from(row == 0), |bite| bite.col + 1);
            for col in (leftmost..=rows[row]).rev() {
                let clipped = rows[row..].iter().map(|&length| length.min(col - 1));
                if self.has(above + self.strip.offset(self.strip.height() - row, clipped))? {
                    moves.push(Bite::new(row as u32 + 1, col));
                    break;
                }
            }
        }
        Ok(moves)
    }

    /// While the arms stay equal only the bare hook is P. Any other winning bite shortens an arm.
    fn moves_with_equal_arms(&mut self, position: &Position) -> Result<Vec<Bite>> {
        let mut moves = vec![Bite::new(2, 2)];
        for bite in (3..=position.height()).flat_map(|at| [Bite::new(1, at), Bite::new(at, 1)]) {
            if let Some(left) = position.after(bite)
                && self.is_p(&left)?
            {
                moves.push(bite);
            }
        }
        Ok(moves)
    }
}
