//! Tests that need the inside of `verify`. tests/cli/verify.rs damages databases in other ways.

use std::collections::BTreeSet;

use super::*;
use crate::codec::pack;
use crate::rank::Strip;
use crate::reference::{p_ranks, positions_in};
use crate::store::Writer;
use crate::{Census, Position, Region};

fn solved(board: Board, strip_height: Option<u32>) -> (tempfile::TempDir, std::path::PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("census.db");
    Census { strip_height, ..Census::new(Region::new(&[board], None).unwrap()) }.run(&path).unwrap();
    (folder, path)
}

fn report(path: &Path, notable_moves: usize) -> Report {
    verify(path, &Options { threads: Some(2), notable_moves, ..Options::default() }, &|_, _| {}).unwrap().unwrap()
}

/// Stores these P-positions, in chunks so short that a width spans several batches.
fn rewrite(path: &Path, strip: &Strip, ranks: &BTreeSet<u64>) {
    let change = |store: &Store| {
        store.connection().execute("DELETE FROM chunks", [])?;
        let span = strip.end() / 600 + 1;
        for start in (0..strip.end()).step_by(span as usize) {
            let part = start..strip.end().min(start + span);
            let offsets: Vec<u32> = ranks.range(part.clone()).map(|rank| (rank - start) as u32).collect();
            store.insert_chunks(strip.id(), &pack(strip.id().key(), part, start, &offsets))?;
        }
        Ok(())
    };
    Writer::open(path).unwrap().commit(&|_| true, change).unwrap();
}

#[test]
fn the_pass_faults_exactly_the_first_moves_that_break_the_definition() {
    let blocks = |position: &Position| position.rows().chunk_by(|a, b| a == b).count();
    let (mut rng, mut faults) = (fastrand::Rng::with_seed(12), 0);
    for board in [Board::of(2, 70), Board::of(3, 66), Board::of(6, 8), Board::of(9, 4)] {
        let (_folder, path) = solved(board, Some(board.height()));
        let (strip, truth) = (Strip::new(board.height(), board.width()), p_ranks(board));
        let simple: Vec<Position> =
            positions_in(board).filter(|position| (2..=3).contains(&blocks(position))).collect();
        for flips in [0, 1, 1, 1, 2, 5, 20, 60] {
            let mut ranks: BTreeSet<u64> = truth.iter().copied().collect();
            for _ in 0..flips {
                ranks.insert(strip.rank(simple[rng.usize(..simple.len())].rows()));
                ranks.remove(&truth[rng.usize(1..truth.len())]);
            }
            let is_p = |position: &Position| ranks.contains(&strip.rank(position.rows()));
            let has_reply = |step: &Position| step.bites().any(|bite| is_p(&step.after(bite).unwrap()));
            let broken = simple.iter().filter(|step| blocks(step) == 2 && is_p(step) == has_reply(step)).count() as u64;
            rewrite(&path, &strip, &ranks);
            assert_eq!(report(&path, 99).findings.score(Check::FirstMoves).mismatches, broken, "{board} {flips}");
            faults += broken;
        }
    }
    assert!(faults > 500, "{faults}");
}

#[test]
fn a_notable_board_has_its_first_moves_looked_up_one_by_one() {
    let board = Board::of(6, 13);
    for height in [6, 13] {
        let (_folder, path) = solved(board, Some(height));
        let sound = report(&path, 2);
        let notable: Vec<_> = sound.notable.iter().map(|it| (it.board, it.winning_moves, &it.strips[..])).collect();
        assert_eq!((notable, sound.findings.mismatches()), (vec![(board, 2, &[height][..])], 0));
        let edit = "UPDATE winning_moves SET bite_col = 11 WHERE (height, width, bite_row) = (6, 13, 4)";
        rusqlite::Connection::open(&path).unwrap().execute(edit, []).unwrap();
        assert_eq!([3, 2].map(|moves| report(&path, moves).findings.score(Check::FirstMoves).mismatches), [0, 2]);
    }
}
