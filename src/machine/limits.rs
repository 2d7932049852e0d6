//! The hard limits on this process's memory, and what they leave for its work.

use std::sync::OnceLock;

use sysinfo::{CGroupLimits, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::fault::{Fault, MemoryLimit};

/// A thread's stack counts in full against a `ulimit`, with its guard and its stack for signals.
const STACK_BYTES: u64 = (2 << 20) + (64 << 10);
/// Buffers are reserved for the worst case, and count in full too. They get this much for each thread, and
/// one part in so many of what is left.
const BUFFERS: (u64, u64) = (3 << 20, 5);
/// Beside the threads that are asked for, one commits, one copies the log, one leads them, and one draws the progress.
const OTHER_THREADS: u64 = 4;
/// glibc's allocator reserves this much address space for each thread, up to a number of arenas.
const ARENA_BYTES: u64 = 64 << 20;
/// The arenas may have one part in so many of a limit on address space.
const ARENA_SHARE: u64 = 8;

/// The limit that leaves the least.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    limit: MemoryLimit,
    allowed: u64,
    /// By the process so far, and by the stacks and arenas of the threads to come.
    taken: u64,
}

impl Room {
    /// `None` if there is no limit.
    pub(crate) fn for_threads(threads: usize) -> Option<Self> {
        let stacks = (threads as u64 + OTHER_THREADS) * STACK_BYTES + threads as u64 * BUFFERS.0;
        let rooms = limits().map(|(limit, allowed)| {
            let to_come = match limit {
                MemoryLimit::AddressSpace => stacks + cap_arenas(allowed) * ARENA_BYTES,
                MemoryLimit::Data => stacks,
                MemoryLimit::Container => 0,
            };
            Self { limit, allowed, taken: in_use(limit) + to_come }
        });
        rooms.min_by_key(|room| room.bytes())
    }

    /// The resident memory that the work may use.
    pub(crate) fn bytes(self) -> u64 {
        self.allowed.saturating_sub(self.taken) - self.buffer_bytes().unwrap_or(0)
    }

    /// What buffers may reserve beyond that, if the limit counts what is never touched.
    pub(crate) fn buffer_bytes(self) -> Option<u64> {
        self.is_ulimit().then(|| self.allowed.saturating_sub(self.taken) / BUFFERS.1)
    }

    pub(crate) fn is_ulimit(self) -> bool {
        self.limit != MemoryLimit::Container
    }

    /// For work that needs more bytes than are left.
    pub(crate) fn refusal(self, work: String, threads: usize, needed: u64) -> Fault {
        let needed = if self.is_ulimit() { needed.div_ceil(BUFFERS.1 - 1) * BUFFERS.1 } else { needed };
        // A higher limit has more arenas.
        let least = (self.taken + needed) / (ARENA_SHARE - 1) * ARENA_SHARE;
        Fault::OverMemoryLimit { limit: self.limit, allowed: self.allowed, work, threads, least }
    }
}

/// Call it before any thread starts. Says whether a `ulimit` is set, under which an allocation can fail.
pub(crate) fn heed_ulimit() -> bool {
    ulimits().iter().filter(|limit| limit.0 == MemoryLimit::AddressSpace).for_each(|limit| _ = cap_arenas(limit.1));
    !ulimits().is_empty()
}

/// For each limit that is set, the bytes that new work may count on.
pub(super) fn unused() -> impl Iterator<Item = u64> {
    limits().map(|(limit, allowed)| unused_of(limit, allowed))
}

fn unused_of(limit: MemoryLimit, allowed: u64) -> u64 {
    let left = allowed.saturating_sub(in_use(limit));
    match limit {
        // Its other processes, such as the workers of a pool, count too.
        MemoryLimit::Container => left.min(allowed.saturating_sub(container().map_or(0, |group| group.rss))),
        // Address space is reserved well ahead of its use.
        _ => left.min(allowed / 2),
    }
}

/// Each limit that is set, with its bytes.
fn limits() -> impl Iterator<Item = (MemoryLimit, u64)> {
    ulimits().into_iter().chain(container_limit().map(|bytes| (MemoryLimit::Container, bytes)))
}

#[cfg(unix)]
fn ulimits() -> Vec<(MemoryLimit, u64)> {
    let kinds = [(MemoryLimit::AddressSpace, rlimit::Resource::AS), (MemoryLimit::Data, rlimit::Resource::DATA)];
    let limits = kinds.into_iter().filter_map(|(kind, resource)| Some((kind, resource.get_soft().ok()?)));
    limits.filter(|&(_, bytes)| bytes != rlimit::INFINITY).collect()
}

#[cfg(not(unix))]
fn ulimits() -> Vec<(MemoryLimit, u64)> {
    Vec::new()
}

fn container_limit() -> Option<u64> {
    static LIMIT: OnceLock<Option<u64>> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let mut system = System::new().ok()?;
        system.refresh_memory();
        container().map(|group| group.total_memory).filter(|limit| (1..system.total_memory()).contains(limit))
    })
}

/// The control group of this process.
fn container() -> Option<CGroupLimits> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    system.process(pid)?.cgroup_limits()
}

/// What this process holds of that which the limit counts. Outside Linux it is 0.
fn in_use(limit: MemoryLimit) -> u64 {
    let measure = match limit {
        MemoryLimit::AddressSpace => "VmSize:",
        MemoryLimit::Data => "VmData:",
        MemoryLimit::Container => "VmRSS:",
    };
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(measure)?.split_whitespace().next()?.parse().ok());
    kibibytes.unwrap_or(0_u64) * 1024
}

/// Has threads share arenas, so that those fit in their part of the limit. Returns how many more there may be.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn cap_arenas(address_space: u64) -> u64 {
    // glibc's own cap, which a high limit must not raise.
    let usual = 8 * super::cores() as u64;
    let more = (address_space / ARENA_SHARE / ARENA_BYTES).min(usual);
    // SAFETY: `mallopt` takes two integers, and sets this one under the allocator's own lock.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1 + more as libc::c_int) };
    more
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn cap_arenas(_address_space: u64) -> u64 {
    0
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn what_the_process_holds_counts_against_every_limit() {
        const HELD: u64 = 64 << 20;
        const HUGE: u64 = 1 << 50;
        let held = std::hint::black_box(vec![1_u8; HELD as usize]);
        for limit in [MemoryLimit::Container, MemoryLimit::AddressSpace, MemoryLimit::Data] {
            assert_eq!(unused_of(limit, HELD), 0, "{limit}");
            assert!((HUGE / 2..=HUGE - HELD).contains(&unused_of(limit, HUGE)), "{limit}");
        }
        drop(held);
    }
}
