//! What the command line cannot bring about at will. tests/cli/merge.rs has the rest.

use super::*;
use crate::codec::pack;
use crate::rank::Kept;
use crate::store::values::{clear_past, record_kept};
use crate::{Board, Census, Region};

/// A target and a source that has more.
fn databases(folder: &Path) -> (PathBuf, [PathBuf; 1]) {
    let [target, source] = [Board::of(3, 4), Board::of(9, 30)].map(|board| {
        let path = folder.join(board.to_string());
        Census::new(Region::new(&[board], None).unwrap()).run(&path).unwrap();
        path
    });
    (target, [source])
}

fn whole<'a>(target: &'a Path, sources: &'a [PathBuf]) -> Merge<'a> {
    Merge { target, sources, take: Take::Everything, compare_overlap: true, journal: None }
}

#[test]
fn a_stop_changes_nothing_and_the_disk_is_judged_by_what_is_added() {
    let folder = tempfile::tempdir().unwrap();
    let (target, sources) = databases(folder.path());
    let (merge, before) = (whole(&target, &sources), std::fs::read(&target).unwrap());
    let until_chunks_are_in = |event: Event| !matches!(event, Event::Progress(_, share) if share > 0.0);
    assert!(merge.run(&until_chunks_are_in).unwrap().is_none());
    assert!(std::fs::read(&target).unwrap() == before);

    let load = || merge.load(&Store::open(&target).unwrap(), &[&sources[0]], &|_| true).unwrap().unwrap()[0];
    let expected = load();
    merge.run(&|_| true).unwrap().unwrap();
    let grown = target.metadata().unwrap().len() - before.len() as u64;
    assert!((grown..grown * 3 / 2).contains(&expected) && load() < grown / 10, "{expected} for {grown}");

    let most = fs4::available_space(&target).unwrap() / 4 * 3;
    assert!(merge.check_disk(most, Journal::Rollback).is_ok());
    assert!(matches!(
        merge.check_disk(most, Journal::Wal),
        Err(Fault::NoRoom { by: DiskUse::Merge { is_logged: true }, .. })
    ));
}

/// The ranks of each class of the file's kept strip.
fn classes(path: &Path) -> Vec<Vec<u64>> {
    let store = Store::open(path).unwrap();
    let kept = store.kept_strips().unwrap().remove(0);
    let class = |value| {
        let mut ranks = Vec::new();
        store.each_rank(ChunksOf::Class(&kept, value), 0..kept.strip.end(), |rank| ranks.push(rank)).unwrap();
        ranks
    };
    (0..kept.values).map(class).collect()
}

/// Replaces them by these, under sound checksums and in chunks of a few ranks.
fn rewrite(path: &Path, classes: &[Vec<u64>]) {
    let change = |store: &Store| {
        let mut kept = Kept::new(store.kept_strips()?.remove(0).strip);
        clear_past(store, &kept)?;
        for (value, ranks) in (0..).zip(classes) {
            for start in (0..kept.strip.end()).step_by(50) {
                let part = start..kept.strip.end().min(start + 50);
                let offsets = Vec::from_iter(ranks.iter().filter(|it| part.contains(it)).map(|it| (it - start) as u32));
                let chunks = pack(kept.class_key(value).key(), part, start, &offsets);
                store.insert_chunks(ChunksOf::Class(&kept, value), &chunks)?;
            }
            (kept.values, kept.valued) = (value + 1, kept.valued + ranks.len() as u64);
        }
        record_kept(store, &kept)
    };
    Writer::open(path).unwrap().commit(&|_| true, change).unwrap();
}

#[test]
fn classes_are_compared_and_completed_however_they_are_cut() {
    let folder = tempfile::tempdir().unwrap();
    let [target, source] = ["target", "source"].map(|name| folder.path().join(name));
    for path in [&target, &source] {
        Census::new(Region::new(&[Board::of(5, 7)], None).unwrap()).nim_values_of_every_position().run(path).unwrap();
    }
    let (truth, sources) = (classes(&source), [source]);
    rewrite(&target, &truth[..4]);
    let merged = whole(&target, &sources).run(&|_| true).unwrap().unwrap();
    let counts = [&truth[..4], &truth[4..]].map(|classes| classes.concat().len() as u64);
    assert_eq!([merged.position_values_compared, merged.position_values_added], counts);
    assert_eq!(classes(&target), truth);

    let mut wrong = truth;
    let moved = wrong[3].pop().unwrap();
    wrong[5].push(moved);
    wrong[5].sort_unstable();
    for (lying, honest) in [(&target, &sources[0]), (&sources[0], &target)] {
        let right = classes(honest);
        rewrite(lying, &wrong);
        let refusal = whole(&target, &sources).run(&|_| true).unwrap_err().to_string();
        assert!(refusal.ends_with("have the nim-value 3"), "{refusal}");
        rewrite(lying, &right);
    }
}
