//! Measures the writer alone: the chunks of a finished database go through the queue and the committer again.
//! docs/performance.md gives the command.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::database::commit_all;
use super::queue::{Packed, Queue};
use crate::codec::Chunk;
use crate::cost::{Budget, Buffering};
use crate::rank::{Strip, Tallier, Tally};
use crate::run::Settings;
use crate::run::context::{Disk, Run};
use crate::run::control::Control;
use crate::store::{self, Store, Writer};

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
    let (settings, mut writer) = (&Settings::default(), Writer::open(path).unwrap());
    assert!(writer.set_journal(None, &|_| false).unwrap());
    let (control, means) = (&Control::new(settings, Duration::ZERO, &|_| {}), &settings.means_for(&[]).unwrap());
    let (kernel, threads) = (crate::sweep::Kernel::chosen().unwrap(), crate::engine::Threads::new(1).unwrap());
    let (disk, row) = (Disk::new(path, settings), Default::default());
    let run = Run { settings, database: path, limits: "", means, kernel, control, threads, disk, row };
    let queue = &Queue::new(buffering, run.disk.room());
    let post = || Ok(queue.filled_by(|| tiles.into_iter().all(|tile| queue.post(tile, control))));
    assert!(control.beside(post, |_| commit_all(&run, &mut writer, strip, queue)).unwrap());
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
