//! What the sweep of results/lean/Chomp/Sweep/Program.lean takes. This counts its steps, block by block.

use crate::Position;

/// As in the Lean program: a set of up to this many tails is one number.
const NUMBER_SIZE: f64 = 16384.0;

// Seconds on one core, fitted to timed sweeps from 1x30000 to 16x17.
const PER_OPERATION: f64 = 5.4e-8;
const PER_BIT: f64 = 2.2e-11;
const PER_TABLED_POSITION: f64 = 3.9e-9;
const PER_TABLE_ENTRY: f64 = 4.7e-6;
const PER_QUESTION_AND_COLUMN: f64 = 3.6e-9;
const PER_QUESTION_AND_ROW: f64 = 4.6e-8;

/// Lean itself, and the audit of the axioms.
const BASE_BYTES: f64 = 2e9;
/// The top row's shadow, its slice, and those of the rows below, for each tail of the largest slice.
const BYTES_PER_TAIL: f64 = 0.5;
const BYTES_PER_LIST_ITEM: f64 = 32.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    pub(super) seconds: f64,
    pub(super) bytes: f64,
}

/// The tails of a block, and the seconds that each operation on it takes.
#[derive(Clone, Copy, Default)]
struct Block {
    size: f64,
    intersect: f64,
    widen: f64,
    solve: f64,
}

impl Cost {
    /// Of a sweep that answers for so many positions of the shape. `None` if there are too many positions to count.
    pub(super) fn of_sweep(shape: &Position, questions: u64) -> Option<Self> {
        let turned = if shape.height() > shape.width() { shape.transposed() } else { shape.clone() };
        let positions = turned.position_count()? + 1;
        let most = if turned.height() <= 32 { 2048 } else { 8192 };
        let leaf_size = most.min((1_u64 << (positions.ilog2() / 2)) / 4) as f64;

        let on_number = |operations: f64, bits: f64| operations * (PER_OPERATION + bits * PER_BIT);
        let mut below = vec![Block { size: 1.0, ..Block::default() }];
        let (mut row_seconds, mut largest_slice, mut entries, mut table_bytes) = (0.0, 0.0, 0.0, 0.0);
        for (rows_below, &cap) in turned.rows().iter().rev().enumerate() {
            let (mut blocks, mut init) = (Vec::new(), Block::default());
            row_seconds = 0.0;
            for length in 0..=cap as usize {
                let last = below[length.min(below.len() - 1)];
                let size = init.size + last.size;
                let has_table = rows_below > 0 && size <= leaf_size;
                let is_leaf = has_table || rows_below == 0;
                let is_number = is_leaf || size <= NUMBER_SIZE;
                let cut_and_join = if is_number { on_number(5.0, size) } else { 0.0 };
                let widen = if (2..below.len()).contains(&length) { last.widen } else { 0.0 };
                let slice = widen + 2.0 * last.intersect + last.solve;
                let tabled = if has_table { size } else { 0.0 };
                init = Block {
                    size,
                    intersect: if is_number { on_number(1.0, size) } else { init.intersect + last.intersect },
                    widen: widen + cut_and_join,
                    solve: match is_leaf {
                        true => on_number(10.0, 2.0 * size) + tabled * PER_TABLED_POSITION,
                        false => init.solve + slice + cut_and_join,
                    },
                };
                blocks.push(init);
                (row_seconds, largest_slice) = (row_seconds + slice, last.size);
                (entries, table_bytes) = (entries + tabled, table_bytes + tabled * (100.0 + tabled / 3.0));
            }
            below = blocks;
        }

        let [height, width, questions] = [turned.height().into(), turned.width().into(), questions].map(|it| it as f64);
        let asking = questions * (width * PER_QUESTION_AND_COLUMN + height * PER_QUESTION_AND_ROW);
        Some(Self {
            seconds: row_seconds + entries * PER_TABLE_ENTRY + asking,
            bytes: BASE_BYTES + largest_slice * BYTES_PER_TAIL + table_bytes + questions * height * BYTES_PER_LIST_ITEM,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_is_within_a_factor_of_two_of_timed_sweeps() {
        for (shape, seconds) in [("10x32", 9.0), ("4x350", 11.0), ("1x30000", 3.3), ("150^2,2^148", 44.0)] {
            let shape: Position = shape.parse().unwrap();
            let estimate = Cost::of_sweep(&shape, shape.squares()).unwrap().seconds;
            assert!((seconds / 2.0..seconds * 2.0).contains(&estimate), "{shape:#}: {estimate}");
        }
    }

    #[test]
    fn a_tall_position_costs_what_its_mirror_does() {
        let [tall, wide] = ["42x10", "10x42"].map(|text| Cost::of_sweep(&text.parse().unwrap(), 1).unwrap().seconds);
        assert_eq!(tall, wide);
    }
}
