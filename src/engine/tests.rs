//! The engine against the definition, with tiles so small that every boundary is crossed.

use super::*;
use crate::Position;
use crate::rank::every_strip;
use crate::reference::{Reference, positions_within};

/// Tiles of an odd size are never thin, and so their shadows are widened on reading.
fn sizes(positions: u64, shadow_bits: u64) -> Sizes {
    let thin_cap = if positions % 2 == 1 { 1000 } else { 2 };
    let tiles =
        TileSizes { positions, thin_positions: 2 * positions, thin_cap, shadow_bits, waves: Default::default() };
    Sizes { tiles, lanes: 3, shadow_bytes: 0, lookahead: 50 }
}

fn ranks_in(memory: &Memory, ranks: Range<u64>) -> Vec<u64> {
    let (mut found, mut offsets) = (Vec::new(), Vec::new());
    let read = memory.chunks(ranks, &mut |chunk| {
        chunk.unpack(&mut offsets)?;
        found.extend(offsets.iter().map(|&offset| chunk.ranks.start + u64::from(offset)));
        Ok(())
    });
    read.map(|()| found).unwrap()
}

fn solved(strip: &Strip, kernel: Kernel, sizes: Sizes, threads: &Threads) -> Vec<u64> {
    ranks_in(&Memory::solve(strip, kernel, sizes, threads, &|| false).unwrap().unwrap(), 0..strip.end())
}

fn p_ranks(reference: &mut Reference, strip: &Strip) -> Vec<u64> {
    let shape = Position::new(strip.outline()).unwrap();
    let p_positions = positions_within(&shape).filter(|position| reference.outcome(position) == crate::Outcome::P);
    let mut ranks: Vec<u64> = p_positions.map(|position| strip.rank(position.rows())).collect();
    ranks.sort_unstable();
    ranks
}

fn check(reference: &mut Reference, strip: &Strip, tilings: &[(u64, u64)], threads: &Threads) {
    let expected = p_ranks(reference, strip);
    for (kernel, &(positions, bits)) in
        Kernel::available().flat_map(|kernel| tilings.iter().map(move |it| (kernel, it)))
    {
        let found = solved(strip, kernel, sizes(positions, bits), threads);
        assert!(found == expected, "{strip} as {} on {kernel}, in tiles of {positions} under {bits}", strip.layout());
    }
}

#[test]
fn boards_equal_the_definition_on_every_kernel_and_tiling() {
    let (mut reference, threads) = (Reference::default(), Threads::new(3).unwrap());
    for (height, width) in [(8, 8), (4, 24), (2, 100), (3, 66), (1, 5), (12, 4), (40, 2), (5, 1)] {
        let tilings =
            [(1, 1), (2, 1 << 30), (40, 1 << 30), (41, 1 << 30), (71, 300), (700, 1), (3001, 5000), (1 << 20, 1 << 30)];
        check(&mut reference, &Strip::new(height, width), &tilings, &threads);
    }
}

/// Each shape's mirror is in the list too. Each is solved by rows, and with its longest leg.
#[test]
fn so_does_every_shape_of_at_most_16_squares() {
    fn grow(rows: Vec<u32>, squares: u32, shapes: &mut Vec<Position>) {
        for length in 1..=squares.min(*rows.last().unwrap_or(&squares)) {
            let rows = [&rows[..], &[length]].concat();
            shapes.push(Position::new(rows.clone()).unwrap());
            grow(rows, squares - length, shapes);
        }
    }
    let (mut shapes, mut reference, threads) = (Vec::new(), Reference::default(), Threads::new(1).unwrap());
    grow(Vec::new(), 16, &mut shapes);
    assert_eq!(shapes.len(), 914);
    for mut strips in shapes.iter().map(every_strip) {
        strips.drain(1..(strips.len() - 1).max(1));
        strips.iter().for_each(|strip| check(&mut reference, strip, &[(1, 1), (1000, 1000)], &threads));
    }
}

#[test]
fn so_do_random_shapes_turned_either_way_in_any_layout() {
    let (mut rng, mut reference, threads) =
        (fastrand::Rng::with_seed(11), Reference::default(), Threads::new(2).unwrap());
    let mut shapes: Vec<Position> = ["20^2,2^18", "9,2^70", "12^3,3^8"].map(|shape| shape.parse().unwrap()).into();
    while shapes.len() < 16 {
        let mut rows: Vec<u32> = (0..rng.u32(2..16)).map(|_| 1 + (rng.u32(..32) >> rng.u32(..4))).collect();
        rows.sort_by(|a, b| b.cmp(a));
        shapes
            .extend(Position::new(rows).ok().filter(|shape| (1000..12_000).contains(&shape.position_count().unwrap())));
    }
    for shape in shapes.iter().flat_map(|shape| [shape.clone(), shape.transposed()]) {
        let mut strips = every_strip(&shape);
        rng.shuffle(&mut strips[1..]);
        for strip in strips.iter().take(3) {
            let tilings =
                [(1, 1 << rng.u32(..14)), (rng.u64(8..500), 1 << rng.u32(..20)), (2 << rng.u32(..12), 1 << 30)];
            check(&mut reference, strip, &tilings, &threads);
        }
    }
}

#[test]
fn ten_by_twelve_is_solved_on_two_threads_in_memory() {
    let (strip, threads) = (Strip::new(10, 12), Threads::new(2).unwrap());
    let found = solved(&strip, Kernel::chosen().unwrap(), sizes(5000, 1 << 20), &threads);
    let board = crate::Board::of(10, 12).position();
    let wins = |&bite: &crate::Bite| found.binary_search(&strip.rank(board.after(bite).unwrap().rows())).is_ok();
    assert_eq!(board.bites().filter(wins).collect::<Vec<_>>(), Reference::default().winning_moves(&board));
}

/// With the P-positions marked, the sweep finds the positions of nim-value 1.
#[test]
fn what_is_marked_beforehand_is_left_out_of_the_game() {
    struct Listed(Vec<u64>);
    impl Marks for Listed {
        fn end(&self) -> u64 {
            u64::MAX
        }

        fn mark(&self, ranks: Range<u64>, bits: &mut [u64]) {
            let inside = self.0.iter().chain(&[0]).filter(|rank| ranks.contains(rank));
            inside.for_each(|rank| set_bit(bits, (rank - ranks.start) as usize));
        }
    }
    let shape: Position = "9,9,5,2,2,1".parse().unwrap();
    for strip in &every_strip(&shape) {
        let (marks, mut expected) = (Listed(p_ranks(&mut Reference::default(), strip)), Vec::new());
        for (rank, position) in (1..strip.end()).map(|rank| (rank, strip.position(rank).unwrap())) {
            let reaches = |bite| expected.contains(&strip.rank(position.after(bite).unwrap().rows()));
            if !marks.0.contains(&rank) && !position.bites().any(reaches) {
                expected.push(rank);
            }
        }
        let (memory, stored, gauge) = (Memory::new(strip.id()), &Intervals::default(), &Gauge::default());
        let (kernel, sizes, is_stopping) = (Kernel::PORTABLE, sizes(30, 200), &|| false);
        let engine =
            Engine { strip, stored, marks: &marks, source: &memory, sink: &memory, kernel, sizes, gauge, is_stopping };
        assert!(engine.run(&Threads::new(2).unwrap()).unwrap());
        assert_eq!(ranks_in(&memory, 0..strip.end()), expected);
    }
}
