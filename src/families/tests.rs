//! The families against the census, which shares none of their method.

use std::collections::BTreeSet;

use super::*;
use crate::interrupt::Interrupt;
use crate::reference::{Reference, positions_in};
use crate::tablebase::Oracle;
use crate::{Board, Position};

fn patterns(lower_rows: &str, second_row: Option<u64>) -> Vec<(String, Option<Pattern>)> {
    let mut solver = Solver::new(&lower_rows.parse().unwrap(), Limits::new(second_row, None).unwrap()).unwrap();
    let next = || solver.next(&Interrupt::default()).unwrap().map(|(rows, it)| (rows.to_string(), it.cloned()));
    std::iter::from_fn(next).collect()
}

fn solved(lower_rows: &Position) -> Families {
    Families::solve(lower_rows, &Interrupt::default()).unwrap()
}

/// As (second row, top row), with top rows up to a width.
fn unrolled(family: &Family, width: u32) -> BTreeSet<(u32, u32)> {
    let pairs = (family.third_row..=width).zip(family.offsets_from(family.third_row));
    pairs.map(|(second, offset)| (second, second + offset)).filter(|&(_, top)| top <= width).collect()
}

/// The same from the sweep, for all lower rows within the limit.
fn swept(limit: &Position, width: u32) -> std::collections::BTreeMap<Vec<u32>, BTreeSet<(u32, u32)>> {
    let (oracle, shape) = (Oracle::new(None), Position::new([&[width, width], limit.rows()].concat()).unwrap());
    let mut scan = oracle.scan_or_solve(crate::tablebase::Window::new(shape)).unwrap();
    let mut found = std::collections::BTreeMap::<_, BTreeSet<_>>::new();
    while let Some(position) = scan.advance(&oracle).map(|()| scan.current().map(|it| it.position().unwrap())).unwrap()
    {
        let lower_rows = position.rows().get(2..).unwrap_or_default().to_vec();
        found.entry(lower_rows).or_default().insert((position.row(2), position.row(1)));
    }
    found
}

#[test]
fn families_of_one_two_and_three_lower_rows_unroll_to_the_census_and_planted_faults_do_not() {
    let mut rng = fastrand::Rng::with_seed(12);
    let limits = [vec![rng.u32(120..135)], vec![rng.u32(11..14), 11], vec![rng.u32(8..10), 8, rng.u32(5..8)]];
    for limit in limits.map(|rows| Position::new(rows).unwrap()) {
        let families = solved(&limit);
        let all = || crate::reference::positions_within(&limit).map(|rows| (families.family(rows.rows()), rows));
        let width =
            all().map(|(family, _)| 2 * family.pattern.start + 3 * family.pattern.period() + 100).max().unwrap();
        let (census, mut planted) = (swept(&limit, width), 0);
        for (family, lower_rows) in all() {
            let expected = census.get(lower_rows.rows()).cloned().unwrap_or_default();
            assert!(unrolled(family, width) == expected, "{lower_rows}");
            // A shorter period or an earlier start is wrong, so those that are given are the least.
            let (mut shorter, mut earlier) = (family.clone(), family.clone());
            let period = family.pattern.offsets.len();
            shorter.pattern.offsets.truncate((1..period).rfind(|part| period.is_multiple_of(*part)).unwrap_or(0));
            earlier.pattern.start -= u32::from(earlier.lead.pop().is_some());
            earlier.pattern.offsets.rotate_right(period.min(1) * (family.lead.len() - earlier.lead.len()));
            for wrong in [shorter, earlier].iter().filter(|&wrong| wrong != family) {
                assert!(unrolled(wrong, width) != expected, "{lower_rows}");
                planted += 1;
            }
        }
        assert!(planted > 50 && all().any(|(family, _)| family.pattern.period() > 1), "{limit}");
    }
}

#[test]
fn the_periods_of_three_rows_are_the_published_ones() {
    let found = patterns("11036", None);
    let period = |pattern: &Option<Pattern>| pattern.as_ref().unwrap().period();
    let longer = found[..10_000].iter().filter(|(_, pattern)| period(pattern) > 1);
    let published = include_str!("../../data/published/three_row_periods.csv").lines().skip(1);
    assert!(longer.map(|(row, pattern)| format!("{row},{}", period(pattern))).eq(published));
    assert_eq!(found.iter().find(|(_, pattern)| period(pattern) == 6).unwrap().0, "11036");
}

