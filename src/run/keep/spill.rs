//! Keeps the P-positions of one strip in a temporary file, for as long as its sweep may pull them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::Error;
use crate::codec::{Chunk, Flaw};
use crate::engine::{Source, locked};
use crate::fault::{Fault, Result};
use crate::rank::StripId;

/// What the index takes, for each byte of the file.
pub(super) const MEMORY_PER_BYTE: f64 = 0.02;

/// Where a chunk is in the file.
#[derive(Clone, Copy)]
struct Entry {
    first_rank: u64,
    offset: u64,
    bytes: u32,
    checksum: u32,
}

struct Contents {
    file: File,
    bytes: u64,
    /// By the end of each chunk's ranks.
    index: BTreeMap<u64, Entry>,
}

pub(super) struct Spill {
    folder: PathBuf,
    strip: StripId,
    max_bytes: u64,
    contents: Mutex<Contents>,
}

impl Spill {
    /// On the database's disk, since the usual temporary folder may be in memory. Not even a kill leaves the file behind.
    pub(super) fn beside(database: &Path, strip: StripId, max_bytes: u64) -> Result<Self> {
        let file = std::path::absolute(database).map_err(Fault::io("find", database))?;
        let folder = file.parent().unwrap_or(&file).to_owned();
        let file = tempfile::tempfile_in(&folder).map_err(Fault::io("create a temporary file in", &folder))?;
        Ok(Self { folder, strip, max_bytes, contents: Mutex::new(Contents { file, bytes: 0, index: BTreeMap::new() }) })
    }

    /// Says whether there was room for them.
    pub(super) fn add(&self, chunks: Vec<Chunk>) -> Result<bool> {
        let data = chunks.iter().map(|chunk| &*chunk.data).collect::<Vec<_>>().concat();
        let Contents { file, bytes, index } = &mut *locked(&self.contents);
        if *bytes + data.len() as u64 > self.max_bytes {
            return Ok(false);
        }
        let written = file.seek(SeekFrom::Start(*bytes)).and_then(|_| file.write_all(&data));
        written.map_err(Fault::io("write a temporary file in", &self.folder))?;
        for Chunk { ranks, checksum, data, .. } in chunks {
            index.insert(
                ranks.end,
                Entry { first_rank: ranks.start, offset: *bytes, bytes: data.len() as u32, checksum },
            );
            *bytes += data.len() as u64;
        }
        Ok(true)
    }

    fn chunk_at(&self, rank: u64) -> Result<Chunk<'static>> {
        let Contents { file, index, .. } = &mut *locked(&self.contents);
        let found = index.range(rank + 1..).next().filter(|(_, entry)| entry.first_rank <= rank);
        let (&end, entry) = found.ok_or_else(|| Fault::internal("a chunk of a temporary file is missing"))?;
        let mut data = vec![0; entry.bytes as usize];
        let read = file.seek(SeekFrom::Start(entry.offset)).and_then(|_| file.read_exact(&mut data));
        read.map_err(Fault::io("read a temporary file in", &self.folder))?;
        let (ranks, checksum) = (entry.first_rank..end, entry.checksum);
        Ok(Chunk { strip: self.strip.key(), ranks, checksum, data: Cow::Owned(data) })
    }
}

impl Source for Spill {
    fn chunks(&self, mut ranks: Range<u64>, visit: &mut dyn FnMut(&Chunk) -> Result<(), Flaw>) -> Result<()> {
        while !ranks.is_empty() {
            let chunk = self.chunk_at(ranks.start)?;
            visit(&chunk).map_err(|flaw| {
                let folder = self.folder.display();
                Fault::Plain(Error::Damaged(format!(
                    "a chunk of a temporary file in {folder} {flaw}; check that disk, and try again"
                )))
            })?;
            ranks.start = chunk.ranks.end;
        }
        Ok(())
    }
}
