//! The full check against the reference solver, and against faults that nothing else can see.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::piece::{Bench, Piece};
use super::*;
use crate::codec::pack;
use crate::rank::{Strip, every_strip};
use crate::reference::{Reference, positions_within};
use crate::store::Writer;
use crate::verify::{Report, verify};
use crate::{Census, Position};

fn limit(text: &str) -> Position {
    Position::from_limit(text).unwrap()
}

/// The first breach that pieces of at most so many positions find, taken in turn by several benches.
fn first_breach(
    checker: &Checker,
    listed: &BTreeSet<u64>,
    most_positions: u64,
    rng: &mut fastrand::Rng,
) -> Option<u64> {
    let (mut benches, mut next) = ([Bench::default(), Bench::default()], 0);
    let mut listing = |ranks, visit: &mut dyn FnMut(u64, &[u32])| {
        visit(0, &listed.range(ranks).map(|&rank| rank as u32).collect::<Vec<_>>());
        Ok(())
    };
    while next < checker.strip.end() {
        let piece = Piece::first_of(checker, next..checker.strip.end(), most_positions, usize::MAX);
        assert_eq!(piece.ranks.start, next);
        next = piece.ranks.end;
        if let Some(rank) = benches[rng.usize(..2)].check(checker, piece, &mut listing).unwrap() {
            return Some(rank);
        }
    }
    None
}

#[test]
fn in_any_layout_and_any_pieces_the_truth_passes_and_the_first_wrong_position_is_found() {
    let (mut rng, mut reference) = (fastrand::Rng::with_seed(15), Reference::default());
    let shapes =
        ["1x70", "2x150", "3x48", "7x9", "40x2", "70,2^20", "9,9,7,4,4,3,2,2,1", "7^2,5^7", "6,1^60", "4^2,3^21"];
    for shape in shapes.map(limit) {
        let p_positions: Vec<Position> =
            positions_within(&shape).filter(|it| reference.outcome(it) == crate::Outcome::P).collect();
        let strips = every_strip(&shape);
        let step = strips.len().div_ceil(6);
        for strip in strips.iter().enumerate().filter(|(at, _)| *at < 3 || at % step == 0).map(|(_, strip)| strip) {
            let truth: BTreeSet<u64> = p_positions.iter().map(|position| strip.rank(position.rows())).collect();
            let checker = Checker::new(strip, &|| false);
            for most_positions in [1 + strip.end() / 900, 70, 3000, u64::MAX] {
                let case = format!("{shape:#} as {} in pieces of {most_positions}", strip.layout());
                assert_eq!(first_breach(&checker, &truth, most_positions, &mut rng), None, "{case}");
                let flips = [rng.u64(..strip.end()), *rng.choice(&truth).unwrap()];
                for flipped in
                    [&flips[..1], &flips[1..], &flips].map(|flips| BTreeSet::from_iter(flips.iter().copied()))
                {
                    let found = first_breach(&checker, &(&truth ^ &flipped), most_positions, &mut rng);
                    assert_eq!(found, flipped.first().copied(), "{case}");
                }
            }
        }
    }
}

#[test]
fn in_three_long_rows_the_first_wrong_position_is_found_among_wins_that_are_read_once() {
    let (mut rng, folder) = (fastrand::Rng::with_seed(20), tempfile::tempdir().unwrap());
    let (path, strip) = solved(folder.path(), "3x200", None);
    let tablebase = crate::tablebase::Oracle::open(&path).unwrap();
    let p_positions = tablebase.p_positions(strip.board().unwrap()).unwrap();
    let truth: BTreeSet<u64> = p_positions.map(|position| strip.rank(position.unwrap().rows())).collect();
    let checker = Checker::new(&strip, &|| false);
    assert_eq!(first_breach(&checker, &truth, 1, &mut rng), None);
    for _ in 0..30 {
        let listed = *rng.choice(&truth).unwrap();
        let near = (listed + rng.u64(..5)).saturating_sub(2).min(strip.end() - 1);
        for flipped in [vec![rng.u64(..strip.end())], vec![near], vec![listed, near]].map(BTreeSet::from_iter) {
            assert_eq!(first_breach(&checker, &(&truth ^ &flipped), 1, &mut rng), flipped.first().copied());
        }
    }
}

