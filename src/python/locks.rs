//! Lets this copy of SQLite share a file with another copy in the process, such as that of `import sqlite3`.
//!
//! A POSIX lock belongs to the whole process. So two copies would not see each other's locks, and either would drop the
//! other's by unlocking, or by closing any descriptor of the file. Three system calls of this copy are replaced, so that
//! it behaves as another process would:
//!
//! - It takes *open file description* locks, which conflict with this process's POSIX locks and outlive its closes.
//!   SQLite expects its connections to share their locks on a file, so all go through one description, the *owner*.
//! - It closes a file only while it holds a lock on all of it, which shows that nobody has a lock to lose. Until then
//!   the descriptors lie idle, and serve the next open. Those of a file that cannot be written lie idle until it is deleted.
//!
//! A forked child is another process too, but inherits SQLite's record of the locks and the log of each open file. It
//! would take no lock of its own, and read a log that the parent may have removed. SQLite finds that record by the file's
//! device and inode, so two more calls are replaced, which give the device another number after each fork.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{CStr, OsStr, c_char, c_int, c_short, c_void};
use std::fs::{File, Metadata};
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once};

use rusqlite::ffi;

use crate::engine::locked;
use crate::store::held_locks;

// SQLite's `flock` always has 64-bit offsets.
const _: () = assert!(size_of::<libc::off_t>() == 8);

static FILES: Mutex<Vec<Shared>> = Mutex::new(Vec::new());
/// How many forks lie between this process and the one that loaded the module.
static FORKS: AtomicU16 = AtomicU16::new(0);

/// A file that this copy of SQLite has opened. Each descriptor has its mode of access.
struct Shared {
    identity: (u64, u64),
    path: PathBuf,
    in_use: BTreeMap<RawFd, (c_int, File)>,
    idle: Vec<(c_int, File)>,
    /// It is dropped last, so that its lock covers the other closes.
    owner: Option<File>,
}

fn identity(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}

impl Shared {
    fn lend(&mut self, access: c_int, file: File) -> RawFd {
        let descriptor = file.as_raw_fd();
        self.in_use.insert(descriptor, (access, file));
        descriptor
    }

    fn owner(&mut self) -> Option<&File> {
        if self.owner.is_none() && self.path.metadata().is_ok_and(|file| identity(&file) == self.identity) {
            let writable = File::options().read(true).write(true).open(&self.path);
            self.owner = writable.or_else(|_| File::open(&self.path)).ok();
        }
        self.owner.as_ref()
    }

    /// If so, it must be dropped at once, since it may now hold the whole file.
    fn can_close(&mut self) -> bool {
        let is_deleted = |(_, file): &(c_int, File)| file.metadata().is_ok_and(|file| file.nlink() == 0);
        self.in_use.is_empty()
            && (self.idle.iter().any(is_deleted)
                || self.owner().is_some_and(|owner| lock_all(owner, libc::F_WRLCK as _)))
    }
}

fn lock_all(file: &File, kind: c_short) -> bool {
    // SAFETY: the struct is plain numbers. Zeros mean from the first byte to any length, with no process named.
    let whole = libc::flock { l_type: kind, ..unsafe { std::mem::zeroed() } };
    // SAFETY: this command reads one `flock`.
    unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &raw const whole) == 0 }
}

unsafe extern "C" fn open(name: *const c_char, flags: c_int, mode: c_int) -> c_int {
    debug_assert!(!name.is_null());
    // SAFETY: SQLite passes a C string that outlives the call.
    let path = Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(name) }.to_bytes()));
    let access = flags & libc::O_ACCMODE;
    if flags & (libc::O_EXCL | libc::O_TRUNC) == 0
        && let Ok(wanted) = path.metadata()
        && let Some(shared) = locked(&FILES).iter_mut().find(|shared| shared.identity == identity(&wanted))
        && let Some(at) = shared.idle.iter().position(|idle| idle.0 == access)
    {
        let (_, file) = shared.idle.swap_remove(at);
        return shared.lend(access, file);
    }
    // SAFETY: these are the arguments that SQLite meant for this call.
    let descriptor = unsafe { libc::open(name, flags, mode) };
    // SQLite closes a standard stream's number at once, and opens again.
    if descriptor <= libc::STDERR_FILENO {
        return descriptor;
    }
    // SAFETY: the descriptor is new, and SQLite gives it back through `close` below.
    let file = unsafe { File::from_raw_fd(descriptor) };
    let Some(identity) = file.metadata().ok().filter(Metadata::is_file).as_ref().map(identity) else {
        return file.into_raw_fd();
    };
    let mut files = locked(&FILES);
    let at = files.iter().position(|shared| shared.identity == identity).unwrap_or_else(|| {
        files.push(Shared { identity, path: PathBuf::new(), in_use: BTreeMap::new(), idle: Vec::new(), owner: None });
        files.len() - 1
    });
    files[at].path = path.to_owned();
    files[at].lend(access, file)
}

unsafe extern "C" fn close(descriptor: c_int) -> c_int {
    let mut files = locked(&FILES);
    let Some(shared) = files.iter_mut().find(|shared| shared.in_use.contains_key(&descriptor)) else {
        // SAFETY: it is SQLite's own, and not of a file that is locked.
        return unsafe { libc::close(descriptor) };
    };
    shared.idle.extend(shared.in_use.remove(&descriptor));
    // SQLite relies on the last close to drop its locks.
    if let Some(owner) = shared.owner.as_ref().filter(|_| shared.in_use.is_empty()) {
        lock_all(owner, libc::F_UNLCK as _);
    }
    files.retain_mut(|shared| !shared.can_close());
    0
}

