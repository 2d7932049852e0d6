//! How far a full check has got, in a file beside the database.
//!
//! Each line is a strip, the limit checked in it, the rank below which all has passed, and a digest of
//! the chunks that hold those ranks. A line whose chunks have changed since counts for nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::fault::{Fault, Result};
use crate::files::{remove_file, replace_file};
use crate::rank::StripId;
use crate::store::{Store, beside};

/// The chunks that are read in one transaction.
const BATCH: u32 = 1024;

pub(super) struct Places {
    path: PathBuf,
    /// By the name of the check, its rank and digest.
    lines: BTreeMap<String, (u64, u32)>,
    /// The file is someone else's.
    is_foreign: bool,
}

impl Places {
    /// A file that is absent or garbled has no places.
    pub(super) fn read(database: &Path) -> Self {
        let path = beside(database, ".checked");
        let parse = |line: &str| {
            let (name, place) = line.split_once(" below ")?;
            let (rank, digest) = place.split_once(" digest ")?;
            Some((name.to_owned(), (rank.parse().ok()?, digest.parse().ok()?)))
        };
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
        let lines: BTreeMap<_, _> = text.lines().filter_map(parse).collect();
        Self { path, is_foreign: lines.is_empty() && !text.is_empty(), lines }
    }

    pub(super) fn get(&self, name: &str) -> Option<(u64, u32)> {
        self.lines.get(name).copied()
    }

    pub(super) fn set(&mut self, name: &str, rank: u64, digest: u32) {
        self.lines.insert(name.to_owned(), (rank, digest));
    }

    /// Forgets a check, so that the next one starts afresh.
    pub(super) fn remove(&mut self, name: &str) -> bool {
        self.lines.remove(name).is_some()
    }

    pub(super) fn write(&self) -> Result<()> {
        if self.is_foreign {
            return Err(Fault::input(format!("{} is not what a check writes there", self.path.display())));
        } else if self.lines.is_empty() {
            remove_file(&self.path);
            return Ok(());
        }
        replace_file(&self.path, |out| {
            self.lines
                .iter()
                .try_for_each(|(name, (rank, digest))| writeln!(out, "{name} below {rank} digest {digest}"))
        })
    }
}

/// The CRC-32 of the checksums of the chunks from rank 0 on.
#[derive(Default)]
pub(super) struct Digest {
    crc: crc32fast::Hasher,
    end: u64,
}

impl Digest {
    /// Takes in every chunk that starts below `end`. It also covers `rank`, so that an edited line fails.
    pub(super) fn up_to(&mut self, store: &Store, strip: StripId, end: u64, rank: u64) -> Result<u32> {
        for batch in store.batches(strip, self.end..end, BATCH) {
            store.chunks(strip, batch?, |chunk| {
                self.crc.update(&chunk.checksum.to_le_bytes());
                self.end = chunk.ranks.end;
                Ok(())
            })?;
        }
        let mut crc = self.crc.clone();
        crc.update(&rank.to_le_bytes());
        Ok(crc.finalize())
    }
}
