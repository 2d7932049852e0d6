//! Files that are whole or absent, whatever interrupts their writing.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::fault::{Fault, Result};

/// Replaces the file with what `write` produces, or leaves it as it was. Creates its folder.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush().map_err(Fault::output)).map_err(|error| error_at(path, error))
    };
    // Renaming would replace a link, or a pipe such as /dev/stdout, and not write to it.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fill(&File::options().write(true).open(path).map_err(Fault::io("write", path))?);
    }
    let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
        return Err(Fault::Input(format!("{:?} does not name a file", path.display().to_string())));
    };
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    fs::create_dir_all(folder).map_err(Fault::io("create the folder", folder))?;
    let draft_path = folder.join(OsString::from_iter([".".as_ref(), name, ".tmp".as_ref()]));
    let draft = claim(&draft_path).map_err(Fault::io("write", path))?;
    let replaced = fill(&draft).and_then(|()| {
        draft.sync_all().and_then(|()| fs::rename(&draft_path, &target)).map_err(Fault::io("write", path))
    });
    if replaced.is_err() {
        let _ = fs::remove_file(&draft_path);
    }
    replaced
}

fn error_at(path: &Path, error: Fault) -> Fault {
    match error {
        Fault::Io { action: "write", source, .. } => Fault::io("write", path)(source),
        other => other,
    }
}

/// Opens the draft empty. Its name is fixed, so that one left by a kill is reused; the lock keeps two writers apart.
fn claim(path: &Path) -> io::Result<File> {
    loop {
        let draft = File::options().write(true).create(true).truncate(false).open(path)?;
        // Some network file systems have no locks. The writer before us may have renamed this file into place.
        if draft.lock().is_err() || is_still_at(&draft, path)? {
            draft.set_len(0)?;
            return Ok(draft);
        }
    }
}

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let held = file.metadata()?;
    Ok(fs::metadata(path).is_ok_and(|named| (named.dev(), named.ino()) == (held.dev(), held.ino())))
}

#[cfg(not(unix))]
fn is_still_at(_file: &File, path: &Path) -> io::Result<bool> {
    path.try_exists()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn put(path: &Path, text: &str) -> Result<()> {
        replace_file(path, |out| out.write_all(text.as_bytes()).map_err(Fault::output))
    }

    #[test]
    fn a_failure_keeps_the_old_file_and_nothing_is_left_lying() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("grid.md");
        fs::write(folder.path().join(".grid.md.tmp"), "left by a kill, and longer").unwrap();
        put(&path, "old").unwrap();
        let failed = replace_file(&path, |out| {
            out.write_all(&[b'x'; 100_000]).unwrap();
            Err(Fault::output(io::ErrorKind::StorageFull.into()))
        });
        assert!(failed.unwrap_err().to_string().contains("grid.md"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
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
