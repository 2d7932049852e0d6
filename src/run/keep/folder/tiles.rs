//! The P-positions in a work folder. Any thread writes the chunks of its own tiles, and reads those of any.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use super::files::{Folder, Group, open_to_write, unwritable};
use crate::codec::{Chunk, Flaw};
use crate::engine::{Source, locked};
use crate::fault::{Fault, Result};
use crate::rank::StripId;
use crate::store::size_of;

/// The memory of one entry of the index.
pub(in crate::run) const BYTES_PER_TILE: u64 = 80;
/// Far below any system's limit.
const MOST_OPEN_FILES: usize = 128;
/// Before each chunk: how many ranks it spans, its checksum and its length.
const CHUNK_HEADER_BYTES: usize = 12;

/// Where the chunks of one tile are in the file of its group.
#[derive(Clone, Copy, bincode::Encode, bincode::Decode)]
pub(super) struct Tile {
    start: u64,
    span: u32,
    bytes: u32,
    offset: u64,
}

impl Tile {
    pub(super) fn ranks(self) -> Range<u64> {
        self.start..self.start + u64::from(self.span)
    }

    pub(super) fn end_in_file(self) -> u64 {
        self.offset + u64::from(self.bytes)
    }
}

pub(in crate::run::keep) struct Tiles {
    pub(in crate::run::keep) folder: Folder,
    strip: StripId,
    /// By their ends.
    index: RwLock<BTreeMap<u64, (Tile, Group)>>,
    /// The files of this task, each with its length.
    writing: Mutex<BTreeMap<Group, (Arc<File>, u64)>>,
    reading: Mutex<BTreeMap<Group, Arc<File>>>,
}

impl Tiles {
    pub(super) fn new(folder: Folder, strip: StripId) -> Self {
        Self { folder, strip, index: RwLock::default(), writing: Mutex::default(), reading: Mutex::default() }
    }

    pub(super) fn note(&self, group: Group, tiles: &[Tile]) {
        let entries = tiles.iter().map(|&tile| (tile.ranks().end, (tile, group)));
        self.index.write().unwrap_or_else(PoisonError::into_inner).extend(entries);
    }

    /// The chunks cover the ranks.
    pub(super) fn write(&self, group: Group, ranks: &Range<u64>, chunks: &[Chunk]) -> Result<Tile> {
        let mut bytes = Vec::with_capacity(chunks.iter().map(|chunk| CHUNK_HEADER_BYTES + chunk.data.len()).sum());
        for Chunk { ranks, checksum, data, .. } in chunks {
            bytes.extend(
                [(ranks.end - ranks.start) as u32, *checksum, data.len() as u32].map(u32::to_le_bytes).as_flattened(),
            );
            bytes.extend_from_slice(data);
        }
        let (file, offset) = self.reserve(group, bytes.len() as u64).map_err(unwritable(&self.folder.path))?;
        write_at(&file, &bytes, offset).map_err(unwritable(&self.folder.path))?;
        let tile =
            Tile { start: ranks.start, span: (ranks.end - ranks.start) as u32, bytes: bytes.len() as u32, offset };
        self.note(group, &[tile]);
        Ok(tile)
    }

    fn reserve(&self, group: Group, bytes: u64) -> io::Result<(Arc<File>, u64)> {
        let mut writing = locked(&self.writing);
        let (file, end) = match writing.entry(group) {
            std::collections::btree_map::Entry::Occupied(open) => open.into_mut(),
            closed => {
                let path = self.folder.pieces(group);
                closed.or_insert((Arc::new(open_to_write(&path)?), size_of(&path)))
            }
        };
        *end += bytes;
        Ok((Arc::clone(file), *end - bytes))
    }

    pub(super) fn sync(&self, group: Group) -> io::Result<()> {
        let file = locked(&self.writing).get(&group).map(|(file, _)| Arc::clone(file));
        file.map_or(Ok(()), |file| file.sync_data())
    }

