//! Runs in waves against the definition, from work folders that hold the truth, a wrong position, or damage.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::codec::pack;
use crate::engine::TileSizes;
use crate::rank::{Strip, Tallier, Waves, every_strip};
use crate::reference::{Reference, positions_within};
use crate::run::jobs::Job;
use crate::run::jobs::outcomes::Outcomes;
use crate::run::keep::folder::{Book, Brief, Place};
use crate::store::Store;
use crate::{Census, Ending, Outcome, Position};

struct Case {
    limit: Position,
    strip: Strip,
    truth: BTreeSet<u64>,
}

fn cases() -> Vec<Case> {
    let mut reference = Reference::default();
    let mut case = |(limit, rows): (&str, usize)| {
        let limit = Position::from_limit(limit).unwrap();
        let strip = if limit.is_board() {
            Strip::new(limit.height(), limit.width())
        } else {
            every_strip(&limit).swap_remove(0)
        };
        let strip =
            every_strip(&limit).into_iter().find(|it| !limit.is_board() && it.height() == rows).unwrap_or(strip);
        let p_positions = positions_within(&limit).filter(|it| reference.outcome(it) == Outcome::P);
        Case { truth: p_positions.map(|it| strip.rank(it.rows())).collect(), limit, strip }
    };
    [("7x9", 0), ("4x22", 0), ("3x40", 0), ("12^3,3^6", 3), ("10,10,8,5,4,4,2", 7)].into_iter().map(&mut case).collect()
}

impl Case {
    fn census(&self, checks: bool, rng: &mut fastrand::Rng) -> Census {
        let mut census = Census::of_shape(self.limit.clone()).results_only().threads(rng.usize(1..4));
        let (positions, shadow_bits, thin_cap) = (1 << rng.u32(4..12), 1 << rng.u32(..16), [3, 1000][rng.usize(..2)]);
        let (most, width) = (Waves::most_rows(&self.strip), self.strip.width());
        let waves = Waves::new(rng.u32(..=most.min(3)), rng.u32(..width / 2));
        let waves = waves.cut_finer(rng.u32(..=(most - waves.rows).min(2)), width - 3);
        census.settings.tile_sizes =
            Some(TileSizes { positions, thin_positions: 2 * positions, thin_cap, shadow_bits, waves });
        (census.settings.waves, census.settings.checks) = (Some(waves), checks);
        census.strip_height = (!self.limit.is_board()).then_some(self.strip.height() as u32);
        census
    }

    /// Leaves the folder as a run would that was stopped in the wave of this rank, having swept the piece of that rank
    /// to what is listed. All that no later wave reads is deleted.
    fn stop_at(&self, census: &Census, database: &Path, rank: u64, listed: &BTreeSet<u64>) -> PathBuf {
        let place: Place = Outcomes::new(census, database).place().unwrap().clone();
        let (strip, checks, waves) = (&self.strip, census.settings.checks, census.settings.waves.unwrap());
        let brief = Brief { layout: strip.layout().clone(), width: strip.width(), keeps: false, checks };
        let book = Book::open(&place, &brief, waves).unwrap();
        loop {
            let pieces = waves.pieces(strip, book.wave());
            let is_last = pieces.iter().any(|piece| piece.contains(&rank));
            for piece in pieces.into_iter().filter(|piece| !is_last || piece.contains(&rank)) {
                let offsets: Vec<u32> = listed.range(piece.clone()).map(|it| (it - piece.start) as u32).collect();
                let tally = Tallier::new(strip).tally(piece.start, &offsets);
                let chunks = pack(strip.id().key(), piece.clone(), piece.start, &offsets);
                book.add_tile(piece.clone(), &chunks, (!checks).then(|| tally.clone()), 1).unwrap();
                if checks && !is_last {
                    book.add_checked(piece, tally);
                }
            }
            if is_last {
                book.save().unwrap();
                return place.path;
            }
            assert!(book.finish_wave());
        }
    }