fn report(path: &Path, full: Limit, deadline: Option<Instant>) -> Report {
    let options = Options { full: vec![full], threads: Some(2), deadline, notable_moves: 9, ..Options::default() };
    verify(path, &options, &|_, _| {}).unwrap().unwrap()
}

fn solved(folder: &Path, shape: &str, strip_height: Option<u32>) -> (PathBuf, Strip) {
    let path = folder.join(format!("{shape} {strip_height:?}"));
    Census { strip_height, ..Census::of_shape(limit(shape)) }.threads(1).run(&path).unwrap();
    let (layout, width) = Store::open(&path).unwrap().layouts().unwrap().remove(0);
    (path, Strip::of(layout, width))
}

/// Adds, drops or moves a P-position among these ranks, under a sound checksum. Gives the first rank that is wrong.
fn plant(path: &Path, strip: &Strip, among: Range<u64>, kind: usize, rng: &mut fastrand::Rng) -> u64 {
    let mut change = |store: &Store| loop {
        let (added, mut offsets, mut found) = (rng.u64(among.clone()), Vec::new(), (0, 0..0));
        store.raw_chunks(strip.id(), added, |id, chunk| {
            chunk.unpack(&mut offsets).unwrap();
            found = (id, chunk.ranks.clone());
            Ok(false)
        })?;
        let ((id, ranks), listed) = (found, BTreeSet::from_iter(offsets));
        let added = (added - ranks.start) as u32;
        let Some(&dropped) = listed.range(added..).next().filter(|&&dropped| dropped > added) else { continue };
        let moved_to =
            if rng.bool() || ranks.start + u64::from(dropped) + 1 == ranks.end { added } else { dropped + 1 };
        let flipped = BTreeSet::from_iter([vec![added], vec![dropped], vec![dropped, moved_to]][kind].clone());
        store.delete_chunks(strip.id(), &[id])?;
        let chunks = pack(strip.id().key(), ranks.clone(), ranks.start, &Vec::from_iter(&listed ^ &flipped));
        store.insert_chunks(strip.id(), &chunks)?;
        return Ok(ranks.start + u64::from(*flipped.first().unwrap()));
    };
    Writer::open(path).unwrap().commit(&|_| true, |store| change(store)).unwrap().unwrap()
}

/// Makes the tallies, the boards and the verdicts say what the chunks do.
fn make_tables_fit(path: &Path, strip: &Strip) {
    let change = |store: &Store| {
        let recount = store.recount(strip.layout().clone(), u64::MAX, || true)?;
        crate::store::rebuild(store, &store.audit()?, &[recount], || Ok(1)).map(drop)
    };
    Writer::open(path).unwrap().commit(&|_| true, change).unwrap();
}

#[test]
fn each_of_200_faults_under_sound_checksums_and_tallies_is_named() {
    let (mut rng, folder) = (fastrand::Rng::with_seed(16), tempfile::tempdir().unwrap());
    let cases = [
        ("8x30", None, 5),
        ("9x11", None, 45),
        ("4x60", None, 30),
        ("3x120", None, 20),
        ("20^3,3^12", None, 40),
        ("60^2,2^30", Some(2), 30),
        ("14,12,9,7,7,4,3,3,1", Some(9), 30),
    ];
    let mut named = 0;
    for (shape, strip_height, faults) in cases {
        let ((sound, strip), bad) = (solved(folder.path(), shape, strip_height), folder.path().join("bad"));
        let passed = report(&sound, Limit::All, None).findings;
        assert_eq!((passed.mismatches(), passed.score(Check::Full).checked), (0, strip.end() - 1));
        // No table can fit a fault in a board that the strip also holds mirrored.
        let past_mirrors = strip.board().map_or(1, |board| strip.block(strip.height(), board.height()));
        for fault in 0..faults {
            std::fs::copy(&sound, &bad).unwrap();
            let wrong = plant(&bad, &strip, past_mirrors..strip.end(), fault % 3, &mut rng);
            make_tables_fit(&bad, &strip);
            let findings = report(&bad, Limit::All, None).findings;
            let seen_otherwise = [Check::Chunks, Check::Tallies, Check::Boards, Check::Verdicts];
            assert_eq!(seen_otherwise.map(|check| findings.score(check).mismatches), [0; 4]);
            let (examples, position) = (findings.score(Check::Full).examples, strip.position(wrong).unwrap());
            let start = format!("strip {}: {position:#} is stored as", strip.layout());
            assert!(examples.len() == 1 && examples[0].starts_with(&start), "{start}: {examples:?}");
            named += 1;
        }
    }
    assert_eq!(named, 200);
}

