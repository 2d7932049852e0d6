//! The kernels against the `solve` of docs/algorithm.md, which shares no code with them or with `rank`.

use std::collections::HashSet;
use std::convert::Infallible;

use super::*;
use crate::Position;
use crate::rank::Layout;

type Tails = HashSet<Vec<u32>>;

/// Every list of rows under these caps, whose first is at most `cap`.
fn tails(caps: &[u32], cap: u32) -> Vec<Vec<u32>> {
    let Some((&own, below)) = caps.split_first() else { return vec![Vec::new()] };
    (0..=cap.min(own)).flat_map(|row| tails(below, row).into_iter().map(move |tail| joined(row, &tail))).collect()
}

fn joined(row: u32, tail: &[u32]) -> Vec<u32> {
    [&[row], tail].concat()
}

/// The P-positions of some slices of a block, and the shadow over the last.
fn solve(caps: &[u32], slices: std::ops::RangeInclusive<u32>, wins: &Tails, mut shadow: Tails) -> (Tails, Tails) {
    let (below, mut found) = (&caps[1..], Tails::new());
    for row in slices.clone() {
        let is_won = |tail: &Vec<u32>| wins.contains(&joined(row, tail)) || shadow.contains(tail);
        let child: Tails = tails(below, row).into_iter().filter(is_won).collect();
        let p_positions = match below.first() {
            Some(&cap) => solve(below, 0..=row.min(cap), &child, Tails::new()).0,
            None => child.is_empty().then(Vec::new).into_iter().collect(),
        };
        found.extend(p_positions.iter().map(|tail| joined(row, tail)));
        shadow.extend(p_positions);
        if row < *slices.end() {
            let clipped = |tail: &Vec<u32>| tail.iter().map(|&length| length.min(row)).collect::<Vec<_>>();
            shadow = tails(below, row + 1).into_iter().filter(|tail| shadow.contains(&clipped(tail))).collect();
        }
    }
    (found, shadow)
}

/// A band of the top level with random marks, and what the kernels must make of it.
struct Case {
    band: Band,
    wins: Vec<u64>,
    shadow: Vec<u64>,
    expected: (Vec<u32>, Vec<u64>),
}

impl Case {
    fn random(rng: &mut fastrand::Rng, strip: &Strip) -> Self {
        let (caps, level) = (strip.outline(), strip.height());
        let first = if caps.len() == 1 { 0 } else { rng.u32(..=strip.width()) * rng.u32(..2) };
        let last = strip.width() - rng.u32(..=strip.width() - first) * rng.u32(..2);
        // Nearly full sets reach the far lines of long rows.
        let density = [0.0, 0.3, 0.9, 0.998][rng.usize(..4)];
        let in_band = tails(caps, last).into_iter().filter(|rows| rows[0] >= first);
        let wins: Tails = in_band.filter(|_| rng.f64() < density).collect();
        let shadow: Tails =
            tails(&caps[1..], first).into_iter().filter(|_| first > 0 && rng.f64() < density / 2.0).collect();
        let (found, last_shadow) = solve(caps, first..=last, &wins, shadow.clone());

        let offset = |rows: &[u32], slice| (strip.rank(rows) - strip.slice_start(level, slice)) as usize;
        let bits = |size: u64, offsets: &mut dyn Iterator<Item = usize>| {
            let mut words = vec![0; size.div_ceil(64) as usize];
            offsets.for_each(|offset| set_bit(&mut words, offset));
            words
        };
        let over = |slice, shadow: &Tails| {
            bits(strip.block(level - 1, slice), &mut shadow.iter().map(|tail| offset(&joined(slice, tail), slice)))
        };
        let mut found: Vec<u32> = found.iter().map(|rows| offset(rows, first) as u32).collect();
        found.sort_unstable();
        let size = strip.block(level, last) - strip.slice_start(level, first);
        Self {
            band: Band { level, first, last, keeps_shadow: true },
            wins: bits(size, &mut wins.iter().map(|rows| offset(rows, first))),
            shadow: over(first, &shadow),
            expected: (found, over(last, &last_shadow)),
        }
    }

    #[track_caller]
    fn check(&self, sweeper: &Sweeper, lane: usize, strip: &Strip, kernel: Kernel) {
        let (swept, mut shadow) = (sweeper.swept(lane), vec![0; self.expected.1.len()]);
        or_bits(&mut shadow, 0, swept.shadow, 0, strip.block(self.band.level - 1, self.band.last) as usize);
        let place = format!("{kernel}, strip {} of width {}, {:?}", strip.layout(), strip.width(), self.band);
        assert!(swept.found == self.expected.0, "the P-positions differ: {place}");
        // Nothing reads the shadow of a single part.
        assert!(shadow == self.expected.1 || strip.outline().len() == 1, "the shadows differ: {place}");
    }
}

