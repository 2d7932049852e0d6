//! Files that are whole or absent, whatever interrupts their writing.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::fault::{Fault, Result};

/// What SQLite and chomp add to the name of a database, for the files that they keep beside it.
const BESIDE_A_DATABASE: [&str; 5] = ["-wal", "-shm", "-journal", ".lock", ".checked"];

/// Replaces the file with what `write` produces, durably, or leaves it as it was. Creates its folder.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush())
    };
    // Renaming would replace a link, or a pipe such as /dev/stdout, and not write to it.
    let (target, existing) = (fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), fs::metadata(path).ok());
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return File::options().write(true).open(path).and_then(|file| fill(&file)).map_err(Fault::io("write", path));
    }
    let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
        return Err(Fault::input(format!("{:?} does not name a file", path.display().to_string())));
    };
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    fs::create_dir_all(folder).map_err(Fault::io("create the folder", folder))?;
    let replace = || -> io::Result<()> {
        let draft = new_draft(folder, name)?;
        if let Some(existing) = existing {
            // Some file systems have no permissions to set.
            _ = draft.as_file().set_permissions(existing.permissions());
        }
        fill(draft.as_file())?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(&target).map(drop)?)
    };
    replace().map_err(Fault::io("write", path))
}

/// Removes a file that `replace_file` wrote, as far as it can, with any draft of it.
pub(crate) fn remove_file(path: &Path) {
    _ = fs::remove_file(path);
    if let Some((folder, name)) = path.parent().zip(path.file_name()) {
        remove_stale_drafts(folder, name);
    }
}

/// A draft is locked while it is written, so one that is not was left by a kill. Returns how their names begin.
fn remove_stale_drafts(folder: &Path, name: &OsStr) -> OsString {
    let prefix = OsString::from_iter([".".as_ref(), name, ".chomp-draft-".as_ref()]);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(prefix.as_encoded_bytes())
            && let Ok(left) = File::options().write(true).open(entry.path())
            && left.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
    prefix
}

fn new_draft(folder: &Path, name: &OsStr) -> io::Result<NamedTempFile> {
    let prefix = remove_stale_drafts(folder, name);
    loop {
        // Opened as any file is: tempfile's own way would let only the owner read it.
        let draft = tempfile::Builder::new().prefix(&prefix).make_in(folder, |path| File::create_new(path))?;
        // Some network file systems have no locks. Another writer may have removed it before it was locked.
        if draft.as_file().lock().is_err() || draft.path().try_exists()? {
            return Ok(draft);
        }
    }
}

/// Fails if the name belongs to a database beside it, which may write or remove such a file at any time.
pub(crate) fn refuse_name_beside_a_database(path: &Path) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let name = target.file_name().and_then(OsStr::to_str).unwrap_or_default();
    let mut owners = BESIDE_A_DATABASE.iter().filter_map(|suffix| name.strip_suffix(suffix));
    match owners.find(|owner| target.with_file_name(owner).is_file()) {
        Some(owner) => Err(Fault::input(format!(
            "{} is kept for the log, the lock or the checks of {owner}; choose another name",
            path.display()
        ))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn put(path: &Path, text: &str) -> Result<()> {
        replace_file(path, |out| out.write_all(text.as_bytes()))
    }

    #[test]
    fn a_failure_keeps_the_old_file_and_nothing_is_left_lying() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("grid.md");
        fs::write(folder.path().join(".grid.md.chomp-draft-a1B2c3"), "left by a kill").unwrap();
        put(&path, "old").unwrap();
        let failed = replace_file(&path, |out| {
            out.write_all(&[b'x'; 100_000]).unwrap();
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failed.unwrap_err().to_string().contains("grid.md"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_new_file_has_the_usual_permissions_and_a_replaced_one_keeps_its_own() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let [path, plain] = ["ours", "plain"].map(|name| folder.path().join(name));
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        fs::write(&plain, "").unwrap();
        put(&path, "old").unwrap();
        assert_eq!(mode(&path), mode(&plain));
        fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
        put(&path, "new").unwrap();
        assert_eq!(mode(&path), 0o640);
    }

    #[test]
    fn writers_at_the_same_time_never_mix() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("new/grid.md");
        let texts = &["a".repeat(200_000), "b".repeat(100_000), "c".into()];
        std::thread::scope(|scope| {
            for text in texts {
                scope.spawn(move || {
                    for _ in 0..10 {
                        put(path, text).unwrap();
                        assert!(texts.contains(&fs::read_to_string(path).unwrap()));
                    }
                });
            }
        });
    }
}