    /// A network file system shows what another node has written only to those who open the file afterwards.
    pub(super) fn close_all(&self) {
        locked(&self.reading).clear();
    }

    /// Deletes the groups that no wave from this one on needs.
    pub(super) fn remove_before(&self, wave: u32) -> Result<()> {
        self.index.write().unwrap_or_else(PoisonError::into_inner).retain(|_, (_, group)| group.last_wave >= wave);
        locked(&self.writing).retain(|group, _| group.last_wave >= wave);
        locked(&self.reading).retain(|group, _| group.last_wave >= wave);
        self.folder.remove_files(|group| group.is_some_and(|group| group.last_wave < wave))
    }

    fn read(&self, tile: Tile, group: Group) -> io::Result<Vec<u8>> {
        let open = locked(&self.reading).get(&group).cloned();
        let file = open.map_or_else(|| self.open(group), Ok)?;
        read_at(&file, tile.bytes as usize, tile.offset)
    }

    fn open(&self, group: Group) -> io::Result<Arc<File>> {
        let (file, mut reading) = (Arc::new(File::open(self.folder.pieces(group))?), locked(&self.reading));
        if reading.len() >= MOST_OPEN_FILES {
            // It is the one that is kept longest, and so is read least.
            reading.pop_last();
        }
        reading.insert(group, Arc::clone(&file));
        Ok(file)
    }
}

impl Source for Tiles {
    fn chunks(&self, mut ranks: Range<u64>, visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()> {
        while !ranks.is_empty() {
            let first = ranks.start;
            let damaged =
                |flaw: &dyn std::fmt::Display| self.folder.damaged(format_args!("the piece at rank {first} {flaw}"));
            let index = self.index.read().unwrap_or_else(PoisonError::into_inner);
            let found = index.range(first + 1..).next().map(|(_, &found)| found);
            drop(index);
            let (tile, group) = found.filter(|(tile, _)| tile.start <= first).ok_or_else(|| damaged(&"is missing"))?;
            let bytes = self.read(tile, group).map_err(|error| match error.kind() {
                ErrorKind::NotFound | ErrorKind::UnexpectedEof => damaged(&"is missing"),
                _ => Fault::io("read", &self.folder.pieces(group))(error),
            })?;
            let (mut rest, mut next) = (&bytes[..], tile.start);
            while next < tile.ranks().end.min(ranks.end) {
                let chunk = next_chunk(&mut rest, self.strip, next).ok_or_else(|| damaged(&Flaw::Malformed))?;
                next = chunk.ranks.end;
                if next > first {
                    visit(&chunk).map_err(|flaw| damaged(&flaw))?;
                }
            }
            ranks.start = next;
        }
        Ok(())
    }
}

/// Its checksum covers its ranks, so a header that has changed cannot pass.
fn next_chunk<'a>(bytes: &mut &'a [u8], strip: StripId, start: u64) -> Option<Chunk<'a>> {
    let header = bytes.split_off(..CHUNK_HEADER_BYTES)?.as_chunks().0;
    let [span, checksum, length] = [0, 1, 2].map(|at| u32::from_le_bytes(header[at]));
    let data = Cow::Borrowed(bytes.split_off(..length as usize)?);
    Some(Chunk { strip: strip.key(), ranks: start..start + u64::from(span), checksum, data })
}

#[cfg(unix)]
pub(super) fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(unix)]
fn read_at(file: &File, length: usize, offset: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    std::os::unix::fs::FileExt::read_exact_at(file, &mut bytes, offset).map(|()| bytes)
}

#[cfg(windows)]
pub(super) fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let written = std::os::windows::fs::FileExt::seek_write(file, bytes, offset)?;
    if written == bytes.len() { Ok(()) } else { Err(ErrorKind::WriteZero.into()) }
}

#[cfg(windows)]
fn read_at(file: &File, length: usize, offset: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    let read = std::os::windows::fs::FileExt::seek_read(file, &mut bytes, offset)?;
    if read == length { Ok(bytes) } else { Err(ErrorKind::UnexpectedEof.into()) }
}