/// The wins as two shadows, through windows as narrow as they may be.
struct Narrow<'a> {
    wins: &'a [u64],
    windows: [Vec<u64>; 2],
    place: usize,
}

impl Shadows for Narrow<'_> {
    fn address_of(&self, bit: usize) -> usize {
        bit
    }

    fn turn_to(&mut self, bit: usize) {
        let words = || (bit / 64..).take(Sweeper::REACH / 64).map(|word| (word, *self.wins.get(word).unwrap_or(&0)));
        let share =
            |is_lowest| words().map(|(word, bits)| if (word % 9 < 7) == is_lowest { bits } else { 0 }).collect();
        (self.windows, self.place) = ([share(true), share(false)], bit % 64);
    }

    fn windows(&self) -> impl Iterator<Item = (&[u64], usize)> {
        self.windows.iter().map(|words| (words.as_slice(), self.place))
    }
}

fn check_strip(rng: &mut fastrand::Rng, strip: &Strip, rounds: usize) {
    let (tables, cases) = (Tables::new(strip), Vec::from_iter((0..rounds).map(|_| Case::random(rng, strip))));
    for kernel in Kernel::available() {
        let mut sweeper = Sweeper::new(&tables, kernel, cases.len());
        for (lane, case) in cases.iter().enumerate() {
            let Ok(_) = sweeper.begin(lane, case.band, |wins, shadow| {
                wins[..case.wins.len()].copy_from_slice(&case.wins);
                shadow[..case.shadow.len()].copy_from_slice(&case.shadow);
                Ok::<(), Infallible>(())
            });
        }
        while sweeper.finish_one().is_some() {}
        cases.iter().enumerate().for_each(|(lane, case)| case.check(&sweeper, lane, strip, kernel));
        for case in cases.iter().filter(|case| case.band.pairs(strip).is_some()) {
            let open_words = OpenWords::new(strip, strip.root(), 0);
            // The second time, it goes by what it remembers.
            for _ in 0..2 {
                let mut shadows = Narrow { wins: &case.wins, windows: Default::default(), place: 0 };
                let inherit = |shadow: &mut [u64]| shadow[..case.shadow.len()].copy_from_slice(&case.shadow);
                sweeper.sweep_thin(0, case.band, &mut shadows, &open_words, inherit);
                case.check(&sweeper, 0, strip, kernel);
            }
        }
    }
}

fn strip_of(shape: &str, rows: u32) -> Strip {
    let shape: Position = shape.parse().unwrap();
    Strip::of(Layout::of_shape(&shape, rows).unwrap(), shape.width())
}

#[test]
fn every_kernel_equals_the_plain_recursion_on_boards_under_any_marks() {
    let mut rng = fastrand::Rng::with_seed(5);
    for (height, width) in [(1, 1300), (2, 130), (3, 36), (4, 16), (7, 7), (13, 4), (33, 2)] {
        check_strip(&mut rng, &Strip::new(height, width), 5);
    }
}

/// The other tests try each available kernel, so they would pass over one that the CPU has but chomp misses.
#[test]
fn the_kernels_that_are_tried_are_those_of_this_cpu() {
    #[cfg(target_arch = "x86_64")]
    let vectors = [("avx512", is_x86_feature_detected!("avx512vbmi2")), ("avx2", is_x86_feature_detected!("avx2"))];
    #[cfg(not(target_arch = "x86_64"))]
    let vectors = [("neon", cfg!(target_arch = "aarch64"))];
    let expected: Vec<&str> = vectors.iter().filter(|it| it.1).map(|it| it.0).chain(["portable"]).collect();
    assert_eq!(Kernel::available().map(|kernel| kernel.to_string()).collect::<Vec<_>>(), expected);
}

#[test]
fn so_it_does_on_rows_wider_than_a_line() {
    let mut rng = fastrand::Rng::with_seed(6);
    for (shape, rows, rounds) in [("2x600", 2, 5), ("700,530", 2, 2), ("70,66,64", 3, 3)] {
        check_strip(&mut rng, &strip_of(shape, rows), rounds);
    }
}

#[test]
fn so_it_does_on_shapes_in_every_layout() {
    let mut rng = fastrand::Rng::with_seed(7);
    for shape in ["40,9,2", "90,80,3", "30,30,4,3", "9,9,6,4,4,3,2,2,1", "6^3,3^6", "8,5^5,1"] {
        crate::rank::every_strip(&shape.parse().unwrap()).iter().for_each(|strip| check_strip(&mut rng, strip, 2));
    }
    check_strip(&mut rng, &strip_of("7,2^40", 1), 6);
}
