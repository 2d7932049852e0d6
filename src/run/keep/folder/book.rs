//! The account of the work in a folder: which ranks it holds, and which count towards the results.
//!
//! Each save syncs the pieces, then adds them to their indexes, then writes the head, and only then deletes what no wave
//! reads any more. So a kill or a power cut at any moment loses only what came after the last save.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use super::files::{self, Brief, Folder, Group, Head, Place, next_record, record_of, unwritable};
use super::tiles::{Tile, Tiles, write_at};
use crate::codec::Chunk;
use crate::engine::locked;
use crate::fault::{Fault, Result};
use crate::rank::{Intervals, Strip, Tally, Waves};
use crate::store::size_of;

/// One record of an index.
#[derive(Default, bincode::Encode, bincode::Decode)]
struct Entry {
    wave: u32,
    tiles: Vec<Tile>,
    tallied: Vec<Range<u64>>,
    tally: Tally,
}

/// What is done of a wave that is not finished.
#[derive(Default)]
struct Account {
    held: Intervals,
    /// Under a check, only what has passed is tallied.
    tallied: Intervals,
    tally: Tally,
}

struct State {
    head: Head,
    accounts: BTreeMap<u32, Account>,
    /// By the last wave of their group, and their own.
    unsaved: BTreeMap<(u32, u32), Entry>,
}

#[derive(Default)]
struct Saved {
    /// The wave in the head on disk.
    wave: u32,
    /// How far each index has been read or written.
    lengths: BTreeMap<Group, u64>,
}

pub(in crate::run::keep) struct Book {
    pub(in crate::run::keep) strip: Strip,
    pub(in crate::run::keep) waves: Waves,
    pub(in crate::run::keep) checks: bool,
    pub(in crate::run::keep) tiles: Tiles,
    task: u32,
    state: Mutex<State>,
    saved: Mutex<Saved>,
    lock: Option<File>,
}

/// What a stopped run has left.
#[derive(Clone)]
pub(in crate::run) struct Begun {
    pub(in crate::run) brief: Brief,
    pub(in crate::run) waves: Waves,
    pub(in crate::run) positions: u64,
    pub(in crate::run) bytes: u64,
}

impl Place {
    /// It takes no lock. Another command's work counts as none.
    pub(in crate::run) fn begun(&self) -> Result<Option<Begun>> {
        self.head().unwrap_or_default().map(|head| Book::new(&self.path, head, 0, None).begun()).transpose()
    }
}

/// The strip in a work folder, and how many of its positions are done.
pub(crate) fn progress_in(folder: &Path) -> Result<Option<(Strip, u64)>> {
    let begun = files::read_head(folder)?.map(|head| Book::new(folder, head, 0, None).begun()).transpose()?;
    Ok(begun.map(|begun| (begun.brief.strip(), begun.positions)))
}

impl State {
    fn enter(&mut self, entry: &Entry) {
        if entry.wave < self.head.wave {
            return;
        }
        let account = self.accounts.entry(entry.wave).or_default();
        entry.tiles.iter().for_each(|tile| account.held.insert(tile.ranks()));
        // Should two tasks ever have done the same ranks, they must not count twice.
        if entry.tallied.iter().all(|ranks| account.tallied.missing(ranks.clone()) == ranks.end - ranks.start) {
            entry.tallied.iter().for_each(|ranks| account.tallied.insert(ranks.clone()));
            account.tally.absorb(&entry.tally);
        }
    }

    fn add(&mut self, last_wave: u32, entry: Entry) {
        self.enter(&entry);
        let unsaved = self.unsaved.entry((last_wave, entry.wave)).or_default();
        unsaved.wave = entry.wave;
        unsaved.tiles.extend(entry.tiles);
        unsaved.tallied.extend(entry.tallied);
        unsaved.tally.absorb(&entry.tally);
    }
}

impl Book {
    fn new(path: &Path, head: Head, task: u32, lock: Option<File>) -> Self {
        let (strip, waves, checks) = (head.brief.strip(), head.waves, head.brief.checks);
        let tiles = Tiles::new(Folder::of(path, &head), strip.id());
        let saved = Mutex::new(Saved { wave: head.wave, ..Saved::default() });
        let state = Mutex::new(State { head, accounts: BTreeMap::new(), unsaved: BTreeMap::new() });
        Self { strip, waves, checks, tiles, task, state, saved, lock }
    }

