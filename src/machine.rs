//! What this process may use.

use std::path::Path;

use sysinfo::{CpuRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Where the system will not say.
const ASSUMED_MEMORY: u64 = 2_000_000_000;

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The least of the free memory, the limit of a container or batch job, and `ulimit -v` or `-d`.
pub(crate) fn usable_memory() -> u64 {
    let Ok(mut system) = System::new() else { return ASSUMED_MEMORY };
    system.refresh_memory();
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        Some(system.process(pid)?.cgroup_limits()?.total_memory)
    });
    let known = [Some(system.available_memory()), cgroup, address_space_limit()];
    known.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(ASSUMED_MEMORY)
}

/// Half of it, since address space is reserved well ahead of its use.
#[cfg(unix)]
fn address_space_limit() -> Option<u64> {
    let limits = [rlimit::Resource::AS, rlimit::Resource::DATA].into_iter().filter_map(|limit| limit.get_soft().ok());
    limits.filter(|&bytes| bytes != rlimit::INFINITY).min().map(|bytes| bytes / 2)
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<u64> {
    None
}

/// On the file system that holds, or would hold, this file.
pub(crate) fn free_disk(file: &Path) -> u64 {
    let file = std::path::absolute(file).unwrap_or_default();
    file.ancestors().find_map(|place| fs4::available_space(place).ok()).unwrap_or(u64::MAX)
}

pub(crate) fn cpu_name() -> String {
    let brand = System::new().ok().and_then(|mut system| {
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        Some(system.cpus().first()?.brand().trim().to_owned())
    });
    brand.filter(|brand| !brand.is_empty()).unwrap_or_else(|| std::env::consts::ARCH.into())
}