#[test]
fn a_limit_in_a_taller_strip_sees_exactly_the_faults_within_it() {
    let (mut rng, folder) = (fastrand::Rng::with_seed(17), tempfile::tempdir().unwrap());
    let ((sound, strip), bad) = (solved(folder.path(), "6x7", None), folder.path().join("bad"));
    let (lower, mut seen) = (limit("5x7"), [0, 0]);
    for fault in 0..30 {
        std::fs::copy(&sound, &bad).unwrap();
        let wrong = strip.position(plant(&bad, &strip, 1..strip.end(), fault % 2, &mut rng)).unwrap();
        let is_within = wrong.height() <= 5 || wrong.width() <= 5;
        let examples = report(&bad, Limit::Within(lower.clone()), None).findings.score(Check::Full).examples;
        assert_eq!(examples.iter().any(|it| it.contains(&format!(" {wrong:#} is stored"))), is_within, "{wrong}");
        assert_eq!(examples.is_empty(), !is_within);
        seen[usize::from(is_within)] += 1;
    }
    assert!(seen.iter().all(|&count| count > 4), "{seen:?}");
}

#[test]
fn a_stopped_check_resumes_unless_the_chunks_that_it_passed_have_changed() {
    let (mut rng, folder) = (fastrand::Rng::with_seed(18), tempfile::tempdir().unwrap());
    let ((path, strip), at_once) = (solved(folder.path(), "4x150", None), Some(Instant::now()));
    let (places, mut passed, mut stops) = (crate::store::beside(&path, ".checked"), 0, 0);
    loop {
        let Report { full, findings, .. } = report(&path, Limit::All, at_once);
        assert!(full.resumed == passed && findings.score(Check::Full).checked > passed && findings.mismatches() == 0);
        (passed, stops) = (findings.score(Check::Full).checked, stops + 1);
        assert_eq!([places.exists(), full.proved.is_empty()], [full.is_stopped; 2]);
        if !full.is_stopped || stops == 3 {
            break;
        }
    }
    assert_eq!(stops, 3);
    let kept = std::fs::read_to_string(&places).unwrap();
    let finished = report(&path, Limit::All, None);
    assert_eq!((finished.full.resumed, finished.findings.score(Check::Full).checked), (passed, strip.end() - 1));
    assert!(!places.exists());

    std::fs::write(&places, kept.replace(&format!(" {} ", passed + 1), &format!(" {} ", passed + 2))).unwrap();
    assert_eq!(report(&path, Limit::All, None).full.resumed, 0);
    std::fs::write(&places, kept).unwrap();
    plant(&path, &strip, 1..passed / 2, 2, &mut rng);
    let afresh = report(&path, Limit::All, None);
    assert_eq!((afresh.full.resumed, afresh.findings.score(Check::Full).mismatches), (0, 1));
}

#[test]
fn a_repair_never_prefers_a_forged_chunk_to_sound_tables() {
    let (mut rng, folder) = (fastrand::Rng::with_seed(19), tempfile::tempdir().unwrap());
    for (shape, kind) in [("5x30", 0), ("5x30", 1), ("20^3,3^12", 0), ("20^3,3^12", 1)] {
        let (path, strip) = solved(folder.path(), shape, None);
        plant(&path, &strip, 1..strip.end(), kind, &mut rng);
        Census { repair: true, ..Census::over(None) }.run(&path).unwrap();
        let Report { findings, summaries, shape_summaries, .. } = report(&path, Limit::All, None);
        assert_eq!((findings.mismatches(), summaries.all, shape_summaries.all), (0, 0, 0));
        assert_eq!(findings.score(Check::Full).checked, strip.end() - 1);
        assert!(Store::open(&path).unwrap().shapes().unwrap().iter().all(|shape| shape.has_positions));
    }
}
