//! File systems that several machines share. They cannot share the memory that a write-ahead log needs.

use std::path::{Component, Path, Prefix};

use super::Journal;
use super::file::size_of;

/// As Linux names them, without a version or the prefix `fuse.`.
const NETWORK: [&str; 19] = [
    "nfs",
    "cifs",
    "smb",
    "lustre",
    "gpfs",
    "beegfs",
    "ceph",
    "ceph-fuse",
    "glusterfs",
    "afs",
    "panfs",
    "wekafs",
    "gfs",
    "ocfs",
    "pvfs",
    "9p",
    "sshfs",
    "rclone",
    "virtiofs",
];

/// The kind of network file system on which this database would be made with a write-ahead log, if it would.
pub(crate) fn log_on_network(database: &Path, journal: Option<Journal>) -> Option<String> {
    let mounts = std::fs::read("/proc/self/mounts").unwrap_or_default();
    log_among(&String::from_utf8_lossy(&mounts), database, journal)
}

fn log_among(mounts: &str, database: &Path, journal: Option<Journal>) -> Option<String> {
    if size_of(database) > 0 || journal == Some(Journal::Rollback) {
        return None;
    }
    let place = std::path::absolute(database).ok()?.ancestors().find_map(|place| place.canonicalize().ok())?;
    if matches!(place.components().next(), Some(Component::Prefix(at)) if matches!(at.kind(), Prefix::VerbatimUNC(..)))
    {
        return Some("a Windows share".into());
    }
    let holders = mounts.lines().filter_map(|line| {
        let mut words = line.split(' ').skip(1);
        let (folder, kind) = (words.next()?.replace(r"\040", " "), words.next()?);
        place.starts_with(&folder).then_some((folder.len(), kind))
    });
    // Of several mounts on one folder, the last hides the others.
    let (_, kind) = holders.max_by_key(|holder| holder.0)?;
    let family = kind.trim_start_matches("fuse.").trim_end_matches(|c: char| c.is_ascii_digit());
    NETWORK.contains(&family).then(|| kind.into())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_file_with_a_log_on_a_network_mount_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        for name in ["my home/disk", "my homework", "far"] {
            std::fs::create_dir_all(top.join(name)).unwrap();
        }
        std::os::unix::fs::symlink(top.join("far"), top.join("link")).unwrap();
        std::fs::write(top.join("far/old.db"), "used").unwrap();
        let mounts = "a / ext4 rw\nb @/my\\040home autofs rw\nb @/my\\040home nfs4 rw\nc @/my\\040home/disk xfs rw\nd @/far fuse.sshfs rw";
        let mounts = mounts.replace('@', &top.to_str().unwrap().replace(' ', r"\040"));
        for (name, journal, kind) in [
            ("my home/data/new.db", None, Some("nfs4")),
            ("link/new.db", Some(Journal::Wal), Some("fuse.sshfs")),
            ("far/new.db", Some(Journal::Rollback), None),
            ("far/old.db", None, None),
            ("my home/disk/new.db", None, None),
            ("my homework/new.db", None, None),
        ] {
            assert_eq!(log_among(&mounts, &top.join(name), journal).as_deref(), kind, "{name}");
        }
    }
}
