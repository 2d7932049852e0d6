//! The marks of an unfinished run of nim-values, in a file beside the database.
//!
//! They are rewritten whole, and are of no use once the run is finished, so in the database they
//! would only leave it large. Losing the file loses time, and no result.
//!
//! ```text
//! chomp-nim-1 17^17 16 40 123456789\n      the limit, the width still needed, the next value, the positions valued
//! the marks                                 whole pages, in words of 64 bits with the low byte first
//! CRC-32                                    of the strip's key and all of the above
//! ```

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::{Sweeps, Valued};
use crate::Position;
use crate::fault::Result;
use crate::files::{remove_file, replace_file};
use crate::rank::{Kept, Strip};
use crate::store::beside;

const MAGIC: &str = "chomp-nim-1";
const SUFFIX: &str = "-nim-";
const LONGEST_HEADER: u64 = 1 << 16;

/// What the first line of a checkpoint says. It is checked only when the marks are loaded.
#[derive(Clone, Debug)]
pub(crate) struct Checkpoint {
    pub(crate) path: PathBuf,
    pub(crate) limit: Position,
    pub(crate) width: u32,
    pub(crate) next_value: u32,
    pub(crate) valued: u64,
}

impl Checkpoint {
    /// Those beside a database.
    pub(crate) fn all(database: &Path) -> Vec<Self> {
        let start = beside(database, SUFFIX);
        let files = start.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        let is_one = |path: &PathBuf| {
            let key = path.as_os_str().as_encoded_bytes().strip_prefix(start.as_os_str().as_encoded_bytes());
            key.is_some_and(|key| key.iter().all(u8::is_ascii_hexdigit))
        };
        let mut paths: Vec<PathBuf> = files.map(|file| file.path()).filter(is_one).collect();
        paths.sort();
        paths.into_iter().filter_map(|path| Some(Self::open(path)?.0)).collect()
    }

    /// With its first line, and the rest of the file.
    fn open(path: PathBuf) -> Option<(Self, String, BufReader<File>)> {
        let mut file = BufReader::new(path.is_file().then(|| File::open(&path).ok())??);
        let mut line = String::new();
        file.by_ref().take(LONGEST_HEADER).read_line(&mut line).ok()?;
        let [MAGIC, limit, width, next_value, valued] = line.trim_end().split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (limit, width) = (limit.parse().ok()?, width.parse().ok()?);
        Some((
            Self { path, limit, width, next_value: next_value.parse().ok()?, valued: valued.parse().ok()? },
            line,
            file,
        ))
    }

    /// A file that stays only takes room.
    pub(crate) fn remove(&self) {
        remove_file(&self.path);
    }
}

/// Where the checkpoint of one strip is, or would be.
pub(crate) struct CheckpointFile<'a> {
    path: PathBuf,
    strip: &'a Strip,
}

impl<'a> CheckpointFile<'a> {
    pub(crate) fn of(database: &Path, strip: &'a Strip) -> Self {
        Self { path: beside(database, &format!("{SUFFIX}{:x}", Kept::key_of(strip).key())), strip }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn header(&self) -> Option<Checkpoint> {
        Some(Checkpoint::open(self.path.clone())?.0).filter(|header| (1..=self.strip.width()).contains(&header.width))
    }

    fn checksum_from(&self, line: &str) -> crc32fast::Hasher {
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(&Kept::key_of(self.strip).key().to_le_bytes());
        checksum.update(line.as_bytes());
        checksum
    }

    /// `None` unless it is there and sound.
    pub(crate) fn load(&self) -> Option<Sweeps> {
        let (header, line, mut file) = Checkpoint::open(self.header()?.path)?;
        let strip = Strip::of(self.strip.layout().clone(), header.width);
        let (valued, mut checksum, mut stored) = (Valued::new(strip.end()), self.checksum_from(&line), [0; 4]);
        let read = valued.each_page(|words| {
            file.read_exact(bytemuck::cast_slice_mut(words))?;
            checksum.update(bytemuck::cast_slice(words));
            words.iter_mut().for_each(|word| *word = u64::from_le(*word));
            Ok(())
        });
        read.and_then(|()| file.read_exact(&mut stored)).ok()?;
        (stored == checksum.finalize().to_le_bytes()).then(|| Sweeps::resumed(valued, strip, header.next_value))
    }

    /// Replaces it all at once, and durably. It gives up, and leaves the old one, once it is overdue.
    pub(crate) fn save(&self, sweeps: &Sweeps, is_overdue: &dyn Fn() -> bool) -> Result<()> {
        let (limit, width) = (Position::new(self.strip.outline())?, sweeps.strip().width());
        let line = format!("{MAGIC} {limit:#} {width} {} {}\n", sweeps.next_value(), sweeps.valued().count());
        let saved = replace_file(&self.path, |file| {
            let (mut checksum, mut page) = (self.checksum_from(&line), Vec::new());
            file.write_all(line.as_bytes())?;
            sweeps.valued().each_page(|words| {
                if is_overdue() {
                    return Err(std::io::ErrorKind::TimedOut.into());
                }
                page.clear();
                page.extend(words.iter().map(|word| word.to_le()));
                checksum.update(bytemuck::cast_slice(&page));
                file.write_all(bytemuck::cast_slice(&page))
            })?;
            file.write_all(&checksum.finalize().to_le_bytes())
        });
        if is_overdue() { Ok(()) } else { saved }
    }

    pub(crate) fn remove(&self) {
        remove_file(&self.path);
    }
}