    fn assert_solved(&self, database: &Path, checks: bool) {
        let store = Store::open(database).unwrap();
        store.check_tables().unwrap();
        let (p_positions, moves) = match self.strip.board() {
            Some(board) => store.summary(board).unwrap().map(|it| (it.p_positions, it.winning_moves.len())).unwrap(),
            None => store.verdicts_of(&self.limit).unwrap().map(|it| (it.p_positions, it.p_hooks.len())).unwrap(),
        };
        let hooks = self.truth.iter().filter_map(|&rank| crate::game::Hook::of(&self.strip.position(rank)?));
        let hooks = hooks.filter(|hook| self.strip.board().is_none_or(|board| hook.first_move().0 == board));
        assert_eq!((p_positions, moves), (self.truth.len() as u64, hooks.count()), "{}", self.strip);
        assert_eq!(store.checked().unwrap().holds(&self.limit), checks);
        assert!(store.layouts().unwrap().is_empty() && !crate::store::beside(database, ".work").exists());
    }
}

#[test]
fn any_waves_in_any_tiling_give_the_results_of_the_definition_from_the_start_or_from_any_stop() {
    let (mut rng, folder) = (fastrand::Rng::with_seed(29), tempfile::tempdir().unwrap());
    for (case, round) in cases().iter().flat_map(|case| (0..10).map(move |round| (case, round))) {
        let (census, database) =
            (case.census(round % 2 == 1, &mut rng), folder.path().join(format!("{} {round}", case.strip)));
        if round >= 2 {
            case.stop_at(&census, &database, rng.u64(..case.strip.end()), &case.truth);
        }
        assert_eq!(census.run(&database).unwrap(), Ending::Done);
        case.assert_solved(&database, census.settings.checks);
    }
}

#[test]
fn each_of_100_wrong_positions_under_sound_checksums_is_named_and_nothing_that_rests_on_it_is_committed() {
    let (mut rng, folder) = (fastrand::Rng::with_seed(30), tempfile::tempdir().unwrap());
    for (case, fault) in cases().iter().flat_map(|case| (0..20).map(move |fault| (case, fault))) {
        let (census, database) = (case.census(true, &mut rng), folder.path().join(format!("{} {fault}", case.strip)));
        let rank = if fault % 2 == 0 { rng.u64(1..case.strip.end()) } else { *rng.choice(&case.truth).unwrap() };
        case.stop_at(&census, &database, rank, &(&case.truth ^ &BTreeSet::from([rank])));
        let (error, wrong) = (census.run(&database).unwrap_err().to_string(), case.strip.position(rank).unwrap());
        assert!(error.contains(&format!(": {wrong:#} is stored as")), "{wrong:#}: {error}");
        let store = Store::open(&database).unwrap();
        let is_narrower = |board: &crate::Board| {
            board.height().max(board.width()) < wrong.width().max(case.strip.height() as u32 + 1)
        };
        assert!(store.summaries().unwrap().keys().all(is_narrower) && store.shapes().unwrap().is_empty());
        assert!(!store.checked().unwrap().holds(&case.limit));
    }
}

#[test]
fn a_file_that_is_missing_cut_or_altered_is_an_error_or_changes_no_result() {
    let (mut rng, folder, mut endings) = (fastrand::Rng::with_seed(31), tempfile::tempdir().unwrap(), [0, 0]);
    for (case, round) in cases().iter().flat_map(|case| (0..12).map(move |round| (case, round))) {
        let (census, database) =
            (case.census(round % 2 == 1, &mut rng), folder.path().join(format!("{} {round}", case.strip)));
        let work = case.stop_at(&census, &database, rng.u64(..case.strip.end()), &case.truth);
        let files = std::fs::read_dir(work).unwrap().map(|file| file.unwrap().path());
        let mut files: Vec<PathBuf> = files.filter(|path| path.metadata().unwrap().len() > 0).collect();
        files.sort();
        let file = rng.choice(&files).unwrap();
        let mut bytes = std::fs::read(file).unwrap();
        let at = rng.usize(..bytes.len());
        match round % 3 {
            0 if file.extension().is_some() => std::fs::remove_file(file).unwrap(),
            1 => std::fs::write(file, &bytes[..at]).unwrap(),
            _ => {
                bytes[at] ^= 1 << rng.u8(..8);
                std::fs::write(file, bytes).unwrap();
            }
        }
        let ended = census.run(&database);
        match &ended {
            Ok(_) => case.assert_solved(&database, census.settings.checks),
            Err(error) => assert!(error.to_string().contains("is damaged"), "{error}"),
        }
        endings[usize::from(ended.is_ok())] += 1;
    }
    assert!(endings.iter().all(|&count| count > 5), "{endings:?}");
}
