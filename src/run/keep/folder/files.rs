//! The files of a work folder: their names, their locks, and their removal.
//!
//! ```text
//! chomp-work                    the head: whose work it is, and the tally of the finished waves
//! chomp-work.lock               held by the run
//! chomp-TOKEN-3.lock            held by task 3
//! chomp-TOKEN-3-40.pieces       what task 3 has written of the pieces that are kept until wave 40 is done
//! chomp-TOKEN-3-40.index        where they are in that file, and their tally
//! ```
//!
//! The token is random, and the head has it. So no file of anyone else's is taken for one of these.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use bincode::{Decode, Encode};

use crate::Error;
use crate::fault::{Fault, Result};
use crate::files::{remove_file, replace_file};
use crate::rank::{Layout, Strip, Tally, Waves};
use crate::run::Settings;
use crate::store::{beside, size_of};

const HEAD: &str = "chomp-work";
const LOCK: &str = "chomp-work.lock";
const MAGIC: &[u8] = b"chomp work 1\n";

/// Where a run works, and what for.
#[derive(Clone)]
pub(in crate::run) struct Place {
    pub(in crate::run) path: PathBuf,
    /// A run takes up only what was left for the same purpose.
    purpose: String,
    command: String,
    is_default: bool,
}

/// What is being solved.
#[derive(Clone, PartialEq, Encode, Decode)]
pub(in crate::run) struct Brief {
    pub(in crate::run) layout: Layout,
    pub(in crate::run) width: u32,
    /// The positions go on to the database.
    pub(in crate::run) keeps: bool,
    pub(in crate::run) checks: bool,
}

#[derive(Clone, Encode, Decode)]
pub(super) struct Head {
    token: u64,
    purpose: String,
    command: String,
    made_the_folder: bool,
    pub(super) brief: Brief,
    pub(super) waves: Waves,
    /// The first wave that is not finished, and what those before it hold.
    pub(super) wave: u32,
    pub(super) positions: u64,
    pub(super) tally: Tally,
}

/// One file of pieces, with its index. The run itself is task 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Group {
    pub(super) last_wave: u32,
    pub(super) task: u32,
}

pub(in crate::run::keep) struct Folder {
    pub(in crate::run::keep) path: PathBuf,
    prefix: String,
}

impl Brief {
    pub(in crate::run) fn strip(&self) -> Strip {
        Strip::of(self.layout.clone(), self.width)
    }
}

impl Place {
    pub(in crate::run) fn new(settings: &Settings, database: &Path, suffix: &str, purpose: String) -> Self {
        let path = settings.work.clone().unwrap_or_else(|| beside(database, suffix));
        let command = settings.command.clone().unwrap_or_else(|| purpose.clone());
        // A folder of the user's choice may have served another database.
        let purpose = format!("{purpose} {:?}", settings.work.as_ref().and(database.file_name()));
        Self { path, purpose, command, is_default: settings.work.is_none() }
    }

    /// What an earlier run has left. It fails if that is not for this one to take up.
    pub(super) fn head(&self) -> Result<Option<Head>> {
        let Some(head) = read_head(&self.path)? else { return Ok(None) };
        if head.purpose == self.purpose {
            return Ok(Some(head));
        }
        File::open(self.path.join(LOCK)).iter().try_for_each(|lock| self.in_use(lock.try_lock_shared()))?;
        Err(Fault::input(format!(
            "{} holds the unfinished work of another command, `{}`; finish that first, or name another work folder, or \
             delete the files there whose names begin with chomp-",
            self.path.display(),
            head.command
        )))
    }

    pub(in crate::run) fn admit(&self) -> Result<()> {
        self.head().map(drop)
    }

    fn in_use(&self, locking: Result<(), TryLockError>) -> Result<()> {
        locking.map_err(|error| locking_fault(&self.path, error))
    }

    fn lock(&self) -> Result<File> {
        let path = self.path.join(LOCK);
        let lock = open_to_write(&path).map_err(unwritable(&self.path))?;
        self.in_use(lock.try_lock())?;
        // The run that held it may have removed it since it was opened.
        self.in_use(if path.exists() { Ok(()) } else { Err(TryLockError::WouldBlock) })?;
        Ok(lock)
    }