    /// For the run. The waves are used only if the work is new.
    pub(in crate::run::keep) fn open(place: &Place, brief: &Brief, waves: Waves) -> Result<Self> {
        let (lock, head) = place.take(brief, waves)?;
        let book = Self::new(&place.path, head, 0, Some(lock));
        book.tiles.remove_before(book.wave())?;
        book.read_indexes().map(|()| book)
    }

    /// For one of its tasks, which are numbered from 1.
    pub(in crate::run::keep) fn join(path: &Path, task: u32) -> Result<Self> {
        let absent =
            || Fault::input(format!("there is no work in {}; every node must see that folder", path.display()));
        let head = files::read_head(path)?.ok_or_else(absent)?;
        let lock = Folder::of(path, &head).lock_for(task)?;
        let book = Self::new(path, head, task, Some(lock));
        book.read_indexes().map(|()| book)
    }

    fn begun(self) -> Result<Begun> {
        let bytes = self.read_indexes().and_then(|()| self.tiles.folder.bytes())?;
        let brief = locked(&self.state).head.brief.clone();
        Ok(Begun { brief, waves: self.waves, positions: self.positions(), bytes })
    }

    /// Takes in what is new in them. An index counts as far as it is sound, and as its file of pieces reaches.
    pub(in crate::run::keep) fn read_indexes(&self) -> Result<()> {
        let (folder, mut saved) = (&self.tiles.folder, locked(&self.saved));
        self.tiles.close_all();
        for group in folder.groups()?.into_iter().filter(|group| group.last_wave >= self.wave()) {
            let (path, length) = (folder.index(group), saved.lengths.entry(group).or_default());
            let mut read = || -> io::Result<()> {
                let (mut index, piece_bytes) = (BufReader::new(File::open(&path)?), size_of(&folder.pieces(group)));
                index.seek(SeekFrom::Start(*length))?;
                while let Some((entry, bytes)) = next_record::<Entry>(&mut index)?
                    && entry.tiles.iter().all(|tile| tile.end_in_file() <= piece_bytes)
                {
                    // One who only looks reads no piece.
                    self.lock.iter().for_each(|_| self.tiles.note(group, &entry.tiles));
                    locked(&self.state).enter(&entry);
                    *length += bytes;
                }
                Ok(())
            };
            read()
                .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
                .map_err(Fault::io("read", &path))?;
            // What follows may name bytes that are about to be written anew.
            if self.lock.is_some() && group.task == self.task && size_of(&path) > *length {
                files::open_to_write(&path)
                    .and_then(|index| index.set_len(*length))
                    .map_err(unwritable(&folder.path))?;
            }
        }
        Ok(())
    }

    /// The first that is not finished.
    pub(in crate::run::keep) fn wave(&self) -> u32 {
        locked(&self.state).head.wave
    }

    /// The ranks of that wave that the folder holds, and those that are tallied.
    pub(in crate::run::keep) fn held_and_tallied(&self) -> (Intervals, Intervals) {
        let state = locked(&self.state);
        state.accounts.get(&state.head.wave).map(|it| (it.held.clone(), it.tallied.clone())).unwrap_or_default()
    }

    /// How many are tallied.
    pub(in crate::run::keep) fn positions(&self) -> u64 {
        let state = locked(&self.state);
        state.head.positions + state.accounts.values().map(|account| account.tallied.positions()).sum::<u64>()
    }

    /// Every position up to this width is tallied.
    pub(in crate::run::keep) fn width(&self) -> u32 {
        let state = locked(&self.state);
        let (wave, tallied) = (state.head.wave, state.accounts.get(&state.head.wave).map(|it| it.tallied.clone()));
        drop(state);
        let [now, next] = [wave, wave + 1].map(|wave| Intervals::from_iter(self.waves.pieces(&self.strip, wave)));
        let left = [now.without(&tallied.unwrap_or_default()), next];
        self.strip
            .width_below(left.iter().filter_map(|it| it.iter().next()).map(|it| it.start).min().unwrap_or(u64::MAX))
    }

    /// Of the positions up to a width that `width` has given.
    pub(in crate::run::keep) fn tally(&self, width: u32) -> Tally {
        let state = locked(&self.state);
        let mut tally = state.head.tally.clone();
        state.accounts.values().for_each(|account| tally.absorb(&account.tally));
        drop(state);
        tally.up_to(width)
    }

