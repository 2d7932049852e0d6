//! Chooses the instruction set at run time, so that one binary runs on every node of a cluster.

use std::fmt;

use super::line::Line;
use super::portable::Portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};
use crate::{Error, Result};

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kernel(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

impl Kernel {
    pub(crate) const PORTABLE: Self = Self(Set::Portable);

    /// The fastest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            avx512::is_available().then_some(Set::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::is_available().then_some(Set::Avx2),
            Some(Set::Portable),
        ];
        sets.into_iter().flatten().map(Self)
    }

    /// The one that `CHOMP_KERNEL` names, or else the fastest.
    pub(crate) fn chosen() -> Result<Self> {
        let name = std::env::var_os("CHOMP_KERNEL").unwrap_or_default();
        if name.is_empty() {
            return Ok(Self::available().next().unwrap_or(Self::PORTABLE));
        }
        Self::available().find(|kernel| name.eq_ignore_ascii_case(kernel.to_string())).ok_or_else(|| {
            let names: Vec<String> = Self::available().map(|kernel| kernel.to_string()).collect();
            Error::Input(format!("CHOMP_KERNEL is {name:?}; unset it, or name one this CPU has: {}", names.join(", ")))
        })
    }

    /// Runs ordinary code with this instruction set, as far as that code is inlined.
    #[inline]
    pub(crate) fn accelerate<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            // SAFETY: only `available` makes this value, after asking the CPU.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { avx512::enabled(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { avx2::enabled(work) },
            Set::Portable => work(),
        }
    }

    /// # Safety
    /// As the task requires.
    pub(super) unsafe fn run<T: Task>(self, task: T) -> T::Output {
        // SAFETY: only `available` makes a vector kernel; the rest is passed on to the caller.
        unsafe {
            match self.0 {
                #[cfg(target_arch = "x86_64")]
                Set::Avx512 => avx512::enabled(
                    #[inline(always)]
                    || task.run::<avx512::Avx512>(),
                ),
                #[cfg(target_arch = "x86_64")]
                Set::Avx2 => avx2::enabled(
                    #[inline(always)]
                    || task.run::<avx2::Avx2>(),
                ),
                Set::Portable => task.run::<Portable>(),
            }
        }
    }
}

/// Work that is written once, and compiled for each kernel.
pub(super) trait Task {
    type Output;

    /// # Safety
    /// The CPU has the kernel's instructions, and the task's pointers are valid.
    unsafe fn run<L: Line>(self) -> Self::Output;
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "avx2",
            Set::Portable => "portable",
        })
    }
}
