//! The one rule for the files that commands write: a file is replaced only if nothing is lost with it.
//!
//! So chomp must have written it for the same purpose, it must be unchanged since, and the new file must hold all its
//! results. A hidden *record* beside the first file of a set has the checksums of what chomp wrote. A set that has no
//! record, such as a copy, is known by the form of its files alone.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::{self, Path, PathBuf};

use rayon::prelude::*;

use super::purpose::{Fact, Purpose};
use crate::Board;
use crate::fault::{Fault, Result};
use crate::files::{refuse_name_beside_a_database, replace_file};

const RECORD_HEADER: &str = "# CRC-32 of the files that chomp wrote here, so that it never replaces one of yours.\n";
const MOST_THREADS: usize = 6;

type Checksums = BTreeSet<u32>;

/// Files that are written together.
pub(crate) struct Outputs {
    files: Vec<(PathBuf, Purpose)>,
    database: PathBuf,
    /// The option that names another place for them.
    option: &'static str,
}

/// One that is there already, and is chomp's.
struct Earlier {
    checksum: u32,
    facts: Vec<Fact>,
}

impl Outputs {
    pub(crate) fn new(files: Vec<(PathBuf, Purpose)>, database: &Path, option: &'static str) -> Self {
        Self { files, database: database.to_owned(), option }
    }

    /// For before the work: fails unless the files may give way to results for the boards that `is_covered` admits.
    pub(crate) fn check(&self, is_covered: impl Fn(Board) -> bool) -> Result<()> {
        for ((path, _), earlier) in self.files.iter().zip(self.earlier()?) {
            self.refuse_loss(path, earlier.iter().flat_map(|it| &it.facts).find(|fact| !is_covered(fact.board)))?;
        }
        Ok(())
    }

    /// Writes `text(index)` to each file. If any may not be replaced, none is.
    pub(crate) fn replace(&self, text: impl Fn(usize) -> Result<String> + Sync) -> Result<()> {
        let texts = side_by_side(self.files.len(), text)?;
        let new: Checksums = texts.iter().map(|text| crc32fast::hash(text.replace('\r', "").as_bytes())).collect();
        let mut both = new.clone();
        for (((path, purpose), text), earlier) in self.files.iter().zip(&texts).zip(self.earlier()?) {
            let Some(earlier) = earlier else { continue };
            both.insert(earlier.checksum);
            if !new.contains(&earlier.checksum) {
                let mut kept = purpose.read(text).unwrap_or_default();
                kept.sort_unstable();
                self.refuse_loss(path, earlier.facts.iter().find(|fact| kept.binary_search(fact).is_err()))?;
            }
        }
        // A kill may leave some files old and some new.
        self.write_record(&both)?;
        side_by_side(texts.len(), |at| replace_file(&self.files[at].0, |out| out.write_all(texts[at].as_bytes())))?;
        if both == new { Ok(()) } else { self.write_record(&new) }
    }

    /// For each file, what it holds now. It fails if one is not chomp's to replace.
    fn earlier(&self) -> Result<Vec<Option<Earlier>>> {
        let record = self.read_record()?;
        let mut found: Vec<Option<Earlier>> = Vec::new();
        for (path, purpose) in &self.files {
            let Some(text) = self.text_of(path)? else {
                found.push(None);
                continue;
            };
            // Alone, a table for people is one that the user has had printed.
            let is_alone = record.is_none() && purpose.is_for_people() && found.iter().all(Option::is_none);
            let facts = purpose.read(&text).filter(|_| !is_alone).ok_or_else(|| self.not_ours(path))?;
            let checksum = crc32fast::hash(text.as_bytes());
            if record.as_ref().is_some_and(|record| !record.contains(&checksum)) {
                return Err(self.refusal(path, "has been changed since chomp wrote it"));
            }
            found.push(Some(Earlier { checksum, facts }));
        }
        Ok(found)
    }

