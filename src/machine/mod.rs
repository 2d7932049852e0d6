//! What this process may use.

mod allowance;
mod limits;

use std::path::Path;

use memmap2::MmapMut;
use sysinfo::{CpuRefreshKind, System};

pub(crate) use allowance::{Allowance, Wish};
pub(crate) use limits::{Room, heed_ulimit};

use crate::fault::{Fault, Result};

/// Where the system will not say.
const ASSUMED_MEMORY: u64 = 2_000_000_000;

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The least of the free memory, and of what is left under the limit of a container or batch job, or `ulimit -v` or `-d`.
pub(crate) fn usable_memory() -> u64 {
    let free = System::new().ok().map(|mut system| {
        system.refresh_memory();
        system.available_memory()
    });
    limits::unused().chain(free.filter(|&bytes| bytes > 0)).min().unwrap_or(ASSUMED_MEMORY)
}

/// What work may use if the caller does not say.
pub(crate) fn default_memory() -> u64 {
    usable_memory() / 2
}

/// Zeros that become resident only where they are written, and that go back to the system when they are dropped.
pub(crate) fn reserve(bytes: u64) -> Result<MmapMut> {
    MmapMut::map_anon(usize::try_from(bytes).unwrap_or(usize::MAX))
        .map_err(|source| Fault::CannotReserve { bytes, source })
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
