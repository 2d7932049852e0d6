//! Measures the writer alone: the chunks of a finished database go through the queue and the committer again.
//! docs/performance.md gives the command.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::commit::{Committer, Disk};
use super::control::Control;
use super::queue::{Packed, Queue};
use crate::codec::Chunk;
use crate::cost::{Budget, Buffering};
use crate::rank::{Strip, Tallier, Tally};
use crate::store::{self, Ledger, RunProgress, Store, Writer};

const MEMORY: u64 = 32_000_000_000;

/// The strip as its run posted it, as far as the file shows: a tile ends with a short chunk.
fn tiles_of(source: &Store, strip: &Strip) -> Vec<Packed> {
    let (tallier, mut offsets) = (Tallier::new(strip), Vec::new());
    let mut tiles: Vec<(i64, Packed)> = Vec::new();
    let read = source.raw_chunks(strip.height() as u32, 0, |id, chunk| {
        if tiles.last().is_none_or(|(_, tile)| !tile.chunks.last().unwrap().is_full()) {
            tiles.push((id, Packed { ranks: chunk.ranks.clone(), chunks: Vec::new(), tally: Tally::default() }));
        }
        let tile = &mut tiles.last_mut().unwrap().1;
        chunk.unpack(&mut offsets).unwrap();
        tile.ranks.end = chunk.ranks.end;
        tile.tally.absorb(&tallier.tally(chunk.ranks.start, &offsets));
        tile.chunks.push(Chunk { data: chunk.data.to_vec().into(), ranks: chunk.ranks.clone(), ..*chunk });
        Ok(true)
    });
    read.unwrap();
    tiles.sort_by_key(|&(written, _)| written);
    tiles.into_iter().map(|(_, tile)| tile).collect()
}

/// From no file to one closed file.
fn write(path: &Path, strip: &Strip, tiles: Vec<Packed>, buffering: Buffering) {
    let interrupted = AtomicBool::new(false);
    let control = Control::new(&interrupted, None, &|_| {});
    let mut writer = Writer::open(path).unwrap();
    assert!(writer.set_journal(None, &|_| false).unwrap());
    let disk = Disk::new(path, None);
    let queue = Queue::new(buffering, disk.room());
    let ledger = Ledger::read(writer.store(), strip).unwrap();
    let mut committer =
        Committer { writer: &mut writer, ledger, run_id: 1, disk: &disk, batch_bytes: buffering.batch_bytes };
    let progress = |_, positions_added| RunProgress {
        seconds: 0.0,
        seconds_left: None,
        strip: Default::default(),
        positions_added,
    };
    std::thread::scope(|threads| {
        threads.spawn(|| {
            let _ = tiles.into_iter().all(|tile| queue.post(tile, &control));
            queue.close();
        });
        control.guard(|| committer.run(&queue, &control, progress));
    });
    control.take_failure().unwrap();
}

#[test]
#[ignore = "a benchmark"]
fn the_writer_alone() {
    let source = PathBuf::from(std::env::var_os("REPLAY").expect("REPLAY names a finished database of one strip"));
    let source = Store::open(&source).unwrap();
    let (height, width) = source.strips().unwrap()[0];
    let strip = Strip::new(height, width);
    for threads in [2, 64] {
        let buffering = Budget::new(&strip, threads, MEMORY, 0).unwrap().buffering;
        let (folder, tiles) = (tempfile::tempdir().unwrap(), tiles_of(&source, &strip));
        let (path, started) = (folder.path().join("chomp.db"), Instant::now());
        write(&path, &strip, tiles, Buffering { kept_bytes: 0, ..buffering });
        let seconds = started.elapsed().as_secs_f64();
        let megabytes = store::bytes_on_disk(&path) as f64 / 1e6;
        println!("batches for {threads} threads: {megabytes:.0} MB at {:.0} MB/s", megabytes / seconds);
        let board = crate::Board::of(height, width);
        assert_eq!(Store::open(&path).unwrap().summary(board).unwrap(), source.summary(board).unwrap());
    }
}