    /// Without a tally, it waits for its check.
    pub(in crate::run::keep) fn add_tile(
        &self,
        ranks: Range<u64>,
        chunks: &[Chunk],
        tally: Option<Tally>,
        tasks: usize,
    ) -> Result<()> {
        let wave = self.wave();
        let group = Group { last_wave: self.waves.last_kept(&self.strip, (wave, ranks.start), tasks), task: self.task };
        let (tiles, tallied) =
            (vec![self.tiles.write(group, &ranks, chunks)?], tally.iter().map(|_| ranks.clone()).collect());
        locked(&self.state).add(group.last_wave, Entry { wave, tiles, tallied, tally: tally.unwrap_or_default() });
        Ok(())
    }

    /// This is noted in a later group than the wave's own, so that it outlasts `remove_tiles`.
    pub(in crate::run::keep) fn add_checked(&self, ranks: Range<u64>, tally: Tally) {
        let wave = self.wave();
        locked(&self.state).add(wave + 1, Entry { wave, tiles: Vec::new(), tallied: Vec::from([ranks]), tally });
    }

    /// Goes on to the next wave if all of this one is tallied, and says whether it is.
    pub(in crate::run::keep) fn finish_wave(&self) -> bool {
        let pieces = self.waves.pieces(&self.strip, self.wave());
        let State { head, accounts, .. } = &mut *locked(&self.state);
        let is_whole = accounts.get(&head.wave).is_some_and(|it| pieces.iter().all(|piece| it.tallied.covers(piece)));
        if let Some(account) = is_whole.then(|| accounts.remove(&head.wave)).flatten() {
            head.tally.absorb(&account.tally);
            (head.wave, head.positions) = (head.wave + 1, head.positions + account.tallied.positions());
        }
        is_whole
    }

    pub(in crate::run::keep) fn save(&self) -> Result<()> {
        let (folder, mut saved, mut state) = (&self.tiles.folder, locked(&self.saved), locked(&self.state));
        let (unsaved, wave) = (std::mem::take(&mut state.unsaved), state.head.wave);
        let head = (wave > saved.wave).then(|| state.head.clone());
        drop(state);
        let mut unsaved = Vec::from_iter(
            unsaved.into_iter().filter(|(key, _)| key.0 >= wave && wave < self.waves.count(&self.strip)),
        );
        // What is checked is listed after the pieces that it speaks of.
        unsaved.sort_by_key(|(_, entry)| entry.tiles.is_empty());
        for ((last_wave, _), entry) in unsaved {
            let (group, record) = (Group { last_wave, task: self.task }, record_of(&entry)?);
            let length = saved.lengths.get(&group).copied().unwrap_or(0);
            let written = self.tiles.sync(group).and_then(|()| files::open_to_write(&folder.index(group)));
            let written = written.and_then(|index| write_at(&index, &record, length).and_then(|()| index.sync_data()));
            // No later head may count what is lost here.
            written.map_err(unwritable(&folder.path)).inspect_err(|_| saved.wave = u32::MAX)?;
            saved.lengths.insert(group, length + record.len() as u64);
        }
        if let Some(head) = head {
            folder.write_head(&head)?;
            saved.wave = wave;
            self.tiles.remove_before(wave)?;
        }
        Ok(())
    }

    /// For a strip of one wave, once the database has all that the folder holds.
    pub(in crate::run::keep) fn remove_tiles(&self) -> Result<()> {
        self.save()?;
        locked(&self.saved).lengths.retain(|group, _| group.last_wave > 0);
        locked(&self.state).accounts.values_mut().for_each(|account| account.held = Intervals::default());
        self.tiles.remove_before(1)
    }

    /// Once the database has the results. A kill on the way leaves a head that no longer needs any piece.
    pub(in crate::run::keep) fn remove(self) -> Result<()> {
        self.save()?;
        self.tiles.remove_before(u32::MAX)?;
        self.tiles.folder.remove(&locked(&self.state).head)
    }
}

/// Closing alone would leave the lock with any child that has been forked meanwhile.
impl Drop for Book {
    fn drop(&mut self) {
        self.lock.iter().for_each(|lock| _ = lock.unlock());
    }
}
