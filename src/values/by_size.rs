//! Every position of at most so many squares. Play stays among them, and they are far fewer than
//! the positions of any shape that holds them all.

use super::{GoOn, Measure, zeros};
use crate::Position;
use crate::fault::Result;

const POSITIONS_BETWEEN_ASKING: usize = 1 << 14;

/// Their lexicographic order. Rank 0 is the empty position.
pub(crate) struct BySize {
    pub(super) squares: u32,
    /// At `[squares][row]`: how many tails of at most so many squares start with a shorter row than this.
    before: Vec<[u32; 64]>,
}

impl BySize {
    pub(crate) const MAX_SQUARES: u32 = 60;

    pub(crate) fn new(squares: u32) -> Self {
        debug_assert!(squares <= Self::MAX_SQUARES);
        let mut before = vec![[0; 64]; squares as usize + 1];
        for left in 0..before.len() {
            before[left][1] = 1;
            for row in 1..63 {
                before[left][row + 1] =
                    before[left][row] + left.checked_sub(row).map_or(0, |rest| before[rest][row + 1]);
            }
        }
        Self { squares, before }
    }

    /// One more than the last rank.
    pub(crate) fn end(&self) -> u64 {
        self.before[self.squares as usize][63].into()
    }

    pub(super) fn rank(&self, rows: &[u32]) -> u64 {
        self.offset(self.squares, rows.iter().copied()) as u64
    }

    /// Of a tail, among those of at most so many squares.
    fn offset(&self, mut squares: u32, rows: impl Iterator<Item = u32>) -> usize {
        let mut offset = 0;
        for row in rows {
            offset += self.before[squares as usize][row as usize];
            squares -= row;
        }
        offset as usize
    }

    /// The value of each position by rank, from those of its options.
    pub(super) fn solve(&self, measure: Measure, go_on: GoOn) -> Result<Vec<u16>> {
        let (mut values, mut rows) = (zeros::<u16>(self.end())?, Vec::new());
        for rank in 1..values.len() {
            step(&mut rows, self.squares);
            // No value reaches the number of squares, so those of the options are one word.
            let (mut options, mut above, mut squares) = (0_u64, 0, self.squares);
            for (at, &length) in rows.iter().enumerate() {
                if at > 0 {
                    options |= 1 << values[above];
                }
                for kept in 1..length {
                    options |= 1 << values[above + self.offset(squares, rows[at..].iter().map(|&row| row.min(kept)))];
                }
                (above, squares) = (above + self.before[squares as usize][length as usize] as usize, squares - length);
            }
            const EVEN: u64 = u64::MAX / 3;
            values[rank] = match measure {
                Measure::NimValue => options.trailing_ones(),
                Measure::Remoteness if options & EVEN != 0 => 1 + (options & EVEN).trailing_zeros(),
                Measure::Remoteness => u64::BITS - options.leading_zeros(),
            } as u16;
            if rank % POSITIONS_BETWEEN_ASKING == 0 {
                go_on()?;
            }
        }
        Ok(values)
    }

    /// Every position of exactly so many squares, in lexicographic order.
    pub(crate) fn exactly(squares: u32) -> impl Iterator<Item = Position> + Send {
        let mut rows = Vec::new();
        std::iter::from_fn(move || {
            if rows == [squares] || squares == 0 {
                return None;
            }
            step(&mut rows, squares);
            rows.resize(rows.len() + (squares - rows.iter().sum::<u32>()) as usize, 1);
            Position::new(rows.as_slice()).ok()
        })
    }
}

/// Moves on to the next position of at most so many squares, of which there must be one.
fn step(rows: &mut Vec<u32>, squares: u32) {
    if rows.iter().sum::<u32>() < squares {
        return rows.push(1);
    }
    // Dropping the last row frees a square for the first of the shortest rows that are left.
    rows.pop();
    let first_shortest = rows.partition_point(|row| Some(row) > rows.last());
    rows.truncate(first_shortest + 1);
    rows[first_shortest] += 1;
}