#[test]
fn some_known_families_come_out() {
    for (rows, start, period) in
        [("2,2", 6, 0), ("120", 170, 2), ("400", 566, 2), ("402", 571, 4), ("6,3", 10, 8), ("11,11", 66, 96)]
    {
        let pattern = patterns(rows, None).pop().unwrap().1.unwrap();
        assert_eq!((pattern.start, pattern.period()), (start, period), "{rows}");
    }
    assert_eq!(solved(&"1".parse().unwrap()).family(&[]).pattern, Pattern { start: 0, offsets: vec![1] });
}

#[test]
fn a_low_limit_leaves_a_family_and_all_that_rest_on_it_unproved_and_changes_no_other() {
    for limit in ["14,14", "300"] {
        let (whole, cut) = (patterns(limit, None), patterns(limit, Some(120)));
        let unproved: Vec<Position> = cut.iter().filter(|it| it.1.is_none()).map(|it| it.0.parse().unwrap()).collect();
        assert!(!unproved.is_empty() && unproved.len() < cut.len() - 50);
        for (whole, cut) in whole.iter().zip(&cut).filter(|(_, cut)| cut.1.is_some()) {
            let lower_rows: Position = cut.0.parse().unwrap();
            assert_eq!(whole, cut);
            assert!(
                !unproved
                    .iter()
                    .flat_map(|it| lower_rows.bites().map(move |bite| (it, bite)))
                    .any(|(it, bite)| lower_rows.after(bite).as_ref() == Some(it))
            );
        }
    }
}

#[test]
fn the_winning_bites_are_those_of_the_definition() {
    let mut reference = Reference::default();
    for board in [Board::of(3, 26), Board::of(4, 15), Board::of(7, 7)] {
        let families = solved(&Board::of(board.height() - 2, board.width()).position());
        for position in positions_in(board).filter(|position| position.height() > 2) {
            assert_eq!(families.winning_moves(&position), reference.winning_moves(&position), "{position}");
        }
    }
}

#[test]
fn the_work_keeps_to_its_memory_and_can_be_called_off() {
    let solver = |rows: &str, memory| Solver::new(&rows.parse().unwrap(), Limits::new(None, Some(memory)).unwrap());
    assert!(solver("100000", 100_000_000).is_err());
    let mut small = solver("60,60", 13_000_000).unwrap();
    let failure = std::iter::from_fn(|| small.next(&Interrupt::default()).map(|it| it.map(drop)).transpose())
        .find(Result::is_err);
    assert!(matches!(failure, Some(Err(crate::fault::Fault::NoRoomForFamilies { .. }))));
    assert!(matches!(
        solver("500", 1 << 30).unwrap().next(&Interrupt::when(|| true)),
        Err(crate::fault::Fault::Interrupted)
    ));
}

/// It takes some minutes.
#[test]
#[ignore]
fn every_family_of_small_lower_rows_is_proved() {
    /// Solves those that no row can be added to, or lengthened in. The others fit in them.
    fn grow(rows: &mut Vec<u32>, count: &mut u64) {
        let is_small = |rows: &[u32]| {
            Position::new(rows).is_ok_and(|it| it.position_count().is_some_and(|it| it <= MOST_FAMILIES))
        };
        let longer =
            |row: usize| Vec::from_iter((0..=rows.len()).map(|at| rows.get(at).unwrap_or(&0) + u32::from(at == row)));
        if !(0..=rows.len())
            .any(|row| (row == 0 || rows[row - 1] > *rows.get(row).unwrap_or(&0)) && is_small(&longer(row)))
        {
            solved(&Position::new(rows.clone()).unwrap());
            *count += 1;
        }
        for length in 1..=rows.last().copied().unwrap_or(u32::MAX) {
            rows.push(length);
            let fits = is_small(rows);
            if fits {
                grow(rows, count);
            }
            rows.pop();
            if !fits {
                break;
            }
        }
    }
    let mut count = 0;
    grow(&mut Vec::new(), &mut count);
    assert!(count > 1000);
    solved(&Position::new([MOST_THIRD_ROW]).unwrap());
}