    /// Locks the folder, and gives the head of this brief: the one that is there, or else a new one.
    pub(super) fn take(&self, brief: &Brief, waves: Waves) -> Result<(File, Head)> {
        self.admit()?;
        let mut made_the_folder = self.is_default || !self.path.exists();
        fs::create_dir_all(&self.path).map_err(unwritable(&self.path))?;
        let lock = self.lock()?;
        if let Some(head) = self.head()? {
            let folder = Folder::of(&self.path, &head);
            folder.require_no_tasks()?;
            if head.brief == *brief {
                return Ok((lock, head));
            }
            folder.remove_files(|_| true)?;
            made_the_folder |= head.made_the_folder;
        }
        let (token, Self { purpose, command, .. }) = (RandomState::new().hash_one(0), self.clone());
        let (wave, positions, tally) = Default::default();
        let head =
            Head { token, purpose, command, made_the_folder, brief: brief.clone(), waves, wave, positions, tally };
        let folder = Folder::of(&self.path, &head);
        folder.write_head(&head).inspect_err(|_| _ = folder.remove(&head))?;
        Ok((lock, head))
    }

    /// Removes what an earlier run for the same purpose has left.
    pub(in crate::run) fn clear(&self) -> Result<()> {
        let Ok(Some(head)) = self.head() else { return Ok(()) };
        let (_lock, folder) = (self.lock()?, Folder::of(&self.path, &head));
        folder.require_no_tasks().and_then(|()| folder.remove(&head))
    }
}

pub(super) fn read_head(folder: &Path) -> Result<Option<Head>> {
    let path = folder.join(HEAD);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) if error.kind() == ErrorKind::NotADirectory => {
            return Err(Fault::input(format!("{} is not a folder; name another work folder", folder.display())));
        }
        read => read.map_err(Fault::io("read", &path))?,
    };
    let head = bytes.strip_prefix(MAGIC).and_then(|mut rest| next_record(&mut rest).ok()?);
    head.map(|(head, _)| Some(head)).ok_or_else(|| {
        let path = path.display();
        Fault::input(format!("{path} is damaged, or is not chomp's; move it away, or name another work folder"))
    })
}

impl Folder {
    pub(super) fn of(path: &Path, head: &Head) -> Self {
        Self { path: path.to_owned(), prefix: format!("chomp-{:016x}-", head.token) }
    }

    pub(super) fn write_head(&self, head: &Head) -> Result<()> {
        let record = record_of(head)?;
        replace_file(&self.path.join(HEAD), |out| out.write_all(&[MAGIC, &record].concat()))
    }

    pub(super) fn pieces(&self, group: Group) -> PathBuf {
        self.path.join(format!("{}{}-{}.pieces", self.prefix, group.task, group.last_wave))
    }

    pub(super) fn index(&self, group: Group) -> PathBuf {
        self.pieces(group).with_extension("index")
    }

    /// Each of its files but the head and that one's lock, with its group unless it is the lock of a task.
    fn files(&self) -> Result<Vec<(PathBuf, Option<Group>)>> {
        let own = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let (numbers, kind) = name.strip_prefix(&self.prefix)?.split_once('.')?;
            let group = match (kind, numbers.split_once('-')) {
                ("lock", None) => None,
                ("pieces" | "index", Some((task, last))) => {
                    Some(Group { last_wave: last.parse().ok()?, task: task.parse().ok()? })
                }
                _ => return None,
            };
            Some((entry.path(), group))
        };
        let entries = fs::read_dir(&self.path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut files: Vec<_> = entries.map_err(Fault::io("read", &self.path))?.into_iter().filter_map(own).collect();
        // Each index comes before its pieces, and so never outlives them.
        files.sort();
        Ok(files)
    }

    pub(super) fn groups(&self) -> Result<Vec<Group>> {
        let mut groups: Vec<Group> = self.files()?.into_iter().filter_map(|(_, group)| group).collect();
        groups.dedup();
        Ok(groups)
    }

    pub(in crate::run::keep) fn bytes(&self) -> Result<u64> {
        Ok(self.files()?.iter().map(|(path, _)| size_of(path)).sum::<u64>() + 2 * size_of(&self.path.join(HEAD)))
    }

