//! What the command line cannot bring about at will. tests/cli/merge.rs has the rest.

use super::*;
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

    let load = || merge.load(&Store::open(&target).unwrap(), &[&sources[0]], &|_| true).unwrap().unwrap().bytes_to_add;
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