/// SQLite calls it as a variadic function, which stable Rust cannot define. The third argument then comes as any other
/// would, except on Apple's ARM, where it is the first on the stack.
unsafe extern "C" fn fcntl(
    descriptor: c_int,
    command: c_int,
    #[cfg(all(target_vendor = "apple", target_arch = "aarch64"))] _x2_and_x3: u128,
    #[cfg(all(target_vendor = "apple", target_arch = "aarch64"))] _x4_and_x5: u128,
    #[cfg(all(target_vendor = "apple", target_arch = "aarch64"))] _x6_and_x7: u128,
    argument: *mut c_void,
) -> c_int {
    let command = match command {
        libc::F_GETLK => libc::F_OFD_GETLK,
        libc::F_SETLK => libc::F_OFD_SETLK,
        libc::F_SETLKW => libc::F_OFD_SETLKW,
        // SAFETY: these are the arguments that SQLite meant for this call.
        other => return unsafe { libc::fcntl(descriptor, other, argument) },
    };
    let owner = {
        let mut files = locked(&FILES);
        let shared = files.iter_mut().find(|shared| shared.in_use.contains_key(&descriptor));
        // With no owner the call fails, and SQLite reports that it cannot lock.
        shared.and_then(Shared::owner).map_or(-1, File::as_raw_fd)
    };
    debug_assert!(!argument.is_null());
    // SAFETY: with these commands the argument is SQLite's `flock`. The owner stays open while the descriptor is in use.
    unsafe {
        (*argument.cast::<libc::flock>()).l_pid = 0;
        libc::fcntl(owner, command, argument)
    }
}

unsafe extern "C" fn stat(name: *const c_char, file: *mut libc::stat) -> c_int {
    // SAFETY: these are the arguments that SQLite meant for this call.
    unsafe { renumbered(libc::stat(name, file), file) }
}

unsafe extern "C" fn fstat(descriptor: c_int, file: *mut libc::stat) -> c_int {
    // SAFETY: these are the arguments that SQLite meant for this call.
    unsafe { renumbered(libc::fstat(descriptor, file), file) }
}

/// Passes on the result of a call that has filled `file` if that result is 0.
unsafe fn renumbered(result: c_int, file: *mut libc::stat) -> c_int {
    debug_assert!(!file.is_null());
    if result == 0 {
        // SAFETY: the call has filled it. The count goes in the highest bits, which real devices leave alone.
        unsafe { (*file).st_dev ^= libc::dev_t::from(FORKS.load(Ordering::Relaxed)).reverse_bits() };
    }
    result
}

/// SQLite's global mutexes, in the order in which it nests them. A child would wait for ever for one that another
/// thread held during the fork.
fn sqlite_mutexes() -> [*mut ffi::sqlite3_mutex; 6] {
    let kinds = [
        ffi::SQLITE_MUTEX_STATIC_VFS1,
        ffi::SQLITE_MUTEX_STATIC_PRNG,
        ffi::SQLITE_MUTEX_STATIC_MAIN,
        ffi::SQLITE_MUTEX_STATIC_LRU,
        ffi::SQLITE_MUTEX_STATIC_PMEM,
        ffi::SQLITE_MUTEX_STATIC_MEM,
    ];
    // SAFETY: for a static kind, the call only looks the mutex up.
    kinds.map(|kind| unsafe { ffi::sqlite3_mutex_alloc(kind) })
}

/// All that no other thread may be changing during a fork.
struct Frozen {
    files: MutexGuard<'static, Vec<Shared>>,
    writers: MutexGuard<'static, Vec<Arc<File>>>,
}

impl Drop for Frozen {
    fn drop(&mut self) {
        // SAFETY: this thread entered each in `before_fork`.
        sqlite_mutexes().into_iter().for_each(|mutex| unsafe { ffi::sqlite3_mutex_leave(mutex) });
    }
}

thread_local! {
    static FORKING: Cell<Option<Frozen>> = const { Cell::new(None) };
}

extern "C" fn before_fork() {
    // SAFETY: this thread holds none, since SQLite calls no Python while it holds one.
    sqlite_mutexes().into_iter().for_each(|mutex| unsafe { ffi::sqlite3_mutex_enter(mutex) });
    FORKING.set(Some(Frozen { files: locked(&FILES), writers: held_locks() }));
}

extern "C" fn in_parent() {
    FORKING.set(None);
}

/// A child that kept an owner or a writer's lock file would share its parent's locks. It has no POSIX lock yet that
/// closing could drop.
extern "C" fn in_child() {
    FORKS.fetch_add(1, Ordering::Relaxed);
    if let Some(mut frozen) = FORKING.take() {
        frozen.writers.clear();
        // The inherited connections keep their descriptors, through which they can now neither lock nor unlock.
        frozen.files.drain(..).for_each(|shared| std::mem::forget(shared.in_use));
    }
}

pub(super) fn install() {
    static INSTALLED: Once = Once::new();
    // SAFETY: no file is open yet. Each function has the type of the call that it replaces, as which SQLite will call it.
    INSTALLED.call_once(|| unsafe {
        let vfs = ffi::sqlite3_vfs_find(std::ptr::null());
        for (name, call) in [
            (c"open", open as *const ()),
            (c"close", close as _),
            (c"fcntl", fcntl as _),
            (c"stat", stat as _),
            (c"fstat", fstat as _),
        ] {
            let call = std::mem::transmute::<*const (), ffi::sqlite3_syscall_ptr>(call);
            let replaced = (*vfs).xSetSystemCall.map(|replace| replace(vfs, name.as_ptr(), call));
            assert_eq!(replaced, Some(ffi::SQLITE_OK), "the bundled SQLite lets {name:?} be replaced");
        }
        libc::pthread_atfork(Some(before_fork), Some(in_parent), Some(in_child));
    });
}