    /// Without the carriage returns that git may add. `None` if there is nothing to lose: no file, an empty one, or
    /// a pipe.
    fn text_of(&self, path: &Path) -> Result<Option<String>> {
        refuse_name_beside_a_database(path)?;
        let is_database = path::absolute(path).ok() == path::absolute(&self.database).ok()
            || path.is_file() && same_file::is_same_file(path, &self.database).unwrap_or(false);
        if is_database {
            let (path, option) = (path.display(), self.option);
            return Err(Fault::input(format!("{path} is the database itself; choose another {option}")));
        }
        match fs::metadata(path) {
            Err(_) if path.is_symlink() => return Err(self.refusal(path, "is a link that leads to no file")),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(Fault::io("write", path)(error)),
            Ok(file) if file.is_dir() => return Err(self.refusal(path, "is a folder")),
            Ok(file) if !file.is_file() || file.len() == 0 => return Ok(None),
            Ok(_) => {}
        }
        let mut file = BufReader::new(File::open(path).map_err(Fault::io("read", path))?);
        // A database may be far too large to read.
        let is_binary = file.fill_buf().map_err(Fault::io("read", path))?.contains(&0);
        match (!is_binary).then(|| std::io::read_to_string(file)) {
            Some(Ok(text)) => Ok(Some(text.replace('\r', ""))),
            Some(Err(error)) if error.kind() != ErrorKind::InvalidData => Err(Fault::io("read", path)(error)),
            _ => Err(self.not_ours(path)),
        }
    }

    /// A pipe has none.
    fn record_path(&self) -> Option<PathBuf> {
        let first = &self.files.first().filter(|(path, _)| path.is_file() || !path.exists())?.0;
        let first = fs::canonicalize(first).unwrap_or_else(|_| first.clone());
        Some(first.with_file_name(OsString::from_iter([".".as_ref(), first.file_name()?, ".chomp".as_ref()])))
    }

    fn read_record(&self) -> Result<Option<Checksums>> {
        let Some(path) = self.record_path().filter(|path| path.exists()) else { return Ok(None) };
        let parse = |text: String| -> Option<Checksums> {
            text.strip_prefix(RECORD_HEADER)?.lines().map(|line| u32::from_str_radix(line, 16).ok()).collect()
        };
        self.text_of(&path)?.map(|text| parse(text).ok_or_else(|| self.not_ours(&path))).transpose()
    }

    fn write_record(&self, checksums: &Checksums) -> Result<()> {
        let lines: String = checksums.iter().map(|checksum| format!("{checksum:08x}\n")).collect();
        self.record_path().map_or(Ok(()), |path| replace_file(&path, |out| write!(out, "{RECORD_HEADER}{lines}")))
    }

    fn refuse_loss(&self, path: &Path, lost: Option<&Fact>) -> Result<()> {
        let Some(lost) = lost else { return Ok(()) };
        let others = if self.files.len() > 1 { " and the tables beside it" } else { "" };
        Err(Fault::input(format!(
            "{} holds results that would be lost, such as {lost}, so it is kept; choose another {}, or delete \
             it{others}",
            path.display(),
            self.option
        )))
    }

    fn not_ours(&self, path: &Path) -> Fault {
        self.refusal(path, "is not what this command writes there")
    }

    fn refusal(&self, path: &Path, why: &str) -> Fault {
        Fault::input(format!("{} {why}, so it is kept; choose another {}, or move it", path.display(), self.option))
    }
}

/// Each file takes time to lay out, and then waits for the disk.
fn side_by_side<T: Send>(count: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let done: Vec<Result<T>> = match rayon::ThreadPoolBuilder::new().num_threads(count.min(MOST_THREADS)).build() {
        Ok(threads) => threads.install(|| (0..count).into_par_iter().map(&work).collect()),
        Err(_) => (0..count).map(work).collect(),
    };
    done.into_iter().collect()
}