    pub(super) fn lock_for(&self, task: u32) -> Result<File> {
        let lock =
            open_to_write(&self.path.join(format!("{}{task}.lock", self.prefix))).map_err(unwritable(&self.path))?;
        lock.try_lock().map(|()| lock).map_err(|error| locking_fault(&self.path, error))
    }

    /// A task outlives its run for a moment, in which it saves its work.
    pub(in crate::run::keep) fn require_no_tasks(&self) -> Result<()> {
        for (path, _) in self.files()?.into_iter().filter(|(_, group)| group.is_none()) {
            let lock = open_to_write(&path).map_err(unwritable(&self.path))?;
            for _ in (0..100).take_while(|_| matches!(lock.try_lock(), Err(TryLockError::WouldBlock))) {
                std::thread::sleep(std::time::Duration::from_millis(30));
            }
            _ = lock.unlock();
            lock.try_lock().map_err(|error| locking_fault(&self.path, error))?;
        }
        Ok(())
    }

    pub(super) fn remove_files(&self, is_done_with: impl Fn(Option<Group>) -> bool) -> Result<()> {
        let files = self.files()?.into_iter().filter(|(_, group)| is_done_with(*group));
        files.into_iter().try_for_each(|(path, _)| fs::remove_file(&path).map_err(Fault::io("remove", &path)))
    }

    /// The folder itself goes only if a run made it, and nobody has put anything else there.
    pub(super) fn remove(&self, head: &Head) -> Result<()> {
        self.remove_files(|_| true)?;
        if size_of(&self.path.join(LOCK)) == 0 {
            _ = fs::remove_file(self.path.join(LOCK));
        }
        remove_file(&self.path.join(HEAD));
        if head.made_the_folder {
            _ = fs::remove_dir(&self.path);
        }
        Ok(())
    }

    pub(in crate::run::keep) fn damaged(&self, what: impl std::fmt::Display) -> Fault {
        Fault::Plain(Error::Damaged(format!(
            "the work in {} is damaged: {what}; delete the files there whose names begin with chomp-, and the same \
             command computes that strip again",
            self.path.display()
        )))
    }
}

pub(super) fn open_to_write(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}

/// For `map_err`.
pub(super) fn unwritable(folder: &Path) -> impl FnOnce(io::Error) -> Fault {
    move |error| {
        Fault::database(format!(
            "cannot write in the work folder {} ({error}); check its free space and its permissions, and run the same \
             command again: earlier work is kept",
            folder.display()
        ))
    }
}

fn locking_fault(folder: &Path, error: TryLockError) -> Fault {
    let folder = folder.display();
    Fault::database(match error {
        TryLockError::WouldBlock => format!("another run is using {folder}; wait for it, or name another work folder"),
        TryLockError::Error(error) => format!("cannot lock {folder}: {error}; put it on a file system that has locks"),
    })
}

/// Its length, its CRC-32, and the value.
pub(super) fn record_of(value: &impl Encode) -> Result<Vec<u8>> {
    let bytes = bincode::encode_to_vec(value, bincode::config::standard());
    let bytes = bytes.map_err(|error| Fault::internal(format!("cannot encode a record of work: {error}")))?;
    Ok([&(bytes.len() as u64).to_le_bytes()[..], &crc32fast::hash(&bytes).to_le_bytes(), &bytes].concat())
}

/// With its bytes. `None` at the end, or at a record that a kill has cut short.
pub(super) fn next_record<T: Decode<()>>(from: &mut impl Read) -> io::Result<Option<(T, u64)>> {
    let (mut length, mut checksum, mut bytes) = ([0; 8], [0; 4], Vec::new());
    match from.read_exact(&mut length).and_then(|()| from.read_exact(&mut checksum)) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
        read => read?,
    }
    from.take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    let is_sound = crc32fast::hash(&bytes) == u32::from_le_bytes(checksum);
    let value = is_sound.then(|| bincode::decode_from_slice(&bytes, bincode::config::standard()).ok()).flatten();
    Ok(value.map(|(value, _)| (value, 12 + bytes.len() as u64)))
}
