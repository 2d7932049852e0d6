use super::*;
use crate::Position;
use crate::cost::Budget;
use crate::engine::{Sizes, Threads, TileSizes};
use crate::rank::{Strip, every_strip};
use crate::reference::{Reference, positions_within};
use crate::sweep::Kernel;

const GO_ON: GoOn = &|| Ok(());

fn sizes(strip: &Strip) -> Sizes {
    Budget::new(strip, 2, 1 << 30, 0).unwrap().sizes
}

fn assert_agrees(table: &Table, measure: Measure, shape: &Position, reference: &mut Reference) {
    for position in positions_within(shape) {
        let expected = reference.values(&position)[usize::from(measure == Measure::Remoteness)];
        assert_eq!(table.get(&position), Some(expected), "the {measure} of {position} in {shape}");
    }
}

#[test]
fn every_position_within_8x8_and_3x40_has_the_values_of_the_definition() {
    let (mut reference, threads) = (Reference::default(), Threads::new(1).unwrap());
    for strip in [Strip::new(8, 8), Strip::new(3, 40)] {
        let shape = Position::new(strip.outline()).unwrap();
        for kernel in Kernel::available() {
            let table = Table::of_nim_values(strip.clone(), (&threads, kernel, sizes(&strip)), GO_ON).unwrap();
            assert_agrees(&table, Measure::NimValue, &shape, &mut reference);
        }
        assert_agrees(&Table::of_remoteness(&shape, GO_ON).unwrap(), Measure::Remoteness, &shape, &mut reference);
    }
}

#[test]
fn so_has_every_position_of_random_shapes_in_any_layout_and_tiling() {
    let (mut rng, mut reference) = (fastrand::Rng::with_seed(16), Reference::default());
    let (threads, kernel) = ([1, 2].map(|count| Threads::new(count).unwrap()), Kernel::chosen().unwrap());
    for _ in 0..30 {
        let mut rows: Vec<u32> = (0..rng.usize(1..=9)).map(|_| 1 + (rng.u32(..16) >> rng.u32(..3))).collect();
        rows.sort_unstable_by(|a, b| b.cmp(a));
        let shape = Position::new(rows).unwrap();
        assert_agrees(&Table::of_remoteness(&shape, GO_ON).unwrap(), Measure::Remoteness, &shape, &mut reference);
        let strip = rng.choice(every_strip(&shape)).unwrap();
        let (positions, shadow_bits) = (1 << rng.u32(6..14), 1 << rng.u32(4..16));
        let sizes = Sizes { tiles: TileSizes { positions, shadow_bits, ..sizes(&strip).tiles }, ..sizes(&strip) };
        let table = Table::of_nim_values(strip, (&threads[rng.usize(..2)], kernel, sizes), GO_ON).unwrap();
        assert_agrees(&table, Measure::NimValue, &shape, &mut reference);
    }
}

#[test]
fn so_has_every_position_of_few_squares() {
    let mut reference = Reference::default();
    let tables = [Measure::NimValue, Measure::Remoteness].map(|measure| Table::by_size(20, measure, GO_ON).unwrap());
    for position in (1..=20).flat_map(BySize::exactly) {
        assert_eq!(tables.each_ref().map(|table| table.get(&position).unwrap()), reference.values(&position));
    }
    assert_eq!(tables[0].get(&"3x7".parse().unwrap()), None);
}

#[test]
fn the_positions_of_one_size_are_its_partitions_in_order() {
    assert_eq!([0, 1, 2, 5, 20].map(|squares| BySize::exactly(squares).count()), [0, 1, 2, 7, 627]);
    assert!(BySize::exactly(12).is_sorted_by(|a, b| a < b));
    assert!(BySize::exactly(12).all(|position| position.squares() == 12));
}

#[test]
fn a_strip_that_is_narrowed_goes_on_with_the_same_classes() {
    let (threads, kernel, narrow) = (Threads::new(1).unwrap(), Kernel::chosen().unwrap(), Strip::new(11, 11));
    let (mut narrowed, mut plain) = (Sweeps::new(Strip::new(11, 12)), Sweeps::new(narrow.clone()));
    for value in 0..12 {
        if value == 6 {
            narrowed.narrow(11);
        }
        for sweeps in [&mut narrowed, &mut plain] {
            sweeps.sweep((&threads, kernel, sizes(sweeps.strip())), None, &|_| (), &|| false).unwrap();
        }
    }
    assert_eq!(narrowed.valued().count(), plain.valued().count());
    assert!((0..narrow.end()).all(|rank| narrowed.valued().contains(rank) == plain.valued().contains(rank)));
}
