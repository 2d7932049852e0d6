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
    let limits = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let known = [Some(system.available_memory()), cgroup, address_space_limit(&limits)];
    known.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(ASSUMED_MEMORY)
}

/// Half of it, since address space is reserved well ahead of its use.
fn address_space_limit(limits: &str) -> Option<u64> {
    let soft_limit = |line: &str| {
        let values = line.strip_prefix("Max address space").or_else(|| line.strip_prefix("Max data size"))?;
        values.split_whitespace().next()?.parse::<u64>().ok()
    };
    limits.lines().filter_map(soft_limit).min().map(|bytes| bytes / 2)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_limits_on_memory_count() {
        let limits = "Max file size 10 10 bytes\nMax data size unlimited unlimited bytes\n";
        assert_eq!(address_space_limit(limits), None);
        assert_eq!(address_space_limit(&format!("{limits}Max address space  800 unlimited bytes\n")), Some(400));
    }
}
